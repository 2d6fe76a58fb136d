//! Lifts, turntables, doors and crushers.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use approx::assert_abs_diff_eq;
use surefoot::collision::{Aabb, Mover, Object, OnCrush, Owner, Path, Placement, Repeat, SKIN};
use surefoot::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use surefoot::{Event, EventKind};

use crate::support::{Kind, RATES, Sim, Site, assert_error, mesh_of, on_all, plain_def, spread};

/// A mover is a box or a mesh.
const FORMS: &[Kind] = &[Kind::Mover, Kind::Mesh];
const STILL: [f64; 3] = [0.0; 3];

pub struct Part {
    bounds: Aabb,
    mover: Mover,
}

impl Part {
    pub fn new(form: Kind, min: [f64; 3], max: [f64; 3], at: impl Into<Placement>) -> Self {
        let bounds = Aabb::new(min, max);
        let object = match form {
            Kind::Mesh => mesh_of(&[(bounds, Placement::default())]).into(),
            _ => Object::cuboid(min, max).unwrap(),
        };
        Self { bounds, mover: Mover::new(object.placed(at).unwrap()) }
    }

    pub fn platform(form: Kind) -> Self {
        Self::new(form, [-4.0, -0.5, -4.0], [4.0, 0.0, 4.0], STILL)
    }

    pub fn moving(mut self, linear: [f64; 3], spin: [f64; 3]) -> Self {
        self.mover.set_velocity(linear, spin).unwrap();
        self
    }

    fn on_crush(self, rule: OnCrush) -> Self {
        Self { mover: self.mover.on_crush(rule), ..self }
    }

    pub fn sim(self, site: &Site, hz: f64, at: impl Into<DVec3>) -> Sim {
        Sim::among(site, vec![(self.bounds, self.mover)], hz, at)
    }
}

fn void() -> Site {
    Site::empty(Kind::Blocks)
}

fn floor() -> Site {
    Site::empty(Kind::Blocks).cell([1.0; 3]).with([-99.0, -1.0, -99.0], [99.0, 0.0, 99.0])
}

#[test]
fn a_rider_keeps_its_gap_on_a_lift() {
    on_all(FORMS, |form, hz| {
        let mut sim = Part::platform(form).sim(&void(), hz, [1.0, 0.0, 1.0]);
        for tick in 1..=64 * hz as u32 {
            let time = f64::from(tick) / hz;
            let zigzag = 20.0 * (time % 0.4 - 0.2).abs();
            let y = if time < 60.0 { 2.0 * (2.0 * time).sin() } else { zigzag };
            sim.mover_mut(0).move_to([0.0, y, 0.0]).unwrap();
            sim.tick();
            assert!(sim.grounded());
            assert_abs_diff_eq!(sim.at(), DVec3::new(1.0, y + SKIN, 1.0), epsilon = 1e-6);
        }
        assert_eq!(sim.events, []);
    });
}

#[test]
fn a_turntable_carries_a_rider_round_and_turns_it() {
    on_all(FORMS, |form, hz| {
        // In the second, it is flush with a floor that lies under it too.
        for site in [void(), floor()] {
            let table = Part::platform(form).moving(STILL, [0.0, FRAC_PI_2, 0.0]);
            let (mut sim, mut angle) = (table.sim(&site, hz, [0.0, 0.0, 3.0]), 0.0);
            sim.watch(60.0, |sim| {
                angle += FRAC_PI_2 / hz;
                let due = DVec2::new(angle.sin(), angle.cos());
                assert_abs_diff_eq!(sim.at().xz(), due * 3.0, epsilon = 1e-6);
                assert_abs_diff_eq!(
                    DVec2::from(sim.hero().facing().sin_cos()),
                    due,
                    epsilon = 1e-6
                );
            });
            assert_abs_diff_eq!(
                sim.hero().body().velocity().length(),
                3.0 * FRAC_PI_2,
                epsilon = 1e-3
            );
        }
    });
}

#[test]
fn a_rider_stays_on_a_tilting_platform_until_it_is_too_steep() {
    on_all(FORMS, |form, hz| {
        let deck = Part::platform(form).moving([1.0, 0.5, 0.0], [0.2, 0.3, 0.1]);
        let mut sim = deck.sim(&void(), hz, [1.0, 0.0, -1.0]);
        sim.until(9.0, |sim| {
            let deck = sim.mover(0);
            let own = deck.affine().inverse().transform_point3(sim.at());
            let is_steep = (deck.rotation * DVec3::Y).y < 45.1f64.to_radians().cos();
            assert!(
                is_steep || sim.grounded() && own.xz().distance(DVec2::new(1.0, -1.0)) < 0.25,
                "{own}"
            );
            is_steep
        });
        sim.run(0.3);
        assert!(!sim.grounded());
    });
}

