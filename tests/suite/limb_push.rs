//! Limb push, on the mannequin and on the Quaternius rig.

use std::sync::Arc;

use approx::assert_abs_diff_eq;
use surefoot::animation::ClipId;
use surefoot::character::{CharacterSettings, ClipSettings, Role};
use surefoot::collision::SKIN;
use surefoot::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use surefoot::{CharacterDef, EventKind, Rig, Stance};

use crate::support::{self, Kind, Sim, Site, on_all, spread};

const JOG: f64 = 4.0;
const WALK: f64 = 1.4;

pub struct Subject {
    def: CharacterDef,
    rig: Arc<Rig>,
    settings: CharacterSettings,
    punch: ClipId,
    /// A move with a long reach.
    swing: ClipId,
}

impl Subject {
    fn new(rig: Arc<Rig>, punch: &str, swing: &str) -> Self {
        let mut settings = CharacterSettings::default();
        (settings.width, settings.acceleration) = (Some(0.5), Some(f64::INFINITY));
        let [punch, swing] = [punch, swing].map(|name| rig.find_clip(name).unwrap());
        Self {
            def: CharacterDef::with_settings(rig.clone(), &settings).unwrap(),
            rig,
            settings,
            punch,
            swing,
        }
    }

    fn with(&self, change: impl FnOnce(&mut CharacterSettings)) -> Self {
        let mut settings = self.settings.clone();
        change(&mut settings);
        let def = CharacterDef::with_settings(self.rig.clone(), &settings).unwrap();
        Self { def, settings, rig: self.rig.clone(), ..*self }
    }

    fn on(&self, site: &Site, hz: f64, at: impl Into<DVec3>) -> Sim {
        Sim::with_def(&self.def, site, hz, at)
    }
}

macro_rules! on_both_rigs {
    ($($case:ident),* $(,)?) => {
        mod mannequin {
            use super::*;
            $(#[test]
            fn $case() {
                let subject = Subject::new(surefoot::mannequin(), "Punch", "Kick");
                on_all(Kind::ALL, |kind, hz| super::$case(&subject, kind, hz));
            })*
        }
        mod quaternius {
            use super::*;
            $(#[test]
            #[ignore = "needs the corpus"]
            fn $case() {
                let subject = Subject::new(support::quaternius(), "Punch_Cross", "Sword_Attack");
                on_all(Kind::ALL, |kind, hz| super::$case(&subject, kind, hz));
            })*
        }
    };
}

on_both_rigs!(
    a_punch_pushes_back_once,
    an_oblique_wall_holds_and_pushes_along_its_normal,
    walking_into_a_wall_does_not_bob,
    walking_along_a_wall_loses_no_speed,
    corridors_squeeze_without_shaking,
    bends_and_corner_doors_stay_open,
    it_turns_round_in_a_tunnel,
    an_oblique_corridor_is_passed,
    a_diagonal_mouth_or_wall_end_costs_no_speed,
    a_shallow_corner_does_not_shake,
    a_low_wall_counts_like_a_tall_one,
    ramps_are_not_walls,
    stairs_are_not_walls,
    limbs_never_cause_or_stop_a_fall,
    other_overlaps_ease_out,
    at_a_wall_it_comes_to_an_idle_and_closes_up,
    a_jump_at_a_wall_keeps_its_limbs_out_and_is_not_thrown_back,
    a_jump_onto_a_ledge_or_along_a_wall_is_not_spoiled,
    a_clip_or_a_character_can_cap_the_push,
);

fn a_punch_pushes_back_once(subject: &Subject, kind: Kind, hz: f64) {
    let site = Site::floor(kind).with([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0]);
    for toward in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
        let toward3 = DVec3::new(toward.x, 0.0, toward.y);
        let mut sim = subject.on(&site, hz, -toward3 * 2.5);
        sim.hero_mut().set_facing(toward.x.atan2(toward.y)).unwrap();
        sim.run(0.5);
        let (mut gaps, mut nearest) = (Vec::new(), f64::MAX);
        for _ in 0..4 {
            sim.hero_mut().play(subject.punch).unwrap();
            sim.watch(1.5, |sim| {
                let pose_box = sim.hero().pose_box();
                let clearance = -2.0 - pose_box.min.dot(toward3).max(pose_box.max.dot(toward3));
                assert!(
                    clearance > 0.0 && sim.joints().iter().all(|joint| joint.dot(toward3) < -2.0)
                );
                assert!(
                    sim.moved.dot(toward3) < 1e-9 && sim.moved.reject_from(toward3).length() < 1e-9
                );
                assert_eq!(sim.hero().body().velocity(), DVec3::ZERO);
                nearest = nearest.min(clearance);
            });
            gaps.push(-2.0 - sim.at().dot(toward3));
        }
        assert!(gaps[0] > 0.6 && spread(gaps) < 0.005);
        assert_abs_diff_eq!(nearest, SKIN, epsilon = 1e-4);
    }
}

