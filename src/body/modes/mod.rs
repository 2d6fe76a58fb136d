//! Movement modes: how a body moves now. It has one at a time.
//!
//! Every body has those that are here. Ladders, swimming and the like are in [`moves`](crate::moves).

mod fall;
mod fly;
pub(super) mod hang;
pub(super) mod mode;
mod walk;

use self::mode::Mode;
use super::{Motor, Name, Stance};

/// The mode that has the body, unless one that was added to it does.
#[inline]
pub(super) fn basic(motor: &Motor) -> (&'static Name, &'static dyn Mode) {
    if motor.is_flying {
        (&Name::FLY, &fly::Fly)
    } else if motor.stance() == Stance::Hang {
        (&Name::HANG, &hang::Hang)
    } else if motor.is_grounded() {
        (&Name::WALK, &walk::Walk)
    } else {
        (&Name::FALL, &fall::Fall)
    }
}
