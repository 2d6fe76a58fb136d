//! Times routes on one core. See `docs/performance.md`.

mod navmesh;

use std::time::Instant;

use fastrand::Rng;
use surefoot::character::{CharacterSettings, Move};
use surefoot::collision::{Level, Mesh, Terrain};
use surefoot::glam::{DVec3, Vec3Swizzles};
use surefoot::route::{Follower, Navigator, Status};
use surefoot::{CharacterDef, World};

use self::navmesh::Navmesh;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: surefoot-route-peers CORPUS [map] [peer] [terrain]";
const START: DVec3 = DVec3::new(9.4, -3.6, 0.5);
const DT: f64 = 1.0 / 60.0;
const ROUTES: usize = 1000;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

fn athlete() -> Result<CharacterDef> {
    use Move::*;
    let mut settings = CharacterSettings::default();
    settings.moves = Some(vec![Mantle, Prone, Slide, Dash, WallJump, CrouchJump, LedgeHang]);
    settings.air_jumps = Some(1);
    Ok(CharacterDef::with_settings(surefoot::mannequin(), &settings)?)
}

/// Pairs of places, from all that can be stood on.
fn pairs(navigator: &mut Navigator, level: &Level) -> Result<Vec<[DVec3; 2]>> {
    let mut patches = navigator.survey(level, START, |_, _| {})?.patches;
    patches.retain(|patch| patch.area > 0.0 && patch.stance == surefoot::Stance::Stand);
    let mut random = Rng::with_seed(25);
    let mut place = || patches[random.usize(..patches.len())].position;
    Ok((0..ROUTES).map(|_| [place(), place()]).collect())
}

fn on_the_map(level: &Level) -> Result<()> {
    for (name, def) in [("default moves", CharacterDef::mannequin()), ("every move", athlete()?)] {
        let mut navigator = Navigator::new(&def);
        let (survey, seconds) = timed(|| navigator.survey(level, START, |_, _| {}));
        println!("{name}: a survey of {:.0} m² takes {seconds:.2} s", survey?.area());

        let pairs = pairs(&mut navigator, level)?;
        let first = timed(|| {
            pairs.iter().filter(|[from, to]| navigator.route(level, *from, *to).is_ok()).count()
        });
        println!("  {} of {ROUTES} routes are then found in {:.2} s", first.0, first.1);
        let (mut lengths, mut times) = (Vec::new(), Vec::new());
        for &[from, to] in &pairs {
            let (route, seconds) = timed(|| navigator.route(level, from, to));
            lengths.extend(route.map(|route| route.length()));
            times.push(seconds * 1e6);
        }
        println!("  a route of {:.0} m takes {:.0} µs", median(lengths), median(times));
        for count in [10, 100] {
            follow(&def, &mut navigator, level, &pairs[..count])?;
        }
        repair(&mut navigator, level, &pairs[..21])?;
    }
    Ok(())
}

/// All at once for five seconds, among each other.
fn follow(
    def: &CharacterDef,
    navigator: &mut Navigator,
    level: &Level,
    pairs: &[[DVec3; 2]],
) -> Result<()> {
    let mut world = World::new(level.clone());
    let mut followers = Vec::new();
    for &[from, to] in pairs {
        followers.push((world.spawn(def, from)?, Follower::new(to).at_speed(3.0)?));
    }
    let (mut steering, mut ticking) = (Vec::new(), Vec::new());
    for _ in 0..300 {
        followers
            .retain(|(id, follower)| follower.status() == Status::Going || !world.despawn(*id));
        let steer =
            |(id, follower): &mut (_, Follower)| (*id, follower.steer(navigator, &world, *id, DT));
        let (inputs, seconds) = timed(|| followers.iter_mut().map(steer).collect::<Vec<_>>());
        steering.push(seconds * 1e6 / inputs.len() as f64);
        for (id, input) in &inputs {
            world[*id].apply(input)?;
        }
        let (result, seconds) = timed(|| world.tick(DT));
        result?;
        ticking.push(seconds * 1e6 / inputs.len() as f64);
    }
    let (steering, ticking) = (median(steering), median(ticking));
    println!(
        "  one of {} followers takes {steering:.2} µs, or {:.2} of its tick",
        pairs.len(),
        steering / ticking
    );
    Ok(())
}

