//! How a thing of the game's own has just moved.

use glam::DVec3;

use crate::Result;
use crate::base::check;
use crate::base::math::rotation_vector;
use crate::collision::{Aabb, Placement};

/// Metres. A turn counts as the travel of a point this far from the thing's origin.
const ARM: f64 = 2.0;
/// Metres. No shorter move is a teleport, however sudden.
const MIN_TELEPORT: f64 = 0.5;
/// In m/s: a move is a teleport if it is this much faster than anything explains.
const MAX_SPEED_GAIN: f64 = 20.0;
/// In m/s²: how fast a velocity that is only inferred may grow, so that a nudge throws nobody.
const MAX_ACCELERATION: f64 = 100.0;

/// The move that a thing of the game's own has made since the last tick. Its solids are where it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub(crate) from: Placement,
    pub(crate) to: Placement,
    pub(super) linear: DVec3,
    pub(super) spin: DVec3,
}

impl Motion {
    /// From one placement to another, at an even pace in so many seconds.
    ///
    /// # Errors
    /// If a placement, the time or the speed is NaN or out of range.
    pub fn new(from: impl Into<Placement>, to: impl Into<Placement>, seconds: f64) -> Result<Self> {
        let (from, to) = (from.into().checked()?, to.into().checked()?);
        let rate = if check::time_step(seconds)? > 0.0 { 1.0 / seconds } else { 0.0 };
        let still = Self { from, to, linear: DVec3::ZERO, spin: DVec3::ZERO };
        let (shift, turn) = (to.translation - from.translation, rotation_vector(from.turn_to(&to)));
        still.ending_at(shift * rate, turn * rate)
    }

    /// The same move, for a thing that was struck on the way and has another velocity now: that of
    /// its origin in m/s, and a rotation vector in radians a second.
    ///
    /// # Errors
    /// If either is NaN or out of range.
    pub(crate) fn ending_at(
        self,
        linear: impl Into<DVec3>,
        spin: impl Into<DVec3>,
    ) -> Result<Self> {
        let (linear, spin) = (linear.into(), spin.into());
        check::velocity("velocity", &linear.to_array())?;
        check::velocity("spin", &spin.to_array())?;
        Ok(Self { linear, spin, ..self })
    }

    /// How fast it moves at a point of the world, in m/s.
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.linear + self.spin.cross(point - self.to.translation)
    }

    /// Where it was during the move: at its start at `alpha` 0, and at its end at 1.
    pub fn interpolated_placement(&self, alpha: f64) -> Placement {
        self.from.toward(&self.to, alpha.max(0.0))
    }

    /// Where it will be so many seconds after the move, if it goes on at its velocity.
    pub fn predicted_placement(&self, seconds: f64) -> Placement {
        self.to.advanced(self.linear * seconds, self.spin * seconds)
    }

    /// About where it meets the side of a core. For a ball that is exact, so its spin does not count.
    pub(crate) fn meets_at(&self, core: &Aabb) -> DVec3 {
        core.nearest_point(self.to.translation)
    }
}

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