/// A wall along Z at x = 1: tall, low, or of uneven height.
fn walls(kind: Kind) -> [Site; 3] {
    let wall = |height: f64| Site::floor(kind).with([1.0, 0.0, -30.0], [2.0, height, 30.0]);
    let uneven = (-30..30).fold(wall(0.5), |site, z: i32| {
        site.with(
            [1.0, 0.5, f64::from(z)],
            [2.0, 0.75 + f64::from(z.rem_euclid(4)) * 0.5, f64::from(z) + 0.5],
        )
    });
    [wall(3.0), wall(0.5), uneven]
}

fn walking_into_a_wall_does_not_bob(subject: &Subject, kind: Kind, hz: f64) {
    let subject = subject.with(|settings| settings.walk_on_the_spot = Some(true));
    for site in walls(kind) {
        for speed in [WALK, JOG] {
            let mut sim = subject.on(&site, hz, [-8.0, 0.0, 0.0]);
            sim.wish([speed, 0.0]).until(8.0, |sim| sim.hero().body().wall().is_some());
            let stops = sim.record(5.0, |sim| {
                assert!(sim.hero().pose_box().max.x < 1.0);
                sim.at().x
            });
            assert!(spread(stops) < 0.02);
            assert!(sim.hero().controller().clip() != sim.hero().def().clip_for(Role::Idle));
        }
    }
}

fn walking_along_a_wall_loses_no_speed(subject: &Subject, kind: Kind, hz: f64) {
    for site in walls(kind) {
        for (sideways, speed) in [(0.0, WALK), (0.0, JOG), (WALK, WALK), (1.0, JOG)] {
            let mut sim = subject.on(&site, hz, [0.7, 0.0, -25.0]);
            let distances = sim.wish([sideways, speed]).record(8.0, |sim| {
                assert_abs_diff_eq!(sim.moved.z, speed / hz, epsilon = 1e-9);
                sim.at().x
            });
            assert!(spread(distances[2 * hz as usize..].iter().copied()) < 0.02);
            assert!(sim.hero().pose_box().max.x < 1.0);
        }
    }
}

/// A corridor 0.75 wide from z = 0 to 5.75, open toward +X at its end.
fn bend(kind: Kind) -> Site {
    let outer = Site::floor(kind)
        .with([-1.0, 0.0, 0.0], [0.0, 3.0, 7.0])
        .with([0.0, 0.0, 5.75], [5.0, 3.0, 7.0]);
    outer.with([0.75, 0.0, 0.0], [5.0, 3.0, 5.0])
}

fn corridors_squeeze_without_shaking(subject: &Subject, kind: Kind, hz: f64) {
    for speed in [WALK, JOG] {
        let mut sim = subject.on(&bend(kind), hz, [0.375, 0.0, -6.0]);
        sim.wish([0.0, speed]).until(10.0, |sim| {
            assert_abs_diff_eq!(sim.moved.z, speed / hz, epsilon = 1e-9);
            assert!((sim.at().x - 0.375).abs() < 0.02);
            sim.at().z > 3.0
        });
        assert!(sim.count(EventKind::Squeezed) <= 1);
    }
    let mut sim = subject.on(&bend(kind), hz, [0.375, 0.0, 2.0]);
    sim.wish([JOG, 0.0]).run(2.0);
    sim.watch(3.0, |sim| assert!(sim.moved.length() < 1e-9));
    assert!(sim.count(EventKind::Squeezed) <= 1);

    // On the spot, the stride is longer than the corridor is wide.
    let subject = subject.with(|settings| settings.walk_on_the_spot = Some(true));
    let mut sim = subject.on(&bend(kind), hz, [0.375, 0.0, 2.0]);
    sim.wish([JOG, 0.0]).run(1.0);
    assert!(crate::limb_rooms::sway(&sim.record(3.0, Sim::at)) < 1e-3);
    assert_eq!(sim.count(EventKind::Squeezed), 1);
}

