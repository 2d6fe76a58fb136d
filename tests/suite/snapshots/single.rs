//! One character, rolled back or handed to another world.

use approx::assert_abs_diff_eq;
use surefoot::collision::{Mover, Object, Owner, Trigger};
use surefoot::glam::DVec3;
use surefoot::{Character, Event, World};

use super::show::{self, defs};
use crate::crowds::assert_apart;
use crate::support::{Kind, Site, assert_error};

fn floor() -> World {
    Site::floor(Kind::Blocks).build()
}

#[test]
fn each_character_goes_on_in_mid_stride_on_another_server() {
    for tick in [103, 125, 200] {
        let mut here = show::before_tick(tick);
        let (mut there, mut pairs) = (here.clone(), Vec::new());
        for (id, character) in here.characters() {
            there.despawn(id);
            let arrival = Character::from_bytes(&character.to_bytes(), defs()).unwrap();
            pairs.push((id, there.spawn_from(&arrival)));
        }
        assert_eq!(there.events().count(), 0);
        for step in 0..60 {
            [&mut here, &mut there].into_iter().for_each(|world| world.tick(1.0 / 60.0).unwrap());
            for &(old, new) in &pairs {
                assert_eq!(here[old].body(), there[new].body());
                // The first tick's events differ by the triggers that it enters afresh.
                assert!(step == 0 || here[old].state_hash() == there[new].state_hash());
            }
        }
    }
}

#[test]
fn a_newcomer_leaves_the_old_worlds_triggers_behind_and_steps_aside() {
    let (mut here, mut there) = (floor(), floor());
    here.add_trigger(Trigger::sphere([0.0; 3], 2.0).unwrap());
    there.add_trigger(Trigger::sphere([9.0, 0.0, 0.0], 1.0).unwrap());
    let [hero, native] = [&mut here, &mut there].map(|world| {
        let id = world.spawn(&defs()[0], [0.0; 3]).unwrap();
        world.tick(0.1).unwrap();
        id
    });
    let (guest, place) = (there.spawn_from(&here[hero]), there[native].position());
    there.tick(0.1).unwrap();
    assert_apart(&there);
    assert_eq!(there[native].position(), place);
    assert!(!there[guest].events().iter().any(|event| matches!(event, Event::TriggerLeft(_))));
}

#[test]
fn a_newcomer_enters_a_trigger_that_has_the_id_of_one_it_was_in() {
    let (mut here, mut there) = (floor(), floor());
    let [exit, lava] = [&mut here, &mut there]
        .map(|world| world.add_trigger(Trigger::sphere([0.0; 3], 2.0).unwrap()));
    let hero = here.spawn(&defs()[0], [0.0; 3]).unwrap();
    here.tick(0.1).unwrap();
    assert_eq!((here[hero].triggers(), exit), (&[exit][..], lava));
    let guest = there.spawn_from(&here[hero]);
    there.tick(0.1).unwrap();
    assert!(there[guest].events().contains(&Event::TriggerEntered(lava)));
}

#[test]
fn a_rider_takes_its_base_in_the_new_world_whatever_had_its_id() {
    // A deck to stand on, and a roof to hang from.
    for (low, high, hangs) in [(0.0, 0.2, false), (2.3, 2.5, true)] {
        let slab = |x: f64| Object::cuboid([x - 2.0, low, -2.0], [x + 2.0, high, 2.0]).unwrap();
        let going = |x, velocity: [f64; 3]| {
            let mut mover = Mover::new(slab(x));
            mover.set_velocity(velocity, [0.0; 3]).unwrap();
            mover
        };
        let mut here = floor();
        let ferry = here.add_mover(going(0.0, [0.0, 0.0, 1.0]));
        let hero = here.spawn(&defs()[0], [0.0, if hangs { 0.0 } else { high }, 0.0]).unwrap();
        here[hero].set_hang(hangs);
        (0..10).for_each(|_| here.tick(1.0 / 60.0).unwrap());
        let body = here[hero].body();
        assert_eq!(body.ground().or(body.grip()).unwrap().owner, Owner::Mover(ferry));

        for speed in [0.0, 1.0] {
            let mut there = floor();
            assert_eq!(there.add_mover(going(20.0, [30.0, 0.0, 0.0])), ferry);
            there.add_mover(going(0.0, [0.0, 0.0, speed]));
            let guest = there.spawn_from(&here[hero]);
            (0..30).for_each(|_| there.tick(1.0 / 60.0).unwrap());
            let moved = there[guest].position() - here[hero].position();
            assert_abs_diff_eq!(moved, DVec3::Z * speed / 2.0, epsilon = 1e-6);
        }
    }
}

#[test]
fn a_jump_off_a_mover_that_leapt_in_a_tiny_tick_can_be_saved() {
    let mut world = floor();
    let lift = Mover::new(Object::cuboid([-2.0, 0.0, -2.0], [2.0, 0.2, 2.0]).unwrap());
    let (lift, hero) = (world.add_mover(lift), world.spawn(&defs()[0], [0.0, 0.2, 0.0]).unwrap());
    world.tick(0.1).unwrap();
    world.mover_mut(lift).unwrap().move_to(DVec3::X * 0.5).unwrap();
    world[hero].jump();
    world.tick(1e-18).unwrap();
    let again = Character::from_bytes(&world[hero].to_bytes(), defs()).unwrap();
    assert_eq!(again.state_hash(), world[hero].state_hash());
}

#[test]
fn one_character_is_rolled_back_and_the_others_are_not() {
    let mut world = floor();
    let [hero, other] = [0.0, 3.0].map(|x| world.spawn(&defs()[0], [x, 0.0, 0.0]).unwrap());
    let run = |world: &mut World| (0..30).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    [hero, other].into_iter().for_each(|id| world[id].set_wished_velocity([0.0, 2.0]).unwrap());
    run(&mut world);
    let saved = world[hero].clone();
    run(&mut world);
    let first = world[hero].state_hash();
    world.restore_character(hero, &saved).unwrap();
    assert_eq!(world[hero].state_hash(), saved.state_hash());
    run(&mut world);
    assert_eq!(world[hero].state_hash(), first);
    assert!(world[other].position().z > world[hero].position().z + 0.9);

    let stranger = world.spawn(&defs()[2], [6.0, 0.0, 0.0]).unwrap();
    world.despawn(hero);
    let before = world.state_hash();
    assert_error(world.restore_character(stranger, &saved), &["other clips"]);
    assert_error(world.restore_character(hero, &saved), &["no such character", "spawn_from"]);
    assert_eq!(world.state_hash(), before);
}
