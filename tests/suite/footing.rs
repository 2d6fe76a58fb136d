//! Feet that neither skate nor float, on the mannequin and on the Quaternius rig.

use std::f64::consts::PI;

use surefoot::CharacterDef;
use surefoot::character::{CharacterSettings, Role};
use surefoot::collision::Placement;
use surefoot::glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::movers::Part;
use crate::support::walker::Walker;
use crate::support::{self, Kind, Sim, Site};

struct Subject {
    def: CharacterDef,
    /// For each leg: hip, knee, ankle and toe.
    legs: [[&'static str; 4]; 2],
}

macro_rules! on_both_rigs {
    ($($case:ident),* $(,)?) => {
        mod mannequin {
            use super::*;
            $(#[test]
            fn $case() {
                let legs = [
                    ["LeftUpperLeg", "LeftLowerLeg", "LeftFoot", "LeftToes"],
                    ["RightUpperLeg", "RightLowerLeg", "RightFoot", "RightToes"],
                ];
                super::$case(&Subject { def: CharacterDef::mannequin(), legs });
            })*
        }
        mod quaternius {
            use super::*;
            $(#[test]
            #[ignore = "needs the corpus"]
            fn $case() {
                let legs = [
                    ["DEF-thigh.L", "DEF-shin.L", "DEF-foot.L", "DEF-toe.L"],
                    ["DEF-thigh.R", "DEF-shin.R", "DEF-foot.R", "DEF-toe.R"],
                ];
                super::$case(&Subject { def: CharacterDef::new(support::quaternius()).unwrap(), legs });
            })*
        }
    };
}

on_both_rigs!(
    its_legs_are_found,
    planted_toes_do_not_skate,
    footprints_are_under_planted_feet,
    nor_do_they_when_it_faces_another_way,
    a_sudden_wish_does_not_pop_the_pose,
    planted_soles_meet_stairs_and_ramps,
    the_drawn_body_rises_smoothly_over_a_step,
    it_stands_on_a_tilting_mover,
    it_stands_upright_with_a_foot_over_an_edge,
    tall_steps_do_not_jerk_the_hips,
);

fn long_floor() -> Site {
    Site::empty(Kind::Blocks).cell([1.0; 3]).with([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0])
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn its_legs_are_found(subject: &Subject) {
    let rig = subject.def.rig();
    let names = |leg: surefoot::animation::Limb| {
        leg.joints().map(|joint| rig.skeleton().joints()[joint.index()].name())
    };
    assert_eq!(
        rig.legs().map(names).collect::<Vec<_>>(),
        subject.legs.map(|leg| [leg[0], leg[1], leg[2]])
    );
}

/// The median speed of a toe while it is within 3 cm of its lowest, as a share of the body's.
fn skating(sim: &mut Sim, toe: &str, wish: DVec2) -> f64 {
    sim.wish(wish).run(1.5);
    let path = sim.record(4.0, |sim| sim.joint(toe));
    let floor = path.iter().map(|at| at.y).fold(f64::MAX, f64::min);
    let planted = path.windows(2).filter(|pair| pair.iter().all(|at| at.y < floor + 0.03));
    median(planted.map(|pair| pair[0].xz().distance(pair[1].xz()) / sim.dt).collect())
        / wish.length()
}

fn footprints_are_under_planted_feet(subject: &Subject) {
    let terrace = long_floor().with([-9.0, 0.0, -9.0], [9.0, 2.0, 9.0]);
    let mut sim = Sim::with_def(&subject.def, &terrace, 60.0, [1.0, 2.0, 0.0]);
    sim.run(0.5);
    assert_eq!(sim.hero().footprints().count(), 2);
    let counts = sim.wish([0.0, 1.4]).record(2.0, |sim| {
        for footprint in sim.hero().footprints() {
            let is_under = |leg: [&str; 4]| sim.joint(leg[3]).distance(footprint.ball) < 0.15;
            assert!(subject.legs.into_iter().any(is_under), "{footprint:?}");
            assert!((footprint.heel.y - 2.0).abs() < 0.01, "{footprint:?}");
        }
        sim.hero().footprints().count()
    });
    assert!(counts.contains(&1));
    sim.hero_mut().jump();
    sim.run(0.3);
    assert_eq!(sim.hero().footprints().count(), 0);
}

fn planted_toes_do_not_skate(subject: &Subject) {
    for speed in (8..=60).step_by(2).map(|tenths| f64::from(tenths) / 10.0) {
        let mut sim = Sim::with_def(&subject.def, &long_floor(), 60.0, [0.0; 3]);
        let share = skating(&mut sim, subject.legs[0][3], DVec2::Y * speed);
        assert!(share < 0.15, "{share} at {speed} m/s");
    }
}

fn nor_do_they_when_it_faces_another_way(subject: &Subject) {
    for (eighths, speed) in (1..8).flat_map(|eighths| [(eighths, 1.2), (eighths, 4.0)]) {
        let mut sim = Sim::with_def(&subject.def, &long_floor(), 60.0, [0.0; 3]);
        sim.hero_mut().set_wished_facing(Some(0.3)).unwrap();
        let share = skating(
            &mut sim,
            subject.legs[1][3],
            DVec2::from_angle(f64::from(eighths) * PI / 4.0).perp() * speed,
        );
        assert!(share < 0.15 && sim.hero().facing() == 0.3, "{share} at {eighths} eighths");
    }
}

fn a_sudden_wish_does_not_pop_the_pose(subject: &Subject) {
    let mut sim = Sim::with_def(&subject.def, &long_floor(), 240.0, [0.0; 3]);
    sim.wish([0.0, 6.0]).run(2.0);
    for (tick, speed) in [0.0, 6.0, 1.0, -6.0, 0.0, 2.0, 6.0, 0.0].into_iter().enumerate() {
        let mut otherwise = sim.clone();
        sim.wish([0.0, speed]).tick();
        otherwise.tick();
        assert!(sim.joints().iter().zip(otherwise.joints()).all(|(a, b)| a.distance(b) < 0.02));
        sim.run(0.4 + 0.07 * tick as f64);
    }
}

/// For each leg, how far its ankle or toe, whichever is nearer, is from resting on `ground`.
fn gaps(subject: &Subject, sim: &Sim, ground: &dyn Fn(DVec3) -> f64) -> [f64; 2] {
    let (skeleton, mut rest) = (subject.def.rig().skeleton(), Vec::new());
    skeleton.local_to_model(skeleton.rest_pose(), &mut rest);
    subject.legs.map(|leg| {
        let gap = |name| {
            let at = sim.joint(name);
            at.y - f64::from(rest[skeleton.find_joint(name).unwrap().index()].w_axis.y) - ground(at)
        };
        gap(leg[2]).min(gap(leg[3]))
    })
}

fn planted_soles_meet_stairs_and_ramps(subject: &Subject) {
    let stairs = |rise: f64, run: f64| -> (Site, Box<dyn Fn(DVec3) -> f64>) {
        let site = Site::floor(Kind::Blocks).cell([1.0, 0.05, 0.05]).stairs(2.0, 16, rise, run);
        (site, Box::new(move |at| (((at.z - 2.0) / run).floor() + 1.0).clamp(0.0, 16.0) * rise))
    };
    let ramps = Kind::OBLIQUE.iter().map(|&kind| -> (Site, Box<dyn Fn(DVec3) -> f64>) {
        let site = Site::ramp(kind, 30.0, [2.0, 7.0]);
        (site.clone(), Box::new(move |at| site.ground(at.z)))
    });
    for (index, (site, ground)) in [stairs(0.15, 0.3), stairs(0.2, 0.3), stairs(0.25, 0.4)]
        .into_iter()
        .chain(ramps)
        .enumerate()
    {
        for speed in [1.0, 1.5, 4.0] {
            let mut sim = Sim::with_def(&subject.def, &site, 60.0, [0.0; 3]);
            for wish in [[0.0, speed], [0.0, -speed]] {
                let (mut planted, mut lowest) = (Vec::new(), 0.0f64);
                for _ in 0..(9.0 / speed * 60.0) as u32 {
                    let before = subject.legs.map(|leg| sim.joint(leg[3]));
                    sim.wish(wish).tick();
                    for ((gap, leg), before) in
                        gaps(subject, &sim, &ground).into_iter().zip(subject.legs).zip(before)
                    {
                        let is_still = sim.joint(leg[3]).distance(before) < 1e-3;
                        planted.extend(is_still.then_some(gap.abs()));
                        // A runner's ankle passes a nosing on tiptoe, with no heel beneath it.
                        let toe = sim.joint(leg[3]);
                        lowest =
                            lowest.min(if speed > 2.0 { toe.y - ground(toe) - 0.01 } else { gap });
                    }
                    for [hip, knee, ankle] in
                        subject.legs.map(|leg| [0, 1, 2].map(|joint| sim.joint(leg[joint])))
                    {
                        let left = (sim.joint(subject.legs[0][0]) - sim.joint(subject.legs[1][0]))
                            .normalize();
                        assert!(
                            (knee - hip).cross(ankle - knee).dot(left) > -0.005,
                            "a knee is bent backward"
                        );
                    }
                }
                let within =
                    planted.iter().filter(|&&gap| gap < 0.03).count() as f64 / planted.len() as f64;
                assert!(
                    within > 0.95 && planted.len() > 5 && lowest > -0.01,
                    "{within} and {lowest} on {index} at {wish:?}"
                );
            }
        }
    }
}

fn the_drawn_body_rises_smoothly_over_a_step(subject: &Subject) {
    let site = Site::floor(Kind::Blocks).with([-5.0, 0.0, 2.0], [5.0, 0.25, 5.0]);
    let mut sim = Sim::with_def(&subject.def, &site, 60.0, [0.0; 3]);
    let heights = sim.wish([0.0, 1.4]).record(5.0, |sim| sim.hero().transform().translation.y);
    let steepest = heights.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
    assert!(steepest < 0.07 && heights[150] > 0.22, "{steepest}");
}

fn it_stands_upright_with_a_foot_over_an_edge(subject: &Subject) {
    let hips = |site: &Site, at: [f64; 3]| {
        let mut sim = Sim::with_def(&subject.def, site, 60.0, at);
        sim.run(1.0);
        sim.joint(subject.legs[0][0]).y - sim.at().y
    };
    for height in [0.35, 0.5, 0.7] {
        let site = Site::floor(Kind::Mesh).with([-3.0, 0.0, -3.0], [3.0, height, 3.0]);
        // It is as high as that under the lower foot too.
        let slope = Placement::turned([0.0, height + 0.1, 0.0], [-0.26, 0.0, 0.0]);
        let ramp = Site::floor(Kind::Mesh).with_placed([-3.0, -0.01, -3.0], [3.0, 0.0, 3.0], slope);
        for (site, x) in
            [&site, &ramp].into_iter().flat_map(|site| [2.98, 3.03, -2.95].map(|x| (site, x)))
        {
            let [edge, middle] = [x, 0.0].map(|x| hips(site, [x, height + 0.17, 0.0]));
            assert!(edge > middle - 0.03, "{edge}, not {middle}, at {x} and {height} high");
        }
    }
}

fn tall_steps_do_not_jerk_the_hips(subject: &Subject) {
    let site = Site::floor(Kind::Blocks).stairs(2.0, 8, 0.5, 0.5);
    for (speed, up, down) in [(1.0, 0.06, 0.06), (1.5, 0.07, 0.07), (4.0, 0.13, 0.16)] {
        let mut sim = Sim::with_def(&subject.def, &site, 60.0, [0.0; 3])
            .tuned(|body| body.step_height = 0.55);
        for (wish, most) in [(speed, up), (-speed, down)] {
            let heights = sim
                .wish([0.0, wish])
                .record(8.0 / speed, |sim| sim.hero().transform().translation.y);
            let steepest =
                heights.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
            assert!(steepest < most && support::spread(heights) > 3.9, "{steepest} at {wish} m/s");
        }
    }
}

fn it_stands_on_a_tilting_mover(subject: &Subject) {
    let mut sim = Part::platform(Kind::Mover).moving([1.0, 2.0, 0.0], [0.1, 0.3, 0.2]).sim(
        &Site::empty(Kind::Blocks),
        60.0,
        [3.0, 0.0, 3.0],
    );
    sim.id = sim.world.spawn(&subject.def, [0.0; 3]).unwrap();
    sim.watch(2.0, |sim| {
        let (origin, normal) = (sim.mover(0).translation, sim.mover(0).rotation * DVec3::Y);
        let gaps =
            gaps(subject, sim, &|at| origin.y - (at - origin).xz().dot(normal.xz()) / normal.y);
        // One foot may be taking a step.
        assert!(gaps[0].min(gaps[1]).abs() < 0.03 && gaps[0].max(gaps[1]) < 0.06, "{gaps:?}");
    });
}

#[test]
fn gaits_for_other_directions_are_used_where_they_lead() {
    let mut walker = Walker::new();
    for (name, velocity, plant) in
        [("Walk", Vec3::Z, 0.0), ("Left", Vec3::X, 0.3), ("Back", Vec3::NEG_Z, 0.6)]
    {
        walker.clip(name, walker.steps(1.0, velocity, plant));
    }
    let (rig, [walk, left, back]) = walker.build();
    let mut settings = CharacterSettings::default();
    settings.gaits = Some(vec!["Left".into(), "Back".into()]);
    let def = CharacterDef::with_settings(rig, &settings).unwrap();
    for (wish, clip) in
        [([0.0, 1.0], walk), ([1.3, 0.0], left), ([0.0, -1.0], back), ([0.8, 0.6], left)]
    {
        let mut sim = Sim::with_def(&def, &long_floor(), 60.0, [0.0; 3]);
        sim.hero_mut().set_wished_facing(Some(0.0)).unwrap();
        assert!(skating(&mut sim, "LeftFoot", wish.into()) < 0.05);
        assert_eq!(sim.hero().controller().clip(), Some(clip));
    }
}

#[test]
fn a_gait_that_serves_two_directions_has_the_weight_of_both_between_them() {
    let mut walker = Walker::new();
    for (name, velocity) in [("Walk", Vec3::Z), ("Left", Vec3::X), ("Back", Vec3::NEG_Z)] {
        walker.clip(name, walker.steps(1.0, velocity, 0.0));
    }
    let (rig, [_, _, _]) = walker.build();
    let mut settings = CharacterSettings::default();
    settings.gaits = Some(vec!["Left".into(), "Back".into()]);
    let def = CharacterDef::with_settings(rig, &settings).unwrap();
    for speed in [0.1, 0.3, 1.0] {
        for angle in (0..16).map(|it| 0.2 + f64::from(it) * PI / 8.0) {
            let mut sim = Sim::with_def(&def, &long_floor(), 60.0, [0.0; 3]);
            sim.hero_mut().set_wished_facing(Some(0.0)).unwrap();
            sim.wish(DVec2::from_angle(angle) * speed).run(1.0);
            let weights = def.rig().clip_ids().map(|clip| sim.hero().controller().weight(clip));
            let total: f64 = weights.sum();
            assert!((total - 1.0).abs() < 1e-5, "{total} at {speed} m/s toward {angle}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn legs_and_gaits_are_found_on_other_rigs() {
    for (file, knee, gait) in [
        ("KayKit_Knight.glb", "lowerleg.l", "Walking_A"),
        ("CesiumMan.glb", "", ""),
        ("Fox.glb", "b_LeftLeg02_016", "Walk"),
        ("mixamo_style/character_idle.glb", "mixamorig:LeftLeg", "-"),
    ] {
        let rig = surefoot::Rig::load(support::corpus(&format!("rigs/{file}"))).unwrap();
        let knees: Vec<_> =
            rig.legs().map(|leg| rig.skeleton().joints()[leg.joints()[1].index()].name()).collect();
        let legs = if file == "Fox.glb" { 4 } else { 2 };
        assert_eq!((knees.len(), knees[0]), (legs, knee), "{file}");
        assert!(rig.find_clip(gait).map_or(gait == "-", |clip| rig.gait(clip).is_some()), "{file}");
    }
    let walk = surefoot::Rig::load(support::corpus("rigs/mixamo_style/walk.glb")).unwrap();
    let velocity = walk.gait(walk.clip_ids().next().unwrap()).unwrap().velocity();
    assert!(velocity.distance(DVec2::Y) < 1e-3, "{velocity}");
}

#[test]
fn each_gait_plays_alone_and_a_run_is_reversed_where_the_one_for_going_back_is_too_slow() {
    let mut walker = Walker::new();
    for (name, velocity) in [("Walk", Vec3::Z), ("Run", Vec3::Z * 3.0), ("Walk_Back", Vec3::NEG_Z)]
    {
        walker.clip(name, walker.steps(1.0, velocity, 0.0));
    }
    let (rig, [walk, run, back]) = walker.build();
    let def = CharacterDef::new(rig).unwrap();
    for (speed, clip) in [(0.7, walk), (1.3, walk), (-1.0, back), (-1.5, back), (-3.0, run)] {
        let mut sim = Sim::with_def(&def, &long_floor(), 60.0, [0.0; 3]);
        sim.hero_mut().set_wished_facing(Some(0.0)).unwrap();
        sim.wish([0.0, speed]).run(2.0);
        let weight = sim.hero().controller().weight(clip);
        assert!((weight - 1.0).abs() < 1e-5, "{weight} at {speed} m/s");
    }
}

#[test]
fn a_gait_whose_steps_tell_no_speed_has_the_usual_one_for_its_height() {
    let mut walker = Walker::new();
    let bob = walker.slide(walker.hips, 1.0, |share| Vec3::Y * (1.0 + 0.1 * share * (1.0 - share)));
    walker.clip("Walk", vec![bob]);
    let (rig, [_]) = walker.build();
    let mut settings = CharacterSettings::default();
    settings.height = Some(3.6);
    let def = CharacterDef::with_settings(rig, &settings).unwrap();
    assert_eq!(def.travel_speed(Role::Walk), Some(2.8));
}

#[test]
fn on_a_wall_with_a_long_drop_at_one_side_a_foot_finds_the_low_step_at_the_other() {
    let site = Site::floor(Kind::Mesh)
        .with([-0.08, 0.0, -5.0], [0.0, 0.5, 5.0])
        .with([0.0, 0.0, -5.0], [5.0, 0.4, 5.0]);
    let [on_wall, on_step] = [0.0, 2.0].map(|x| {
        let mut sim = Sim::with_def(&CharacterDef::mannequin(), &site, 60.0, [x, 0.5, 0.0]);
        sim.run(2.0);
        sim.joint("LeftFoot").y
    });
    assert!((on_wall - on_step).abs() < 0.01, "{on_wall} and {on_step}");
}
