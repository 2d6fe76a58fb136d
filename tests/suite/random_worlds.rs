//! Random input among random triangles, terrain and tumbling movers, with parry as the judge.

use fastrand::Rng;
use surefoot::character::CharacterSettings;
use surefoot::collision::{
    Aabb, Level, Mesh, Mover, MoverId, Object, OnCrush, Path, Placement, Repeat, Terrain,
};
use surefoot::glam::{DVec3, Vec3Swizzles};
use surefoot::{CharacterDef, EventKind, World};

use crate::crowds::assert_apart;
use crate::random_rooms::{between, play_randomly};
use crate::support::rounds;
use crate::support::{RATES, mesh_of, oracle};

/// Metres from the middle of the room to a wall.
const HALF: f64 = 6.0;
const ROOF: f64 = 9.0;

/// `SUREFOOT_SEEDS=100..5000` asks for a longer search.
fn seeds(usually: u64) -> impl Iterator<Item = u64> {
    let ends = std::env::var("SUREFOOT_SEEDS").unwrap_or(format!("0..{usually}"));
    let (first, end) = ends.split_once("..").unwrap();
    (first.parse().unwrap()..end.parse().unwrap()).inspect(|seed| println!("seed {seed}"))
}

fn point(rng: &mut Rng, min: [f64; 3], max: [f64; 3]) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| between(rng, min[axis], max[axis])))
}

fn around(rng: &mut Rng, half: f64) -> DVec3 {
    point(rng, [-half; 3], [half; 3])
}

fn inside(rng: &mut Rng) -> DVec3 {
    point(rng, [-HALF, 0.0, -HALF], [HALF, 3.0, HALF])
}

fn soup(rng: &mut Rng, count: u32, center: fn(&mut Rng) -> DVec3) -> Mesh {
    let triangle = |_| {
        let (center, size) = (center(rng), rng.choice([0.2, 1.0, 2.5]).unwrap());
        [(); 3].map(|()| center + around(rng, size))
    };
    let vertices: Vec<DVec3> = (0..count).flat_map(triangle).collect();
    Mesh::new(&vertices, (0..3 * count).collect::<Vec<_>>().as_chunks().0).unwrap()
}

/// Rough terrain in a shell with no thickness and no floor, and loose triangles. Returns them all.
fn room(rng: &mut Rng) -> (Level, Vec<[DVec3; 3]>) {
    let (tile, rough) =
        (rng.choice([0.5, 1.0, 2.0]).unwrap(), rng.choice([0.0, 0.3, 1.5]).unwrap());
    let side = (16.0 / tile) as usize + 1;
    let rows: Vec<Vec<f64>> =
        (0..side).map(|_| (0..side).map(|_| -rough * rng.f64()).collect()).collect();
    let mut level = Level::from(Terrain::from_heights([-8.0, 0.0, -8.0], tile, &rows).unwrap());
    let shell =
        mesh_of(&[(Aabb::new([-HALF, -99.0, -HALF], [HALF, ROOF, HALF]), Placement::default())]);
    let count = rng.u32(0..40);
    let mut triangles: Vec<_> =
        level.terrain().nodes().iter().flat_map(|node| node.triangles()).collect();
    for mesh in [shell, soup(rng, count, inside)] {
        triangles.extend(mesh.triangles());
        level.add_object(mesh);
    }
    (level, triangles)
}

/// A mover, as the judge knows it.
enum Form {
    Box(Aabb),
    Mesh(Mesh),
}

impl Form {
    fn overlaps(&self, core: &Aabb, at: &Placement) -> bool {
        match self {
            Self::Box(bounds) => oracle::overlaps_box(core, bounds, at),
            Self::Mesh(mesh) => mesh.triangles().any(|corners| {
                oracle::overlaps_triangle(core, corners.map(|v| at.affine().transform_point3(v)))
            }),
        }
    }
}

/// It starts under the terrain, and tumbles up through the room.
fn add_mover(world: &mut World, rng: &mut Rng) -> Option<(MoverId, Form)> {
    let corner = around(rng, 1.0);
    let bounds = Aabb::new(corner, corner + around(rng, 1.7).powf(2.0) + 0.02);
    let mesh = soup(rng, 6, |rng| around(rng, 1.0));
    let (object, form) = if rng.bool() {
        (Object::cuboid(bounds.min, bounds.max).unwrap(), Form::Box(bounds))
    } else {
        (mesh.clone().into(), Form::Mesh(mesh))
    };
    let (pace, turn) = (rng.choice([0.2, 2.0, 5.0]).unwrap(), rng.choice([0.0, 1.0, 5.0]).unwrap());
    let start = Path::new(Repeat::PingPong).key(0.0, DVec3::NEG_Y * 12.0, [0.0; 3]);
    let path = (0..6).fold(start, |path, key| {
        path.key(0.5 + f64::from(key) * pace, inside(rng), around(rng, turn))
    });
    let rule = rng.choice([OnCrush::Stop, OnCrush::Stop, OnCrush::Reverse, OnCrush::GoOn]).unwrap();
    let id = world.add_mover(Mover::new(object).on_crush(rule).following(path).unwrap());
    (rule != OnCrush::GoOn).then_some((id, form))
}

