//! A box against one solid, exactly, by separating axes.
//!
//! A solid has two shells. A moving box stops on the outer one, [`SKIN`] from the surface, and is
//! never let inside the inner one. Between them it may pass by, which is why it does not catch on
//! the seam between two pieces of one wall or floor.

use std::ops::ControlFlow::{Break, Continue};

use glam::DVec3;

use super::axes::Plane;
use super::{Aabb, Hit, Solid};

/// The gap, in metres, that a swept box keeps from a surface, along the surface's normal.
pub const SKIN: f64 = 1e-3;

const INNER_SHELL: f64 = SKIN / 2.0;

/// Motion that closes on a plane by less than this share of its length runs along it.
const GRAZING: f64 = 1e-3;

/// How a solid that has moved bears on a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push {
    /// A unit vector out of the side that met the box.
    pub normal: DVec3,
    /// Metres along it to the skin.
    pub depth: f64,
    /// The share of the move at which they met.
    met: f64,
}

impl Push {
    /// The first to meet the box is the real surface; those after it may be seams.
    pub fn comes_before(&self, other: &Self) -> bool {
        self.met < other.met || self.met == other.met && self.depth > other.depth
    }
}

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
        // The face through which the inner shell would be entered, and when.
        let mut face = (f64::NEG_INFINITY, DVec3::ZERO);
        let mut nearest = Plane::NONE;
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
                if plane.is_face && (start - INNER_SHELL) / closing > face.0 {
                    face = ((start - INNER_SHELL) / closing, plane.normal);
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
        match entry_normal {
            // Between the shells an edge's plane can stick out of a seam, as a ledge on a smooth
            // slope. The face is the real surface, unless a neighbour is hit as soon and says not.
            Some(normal) if face.0 > enter && face.1 != normal => {
                Some(self.hit((enter + 1e-9 / length).min(1.0), face.1))
            }
            Some(normal) => Some(self.hit(enter, normal)),
            None => (motion.dot(nearest.normal) < -1e-12).then(|| self.hit(0.0, nearest.normal)),
        }
    }

    /// How it bears on `shape` after a move. `carry` leads from `shape` to where that would be had
    /// it moved along, and so tells which side is the leading one.
    pub(crate) fn push_on(&self, shape: &Aabb, carry: DVec3) -> Option<Push> {
        let grazing = GRAZING * carry.length();
        let mut entry: Option<Push> = None;
        let mut nearest = (f64::NEG_INFINITY, None);
        let flow = self.planes(shape, |Plane { normal, distance: end, .. }| {
            let closing = carry.dot(normal);
            if end > SKIN - 1e-9 || end > INNER_SHELL && closing <= grazing {
                return Break(());
            }
            let (start, depth) = (end + closing, SKIN - end);
            let push = Push { normal, depth, met: 1.0 - depth / closing };
            if start > INNER_SHELL && entry.is_none_or(|entry| push.met > entry.met) {
                entry = Some(push);
            }
            if start > nearest.0 {
                nearest = (start, Some(Push { met: f64::NEG_INFINITY, ..push }));
            }
            Continue(())
        });
        // A box does not turn, so even one that is carried can be met by a solid that does.
        entry.or(nearest.1).filter(|_| flow.is_continue())
    }

    /// When `shape`, moving by `motion`, first shares some volume with it. There is no skin, and
    /// the fraction is 0 if it does so from the start.
    pub(crate) fn first_overlap(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        let (mut enter, mut leave) = (0.0, 1.0f64);
        let mut normal = -motion.normalize_or(DVec3::NEG_Y);
        let flow = self.planes(shape, |plane| {
            let closing = -motion.dot(plane.normal);
            if plane.distance >= closing.max(0.0) {
                return Break(());
            }
            let fraction = plane.distance / closing;
            if closing > 0.0 && fraction > enter {
                (enter, normal) = (fraction, plane.normal);
            } else if closing < 0.0 {
                leave = leave.min(fraction);
            }
            Continue(())
        });
        (flow.is_continue() && enter <= leave).then(|| self.hit(enter, normal))
    }

    /// The shortest way for `shape` to leave it, as a unit vector.
    pub(crate) fn nearest_way_out(&self, shape: &Aabb) -> DVec3 {
        let mut nearest = Plane::NONE;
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
