//! What modes and abilities work with.

use super::limbs::memory::Limbs;
use super::{BodyEvents, BodyInput, Contact, Motor};
use crate::collision::Scene;

/// One step of one body.
pub(super) struct StepContext<'a> {
    pub motor: &'a mut Motor,
    pub limbs: &'a mut Limbs,
    pub scene: &'a Scene<'a>,
    pub input: &'a BodyInput,
    pub events: &'a mut BodyEvents,
    /// Seconds.
    pub dt: f64,
    /// As the step began.
    pub was_grounded: bool,
    pub last_wall: Option<Contact>,
}
