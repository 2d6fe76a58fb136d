//! Limb push under one held input, beside the bare core, in random rooms.

use std::f64::consts::TAU;

use fastrand::Rng;
use surefoot::collision::{Level, Object, Placement};
use surefoot::glam::{DVec2, DVec3, Vec3Swizzles};
use surefoot::scenario::Loader;
use surefoot::{CharacterDef, World};

use crate::random_rooms::between;
use crate::support::{self, rounds};

fn wall(level: &mut Level, from: DVec2, to: DVec2, thickness: f64, height: f64) {
    let placement = Placement::turned([from.x, 0.0, from.y], [0.0, -(to - from).to_angle(), 0.0]);
    let wall = Object::cuboid([0.0, 0.0, -thickness], [from.distance(to), height, 0.0]);
    level.add_object(wall.unwrap().placed(placement).unwrap());
}

/// Walls round the origin, through corners at even angles and these distances.
fn ring(level: &mut Level, rng: &mut Rng, sides: usize, radii: [f64; 2]) {
    let yaw = between(rng, 0.0, TAU);
    let corner = |side: usize| {
        DVec2::from_angle(yaw + side as f64 * TAU / sides as f64) * between(rng, radii[0], radii[1])
    };
    let corners: Vec<_> = (0..sides).map(corner).collect();
    (0..sides).for_each(|at| wall(level, corners[at], corners[(at + 1) % sides], 0.01, 3.0));
}

/// A room that lies mostly along `heading` from the origin.
fn room(rng: &mut Rng, kind: u64, heading: DVec2, width: f64) -> Level {
    let mut level = Level::default();
    level.add_object(Object::cuboid([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0]).unwrap());
    match kind % 4 {
        // Two walls with doors in them.
        0 => {
            for distance in [2.5, 5.0] {
                let along = DVec2::from_angle(between(rng, -0.6, 0.6)).rotate(heading.perp());
                let mut start = -6.0;
                while start < 6.0 {
                    let end = start + between(rng, 0.5, 2.5);
                    let [from, to] = [start, end].map(|at| heading * distance + along * at);
                    wall(&mut level, from, to, 0.12, 3.0);
                    start = end + width * between(rng, 1.1, 2.4);
                }
            }
            ring(&mut level, rng, 5, [9.0, 11.0]);
        }
        // Clutter: kerbs, crates and pillars.
        1 => {
            for _ in 0..16 {
                let at =
                    heading * between(rng, 2.2, 6.0) + heading.perp() * between(rng, -3.0, 3.0);
                let side = DVec2::from_angle(between(rng, 0.0, TAU)) * between(rng, 0.1, 1.0);
                let height = rng.choice([0.2, 0.5, 1.0, 3.0]).unwrap();
                wall(&mut level, at, at + side, between(rng, 0.1, 0.8), height);
            }
            ring(&mut level, rng, 4, [10.0, 11.0]);
        }
        // A round wall, and a jagged one.
        2 => {
            let (sides, radius) = (rng.usize(12..48), between(rng, 1.0, 3.0));
            ring(&mut level, rng, sides, [radius; 2]);
        }
        _ => {
            let sides = rng.usize(7..18);
            ring(&mut level, rng, sides, [0.9, 2.6]);
        }
    }
    level
}

/// The positions of a walk, and the greatest reach in it.
fn walk(
    def: &CharacterDef,
    level: &Level,
    wish: DVec2,
    hz: usize,
    limbs: bool,
) -> (Vec<DVec3>, f64) {
    let mut world = World::new(level.clone());
    let hero = world.spawn(def, [0.0; 3]).unwrap();
    let mut settings = *def.body_settings();
    settings.limb_push = limbs;
    world[hero].set_body_settings(settings).unwrap();
    world[hero].set_wished_velocity(wish).unwrap();
    let mut reach = 0.0f64;
    let tick = |_| {
        world.tick(1.0 / hz as f64).unwrap();
        let span = world[hero].pose_box().translated(-world[hero].position());
        reach = reach.max(span.max.max(-span.min).xz().length());
        world[hero].position()
    };
    ((0..10 * hz).map(tick).collect(), reach)
}

/// The most that a path gives back of a way that it has gone.
pub fn sway(path: &[DVec3]) -> f64 {
    let along = |axis: DVec3| {
        let (mut low, mut high, mut up, mut down) = (f64::MAX, f64::MIN, 0.0f64, 0.0f64);
        for at in path.iter().map(|at| at.dot(axis)) {
            (low, high) = (low.min(at), high.max(at));
            (up, down) = (up.max(at - low), down.max(high - at));
        }
        up.min(down)
    };
    along(DVec3::X).max(along(DVec3::Z))
}

