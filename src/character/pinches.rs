//! The movers that are crushing a character.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::{Character, Event};
use crate::collision::{MAX_PASSING, MoverId};

/// Seconds of freedom that end a crush. A body that wriggles in one hears of it only once.
const RELIEF: f64 = 0.1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pinches(ArrayVec<Pinch, MAX_PASSING>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Pinch {
    mover: MoverId,
    /// Seconds since it last pinched, up to the start of this tick.
    relief: f64,
    /// It is going on through the body, and is not solid to it.
    passing: bool,
}

impl Pinches {
    pub fn retain(&mut self, keep: impl Fn(MoverId) -> bool) {
        self.0.retain(|pinch| keep(pinch.mover));
    }

    #[inline]
    pub fn age(&mut self, dt: f64) {
        self.0.retain(|pinch| pinch.passing || pinch.relief < RELIEF);
        self.0.iter_mut().for_each(|pinch| pinch.relief += dt);
    }
}

impl Character {
    /// Notes that a mover pinches it, and may be `passing` on through it. Returns false if too many
    /// do so already.
    pub(crate) fn pinch(&mut self, mover: MoverId, passing: bool) -> bool {
        let (pinches, pinch) = (&mut self.state.pinches.0, Pinch { mover, relief: 0.0, passing });
        if let Some(known) = pinches.iter_mut().find(|known| known.mover == mover) {
            *known = pinch;
            return true;
        }
        self.state.events.push(Event::Crushed(mover));
        pinches.try_push(pinch).is_ok()
    }

    /// The movers that are going on through it.
    #[inline]
    pub(crate) fn passing_movers(&self) -> impl Iterator<Item = MoverId> {
        self.state.pinches.0.iter().filter(|pinch| pinch.passing).map(|pinch| pinch.mover)
    }

    /// Makes solid again the movers that have passed.
    pub(crate) fn end_passes(&mut self, has_passed: impl Fn(MoverId) -> bool) {
        for pinch in self.state.pinches.0.iter_mut().filter(|pinch| pinch.passing) {
            (pinch.passing, pinch.relief) = (!has_passed(pinch.mover), 0.0);
        }
    }
}
