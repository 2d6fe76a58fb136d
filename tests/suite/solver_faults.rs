//! Faults that users of other controllers report, each at several speeds, sizes and rates.

use approx::assert_abs_diff_eq;
use surefoot::collision::{Level, Mesh, Mover, Object, Placement, SKIN};
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, CharacterId, EventKind, World};

use crate::crowds::assert_apart;
use crate::support::{Kind, RATES, Sim, Site, on_all, plain_def};

fn slab(min: [f64; 3], max: [f64; 3], velocity: [f64; 3]) -> Mover {
    let mut mover = Mover::new(Object::cuboid(min, max).unwrap());
    mover.set_velocity(velocity, [0.0; 3]).unwrap();
    mover
}

fn on_deck(velocity: [f64; 3], hz: f64) -> Sim {
    let mut world = World::new(Level::default());
    world.add_mover(slab([-4.0, -0.2, -4.0], [4.0, 0.0, 4.0], velocity));
    let mut sim = Sim::in_world(world, hz, [0.0; 3]);
    sim.run(0.3);
    sim
}

fn highest(values: Vec<f64>) -> f64 {
    values.into_iter().fold(f64::MIN, f64::max)
}

#[test]
fn a_jump_while_running_uphill_is_as_high_over_the_slope_as_on_the_level() {
    for (degrees, speed) in [(15.0, 8.0), (30.0, 5.0), (44.0, 2.0)] {
        for hz in RATES {
            let site = Site::ramp(Kind::Mesh, degrees, [1.0, 25.0]);
            let mut sim = Sim::new(&site, hz, [0.0; 3]);
            sim.wish([0.0, speed]).run(1.0);
            let over = |sim: &Sim| sim.at().y - site.ground(sim.at().z);
            let start = over(&sim);
            sim.hero_mut().jump();
            // It has taken that tick's rise before it jumps.
            let early = speed * f64::to_radians(degrees).tan() / hz;
            assert_abs_diff_eq!(
                highest(sim.record(0.8, over)) - start,
                0.815,
                epsilon = 0.01 + early
            );
        }
    }
}

#[test]
fn a_jump_from_a_bevel_is_hardly_higher_than_usual() {
    let bevel = Placement::turned([0.0, 0.0, 1.0], [-0.7, 0.0, 0.0]);
    let site = Site::floor(Kind::Mesh).with_placed([-2.0, -0.1, 0.0], [2.0, 0.0, 0.1], bevel);
    let mut sim = Sim::new(&site, 360.0, [0.0; 3]);
    sim.wish([0.0, 6.0]).until(1.0, |sim| sim.hero().body().ground().unwrap().normal.y < 0.9);
    // Pressed now, it would leave from the bevel.
    sim.hero_mut().jump();
    assert!(highest(sim.record(1.0, |sim| sim.at().y)) < 1.0);
}

#[test]
fn a_run_crosses_a_gap_a_little_wider_than_the_core_but_no_ledge_gets_easier() {
    on_all(&[Kind::Blocks, Kind::Mesh, Kind::Mover], |kind, hz| {
        for (gap, speed) in [(0.65, 2.0), (0.7, 4.0), (0.9, 8.0)] {
            let site = Site::empty(kind)
                .cell([1.0, 1.0, 0.05])
                .with([-2.0, -3.0, -2.0], [2.0, 0.0, 2.0])
                .with([-2.0, -3.0, 2.0 + gap], [2.0, 0.0, 9.0]);
            let mut sim = Sim::new(&site, hz, [0.0; 3]);
            sim.wish([0.0, speed]).watch(4.0 / speed, |sim| {
                assert_abs_diff_eq!(sim.moved.z, speed / hz, epsilon = 1e-9);
            });
            assert_abs_diff_eq!(sim.at().y, SKIN, epsilon = 1e-6);
        }
        let site =
            Site::floor(kind).cell([1.0, 0.05, 1.0]).with([-2.0, 0.0, 1.0], [2.0, 0.85, 3.0]);
        let mut sim = Sim::new(&site, hz, [0.0, 0.0, 0.6]);
        sim.hero_mut().jump();
        sim.wish([0.0, 2.0]).run(1.2);
        assert!(sim.at().y < 0.01);
    });
}

