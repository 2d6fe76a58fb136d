//! The movers that are crushing a character.

use arrayvec::ArrayVec;

use super::{Event, EventQueue};
use crate::collision::{MAX_PASSING, MoverId};

/// Seconds of freedom that end a crush. A body that wriggles in one hears of it only once.
const RELIEF: f64 = 0.1;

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
        self.0.iter_mut().for_each(|crush| crush.relief += dt);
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
