//! Nothing teleports: a body that limbs hold off a wall is swept after its bare core, or stops.

use fastrand::Rng;
use surefoot::body::{Body, BodyInput, BodySettings, Outline};
use surefoot::collision::{Aabb, Geometry, Level, Mesh};
use surefoot::glam::{DVec2, DVec3, Vec3Swizzles};
use surefoot::scenario::Loader;
use surefoot::{CharacterDef, EventKind, Stance, World};

use crate::random_rooms::between;
use crate::support::{self, Kind, RATES, Sim, Site, character, on_all, rounds};

/// Runs, and asserts that no step is longer than the travel and a half, the ease and what a limb swung.
fn run_smoothly(sim: &mut Sim, speed: f64, seconds: f64) {
    let reach = |sim: &Sim| sim.hero().pose_box().translated(-sim.at());
    let mut last = reach(sim);
    sim.watch(seconds, |sim| {
        let now = reach(sim);
        let swing = (now.max - last.max).max(last.min - now.min).max(DVec3::ZERO).xz().length();
        let most = (1.5 * speed + 1.0) * sim.dt + swing + 1e-3;
        assert!(sim.moved.xz().length() <= most, "{} at {}", sim.moved, sim.at());
        last = now;
    });
}

fn crawler(site: &Site, hz: f64, at: [f64; 3]) -> Sim {
    let mut sim = Sim::with_def(&character("moves = ['prone']").unwrap(), site, hz, at);
    sim.hero_mut().set_stance(Stance::Prone);
    sim.run(1.0);
    sim
}

#[test]
fn a_crawler_that_is_held_off_a_wall_eases_round_a_bystander() {
    on_all(&[Kind::Blocks, Kind::Mesh], |kind, hz| {
        for (wish, bystander) in [([0.2, 0.6], 1.2), ([-0.5, 0.6], -2.2), ([1.0, 1.0], 3.0)] {
            let site = Site::floor(kind).with([-20.0, 0.0, 2.0], [20.0, 3.0, 2.25]);
            let mut sim = crawler(&site, hz, [0.0; 3]);
            sim.world.spawn(&CharacterDef::mannequin(), [bystander, 0.0, 1.2]).unwrap();
            run_smoothly(sim.wish(wish), DVec2::from(wish).length(), 14.0);
            assert!(sim.at().x.abs() > bystander.abs() + 0.5, "it is at {}", sim.at());
        }
    });
}

/// A duct along Z to 2.4, which opens toward +X at its end.
fn duct_bend(width: f64) -> Site {
    Site::floor(Kind::Mesh)
        .with([-5.0, 1.25, 0.0], [9.0, 3.0, 4.0])
        .with([-5.0, 0.0, 0.0], [-width / 2.0, 1.25, 4.0])
        .with([width / 2.0, 0.0, 0.0], [9.0, 1.25, 2.4 - width])
        .with([-5.0, 0.0, 2.4], [9.0, 1.25, 4.0])
}

#[test]
fn a_crawler_turns_into_the_branch_of_a_duct_even_after_a_pause() {
    for hz in RATES {
        for width in [0.6, 0.8, 1.1] {
            for (pause, turn) in [(0.0, [0.6, 0.0]), (1.5, [0.6, 0.0]), (0.0, [1.2, -0.05])] {
                println!("{width} m wide at {hz} Hz, toward {turn:?} after {pause} s");
                let mut sim = crawler(&duct_bend(width), hz, [0.0, 0.0, -1.5]);
                run_smoothly(sim.wish([0.0, 0.6]), 0.6, 8.0);
                run_smoothly(sim.wish([0.0, 0.0]), 0.6, pause);
                run_smoothly(sim.wish(turn), 1.21, 6.0);
                assert!(sim.at().x > 2.0, "it is at {}", sim.at());
            }
        }
    }
}

