//! What happened to a body in a step.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Name, Stance};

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
    /// A mode began. Walking, falling and hanging do not say so: their jumps, landings and stances do.
    ModeEntered(Name),
    /// Such a mode ended.
    ModeLeft(Name),
    /// A mode or an ability was asked for, and has no room or is not to be had now.
    MoveRefused(Name),
    /// An event of a mode's or an ability's [own](super::Step::emit).
    Emitted(Name),
}

/// More events than this in one step go to the heap.
const USUAL_EVENTS: usize = 16;

/// The events of one step, in the order that they happened. It derefs to a slice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyEvents(SmallVec<[BodyEvent; USUAL_EVENTS]>);

impl BodyEvents {
    pub(super) fn push(&mut self, event: BodyEvent) {
        self.0.push(event);
    }

    pub(super) fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }
}

impl std::ops::Deref for BodyEvents {
    type Target = [BodyEvent];

    fn deref(&self) -> &[BodyEvent] {
        &self.0
    }
}
