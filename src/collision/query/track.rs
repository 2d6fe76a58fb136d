//! Tells how a thing of the game's own moves from where it is put.

use glam::DVec3;

use crate::Result;
use crate::base::check;
use crate::base::math::rotation_vector;
use crate::collision::{Motion, Placement};

/// Metres. A turn counts as the travel of a point this far from the thing's origin.
const ARM: f64 = 2.0;
/// Metres. No shorter move is a teleport, however sudden.
const MIN_TELEPORT: f64 = 0.5;
/// In m/s: a move is a teleport if it is this much faster than anything explains.
const MAX_SPEED_GAIN: f64 = 20.0;
/// In m/s²: how fast a velocity that is only inferred may grow, so that a nudge throws nobody.
const MAX_ACCELERATION: f64 = 100.0;

/// Follows a thing of the game's own, such as a body of its physics engine, and gives its [`Motion`].
///
/// A move of over 0.5 m is a teleport if it is 20 m/s faster than the thing was going, and than its
/// own velocity says. That carries and pushes nobody. If the next move is the same, the thing is
/// just fast.
#[derive(Clone, Copy, Debug, Default)]
pub struct Track {
    motion: Option<Motion>,
    /// The velocity and the spin of the last move, even if that was a teleport.
    last: (DVec3, DVec3),
    has_teleported: bool,
}

impl Track {
    /// Notes where the thing is after so many more seconds. `linear` is the velocity of its origin in
    /// m/s, and `spin` a rotation vector in radians a second. Where either is zero, it is inferred.
    ///
    /// # Errors
    /// If a number is NaN or out of range. The track is then as it was.
    pub fn advance(
        &mut self,
        to: impl Into<Placement>,
        seconds: f64,
        linear: impl Into<DVec3>,
        spin: impl Into<DVec3>,
    ) -> Result<()> {
        let (to, seconds) = (to.into(), check::time_step(seconds)?);
        let own = Motion::new(to, to, 0.0)?.ending_at(linear, spin)?;
        let Some(before) = self.motion else {
            (self.motion, self.last) = (Some(own), (own.linear, own.spin));
            return Ok(());
        };
        let shift = own.to.translation - before.to.translation;
        let turn = rotation_vector(before.to.turn_to(&own.to));
        let (last_linear, last_spin) = self.last;
        // A tick of no time shows no velocity.
        let kept = (before.linear, before.spin);
        let made = if seconds > 0.0 { (shift / seconds, turn / seconds) } else { kept };

        let explained = reach(own.linear, own.spin).max(reach(before.linear, before.spin));
        let is_leap = reach(shift, turn) > MIN_TELEPORT.max((explained + MAX_SPEED_GAIN) * seconds);
        let change = reach(shift - last_linear * seconds, turn - last_spin * seconds);
        let has_teleported = is_leap && change > MAX_SPEED_GAIN * seconds;

        let motion = if has_teleported {
            // A rider that is left behind keeps its velocity. A spin about a far origin would fling it.
            own.ending_at(before.linear, DVec3::ZERO)?
        } else {
            let gain = MAX_ACCELERATION * seconds;
            let mut velocity = (own.linear, own.spin);
            if own.linear == DVec3::ZERO {
                velocity.0 = made.0.clamp_length_max(last_linear.length() + gain);
            }
            if own.spin == DVec3::ZERO {
                velocity.1 = made.1.clamp_length_max(last_spin.length() + gain / ARM);
            }
            Motion { from: before.to, ..own }.ending_at(velocity.0, velocity.1)?
        };
        *self = Self { motion: Some(motion), last: made, has_teleported };
        Ok(())
    }

    /// Its last move, for [`Geometry::motion`](crate::collision::Geometry::motion). `None` until it has
    /// been somewhere.
    pub fn motion(&self) -> Option<Motion> {
        self.motion
    }

    /// Whether its last move was a teleport.
    pub fn has_teleported(&self) -> bool {
        self.has_teleported
    }
}

/// How far a point of a thing goes in a shift and a turn, or how fast at a velocity and a spin.
fn reach(shift: DVec3, turn: DVec3) -> f64 {
    shift.length() + ARM * turn.length()
}
