//! What a character's clips move it by.

use glam::{DVec3, Vec3Swizzles};

use super::Animator;
use super::warp::RootStep;
use crate::animation::LayerId;
use crate::base::check::{MAX_COORDINATE, tame};
use crate::base::math::{flat, yaw_rotation};
use crate::character::def::Definition;
use crate::character::{Event, EventQueue};

impl Animator {
    #[inline]
    pub fn root_motion(
        &mut self,
        def: &Definition,
        position: DVec3,
        facing: f64,
        dt: f64,
    ) -> RootStep {
        let travel = self.controller.travel();
        let rises = travel.rise != 0.0 || self.action.is_some_and(|action| action.rises);
        if travel == Default::default() && !rises && self.warp.is_none()
            || self.locomotion.shows_a_mode()
        {
            return RootStep::default();
        }
        let mut step = RootStep {
            translation: (yaw_rotation(facing) * flat(travel.translation)).xz(),
            rise: rises.then_some(travel.rise),
            yaw: travel.yaw,
        };
        if let Some((time, warp)) = self.warped_time().zip(self.warp.as_mut()) {
            step = warp.stretch(def, step, time, position, facing, dt);
        }
        let translation = step.translation.clamp_length_max(MAX_COORDINATE);
        RootStep { translation, rise: step.rise.map(|rise| tame(rise, MAX_COORDINATE)), ..step }
    }

    /// How far the warped clip has played, unless it is yet to start.
    fn warped_time(&self) -> Option<f64> {
        let warp = self.warp.as_ref()?;
        if warp.has_finished {
            return Some(self.controller.rig()[warp.clip].duration());
        }
        (self.controller.play_on(LayerId::BASE) == Some(warp.play)).then(|| self.controller.time())
    }

    /// The body has made this tick's move.
    #[inline]
    pub fn advance_warp(
        &mut self,
        def: &Definition,
        position: DVec3,
        facing: f64,
        events: &mut EventQueue,
    ) {
        let Some((time, warp)) = self.warped_time().zip(self.warp.as_mut()) else { return };
        warp.reached = time;
        if warp.is_over() {
            self.end_warp(def, position, facing, events);
        }
    }

    pub(super) fn end_warp(
        &mut self,
        def: &Definition,
        position: DVec3,
        facing: f64,
        events: &mut EventQueue,
    ) {
        if let Some(warp) = self.warp.take()
            && warp.is_over()
            && warp.has_missed(def, position, facing)
        {
            events.push(Event::WarpFellShort(warp.clip));
        }
    }

    pub fn set_warp_target(&mut self, target: DVec3) {
        self.warp.iter_mut().for_each(|warp| warp.target = target);
    }
}
