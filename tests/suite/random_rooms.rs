//! Random input through random rooms. [`Sim`] checks the core on every tick.

use fastrand::Rng;
use surefoot::glam::{DVec2, DVec3};
use surefoot::{Character, CharacterDef, EventKind};

use crate::support::rounds;
use crate::support::{Kind, RATES, Sim, Site};

/// Metres from the middle of the room to a wall.
const HALF: f64 = 6.0;

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// A closed room whose shell is one cell thick, with clutter that leaves the middle clear.
fn room(kind: Kind, rng: &mut Rng) -> Site {
    let cell = DVec3::from([(); 3].map(|()| rng.choice([0.1, 0.25, 0.5, 1.0]).unwrap()));
    let (min, max) = (DVec3::new(-HALF, 0.0, -HALF), DVec3::new(HALF, 5.0, HALF));
    let mut site = Site::empty(kind).cell(cell);
    for axis in DVec3::AXES {
        let across = (max - min + cell) * axis;
        site = site.with(min - cell, max + cell - across).with(min - cell + across, max + cell);
    }
    for _ in 0..rng.u32(10..60) {
        let corner = DVec3::new(
            between(rng, -HALF, HALF),
            between(rng, -1.5, 3.0).max(0.0),
            between(rng, -HALF, HALF),
        );
        let size = DVec3::new(
            between(rng, 0.1, 3.0),
            between(rng, 0.1, 1.3).powi(2),
            between(rng, 0.1, 3.0),
        );
        let cluttered = site
            .clone()
            .with((corner / cell).floor() * cell, ((corner + size) / cell).ceil() * cell);
        if !cluttered.overlaps(&surefoot::body::Core::new(1.0, 2.0).at(DVec3::Y * 0.01)) {
            site = cluttered;
        }
    }
    site
}

pub fn play_randomly(hero: &mut Character, rng: &mut Rng) {
    let punch = hero.def().rig().find_clip("Punch").unwrap();
    let speed = rng.choice([0.0, 0.05, 1.5, 5.0, 20.0, 100.0]).unwrap();
    let angle = if rng.bool() {
        between(rng, -4.0, 4.0)
    } else {
        f64::from(rng.u8(..8)) * std::f64::consts::FRAC_PI_4
    };
    match rng.u8(..8) {
        0 => hero.jump(),
        1 => hero.set_crouch(rng.bool()),
        2 => drop(hero.play(punch)),
        3 => hero
            .launch(DVec3::new(angle.sin(), between(rng, -1.0, 1.0), angle.cos()) * speed * 0.7)
            .unwrap(),
        _ => hero.set_wished_velocity(DVec2::from_angle(angle) * speed).unwrap(),
    }
}

#[test]
fn the_core_never_overlaps_or_leaves_a_room() {
    let def = CharacterDef::mannequin();
    for (seed, &kind) in (0..rounds(20, 150)).zip(Kind::ALL.iter().cycle()) {
        println!("seed {seed} on {kind:?}");
        let rng = &mut Rng::with_seed(seed);
        let site = room(kind, rng);
        let mut sim =
            Sim::with_def(&def, &site, rng.choice(RATES).unwrap(), [0.0; 3]).tuned(|body| {
                (body.limb_push, body.limb_push_in_air) = (rng.u8(..4) > 0, rng.bool());
                (body.stand.width, body.crouch.width) =
                    (between(rng, 0.3, 0.7), between(rng, 0.3, 0.9));
                body.acceleration = rng.choice([20.0, f64::INFINITY]).unwrap();
                body.air_acceleration = body.acceleration;
            });
        let mut travelled = 0.0;
        for _ in 0..1500 {
            if rng.u8(..12) == 0 {
                play_randomly(sim.hero_mut(), rng);
            }
            sim.tick();
            travelled += sim.moved.length();
            assert!(
                sim.at().abs().max_element() < HALF && (0.0..5.0).contains(&sim.at().y),
                "{}",
                sim.at()
            );
        }
        assert!(travelled > 1.0 && sim.count(EventKind::Stuck) == 0);
    }
}