fn bends_and_corner_doors_stay_open(subject: &Subject, kind: Kind, hz: f64) {
    let open_room = Site::floor(kind)
        .with([-5.0, 0.0, 5.75], [5.0, 3.0, 7.0])
        .with([0.75, 0.0, 0.0], [1.0, 3.0, 5.0]);
    for site in [bend(kind), open_room] {
        for speed in [WALK, JOG] {
            // Steering round the bend, and then walking to the end before turning.
            for (first, second) in [([0.7, 0.7], [0.7, 0.7]), ([0.0, 1.0], [1.0, 0.0])] {
                let mut sim = subject.on(&site, hz, [0.375, 0.0, 1.0]);
                sim.wish(DVec2::from(first) * speed).run(5.0 / speed);
                sim.wish(DVec2::from(second) * speed).until(6.0, |sim| sim.at().x > 3.0);
            }
        }
    }
}

fn it_turns_round_in_a_tunnel(subject: &Subject, kind: Kind, hz: f64) {
    let site = bend(kind).with([0.0, 1.25, 0.0], [0.75, 3.0, 5.0]);
    let mut sim = subject.on(&site, hz, [0.375, 0.0, -2.0]);
    sim.hero_mut().set_crouch(true);
    sim.wish([0.0, 1.0]).run(4.0);
    assert!(sim.at().z > 1.5);
    let sideways: Vec<f64> = sim.wish([0.0, -1.0]).record(3.0, |sim| {
        assert_abs_diff_eq!(sim.moved.z, -1.0 / hz, epsilon = 1e-9);
        sim.moved.x.abs()
    });
    assert!(sideways.iter().sum::<f64>() < 0.1 && sim.count(EventKind::Squeezed) >= 1);
}

fn stairs_are_not_walls(subject: &Subject, kind: Kind, hz: f64) {
    let stairs = Site::floor(kind).cell([0.5, 0.25, 0.125]).stairs(2.0, 12, 0.25, 0.125);
    let roofed = (0..12).map(f64::from).fold(stairs.clone(), |site, step| {
        site.with([-2.0, 3.5 + step * 0.25, 1.0], [2.0, 7.0, 2.125 + step * 0.125])
    });
    for site in [stairs, roofed] {
        for speed in [WALK, JOG] {
            let mut with = subject.on(&site, hz, [0.0; 3]);
            let mut without = with.clone().tuned(|body| body.limb_push = false);
            for (forward, floor) in [(speed, 3.0), (-speed, 0.0)] {
                let path = |sim: &mut Sim| sim.wish([0.0, forward]).record(5.0 / speed, Sim::at);
                assert_eq!(path(&mut with), path(&mut without));
                assert_abs_diff_eq!(with.at().y, floor + SKIN, epsilon = 1e-6);
            }
        }
    }
}

fn limbs_never_cause_or_stop_a_fall(subject: &Subject, kind: Kind, hz: f64) {
    let ledge = Site::floor(kind)
        .with([-5.0, 0.0, 0.0], [5.0, 8.0, 1.0])
        .with([-5.0, 0.0, -0.5], [5.0, 3.0, 0.0]);
    let mut sim = subject.on(&ledge, hz, [0.0, 3.0, -0.26]);
    for _ in 0..3 {
        sim.hero_mut().play(subject.swing).unwrap();
        sim.watch(2.0, |sim| assert!(sim.grounded()));
        sim.hero_mut().jump();
        sim.run(2.0);
        assert_abs_diff_eq!(sim.at().y, 3.0 + SKIN, epsilon = 1e-6);
    }

    let mut sim = subject.on(
        &Site::floor(kind).with([-2.0, 0.0, -5.0], [2.0, 3.0, 0.0]),
        hz,
        [0.0, 3.0, -4.0],
    );
    sim.wish([0.0, JOG]).watch(1.5, |sim| {
        assert_eq!(sim.grounded(), sim.hero().body().core().min.z < SKIN / 2.0);
        assert_abs_diff_eq!(sim.moved.z, JOG / hz, epsilon = 1e-9);
    });
}