#[test]
fn a_cut_jump_is_as_high_over_a_lift_as_over_a_floor() {
    for (hz, delay) in RATES.into_iter().flat_map(|hz| [(hz, 0.0), (hz, 0.1)]) {
        let hop = |speed: f64| {
            let mut sim = on_deck([0.0, speed, 0.0], hz);
            let over = |sim: &Sim| {
                sim.at().y - sim.world.movers().next().unwrap().1.placement().translation.y
            };
            sim.hero_mut().jump();
            sim.run(delay);
            sim.hero_mut().release_jump();
            highest(sim.record(0.8, over))
        };
        for speed in [-6.0, -3.0, 3.0] {
            assert_abs_diff_eq!(hop(speed), hop(0.0), epsilon = 1e-6);
        }
    }
}

#[test]
fn a_ceiling_that_comes_down_gives_a_body_its_speed() {
    for (hz, launch) in RATES.into_iter().flat_map(|hz| [(hz, 7.0), (hz, 0.0)]) {
        for speed in [3.0, 8.0] {
            let mut world = World::new(Level::default());
            let roof =
                world.add_mover(slab([-2.0, 2.1, -2.0], [2.0, 2.3, 2.0], [0.0, -speed, 0.0]));
            let mut sim = Sim::in_world(world, hz, [0.0; 3]);
            sim.hero_mut().launch([0.0, launch, 0.0]).unwrap();
            sim.until(0.3, |sim| sim.count(EventKind::HitCeiling) == 1);
            sim.run(0.4);
            let gap = sim.world.mover(roof).unwrap().object().bounds().min.y
                - sim.hero().body().core().max.y;
            let hits = sim.count(EventKind::HitCeiling);
            assert!(
                gap > 0.75 && hits == 1,
                "{gap} and {hits} hits at {hz} Hz, {speed} m/s, {launch}"
            );
        }
    }
}

#[test]
fn a_head_that_starts_in_a_sloped_roof_comes_out_along_the_floor() {
    for (degrees, depth) in [(10.0f64, 0.01), (25.0, 0.1), (45.0, 0.01), (70.0, 0.2)] {
        for yaw in [0.0, 30.0] {
            let roof =
                Placement::turned([0.0, 1.8 - depth, -0.3], [-degrees.to_radians(), 0.0, 0.0]);
            let site =
                Site::floor(Kind::Mesh).with_placed([-4.0, 0.0, -1.5], [4.0, 0.001, 6.0], roof);
            let sim = Sim::new(&site.yawed(yaw * depth), 60.0, [0.0; 3]);
            assert!(sim.count(EventKind::Stuck) == 0 && sim.grounded(), "{degrees}°");
        }
    }
}

#[test]
fn those_who_stand_on_a_rider_ride_too() {
    for velocity in [[1.0, 0.0, 0.0], [0.0, 2.0, -6.0], [3.0, -2.0, 0.0]] {
        for hz in RATES {
            let mut sim = on_deck([0.0; 3], hz);
            let tower = [2.0, 1.0].map(|level| {
                let at = sim.at() + DVec3::Y * level * (1.8 + SKIN);
                (sim.world.spawn(plain_def(), at).unwrap(), level)
            });
            sim.run(0.5);
            let deck = sim.world.movers().next().unwrap().0;
            sim.world.mover_mut(deck).unwrap().set_velocity(velocity, [0.0; 3]).unwrap();
            sim.run(1.0);
            let offsets = |sim: &Sim| tower.map(|(id, _)| sim.world[id].position() - sim.at());
            let before = offsets(&sim);
            sim.run(1.0);
            sim.world[tower[0].0].jump();
            sim.run(1.0);
            for ((before, after), (_, level)) in before.into_iter().zip(offsets(&sim)).zip(tower) {
                assert_abs_diff_eq!(after, before, epsilon = 1e-6);
                assert_abs_diff_eq!(after.y, level * 1.801, epsilon = 1e-3);
            }
        }
    }
}

