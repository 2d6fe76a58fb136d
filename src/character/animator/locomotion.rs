//! Chooses the clip for what the body is doing.

use std::f64::consts::PI;

use glam::{DVec2, Vec2};

use crate::Result;
use crate::animation::{AnimationController, LayerId, Play, PlayId, TIME_SLACK, Transition};
use crate::body::{Body, BodyEvent, ModeId, Stance};
use crate::character::Role;
use crate::character::def::Definition;
use crate::character::def::gaits::{self, Gaits};
use crate::math::{wrap_angle, yaw_of};
use crate::snapshot::v2;

/// Seconds of a duck for a rig that has no clip for it.
const PLAIN_DUCK: f64 = 0.2;
/// Seconds in the air before the fall shows, so that a short drop does not flick it on.
const FALL_DELAY: f64 = 0.12;
/// A landing softer than this, in m/s for a 1.8 m person, is not worth a clip.
const SOFT_LANDING: f64 = 2.0;
/// A wish slower than this, in m/s for a 1.8 m person, is standing still.
pub(crate) const STILL: f64 = 0.01;
/// Radians from straight ahead past which it walks backward, and under which it walks forward again.
const BACKWARD: [f64; 2] = [1.75, 1.65];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Locomotion {
    /// The role whose clip it started last. `None` while an action has the controller.
    playing: Option<(Role, PlayId)>,
    /// A one-shot role that is due or under way.
    cue: Option<Role>,
    /// Seconds until the height drops.
    duck_left: Option<f64>,
    seconds_in_air: f64,
    /// It faces away from its travel, and plays its gait in reverse.
    is_backing: bool,
    /// Radians that its legs should turn from its facing, to step the way that it travels.
    pub twist: f64,
    /// How its next clip comes in, in place of the usual blend.
    pub resume_with: Option<Transition>,
}

impl Locomotion {
    pub fn save(&self) -> v2::Locomotion {
        let Self { playing, cue, duck_left, seconds_in_air, is_backing, twist, resume_with } =
            *self;
        v2::Locomotion { playing, cue, duck_left, seconds_in_air, is_backing, twist, resume_with }
    }

    pub fn load(saved: &v2::Locomotion) -> Result<Self> {
        let v2::Locomotion {
            playing,
            cue,
            duck_left,
            seconds_in_air,
            is_backing,
            twist,
            resume_with,
        } = *saved;
        resume_with.iter().try_for_each(Transition::check)?;
        Ok(Self { playing, cue, duck_left, seconds_in_air, is_backing, twist, resume_with })
    }

    /// Lets an action have the controller.
    pub fn give_way(&mut self) {
        self.playing = None;
        self.cue = None;
        self.twist = 0.0;
    }

    /// `may_duck` is false once crouch is released, or where the crouch has no room.
    pub fn time_duck(&mut self, def: &Definition, may_duck: bool, dt: f64) {
        if !may_duck {
            self.duck_left = None;
            self.cue.take_if(|cue| *cue == Role::Duck);
            return;
        }
        let left = self.duck_left.get_or_insert_with(|| {
            self.cue = Some(Role::Duck);
            def.role_clips.clip(Role::Duck).map_or(PLAIN_DUCK, |clip| def.rig[clip].duration())
        });
        *left -= dt;
    }

    /// Whether the duck is over, so that the height may drop.
    pub fn has_ducked(&self) -> bool {
        self.duck_left.is_some_and(|left| left <= TIME_SLACK)
    }

    pub fn on_finished(&mut self, play: PlayId) {
        if let Some((role, _)) = self.playing.filter(|playing| playing.1 == play) {
            self.cue.take_if(|cue| *cue == role);
        }
    }

    pub fn after_step(&mut self, def: &Definition, body: &Body, events: &[BodyEvent], dt: f64) {
        self.seconds_in_air = if body.is_grounded() { 0.0 } else { self.seconds_in_air + dt };
        for event in events {
            let upright = !self.is_low(body);
            match *event {
                BodyEvent::StanceChanged(Stance::Stand) if body.is_grounded() => {
                    self.cue = Some(Role::StandUp)
                }
                BodyEvent::StanceChanged(Stance::Hang) => {
                    self.cue = None;
                    self.seconds_in_air = FALL_DELAY;
                }
                BodyEvent::Jumped if upright => {
                    self.cue = Some(Role::Jump);
                    self.seconds_in_air = FALL_DELAY;
                    // A second jump starts the clip again.
                    self.playing.take_if(|playing| playing.0 == Role::Jump);
                }
                BodyEvent::Landed { speed } if upright => {
                    self.cue = (speed > SOFT_LANDING * def.scale.sqrt()).then_some(Role::Land);
                }
                _ => {}
            }
        }
    }

