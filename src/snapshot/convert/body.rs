//! A body, in a snapshot or in a `serde` format of the game's own.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Convert, same_fields};
use crate::Result;
use crate::base::check::{ensure, refusal};
use crate::body::added::{AddedMoves, MoveState, Running};
use crate::body::context::memory::Jump;
use crate::body::limbs::outline::Limbs;
use crate::body::motor::sweeper::{Lead, Place};
use crate::body::motor::{Base, Velocity};
use crate::body::{Body, BodySettings, Button, Core, Memory, ModePose, Motor, Moves, Outline};
use crate::snapshot::{body_form, check_numbers, v3};

/// The Y of the normal of a slope just steeper than any that a body may stand on.
const STEEPEST: f64 = 0.015;

same_fields!(Jump, v3::Jump: since_press, since_ground, is_released, is_rising, ground_speed);
same_fields!(Limbs, v3::Limbs: last, spans, span_used, squeezed, wish, offset_at_rest);

impl Body {
    pub(in crate::snapshot) fn save(&self) -> v3::Body {
        let state = v3::BodyState {
            motor: self.motor.save(),
            limbs: self.limbs.convert(),
            jump: self.jump.convert(),
            added: self.added.as_ref().map(|added| added.save()),
        };
        v3::Body { settings: self.settings().convert(), state }
    }

    /// Refuses one that no step could have left. Its numbers must have been checked.
    pub(in crate::snapshot) fn load(saved: &v3::Body) -> Result<Self> {
        let state = &saved.state;
        ensure((0.0..1.0).contains(&state.limbs.span_used), "span_used")?;
        let limbs: Limbs = state.limbs.convert();
        limbs.spans.iter().chain(&limbs.last).try_for_each(Outline::check)?;
        Ok(Self {
            motor: Motor::load(saved.settings.convert(), &state.motor)?,
            limbs,
            jump: state.jump.convert(),
            added: state.added.as_ref().map(|added| AddedMoves::load(added).into()),
            solids: Default::default(),
            sleep: Default::default(),
        })
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        body_form::write(self.save(), to)
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let saved = body_form::read(from)?;
        check_numbers(&saved).and_then(|()| Self::load(&saved)).map_err(refusal)
    }
}

impl Motor {
    pub(in crate::snapshot) fn save(&self) -> v3::Motor {
        v3::Motor {
            position: self.place.position,
            lead: self.lead.map(|lead| v3::Lead {
                position: lead.place.position,
                ground: lead.place.ground.convert(),
                body_at: lead.body_at,
            }),
            stance: self.stance.convert(),
            core: (self.core != self.settings.core(self.stance)).then(|| self.core.convert()),
            is_resized: self.is_resized,
            tucked: self.tucked,
            anchor: self.anchor.convert(),
            is_flying: self.is_flying,
            gravity_scale: self.gravity_scale,
            ordered_move: self.ordered_move,
            drops_to: self.drops_to,
            unblocked: self.unblocked,
            ground: self.place.ground.convert(),
            grip: self.grip.convert(),
            lost_velocity: self.lost,
            wall: self.wall.convert(),
            ceiling: self.ceiling.convert(),
            base: self.base.map(|base| (base.owner.convert(), base.velocity)),
            input_velocity: self.velocity.input,
            external_velocity: self.velocity.external,
            impulse: self.velocity.impulse,
            root_motion_velocity: self.velocity.root_motion,
            vertical_speed: self.velocity.vertical,
            stance_blocked: self.stance_blocked,
            stuck: self.stuck,
            just_placed: self.just_placed,
            may_overlap_others: self.may_overlap_others,
            neighbourhood: self.neighbourhood.convert(),
        }
    }

