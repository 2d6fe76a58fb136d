//! Walking: walls, seams, steps and corners.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use surefoot::EventKind;
use surefoot::collision::SKIN;
use surefoot::glam::{DVec2, DVec3, Vec3Swizzles};

use crate::support::{Kind, Sim, Site, on_all, spread};

pub const FAR: [DVec3; 3] = [DVec3::ZERO, DVec3::new(1e3, 1e3, -1e3), DVec3::new(-1e4, -1e4, 1e4)];

pub fn wall_at_x(kind: Kind) -> Site {
    Site::floor(kind).with([1.0, 0.0, -30.0], [2.0, 8.0, 30.0])
}

#[test]
fn sliding_keeps_the_speed_along_a_wall() {
    on_all(Kind::ALL, |kind, hz| {
        for origin in FAR {
            for degrees in [5.0f64, 30.0, 60.0, 85.0] {
                let (sin, cos) = degrees.to_radians().sin_cos();
                let mut sim = Sim::new(&wall_at_x(kind).moved(origin), hz, origin + DVec3::X * 0.5);
                sim.wish([4.0 * sin, 4.0 * cos]).watch(2.0, |sim| {
                    assert_relative_eq!(sim.moved.z * hz, 4.0 * cos, max_relative = 1e-6);
                    assert!(sim.grounded());
                });
                assert_abs_diff_eq!(sim.at().x - origin.x, 0.7 - SKIN, epsilon = 1e-6);
                assert_abs_diff_eq!(
                    sim.hero().body().velocity(),
                    DVec3::Z * 4.0 * cos,
                    epsilon = 1e-6
                );
                assert_abs_diff_eq!(
                    sim.hero().body().wall().unwrap().normal,
                    DVec3::NEG_X,
                    epsilon = 1e-6
                );
            }
        }
    });
}

#[test]
fn pressing_into_a_wall_does_not_slow_a_fall() {
    on_all(Kind::ALL, |kind, hz| {
        let mut sim = Sim::new(&wall_at_x(kind), hz, [0.6, 5.0, 0.0]);
        let seconds = sim.dt + sim.wish([4.0, 0.3]).until(2.0, Sim::grounded);
        assert_abs_diff_eq!(seconds, (2.0 * 5.0 / 9.81f64).sqrt(), epsilon = sim.dt);
        assert_abs_diff_eq!(sim.at().y, SKIN, epsilon = 1e-6);
    });
}

#[test]
fn seams_cost_no_distance() {
    on_all(Kind::ALL, |kind, hz| {
        for origin in FAR {
            let cubes =
                (-1..52).map(f64::from).fold(Site::empty(kind).cell([1.0; 3]), |site, z| {
                    let site = site
                        .with([-1.0, -1.0, z], [0.0, 0.0, z + 1.0])
                        .with([0.0, -1.0, z], [1.0, 0.0, z + 1.0]);
                    site.with([1.0, 0.0, z], [2.0, 1.0, z + 1.0])
                        .with([1.0, 1.0, z], [2.0, 2.0, z + 1.0])
                });
            let mut sim = Sim::new(&cubes.moved(origin), hz, origin);
            let start = sim.at();
            sim.watch(1.0, |sim| assert!(sim.grounded() && sim.at().distance(start) < 1e-9));
            let heights = sim.wish([1.0, 5.0]).record(10.0, |sim| {
                assert!(sim.grounded());
                sim.at().y
            });
            assert!(spread(heights) < 1e-6);
            assert_abs_diff_eq!(sim.at().z - origin.z, 50.0, epsilon = 1e-6);
        }
    });
}

#[test]
fn heavy_gravity_causes_no_jitter() {
    on_all(Kind::ALL, |kind, hz| {
        for origin in FAR {
            let mut sim = Sim::new(&Site::floor(kind).moved(origin), hz, origin)
                .tuned(|body| body.gravity = 30.0);
            for tick in 0..10_000 {
                let velocity = DVec2::new(0.6, 0.8) * if tick / 50 % 2 == 0 { 9.0 } else { -9.0 };
                sim.wish(velocity).tick();
                assert_abs_diff_eq!(
                    sim.moved,
                    DVec3::new(velocity.x, 0.0, velocity.y) / hz,
                    epsilon = 1e-8
                );
                assert!(sim.grounded());
            }
        }
    });
}

fn riser(kind: Kind, height: f64) -> Site {
    Site::floor(kind).cell([1.0, 0.01, 1.0]).with([-30.0, 0.0, 1.0], [30.0, height, 30.0])
}

