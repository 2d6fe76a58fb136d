//! What happened to a body in a step.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::Stance;

/// Something that happened to a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyEvent {
    /// It is inside something solid with no way out. It stays put until there is one.
    Stuck,
    /// It has come between walls that leave its limbs no room.
    Squeezed,
    /// The core of this stance is now in force.
    StanceChanged(Stance),
    /// There is no room for this stance. It is entered as soon as there is, if still wished for.
    StanceBlocked(Stance),
    /// A jump began.
    Jumped,
    /// A ceiling stopped its rise.
    HitCeiling,
    /// It came down on a floor.
    #[non_exhaustive]
    Landed {
        /// Downward, in m/s, at the moment of contact.
        speed: f64,
    },
}

/// The events of one step, in the order that they happened. It derefs to a slice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyEvents(ArrayVec<BodyEvent, 10>);

impl BodyEvents {
    /// A step has two changes of stance or ceilings at most, and one of any other event, so there is always room.
    pub(super) fn push(&mut self, event: BodyEvent) {
        self.0.push(event);
    }
}

impl std::ops::Deref for BodyEvents {
    type Target = [BodyEvent];

    fn deref(&self) -> &[BodyEvent] {
        &self.0
    }
}
