//! What keeps large worlds cheap shares what it can, and changes no result.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use surefoot::collision::{
    Aabb, CollisionFilter, Geometry, Layers, Level, Mover, Object, ObjectId, Owner, Trigger,
};
use surefoot::glam::DVec3;
use surefoot::scenario::{Expect, Loader, Scenario};
use surefoot::world::Targets;
use surefoot::{CharacterDef, CharacterId, Snapshot, World};

use crate::support::{assert_error, files};

/// Within `reach` metres of the origin along each axis.
fn point(random: &mut Rng, reach: f64) -> DVec3 {
    (DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0) * reach
}

fn spot(random: &mut Rng) -> DVec3 {
    point(random, 30.0).with_y(random.f64() * 3.0)
}

/// A fresh clone scans all of its characters for its first query. Returns whether a ray hit.
fn assert_queries_match_a_scan(world: &World, near: DVec3, random: &mut Rng) -> bool {
    let at = near + DVec3::Y + point(random, 0.2);
    let (motion, size) = (point(random, 20.0), random.f64());
    let shape = Aabb::around(at, DVec3::splat(size));
    let all = Targets::ALL;
    let ray = |world: &World| world.cast_ray(at - motion * 0.9, motion, all).unwrap();
    let cast = |world: &World| world.cast_box(&shape.translated(-motion), motion, all).unwrap();
    let sphere = |world: &World| world.bones_in_sphere(at, 4.0 * size, all).unwrap();
    let cube = |world: &World| world.bones_in_box(&shape, all).unwrap();
    // Enough for the index to be brought up to date.
    let scanned = (ray(&world.clone()), cast(&world.clone()));
    let touched = (sphere(&world.clone()), cube(&world.clone()));
    for _ in 0..3 {
        assert_eq!((ray(world), cast(world)), scanned);
        assert_eq!((sphere(world), cube(world)), touched);
    }
    scanned.0.is_some()
}

