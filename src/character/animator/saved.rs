//! The animator in a snapshot.

use super::Animator;
use super::action::RunningAction;
use super::locomotion::Locomotion;
use super::machine::state::Machine;
use super::warp::Warping;
use crate::animation::AnimationController;
use crate::character::def::Definition;
use crate::snapshot::v3;
use crate::{Result, check};

impl Animator {
    pub fn save(&self) -> v3::Animator {
        let save_action = |action| {
            let RunningAction {
                id,
                clip,
                locks_movement,
                forced,
                holds,
                is_gait,
                rises,
                lowers_core,
                turn_speed,
            } = action;
            v3::Action {
                id,
                clip,
                locks_movement,
                forced,
                holds,
                is_gait,
                rises,
                lowers_core,
                turn_speed,
            }
        };
        v3::Animator {
            controller: self.controller.save(),
            locomotion: self.locomotion.save(),
            action: self.action.map(save_action),
            warp: self.warp.as_ref().map(Warping::save),
            machine: self.machine.save(),
            gait_cycle: self.gait_cycle,
            headroom: self.headroom,
        }
    }

    pub fn load(def: &Definition, saved: &v3::Animator) -> Result<Self> {
        let load_action = |action| {
            let v3::Action {
                id,
                clip,
                locks_movement,
                forced,
                holds,
                is_gait,
                rises,
                lowers_core,
                turn_speed,
            } = action;
            clip.map(|clip| def.rig.clip(clip)).transpose()?;
            check::in_range("turn_speed", turn_speed, 0.0..=1e9)?;
            Ok(RunningAction {
                id,
                clip,
                locks_movement,
                forced,
                holds,
                is_gait,
                rises,
                lowers_core,
                turn_speed,
            })
        };
        Ok(Self {
            controller: AnimationController::load(&def.rig, &saved.controller)?,
            locomotion: Locomotion::load(&saved.locomotion)?,
            action: saved.action.map(load_action).transpose()?,
            warp: saved.warp.as_ref().map(|warp| Warping::load(&def.rig, warp)).transpose()?,
            machine: Machine::load(&def.chart, &saved.machine)?,
            gait_cycle: saved.gait_cycle,
            headroom: saved.headroom,
        })
    }
}
