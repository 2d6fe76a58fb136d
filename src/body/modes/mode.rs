//! What every movement mode does.

use crate::body::context::StepContext;
use crate::body::{BodySettings, Motor};

/// Names a mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ModeId {
    Walk,
    Fall,
    Hang,
}

/// A way of moving. It is immutable and shared, and moves a body only through its motor.
///
/// A step calls the three passes in the order in which they are listed.
pub(in crate::body) trait Mode: Sync {
    fn id(&self) -> ModeId;

    /// Whether it has the body, unless one of higher precedence does.
    fn is_active(&self, motor: &Motor) -> bool;

    /// Takes the body over after another mode's step, if it wants to and can.
    fn try_begin(&self, _: &mut StepContext) -> bool {
        false
    }

    /// Toward the wished velocity, in m/s².
    fn acceleration(&self, settings: &BodySettings) -> f64 {
        settings.acceleration
    }

    /// Whether abilities act while it has the body.
    fn allows_abilities(&self) -> bool {
        true
    }

    fn allows_limb_push(&self, _: &BodySettings) -> bool {
        false
    }

    fn horizontal_pass(&self, step: &mut StepContext);

    fn stance_pass(&self, step: &mut StepContext) {
        step.motor.change_stance(step.scene, step.input, step.events);
    }

    fn vertical_pass(&self, _: &mut StepContext) {}
}