#[test]
fn a_wall_pushes_at_any_speed() {
    on_all(FORMS, |form, hz| {
        for (speed, wish) in
            [0.001, 2.0, 30.0].into_iter().flat_map(|speed| [(speed, 0.0), (speed, -5.0)])
        {
            let wall = Part::new(form, [-0.02, 0.0, -3.0], [0.0, 3.0, 3.0], [-0.3015, 0.0, 0.0]);
            let mut sim = wall.moving([speed, 0.0, 0.0], STILL).sim(&floor(), hz, STILL);
            sim.wish([wish, 0.0]).run(0.6);
            sim.watch(2.0, |sim| {
                assert_abs_diff_eq!(
                    sim.at(),
                    sim.mover(0).translation + DVec3::new(0.3 + SKIN, SKIN, 0.0),
                    epsilon = 1e-7
                );
                assert_abs_diff_eq!(sim.moved.x * hz, speed, epsilon = 1e-6);
            });
            assert_eq!(sim.events, []);
        }
    });
}

#[test]
fn a_tilted_or_upside_down_door_pushes_like_an_upright_one() {
    on_all(FORMS, |form, hz| {
        for (lean, roll) in [(0.0, 0.0), (0.0, PI), (0.5, 0.0), (-0.5, PI), (1.0, 0.3), (-0.7, 2.0)]
        {
            for wish in [0.0, -3.0] {
                let rotation = DQuat::from_rotation_x(lean) * DQuat::from_rotation_z(roll);
                // The box is far from the door's origin, as that of a body is from its position.
                let at = DVec3::new(0.0, 1.0, -3.0) - rotation * DVec3::Y * 5.0;
                let door = Part::new(
                    form,
                    [-5.0, 0.0, -0.05],
                    [5.0, 10.0, 0.05],
                    Placement::new(at, rotation),
                );
                let mut sim = door.moving([0.0, 0.0, 3.0], STILL).sim(&floor(), hz, STILL);
                sim.wish([0.0, wish]).run(3.0);
                assert!(
                    sim.at().z > 5.0 && sim.at().x.abs() < 1e-6 && sim.grounded(),
                    "{}",
                    sim.at()
                );
                assert_eq!(sim.events, []);
            }
        }
    });
}

#[test]
fn a_swinging_door_keeps_a_body_on_its_leading_side() {
    on_all(FORMS, |form, hz| {
        for (spin, roll, wish) in
            [(0.01, 0.0, 0.0), (1.0, 0.0, 0.0), (1.0, PI, 2.0), (15.0, 0.0, 0.0), (15.0, PI, 2.0)]
        {
            let hinge = Placement::turned([0.0, 1.0, 0.0], [roll, 0.0, 0.0]);
            let door = Part::new(form, [0.0, -2.0, -0.02], [9.0, 2.0, 0.02], hinge);
            let mut sim = door.moving(STILL, [0.0, -spin, 0.0]).sim(&floor(), hz, [2.0, 0.0, 0.33]);
            let mut angle = 0.0;
            while angle < (3.0 * spin).min(3.0) {
                let leading = DVec2::from_angle(angle).perp();
                sim.wish(-leading * wish).tick();
                angle += spin / hz;
                assert!(sim.at().xz().dot(DVec2::from_angle(angle).perp()) > 0.3 && sim.grounded());
            }
            assert_abs_diff_eq!(
                sim.mover(0).rotation * DVec3::X,
                DVec3::new(angle.cos(), 0.0, angle.sin()),
                epsilon = 1e-9
            );
            assert_eq!(sim.events, []);
        }
    });
}

#[test]
fn a_mover_at_rest_is_walked_like_the_level() {
    for hz in RATES {
        let path = |kind| {
            let site =
                Site::floor(kind).stairs(1.0, 4, 0.25, 0.5).with([1.0, 0.0, -5.0], [2.0, 4.0, 5.0]);
            let mut sim = Sim::new(&site, hz, STILL);
            let mut path = sim.wish([1.0, 2.0]).record(2.0, Sim::at);
            sim.hero_mut().jump();
            path.extend(sim.wish([0.5, -3.0]).record(2.0, Sim::at));
            path
        };
        for (fixed, moving) in path(Kind::Blocks).into_iter().zip(path(Kind::Mover)) {
            assert_abs_diff_eq!(fixed, moving, epsilon = 1e-9);
        }
    }
}