fn assert_rests_and_keeps_up(def: &CharacterDef, rooms: u64) {
    let (mut faults, mut rested) = (Vec::new(), 0);
    for seed in 0..rooms {
        let rng = &mut Rng::with_seed(seed);
        let heading = DVec2::from_angle(between(rng, 0.0, TAU));
        let level = room(rng, seed, heading, def.body_settings().stand.width);
        let (speed, hz) = (between(rng, 1.2, 6.0), rng.choice([30, 60, 60, 144]).unwrap());
        let (bare, _) = walk(def, &level, heading * speed, hz, false);
        let (path, reach) = walk(def, &level, heading * speed, hz, true);

        let apart = |(a, b): (&DVec3, &DVec3)| a.xz().distance(b.xz());
        let behind = bare.iter().zip(&path).map(apart).fold(0.0, f64::max);
        if behind > reach {
            faults
                .push(format!("seed {seed}: {behind} from the bare core, with a reach of {reach}"));
        }
        // It has two seconds from the bare core's stop, to come to an idle and close up.
        let stop =
            bare.iter().rposition(|at| at.distance(bare[bare.len() - 1]) > 1e-5).unwrap_or(0);
        if let Some(rest) = path.get(stop + 2 * hz..).filter(|rest| rest.len() > 2 * hz) {
            rested += 1;
            if sway(rest) > 1e-3 {
                faults.push(format!("seed {seed}: it shakes by {}", sway(rest)));
            }
        }
    }
    assert!(faults.is_empty(), "{} of {rooms}:\n{}", faults.len(), faults.join("\n"));
    assert!(rested > rooms / 2, "only {rested} came to rest");
}

#[test]
fn the_mannequin_comes_to_rest_and_gets_as_far_as_its_bare_core() {
    assert_rests_and_keeps_up(&CharacterDef::mannequin(), rounds(120, 2000));
}

#[test]
#[ignore = "needs the corpus"]
fn wider_rigs_come_to_rest_and_get_as_far_as_their_bare_cores() {
    for model in [support::QUATERNIUS, "rigs/KayKit_Knight.glb"] {
        let def = CharacterDef::load(support::corpus(model)).unwrap();
        assert_rests_and_keeps_up(&def, rounds(200, 1000));
    }
}

/// The leaning slab is a wall only above a step's height, but its foot is what the core meets.
#[test]
fn a_push_that_the_foot_of_a_bank_turns_aside_comes_to_rest() {
    let text = "seconds = 8\n\
        level.blocks = [{ min = [-4, -1, -4], max = [4, 0.5, 4] }, { min = [-1, 0, -2], max = [4, 1.5, -1.75] }]\n\
        [[level.mesh]]\nmin = [-0.4491, -0.6398, -1.4886]\nmax = [0.4491, 0.6398, 1.4886]\n\
        at = [1.4558, 0.9073, -0.8012]\nrotation = [-37.1916, -5.3951, -18.2592]\n\
        [[character]]\nat = [0.2, 0.5, -0.3]\ncrouch_width = 0.6741\nstep_height = 0.3937\n\
        input = [{ crouch = true, move = [3.864, -3.383] }]";
    let mut run = Loader::default().parse(text).unwrap().start().unwrap();
    let mut path = Vec::new();
    while run.step().unwrap() {
        path.extend(run.world().characters().map(|(_, hero)| hero.position()));
    }
    let rest = &path[path.len() / 2..];
    assert!(sway(rest) < 1e-5, "{}", sway(rest));
    assert!((-1.3..-1.28).contains(&rest[0].z), "its limbs are clear of the wall at {}", rest[0]);
}

/// More faces than are looked at, and no way to tell which of them are the furthest.
#[test]
fn a_wall_that_is_there_a_hundred_times_hides_no_nearer_one() {
    let def = CharacterDef::mannequin();
    let end = |copies: usize, side: f64| {
        let mut level = Level::default();
        level.add_object(Object::cuboid([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]).unwrap());
        for x in std::iter::repeat_n(0.4 * side, copies).chain([-0.26 * side]) {
            let (min, max) = (x.min(3.0 * x), x.max(3.0 * x));
            level.add_object(Object::cuboid([min, 0.0, -2.0], [max, 3.0, 2.0]).unwrap());
        }
        walk(&def, &level, DVec2::ZERO, 30, true).0.pop().unwrap()
    };
    for side in [1.0, -1.0] {
        let due = end(1, side);
        assert!(due.x * side > 0.01, "{due}");
        assert!(end(100, side).abs_diff_eq(due, 1e-9));
    }
}
