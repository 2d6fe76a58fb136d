//! What every ability does.

use std::panic::RefUnwindSafe;

use crate::body::{Memory, Step};

/// A move that changes what the mode is asked for, such as a jump in the air or a jetpack. A body
/// has any number. Like a [`Mode`](crate::body::Mode), it is immutable and shared.
pub trait Ability: Send + Sync + RefUnwindSafe {
    /// Events, input and snapshots know it by this [`Name`](crate::body::Name).
    fn name(&self) -> &str;

    /// Acts in every step, whatever the [mode](Step::mode), just before that moves the body.
    fn act(&self, memory: &mut Memory, step: &mut Step);
}
