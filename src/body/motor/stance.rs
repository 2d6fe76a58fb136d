//! Changes the core, where there is clearance for the new one.

use std::f64::consts::SQRT_2;

use glam::DVec3;

use super::depenetrate::way_out;
use crate::body::{BodyEvent, BodyEvents, BodyInput, Motor, Stance};
use crate::collision::{Geometry, SKIN, Scene};

impl Motor {
    /// Takes the core of the wished stance if it fits, or reports that it does not.
    pub fn change_stance(&mut self, scene: &Scene, input: &BodyInput, events: &mut BodyEvents) {
        let was_blocked = std::mem::take(&mut self.stance_blocked);
        // Only a grab enters the hanging stance.
        let wished = if input.stance == Stance::Hang { Stance::Stand } else { input.stance };
        if wished == self.stance {
            return self.grow(scene, was_blocked, events);
        }
        match self.room_for(scene, wished) {
            Some(_) if input.defer_stance => {}
            Some(nudge) => {
                self.stance = wished;
                self.core = self.settings.core(wished);
                self.grip = None;
                self.place.position += nudge;
                self.snap_to_ground(scene);
                events.push(BodyEvent::StanceChanged(wished));
            }
            None => self.report_blocked(wished, was_blocked, events),
        }
    }

    /// Grows to the size that new settings give its stance, if there is room.
    fn grow(&mut self, scene: &Scene, was_blocked: bool, events: &mut BodyEvents) {
        let due = self.settings.core(self.stance);
        if due == self.core {
            return;
        }
        let Some(nudge) = self.room_for(scene, self.stance) else {
            return self.report_blocked(self.stance, was_blocked, events);
        };
        self.core = due;
        self.place.position += nudge;
        self.snap_to_ground(scene);
    }

    fn report_blocked(&mut self, stance: Stance, was_blocked: bool, events: &mut BodyEvents) {
        self.stance_blocked = true;
        if !was_blocked {
            events.push(BodyEvent::StanceBlocked(stance));
        }
    }

    /// The nudge that makes room for a stance. Only a wider core gets one, and no more than keeps
    /// the narrower core inside it.
    pub fn room_for(&self, geometry: &dyn Geometry, stance: Stance) -> Option<DVec3> {
        let core = self.settings.core(stance);
        let space = core.at(self.place.position);
        if !geometry.overlaps(&space) {
            return Some(DVec3::ZERO);
        }
        let growth = (core.width - self.core.width) / 2.0;
        // On a slope the wider core's corner reaches higher ground.
        let lift = growth * SQRT_2 * self.place.gradient().length();
        let limit = DVec3::new(growth, lift, growth) + SKIN;
        (growth > 0.0).then(|| way_out(geometry, &space, limit)).flatten()
    }
}
