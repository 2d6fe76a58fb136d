//! The invariant that nothing jumps: speed, easing or a limb's swing explains each step of a body.

use glam::{DVec3, Vec3Swizzles};

use super::report::Mismatch;
use crate::body::{Core, Outline, Stance};
use crate::character::{Character, EventKind};
use crate::collision::SKIN;

/// Limb push lets a body catch up with its bare core at half as much again as that one's speed.
const CATCH_UP: f64 = 1.5;
/// A body slips out of a wedge faster than the mover closes that.
const SLIP: f64 = 3.0;
/// Metres.
const ROUNDING: f64 = 5.0 * SKIN;

/// A character just before a tick, once it has been given its input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Before {
    pub(super) position: DVec3,
    speed: f64,
    /// Metres of `move_by`.
    ordered: f64,
    outline: Outline,
    core: Core,
    hangs: bool,
    /// It has been put somewhere, and must first get out of what is there.
    is_unsettled: bool,
    /// It has been spawned or teleported.
    pub(super) was_placed: bool,
}

impl Before {
    pub fn of(character: &Character) -> Self {
        let motor = &character.body.motor;
        Self {
            position: motor.position(),
            speed: speed_of(character),
            ordered: motor.ordered_move.length(),
            outline: character.posture.outline,
            core: motor.core_size(),
            hangs: motor.stance() == Stance::Hang,
            was_placed: motor.just_placed,
            is_unsettled: motor.may_overlap_others || motor.is_stuck(),
        }
    }

    /// `dt` is the most of its own time that has passed, and `carried` the most metres that a mover went.
    pub(super) fn check_step(&self, now: &Character, dt: f64, carried: f64) -> Option<Mismatch> {
        let (motor, settings) = (&now.body.motor, now.body.settings());
        // A game's own move may go at any speed, and a mode that ends leaves no sign of the one it had.
        let has_own_moves = !now.def().0.identity.own_moves.is_empty();
        let has_left_mode = now.events().iter().any(|event| event.kind() == EventKind::ModeLeft);
        let has_grabbed = now.stance() == Stance::Hang && !self.hangs;
        if self.is_unsettled || has_own_moves || has_left_mode || has_grabbed {
            return None;
        }
        let speed = self.speed.max(speed_of(now)).max((now.body.velocity() + motor.lost).length());
        // Along a bar it can start and come to the end within one tick.
        let speed = if self.hangs { speed.max(now.input.velocity().length()) } else { speed };
        let travel = CATCH_UP * speed * dt + self.ordered + SLIP * carried;
        let swing = now.posture.outline.growth_since(&self.outline);
        let widening = (motor.core_size().width - self.core.width).max(0.0);
        let most_across = travel + settings.ease_speed * dt + swing + widening + ROUNDING;

        let step = motor.position() - self.position;
        let across = step.xz().length();
        let (stride, stair) = motor.stride_and_snap();
        let stairs = stair * (1.0 + (across + self.ordered) / stride);
        let most_up = most_across + stairs + (motor.height() - self.core.height).abs();

        let (way, metres, most) = if across > most_across {
            ("sideways", across, most_across)
        } else if step.y.abs() > most_up {
            (if step.y > 0.0 { "up" } else { "down" }, step.y.abs(), most_up)
        } else {
            return None;
        };
        let expected = format!("a step that speed, easing and limbs explain: at most {most:.3} m");
        Some((expected, format!("{metres:.3} m {way} in one tick")))
    }
}

/// In m/s. Its own may cancel that of what it stands on, and either can be stopped alone.
fn speed_of(character: &Character) -> f64 {
    let motor = &character.body.motor;
    motor.velocity.total().length() + motor.base_velocity().length()
}
