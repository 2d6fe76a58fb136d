//! The geometry under limb push.

#[path = "../../../src/body/limbs/face.rs"]
mod face;
#[path = "../../../src/body/limbs/planes.rs"]
mod planes;

use std::f64::consts::TAU;

use glam::{DMat2, DVec2, DVec3};

use self::face::Face;
use self::planes::Limits;

/// The answer is the target, its foot on one limit's line, or where two of those cross.
fn nearest_of_all_candidates(target: DVec2, limits: &Limits) -> Option<DVec2> {
    let feet = limits.iter().map(|&(normal, least)| target + normal * (least - target.dot(normal)));
    let pairs =
        limits.iter().enumerate().flat_map(|(at, a)| limits[..at].iter().map(move |b| (a, b)));
    let crossings =
        pairs.map(|(a, b)| DMat2::from_cols(a.0, b.0).transpose().inverse() * DVec2::new(a.1, b.1));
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
        match (planes::nearest(target, &limits), nearest_of_all_candidates(target, &limits)) {
            (Some(found), Some(due)) if found.abs_diff_eq(due, 1e-6) => solved += 1,
            (None, None) => {}
            (found, due) => panic!("{found:?}, not {due:?}, for {target} in {limits:?}"),
        }
    }
    assert!((1000..2900).contains(&solved), "{solved}");
}

#[test]
fn a_face_is_square_on_only_where_a_side_of_it_is_nearest() {
    let wall = |left: f64, right: f64| {
        let corners = [[left, 0.0], [right, 0.0], [right, 2.0], [left, 2.0]];
        Face::between(&corners.map(|[x, y]| DVec3::new(x, y, 1.0)), 0.3, 1.7).unwrap()
    };
    assert!(wall(-1.0, 0.5).is_square_on());
    assert!(!wall(0.5, 2.0).is_square_on());
}