    pub(in crate::snapshot) fn load(settings: BodySettings, saved: &v3::Motor) -> Result<Self> {
        settings.check()?;
        let supports = |contact: Option<v3::Contact>, up: f64| {
            contact.is_none_or(|at| at.normal.is_normalized() && at.normal.y * up > STEEPEST)
        };
        ensure(supports(saved.ground, 1.0), "ground")?;
        ensure(supports(saved.grip, -1.0), "grip")?;
        let stance = saved.stance.convert();
        let desired = settings.core(stance);
        let core = saved.core.map_or(desired, |core| core.convert());
        let largest = Core::new(desired.width, desired.height.max(settings.stand.height));
        ensure(core.width >= 0.01 && core.height >= 0.01 && core.within(largest) == core, "core")?;
        ensure((0.0..=1e3).contains(&saved.gravity_scale), "gravity_scale")?;
        ensure((0.0..=1.0).contains(&saved.unblocked), "unblocked")?;
        let lead = saved.lead.map(|v3::Lead { position, ground, body_at }| Lead {
            place: Place { position, ground: ground.convert() },
            body_at,
        });
        ensure(supports(saved.lead.and_then(|lead| lead.ground), 1.0), "lead")?;
        ensure(lead.is_none_or(|lead| lead.body_at.distance(lead.place.position) < 1e4), "lead")?;
        Ok(Self {
            lead,
            core,
            is_resized: saved.is_resized,
            tucked: saved.tucked,
            anchor: saved.anchor.convert(),
            is_flying: saved.is_flying,
            gravity_scale: saved.gravity_scale,
            ordered_move: saved.ordered_move,
            drops_to: saved.drops_to,
            unblocked: saved.unblocked,
            place: Place { position: saved.position, ground: saved.ground.convert() },
            grip: saved.grip.convert(),
            lost: saved.lost_velocity,
            wall: saved.wall.convert(),
            ceiling: saved.ceiling.convert(),
            base: saved.base.map(|(owner, velocity)| Base { owner: owner.convert(), velocity }),
            velocity: Velocity {
                input: saved.input_velocity,
                external: saved.external_velocity,
                impulse: saved.impulse,
                root_motion: saved.root_motion_velocity,
                vertical: saved.vertical_speed,
            },
            stance_blocked: saved.stance_blocked,
            stuck: saved.stuck,
            just_placed: saved.just_placed,
            may_overlap_others: saved.may_overlap_others,
            neighbourhood: saved.neighbourhood.convert(),
            ..Self::new(settings, saved.position, stance)
        })
    }
}

impl AddedMoves {
    pub(in crate::snapshot) fn save(&self) -> v3::AddedMoves {
        let Running { states, active, is_cut_short, .. } = &self.running;
        let save = |&MoveState { name, memory, button, is_refusing, is_off, rest }| {
            let Button { is_held, is_new, aim } = button;
            v3::MoveState {
                name,
                memory: memory.0,
                is_held,
                is_new,
                aim,
                is_refusing,
                is_off,
                rest,
            }
        };
        v3::AddedMoves {
            states: states.iter().map(save).collect(),
            active: *active,
            is_cut_short: *is_cut_short,
            pose: self.pose.as_ref().map(ModePose::save),
        }
    }

    pub(in crate::snapshot) fn load(saved: &v3::AddedMoves) -> Self {
        let load = |saved: &v3::MoveState| MoveState {
            name: saved.name,
            memory: Memory(saved.memory),
            button: Button { is_held: saved.is_held, is_new: saved.is_new, aim: saved.aim },
            is_refusing: saved.is_refusing,
            is_off: saved.is_off,
            rest: saved.rest,
        };
        let running = Running {
            moves: Moves::default(),
            states: saved.states.iter().map(load).collect(),
            active: saved.active,
            is_cut_short: saved.is_cut_short,
        };
        Self { running, pose: saved.pose.as_ref().map(ModePose::load) }
    }
}

impl ModePose {
    pub(in crate::snapshot) fn save(&self) -> v3::ModePose {
        let Self { clip, share, speed, blend, facing, holds, sink, pitch, is_lying } = *self;
        v3::ModePose { clip, share, speed, blend, facing, holds, sink, pitch, is_lying }
    }

    pub(in crate::snapshot) fn load(saved: &v3::ModePose) -> Self {
        let v3::ModePose { clip, share, speed, blend, facing, holds, sink, pitch, is_lying } =
            *saved;
        let holds = holds.map(|(point, weight)| (point, weight.clamp(0.0, 1.0)));
        let pose = Self { clip, share: None, speed, blend, facing, holds, sink, pitch, is_lying };
        share.into_iter().fold(pose, Self::at).speed(speed).blend(blend).sunk(sink).pitched(pitch)
    }
}