#[test]
fn a_crawler_of_any_size_in_a_closet_too_short_for_it_turns_to_the_longer_way() {
    for scale in [0.2, 1.0, 5.0] {
        let def = character(&format!("moves = ['prone']\nscale = {scale}")).unwrap();
        let at = |x, y, z| DVec3::new(x, y, z) * scale;
        let site = Site::floor(Kind::Mesh)
            .with(at(-2.0, 0.0, 0.45), at(2.0, 3.0, 2.0))
            .with(at(-2.0, 0.0, -2.0), at(2.0, 3.0, -0.45))
            .with(at(0.7, 0.0, -2.0), at(2.0, 3.0, 2.0))
            .with(at(-2.0, 0.0, -2.0), at(-0.7, 3.0, 2.0));
        let mut sim = Sim::with_def(&def, &site, 60.0, [0.0; 3]);
        sim.hero_mut().set_stance(Stance::Prone);
        sim.run(3.0);
        let facing = sim.hero().facing();
        assert!(facing.sin().abs() > 0.7, "it faces {facing} at {scale} times the size");
    }
}

#[test]
fn a_body_that_stopped_at_a_wall_walks_along_it_in_a_straight_line() {
    let site = Site::floor(Kind::Blocks).with([-20.0, 0.0, 2.0], [20.0, 3.0, 3.0]);
    let mut sim = crawler(&site, 60.0, [0.0; 3]);
    sim.wish([0.0, 1.0]).run(3.0);
    sim.wish([0.0, 0.0]).run(1.0);
    let stopped = sim.at();
    sim.wish([1.0, 0.0]).run(3.0);
    assert!(stopped.z < 1.3 && sim.at().z <= stopped.z + 1e-6, "{stopped} to {}", sim.at());
}

#[test]
fn where_the_floor_narrows_to_a_ledge_limbs_cause_no_fall() {
    on_all(&[Kind::Blocks, Kind::Mesh], |kind, hz| {
        let site = Site::floor(kind)
            .with([0.0, 0.0, -9.0], [1.0, 9.0, 20.0])
            .with([-3.0, 0.0, -9.0], [0.0, 3.0, 0.0])
            .with([-0.25, 0.0, 0.0], [0.0, 3.0, 20.0]);
        for speed in [0.6, 3.0] {
            let mut sim = crawler(&site, hz, [-1.5, 3.0, -4.0]);
            run_smoothly(sim.wish([speed, speed]), speed * 1.42, 7.0 / speed);
            assert!(sim.at().z > 2.0 && sim.at().y > 2.99, "it is at {}", sim.at());
            assert_eq!(sim.count(EventKind::Landed), 0);
        }
    });
}

#[test]
fn a_body_follows_its_bare_core_into_a_pit_before_a_wall() {
    on_all(&[Kind::Blocks, Kind::Mesh], |kind, hz| {
        let site = Site::floor(kind)
            .with([-9.0, 0.0, -9.0], [9.0, 3.0, 1.25])
            .with([-9.0, 0.0, 2.0], [9.0, 9.0, 3.0]);
        let mut sim = crawler(&site, hz, [0.0, 3.0, -1.0]);
        run_smoothly(sim.wish([0.0, 1.0]), 1.0, 6.0);
        assert!(sim.at().y < 0.01, "it is at {}", sim.at());
        assert_eq!(sim.count(EventKind::Landed), 1);
    });
}

#[test]
fn a_body_stands_only_once_it_has_room_itself() {
    on_all(&[Kind::Blocks, Kind::Mesh], |kind, hz| {
        // Only the bare core is in the shaft at the end of the tunnel.
        let site = Site::floor(kind)
            .with([-9.0, 1.0, 0.0], [9.0, 3.0, 1.25])
            .with([-9.0, 0.0, 2.0], [9.0, 9.0, 3.0]);
        let mut sim = crawler(&site, hz, [0.0, 0.0, -2.0]);
        run_smoothly(sim.wish([0.0, 1.0]), 1.0, 5.0);
        assert!(sim.at().z < 1.4);
        sim.hero_mut().set_stance(Stance::Stand);
        run_smoothly(&mut sim, 1.0, 2.0);
        assert_eq!(sim.hero().stance(), Stance::Stand);
        assert_eq!(sim.count(EventKind::StanceChanged), 2);
    });
}

