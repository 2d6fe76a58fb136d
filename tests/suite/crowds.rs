//! Characters against each other.

use approx::assert_abs_diff_eq;
use fastrand::Rng;
use surefoot::collision::{CollisionFilter, Layers, Owner, SKIN};
use surefoot::glam::{DVec2, DVec3};
use surefoot::{CharacterDef, EventKind, Stance, World};

use crate::random_rooms::between;
use crate::support::{Kind, Sim, Site, assert_error, on_all, plain_def};

pub fn assert_apart(world: &World) {
    let solid = world.characters().filter(|(_, one)| one.collision_filter().mask != Layers::NONE);
    let cores: Vec<_> = solid.map(|(_, character)| character.body().core()).collect();
    for (index, a) in cores.iter().enumerate() {
        for b in &cores[..index] {
            assert!((a.min.cmpge(b.max) | b.min.cmpge(a.max)).any(), "{a:?} overlaps {b:?}");
        }
    }
}

#[test]
fn an_idle_character_is_a_wall_that_is_not_pushd() {
    // With limbs, so that neither is pushed back by its own.
    let def = CharacterDef::mannequin();
    on_all(Kind::ALL, |kind, hz| {
        for walker_is_first in [true, false] {
            let mut world = Site::floor(kind).build();
            let mut zs = [0.0, 2.0];
            zs.rotate_left(usize::from(!walker_is_first));
            let mut ids = zs.map(|z| world.spawn(&def, [0.0, SKIN, z]).unwrap());
            ids.rotate_left(usize::from(!walker_is_first));
            world[ids[0]].set_wished_velocity([0.0, 4.0]).unwrap();
            for _ in 0..2 * hz as u32 {
                world.tick(1.0 / hz).unwrap();
                assert_apart(&world);
                assert_abs_diff_eq!(
                    world[ids[1]].position(),
                    DVec3::new(0.0, SKIN, 2.0),
                    epsilon = 1e-9
                );
            }
            assert_abs_diff_eq!(world[ids[0]].position().z, 1.5 - SKIN, epsilon = 1e-9);
            assert_eq!(world[ids[0]].body().wall().unwrap().owner, Owner::Character(ids[1]));
        }
    });
}

#[test]
fn two_who_meet_head_on_stop_in_the_middle() {
    on_all(Kind::ALL, |kind, hz| {
        for (speed, side) in [(10.0, 1.0), (10.0, -1.0), (600.0, 1.0), (600.0, -1.0)] {
            let mut sim = Sim::new(&Site::floor(kind), hz, [0.0, 0.0, 4.9 * side]);
            let other = sim.world.spawn(plain_def(), [0.1, 0.0, -4.9 * side]).unwrap();
            sim.world[other].set_wished_velocity([0.0, speed * side]).unwrap();
            sim.wish([0.0, -speed * side]).watch(1.0, |sim| assert_apart(&sim.world));
            assert_abs_diff_eq!(sim.at().z, 0.3 * side, epsilon = 2.0 * SKIN);
            assert_abs_diff_eq!(sim.world[other].position().z, -0.3 * side, epsilon = 2.0 * SKIN);
        }
    });
}

#[test]
fn layers_say_who_collides() {
    let on =
        |layer, mask| CollisionFilter::new(Layers::of([layer]).unwrap(), Layers::from_bits(mask));
    for (mine, theirs, blocks) in
        [(on(1, 4), on(2, 2), true), (on(1, 4), on(2, 4), false), (on(1, 0), on(1, 2), false)]
    {
        let mut sim = Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
        let other = sim.world.spawn(plain_def(), [0.0, 0.0, 1.0]).unwrap();
        sim.world[other].set_collision_filter(theirs);
        sim.hero_mut().set_collision_filter(mine);
        sim.wish([0.0, 2.0]).run(1.0);
        assert_abs_diff_eq!(sim.at().z, if blocks { 0.4 - SKIN } else { 2.0 }, epsilon = 1e-9);
        sim.world.despawn(other);
        sim.run(1.0);
        assert!(sim.at().z > 2.0);
    }
    assert_error(Layers::of([32]), &["layer 32", "0 to 31"]);
}

