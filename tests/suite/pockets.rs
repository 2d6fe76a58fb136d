//! Limb push among walls that close in at odd angles.

use std::f64::consts::TAU;

use fastrand::Rng;
use surefoot::collision::Placement;
use surefoot::glam::{DVec2, DVec3};
use surefoot::{CharacterDef, EventKind};

use crate::random_rooms::between;
use crate::support::rounds;
use crate::support::{self, Kind, Sim, Site, spread};

fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// A floor, with a wall on each line between X/Z corners. The corners go from +X toward +Z.
fn walled(corners: &[DVec2]) -> Site {
    edges(corners).fold(Site::floor(Kind::Mesh), |site, (from, to)| {
        let placement =
            Placement::turned([from.x, 0.0, from.y], [0.0, -(to - from).to_angle(), 0.0]);
        site.with_placed([0.0, 0.0, -0.001], [from.distance(to), 4.0, 0.0], placement)
    })
}

/// Presses on until it has settled. From then on it must be still, and keep its limbs out of the
/// walls unless it is squeezed.
fn assert_settles(def: &CharacterDef, corners: &[DVec2], wish: DVec2, hz: f64) {
    let mut sim = Sim::with_def(def, &walled(corners), hz, [0.0; 3]);
    sim.wish(wish).run(6.0);
    let squeezes = sim.count(EventKind::Squeezed);
    let path = sim.record(2.0, |sim| {
        let is_inside = |joint: &DVec3| encloses(corners, DVec2::new(joint.x, joint.z));
        assert!(sim.hero().body().is_squeezed() || sim.joints().iter().all(is_inside));
        sim.at()
    });
    for axis in [DVec3::X, DVec3::Z] {
        // It may still be creeping along a wall, so only what it gives back counts.
        let along: Vec<f64> = path.iter().map(|at| at.dot(axis)).collect();
        let sway = spread(along.iter().copied()) - (along[0] - along[along.len() - 1]).abs();
        assert!(sway < 0.02, "it sways by {sway}");
    }
    assert!(sim.count(EventKind::Squeezed) <= squeezes + 1);
}

fn encloses(corners: &[DVec2], point: DVec2) -> bool {
    edges(corners).map(|(from, to)| (from - point).angle_to(to - point)).sum::<f64>() > TAU / 2.0
}

/// The corners of a convex room, whose walls are 0.75 to 2.25 core widths from its middle.
fn pocket(rng: &mut Rng, width: f64) -> Vec<DVec2> {
    let (sides, yaw) = (rng.usize(4..7), between(rng, 0.0, TAU));
    let mut corners: Vec<_> =
        (0..4).map(|at| DVec2::from_angle(f64::from(at) * TAU / 4.0) * 20.0).collect();
    for side in 0..sides {
        let out =
            DVec2::from_angle(yaw + (side as f64 + between(rng, 0.0, 0.4)) * TAU / sides as f64);
        corners = cut(&corners, out, width * between(rng, 0.75, 2.25));
    }
    corners
}

/// The part of a convex polygon that is within `distance` along a unit direction.
fn cut(corners: &[DVec2], out: DVec2, distance: f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (from, to) in edges(corners) {
        let [a, b] = [from, to].map(|corner| corner.dot(out) - distance);
        kept.extend((a <= 0.0).then_some(from));
        kept.extend((a * b < 0.0).then(|| from.lerp(to, a / (a - b))));
    }
    kept
}

fn assert_settles_in_pockets(def: &CharacterDef) {
    for seed in 0..rounds(15, 150) {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let corners = pocket(rng, def.body_settings().stand.width);
        let wish = DVec2::from_angle(between(rng, 0.0, TAU)) * rng.choice([1.4, 4.0]).unwrap();
        assert_settles(def, &corners, wish, rng.choice([30.0, 60.0, 144.0]).unwrap());
    }
}

#[test]
fn the_mannequin_settles_in_any_corner_of_a_pocket() {
    assert_settles_in_pockets(&CharacterDef::mannequin());
}

#[test]
#[ignore = "needs the corpus"]
fn wider_rigs_settle_and_find_the_ways_out_too() {
    for model in [support::QUATERNIUS, "rigs/KayKit_Knight.glb"] {
        let def = CharacterDef::load(support::corpus(model)).unwrap();
        assert_settles_in_pockets(&def);
        assert_finds_ways_out(&def);
    }
}

#[test]
fn a_squeeze_lasts_while_the_far_wall_is_out_of_sight() {
    let corners = [
        [-0.771, -0.862],
        [0.079, -0.678],
        [0.640, -1.009],
        [0.697, 0.284],
        [0.791, 1.320],
        [-0.122, 1.308],
        [-0.967, 0.204],
    ]
    .map(DVec2::from);
    assert_settles(&CharacterDef::mannequin(), &corners, DVec2::new(-2.729, 2.924), 144.0);
}

/// A room with a way out ahead, `half` to either side of its middle, and the heading to take.
/// It is a funnel whose sides are `angle` from the way, or else a door in a corner.
fn way_out(half: f64, angle: Option<f64>) -> (Vec<DVec2>, DVec2) {
    let Some(angle) = angle else {
        let sill = 2.0 - 2.0 * half;
        let corners =
            [[3.0, -3.0], [3.0, sill], [20.0, sill], [20.0, 2.0], [-3.0, 2.0], [-3.0, -3.0]];
        return (corners.map(DVec2::from).into(), DVec2::ONE.normalize());
    };
    let mouth = DVec2::new(half, 3.0);
    let side = [mouth + DVec2::new(angle.sin(), -angle.cos()) * 5.0, mouth, mouth.with_y(20.0)];
    let other = side.iter().rev().map(|corner| corner.with_x(-corner.x));
    let back = [DVec2::new(-9.0, -3.0), DVec2::new(9.0, -3.0)];
    (side.iter().copied().chain(other).chain(back).collect(), DVec2::from_angle(1.5))
}

fn assert_finds_ways_out(def: &CharacterDef) {
    for seed in 0..rounds(30, 100) {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let yaw = DVec2::from_angle(between(rng, 0.0, TAU));
        let core = def.body_settings().stand.width * yaw.abs().element_sum();
        let angle = rng.bool().then(|| between(rng, 0.5, 1.2));
        let (corners, heading) = way_out(core / 2.0 + between(rng, 0.03, 0.3), angle);
        let corners: Vec<_> = corners.into_iter().map(|corner| yaw.rotate(corner)).collect();
        let mut sim = Sim::with_def(def, &walled(&corners), 60.0, [0.0; 3]);
        sim.wish(yaw.rotate(heading) * rng.choice([1.4, 4.0]).unwrap());
        sim.until(20.0, |sim| sim.at().length() > 6.0);
    }
}

#[test]
fn limbs_close_no_funnel_or_corner_door() {
    assert_finds_ways_out(&CharacterDef::mannequin());
}