/// A block is put on a route, which is then asked for again.
fn repair(navigator: &mut Navigator, level: &Level, pairs: &[[DVec3; 2]]) -> Result<()> {
    let (mut level, mut times) = (level.clone(), Vec::new());
    for &[from, to] in pairs {
        let Ok(route) = navigator.route(&level, from, to) else { continue };
        let corner = (route.waypoints()[route.waypoints().len() / 2].position * 2.0).ceil() / 2.0;
        let block = level.add_object(surefoot::collision::Object::cuboid(
            corner - 0.5,
            corner + DVec3::Y * 0.5,
        )?);
        times.push(timed(|| navigator.route(&level, from, to)).1 * 1e3);
        level.remove_object(block);
    }
    println!("  the first route after a block is put on it takes {:.1} ms", median(times));
    Ok(())
}

fn beside_rerecast(level: &Level, mesh: &Mesh) -> Result<()> {
    let def = CharacterDef::mannequin();
    let (navmesh, seconds) = timed(|| Navmesh::new(mesh, def.body_settings()));
    let (navmesh, mut navigator) = (navmesh?, Navigator::new(&def));
    println!("rerecast: a navigation mesh takes {seconds:.2} s");
    let [mut theirs, mut ours] = [[0; 2]; 2];
    for [from, to] in pairs(&mut navigator, level)? {
        if let Some(corners) = navmesh.path(from, to) {
            theirs[0] += 1;
            theirs[1] += usize::from(walks(&def, level, from, &corners)?);
        }
        if navigator.route(level, from, to).is_ok() {
            ours[0] += 1;
            ours[1] += usize::from(follows(&mut navigator, level, from, to)?);
        }
    }
    for (name, [found, walked]) in [("rerecast", theirs), ("Surefoot", ours)] {
        println!(
            "  {name} has a route for {found} of {ROUTES} pairs, and {walked} of those are walked"
        );
    }
    Ok(())
}

/// Whether a character that heads for each corner in turn gets to the last.
fn walks(def: &CharacterDef, level: &Level, from: DVec3, corners: &[DVec3]) -> Result<bool> {
    let mut world = World::new(level);
    let hero = world.spawn(def, from)?;
    for corner in corners {
        let seconds = 3.0 + world[hero].position().distance(*corner);
        for _ in 0..(seconds / DT) as u32 {
            let way = (*corner - world[hero].position()).xz();
            if way.length() < 0.3 {
                break;
            }
            world[hero].set_wished_velocity(way.normalize() * 3.0)?;
            world.tick(DT)?;
        }
    }
    Ok(corners.last().is_some_and(|end| end.distance(world[hero].position()) < 0.6))
}

fn follows(navigator: &mut Navigator, level: &Level, from: DVec3, to: DVec3) -> Result<bool> {
    let mut world = World::new(level);
    let (hero, mut follower) =
        (world.spawn(navigator.def(), from)?, Follower::new(to).at_speed(3.0)?);
    for _ in 0..(180.0 / DT) as u32 {
        let input = follower.steer(navigator, &world, hero, DT);
        world[hero].apply(&input)?;
        world.tick(DT)?;
        if follower.status() != Status::Going {
            break;
        }
    }
    if follower.status() != Status::Arrived {
        eprintln!("not followed from {from} to {to}: it ends at {:.2}", world[hero].position());
    }
    Ok(follower.status() == Status::Arrived)
}

fn on_terrain() -> Result<()> {
    for side in [100, 316, 1000] {
        let hill = |x: f64, z: f64| {
            2.0 * (x * 0.09).sin() * (z * 0.07).cos() + 0.3 * (x * 0.37 + z * 0.29).sin()
        };
        let row = |z: u32| (0..=side).map(|x: u32| hill(x.into(), z.into())).collect::<Vec<_>>();
        let level = Terrain::from_heights([0.0; 3], 1.0, &(0..=side).map(row).collect::<Vec<_>>())?;
        let mut found = None;
        let memory = allocation_counter::measure(|| {
            let mut navigator = Navigator::new(&CharacterDef::mannequin());
            found = Some(timed(|| {
                navigator.survey(&level, [5.0, 3.0, 5.0], |_, _| {}).map(|it| it.area())
            }));
        });
        let (area, seconds) = found.ok_or("nothing ran")?;
        println!("terrain: {:.0} m² take {seconds:.1} s and {} MiB", area?, memory.bytes_max >> 20);
    }
    Ok(())
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (corpus, parts) = words.split_first().ok_or(USAGE)?;
    let is_asked = |part: &str| parts.is_empty() || parts.iter().any(|word| word == part);
    let mesh = Mesh::load(format!("{corpus}/levels/zdm2.glb"))?;
    let level = Level::from(mesh.clone());
    if is_asked("map") {
        on_the_map(&level)?;
    }
    if is_asked("peer") {
        beside_rerecast(&level, &mesh)?;
    }
    if is_asked("terrain") {
        on_terrain()?;
    }
    Ok(())
}
