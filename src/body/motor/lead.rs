//! Goes between a body's own place and its lead: where its bare core would be, with no limb push.
//!
//! The body is only ever swept from where it was. When it cannot follow, the lead comes back to it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::slide::along_wall;
use super::sweeper::{Lead, NEGLIGIBLE, Place, Sweeper};
use crate::base::math::flat;
use crate::body::{Core, Motor};
use crate::collision::{Geometry, SKIN, Scene};

/// Metres: a body that is this near its lead is at it.
const TOGETHER: f64 = 5e-7;

/// Where a step began.
pub(crate) struct StepStart {
    body: Place,
    pub lead: Place,
    core: Core,
    tucked: f64,
}

impl StepStart {
    pub fn offset(&self) -> DVec2 {
        (self.body.position - self.lead.position).xz()
    }
}

/// A body's way after a lead that has made its move.
pub(crate) struct Follower<'a> {
    sweeper: Sweeper<'a>,
    /// Where the body and the lead began, with the core that they have now.
    body_start: Place,
    lead_start: Place,
    pub lead: Place,
    /// Metres that the body may go along X and Z: to get back to the lead, and pushed by a limb.
    pace: f64,
    longest: f64,
}

impl Motor {
    /// From the lead to the body.
    pub fn lead_offset(&self) -> DVec2 {
        self.lead.map_or(DVec2::ZERO, |lead| (lead.body_at - lead.place.position).xz())
    }

    /// Where its bare core would be.
    pub fn lead_place(&self) -> Place {
        self.lead.filter(|lead| lead.body_at == self.position()).map_or(self.place, |it| it.place)
    }

    /// Moves the body to the lead, with no sweep. It is for a copy that has no limbs.
    pub fn join_lead(&mut self) {
        (self.place, self.lead) = (self.lead_place(), None);
    }

    /// Moves the lead to the body.
    pub fn drop_lead(&mut self) {
        self.lead = None;
    }

    /// Whether only its lead has a floor. That lasts for the few steps in which it catches up.
    pub fn is_held_up_by_lead(&self, scene: &Scene) -> bool {
        let sweeper = self.sweeper(scene);
        self.lead.is_some()
            && self.is_grounded()
            && sweeper.floor_below(self.position(), sweeper.snap).is_none()
    }

    /// Puts the lead at an offset from the body, if it would get further along `way` from there by
    /// half of a core. Otherwise the lead comes to the body.
    pub fn keep_lead_if_freer(&mut self, scene: &Scene, offset: DVec2, way: DVec2) {
        self.lead = None;
        let sweeper = self.sweeper(scene);
        // With no floor to keep to, a walk is one sweep.
        let mut body_end = Place { ground: None, ..self.place };
        if sweeper.walk(&mut body_end, way).is_none() {
            return;
        }
        let lead = sweeper.walk_without_falling(self.place, -offset);
        let mut lead_end = Place { ground: None, ..lead };
        sweeper.walk(&mut lead_end, way);
        let gain = (lead_end.position - body_end.position).xz().dot(way.normalize_or_zero());
        if gain > self.core.width / 2.0 {
            self.lead = Some(Lead { place: lead, body_at: self.position() });
        }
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
        StepStart { body, lead: self.place, core: self.core, tucked: self.tucked }
    }

    /// The motor is at the lead. `None` if that has taken a core for which the body has no room.
    /// The body may go `pace` metres, and `swing` more where a limb pushes it.
    pub fn follower<'a>(
        &self,
        scene: &'a Scene<'a>,
        start: &StepStart,
        pace: f64,
        swing: f64,
    ) -> Option<Follower<'a>> {
        let (mut body_start, mut lead_start) = (start.body, start.lead);
        body_start.position.y += self.tucked - start.tucked;
        lead_start.position.y += self.tucked - start.tucked;
        let is_apart = start.offset() != DVec2::ZERO;
        if is_apart && start.core != self.core && scene.overlaps(&self.core.at(body_start.position))
        {
            return None;
        }
        let sweeper = self.sweeper(scene);
        Some(Follower {
            sweeper,
            body_start,
            lead_start,
            lead: self.place,
            pace,
            longest: pace + swing,
        })
    }

    /// Goes from the lead to a place that a [`Follower`] has reached.
    pub fn leave_lead(&mut self, lead: Place, body: Place) {
        self.place = lead;
        if (body.position - self.position()).xz().length() > TOGETHER {
            self.lead = Some(Lead { place: self.place, body_at: body.position });
            self.place = body;
        } else if (body.position.y - self.position().y).abs() > SKIN {
            self.place = body;
        }
    }

    /// For a body that could not follow, and is back at the start of its step: on the ground it
    /// walks up to so many metres toward where the lead was.
    pub fn approach_lead(&mut self, scene: &Scene, start: &StepStart, metres: f64) {
        self.lead = None;
        if self.is_grounded() {
            let motion = (-start.offset()).clamp_length_max(metres);
            self.place = self.sweeper(scene).walk_without_falling(self.place, motion);
        }
    }

    /// After that, the lead waits where it was, for as long as the body is on its way there.
    pub fn let_lead_wait(&mut self, scene: &Scene, start: &StepStart) {
        let apart = (self.position() - start.lead.position).xz().length();
        let is_nearer = TOGETHER < apart && apart < start.offset().length() - TOGETHER;
        let are_grounded = self.is_grounded() && start.lead.ground.is_some();
        if is_nearer && are_grounded && self.sweeper(scene).can_reach(self.place, start.lead) {
            self.lead = Some(Lead { place: start.lead, body_at: self.position() });
        }
    }
}

