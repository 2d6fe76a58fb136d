//! What a character is inside: triggers, and movers that are crushing it.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::{Event, EventQueue};
use crate::base::shared::clone_in_place;
use crate::collision::{MAX_PASSING, MoverId, TriggerId};

/// Seconds of freedom that end a crush. A body that wriggles in one hears of it only once.
const RELIEF: f64 = 0.1;

#[derive(Debug)]
pub(crate) struct TriggerOverlaps {
    /// In the order of ids.
    inside: Vec<TriggerId>,
    /// Its position at the start of the tick, or after a teleport in it.
    pub came_from: DVec3,
}

clone_in_place!(TriggerOverlaps: inside, came_from);

impl TriggerOverlaps {
    pub fn new(ids: &[TriggerId], position: DVec3) -> Self {
        // Room up front, so that an ordinary tick never allocates.
        let mut inside = Vec::with_capacity(2);
        inside.extend(ids);
        Self { inside, came_from: position }
    }

    #[inline]
    pub fn ids(&self) -> &[TriggerId] {
        &self.inside
    }

    /// Forgets those that it has left, and adds those that it has entered.
    pub fn update(
        &mut self,
        has_left: impl Fn(TriggerId) -> bool,
        entered: impl Iterator<Item = TriggerId>,
    ) {
        self.inside.retain(|&id| !has_left(id));
        self.inside.extend(entered);
        self.inside.sort_unstable();
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Crushes(pub ArrayVec<Crush, MAX_PASSING>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crush {
    pub mover: MoverId,
    /// Seconds since it last crushed, up to the start of this tick.
    pub relief: f64,
    /// It is going on through the body, and is not solid to it.
    pub passing: bool,
}

impl Crushes {
    pub fn retain(&mut self, keep: impl Fn(MoverId) -> bool) {
        self.0.retain(|crush| keep(crush.mover));
    }

    #[inline]
    pub fn age(&mut self, dt: f64) {
        self.0.retain(|crush| crush.passing || crush.relief < RELIEF);
        for crush in &mut self.0 {
            crush.relief += dt;
        }
    }

    /// Notes that a mover crushes it, and may be `passing` on through it. Returns false if too many
    /// do so already.
    pub fn note(&mut self, mover: MoverId, passing: bool, events: &mut EventQueue) -> bool {
        let crush = Crush { mover, relief: 0.0, passing };
        if let Some(known) = self.0.iter_mut().find(|known| known.mover == mover) {
            *known = crush;
            return true;
        }
        events.push(Event::Crushed(mover));
        self.0.try_push(crush).is_ok()
    }

    /// The movers that are going on through it.
    #[inline]
    pub fn passing(&self) -> impl Iterator<Item = MoverId> {
        self.0.iter().filter(|crush| crush.passing).map(|crush| crush.mover)
    }

    /// Makes solid again the movers that have passed.
    pub fn end_passes(&mut self, has_passed: impl Fn(MoverId) -> bool) {
        for crush in self.0.iter_mut().filter(|crush| crush.passing) {
            crush.passing = !has_passed(crush.mover);
            crush.relief = 0.0;
        }
    }
}
