//! Movement modes: how a body moves now. It has one at a time.
//!
//! A new way of moving, such as a ladder or swimming, is a file here and an entry in [`ALL`].

mod fall;
mod hang;
pub(super) mod mode;
mod passes;
mod walk;

use self::mode::Mode;
use super::Motor;

/// In order of precedence.
pub(super) static ALL: [&dyn Mode; 3] = [&hang::Hang, &walk::Walk, &fall::Fall];

/// The mode that has the body.
pub(super) fn active(motor: &Motor) -> &'static dyn Mode {
    ALL.into_iter().find(|mode| mode.is_active(motor)).unwrap_or(&fall::Fall)
}
