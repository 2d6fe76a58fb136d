//! How costs grow: benchmarks run at one size, and at ten times that.
//!
//! For a body's step on each kind of geometry, the same crowd walks the same ground in both levels.

use divan::Bencher;
use divan::counter::ItemsCount;
use surefoot::body::{Body, BodyInput, BodySettings};
use surefoot::collision::{Aabb, Geometry, Level, Mesh, Object, Terrain, Trigger};
use surefoot::glam::{DVec2, DVec3};
use surefoot::scenario::{Actor, Expect, Loader, Scenario};
use surefoot::world::Targets;
use surefoot::{CharacterDef, CharacterId, World};

const CROWD: usize = 1000;
/// Metres from the origin to the edge.
const SIZES: [i32; 2] = [112, 354];
const CHARACTERS: [usize; 2] = [1000, 10_000];
/// Objects, movers or triggers.
const THINGS: [usize; 2] = [2000, 20_000];

fn main() {
    divan::main();
}

fn height(x: f64, z: f64) -> f64 {
    (x * 0.3).sin() + (z * 0.23).cos()
}

fn hills(half: i32) -> Terrain {
    let row = |z: i32| (-half..=half).map(|x| height(x.into(), z.into())).collect::<Vec<_>>();
    let rows: Vec<_> = (-half..=half).map(row).collect();
    Terrain::from_heights(DVec3::new(-1.0, 0.0, -1.0) * f64::from(half), 1.0, &rows).unwrap()
}

/// A corner in every 8 m square.
fn plots(half: i32) -> impl Iterator<Item = DVec3> {
    let along = move || (-half / 8..half / 8).map(|plot| f64::from(plot) * 8.0);
    along().flat_map(move |x| along().map(move |z| DVec3::new(x, 0.0, z)))
}

fn walk(bencher: Bencher, level: &Level) {
    let body = |index: usize| {
        let (x, z) = ((index % 32) as f64 * 4.0 - 62.0, (index / 32) as f64 * 4.0 - 62.0);
        Body::new(BodySettings::default(), [x, 2.5, z]).unwrap()
    };
    let mut crowd: Vec<_> = (0..CROWD).map(|index| (body(index), BodyInput::default())).collect();
    let mut tick = 0;
    let mut step = || {
        for (index, (body, input)) in crowd.iter_mut().enumerate() {
            if tick % 60 == 0 {
                input.velocity = DVec2::from_angle(index as f64 + f64::from(tick / 60) * 0.7) * 1.5;
            }
            body.step(level, input, 1.0 / 60.0).unwrap();
        }
        tick += 1;
    };
    (0..90).for_each(|_| step());
    bencher.counter(ItemsCount::new(CROWD)).bench_local(step);
}

#[divan::bench(args = SIZES, sample_count = 600)]
fn blocks(bencher: Bencher, half: i32) {
    let (mut level, edge) = (Level::default(), f64::from(half));
    level.blocks_mut().fill([-edge, -1.0, -edge], [edge, 0.0, edge]).unwrap();
    for corner in plots(half) {
        level.blocks_mut().fill(corner, corner + DVec3::new(4.0, 3.0, 0.5)).unwrap();
    }
    walk(bencher, &level);
}

#[divan::bench(args = SIZES, sample_count = 600)]
fn terrain(bencher: Bencher, half: i32) {
    walk(bencher, &hills(half).into());
}

#[divan::bench(args = SIZES, sample_count = 600)]
fn terrain_with_objects(bencher: Bencher, half: i32) {
    let mut level = Level::from(hills(half));
    for corner in plots(half) {
        level.add_object(
            Object::cuboid([0.0, -2.0, 0.0], [4.0, 4.0, 0.5]).unwrap().placed(corner).unwrap(),
        );
    }
    walk(bencher, &level);
}

/// 100,000 and a million triangles.
#[divan::bench(args = SIZES, sample_count = 600)]
fn mesh(bencher: Bencher, half: i32) {
    let terrain = hills(half);
    let vertices: Vec<DVec3> =
        terrain.nodes().iter().flat_map(|node| node.triangles()).flatten().collect();
    let indices: Vec<u32> = (0..vertices.len() as u32).collect();
    walk(bencher, &Mesh::new(&vertices, indices.as_chunks().0).unwrap().into());
}

/// One of `count` places in a square, 3 m apart.
fn place(index: usize, count: usize) -> DVec3 {
    let row = count.isqrt();
    DVec3::new((index % row) as f64, 0.0, (index / row) as f64) * 3.0
}

fn floor() -> Level {
    let mut level = Level::default();
    level.add_object(Object::cuboid([-9.0, -1.0, -9.0], [500.0, 0.0, 500.0]).unwrap());
    level
}

#[divan::bench(args = CHARACTERS, sample_count = 10)]
fn tick_with_invariants(bencher: Bencher, count: usize) {
    let def = CharacterDef::mannequin();
    let actor = |index: usize| Actor::new(index.to_string(), &def).at(place(index, count));
    let scenario = (0..count).map(actor).fold(Scenario::new(floor()), Scenario::actor);
    let mut run = scenario.seconds(1e3).expect(Expect::invariants()).start().unwrap();
    bencher.counter(ItemsCount::new(count)).bench_local(|| run.step().unwrap());
}

