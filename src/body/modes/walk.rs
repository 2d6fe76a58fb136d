//! On the ground.

use glam::Vec3Swizzles;

use super::mode::{Mode, ModeId};
use super::passes;
use crate::body::context::StepContext;
use crate::body::{BodySettings, Motor};
use crate::check::MAX_SPEED;

/// Seconds in which friction takes most of a slide away.
const SLIDE_TIME: f64 = 1.0;

pub(super) struct Walk;

impl Mode for Walk {
    fn id(&self) -> ModeId {
        ModeId::Walk
    }

    fn is_active(&self, motor: &Motor) -> bool {
        motor.is_grounded()
    }

    fn allows_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push
    }

    fn horizontal_pass(&self, step: &mut StepContext) {
        let Some(ground) = step.motor.ground() else { return };
        let BodySettings { slopes_slow, slopes_slide, gravity, acceleration, .. } =
            *step.motor.settings();
        let velocity = &mut step.motor.velocity;
        // Downhill, and as long as the sine of the slope.
        let fall_line = ground.normal.xz();
        let lost = if slopes_slow { step.input.velocity.dot(fall_line).min(0.0) } else { 0.0 };
        velocity.steer(step.input.velocity - fall_line * lost, acceleration, step.dt);
        if slopes_slide {
            let pull = fall_line * (gravity * ground.normal.y * step.dt);
            let slide = (velocity.external + pull).clamp_length_max(MAX_SPEED);
            velocity.external = slide / (1.0 + step.dt / SLIDE_TIME);
        } else {
            velocity.gain_traction();
        }
        passes::travel(step);
    }

    /// It may have jumped, or walked off an edge.
    fn vertical_pass(&self, step: &mut StepContext) {
        if !step.motor.is_grounded() {
            passes::apply_gravity(step);
        }
    }
}