impl Follower<'_> {
    /// Where the body gets on its way to an offset from the lead. That is never off an edge.
    /// `None` if the lead has gone where it cannot.
    pub fn reach(&self, offset: DVec2) -> Option<Place> {
        let Self { sweeper, lead, .. } = *self;
        if self.start_offset() == DVec2::ZERO {
            // The lead's own move was the body's, so only the push is left.
            let offset = self.short_of_an_edge(self.within(offset, self.longest));
            let body = sweeper.walk_without_falling(lead, offset);
            return Some(if sweeper.can_reach(body, lead) { body } else { lead });
        }
        let Some(floor) = lead.ground else {
            return self.through_the_air(self.within(self.short_of_an_edge(offset), self.longest));
        };
        let mut body = self.on_the_ground(self.within(offset, self.longest))?;
        if !self.keeps_its_floor(body, offset) {
            let safe = self.short_of_an_edge(offset);
            let is_pushed = safe.length() > self.start_offset().length();
            body = self.on_the_ground(
                self.within(safe, if is_pushed { self.longest } else { self.pace }),
            )?;
        }
        // Limbs cause no fall: past the end of its own floor it keeps level, and makes for the lead's.
        if body.ground.is_none() && (body.position.y - lead.position.y).abs() <= sweeper.snap {
            body.ground = Some(floor);
        }
        body.ground.is_some().then_some(body)
    }

    /// Takes back the lead's move, and has the body walk toward it, to go the same way in a later
    /// step. So it finds the kerb by which the lead got onto a crate. Returns the lead and the body.
    pub fn wait_for_body(&self) -> Option<(Place, Place)> {
        let Self { body_start, lead_start, lead, pace, .. } = *self;
        lead.ground.and(lead_start.ground).and(body_start.ground)?;
        let body = self.sweeper.walk_toward(body_start, lead_start, pace);
        let apart = self.start_offset().length();
        let gain = apart - body.position.xz().distance(lead_start.position.xz());
        (body.ground.is_some() && gain > apart.min(pace) / 10.0).then_some((lead_start, body))
    }

    pub fn offset_of(&self, body: Place) -> DVec2 {
        (body.position - self.lead.position).xz()
    }

    fn start_offset(&self) -> DVec2 {
        (self.body_start.position - self.lead_start.position).xz()
    }

    /// The offset on the way to this one that is within so many metres of where the body began.
    fn within(&self, offset: DVec2, metres: f64) -> DVec2 {
        self.offset_of(self.body_start).move_towards(offset, metres)
    }

    /// After a lead that is on a floor. The body has no ground if there is none within a step of it.
    fn on_the_ground(&self, offset: DVec2) -> Option<Place> {
        let sweeper = self.sweeper;
        let mut body = self.across(offset)?;
        if self.body_start.ground.is_none() {
            // The lead has landed. Over a lower floor, the body has further to fall.
            let fall = (self.lead_start.position.y - self.lead.position.y).max(0.0) + 2.0 * SKIN;
            match sweeper.floor_below(body.position, fall + sweeper.snap) {
                Some(floor) if body.position.y - floor.position.y <= fall => body = floor,
                Some(_) => return None,
                None => _ = sweeper.shift(&mut body.position, DVec3::NEG_Y * (fall - 2.0 * SKIN)),
            }
        }
        self.is_level_with_lead(body).then_some(body)
    }

    /// After a lead that is in the air. `None` if a floor or a ceiling stops only the body.
    fn through_the_air(&self, offset: DVec2) -> Option<Place> {
        let mut body = self.across(offset)?;
        let lead_rise = self.lead.position.y - self.lead_start.position.y;
        let rise = self.body_start.position.y + lead_rise - body.position.y;
        if body.ground.take().is_some() && rise.min(lead_rise) < NEGLIGIBLE {
            return None;
        }
        if rise.abs() > NEGLIGIBLE {
            let desired = body.position.y + rise;
            let contact = self.sweeper.rise_or_fall(&mut body.position, rise);
            if contact.is_some() && (desired - body.position.y).abs() > TOGETHER {
                return None;
            }
        }
        self.is_level_with_lead(body).then_some(body)
    }

    /// The body's horizontal pass. `None` if something has come between it and the lead.
    fn across(&self, offset: DVec2) -> Option<Place> {
        let Self { sweeper, body_start, lead, pace, .. } = *self;
        let mut body = body_start;
        let motion = offset - self.offset_of(body);
        let slide = sweeper.walk(&mut body, motion);
        if slide.is_none() && !body.is_on_another_floor_than(lead) {
            return Some(body);
        }
        if slide.is_some_and(|slide| self.offset_of(body).dot(slide.obstacle.normal) > SKIN) {
            // The lead is past what stops the body, so the limbs yield and it goes round.
            body = sweeper.walk_toward(body_start, lead, pace);
        }
        sweeper.can_reach(body, lead).then_some(body)
    }

    /// Whether no more than a step and a slope lie between their heights.
    fn is_level_with_lead(&self, body: Place) -> bool {
        let apart = body.position - self.lead.position;
        apart.y.abs() <= self.sweeper.snap + apart.xz().length()
    }

    fn keeps_its_floor(&self, body: Place, offset: DVec2) -> bool {
        let growth = offset - self.start_offset();
        let is_pushed_out = growth.length() >= NEGLIGIBLE && growth.dot(offset) > 0.0;
        let ahead = body.position + flat(self.margin(offset));
        body.ground.is_some()
            && (!is_pushed_out || self.sweeper.floor_below(ahead, self.sweeper.snap).is_some())
    }

    /// A push leaves this much of the core on its floor.
    fn margin(&self, offset: DVec2) -> DVec2 {
        offset.normalize_or_zero() * (self.sweeper.core.width / 4.0)
    }

    /// As much of `offset` as keeps the body on the lead's floor. In the air that is the floor that
    /// it would land on, and only what the offset grows by is taken back.
    fn short_of_an_edge(&self, offset: DVec2) -> DVec2 {
        let Self { sweeper, lead, .. } = *self;
        let before = self.start_offset();
        let (safe, floor) = match lead.ground {
            Some(_) => (DVec2::ZERO, Some(lead)),
            None if offset.length() <= before.length() + NEGLIGIBLE => return offset,
            None => (before, sweeper.floor_below(lead.position, 2.0 * sweeper.core.height)),
        };
        let Some(floor) = floor else { return offset };
        let stays_on = |share: f64| {
            let mut trial = floor;
            sweeper.walk_straight(&mut trial, safe.lerp(offset, share) + self.margin(offset));
            trial.ground.is_some()
        };
        if stays_on(1.0) {
            return offset;
        }
        let mut share = 0.0;
        for halving in 1..=12 {
            let more = share + 1.0 / f64::from(1 << halving);
            if stays_on(more) {
                share = more;
            }
        }
        safe.lerp(offset, share)
    }
}

