//! Kept solids and sleep spare work, and change no result.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use surefoot::body::{Body, BodyInput, BodySettings};
use surefoot::character::TickInput;
use surefoot::collision::{
    Aabb, Geometry, Level, Mesh, Mover, Object, Owner, Placement, Revision, Solid, SurfaceId,
    Traction, Zone,
};
use surefoot::glam::{DVec2, DVec3};
use surefoot::world::CharacterId;
use surefoot::{CharacterDef, Pose, World};

use crate::support::rounds;

const DT: f64 = 1.0 / 60.0;

/// A level of the game's own, which counts how often it is asked.
#[derive(Clone)]
struct Counted {
    level: Level,
    has_revision: bool,
    gathers: Arc<AtomicUsize>,
    /// Each step on the ground asks for this.
    tractions: Arc<AtomicUsize>,
}

impl Counted {
    fn new(level: Level, has_revision: bool) -> Self {
        Self { level, has_revision, gathers: Arc::default(), tractions: Arc::default() }
    }

    /// Since this was last called.
    fn counts(&self) -> [usize; 2] {
        [&self.gathers, &self.tractions].map(|count| count.swap(0, Ordering::Relaxed))
    }
}

impl Geometry for Counted {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.gathers.fetch_add(1, Ordering::Relaxed);
        self.level.solids(region, visit);
    }

    fn zones(&self, region: &Aabb, visit: &mut dyn FnMut(&Zone)) {
        self.level.zones(region, visit);
    }

    fn traction(&self, owner: Owner, surface: SurfaceId) -> Traction {
        self.tractions.fetch_add(1, Ordering::Relaxed);
        self.level.traction(owner, surface)
    }

    fn revision(&self) -> Option<Revision> {
        self.level.revision().filter(|_| self.has_revision)
    }
}

/// A walled yard with steps, a ramp, and a mound of 1,800 triangles.
fn yard() -> Level {
    let mut level = Level::default();
    let blocks = level.blocks_mut();
    blocks.fill([-8.0, -1.0, -8.0], [8.0, 3.0, 8.0]).unwrap();
    blocks.clear([-7.0, 0.0, -7.0], [7.0, 3.0, 7.0]).unwrap();
    for step in [0.25, 0.5, 0.75] {
        blocks.fill([2.0 + 2.0 * step, 0.0, 2.0], [7.0, step, 7.0]).unwrap();
    }
    let ramp = Object::cuboid([-2.0, -0.5, -2.0], [2.0, 0.0, 2.0]).unwrap();
    level.add_object(ramp.placed(Placement::turned([4.0, 0.5, -4.0], [0.3, 0.4, 0.0])).unwrap());
    let corner = |index: u32| {
        let at = DVec2::new((index % 31).into(), (index / 31).into()) / 7.5 - 2.0;
        DVec3::new(at.x - 4.0, 0.6 - 0.15 * at.length_squared(), at.y)
    };
    let tiles = (0..30 * 31).filter(|index| index % 31 < 30);
    let triangles: Vec<_> =
        tiles.flat_map(|at| [[at, at + 31, at + 1], [at + 32, at + 1, at + 31]]).collect();
    level.add_object(Mesh::new(&Vec::from_iter((0..31 * 31).map(corner)), &triangles).unwrap());
    level
}

fn run<G: Geometry>(world: &mut World<G>, seconds: u32) {
    (0..60 * seconds).for_each(|_| world.tick(DT).unwrap());
}

fn sleeper(at: [f64; 3]) -> (World<Counted>, CharacterId) {
    let mut world = World::new(Counted::new(yard(), true));
    let id = world.spawn(&CharacterDef::mannequin(), at).unwrap();
    run(&mut world, 4);
    world.level().counts();
    (world, id)
}

#[test]
fn one_who_stands_still_asks_nothing_of_the_level_and_goes_on_breathing() {
    // In the open, against a wall, on stairs, on a ramp, and among many triangles.
    for at in
        [[0.0, 0.1, 0.0], [0.0, 0.1, 6.74], [2.8, 0.6, 4.0], [4.0, 0.8, -4.0], [-4.5, 0.7, 0.3]]
    {
        let (mut world, id) = sleeper(at);
        let (mut before, mut after) = (Pose::default(), Pose::default());
        world[id].pose(&mut before);
        for _ in 0..50 {
            // As games do.
            world[id].set_wished_velocity([0.0, 0.0]).unwrap();
            world[id].set_crouch(false);
            world.tick(DT).unwrap();
        }
        world[id].pose(&mut after);
        assert_eq!(world.level().counts(), [0, 0], "at {at:?}");
        assert_ne!(before.matrices(), after.matrices());
    }
}

