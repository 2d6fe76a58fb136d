//! From version 1 to version 2.

use glam::{DVec2, DVec3};

use super::animation::{Blend, Controller, Mixer, Source, Stack, Voice};
use super::character::{Action, Body, Character, Feet, Jump, Limbs, Locomotion, Wish};
use super::values::Stance;
use super::world::World;
use crate::Result;
use crate::snapshot::{damaged, v2};

impl World {
    pub fn migrate(self) -> Result<v2::World> {
        let Self { characters, meshes, movers, triggers } = self;
        let entries = characters.entries.into_iter().map(|(id, old)| Ok((id, old.migrate()?)));
        let characters =
            v2::Slots { entries: entries.collect::<Result<_>>()?, free: characters.free };
        Ok(v2::World { characters, meshes, movers, triggers })
    }
}

impl Character {
    pub fn migrate(self) -> Result<v2::Character> {
        let Self { kind, controller, state } = self;
        let mut events = state.events;
        if state.reported > events.len() {
            return Err(damaged("`reported` is out of range"));
        }
        let pending_events = events.split_off(state.reported);
        let settings = state.body.settings.ok_or_else(|| damaged("`settings` is missing"))?;
        Ok(v2::Character {
            kind,
            input: state.wish.migrate(),
            animator: v2::Animator {
                controller: controller.migrate(),
                locomotion: state.locomotion.migrate(),
                action: state.action.map(Action::migrate),
                warp: None,
                machine: state.machine,
                gait_cycle: state.cycle,
                headroom: state.headroom,
            },
            facing: state.facing,
            outline: state.outline,
            posture: state.posture,
            body: v2::Body { settings, state: state.body.migrate() },
            feet: state.feet.migrate(),
            filter: state.filter,
            crushes: state.pinches,
            triggers: state.triggers,
            events,
            pending_events,
            previous: v2::PreviousTick {
                transform: state.previous.transform,
                stack: state.previous.stack.migrate(),
                posture: state.previous.posture,
                holds: None,
            },
        })
    }
}

impl Wish {
    fn migrate(self) -> v2::Input {
        let Self { velocity, facing, look, crouch, hang, jump, release_jump, .. } = self;
        v2::Input {
            velocity,
            facing,
            look,
            crouch,
            hang,
            other_stance: None,
            vertical: 0.0,
            fly: false,
            time_scale: 1.0,
            hit_stop: 0.0,
            jump,
            release_jump,
            drop: false,
        }
    }
}

impl Locomotion {
    fn migrate(self) -> v2::Locomotion {
        let Self { playing, cue, duck_left, seconds_in_air, is_backing, twist, resume_with } = self;
        let playing = playing.map(|(role, play)| (v2::Part::Role(role), play));
        let duck = duck_left.map(|left| (Stance::Crouch, left));
        v2::Locomotion { playing, cue, duck, seconds_in_air, is_backing, twist, resume_with }
    }
}

impl Action {
    fn migrate(self) -> v2::Action {
        let Self { id, clip, locks_movement, forced, holds, is_gait } = self;
        v2::Action {
            id,
            clip,
            locks_movement,
            forced,
            holds,
            is_gait,
            rises: false,
            lowers_core: false,
            turn_speed: 0.0,
        }
    }
}

impl Feet {
    fn migrate(self) -> v2::Feet {
        let Self { offset, hold: foothold, drag: clearance, on_floor, hung_for } = self;
        v2::Feet {
            offset,
            lift: 0.0,
            sink: 0.0,
            holds: None,
            foothold,
            clearance,
            on_floor,
            hung_for,
        }
    }
}

impl Body {
    pub fn migrate(self) -> v2::BodyState {
        let motor = v2::Motor {
            position: self.place.position,
            lead: None,
            stance: self.stance,
            core: None,
            is_resized: false,
            tucked: 0.0,
            anchor: None,
            is_flying: false,
            gravity_scale: 1.0,
            ordered_move: DVec3::ZERO,
            drops_to: None,
            unblocked: 1.0,
            ground: self.place.ground,
            grip: self.grip,
            lost_velocity: DVec3::ZERO,
            wall: self.wall,
            ceiling: self.ceiling,
            base: self.bearer,
            input_velocity: self.steered,
            external_velocity: self.drift,
            impulse: DVec2::ZERO,
            root_motion_velocity: self.driven,
            vertical_speed: self.vertical_speed,
            stance_blocked: self.stance_blocked,
            stuck: self.stuck,
            just_placed: self.just_placed,
            may_overlap_others: self.may_intrude,
        };
        let Limbs { last, spans, span_used, squeezed, .. } = self.limbs;
        let limbs = v2::Limbs { last, spans, span_used, squeezed, wish: DVec2::ZERO };
        let Jump { pressed, off_floor, released, rising } = self.jump;
        let jump = v2::Jump {
            since_press: pressed,
            since_ground: off_floor,
            is_released: released,
            is_rising: rising,
            ground_speed: 0.0,
        };
        v2::BodyState { motor, limbs, jump, added: None }
    }
}

impl Controller {
    fn migrate(self) -> v2::Controller {
        v2::Controller {
            stack: self.stack.migrate(),
            base: self.base,
            queues: self.lanes,
            events: self.notices,
            plays: self.plays,
            travel: self.travel,
        }
    }
}

impl Stack {
    fn migrate(self) -> v2::Stack {
        let layers = self.layers.into_iter().map(|layer| (layer.mixer.migrate(), layer.weight));
        v2::Stack { base: self.base.migrate(), layers: layers.collect() }
    }
}

impl Mixer {
    fn migrate(self) -> v2::Mixer {
        let playbacks = self.voices.older.into_iter().chain(self.voices.newest).map(Voice::migrate);
        let playbacks = playbacks.collect();
        v2::Mixer { baked: self.baked, inertia: self.inertia, playbacks }
    }
}

impl Voice {
    fn migrate(self) -> v2::Playback {
        let Blend { target, position, velocity, clock, lap, footfalls, .. } = self.blend;
        let blend = v2::Blend { target, position, velocity, clock, lap, footfalls };
        v2::Playback {
            id: self.id,
            source: match self.source {
                Source::Clip(clip) => v2::Source::Clip(clip),
                Source::Space(space) => v2::Source::Space(space, blend),
                Source::Nothing => v2::Source::Nothing,
            },
            looping: self.looping,
            root_motion: self.root_motion,
            time: self.time,
            speed: self.speed,
            fade_seconds: self.fade_seconds,
            fade_left: self.fade_left,
            easing: self.easing,
            waits_for_fade: self.waits_for_fade,
            frozen: self.frozen,
            is_fresh: self.is_fresh,
            has_rested: self.has_rested,
        }
    }
}
