//! A bare body that stands still skips its steps.

use glam::DVec3;

use super::motor::Velocity;
use super::{Body, BodyInput, Stance};
use crate::collision::{CollisionFilter, Revision};

/// All that a step at rest depends on, beside the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StillStep {
    revision: Revision,
    dt: f64,
    stance: Stance,
    filter: CollisionFilter,
}

/// The step that last left a body just as it was, and so would again. It is no part of its state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sleep(pub(super) Option<StillStep>);

impl PartialEq for Sleep {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Body {
    /// `None` if its input or any order has it move, or it has moves, which may look at anything.
    #[inline]
    pub(super) fn still_step(
        &self,
        revision: Option<Revision>,
        input: &BodyInput,
        dt: f64,
    ) -> Option<StillStep> {
        let (motor, BodyInput { stance, filter, facing, .. }) = (&self.motor, *input);
        let is_still = motor.velocity == Velocity::default()
            && motor.is_grounded()
            && motor.ordered_move == DVec3::ZERO
            && self.added.is_none()
            && *input == BodyInput { stance, filter, facing, ..BodyInput::default() };
        is_still.then_some(StillStep { revision: revision?, dt, stance, filter })
    }
}
