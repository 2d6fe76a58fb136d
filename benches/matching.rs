//! Motion matching: loading, a search beside a plain scan, and a tick beside an ordinary one. With
//! `SUREFOOT_CORPUS` it has real capture on a real map, and otherwise the mannequin's on a floor.

#[path = "../examples/motion_matching/studio.rs"]
mod studio;
mod subject;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use divan::Bencher;
use divan::counter::ItemsCount;
use surefoot::character::{SearchProbe, Takes};
use surefoot::collision::{CollisionFilter, Geometry, Layers, Level, Mesh};
use surefoot::glam::{DVec2, DVec3};
use surefoot::{CharacterDef, Rig, World};

#[global_allocator]
static MEMORY: divan::AllocProfiler = divan::AllocProfiler::system();

const CROWD: usize = 1000;
const DT: f64 = 1.0 / 60.0;

fn main() {
    divan::main();
}

fn corpus(file: &str) -> Option<PathBuf> {
    std::env::var_os("SUREFOOT_CORPUS").map(|folder| PathBuf::from(folder).join(file))
}

fn read_takes() -> Arc<Rig> {
    corpus("mocap/o3de_locomotion.glb").map_or_else(studio::takes, Rig::load).unwrap().into()
}

/// With the capture so many `times` over.
fn with_takes(def: CharacterDef, times: usize) -> CharacterDef {
    def.with_motion_matching(&vec![Takes::new("takes", read_takes()); times]).unwrap()
}

fn matched(times: usize) -> &'static CharacterDef {
    static DEFS: [OnceLock<CharacterDef>; 2] = [const { OnceLock::new() }; 2];
    DEFS[usize::from(times > 1)].get_or_init(|| with_takes(subject::def(), times))
}

fn mesh() -> Mesh {
    let corners = [[-99.0, 0.0, -99.0], [-99.0, 0.0, 99.0], [99.0, 0.0, 99.0], [99.0, 0.0, -99.0]];
    let floor = || Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]]);
    corpus("levels/zdm2.glb").map_or_else(floor, Mesh::load).unwrap()
}

/// Characters who pass through each other, on floors that are within the map's walls.
fn crowd(def: &CharacterDef) -> World {
    let (mesh, mut dice) = (mesh(), fastrand::Rng::with_seed(1));
    let points = || mesh.triangles().flatten();
    let (min, max) = (points().fold(DVec3::MAX, DVec3::min), points().fold(DVec3::MIN, DVec3::max));
    let mut world = World::new(Level::from(mesh.clone()));
    while world.characters().count() < CROWD {
        let from = min + (max + DVec3::Y - min) * DVec3::new(dice.f64(), dice.f64(), dice.f64());
        let Some(floor) = mesh.cast_ray(from, DVec3::NEG_Y * 5.0).filter(|hit| hit.normal.y > 0.8)
        else {
            continue;
        };
        let at = from + DVec3::Y * (0.3 - 5.0 * floor.fraction);
        let ways = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
        let is_inside = min.y == max.y
            || ways.iter().all(|&way| mesh.cast_ray(at + DVec3::Y * 2.0, way * 100.0).is_some());
        if is_inside && !mesh.overlaps(&def.body_settings().stand.at(at)) {
            let id = world.spawn(def, at).unwrap();
            world[id].set_collision_filter(CollisionFilter::new(Layers::NONE, Layers::NONE));
        }
    }
    world
}

/// Each changes its mind every two seconds or so. A fifth stand, and the rest go at speeds that were captured.
fn steer(world: &mut World, dice: &mut fastrand::Rng) {
    for (_, character) in world.characters_mut() {
        if dice.u32(..120) == 0 {
            let speed = if dice.u32(..5) == 0 { 0.0 } else { 0.8 + 3.0 * dice.f64() };
            character.set_wished_velocity(DVec2::from_angle(dice.f64() * 6.3) * speed).unwrap();
        }
    }
}

fn warmed_up(def: &CharacterDef, dice: &mut fastrand::Rng) -> World {
    let mut world = crowd(def);
    for _ in 0..300 {
        steer(&mut world, dice);
        world.tick(DT).unwrap();
    }
    world
}

/// From the file of takes to a definition.
#[divan::bench(args = [1, 10], sample_count = 3)]
fn load(bencher: Bencher, times: usize) {
    bencher.with_inputs(subject::def).bench_local_values(|def| with_takes(def, times));
}

#[divan::bench(args = ["clips", "matched"], sample_count = 600)]
fn tick(bencher: Bencher, source: &str) {
    let (def, mut dice) =
        (if source == "clips" { &subject::def() } else { matched(1) }, fastrand::Rng::with_seed(2));
    let mut world = warmed_up(def, &mut dice);
    bencher.counter(ItemsCount::new(CROWD)).bench_local(|| {
        steer(&mut world, &mut dice);
        world.tick(DT).unwrap();
    });
}

/// The searches of that crowd in one tick, answered in some `way`.
fn bench_answers(bencher: Bencher, times: usize, way: fn(&SearchProbe) -> Option<(u16, u32)>) {
    let world = warmed_up(matched(times), &mut fastrand::Rng::with_seed(2));
    let probes =
        Vec::from_iter(world.characters().filter_map(|(_, character)| character.search_probe()));
    assert!(probes.iter().all(|probe| probe.search() == probe.scan()));
    bencher
        .counter(ItemsCount::new(probes.len()))
        .bench_local(|| probes.iter().filter_map(way).count());
}

#[divan::bench(args = [1, 10], sample_count = 20)]
fn search(bencher: Bencher, times: usize) {
    bench_answers(bencher, times, SearchProbe::search);
}

#[divan::bench(args = [1], sample_count = 5)]
fn scan(bencher: Bencher, times: usize) {
    bench_answers(bencher, times, SearchProbe::scan);
}
