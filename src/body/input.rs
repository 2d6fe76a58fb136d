//! What a body is asked to do in a step.

use glam::DVec2;

use super::{Outline, Stance};
use crate::Result;
use crate::base::check;
use crate::collision::CollisionFilter;

/// Seconds. Tick lengths do not add up exactly, and a time limit should not hang on that.
pub(super) const TIME_SLACK: f64 = 1e-9;

/// What a body is asked to do in one step. The default is to stand still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyInput {
    /// The wished X and Z velocity, in m/s.
    pub velocity: DVec2,
    /// Metres along X and Z to go in this step besides, such as root motion. What a wall stops of
    /// it is lost.
    pub travel: DVec2,
    /// The wished stance. While it is [`Stance::Hang`], the body takes hold of anything overhead.
    pub stance: Stance,
    /// Jump was pressed since the last step.
    pub jump: bool,
    /// Jump was released since the last step, which cuts a rising jump short.
    pub release_jump: bool,
    /// How far the limbs reach now. With none, only the core collides.
    pub limbs: Option<Outline>,
    /// Seconds in one cycle of the gait. The body stops short of a wall by the limbs' largest reach in this time.
    pub gait_cycle: f64,
    /// The wished upward speed while it flies or swims, in m/s.
    pub vertical: f64,
    /// Metres to go up in this step in place of falling, such as root motion.
    pub rise: Option<f64>,
    /// The height in metres that the core should have in place of its stance's. It shrinks to that
    /// at once, and grows only where there is room.
    pub height: Option<f64>,
    /// It flies while this is set.
    pub fly: bool,
    /// Drop through the one-way floor that it stands on.
    pub drop: bool,
    /// The yaw that it faces in radians, for moves that go ahead.
    pub facing: f64,
    /// Its layers say which masked solids stop it.
    pub filter: CollisionFilter,
    /// Input begins no move: no button or jump is heard, and no stance begins a slide, a dive or a hang.
    pub is_locked: bool,
    /// It is knocked down: no ability acts, and it is in no mode but one that [holds it](super::Mode::holds_limp).
    pub is_limp: bool,
    /// Metres beyond the core that the limbs count in this step, if that is less than its settings say.
    pub(crate) limb_cap: Option<f64>,
    /// How far the limbs reach in a whole cycle of the gait, if that is known ahead.
    pub(crate) cycle_reach: Option<Outline>,
    /// Test the room for `stance`, but keep the present one: a duck is still playing.
    pub(crate) defer_stance: bool,
}

impl BodyInput {
    /// Travel upright at an X and Z velocity, in m/s.
    pub fn moving(velocity: impl Into<DVec2>) -> Self {
        Self { velocity: velocity.into(), ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::velocity("velocity", &self.velocity.to_array())?;
        check::velocity("vertical", &[self.vertical])?;
        check::point(
            "travel",
            crate::base::math::flat(self.travel).with_y(self.rise.unwrap_or(0.0)),
        )?;
        check::finite("facing", self.facing)?;
        check::in_range("height", self.height.unwrap_or(1.0), 0.01..=1000.0)?;
        check::seconds("gait_cycle", self.gait_cycle).map(drop)
    }
}
