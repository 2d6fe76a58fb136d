//! The traits of moves. A mode moves the body, and an ability changes what that is asked for.

use std::panic::RefUnwindSafe;

use super::{BodySettings, Memory, Offers, Step};

/// A way of moving, such as a ladder or a grappling hook. A body is in one mode at a time.
///
/// A mode is immutable and shared: its fields are its settings. What it knows of one body goes in
/// its [`Memory`], which snapshots and state hashes cover. It moves the body through a [`Step`], and
/// so cannot put the core inside anything.
///
/// ```
/// use surefoot::body::{Memory, Mode, Moves, Step};
///
/// /// Falls slowly while its button is held.
/// struct Glide;
///
/// impl Mode for Glide {
///     fn name(&self) -> &str {
///         "glide"
///     }
///
///     fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
///         step.button().is_held && step.mode() == "fall"
///     }
///
///     fn step(&self, _: &mut Memory, step: &mut Step) {
///         step.walk(step.wish());
///         step.set_vertical_speed(step.velocity().y.max(-1.0));
///         step.fall();
///         if !step.button().is_held || step.ground().is_some() {
///             step.end_mode();
///         }
///     }
/// }
///
/// let def = surefoot::CharacterDef::mannequin().with_moves(Moves::default().with_mode(Glide)?)?;
/// # Ok::<(), surefoot::Error>(())
/// ```
pub trait Mode: Send + Sync + RefUnwindSafe {
    /// Events, input and snapshots know it by this [`Name`](crate::body::Name).
    fn name(&self) -> &str;

    /// Whether it takes the body over now. It is asked at the start of each step in which another
    /// mode has the body, unless one that was added before it says yes.
    fn try_begin(&self, memory: &mut Memory, step: &mut Step) -> bool;

    /// Moves the body, in each step from the one in which it begins until it
    /// [ends](Step::end_mode) or another begins.
    fn step(&self, memory: &mut Memory, step: &mut Step);

    /// Whether limbs keep the body off walls. By default they do not, so that it can touch them.
    fn has_limb_push(&self, _settings: &BodySettings) -> bool {
        false
    }

    /// Whether it has a body that is [limp](crate::body::BodyInput::is_limp), as water does. By default
    /// it ends, and the body falls.
    fn holds_limp(&self) -> bool {
        false
    }

    /// Tells a route finder what input is worth trying at a place. By default, routes do not use it.
    fn offer(&self, _offers: &mut Offers) {}
}

/// A move that changes what the mode is asked for, such as a jump in the air or a jetpack. A body
/// has any number. Like a [`Mode`](crate::body::Mode), it is immutable and shared.
pub trait Ability: Send + Sync + RefUnwindSafe {
    /// Events, input and snapshots know it by this [`Name`](crate::body::Name).
    fn name(&self) -> &str;

    /// Acts in every step, whatever the [mode](Step::mode), just before that moves the body.
    fn act(&self, memory: &mut Memory, step: &mut Step);

    /// As [`Mode::offer`].
    fn offer(&self, _offers: &mut Offers) {}
}
