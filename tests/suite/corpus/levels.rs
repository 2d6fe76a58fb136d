//! Crowds on real levels.

use fastrand::Rng;
use surefoot::collision::{Aabb, Geometry, Level, Mesh, Owner, Placement};
use surefoot::glam::{DVec2, DVec3, Vec3Swizzles};
use surefoot::scenario::{Expect, Loader};
use surefoot::{CharacterDef, CharacterId, World};

use crate::crowds::assert_apart;
use crate::random_rooms::between;
use crate::support::{Sim, corpus, files, mesh_of, oracle};

const CROWD: usize = 200;
const HZ: u32 = 60;

/// Triangles by the square of ground that they touch: a search that owes nothing to the library's.
struct Squares {
    side: f64,
    triangles: std::collections::HashMap<(i64, i64), Vec<[DVec3; 3]>>,
}

impl Squares {
    fn new(triangles: impl Iterator<Item = [DVec3; 3]>, side: f64) -> Self {
        let mut squares = Self { side, triangles: Default::default() };
        for [a, b, c] in triangles {
            for square in squares.under(Aabb::new(a.min(b).min(c), a.max(b).max(c))) {
                squares.triangles.entry(square).or_default().push([a, b, c]);
            }
        }
        squares
    }

    fn under(&self, bounds: Aabb) -> impl Iterator<Item = (i64, i64)> + use<> {
        let [min, max] =
            [bounds.min, bounds.max].map(|at| (at.xz() / self.side).floor().as_i64vec2());
        (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |z| (x, z)))
    }

    fn near(&self, bounds: Aabb) -> impl Iterator<Item = [DVec3; 3]> {
        let all = self.under(bounds).filter_map(|square| self.triangles.get(&square)).flatten();
        all.copied().filter(move |[a, b, c]| {
            a.y.max(b.y).max(c.y) >= bounds.min.y && a.y.min(b.y).min(c.y) <= bounds.max.y
        })
    }
}

/// Each turns every few seconds, and now and then jumps or ducks. `spot` suggests a floor.
fn wander(
    level: Level,
    squares: &Squares,
    mut spot: impl FnMut(&Level, &mut Rng) -> Option<DVec3>,
) {
    let (def, rng) = (CharacterDef::mannequin(), &mut Rng::with_seed(1));
    let (bounds, mut world) = (level.bounds().unwrap(), World::new(level));
    while world.characters().len() < CROWD {
        let at = spot(world.level(), rng).map(|floor| floor + DVec3::Y * 0.4);
        if let Some(at) =
            at.filter(|&at| !world.level().overlaps(&def.body_settings().stand.at(at)))
        {
            world.spawn(&def, at).unwrap();
        }
    }
    let ids: Vec<CharacterId> = world.characters().map(|entry| entry.0).collect();
    let mut ranges: Vec<Option<Aabb>> = vec![None; CROWD];
    let mut jostled = std::collections::BTreeSet::new();
    for tick in 1..=60 * HZ {
        let before: Vec<Aabb> = ids.iter().map(|&id| world[id].body().core()).collect();
        for (_, character) in world.characters_mut() {
            let wish = DVec2::from_angle(between(rng, -3.2, 3.2)) * between(rng, 1.0, 6.0);
            match rng.u32(..10 * HZ) {
                0 => character.jump(),
                1 => character.set_crouch(rng.u8(..4) == 0),
                2..12 => character.set_wished_velocity(wish).unwrap(),
                _ => {}
            }
        }
        world.tick(1.0 / f64::from(HZ)).unwrap();
        if tick % 10 == 0 {
            assert_apart(&world);
        }
        for ((&id, before), range) in ids.iter().zip(before).zip(&mut ranges) {
            let (core, at) = (world[id].body().core(), world[id].position());
            for corners in squares.near(core.union(&before)) {
                assert!(!oracle::overlaps_triangle(&core, corners), "tick {tick}: overlap at {at}");
                let crossing = oracle::crossing(before.center(), core.center(), corners);
                assert!(crossing.is_none(), "tick {tick}: through a surface to {at}");
            }
            assert!(
                !world[id].body().is_stuck() && at.y > bounds.min.y,
                "tick {tick}: lost at {at}"
            );
            if world[id].body().wall().is_some_and(|wall| matches!(wall.owner, Owner::Character(_)))
            {
                jostled.insert(id);
            }
            *range = Some(range.map_or(core, |range| range.union(&core)));
            if tick % (20 * HZ) == 0 {
                let was_jostled = jostled.remove(&id);
                let roamed = range.take().unwrap().size().xz().max_element() - core.size().x;
                let is_jammed = || was_jostled && could_leave(&world, id);
                assert!(
                    roamed > 1.0 || is_jammed(),
                    "tick {tick}: only {roamed} m in 20 s at {at}"
                );
            }
        }
    }
}

