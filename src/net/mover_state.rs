//! All of a mover that changes as it goes.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::base::check::{self, ensure};
use crate::collision::dynamic::mover::Drive;
use crate::collision::{Mover, Placement};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MoverState {
    placement: Placement,
    drive: DriveState,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum DriveState {
    Velocity(DVec3, DVec3),
    /// Its time and its rate. Both sides have the path.
    Path(f64, f64),
    /// The game puts it, tick by tick.
    Placed,
}

impl MoverState {
    pub fn of(mover: &Mover) -> Self {
        let drive = match mover.drive {
            Drive::Velocity { linear, spin } => DriveState::Velocity(linear, spin),
            Drive::Path { time, rate, .. } => DriveState::Path(time, rate),
            Drive::Target(_) => DriveState::Placed,
        };
        Self { placement: mover.placement(), drive }
    }

    pub fn check(&self) -> Result<()> {
        check::point("mover", self.placement.translation)?;
        ensure(self.placement.rotation.is_normalized(), "rotation")?;
        match self.drive {
            DriveState::Velocity(linear, spin) => {
                check::velocity("velocity", [linear.to_array(), spin.to_array()].as_flattened())
            }
            DriveState::Path(time, rate) => {
                check::in_range("time", time, 0.0..=2.0 * check::MAX_SECONDS)?;
                check::in_range("rate", rate, -1e3..=1e3).map(drop)
            }
            DriveState::Placed => Ok(()),
        }
    }

    /// Makes a mover so, as a tick begins. One that this machine's game has just sent somewhere still goes there.
    pub fn give_to(&self, mover: &mut Mover) {
        let is_sent = matches!(mover.drive, Drive::Target(target) if target != mover.placement());
        mover.object.set_placement(self.placement);
        match (self.drive, &mut mover.drive) {
            (DriveState::Velocity(linear, spin), own) => *own = Drive::Velocity { linear, spin },
            (DriveState::Path(now, pace), Drive::Path { time, rate, .. }) => {
                (*time, *rate) = (now, pace)
            }
            _ if is_sent => {}
            (_, own) => *own = Drive::Target(self.placement),
        }
    }
}

/// Takes a mover through a tick in which it meets nobody.
pub(super) fn run_alone(mover: &mut Mover, dt: f64) {
    mover.begin_tick(dt);
    if mover.most_travel() > 0.0 {
        mover.go_to_share(1.0);
        mover.end_tick(1.0);
    }
}