#[test]
fn a_platforms_velocity_is_inherited_once() {
    on_all(FORMS, |form, hz| {
        let raft = Part::new(form, [-1.0, -0.2, -1.0], [1.0, 0.0, 1.0], [0.0, 2.0, 0.0]);
        let mut sim = raft.moving([3.0, 0.0, 0.0], STILL).sim(&floor(), hz, [0.0, 2.0, 0.0]);
        sim = sim.tuned(|body| body.acceleration = 20.0);
        sim.wish([0.0, 2.0]).run(0.2);
        sim.until(2.0, |sim| {
            assert_abs_diff_eq!(sim.moved.xz() * hz, DVec2::new(3.0, 2.0), epsilon = 1e-6);
            assert_abs_diff_eq!(
                sim.hero().body().velocity().xz(),
                DVec2::new(3.0, 2.0),
                epsilon = 1e-6
            );
            sim.at().y < 0.01
        });
        let mut speed = 3.0;
        sim.watch(1.0, |sim| {
            let before = std::mem::replace(&mut speed, sim.moved.x * hz);
            assert!((-1e-6..20.0 / hz + 1e-6).contains(&(before - speed)));
        });
        assert_abs_diff_eq!(speed, 0.0, epsilon = 1e-9);
    });
}

#[test]
fn a_jump_on_a_platform_comes_down_where_it_began() {
    on_all(FORMS, |form, hz| {
        for rise in [0.0, 3.0, 8.0, -6.0] {
            let mut sim =
                Part::platform(form).moving([5.0, rise, 0.0], STILL).sim(&void(), hz, STILL);
            sim = sim.tuned(|body| body.acceleration = 20.0);
            sim.run(0.5);
            sim.hero_mut().jump();
            let heights = sim.record(1.5, |sim| {
                let own = sim.at() - sim.mover(0).translation;
                assert_abs_diff_eq!(own.xz(), DVec2::ZERO, epsilon = 1e-6);
                own.y
            });
            assert_abs_diff_eq!(spread(heights), 0.815, epsilon = 0.005);
            assert!(sim.grounded() && sim.count(EventKind::Landed) == 1);
        }
    });
}

#[test]
fn a_platform_does_not_push_a_body_that_walks_off_its_front() {
    on_all(FORMS, |form, hz| {
        let mut sim =
            Part::platform(form).moving([0.0, 0.0, 8.0], STILL).sim(&void(), hz, [0.0, 0.0, 3.0]);
        sim.wish([0.0, 1.5])
            .watch(1.5, |sim| assert_abs_diff_eq!(sim.moved.z * hz, 9.5, epsilon = 1e-6));
        assert!(!sim.grounded());
    });
}

fn ceiling(form: Kind, speed: f64) -> Part {
    Part::new(form, [-2.0, 0.0, -2.0], [2.0, 0.5, 2.0], [0.0, 1.802 + speed / 2.0, 0.0])
        .moving([0.0, -speed, 0.0], STILL)
}

#[test]
fn a_ceiling_stops_on_a_body_until_it_has_left() {
    on_all(FORMS, |form, hz| {
        for (kind, speed) in Kind::ALL.iter().zip([0.001, 1.0, 30.0, 2.0]) {
            let mut sim = ceiling(form, speed).sim(&Site::floor(*kind), hz, STILL);
            sim.run(1.5);
            assert_eq!(sim.events, [Event::Crushed(sim.movers[0].0)]);
            assert_abs_diff_eq!(sim.at(), DVec3::Y * SKIN, epsilon = 1e-9);
            assert_abs_diff_eq!(sim.mover(0).translation.y, 1.8 + 2.0 * SKIN, epsilon = SKIN / 2.0);
            sim.wish([0.0, 2.0]).run(2.0);
            assert!(sim.at().z > 3.99 && sim.mover(0).translation.y < 1.802 - speed / 2.0);
            assert_eq!(sim.count(EventKind::Crushed), 1);
        }
    });
}

