//! A box against one solid, exactly, by separating axes.
//!
//! A solid has two shells. A moving box stops on the outer one, [`SKIN`] from the surface, and is
//! never let inside the inner one. Between them it may pass by, which is why it does not catch on
//! the seam between two pieces of one wall or floor.

use std::ops::ControlFlow::{Break, Continue};

use glam::DVec3;

use super::solid::Plane;
use super::{Aabb, Hit, Solid};

/// The gap, in metres, that a swept box keeps from a surface, along the surface's normal.
pub const SKIN: f64 = 1e-3;

const INNER_SHELL: f64 = SKIN / 2.0;

/// Motion that closes on a plane by less than this share of its length runs along it.
const GRAZING: f64 = 1e-3;

impl Solid {
    /// Whether `shape` overlaps it, or is nearer than a sweep would ever leave it.
    pub(crate) fn overlaps(&self, shape: &Aabb) -> bool {
        let clears =
            |plane: Plane| if plane.distance > INNER_SHELL { Break(()) } else { Continue(()) };
        self.planes(shape, clears).is_continue()
    }

    /// Where `shape` stops if it moves by `motion`, whose length is `length`. The fraction is
    /// negative if the box starts within the skin. A box that starts inside may move out.
    pub(crate) fn sweep(&self, shape: &Aabb, motion: DVec3, length: f64) -> Option<Hit> {
        let (mut enter, mut leave) = (f64::NEG_INFINITY, 1.0f64);
        let mut entry_normal = None;
        let mut nearest = Plane { normal: DVec3::Y, distance: f64::NEG_INFINITY };
        let flow = self.planes(shape, |plane| {
            let closing = -motion.dot(plane.normal);
            let (start, end) = (plane.distance, plane.distance - closing);
            let passes_by = end > INNER_SHELL && closing <= GRAZING * length;
            if start > INNER_SHELL && (end > SKIN || passes_by) {
                return Break(());
            }
            if start > INNER_SHELL {
                let fraction = (start - SKIN) / closing;
                if fraction > enter {
                    (enter, entry_normal) = (fraction, Some(plane.normal));
                }
            } else if end > INNER_SHELL {
                leave = leave.min((INNER_SHELL - start) / -closing);
            }
            if start > nearest.distance {
                nearest = plane;
            }
            Continue(())
        });
        if flow.is_break() || enter.max(0.0) > leave {
            return None;
        }
        let hit = |fraction, normal| Hit { fraction, normal, surface: self.surface() };
        match entry_normal {
            Some(normal) => Some(hit(enter, normal)),
            None => (motion.dot(nearest.normal) < -1e-12).then(|| hit(0.0, nearest.normal)),
        }
    }

    /// The shortest way for `shape` to leave it, as a unit vector.
    pub(crate) fn nearest_way_out(&self, shape: &Aabb) -> DVec3 {
        let mut nearest = Plane { normal: DVec3::Y, distance: f64::NEG_INFINITY };
        let _ = self.planes(shape, |plane| {
            nearest = if plane.distance > nearest.distance { plane } else { nearest };
            Continue(())
        });
        nearest.normal
    }

    /// How many times `direction` takes an overlapping `shape` out to the skin.
    pub(crate) fn exit_distance(&self, shape: &Aabb, direction: DVec3) -> f64 {
        let mut exit = f64::INFINITY;
        let _ = self.planes(shape, |plane| {
            let rate = direction.dot(plane.normal);
            if rate > 0.0 {
                exit = exit.min((SKIN - plane.distance) / rate);
            }
            Continue(())
        });
        exit
    }
}