/// Loads and runs ten ticks of so many movers and as many triggers. A tenth have expectations.
#[divan::bench(args = THINGS, sample_count = 3)]
fn named_movers_and_triggers(bencher: Bencher, count: usize) {
    let mut text = String::from("hz = 10\nseconds = 1\n");
    for index in 0..count {
        let keys = format!("name = 'n{index}'\nat = {}", place(index, count) + 5.0);
        text += &format!("[[level.mover]]\n{keys}\nmin = [0, 0, 0]\nmax = [1, 1, 1]\n");
        text += &format!("[[level.trigger]]\n{keys}\nradius = 1\n");
        if index % 10 == 0 {
            text += &format!("[[expect]]\nalways = true\nmover = 'n{index}'\ny = 5\n");
        }
    }
    bencher.bench_local(|| Loader::default().parse(&text).unwrap().assert_passes());
}

#[divan::bench(args = [10, 100], sample_count = 10)]
fn load_one_mesh_placed_often(bencher: Bencher, count: usize) {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb");
    let text = format!("[[level.mesh]]\nfile = '{file}'\nscale = 2\n").repeat(count);
    bencher.bench_local(|| Loader::default().parse(&text).unwrap());
}

/// It replaces an object and a trigger.
#[divan::bench(args = THINGS)]
fn edit_snapshot_and_hash(bencher: Bencher, count: usize) {
    let mut world: World = World::default();
    let add = |world: &mut World, index: usize| {
        let at = place(index % count, count);
        let object = world.level_mut().add_object(Object::cuboid(at, at + 1.0).unwrap());
        (object, world.add_trigger(Trigger::sphere(at, 1.0).unwrap()))
    };
    let mut ids: Vec<_> = (0..count).map(|index| add(&mut world, index)).collect();
    let (mut snapshot, mut index) = (world.snapshot(), 0);
    world.state_hash();
    bencher.bench_local(|| {
        index = (index + 997) % count;
        world.level_mut().remove_object(ids[index].0);
        world.remove_trigger(ids[index].1);
        ids[index] = add(&mut world, index);
        world.snapshot_into(&mut snapshot);
        world.state_hash()
    });
}

fn standing_crowd(count: usize) -> (World, Vec<CharacterId>) {
    let (mut world, def) = (World::new(floor()), CharacterDef::mannequin());
    let ids = (0..count).map(|index| world.spawn(&def, place(index, count)).unwrap()).collect();
    world.tick(1.0 / 60.0).unwrap();
    (world, ids)
}

/// A ray of 30 m along a lane between the characters, which hits nobody.
fn shoot(world: &World, index: usize) {
    let from = place(index % 500, 1000) + DVec3::new(1.5, 1.0, 0.0);
    divan::black_box(world.cast_ray(from, DVec3::Z * 30.0, Targets::CHARACTERS).unwrap());
}

/// So many after everyone may have moved, as after a tick.
#[divan::bench(consts = [1, 5, 1000], args = CHARACTERS, sample_count = 20)]
fn rays<const RAYS: usize>(bencher: Bencher, count: usize) {
    let (mut world, _) = standing_crowd(count);
    bencher.counter(ItemsCount::new(RAYS)).bench_local(|| {
        drop(world.characters_mut());
        (0..RAYS).for_each(|index| shoot(&world, index));
    });
}

#[divan::bench(args = CHARACTERS, sample_count = 1000)]
fn one_edit_and_one_ray(bencher: Bencher, count: usize) {
    let ((mut world, ids), mut index) = (standing_crowd(count), 0);
    bencher.bench_local(|| {
        index = (index + 1) % count;
        world[ids[index]].set_facing(1.0).unwrap();
        shoot(&world, index);
    });
}

/// It touches one character.
#[divan::bench(args = CHARACTERS, sample_count = 1000)]
fn bones_in_sphere(bencher: Bencher, count: usize) {
    let (world, _) = standing_crowd(count);
    bencher.bench_local(|| world.bones_in_sphere([30.0, 1.0, 30.0], 0.3, Targets::ALL).unwrap());
}

/// A body's surroundings, among boxes 3 m apart.
#[divan::bench(args = [1, 2000, 20_000], sample_count = 300)]
fn solids_among_objects(bencher: Bencher, count: usize) {
    let mut level = Level::default();
    for at in (0..count).map(|index| place(index, count)) {
        level.add_object(Object::cuboid(at, at + 1.0).unwrap());
    }
    let region = |index| Aabb::around(place(index * 997 % count, count) + 0.9, DVec3::ONE);
    let regions: Vec<_> = (0..CROWD).map(region).collect();
    bencher.counter(ItemsCount::new(CROWD)).bench_local(|| {
        let mut found = 0;
        regions.iter().for_each(|region| level.solids(region, &mut |_| found += 1));
        found
    });
}
