//! Tucking the feet in a jump.

use crate::body::{Ability, Memory, Name, Stance, Step};
use crate::glam::DVec3;

/// The ability `crouch_jump`: a crouch in the air draws the feet up at once, where it would otherwise
/// bring the head down. So a jump clears a higher ledge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CrouchJump {}

impl Ability for CrouchJump {
    fn name(&self) -> &str {
        "crouch_jump"
    }

    fn act(&self, memory: &mut Memory, step: &mut Step) {
        let [is_tucked] = memory.numbers();
        let (stand, crouch) = (step.settings().stand, step.settings().crouch);
        let rise = DVec3::Y * (stand.height - crouch.height);
        let fits = |step: &Step, core| !step.geometry().overlaps(&core);
        match (step.stance(), step.input().stance) {
            _ if step.mode() != Name::FALL => *is_tucked = 0.0,
            (Stance::Stand, _) if step.input().is_locked => {}
            (Stance::Stand, Stance::Crouch) if fits(step, crouch.at(step.position() + rise)) => {
                step.tuck(crouch.height);
                *is_tucked = step.set_stance(Stance::Crouch).into();
            }
            // The feet go down again, or each crouch would climb a little higher.
            (Stance::Crouch, Stance::Stand) if *is_tucked == 1.0 => {
                let free =
                    step.geometry().sweep(&step.core(), -rise).map_or(1.0, |hit| hit.fraction);
                if fits(step, stand.at(step.position() - rise * free)) {
                    step.tuck(stand.height);
                    step.set_stance(Stance::Stand);
                }
            }
            _ => {}
        }
    }
}
