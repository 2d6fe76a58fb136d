//! Changes the core, where there is clearance for the new one.

use std::f64::consts::SQRT_2;

use glam::DVec3;

use super::depenetrate::way_out;
use crate::body::{BodyEvent, BodyEvents, BodyInput, Core, Motor, Stance};
use crate::collision::{Geometry, SKIN, Scene};

/// Metres: the least that a core can be.
const LOWEST: f64 = 0.01;

#[derive(Clone, Copy)]
pub(crate) struct StanceWish {
    stance: Stance,
    /// Test the room for that, but keep the present one.
    is_deferred: bool,
    height: Option<f64>,
}

impl StanceWish {
    #[inline]
    pub fn of(input: &BodyInput) -> Self {
        // Only a grab enters the hanging stance.
        let stance = if input.stance == Stance::Hang { Stance::Stand } else { input.stance };
        Self { stance, is_deferred: input.defer_stance, height: input.height }
    }
}

impl Motor {
    /// Takes the core of the wished stance if it fits, or reports that it does not.
    pub fn change_stance(&mut self, scene: &Scene, wish: StanceWish, events: &mut BodyEvents) {
        let was_blocked = std::mem::take(&mut self.stance_blocked);
        let mut has_room = match wish.stance {
            stance if stance == self.stance => true,
            stance if wish.is_deferred => self.room_for(scene, stance).is_some(),
            stance => self.enter_stance(scene, stance, events),
        };
        if let Some(height) = wish.height {
            self.set_height(scene, height);
        } else if self.is_resized || wish.stance == self.stance {
            self.regain_core(scene, events);
            has_room &= wish.is_deferred && self.stance != wish.stance
                || self.core == self.settings.core(wish.stance);
        }
        if !has_room {
            self.report_blocked(wish.stance, was_blocked, events);
        }
    }

    /// Takes the whole core of a stance, if there is room.
    pub fn enter_stance(&mut self, scene: &Scene, stance: Stance, events: &mut BodyEvents) -> bool {
        let Some(nudge) = self.room_for(scene, stance) else { return false };
        if std::mem::replace(&mut self.stance, stance) != stance {
            events.push(BodyEvent::StanceChanged(stance));
        }
        self.core = self.settings.core(stance);
        self.is_resized = false;
        self.grip = if stance == Stance::Hang { self.grip } else { None };
        self.place.position += nudge;
        self.snap_to_ground(scene);
        true
    }

    /// Grows to the size of its stance. One that an action has taken under a roof settles for the
    /// tallest stance that fits.
    #[inline]
    fn regain_core(&mut self, scene: &Scene, events: &mut BodyEvents) {
        let desired = self.settings.core(self.stance);
        if desired == self.core || self.enter_stance(scene, self.stance, events) {
            self.is_resized = false;
            return;
        }
        for lower in [Stance::Crouch, Stance::Prone] {
            if self.is_resized && self.settings.core(lower).height < desired.height {
                self.enter_stance(scene, lower, events);
            }
        }
    }

    /// Whether a mode or an action gave it a height that it still has.
    #[inline]
    pub fn is_resized(&self) -> bool {
        self.is_resized
    }

    pub(super) fn tallest(&self) -> f64 {
        self.settings.stand.height.max(self.settings.core(self.stance).height)
    }

    /// Moves its top, unless there is no room for that.
    pub fn set_height(&mut self, scene: &Scene, height: f64) -> bool {
        let core = Core::new(self.core.width, height.clamp(LOWEST, self.tallest()));
        let fits =
            core.height <= self.core.height || !scene.overlaps(&core.at(self.place.position));
        if fits && self.grip.is_none() {
            self.core = core;
            self.is_resized = true;
        }
        self.core == core
    }

    /// Moves its underside, as far as there is room for that.
    pub fn tuck(&mut self, scene: &Scene, height: f64) {
        let rise = self.core.height - height.clamp(LOWEST, self.tallest());
        let before = self.place.position.y;
        if rise > 0.0 {
            self.place.position.y += rise;
            self.place.ground = None;
        } else if rise < 0.0 && !self.is_grounded() {
            self.sweeper(scene).shift(&mut self.place.position, DVec3::Y * rise);
        }
        let risen = self.place.position.y - before;
        self.core.height = (self.core.height - risen).clamp(LOWEST, self.tallest());
        self.tucked += risen;
        self.is_resized |= risen != 0.0;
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
        let core = self.settings.has_stance(stance).then(|| self.settings.core(stance))?;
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
