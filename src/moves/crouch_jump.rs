//! Tucking the feet in a jump.

use super::measures::pace;
use crate::body::{Ability, Memory, Name, Offers, Stance, Step, Trick};
use crate::glam::DVec3;

/// Seconds in which the feet go up or down.
const TUCK_TIME: f64 = 0.1;

/// The ability `crouch_jump`: a crouch in the air draws the feet up, where it would otherwise
/// bring the head down. So a jump clears a higher ledge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CrouchJump {}

impl Ability for CrouchJump {
    fn name(&self) -> &str {
        "crouch_jump"
    }

    fn act(&self, memory: &mut Memory, step: &mut Step) {
        let [tucked] = memory.numbers();
        if step.mode() != Name::FALL {
            *tucked = 0.0;
            return;
        }
        let (stand, crouch) = (step.settings().stand, step.settings().crouch);
        let rise = DVec3::Y * (stand.height - crouch.height);
        let is_asked = step.input().stance == Stance::Crouch;
        let begins = is_asked
            && step.stance() == Stance::Stand
            && !step.input().is_locked
            && step.dt() > 0.0
            && !step.geometry().overlaps(&crouch.at(step.position() + rise * (1.0 - *tucked)))
            && step.set_stance(Stance::Crouch);
        if !begins && *tucked == 0.0 {
            return;
        }

        // The feet go down again, or each crouch would climb a little higher.
        let most = step.dt() / (TUCK_TIME * pace(step));
        let change = (f64::from(is_asked) - *tucked).clamp(-most, most);
        let free =
            step.geometry().sweep(&step.core(), rise * change).map_or(1.0, |hit| hit.fraction);
        if change * free != 0.0 {
            step.move_by(rise * (change * free));
        }
        *tucked += change;
    }

    fn offer(&self, offers: &mut Offers) {
        let settings = offers.settings();
        offers.in_air(Trick::Crouch, settings.stand.height - settings.crouch.height, 0.0);
    }
}