#[test]
fn a_crusher_reverses_or_goes_on_by_its_setting() {
    on_all(FORMS, |form, hz| {
        let mut sim = ceiling(form, 2.0).on_crush(OnCrush::Reverse).sim(&floor(), hz, STILL);
        sim.run(1.5);
        assert_abs_diff_eq!(sim.mover(0).translation.y, 3.8, epsilon = 2.1 / hz);
        assert_eq!(sim.count(EventKind::Crushed), 1);

        let mut sim = ceiling(form, 2.0).on_crush(OnCrush::GoOn).sim(&floor(), hz, STILL);
        let (id, _) = sim.movers.remove(0);
        sim.watch(3.0, |sim| assert_abs_diff_eq!(sim.at(), DVec3::Y * SKIN, epsilon = 1e-9));
        assert_abs_diff_eq!(
            sim.world.mover(id).unwrap().placement().translation.y,
            -3.198,
            epsilon = 1e-6
        );
        assert_eq!(sim.events, [Event::Crushed(id)]);
        // Once it has passed it is solid again.
        sim.world.mover_mut(id).unwrap().set_velocity([0.0, 2.0, 0.0], STILL).unwrap();
        sim.run(3.0);
        assert_eq!(sim.hero().body().ground().unwrap().owner, Owner::Mover(id));
    });
}

#[test]
fn a_door_that_sweeps_a_body_into_a_wall_stops() {
    on_all(FORMS, |form, hz| {
        for (&kind, spin) in Kind::ALL.iter().zip([1.0, 8.0, 0.5, 2.0]) {
            let site = Site::floor(kind).with([-5.0, 0.0, 0.0], [5.0, 3.0, 0.25]);
            let door = Part::new(form, [-0.02, 0.0, -1.5], [0.02, 2.0, 0.0], STILL);
            let mut sim = door.moving(STILL, [0.0, -spin, 0.0]).sim(&site, hz, [0.6, 0.0, -0.7]);
            sim.run(4.0);
            assert_eq!(sim.events, [Event::Crushed(sim.movers[0].0)]);
            assert!(sim.at().x < 1.5 && (sim.mover(0).rotation * DVec3::Z).z > 0.3);
        }
    });
}

#[test]
fn a_lift_stops_under_a_roof_and_an_open_wedge_slides_a_body_out() {
    on_all(FORMS, |form, hz| {
        let roof = void().with([-1.0, 3.0, -1.0], [1.0, 3.25, 1.0]);
        let mut sim = Part::platform(form).moving([0.0, 9.0, 0.0], STILL).sim(&roof, hz, STILL);
        sim.watch(1.0, |sim| assert!(sim.grounded()));
        assert_abs_diff_eq!(sim.at().y, 1.2 - SKIN, epsilon = SKIN);
        assert_eq!(sim.count(EventKind::Crushed), 1);

        let site = Site::floor(Kind::Mesh).with([1.0, 0.0, -20.0], [2.0, 3.0, 20.0]).yawed(-30.0);
        let wall = Part::new(form, [-9.0, 0.0, -1.2], [9.0, 3.0, -1.0], STILL);
        let mut sim = wall.moving([0.0, 0.0, 2.0], STILL).sim(&site, hz, STILL);
        sim.run(3.0);
        assert!(sim.at().z > 5.0 && sim.at().x < -1.0 && sim.events.is_empty(), "{}", sim.at());
    });
}

#[test]
fn a_concave_mover_holds_and_scoops_a_body() {
    for hz in RATES {
        let side = |sign: f64| {
            let placement = Placement::turned([0.0, 0.0, -1.0], [0.0, sign * 0.3, 0.0]);
            (Aabb::new([0.0, 0.0, 0.0], [0.0, 2.0, 4.0]), placement)
        };
        let mut scoop = Mover::new(mesh_of(&[side(1.0), side(-1.0)]));
        scoop.set_velocity([0.0, 0.0, 3.0], STILL).unwrap();
        let mut sim = Sim::among(&floor(), vec![(Aabb::default(), scoop)], hz, [0.2, 0.0, 2.5]);
        sim.run(2.0);
        sim.watch(1.0, |sim| assert_abs_diff_eq!(sim.moved * hz, DVec3::Z * 3.0, epsilon = 1e-3));
        assert_eq!(sim.events, []);
    }
}