/// Whether it walks a metre in some direction once the others are gone. They can jam it in a pipe.
fn could_leave(world: &World, id: CharacterId) -> bool {
    [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().any(|way| {
        let mut alone = world.clone();
        world
            .characters()
            .filter(|other| other.0 != id)
            .for_each(|other| _ = alone.despawn(other.0));
        alone[id].set_wished_velocity(way).unwrap();
        (0..2 * HZ).for_each(|_| alone.tick(1.0 / f64::from(HZ)).unwrap());
        alone[id].position().xz().distance(world[id].position().xz()) > 1.0
    })
}

#[test]
#[ignore = "needs the corpus"]
fn a_crowd_wanders_over_a_deathmatch_map() {
    let mesh = Mesh::load(corpus("levels/zdm2.glb")).unwrap();
    let Aabb { min, max } = mesh.bounds();
    assert!(min.abs_diff_eq(DVec3::new(-33.879, -11.968, -29.290), 1e-3));
    assert!(max.abs_diff_eq(DVec3::new(43.321, 23.984, 30.310), 1e-3));
    // The map's faces wind anticlockwise from the space that players are in.
    let is_floor = |[a, b, c]: &[DVec3; 3]| {
        (b - a).cross(c - a).y > 1.0 && (b - a).cross(c - a).normalize().y > 0.8
    };
    let floors: Vec<_> = mesh.triangles().filter(is_floor).collect();
    // Some start on its outer walls, and would walk off the world.
    let fence = mesh_of(&[(mesh.bounds().grown(3.0), Placement::default())]);
    let squares = Squares::new(mesh.triangles().chain(fence.triangles()), 1.0);
    let mut level = Level::from(mesh);
    level.add_object(fence);
    wander(level, &squares, |_, rng| {
        rng.choice(&floors).map(|corners| corners.iter().sum::<DVec3>() / 3.0)
    });
}

#[test]
#[ignore = "needs the corpus"]
fn a_crowd_wanders_over_real_hills() {
    use surefoot::collision::Terrain;
    // Real relief on tiles of 2 m, steep enough that some of it cannot be climbed.
    let terrain =
        Terrain::load(corpus("levels/srtm_N48E009_16bit.png"), [0.0; 3], 2.0, 0.05).unwrap();
    for (corner, metres) in [([0.0, 0.0], 488.0), ([512.0, 0.0], 418.0), ([0.0, 512.0], 557.0)] {
        assert!((terrain.height_at(corner).unwrap() - metres * 0.05).abs() < 1e-9);
    }
    let squares = Squares::new(terrain.nodes().iter().flat_map(|node| node.triangles()), 2.0);
    wander(terrain.into(), &squares, |level, rng| {
        let [x, z] = [(); 2].map(|()| between(rng, 150.0, 360.0));
        Some(DVec3::new(x, level.terrain().height_at([x, z])?, z))
    });
}

#[test]
#[ignore = "needs the corpus"]
fn bevelled_stairs_are_climbed_with_a_step_of_their_height() {
    let stairs = Mesh::load(corpus("levels/kaykit_stairs.glb")).unwrap();
    for (hz, limbs) in crate::support::RATES.into_iter().flat_map(|hz| [(hz, false), (hz, true)]) {
        for (step_height, speed, climbs) in
            [(0.55, 0.5, true), (0.55, 4.0, true), (0.3, 2.0, false)]
        {
            let mut level = Level::from(stairs.clone());
            level.blocks_mut().fill([-4.0, -1.0, -4.0], [4.0, 0.0, 8.0]).unwrap();
            let mut sim = Sim::in_world(World::new(level), hz, [0.0, 0.0, 5.0])
                .tuned(|body| (body.step_height, body.limb_push) = (step_height, limbs));
            sim.wish([0.0, -speed]).watch(4.8 / speed, |sim| assert!(sim.grounded()));
            assert!((sim.at().y - if climbs { 4.0 } else { 0.0 }).abs() < 0.11, "{}", sim.at());
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn on_a_real_map_the_hips_never_lurch_in_a_run_with_a_jump() {
    let (mesh, rng) = (Mesh::load(corpus("levels/zdm2.glb")).unwrap(), &mut Rng::with_seed(23));
    let mut level = Level::default();
    level.add_object(mesh);
    let (bounds, def) = (level.bounds().unwrap(), CharacterDef::mannequin());
    let mut runners = String::new();
    let mut count = 0;
    while count < 150 {
        let from = bounds.min + bounds.size() * DVec3::new(rng.f64(), rng.f64(), rng.f64());
        let Some(floor) = level.cast_ray(from, DVec3::Y * -3.0) else { continue };
        let at = from + DVec3::Y * (0.05 - 3.0 * floor.fraction);
        if floor.normal.y > 0.9 && !level.overlaps(&def.body_settings().stand.at(at)) {
            let (wish, time) =
                (DVec2::from_angle(between(rng, -3.2, 3.2)) * 4.0, between(rng, 0.3, 1.2));
            runners += &format!("[[character]]\nat = {at}\ncollision_mask = []\n");
            runners +=
                &format!("input = [{{ move = {wish} }}, {{ time = {time}, jump = true }}]\n");
            count += 1;
        }
    }
    let text = format!("seconds = 2.5\n[[level.mesh]]\nfile = 'corpus/levels/zdm2.glb'\n{runners}");
    let runs = Loader::default().options(files(&[])).parse(&text).unwrap();
    runs.expect(Expect::always().lurch(..0.12)).assert_passes();
}
