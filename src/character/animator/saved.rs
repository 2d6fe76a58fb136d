//! The animator in a snapshot.

use super::Animator;
use super::action::RunningAction;
use super::locomotion::Locomotion;
use super::machine::state::Machine;
use crate::Result;
use crate::animation::AnimationController;
use crate::character::def::Definition;
use crate::snapshot::v2;

impl Animator {
    pub fn save(&self) -> v2::Animator {
        let save_action = |RunningAction { id, clip, locks_movement, forced, holds, is_gait }| {
            v2::Action { id, clip, locks_movement, forced, holds, is_gait }
        };
        v2::Animator {
            controller: self.controller.save(),
            locomotion: self.locomotion.save(),
            action: self.action.map(save_action),
            machine: self.machine.save(),
            gait_cycle: self.gait_cycle,
            headroom: self.headroom,
        }
    }

    pub fn load(def: &Definition, saved: &v2::Animator) -> Result<Self> {
        let load_action = |v2::Action { id, clip, locks_movement, forced, holds, is_gait }| {
            clip.map(|clip| def.rig.clip(clip)).transpose()?;
            Ok(RunningAction { id, clip, locks_movement, forced, holds, is_gait })
        };
        Ok(Self {
            controller: AnimationController::load(&def.rig, &saved.controller)?,
            locomotion: Locomotion::load(&saved.locomotion)?,
            action: saved.action.map(load_action).transpose()?,
            machine: Machine::load(&def.chart, &saved.machine)?,
            gait_cycle: saved.gait_cycle,
            headroom: saved.headroom,
        })
    }
}
