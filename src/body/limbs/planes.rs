//! A small solver for a point among half-planes.

use arrayvec::ArrayVec;
use glam::DVec2;

pub(super) const MAX_PLANES: usize = 12;
/// Walls whose normals are further apart than this cosine close in on the body. To back out from
/// between them would take it far for little room.
const OPPOSED: f64 = -0.6;
/// Metres by which a limit may be missed in rounding.
const SLACK: f64 = 1e-9;

/// Unit normals, each with the least distance along it.
pub(super) type Limits = ArrayVec<(DVec2, f64), MAX_PLANES>;

/// The point nearest to `target` that keeps to all the limits.
pub(super) fn nearest(target: DVec2, limits: &Limits) -> Option<DVec2> {
    nearest_in_corners(target, limits, -1.0)
}

/// The least that all needs must shrink by for an offset of at most `reach` to meet them.
pub(super) fn least_shrink(needs: impl Fn(f64) -> Limits, reach: f64) -> f64 {
    let fits = |shrink| {
        nearest_in_corners(DVec2::ZERO, &needs(shrink), OPPOSED)
            .is_some_and(|at| at.length() <= reach)
    };
    if fits(0.0) {
        return 0.0;
    }
    let halve = |enough: f64, step: i32| {
        let less = enough - reach / f64::from(1 << step);
        if fits(less) { less } else { enough }
    };
    (1..=14).fold(reach, halve)
}

/// `None` too if the point is wedged between two limits with normals further apart than `sharpest`.
fn nearest_in_corners(target: DVec2, limits: &Limits, sharpest: f64) -> Option<DVec2> {
    let mut point = target;
    for (index, &(normal, least)) in limits.iter().enumerate() {
        if point.dot(normal) >= least - SLACK {
            continue;
        }
        // The answer is now on this limit's line, in the stretch that the earlier ones leave.
        point = target + normal * (least - target.dot(normal));
        let mut way = 0.0;
        for &(other, other_least) in &limits[..index] {
            let (short, rate) = (other_least - point.dot(other), normal.perp_dot(other));
            if short > SLACK {
                if rate.abs() < 1e-6 || rate * way < 0.0 || normal.dot(other) < sharpest {
                    return None;
                }
                point += normal.perp() * (short / rate);
                way = rate;
            }
        }
        limits[..index]
            .iter()
            .all(|&(other, least)| point.dot(other) >= least - 2.0 * SLACK)
            .then_some(())?;
    }
    Some(point)
}