#[test]
fn risers_up_to_the_step_height_are_climbed_at_the_same_speed() {
    on_all(Kind::ALL, |kind, hz| {
        for height in [0.05, 0.29, 0.31] {
            let start = Sim::new(&riser(kind, height), hz, [0.0, 0.0, 0.68]);
            for (speed, degrees) in [0.1, 1.0, 8.0]
                .into_iter()
                .flat_map(|speed| [0.0f64, 45.0, 80.0].map(|angle| (speed, angle)))
            {
                let velocity =
                    DVec2::new(degrees.to_radians().sin(), degrees.to_radians().cos()) * speed;
                let mut sim = start.clone();
                sim.wish(velocity).watch(2.0, |sim| {
                    assert!(sim.grounded());
                    assert_abs_diff_eq!(sim.moved.x, velocity.x / hz, epsilon = 1e-9);
                    assert!(
                        height > 0.3 || (sim.moved.z - velocity.y / hz).abs() < 1e-9,
                        "{height} {velocity}"
                    );
                });
                let floor = if height < 0.3 { height } else { 0.0 };
                assert_abs_diff_eq!(sim.at().y, floor + SKIN, epsilon = 1e-6);
            }
        }
    });
}

#[test]
fn a_step_needs_headroom_for_itself_and_no_more() {
    on_all(Kind::ALL, |kind, hz| {
        for (step, roof, passes) in [(0.25, 2.0, false), (0.25, 2.06, true), (0.05, 1.86, true)] {
            for roof_start in [-3.0, 1.0] {
                let site = riser(kind, step).with([-3.0, roof, roof_start], [3.0, 3.0, 5.0]);
                let mut sim = Sim::new(&site, hz, [0.0; 3]);
                sim.wish([0.0, 1.0]).run(2.0);
                assert_abs_diff_eq!(
                    sim.at().z,
                    if passes { 2.0 } else { 0.7 - SKIN },
                    epsilon = 1e-6
                );
            }
        }
    });
}

#[test]
fn stairs_are_walked_up_and_down_without_leaving_them() {
    on_all(Kind::ALL, |kind, hz| {
        // The wall is there to press into on the way.
        let site = Site::floor(kind)
            .cell([0.5, 0.1, 0.1])
            .stairs(1.0, 10, 0.3, 0.3)
            .with([0.5, 0.0, -5.0], [1.0, 6.0, 14.0]);
        for (sideways, speed) in [(0.0, 1.0), (0.0, 8.0), (2.0, 4.0)] {
            let mut sim = Sim::new(&site, hz, [0.0; 3]);
            for (forward, floor) in [(speed, 3.0), (-speed, 0.0)] {
                sim.wish([sideways, forward]).watch(8.0 / speed, |sim| {
                    assert!(sim.grounded());
                    assert_abs_diff_eq!(sim.moved.z, forward / hz, epsilon = 1e-9);
                });
                assert_abs_diff_eq!(sim.at().y, floor + SKIN, epsilon = 1e-6);
            }
            assert_eq!(sim.count(EventKind::Landed), 0);
        }
    });
}

#[test]
fn a_drop_deeper_than_a_step_is_a_fall() {
    on_all(Kind::ALL, |kind, hz| {
        let mut sim = Sim::new(&riser(kind, 0.31), hz, [0.0, 0.31, 1.0]);
        sim.wish([0.0, -1.0]).run(1.0);
        assert_eq!(sim.count(EventKind::Landed), 1);
    });
}

#[test]
fn only_a_grounded_body_steps_up() {
    on_all(Kind::ALL, |kind, hz| {
        // The jump reaches 0.815, which is within a step of the top.
        let mut sim = Sim::new(&riser(kind, 1.0), hz, [0.0, 0.0, 0.6]);
        sim.wish([0.0, 2.0]).hero_mut().jump();
        sim.watch(1.5, |sim| assert!(sim.at().z < 0.7));
    });
}

/// Presses toward +Z until the body is in the corner, and then jumps.
pub fn assert_still_in_corner(site: &Site, hz: f64, wish: DVec2) {
    let mut sim = Sim::new(site, hz, [0.0; 3]);
    sim.wish(wish).run(6.0);
    sim.watch(1.0, |sim| assert!(sim.moved.length() < 1e-9 && sim.grounded(), "{}", sim.moved));
    assert_abs_diff_eq!(sim.hero().body().velocity(), DVec3::ZERO, epsilon = 1e-9);
    let corner = sim.at();
    sim.hero_mut().jump();
    let heights = sim.record(1.0, |sim| {
        assert_abs_diff_eq!(sim.at().xz(), corner.xz(), epsilon = 1e-6);
        sim.at().y
    });
    assert_abs_diff_eq!(spread(heights), 0.815, epsilon = 0.005);
}