fn other_overlaps_ease_out(subject: &Subject, kind: Kind, hz: f64) {
    // Once the overlap is nearly gone, a swinging limb may finish it at the limb's own speed.
    let assert_eased = |sim: &Sim, push: DVec3, was_deep: &mut bool, depth: f64| {
        assert!(!*was_deep || push.length() <= 1.0 / hz + 1e-9, "{push} at {}", sim.at());
        *was_deep = depth > 0.0;
    };
    let site = Site::empty(kind)
        .cell([0.01, 1.0, 1.0])
        .with([-2.0, -1.0, -9.0], [2.0, 0.0, 19.0])
        .with([0.26, 0.0, 0.0], [1.0, 3.0, 19.0]);
    let mut sim = subject.on(&site, hz, [0.0, 0.0, -6.0]);
    let mut was_deep = false;
    sim.wish([0.0, JOG]).watch(4.0, |sim| {
        assert_eased(
            sim,
            DVec3::X * sim.moved.x,
            &mut was_deep,
            sim.hero().pose_box().max.x - 0.26,
        );
    });
    assert!(sim.at().x < -0.02 && sim.hero().pose_box().max.x < 0.26);

    let mut sim =
        subject.on(&Site::floor(kind).with([-2.0, 1.25, 2.0], [2.0, 3.0, 4.0]), hz, [0.0; 3]);
    sim.hero_mut().set_crouch(true);
    sim.wish([0.0, 1.0]).run(3.0);
    sim.hero_mut().set_crouch(false);
    sim.until(3.0, |sim| sim.hero().stance() == Stance::Stand);
    let (stood, mut was_deep) = (sim.at(), true);
    sim.wish([0.0, 0.0]).watch(1.0, |sim| {
        assert_eased(sim, sim.moved, &mut was_deep, 4.0 - sim.hero().pose_box().min.z)
    });
    assert!(sim.at().xz().distance(stood.xz()) > 0.01 && sim.hero().pose_box().min.z > 4.0);
}

fn an_oblique_wall_holds_and_pushes_along_its_normal(subject: &Subject, kind: Kind, hz: f64) {
    for degrees in [17.0f64, 45.0].into_iter().filter(|_| kind != Kind::Blocks) {
        let yaw = DQuat::from_rotation_y(degrees.to_radians());
        let (toward, along) = (yaw * DVec3::X, yaw * DVec3::Z);
        let site = Site::floor(kind).with([1.0, 0.0, -25.0], [2.0, 3.0, 25.0]).yawed(degrees);
        let assert_clear = |sim: &Sim| assert!(sim.joints().iter().all(|at| at.dot(toward) < 1.0));

        let mut sim = subject.on(&site, hz, toward * 0.5);
        sim.hero_mut().set_facing(toward.x.atan2(toward.z)).unwrap();
        sim.run(0.5);
        sim.hero_mut().play(subject.punch).unwrap();
        sim.watch(1.5, |sim| {
            assert_clear(sim);
            assert!(sim.moved.dot(toward) < 1e-9 && sim.moved.dot(along).abs() < 1e-9);
        });
        assert!((0.6..1.1).contains(&(1.0 - sim.at().dot(toward))));

        for (sideways, speed) in [(WALK, 0.0), (WALK, WALK), (1.0, JOG)] {
            let mut sim = subject.on(&site, hz, along * -20.0);
            sim.wish((toward * sideways + along * speed).xz()).run(3.0);
            let distances = sim.record(4.0, |sim| {
                assert_clear(sim);
                assert_abs_diff_eq!(sim.moved.dot(along), speed / hz, epsilon = 1e-9);
                sim.at().dot(toward)
            });
            assert!(spread(distances) < 0.02);
        }
    }
}