#[test]
fn a_sleeper_falls_in_the_tick_after_its_floor_is_dug_away() {
    let (mut world, id) = sleeper([0.0, 0.1, 0.0]);
    world.level_mut().level.blocks_mut().clear([-1.0, -1.0, -1.0], [1.0, 0.0, 1.0]).unwrap();
    world.tick(DT).unwrap();
    assert!(!world[id].body().is_grounded());
}

#[test]
fn a_settled_foot_comes_down_when_its_step_is_taken_away() {
    let (mut world, id) = sleeper([0.0, 0.1, 0.0]);
    let foot = world[id].def().rig().skeleton().find_joint("LeftFoot").unwrap();
    let height = |world: &World<Counted>| {
        world[id].socket(foot, &mut Pose::default()).unwrap().translation.y
    };
    let before = height(&world);
    world.level_mut().level.blocks_mut().clear([0.0, -0.25, -1.0], [1.0, 0.0, 1.0]).unwrap();
    run(&mut world, 2);
    assert!((before - height(&world) - 0.25).abs() < 0.03, "{before}, then {}", height(&world));
}

#[test]
fn a_walker_gathers_its_solids_only_now_and_then() {
    let level = Counted::new(yard(), true);
    let mut body = Body::new(BodySettings::default(), [-6.0, 0.1, 0.0]).unwrap();
    for _ in 0..240 {
        body.step(&level, &BodyInput::moving([1.5, 0.0]), DT).unwrap();
    }
    assert!(body.position().x > -0.5 && level.counts()[0] < 40);
}

#[test]
fn a_bare_body_sleeps_until_it_is_given_any_order() {
    let orders: [fn(&mut Body); 6] = [
        |body| body.teleport([-4.0, 0.7, 0.0]).unwrap(),
        |body| body.launch([1.0, 3.0, 0.0]).unwrap(),
        |body| body.add_impulse([1.0, 0.0, 0.0]).unwrap(),
        |body| body.move_by([0.0, 0.0, 0.5]).unwrap(),
        |body| body.set_velocity([0.0, 0.0, -2.0]).unwrap(),
        |body| {
            let mut settings = *body.settings();
            settings.stand.width = 0.7;
            body.set_settings(settings).unwrap();
        },
    ];
    let levels = [true, false].map(|has_revision| Counted::new(yard(), has_revision));
    let mut bodies = [(); 2].map(|()| Body::new(BodySettings::default(), [0.0; 3]).unwrap());
    for order in orders {
        bodies.iter_mut().for_each(order);
        for tick in 0..200 {
            for (body, level) in bodies.iter_mut().zip(&levels) {
                body.step(level, &BodyInput::default(), DT).unwrap();
            }
            assert_eq!(bodies[0], bodies[1]);
            assert!(levels[0].counts() == [0, 0] || tick < 180);
        }
    }
}

/// Something that a game may do to a world in which most stand still.
fn disturb(world: &mut World<Counted>, rng: &mut Rng) {
    let ids: Vec<CharacterId> = world.characters().map(|entry| entry.0).collect();
    let id = ids[rng.usize(..ids.len())];
    let near =
        (world[id].position() * 4.0).round() / 4.0 + DVec3::X * f64::from(rng.i32(-2..2)) / 4.0;
    let way = DVec2::from_angle(rng.f64() * 6.3);
    let (level, cell) = (&mut world.level_mut().level, DVec3::splat(0.25));
    match rng.u32(..16) {
        0 => level.blocks_mut().clear(near - cell, near + cell).unwrap(),
        1 => level
            .blocks_mut()
            .fill(near, near + cell.with_y(0.25 * f64::from(rng.u8(1..8))))
            .unwrap(),
        2 => _ = level.add_zone(Zone::water(near - 1.0, near + 2.0).unwrap()),
        3 => {
            let belt = Object::cuboid(near - 0.5, near + DVec3::new(0.5, 0.01, 0.5)).unwrap();
            level.add_object(belt.with_conveyor([0.3, 0.0, 0.0]).unwrap());
        }
        4 => {
            let mut ram = Mover::new(
                Object::cuboid(near - DVec3::Z * 4.0, near - DVec3::Z * 4.0 + 1.0).unwrap(),
            );
            ram.set_velocity([0.0, 0.0, [2.0, 300.0][rng.usize(..2)]], [0.0; 3]).unwrap();
            world.add_mover(ram);
        }
        5 | 6 => world[id].set_wished_velocity(way * 3.0).unwrap(),
        7 => world[id].jump(),
        8 => world[id].set_crouch(rng.bool()),
        9 => world[id].set_wished_facing(Some(way.x * 3.0)).unwrap(),
        10 => world[id].add_impulse([way.x, 0.0, way.y]).unwrap(),
        11 => _ = world[id].apply(&TickInput::default().play("Punch")).unwrap(),
        12 => world[id].hit_stop(0.05).unwrap(),
        13 => world[id].move_by([way.x, 0.0, way.y]).unwrap(),
        14 => {
            let mut settings = *world[id].body().settings();
            settings.stand.width = 0.3 + 0.4 * rng.f64();
            world[id].set_body_settings(settings).unwrap();
        }
        _ => world[ids[0]].teleport(near + DVec3::Y * 0.1).unwrap(),
    }
}