#[test]
fn a_cap_that_is_lifted_is_no_swing() {
    let def = character("moves = ['prone']\nclips.Prone_Idle.limb_push = false").unwrap();
    let site = Site::floor(Kind::Blocks).with([-9.0, 0.0, 0.5], [9.0, 3.0, 3.0]);
    let mut sim = Sim::with_def(&def, &site, 60.0, [0.0; 3]);
    sim.hero_mut().set_stance(Stance::Prone);
    sim.run(2.0);
    let lying = sim.at();
    run_smoothly(sim.wish([0.0, 0.5]), 0.5, 2.0);
    assert!(sim.at().z < lying.z - 0.3, "from {lying} to {}", sim.at());
}

#[test]
fn a_body_touches_what_its_limbs_press_on() {
    for kind in [Kind::Blocks, Kind::Mesh, Kind::Mover] {
        let site = Site::floor(kind).with([-0.5, 0.0, 2.0], [0.5, 1.0, 3.0]);
        let mut sim = Sim::with_def(&CharacterDef::mannequin(), &site, 60.0, [0.0; 3]);
        let on_crate = |sim: &Sim| sim.world.touches(sim.id).find(|it| it.contact.normal.z < -0.99);
        sim.wish([0.0, 3.0]).run(0.3);
        assert_eq!(on_crate(&sim), None);
        sim.run(0.5);
        sim.watch(2.0, |sim| {
            let touch = on_crate(sim).unwrap();
            assert!((touch.point.z - 2.0).abs() < 0.01 && touch.speed > 0.4, "{touch:?}");
        });
        sim.wish([0.0, -1.0]).run(0.5);
        assert_eq!(on_crate(&sim), None);
    }
}