#[test]
fn movers_push_and_carry_a_row_of_characters() {
    on_all(FORMS, |form, hz| {
        let site = floor().with([6.0, 0.0, -3.0], [7.0, 3.0, 3.0]);
        let wall = Part::new(form, [-1.0, 0.0, -3.0], [0.0, 3.0, 3.0], [-1.0, 0.0, 0.0]);
        let mut sim = wall.moving([4.0, 0.0, 0.0], STILL).sim(&site, hz, STILL);
        let others = [2.0, 1.0].map(|x| sim.world.spawn(plain_def(), [x, 0.0, 0.1]).unwrap());
        sim.run(2.0);
        for (id, x) in [(sim.id, 4.5), (others[1], 5.1), (others[0], 5.7)] {
            assert_abs_diff_eq!(sim.world[id].position().x, x, epsilon = 4.0 * SKIN);
        }
        assert_eq!(sim.count(EventKind::Crushed), 1);

        let mut sim = Part::platform(form).moving([20.0, 1.0, 0.0], STILL).sim(&void(), hz, STILL);
        let ahead = sim.world.spawn(plain_def(), [0.61, 0.0, 0.0]).unwrap();
        sim.run(1.0);
        assert_abs_diff_eq!(sim.at().x, 20.0, epsilon = 1e-6);
        assert_abs_diff_eq!(sim.world[ahead].position().x, 20.61, epsilon = 1e-6);
    });
}

#[test]
fn a_path_is_followed_once_in_a_loop_or_back_and_forth() {
    let out = |repeat| {
        Path::new(repeat).key(0.0, STILL, STILL).key(2.0, [4.0, 0.0, 0.0], [0.0, TAU, 0.0])
    };
    let cases = [
        (out(Repeat::Once), [1.0, 4.0, 4.0]),
        (out(Repeat::PingPong), [1.0, 3.0, 1.0]),
        (out(Repeat::PingPong).smooth(), [2.0 - 2f64.sqrt(), 2.0 + 2f64.sqrt(), 2.0 - 2f64.sqrt()]),
        (out(Repeat::Loop).key(3.0, STILL, [0.0, TAU, 0.0]), [1.0, 2.0, 3.0]),
    ];
    for (path, xs) in cases {
        let part = Part::platform(Kind::Mover);
        let mut sim =
            Part { mover: part.mover.following(path).unwrap(), ..part }.sim(&void(), 60.0, STILL);
        for (seconds, x) in [0.5, 2.0, 2.0].into_iter().zip(xs) {
            sim.run(seconds);
            assert_abs_diff_eq!(sim.at().xz(), DVec2::X * x, epsilon = 1e-6);
        }
        sim.mover_mut(0).set_path_rate(0.0).unwrap();
        sim.watch(0.5, |sim| assert_eq!(sim.moved.x, 0.0));
    }
}

#[test]
fn a_mover_is_drawn_between_ticks_and_can_be_teleported_or_removed() {
    let mut sim =
        Part::platform(Kind::Mover).moving([6.0, 0.0, 0.0], STILL).sim(&void(), 60.0, STILL);
    sim.tick();
    let (id, _) = sim.movers[0];
    assert_abs_diff_eq!(
        sim.world.mover(id).unwrap().interpolated_placement(0.25).translation.x,
        0.025
    );
    assert!(sim.world.teleport_mover(id, [1.0, 0.0, 0.0]).unwrap());
    sim.tick();
    assert_abs_diff_eq!(sim.at().x, 0.2, epsilon = 1e-9);
    assert!(sim.world.remove_mover(id).is_some() && sim.world.mover(id).is_none());
    sim.movers.clear();
    sim.run(0.5);
    assert!(!sim.grounded());
}

#[test]
fn bad_movers_are_refused() {
    let mover = || Part::platform(Kind::Mover).mover;
    let start = |repeat| Path::new(repeat).key(1.0, STILL, STILL);
    assert_error(mover().following(start(Repeat::Once)), &["two keys"]);
    assert_error(
        mover().following(start(Repeat::Once).key(1.0, STILL, STILL)),
        &["key 1", "order"],
    );
    assert_error(
        mover().following(start(Repeat::Loop).key(2.0, [1.0; 3], STILL)),
        &["loops", "ping_pong"],
    );
    assert_error(
        mover().following(start(Repeat::Once).key(2.0, [f64::NAN; 3], STILL)),
        &["key 1", "NaN"],
    );
    assert_error(mover().set_velocity(STILL, [f64::INFINITY; 3]), &["`spin`"]);
    assert_error(mover().move_to(Placement::new(STILL, DQuat::NAN)), &["`rotation`"]);
    assert_error(mover().set_path_rate(1.0), &["no path"]);
}