#[test]
fn a_square_corner_and_a_narrow_gap_hold_the_body_still() {
    on_all(Kind::ALL, |kind, hz| {
        let corner = wall_at_x(kind).with([-30.0, 0.0, 2.0], [1.0, 3.0, 3.0]);
        assert_still_in_corner(&corner, hz, DVec2::new(1.0, 3.0));
        let gap =
            Site::empty(kind).cell([0.01, 1.0, 1.0]).with([-1.0, -1.0, -1.0], [1.0, 0.0, 4.0]);
        let gap =
            gap.with([-1.0, 0.0, 2.0], [-0.3, 3.0, 4.0]).with([0.29, 0.0, 2.0], [1.0, 3.0, 4.0]);
        assert_still_in_corner(&gap, hz, DVec2::new(0.0, 3.0));
    });
}

#[test]
fn a_body_spawned_in_a_block_depenetrates_by_the_shortest_way() {
    on_all(Kind::ALL, |kind, hz| {
        for (at, free) in
            [([0.0, -0.1, 0.0], 0.0), ([0.8, 0.0, 0.0], 0.7 - SKIN), ([0.8, -0.1, 0.0], 0.7 - SKIN)]
        {
            let mut sim = Sim::new(&wall_at_x(kind), hz, at);
            assert_abs_diff_eq!(sim.at(), DVec3::new(free, SKIN, 0.0), epsilon = 1e-6);
            sim.wish([0.0, 1.0]).run(1.0);
            assert_abs_diff_eq!(sim.at().z, 1.0, epsilon = 1e-6);
            assert_eq!(sim.events, []);
        }
    });
}

#[test]
fn a_body_inside_rock_is_reported_once_and_freed_by_digging() {
    let mut sim = Sim::new(
        &Site::floor(Kind::Blocks).with([-5.0, 0.0, -5.0], [5.0, 5.0, 5.0]),
        60.0,
        [0.0, 1.0, 0.0],
    );
    sim.wish([1.0, 0.0]).run(1.0);
    assert_eq!((sim.count(EventKind::Stuck), sim.at()), (1, DVec3::Y));

    sim.world.level_mut().blocks_mut().clear([-5.0, 0.0, -5.0], [5.0, 5.0, 5.0]).unwrap();
    sim.site = Site::floor(Kind::Blocks);
    sim.run(1.0);
    assert!(sim.grounded() && sim.at().x > 0.99);
}

#[test]
fn acceleration_and_air_control_limit_the_change_of_velocity() {
    let limited = |body: &mut surefoot::body::BodySettings| {
        (body.acceleration, body.air_acceleration) = (8.0, 2.0)
    };
    let mut sim = Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]).tuned(limited);
    sim.wish([0.0, 4.0]).run(0.25);
    assert_abs_diff_eq!(sim.hero().body().velocity().z, 2.0, epsilon = 1e-9);
    sim.wish([0.0, 2.0]).hero_mut().jump();
    sim.tick();
    sim.wish([0.0, 0.0]).run(0.5);
    assert_abs_diff_eq!(sim.hero().body().velocity().z, 1.0, epsilon = 1e-9);
}

#[test]
fn a_sprint_of_several_stairs_a_tick_keeps_to_them() {
    on_all(Kind::ALL, |kind, hz| {
        let mut sim = Sim::new(&Site::floor(kind).stairs(0.0, 12, 0.25, 0.25), hz, [0.0, 3.0, 4.0]);
        sim.wish([0.0, -25.0]).watch(0.3, |sim| assert!(sim.grounded(), "at {}", sim.at()));
        assert_abs_diff_eq!(sim.at().y, SKIN, epsilon = 1e-6);
    });
}

#[test]
fn a_body_with_no_room_on_its_own_side_of_a_thin_wall_does_not_come_out_on_the_other() {
    let site = Site::floor(Kind::Mover).with([-9.0, 0.0, -9.0], [-0.4, 9.0, 9.0]);
    let mut sim = Sim::new(&site.with([0.05, 0.0, -9.0], [0.06, 9.0, 9.0]), 60.0, [0.0; 3]);
    sim.run(0.5);
    assert!(sim.hero().body().is_stuck() && sim.at().x == 0.0);
}
