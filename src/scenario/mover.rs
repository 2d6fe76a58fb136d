//! A scenario's movers, and the timed orders that stand in for a game.

use glam::DVec3;

use crate::Result;
use crate::collision::{Mover, Placement};

#[derive(Clone, Debug)]
pub(super) struct ScriptedMover {
    pub mover: Mover,
    /// Each with its time and its line in the file, earliest first.
    pub orders: Vec<(f64, Order, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Velocity { linear: DVec3, spin: DVec3 },
    PathRate(f64),
    MoveTo(Placement),
}

impl Order {
    pub fn apply(self, mover: &mut Mover) -> Result<()> {
        match self {
            Self::Velocity { linear, spin } => mover.set_velocity(linear, spin),
            Self::PathRate(rate) => mover.set_path_rate(rate),
            Self::MoveTo(target) => mover.move_to(target),
        }
    }
}
