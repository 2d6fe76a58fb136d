//! Abilities change what a mode is asked for. A body has any number of them.
//!
//! A new one, such as a dash, is a file here and an entry in [`ALL`].

pub(super) mod ability;
mod jump;

use self::ability::Ability;

/// In the order in which they act.
pub(super) static ALL: [&dyn Ability; COUNT] = [&jump::Jump];
pub(super) const COUNT: usize = 1;