#[test]
fn queries_find_what_a_scan_does_after_every_kind_of_change() {
    let (mut random, def) = (Rng::with_seed(1), CharacterDef::mannequin());
    let mut world: World = World::default();
    for index in 0..200 {
        let id = world.spawn(&def, spot(&mut random)).unwrap();
        if index % 2 == 0 {
            world[id].set_collision_filter(CollisionFilter::new(Layers::ALL, Layers::NONE));
        }
    }
    let (snapshot, mut hits) = (world.snapshot(), 0);
    for round in 0..200 {
        let ids: Vec<CharacterId> = world.characters().map(|(id, _)| id).collect();
        let [mut id, other] = [(); 2].map(|()| ids[random.usize(..ids.len())]);
        let to = spot(&mut random);
        let mut moved = world[id].clone();
        moved.teleport(to).unwrap();
        match round % 10 {
            0 => world[id].teleport(to).unwrap(),
            1 => world.character_mut(id).unwrap().teleport(to).unwrap(),
            2 => world.characters_mut().for_each(|it| it.1.teleport(spot(&mut random)).unwrap()),
            3 => id = world.spawn(&def, to).unwrap(),
            4 => id = world.spawn_from(&moved),
            5 => world.restore_character(id, &moved).unwrap(),
            6 => {
                world[id] = moved;
                world[other].jump();
            }
            7 => {
                world[id].launch([60.0, 0.0, 0.0]).unwrap();
                world[other].jump();
                world.tick(0.2).unwrap();
            }
            8 => {
                world.despawn(id);
                id = world.spawn(&def, to).unwrap();
            }
            _ => {
                world.restore(&snapshot);
                id = world.characters().nth(round).unwrap().0;
            }
        }
        hits += u32::from(assert_queries_match_a_scan(&world, world[id].position(), &mut random));
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn a_query_that_comes_near_nobody_allocates_nothing() {
    let (mut world, def): (World, _) = (World::default(), CharacterDef::mannequin());
    for index in 0..200 {
        world.spawn(&def, [f64::from(index) * 2.0, 0.0, 0.0]).unwrap();
    }
    let mut frame = || {
        world.tick(1.0 / 60.0).unwrap();
        for _ in 0..20 {
            assert_eq!(
                world.cast_ray([0.0, 1.0, 3.0], DVec3::X * 9.0, Targets::ALL).unwrap(),
                None
            );
        }
    };
    (0..3).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
}

fn any_box(random: &mut Rng) -> Aabb {
    Aabb::around(
        point(random, 60.0),
        point(random, 1.0).abs() * [1.0, 5.0, 40.0][random.usize(..3)],
    )
}

fn owners_in(geometry: &impl Geometry, region: &Aabb) -> Vec<Owner> {
    let mut owners = Vec::new();
    geometry.solids(region, &mut |solid| owners.push(solid.owner()));
    owners
}

/// Movers are kept in plain slots and a plain grid, so they show what ids and order are due.
#[test]
fn edited_objects_have_the_ids_and_order_of_movers_and_leave_snapshots_alone() {
    let mut random = Rng::with_seed(2);
    let (mut world, mut ids, mut kept): (World, _, _) = (World::default(), Vec::new(), Vec::new());
    let number = |owner: &Owner| format!("{owner:?}").replace("Object", "").replace("Mover", "");
    for edit in 0..6000 {
        if !ids.is_empty() && random.u32(..10) < if edit < 4000 { 2 } else { 9 } {
            let (object, mover, trigger) = ids.swap_remove(random.usize(..ids.len()));
            assert!(world.level_mut().remove_object(object).is_some());
            assert!(world.level_mut().remove_object(object).is_none());
            assert!(world.remove_mover(mover).is_some() && world.remove_trigger(trigger).is_some());
        } else {
            let Aabb { min, max } = any_box(&mut random);
            let object = Object::cuboid(min, max).unwrap();
            let trigger = world.add_trigger(Trigger::cuboid(min, max).unwrap());
            let mover = world.add_mover(Mover::new(object.clone()));
            ids.push((world.level_mut().add_object(object), mover, trigger));
        }
        if edit % 20 == 0 {
            let region = any_box(&mut random);
            let (objects, movers): (Vec<_>, Vec<_>) = owners_in(&world.scenery(), &region)
                .into_iter()
                .partition(|owner| matches!(owner, Owner::Object(_)));
            assert!(objects.iter().map(number).eq(movers.iter().map(number)));
        }
        if edit % 500 == 0 {
            let snapshot = world.snapshot();
            kept.push((snapshot.to_bytes().unwrap(), snapshot, world.state_hash()));
        }
    }
    assert_eq!(world.level().objects().len(), ids.len());
    assert!(world.level().object(ObjectId::default()).is_none());

    for (bytes, snapshot, hash) in kept {
        assert_eq!(snapshot.to_bytes().unwrap(), bytes);
        let mut loaded: World = World::default();
        loaded.restore(&Snapshot::from_bytes(&bytes, []).unwrap());
        world.restore(&snapshot);
        assert_eq!([world.state_hash(), loaded.state_hash()], [hash; 2]);
        let region = any_box(&mut random);
        assert_eq!(owners_in(world.level(), &region), owners_in(loaded.level(), &region));
        let cube = Object::cuboid([0.0; 3], [1.0; 3]).unwrap();
        for _ in 0..3 {
            let [a, b] =
                [&mut world, &mut loaded].map(|it| it.level_mut().add_object(cube.clone()));
            assert_eq!((a, world.state_hash()), (b, loaded.state_hash()));
            assert_ne!(world.state_hash(), hash);
        }
    }
}

#[test]
fn hundreds_of_things_in_one_place_are_found_in_the_order_of_their_ids() {
    let (mut random, mut world, mut ids): (_, World, _) =
        (Rng::with_seed(4), World::default(), Vec::new());
    let cube = Object::cuboid([0.5; 3], [1.0; 3]).unwrap();
    for edit in 0..4000 {
        if !ids.is_empty() && random.u32(..10) < if edit % 2000 < 1000 { 2 } else { 9 } {
            let (object, mover) = ids.swap_remove(random.usize(..ids.len()));
            world.level_mut().remove_object(object).unwrap();
            world.remove_mover(mover).unwrap();
        } else {
            let mover = world.add_mover(Mover::new(cube.clone()));
            ids.push((world.level_mut().add_object(cube.clone()), mover));
        }
        let objects = world.level().objects().map(|(id, _)| Owner::Object(id));
        let all: Vec<_> = objects.chain(world.movers().map(|(id, _)| Owner::Mover(id))).collect();
        assert_eq!(owners_in(&world.scenery(), &cube.bounds()), all);
    }
}

#[test]
fn an_object_among_thousands_in_one_place_copies_none_of_the_others() {
    let (mut level, cube) = (Level::default(), Object::cuboid([0.5; 3], [1.0; 3]).unwrap());
    let fill = || (0..10_000).for_each(|_| _ = level.add_object(cube.clone()));
    let bytes = allocation_counter::measure(fill).bytes_total;
    assert!(bytes < 10_000 * 2000, "{bytes}");
}

#[test]
fn an_edit_after_a_snapshot_copies_little_of_a_large_level() {
    let (mut random, mut world): (_, World) = (Rng::with_seed(3), World::default());
    let mut add = |world: &mut World| {
        let at = point(&mut random, 300.0);
        world.level_mut().add_object(Object::cuboid(at, at + 1.0).unwrap());
        world.add_trigger(Trigger::sphere(at, 1.0).unwrap());
    };
    (0..20_000).for_each(|_| add(&mut world));
    let _snapshot = world.snapshot();
    let bytes = allocation_counter::measure(|| add(&mut world)).bytes_total;
    assert!(bytes < 100_000, "{bytes}");
}

#[test]
fn a_file_is_read_once_and_its_mesh_is_shared_by_scale() {
    let reads = Arc::new(AtomicUsize::new(0));
    let counter = reads.clone();
    let options = files(&[("a.glb", include_bytes!("../../assets/mannequin.glb"))])
        .on_read(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));
    let loader = Loader::default().options(options);
    let tables = "[[level.mesh]]\nfile = 'a.glb'\n[[level.mesh]]\nfile = 'a.glb'\nscale = 2\n\
        [[level.mover]]\nfile = 'a.glb'\nscale = 3\n[[character]]\nmodel = 'a.glb'\n";
    let load = |copies: usize| {
        let mut scenario = None;
        let parse = || scenario = Some(loader.parse(&tables.repeat(copies)).unwrap());
        (allocation_counter::measure(parse).bytes_current, scenario.unwrap())
    };
    let ((once, _), (often, scenario)) = (load(1), load(20));
    // For each load: as a mesh, and as a rig.
    assert_eq!(reads.load(Ordering::Relaxed), 4);
    assert!(often < once * 3 / 2, "{often} bytes against {once}");

    let run = scenario.start().unwrap();
    let movers = run.world().movers().map(|(_, mover)| mover.object()).take(1);
    let objects = run.world().level().objects().map(|(_, object)| object).skip(2).take(2);
    let heights: Vec<f64> = objects.chain(movers).map(|it| it.bounds().size().y).collect();
    assert!(heights.iter().zip(1..).all(|(y, n)| (y / heights[0] - f64::from(n)).abs() < 1e-9));
}

#[test]
fn names_are_unique_within_a_kind_and_find_the_first_that_has_them() {
    let parse = |tables: &[&str]| Loader::default().parse(&tables.concat());
    let mover = "[[level.mover]]\nname = 'a'\nmin = [0, 0, 0]\nmax = [1, 1, 1]\n";
    let trigger = "[[level.trigger]]\nname = 'a'\nradius = 1\n";
    let character = "[[character]]\nname = 'a'\n";
    assert!(parse(&[mover, trigger, character]).is_ok());
    for (table, what) in [(mover, "two movers"), (trigger, "two triggers"), (character, "two char")]
    {
        assert_error(parse(&[table, table]), &[what, "\"a\""]);
    }

    let cube = |x: f64| Object::cuboid([0.0; 3], [1.0; 3]).unwrap().placed(DVec3::X * x).unwrap();
    let movers = [("a", 5.0), ("a", 10.0), ("b", 15.0)].map(|(n, x)| Mover::new(cube(x)).named(n));
    (movers.into_iter().fold(Scenario::new(Level::default()), Scenario::mover).seconds(0.1))
        .expect(Expect::at_end().mover("a").x(4.0..6.0))
        .expect(Expect::at_end().mover("b").x(14.0..16.0))
        .assert_passes();
}