    pub fn is_low(&self, body: &Body) -> bool {
        body.stance() == Stance::Crouch || self.duck_left.is_some()
    }

    /// Starts what is due, and sends its gaits toward what walls leave of the `wish`, which is in
    /// model space.
    pub fn steer(
        &mut self,
        def: &Definition,
        body: &Body,
        wish: DVec2,
        controller: &mut AnimationController,
    ) {
        let role = self.choose(def, body, wish.length() > STILL * def.scale);
        let wish = if def.walks_on_the_spot { wish } else { wish * body.motor.unblocked };
        let moving = wish.length() > STILL * def.scale;
        let stance = match role {
            Role::Idle => Some(Stance::Stand),
            Role::CrouchIdle => Some(Stance::Crouch),
            Role::Hang => Some(Stance::Hang),
            _ => None,
        };
        let gaits = stance.and_then(|stance| def.gaits[gaits::index_of(stance)]);
        let position = match gaits.filter(|_| moving) {
            Some(gaits) => self.head_for(wish, gaits, controller.stride().as_dvec2()).as_vec2(),
            None => {
                self.twist = 0.0;
                Vec2::ZERO
            }
        };
        let (role, play) = match (gaits, def.role_clips.performer(role)) {
            (Some(gaits), _) => (role, Play::blend_space(gaits.space, position)),
            // Standing in for a still pose, a gait holds a frame.
            (None, Some((role, clip))) if role.usual_speed().is_some() => {
                (role, Play::looped(clip).speed(0.0))
            }
            (None, Some((Role::Idle, clip))) => (Role::Fall, Play::looped(clip)),
            (None, Some((role, clip))) if role.loops() => (role, Play::looped(clip)),
            (None, Some((role, clip))) => (role, Play::once(clip)),
            (None, None) => return,
        };
        if self.playing.is_some_and(|playing| playing.0 == role) {
            return controller.set_blend_position_checked(LayerId::BASE, position);
        }
        let seconds = match self.duck_left {
            _ if controller.clip().is_none() => 0.0,
            _ if !role.loops() => def.blend_time / 2.0,
            Some(_) if !self.has_ducked() => PLAIN_DUCK,
            _ => def.blend_time,
        };
        let transition = self.resume_with.take().unwrap_or(Transition::blend(seconds));
        self.playing = Some((role, controller.play_checked(play, transition)));
    }

    /// The position for its gaits. Its legs twist by what their `stride` lacks of the way there.
    fn head_for(&mut self, wish: DVec2, gaits: Gaits, stride: DVec2) -> DVec2 {
        let heading = if wish.x == 0.0 && wish.y > 0.0 { 0.0 } else { yaw_of(wish) };
        if gaits.is_plane {
            let lack =
                if stride == DVec2::ZERO { 0.0 } else { wrap_angle(heading - yaw_of(stride)) };
            self.twist = if lack.abs() < BACKWARD[0] { lack } else { 0.0 };
            return wish;
        }
        self.is_backing = heading.abs() > BACKWARD[usize::from(self.is_backing)];
        self.twist = if self.is_backing { wrap_angle(heading - PI) } else { heading };
        DVec2::X * if self.is_backing { -wish.length() } else { wish.length() }
    }

    /// The still pose of a stance stands for its gaits too.
    fn choose(&mut self, def: &Definition, body: &Body, moving: bool) -> Role {
        let airborne = self.seconds_in_air >= FALL_DELAY;
        self.cue.take_if(|cue| {
            def.role_clips.clip(*cue).is_none() || (*cue == Role::Land && (moving || airborne))
        });
        match self.cue {
            Some(cue) => cue,
            None if body.mode() == ModeId::Hang => Role::Hang,
            None if self.is_low(body) => Role::CrouchIdle,
            None if airborne => Role::Fall,
            None => Role::Idle,
        }
    }
}