fn an_oblique_corridor_is_passed(subject: &Subject, kind: Kind, hz: f64) {
    // A square core is wider on the slant: 0.62 at this angle.
    let yaw = DQuat::from_rotation_y(17f64.to_radians());
    for speed in [WALK, JOG].into_iter().filter(|_| kind != Kind::Blocks) {
        let mut sim = subject.on(&bend(kind).yawed(17.0), hz, yaw * DVec3::new(0.375, 0.0, -4.0));
        sim.wish((yaw * DVec3::Z * speed).xz()).until(10.0, |sim| {
            let at = yaw.inverse() * sim.at();
            assert!((at.x - 0.375).abs() < 0.07 && sim.moved.dot(yaw * DVec3::Z) > 0.0, "{at}");
            at.z > 3.0
        });
        sim.wish((yaw * DVec3::new(0.7, 0.0, 0.7) * speed).xz());
        sim.until(10.0, |sim| (yaw.inverse() * sim.at()).x > 3.0);
    }
}

fn a_low_wall_counts_like_a_tall_one(subject: &Subject, kind: Kind, hz: f64) {
    let [low, tall] = [0.75, 3.0].map(|height| {
        // Its height is judged from the kerb before it.
        let kerb =
            Site::floor(kind).cell([0.5, 0.25, 0.125]).with([-2.0, 0.0, 0.375], [2.0, 0.25, 0.5]);
        let site = kerb.with([-2.0, 0.0, 0.5], [2.0, height, 2.0]);
        let mut sim = subject.on(&site, hz, [0.0; 3]);
        sim.hero_mut().play(subject.swing).unwrap();
        sim.run(2.0);
        sim.at()
    });
    assert!(tall.z < -0.1, "{tall}");
    assert_abs_diff_eq!(low, tall, epsilon = 1e-6);
}

fn ramps_are_not_walls(subject: &Subject, kind: Kind, hz: f64) {
    for degrees in [20.0, 44.0].into_iter().filter(|_| kind != Kind::Blocks) {
        let mut with = subject.on(&Site::ramp(kind, degrees, [1.0, 4.0]), hz, [0.0; 3]);
        let mut without = with.clone().tuned(|body| body.limb_push = false);
        for wish in [[0.0, JOG], [WALK, -JOG], [-JOG, JOG]] {
            let path = |sim: &mut Sim| sim.wish(wish).record(1.5, Sim::at);
            assert_eq!(path(&mut with), path(&mut without));
        }
    }
}

fn a_diagonal_mouth_or_wall_end_costs_no_speed(subject: &Subject, kind: Kind, hz: f64) {
    let cases =
        [11.5f64, 41.0, 67.0].into_iter().flat_map(|degrees| [(degrees, 0.03), (degrees, 0.1)]);
    for (degrees, clearance) in cases.filter(|_| kind != Kind::Blocks) {
        let yaw = DQuat::from_rotation_y(degrees.to_radians());
        let side = 0.25 * (yaw * DVec3::X).abs().element_sum() + clearance;
        let wall = Site::floor(kind).with([side, 0.0, 3.0], [3.0, 3.0, 20.0]);
        for site in [wall.clone().with([-3.0, 0.0, 3.0], [-side, 3.0, 20.0]), wall] {
            for speed in [WALK, JOG] {
                let mut sim = subject.on(&site.clone().yawed(degrees), hz, [0.0; 3]);
                sim.wish((yaw * DVec3::Z * speed).xz()).run(7.0 / speed);
                let along = sim.at().dot(yaw * DVec3::Z);
                let due = (7.0 / speed * hz).round() * speed / hz;
                assert!((along - due).abs() < 0.02, "{along} at {degrees}° and {speed} m/s");
            }
        }
    }
}

fn a_shallow_corner_does_not_shake(subject: &Subject, kind: Kind, hz: f64) {
    for (degrees, yaw) in
        [(135.0, 0.0), (165.0, 20.0), (172.0, 4.0)].into_iter().filter(|_| kind != Kind::Blocks)
    {
        let site = crate::slopes::wedge(kind, degrees, 0.0).yawed(yaw);
        for speed in [WALK, JOG] {
            let mut sim = subject.on(&site, hz, [0.05, 0.0, 0.0]);
            sim.wish((DQuat::from_rotation_y(yaw.to_radians()) * DVec3::Z * speed).xz()).run(9.0);
            let path = sim.record(3.0, Sim::at);
            let length: f64 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            assert!(length < 1e-3, "{length}");
        }
    }
}

