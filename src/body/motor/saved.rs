//! The motor in a snapshot.

use super::sweeper::{Lead, Place};
use super::velocity::{Base, Velocity};
use crate::Result;
use crate::body::{BodySettings, Contact, Core, Motor};
use crate::snapshot::{ensure, v3};

/// The Y of the normal of a slope just steeper than any that a body may stand on.
const STEEPEST: f64 = 0.015;

impl Motor {
    pub fn save(&self) -> v3::Motor {
        v3::Motor {
            position: self.place.position,
            lead: self.lead.map(|lead| v3::Lead {
                position: lead.place.position,
                ground: lead.place.ground,
                body_at: lead.body_at,
            }),
            stance: self.stance,
            core: Some(self.core).filter(|&core| core != self.settings.core(self.stance)),
            is_resized: self.is_resized,
            tucked: self.tucked,
            anchor: self.anchor,
            is_flying: self.is_flying,
            gravity_scale: self.gravity_scale,
            ordered_move: self.ordered_move,
            drops_to: self.drops_to,
            unblocked: self.unblocked,
            ground: self.place.ground,
            grip: self.grip,
            lost_velocity: self.lost,
            wall: self.wall,
            ceiling: self.ceiling,
            base: self.base.map(|base| (base.owner, base.velocity)),
            input_velocity: self.velocity.input,
            external_velocity: self.velocity.external,
            impulse: self.velocity.impulse,
            root_motion_velocity: self.velocity.root_motion,
            vertical_speed: self.velocity.vertical,
            stance_blocked: self.stance_blocked,
            stuck: self.stuck,
            just_placed: self.just_placed,
            may_overlap_others: self.may_overlap_others,
        }
    }

    pub fn load(settings: BodySettings, saved: &v3::Motor) -> Result<Self> {
        settings.check()?;
        let supports = |contact: Option<Contact>, up: f64| {
            contact.is_none_or(|at| at.normal.is_normalized() && at.normal.y * up > STEEPEST)
        };
        ensure(supports(saved.ground, 1.0), "ground")?;
        ensure(supports(saved.grip, -1.0), "grip")?;
        let due = settings.core(saved.stance);
        let core = saved.core.unwrap_or(due);
        let largest = Core::new(due.width, due.height.max(settings.stand.height));
        ensure(core.width >= 0.01 && core.height >= 0.01 && core.within(largest) == core, "core")?;
        ensure((0.0..=1e3).contains(&saved.gravity_scale), "gravity_scale")?;
        ensure((0.0..=1.0).contains(&saved.unblocked), "unblocked")?;
        let lead = saved.lead.map(|v3::Lead { position, ground, body_at }| Lead {
            place: Place { position, ground },
            body_at,
        });
        ensure(supports(lead.and_then(|lead| lead.place.ground), 1.0), "lead")?;
        ensure(lead.is_none_or(|lead| lead.body_at.distance(lead.place.position) < 1e4), "lead")?;
        Ok(Self {
            lead,
            core,
            is_resized: saved.is_resized,
            tucked: saved.tucked,
            anchor: saved.anchor,
            is_flying: saved.is_flying,
            gravity_scale: saved.gravity_scale,
            ordered_move: saved.ordered_move,
            drops_to: saved.drops_to,
            unblocked: saved.unblocked,
            place: Place { position: saved.position, ground: saved.ground },
            grip: saved.grip,
            lost: saved.lost_velocity,
            wall: saved.wall,
            ceiling: saved.ceiling,
            base: saved.base.map(|(owner, velocity)| Base { owner, velocity }),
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
            ..Self::new(settings, saved.position, saved.stance)
        })
    }
}