#[test]
fn newcomers_step_aside_and_through_no_wall() {
    let site = Site::floor(Kind::Mesh).with([0.31, 0.0, -9.0], [0.32, 3.0, 9.0]);
    let mut sim = Sim::new(&site, 60.0, [0.0; 3]);
    for _ in 0..20 {
        sim.world.spawn(plain_def(), [0.0; 3]).unwrap();
    }
    sim.wish([0.0, 0.0]).run(1.0);
    assert_apart(&sim.world);
    assert_eq!(sim.at(), DVec3::Y * SKIN);
    assert!(sim.world.characters().all(|(_, character)| character.position().x < 0.01));
}

#[test]
fn a_character_overhead_leaves_no_room_to_stand() {
    let mut sim = Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    sim.hero_mut().set_crouch(true);
    sim.run(1.0);
    let above = sim.world.spawn(plain_def(), [0.2, 1.5, 0.0]).unwrap();
    sim.run(1.0);
    sim.hero_mut().set_crouch(false);
    sim.run(0.5);
    assert!(sim.count(EventKind::StanceBlocked) == 1 && !sim.world.can_stand(sim.id));
    sim.world[above].set_wished_velocity([2.0, 0.0]).unwrap();
    sim.watch(1.0, |sim| assert_apart(&sim.world));
    assert_eq!(sim.hero().stance(), Stance::Stand);
}

#[test]
fn a_milling_crowd_never_overlaps() {
    let (def, rng) = (CharacterDef::mannequin(), &mut Rng::with_seed(20));
    let mut world = Site::floor(Kind::Blocks).stairs(2.0, 3, 0.25, 0.5).build();
    for index in 0..100 {
        world
            .spawn(&def, DVec3::new((index % 10 - 5).into(), 1.0, (index / 10 - 5).into()))
            .unwrap();
    }
    for _ in 0..600 {
        for (_, character) in world.characters_mut() {
            let (inward, speed) =
                (-character.position() * 0.3, rng.choice([1.0, 5.0, 40.0]).unwrap());
            let wish = DVec2::from_angle(between(rng, -4.0, 4.0)) + DVec2::new(inward.x, inward.z);
            match rng.u8(..100) {
                0 => character.jump(),
                1 => character.set_crouch(rng.bool()),
                2..8 => character.set_wished_velocity(wish * speed).unwrap(),
                _ => {}
            }
        }
        world.tick(1.0 / 30.0).unwrap();
        assert_apart(&world);
    }
}

#[test]
fn a_punch_never_pushes_a_character_into_one_who_stands_just_behind_it() {
    let def = CharacterDef::mannequin();
    // Far enough apart that each is thought to move alone, until the push is known.
    for gap in [0.08, 0.1, 0.15] {
        let site = Site::floor(Kind::Blocks).with([-3.0, 0.0, 0.25], [3.0, 3.0, 1.0]);
        let mut world = site.build();
        let boxer = world.spawn(&def, [0.0, 0.0, -0.05]).unwrap();
        (0..10).for_each(|_| world.tick(0.1).unwrap());
        let start = world[boxer].position();
        let bystander = world.spawn(&def, start - DVec3::Z * (0.5 + gap)).unwrap();
        world[boxer].play(def.rig().find_clip("Punch").unwrap()).unwrap();
        for _ in 0..10 {
            world.tick(0.1).unwrap();
            assert_apart(&world);
        }
        assert_abs_diff_eq!(world[boxer].position().z, start.z - gap, epsilon = 2.0 * SKIN);
        assert_abs_diff_eq!(world[bystander].position().z, start.z - 0.5 - gap, epsilon = 1e-9);
    }
}