fn at_a_wall_it_comes_to_an_idle_and_closes_up(subject: &Subject, kind: Kind, hz: f64) {
    let [site, ..] = walls(kind);
    let mut sim = subject.on(&site, hz, [-4.0, 0.0, 0.0]);
    sim.wish([JOG, 0.0])
        .watch(3.0, |sim| assert!(sim.moved.x > -1e-6 && sim.hero().pose_box().max.x < 1.0));
    assert_eq!(sim.hero().controller().clip(), subject.def.clip_for(Role::Idle));
    let gaps = sim.record(3.0, |sim| {
        assert!(sim.moved.length() < 1e-9);
        1.0 - sim.hero().pose_box().max.x
    });
    assert!(gaps.iter().any(|&gap| gap < 0.01));
    // Turning away has no lag.
    sim.wish([-JOG, 0.0]).tick();
    assert!(sim.moved.x < -JOG / hz + 1e-9);
}

fn a_jump_at_a_wall_keeps_its_limbs_out_and_is_not_thrown_back(
    subject: &Subject,
    kind: Kind,
    hz: f64,
) {
    let [site, ..] = walls(kind);
    let mut sim = subject.on(&site, hz, [-5.0, 0.0, 0.0]);
    sim.wish([JOG, 0.0]).run(1.0);
    sim.hero_mut().jump();
    sim.watch(2.0, |sim| {
        assert!(sim.hero().pose_box().max.x < 1.0);
        assert!(sim.moved.x > -1e-6 || !sim.grounded(), "{} back", -sim.moved.x);
    });
    assert_eq!(sim.count(EventKind::Landed), 1);
}

fn a_jump_onto_a_ledge_or_along_a_wall_is_not_spoiled(subject: &Subject, kind: Kind, hz: f64) {
    let ledge = Site::floor(kind).with([1.0, 0.0, -5.0], [9.0, 0.75, 5.0]);
    let [wall, ..] = walls(kind);
    for (site, wish) in [(&ledge, [WALK, 0.0]), (&ledge, [JOG, 0.0]), (&wall, [1.0, JOG])] {
        let mut with = subject.on(site, hz, [0.0; 3]);
        let mut without = with.clone().tuned(|body| body.limb_push = false);
        let paths = [&mut with, &mut without].map(|sim| {
            sim.wish(wish).run(0.6);
            sim.hero_mut().jump();
            sim.record(1.0, Sim::at)
        });
        for (own, bare) in paths[0].iter().zip(&paths[1]) {
            assert_abs_diff_eq!(own.yz(), bare.yz(), epsilon = 1e-9);
        }
        let longest = paths[0].windows(2).map(|pair| pair[1].x - pair[0].x).fold(0.0, f64::max);
        assert!(longest <= (1.5 * wish[0] + 1.0).max(1.0 + JOG / 2.0) / hz + 1e-3, "{longest}");
    }
}

fn a_clip_or_a_character_can_cap_the_push(subject: &Subject, kind: Kind, hz: f64) {
    let [site, ..] = walls(kind);
    let for_punch = |change: fn(&mut ClipSettings)| {
        let name = subject.rig[subject.punch].name().to_owned();
        subject.with(|settings| change(settings.clips.entry(name).or_default()))
    };
    let gap_after_punch = |subject: Subject| {
        let mut sim = subject.on(&site, hz, [0.55, 0.0, 0.0]);
        sim.hero_mut().set_facing(std::f64::consts::FRAC_PI_2).unwrap();
        sim.hero_mut().play(subject.punch).unwrap();
        sim.run(1.5);
        1.0 - SKIN - sim.hero().body().core().max.x
    };
    if kind == Kind::Blocks {
        let capped = subject.with(|settings| settings.max_limb_push = Some(0.25));
        assert_abs_diff_eq!(gap_after_punch(capped), 0.25, epsilon = 1e-6);
        assert_abs_diff_eq!(
            gap_after_punch(for_punch(|clip| clip.max_limb_push = Some(0.3))),
            0.3,
            epsilon = 1e-6
        );
        assert_abs_diff_eq!(
            gap_after_punch(for_punch(|clip| clip.limb_push = Some(false))),
            0.199,
            epsilon = 1e-6
        );
    }
}