#[test]
fn the_invariant_allows_every_way_of_moving_that_has_a_cause() {
    let text = "seconds = 6\n\
        level.blocks = [{ min = [-40, -1, -40], max = [40, 0, 40] }]\n\
        [[character]]\nmoves = ['dash']\ninput = [{ time = 0.5, move_by = [3, 0, 0] }, \
        { time = 1, teleport = [0, 2, 0] }, { time = 2, dash = true }, { time = 3, impulse = [20, 0, 0] }, \
        { time = 4, launch = [-9, 3, 0] }, { time = 5, time_scale = 4, move = [0, 5] }]\n\
        [[expect]]\ninvariants = true";
    for hz in [5.0, 60.0] {
        let report = Loader::default().parse(text).unwrap().hz(hz).run().unwrap();
        assert!(report.passed(), "{report}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn runs_with_a_jump_on_a_real_map_have_no_long_step() {
    let level = Level::from(Mesh::load(support::corpus("levels/zdm2.glb")).unwrap());
    let bounds = level.bounds().unwrap();
    let load = |model| CharacterDef::load(support::corpus(model)).unwrap();
    let rng = &mut Rng::with_seed(0);
    for def in
        [CharacterDef::mannequin(), load(support::QUATERNIUS), load("rigs/KayKit_Knight.glb")]
    {
        let mut longest = 0.0f64;
        for _ in 0..rounds(300, 1500) {
            let at =
                std::iter::repeat_with(|| floor_in(&level, &bounds, &def, rng)).flatten().next();
            let mut world = World::new(&level);
            let hero = world.spawn(&def, at.unwrap()).unwrap();
            let wish = DVec2::from_angle(between(rng, 0.0, std::f64::consts::TAU)) * 5.0;
            world[hero].set_wished_velocity(wish).unwrap();
            let jump = rng.u32(10..80);
            for tick in 0..120 {
                let before = world[hero].position();
                if tick == jump {
                    world[hero].jump();
                }
                world.tick(1.0 / 60.0).unwrap();
                longest = longest.max((world[hero].position() - before).xz().length());
            }
        }
        println!("{longest}");
        assert!(longest < 0.3, "{longest}");
    }
}

/// The floor under a random point, if a character fits there.
fn floor_in(level: &Level, bounds: &Aabb, def: &CharacterDef, rng: &mut Rng) -> Option<DVec3> {
    let start = bounds.min + bounds.size() * DVec3::new(rng.f64(), rng.f64(), rng.f64());
    let (core, fall) = (def.body_settings().stand.at(start), DVec3::NEG_Y * 5.0);
    let floor = level.sweep(&core, fall).filter(|hit| hit.normal.y > 0.8)?;
    (!level.overlaps(&core)).then_some(start + fall * floor.fraction)
}

#[test]
fn a_swimmers_or_flyers_velocity_counts_its_root_motion() {
    let mut body = Body::new(BodySettings::default(), [0.0; 3]).unwrap();
    let mut input = BodyInput::default();
    (input.fly, input.travel) = (true, DVec2::new(0.0, 0.05));
    body.step(&Level::default(), &input, 0.01).unwrap();
    assert_eq!((body.position().z, body.velocity().z), (0.05, 5.0));
}

/// A bare body whose limbs reach 0.8 m each way, after it has walked into a wall at z = 2.
fn held_off_a_wall() -> (Body, BodyInput, World) {
    let world = Site::floor(Kind::Mesh).with([-9.0, 0.0, 2.0], [9.0, 3.0, 3.0]).build();
    let mut body = Body::new(BodySettings::for_height(1.8), [0.0; 3]).unwrap();
    let mut input = BodyInput::moving([0.0, 2.0]);
    input.limbs = Some(Outline::of_box([-0.8; 2], [0.8; 2]).unwrap());
    for _ in 0..120 {
        body.step(world.level(), &input, 1.0 / 60.0).unwrap();
    }
    assert!((body.position().z - 1.2).abs() < 0.01, "it is at {}", body.position());
    (body, input, world)
}

#[test]
fn a_wall_that_only_limbs_press_on_is_touched() {
    let (mut body, mut input, world) = held_off_a_wall();
    input.velocity = DVec2::ZERO;
    for _ in 0..30 {
        body.step(world.level(), &input, 1.0 / 60.0).unwrap();
    }
    let wall = body.touches(world.level()).find(|it| it.contact.normal.z < -0.99).unwrap();
    assert!((wall.point.z - 2.0).abs() < 0.01, "{wall:?}");
}

#[test]
fn root_motion_takes_a_body_from_the_wall_that_held_it_off_with_no_lag() {
    let (mut body, mut input, world) = held_off_a_wall();
    let start = body.position().z;
    (input.velocity, input.travel) = (DVec2::ZERO, DVec2::new(0.0, -0.05));
    for _ in 0..20 {
        body.step(world.level(), &input, 1.0 / 60.0).unwrap();
    }
    assert!((start - body.position().z - 1.0).abs() < 0.07, "{start} to {}", body.position());
}

#[test]
fn limbs_that_push_it_off_one_wall_meet_the_one_across_a_corridor() {
    let world = Site::floor(Kind::Mesh)
        .with([-9.0, 0.0, 0.7], [9.0, 3.0, 3.0])
        .with([-9.0, 0.0, -3.0], [9.0, 3.0, -0.7])
        .build();
    let mut body = Body::new(BodySettings::for_height(1.8), [0.0; 3]).unwrap();
    let mut input = BodyInput::moving([0.0, 1.0]);
    input.limbs = Some(Outline::of_box([-0.3, -0.8], [0.3, 0.8]).unwrap());
    for _ in 0..120 {
        body.step(world.level(), &input, 1.0 / 60.0).unwrap();
        assert!(body.position().z.abs() < 0.01, "it is at {}", body.position());
    }
}