#[test]
fn a_mover_pushes_a_line_or_a_block_of_a_hundred_without_crushing_them() {
    for (across, stagger) in [(1, 0.0), (10, 0.0), (10, 0.3)] {
        let mut world = World::new(Level::default());
        world
            .level_mut()
            .add_object(Object::cuboid([-9.0, -1.0, -9.0], [19.0, 0.0, 90.0]).unwrap());
        let pusher = world.add_mover(slab([-1.0, 0.0, -1.31], [8.0, 2.0, -0.31], [0.0, 0.0, 2.0]));
        for index in 0..100 {
            let (row, column) = (index / across, f64::from(index % across));
            let x = column * 0.603 + stagger * f64::from(row % 2);
            world.spawn(plain_def(), [x, 0.0, f64::from(row) * 0.603]).unwrap();
        }
        for _ in 0..30 {
            world.tick(1.0 / 60.0).unwrap();
            assert!(world.events().all(|(_, event)| event.kind() != EventKind::Crushed));
        }
        assert_abs_diff_eq!(
            world.mover(pusher).unwrap().placement().translation.z,
            1.0,
            epsilon = 1e-9
        );
        assert_apart(&world);
    }
}

#[test]
fn a_jump_in_a_tick_of_no_time_keeps_the_platforms_velocity() {
    let mut sim = on_deck([10.0, 0.0, 0.0], 60.0);
    sim.world.tick(0.0).unwrap();
    assert_abs_diff_eq!(sim.hero().body().velocity().x, 10.0, epsilon = 1e-6);
    sim.hero_mut().jump();
    sim.world.tick(0.0).unwrap();
    sim.run(1.2);
    let deck = sim.world.movers().next().unwrap().1.placement().translation;
    assert!(sim.grounded() && sim.at().distance(deck) < 0.2, "{}", sim.at() - deck);
}

#[test]
fn a_core_grows_only_where_there_is_room() {
    let site = Site::floor(Kind::Blocks).with([-2.0, 2.0, -2.0], [2.0, 3.0, 2.0]);
    let mut sim = Sim::new(&site, 60.0, [0.0; 3]).tuned(|body| body.stand.height = 2.5);
    sim.wish([0.0, 2.0]).watch(2.0, |sim| {
        let core = sim.hero().body().core();
        assert_abs_diff_eq!(
            core.size().y,
            if core.min.z > 2.0 + 2.0 * SKIN { 2.5 } else { 1.8 },
            epsilon = 1e-9
        );
        assert_abs_diff_eq!(sim.moved.z, 2.0 / 60.0, epsilon = 1e-9);
    });
    assert_eq!((sim.count(EventKind::Stuck), sim.count(EventKind::StanceBlocked)), (0, 1));
}

#[test]
fn three_hundred_who_are_spawned_on_one_point_part_in_a_tick() {
    let corner = Site::floor(Kind::Blocks)
        .with([-2.0, 0.0, -2.0], [-1.0, 3.0, 20.0])
        .with([-2.0, 0.0, -2.0], [20.0, 3.0, -1.0]);
    for site in [Site::floor(Kind::Blocks), corner] {
        let (mut world, def) = (site.build(), CharacterDef::mannequin());
        let ids: Vec<CharacterId> =
            (0..300).map(|_| world.spawn(&def, [0.0; 3]).unwrap()).collect();
        world.tick(1.0 / 60.0).unwrap();
        assert_apart(&world);
        for body in ids.into_iter().map(|id| world[id].body()) {
            assert!(
                body.is_grounded()
                    && !site.overlaps(&body.core())
                    && body.position().length() < 13.0
            );
        }
    }
}

