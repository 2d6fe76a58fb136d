//! The small public types, and the table of a kind.

use super::{Convert, same_fields, same_variants};
use crate::animation::playback::play::Style;
use crate::animation::pose::kernels::Row;
use crate::animation::{
    AnimationEvent, Easing, LocalPose, Play, RootMotion, Source, Transition, Travel, Window,
};
use crate::body::{BodyEvent, BodySettings, Contact, Core, Outline, Stance};
use crate::character::def::kind::{Kind, Setting, Space};
use crate::character::gear::{Gear, Swing};
use crate::character::{Blade, DrawTransform, Event, HandTarget, Load, Role, Strike};
use crate::collision::dynamic::path::Key;
use crate::collision::{Aabb, CollisionFilter, OnCrush, Owner, Path, Placement, Repeat, ZoneKind};
use crate::snapshot::v3;

same_fields!(Aabb, v3::Aabb: min, max);
same_fields!(Placement, v3::Placement: translation, rotation);
same_fields!(CollisionFilter, v3::CollisionFilter: layers, mask);
same_fields!(Contact, v3::Contact: normal, surface, owner);
same_variants!(Owner, v3::Owner: Level, Terrain, Object(id), Mover(id), Character(id), External(id));
same_variants!(ZoneKind, v3::ZoneKind: Ladder, Water, Custom(number));
same_fields!(Path, v3::Path: keys, repeat, smooth);
same_fields!(Key, v3::Key: time, position, rotation);
same_variants!(Repeat, v3::Repeat: Once, Loop, PingPong);
same_variants!(OnCrush, v3::OnCrush: Stop, Reverse, GoOn);

same_fields!(Core, v3::Core: width, height);
same_variants!(Stance, v3::Stance: Stand, Crouch, Hang, Prone, Custom1, Custom2, Custom3, Custom4);
same_fields!(
    BodySettings, v3::BodySettings:
    stand, crouch, hang_height, grab_reach, step_height, max_slope, slopes_slow, slopes_slide, gravity,
    jump_speed, jump_release, coyote_time, jump_buffer, acceleration, air_acceleration, limb_push,
    limb_push_in_air, ease_speed, max_limb_push, impulse_time, prone, custom_stances, corner_slip
);

same_fields!(Play, v3::Play: source, looping, layer, holds, root_motion, speed, start, position);
same_variants!(Source, v3::PlaySource: Clip(id), Space(id), Nothing);
same_fields!(Transition, v3::Transition: seconds, style, easing, waits);
same_variants!(Style, v3::Style: Blend, FreezeAndBlend, Inertial);
same_variants!(Easing, v3::Easing: Linear, In, Out, InOut);
same_variants!(RootMotion, v3::RootMotion: Keep, Use, Strip, Use3d);
same_fields!(Travel, v3::Travel: translation, yaw, rise);
same_fields!(LocalPose, v3::LocalPose: groups);
same_fields!(DrawTransform, v3::DrawTransform: translation, yaw);
same_variants!(
    Role, v3::Role:
    Idle, Walk, Run, Sprint, Duck, CrouchIdle, CrouchWalk, StandUp, Jump, Fall, Land, Hang, HangMove,
    ProneIdle, Crawl, SwimIdle, Swim, Climb, Mantle, Vault, WallSlide, Slide, Dash, Death
);

same_variants!(
    Event, v3::Event:
    Animation(event), Body(event), ClipRefused(id), StateEntered(id), Crushed(id), TriggerEntered(id),
    TriggerLeft(id), ClipBlocked(id), WarpFellShort(id), Struck(strike), Arrived, NoRoute
);
same_variants!(
    AnimationEvent, v3::AnimationEvent:
    Finished { clip, play, layer }, Interrupted { clip, play, layer },
    Marker { clip, play, layer, marker }, Looped { clip, play, layer }, Footstep { clip, play, foot },
    WindowOpened(window), WindowClosed(window)
);
same_variants!(
    BodyEvent, v3::BodyEvent:
    Stuck, Squeezed, StanceChanged(stance), StanceBlocked(stance), Jumped, HitCeiling, Landed { speed },
    ModeEntered(name), ModeLeft(name), MoveRefused(name), Emitted(name)
);
same_fields!(Window, v3::Window: marker, clip, play, layer);
same_fields!(Strike, v3::Strike: window, victim, bone, point);

same_fields!(Gear, v3::Gear: hands, load, swings);
same_variants!(HandTarget, v3::HandTarget: World(point), Model(point));
same_fields!(Load, v3::Load: shape, joint);
same_fields!(Swing, v3::Swing: window, blade, victims);
same_fields!(Blade, v3::Blade: joint, ends, radius);

same_fields!(
    Kind, v3::Kind:
    name, folder, digest, settings, body, filter, frame, joints, clips, durations, markers, layers,
    spaces, states, parameters, stances, moves
);
same_variants!(Setting, v3::Setting: Number(number), Other(hash));
same_variants!(Space, v3::Space: Named(name), Gaits(stance), Unused);

impl Convert<v3::Outline> for Outline {
    fn convert(&self) -> v3::Outline {
        self.0
    }
}

impl Convert<Outline> for v3::Outline {
    fn convert(&self) -> Outline {
        Outline(*self)
    }
}

impl Convert<[f32; 8]> for Row {
    fn convert(&self) -> [f32; 8] {
        self.0
    }
}

impl Convert<Row> for [f32; 8] {
    fn convert(&self) -> Row {
        Row(*self)
    }
}