impl Place {
    fn is_on_another_floor_than(self, other: Self) -> bool {
        let are_grounded = self.ground.is_some() && other.ground.is_some();
        are_grounded && (self.position.y - other.position.y).abs() > SKIN
    }
}

impl Sweeper<'_> {
    /// Whether a straight walk leads from one place to the other.
    fn can_reach(&self, mut from: Place, to: Place) -> bool {
        let way = (to.position - from.position).xz();
        // A walk stops a skin short of a wall, and the place may be nearer to one than that.
        let arrives = |place: &mut Place| {
            self.walk_straight(place, way).is_none()
                || place.position.xz().distance(to.position.xz()) < SKIN
        };
        if from.is_on_another_floor_than(to) {
            return arrives(&mut from) && from.ground.is_some();
        }
        // Nothing can be between two cores that overlap.
        way.abs().max_element() < self.core.width || arrives(&mut from)
    }

    /// So many metres toward a place, and at full pace along what is in the way.
    fn walk_toward(&self, from: Place, to: Place, metres: f64) -> Place {
        let mut place = from;
        let way = |place: Place| (to.position - place.position).xz();
        if let Some(wall) = self.walk_straight(&mut place, way(from).clamp_length_max(metres)) {
            let left = metres - place.position.xz().distance(from.position.xz());
            let round = along_wall(way(place), wall.normal);
            self.walk(&mut place, round.clamp_length_max(left.max(0.0)));
        }
        place
    }

    fn walk_without_falling(&self, from: Place, motion: DVec2) -> Place {
        let mut place = from;
        self.walk(&mut place, motion);
        if place.ground.is_some() == from.ground.is_some() { place } else { from }
    }
}
