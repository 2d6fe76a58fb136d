//! Lifts and cars that are made of several movers.

use surefoot::collision::{Aabb, Level, Mover, MoverId, Object, OnCrush};
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, Event, World};

use crate::support::RATES;

/// A floor, a roof and four walls, each a few centimetres from one who stands at the origin.
fn cabin() -> Vec<Aabb> {
    vec![
        Aabb::new([-1.0, -0.2, -1.0], [1.0, 0.0, 1.0]),
        Aabb::new([-1.0, 1.8, -1.0], [1.0, 2.0, 1.0]),
        Aabb::new([-1.0, 0.0, -1.0], [-0.45, 1.8, 1.0]),
        Aabb::new([0.45, 0.0, -1.0], [1.0, 1.8, 1.0]),
        Aabb::new([-1.0, 0.0, -1.0], [1.0, 1.8, -0.45]),
        Aabb::new([-1.0, 0.0, 0.45], [1.0, 1.8, 1.0]),
    ]
}

fn add(world: &mut World, part: &Aabb, velocity: DVec3, spin: DVec3) -> MoverId {
    let mut mover = Mover::new(Object::cuboid(part.min, part.max).unwrap());
    mover.set_velocity(velocity, spin).unwrap();
    world.add_mover(mover)
}

#[test]
fn a_cabin_carries_its_rider_whatever_the_order_of_its_parts() {
    let def = crate::support::character("limb_push = false").unwrap();
    let motions = [
        ([0.0, 5.0, 0.0], 0.0),
        ([0.0, -12.0, 0.0], 0.0),
        ([30.0, 0.0, 0.0], 0.0),
        ([-9.0, 7.0, 20.0], 0.0),
        ([4.0, -6.0, 0.0], 2.0),
    ];
    let rng = &mut fastrand::Rng::with_seed(0);
    for hz in RATES {
        for (velocity, spin) in motions.repeat(4) {
            let (velocity, mut parts) = (DVec3::from(velocity), cabin());
            rng.shuffle(&mut parts);
            let mut world = World::new(Level::default());
            for part in &parts {
                add(&mut world, part, velocity, DVec3::Y * spin);
            }
            let hero = world.spawn(&def, [0.0; 3]).unwrap();
            for tick in 1..=hz as u32 {
                world.tick(1.0 / hz).unwrap();
                let due = velocity * (f64::from(tick) / hz);
                assert!(world.events().all(|(_, event)| event.mover().is_none()));
                assert!(world.movers().all(|it| it.1.placement().translation.distance(due) < 1e-6));
                let at = world[hero].position();
                assert!(at.distance(due) < 0.002, "{at} for {due} at {hz} Hz, in {parts:?}");
            }
        }
    }
}

#[test]
fn walls_that_move_together_sweep_a_body_over_a_floor_that_stays() {
    for order in [[2, 3], [3, 2]] {
        let floor = Object::cuboid([-9.0, -1.0, -9.0], [99.0, 0.0, 9.0]).unwrap();
        let mut world = World::new(Level::default());
        world.level_mut().add_object(floor);
        for index in order {
            add(&mut world, &cabin()[index], DVec3::X * 30.0, DVec3::ZERO);
        }
        let hero = world.spawn(&CharacterDef::mannequin(), [0.0; 3]).unwrap();
        for _ in 0..60 {
            world.tick(1.0 / 60.0).unwrap();
            assert!(world.events().all(|(_, event)| event.mover().is_none()));
        }
        assert!((world[hero].position().x - 30.0).abs() < 0.21);
    }
}

#[test]
fn only_the_part_that_crushes_is_stopped() {
    for order in [[0, 1], [1, 0]] {
        let mut world = World::new(Level::default());
        let speeds = [-1.0, -3.0];
        let mut ids =
            order.map(|at| (at, add(&mut world, &cabin()[at], DVec3::Y * speeds[at], DVec3::ZERO)));
        ids.sort();
        let [floor, roof] = ids.map(|(_, id)| id);
        let reversing = world.mover(roof).unwrap().clone().on_crush(OnCrush::Reverse);
        *world.mover_mut(roof).unwrap() = reversing;
        let hero = world.spawn(&CharacterDef::mannequin(), [0.0; 3]).unwrap();
        let mut crushes = Vec::new();
        for _ in 0..60 {
            world.tick(1.0 / 60.0).unwrap();
            crushes.extend(world[hero].events().iter().filter_map(Event::mover));
        }
        let height = |id| world.mover(id).unwrap().placement().translation.y;
        assert_eq!(crushes, [roof]);
        assert!((height(floor) + 1.0).abs() < 1e-9 && height(roof) > 2.5);
    }
}
