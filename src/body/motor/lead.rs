//! Goes between a body's own place and its lead: where its bare core would be, with no limb push.

use glam::{DVec2, Vec3Swizzles};

use super::sweeper::{Lead, NEGLIGIBLE, Place, Sweeper};
use crate::body::{Core, Motor};
use crate::collision::{Geometry, Scene};
use crate::math::flat;

/// Where a step began.
pub(crate) struct StepStart {
    body: Place,
    pub lead: Place,
    core: Core,
}

impl StepStart {
    pub fn offset(&self) -> DVec2 {
        (self.body.position - self.lead.position).xz()
    }
}

impl Motor {
    /// From the lead to the body.
    pub fn lead_offset(&self) -> DVec2 {
        self.lead.map_or(DVec2::ZERO, |lead| (lead.body_at - lead.place.position).xz())
    }

    /// Moves the lead to the body.
    pub fn drop_lead(&mut self) {
        self.lead = None;
    }

    /// Takes the lead's place, until [`leave_lead`](Self::leave_lead).
    pub fn go_to_lead(&mut self, scene: &Scene) -> StepStart {
        let body = self.place;
        let offset = self.lead_offset();
        if let Some(lead) = self.lead.take() {
            // Otherwise a mover has moved the body, or something has come to where the lead was.
            let is_intact = lead.body_at == body.position
                && lead.place.ground.is_some() == body.ground.is_some()
                && !scene.overlaps(&self.core.at(lead.place.position));
            self.place = if is_intact {
                lead.place
            } else {
                self.sweeper(scene).walk_without_falling(body, -offset)
            };
        }
        StepStart { body, lead: self.place, core: self.core }
    }

    /// Takes back a [`leave_lead`](Self::leave_lead).
    pub fn return_to_lead(&mut self) {
        self.place = self.lead.take().map_or(self.place, |lead| lead.place);
    }

    /// Goes as near as it can to an offset from here, but never off an edge.
    pub fn leave_lead(&mut self, scene: &Scene, start: &StepStart, offset: DVec2) {
        let sweeper = self.sweeper(scene);
        let lead = self.place;
        let followed = (start.core == self.core).then(|| sweeper.follow(start, lead, offset));
        self.place = followed.flatten().unwrap_or_else(|| {
            sweeper.walk_without_falling(lead, sweeper.short_of_an_edge(start, lead, offset))
        });
        self.lead = Some(Lead { place: lead, body_at: self.place.position });
    }
}

impl Sweeper<'_> {
    /// On the ground, the body walks on from where it was: a short way, which cannot jump.
    fn follow(&self, start: &StepStart, lead: Place, offset: DVec2) -> Option<Place> {
        start.body.ground.and(lead.ground)?;
        let mut body = start.body;
        let is_blocked =
            self.walk(&mut body, (lead.position - start.body.position).xz() + offset).is_some();
        let apart = body.position - lead.position;
        let growth = offset - start.offset();
        let keeps_its_floor = || {
            growth.length() < NEGLIGIBLE
                || growth.dot(offset) <= 0.0
                || self.floor_below(body.position + flat(self.margin(offset)), self.snap).is_some()
        };
        let sees_the_lead = || self.walk_straight(&mut { lead }, apart.xz()).is_none();
        let is_beside = body.ground.is_some() && apart.y.abs() <= self.snap + apart.xz().length();
        (is_beside && keeps_its_floor() && (!is_blocked || sees_the_lead())).then_some(body)
    }

    /// A push leaves this much of the core on its floor.
    fn margin(&self, offset: DVec2) -> DVec2 {
        offset.normalize_or_zero() * (self.core.width / 4.0)
    }

    /// As much of `offset` as keeps the body on the lead's floor. In the air that is the floor that
    /// it would land on, and only what the offset grows by is taken back.
    fn short_of_an_edge(&self, start: &StepStart, lead: Place, offset: DVec2) -> DVec2 {
        let (safe, floor) = match lead.ground {
            Some(_) => (DVec2::ZERO, Some(lead)),
            None if offset.length() <= start.offset().length() + NEGLIGIBLE => return offset,
            None => (start.offset(), self.floor_below(lead.position, 2.0 * self.core.height)),
        };
        let stays_on = |share: f64| {
            let mut trial = floor?;
            self.walk_straight(&mut trial, safe.lerp(offset, share) + self.margin(offset));
            trial.ground
        };
        if floor.is_none() || stays_on(1.0).is_some() {
            return offset;
        }
        let halve = |share: f64, step: i32| {
            let more = share + 1.0 / f64::from(1 << step);
            if stays_on(more).is_some() { more } else { share }
        };
        safe.lerp(offset, (1..=12).fold(0.0, halve))
    }

    fn walk_without_falling(&self, from: Place, motion: DVec2) -> Place {
        let mut place = from;
        self.walk(&mut place, motion);
        if place.ground.is_some() == from.ground.is_some() { place } else { from }
    }
}