/// The hash after each tick, and how many steps were made on the ground.
fn history(seed: u64, has_revision: bool) -> (Vec<u64>, usize) {
    let (mut world, mut rng) =
        (World::new(Counted::new(yard(), has_revision)), Rng::with_seed(seed));
    for _ in 0..8 {
        let at = [rng.f64() * 13.0 - 6.5, 1.3, rng.f64() * 13.0 - 6.5];
        world.spawn(&CharacterDef::mannequin(), at).unwrap();
    }
    let (mut hashes, mut saved) = (Vec::new(), world.snapshot());
    for tick in 1..=2400 {
        match rng.u32(..600) {
            0..8 => disturb(&mut world, &mut rng),
            8 => world.snapshot_into(&mut saved),
            9 if tick > 600 => world.restore(&saved),
            _ => {}
        }
        for (_, character) in world.characters_mut().filter(|_| tick % 100 == 0) {
            character.set_wished_velocity([0.0, 0.0]).unwrap();
        }
        world.tick(if tick % 700 == 0 { 2.0 * DT } else { DT }).unwrap();
        hashes.push(world.state_hash());
    }
    (hashes, world.level().counts()[1])
}

#[test]
fn a_level_with_no_revision_gives_the_same_bits_among_edits_movers_and_rollbacks() {
    let mut steps = [0, 0];
    for seed in 0..rounds(3, 24) {
        let (on, off) = (history(seed, true), history(seed, false));
        let first = on.0.iter().zip(&off.0).position(|(on, off)| on != off);
        assert_eq!(first, None, "seed {seed}");
        steps = [steps[0] + on.1, steps[1] + off.1];
    }
    assert!(5 * steps[0] < 4 * steps[1], "too few slept: {steps:?}");
}

#[test]
fn the_caches_bytes_are_what_a_crowd_in_a_dense_place_allocates() {
    use surefoot::collision::{Level, Object};

    let mut level = Level::default();
    for (x, z) in (0..40).flat_map(|x| (0..40).map(move |z| (f64::from(x), f64::from(z)))) {
        let tile =
            Object::cuboid([x / 16.0, -1.0, z / 16.0], [(x + 1.0) / 16.0, 0.0, (z + 1.0) / 16.0]);
        level.add_object(tile.unwrap());
    }
    level.add_object(Object::cuboid([10.0, -1.0, 0.0], [14.0, 0.0, 4.0]).unwrap());
    let (def, mut world) = (surefoot::CharacterDef::mannequin(), surefoot::World::new(level));
    let places =
        (0..9).map(|at| [0.6 + 0.65 * f64::from(at % 3), 0.0, 0.6 + 0.65 * f64::from(at / 3)]);
    let crowd: Vec<_> =
        places.map(|[x, y, z]| (world.spawn(&def, [x + 10.0, y, z]).unwrap(), [x, y, z])).collect();
    world.tick(1.0 / 60.0).unwrap();

    let before = world.cache_bytes();
    let heap = allocation_counter::measure(|| {
        crowd.iter().for_each(|&(id, place)| world[id].teleport(place).unwrap());
        world.tick(1.0 / 60.0).unwrap();
    });
    let growth = (world.cache_bytes() - before) as i64;
    assert!(growth > 100_000 && (heap.bytes_current - growth).abs() < 10_000, "{growth}, {heap:?}");
}
