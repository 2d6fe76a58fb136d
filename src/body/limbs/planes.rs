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

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use glam::DMat2;

    use super::*;

    /// The answer is the target, its foot on one limit's line, or where two of those cross.
    fn nearest_of_all_candidates(target: DVec2, limits: &Limits) -> Option<DVec2> {
        let feet =
            limits.iter().map(|&(normal, least)| target + normal * (least - target.dot(normal)));
        let pairs =
            limits.iter().enumerate().flat_map(|(at, a)| limits[..at].iter().map(move |b| (a, b)));
        let crossings = pairs
            .map(|(a, b)| DMat2::from_cols(a.0, b.0).transpose().inverse() * DVec2::new(a.1, b.1));
        [target]
            .into_iter()
            .chain(feet)
            .chain(crossings)
            .filter(|point| limits.iter().all(|&(normal, least)| point.dot(normal) >= least - 1e-9))
            .min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))
    }

    #[test]
    fn the_nearest_point_among_half_planes_is_found_if_there_is_one() {
        let (mut random, mut solved) = (fastrand::Rng::with_seed(1), 0);
        for count in (1..=6).cycle().take(3000) {
            let limit = |_| (DVec2::from_angle(TAU * random.f64()), random.f64() - 0.6);
            let limits: Limits = (0..count).map(limit).collect();
            let target = DVec2::new(random.f64(), random.f64()) - 0.5;
            match (nearest(target, &limits), nearest_of_all_candidates(target, &limits)) {
                (Some(found), Some(desired)) if found.abs_diff_eq(desired, 1e-6) => solved += 1,
                (None, None) => {}
                (found, desired) => {
                    panic!("{found:?}, not {desired:?}, for {target} in {limits:?}")
                }
            }
        }
        assert!((1000..2900).contains(&solved), "{solved}");
    }
}