/// Returns the metres travelled, and the number of crushes.
fn play(seed: u64, def: &CharacterDef) -> (f64, usize) {
    let rng = &mut Rng::with_seed(seed);
    let (level, triangles) = room(rng);
    let mut world = World::new(level);
    let movers: Vec<_> = (0..rng.u8(0..6)).filter_map(|_| add_mover(&mut world, rng)).collect();
    for index in 0..rng.u8(1..5) {
        let id = world.spawn(def, [f64::from(index) - 2.0, 6.0, 0.0]).unwrap();
        let mut body = *def.body_settings();
        (body.limb_push, body.slopes_slide) = (rng.u8(..4) > 0, rng.u8(..8) == 0);
        (body.stand.width, body.crouch.width) = (between(rng, 0.3, 0.7), between(rng, 0.3, 0.9));
        body.acceleration = rng.choice([20.0, f64::INFINITY]).unwrap();
        body.air_acceleration = body.acceleration;
        world[id].set_body_settings(body).unwrap();
    }
    let (hz, mut travelled, mut crushes) = (rng.choice(RATES).unwrap(), 0.0, 0);
    for tick in 0..1000 {
        let before: Vec<DVec3> = world.characters().map(|entry| entry.1.position()).collect();
        for (_, character) in world.characters_mut() {
            match rng.u8(..100) {
                0 => character.set_hang(rng.u8(..3) == 0),
                1..9 => play_randomly(character, rng),
                _ => {}
            }
        }
        world.tick(1.0 / hz).unwrap();
        assert_apart(&world);
        for ((_, character), before) in world.characters().zip(before) {
            let (core, at) = (character.body().core(), character.position());
            let place = || format!("seed {seed}, tick {tick}: from {before} to {at}");
            assert!(at.xz().abs().max_element() < HALF && core.max.y < ROOF, "{}", place());
            assert!(at.y > world.level().terrain().height_at(at.xz()).unwrap(), "{}", place());
            assert!(
                !triangles.iter().any(|&at| oracle::overlaps_triangle(&core, at)),
                "{}",
                place()
            );
            let is_in = |(id, form): &(_, Form)| {
                form.overlaps(&core, &world.mover(*id).unwrap().placement())
            };
            assert!(!movers.iter().any(is_in) && !character.body().is_stuck(), "{}", place());
            travelled += at.distance(before);
        }
        crushes += world.events().filter(|(_, event)| event.kind() == EventKind::Crushed).count();
    }
    (travelled, crushes)
}

#[test]
fn the_core_overlaps_nothing_and_leaves_through_nothing() {
    let def = CharacterDef::mannequin();
    let runs: Vec<_> = seeds(rounds(20, 100)).map(|seed| play(seed, &def)).collect();
    assert!(
        runs.iter().all(|run| run.0 > 1.0)
            && runs.iter().filter(|run| run.1 > 0).count() > runs.len() / 10
    );
}

#[test]
fn rough_ground_within_the_slope_limit_never_slows_or_drops_a_body() {
    let mut settings = CharacterSettings::default();
    settings.acceleration = Some(f64::INFINITY);
    let def = CharacterDef::with_settings(surefoot::mannequin(), &settings).unwrap();
    for seed in seeds(rounds(15, 60)) {
        let rng = &mut Rng::with_seed(seed);
        let (tile, hz) = (rng.choice([0.2, 0.5, 1.0, 3.0]).unwrap(), rng.choice(RATES).unwrap());
        // No triangle is steeper than 44°.
        let rise = tile * rng.choice([1e-4, 0.01, 0.3, 0.68]).unwrap();
        let rows: Vec<Vec<f64>> =
            (0..90).map(|_| (0..90).map(|_| -rise * rng.f64()).collect()).collect();
        let terrain =
            Terrain::from_heights([-45.0 * tile, 0.0, -45.0 * tile], tile, &rows).unwrap();
        let mut world = World::new(terrain);
        let id = world.spawn(&def, [0.0, 0.01, 0.0]).unwrap();
        (0..30).for_each(|_| world.tick(1.0 / 30.0).unwrap());
        for _ in 0..20 {
            let aim = around(rng, 4.0).xz() - world[id].position().xz();
            let wish = aim.normalize() * rng.choice([0.1, 1.4, 8.0]).unwrap();
            world[id].set_wished_velocity(wish).unwrap();
            for _ in 0..hz as u32 / 3 {
                let before = world[id].position();
                world.tick(1.0 / hz).unwrap();
                let error = (world[id].position() - before).xz() * hz - wish;
                assert!(
                    world[id].body().is_grounded() && error.length() < 1e-6,
                    "from {before}: {error}"
                );
            }
        }
    }
}