#[test]
fn pressing_on_a_wall_or_a_mover_is_a_steady_contact() {
    for (hz, limbs) in RATES.into_iter().flat_map(|hz| [(hz, false), (hz, true)]) {
        for (retreat, wish) in
            [(0.0, [0.0, 4.0]), (0.0, [4.0, 0.2]), (0.5, [0.0, 2.0]), (-0.5, [1.0, 2.0])]
        {
            let mut world = Site::floor(Kind::Blocks).build();
            world.add_mover(slab([-30.0, 0.0, 1.0], [30.0, 3.0, 2.0], [0.0, 0.0, retreat]));
            let mut sim = Sim::in_world(world, hz, [-20.0, 0.0, 0.6]).tuned(|body| {
                (body.limb_push, body.acceleration) = (limbs, 30.0);
            });
            sim.wish(wish).run(1.0);
            sim.watch(2.0, |sim| {
                assert!(sim.hero().body().wall().is_some(), "{wish:?} at {hz} Hz")
            });
        }
    }
}

#[test]
fn on_a_slope_a_punch_pushes_back_one_who_is_within_a_skin_of_the_wall() {
    let slope = [[-4.0, -0.4, -4.0], [4.0, -0.4, -4.0], [0.0, 0.8, 8.0]];
    let mut level = Level::default();
    level.add_object(Mesh::new(&slope, &[[0, 2, 1]]).unwrap());
    level.add_object(Object::cuboid([-4.0, -1.0, -2.0], [4.0, 3.0, 0.0]).unwrap());
    let (def, mut world) = (CharacterDef::mannequin(), World::new(level));
    let hero = world.spawn(&def, [0.0, 0.06, 0.25 + 0.8 * SKIN]).unwrap();
    world[hero].set_facing(std::f64::consts::PI).unwrap();
    (0..12).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    world[hero].play(def.rig().find_clip("Punch").unwrap()).unwrap();
    (0..48).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    assert!(world[hero].position().z > 0.5, "{}", world[hero].position());
}

#[test]
fn a_wall_of_bricks_is_not_climbed_by_several_edges_in_one_tick() {
    let text = r#"
hz = 30
seconds = 2
level.mesh = [{ min = [-4, -1, -4], max = [4, 0, 4] }, { min = [-4, 0, 1], max = [4, 0.28, 4] }, { min = [-4, 0, 1.003], max = [4, 0.56, 4] }, { min = [-4, 0, 1.006], max = [4, 0.84, 4] }]
[[character]]
limb_push = false
input = [{ move = [0, 0.5] }]
[[expect]]
invariants = true
"#;
    surefoot::scenario::Loader::default().parse(text).unwrap().assert_passes();
}

#[test]
fn a_body_in_many_layers_of_an_oblique_wall_comes_straight_out() {
    let layers = (0..12).map(|layer| 0.1 + 0.01 * f64::from(layer));
    let wall = |site: Site, face| site.with([-9.0, 0.0, face], [9.0, 3.0, 2.0]);
    let site = layers.fold(Site::floor(Kind::Mover), wall).yawed(20.0);
    let way = Sim::new(&site, 60.0, [0.0, 0.01, 0.0]).at();
    assert_abs_diff_eq!((way.x / way.z).atan().to_degrees(), 20.0, epsilon = 0.1);
}

#[test]
fn a_body_with_a_low_step_falls_down_a_drop_of_twice_that() {
    for (drop, landings) in [(0.08, 0), (0.18, 1)] {
        let site = Site::floor(Kind::Mesh).with([-5.0, 0.0, -5.0], [5.0, drop, 1.0]);
        let mut sim = Sim::new(&site, 60.0, [0.0, drop, 0.0]).tuned(|it| it.step_height = 0.09);
        sim.wish([0.0, 1.0]).run(2.0);
        assert_eq!(sim.count(EventKind::Landed), landings, "{drop} m");
    }
}
