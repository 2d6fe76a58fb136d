//! Root motion, in the controller alone and through the solver.

use std::f32::consts::FRAC_PI_2;

use approx::assert_abs_diff_eq;
use surefoot::animation::{Play, RootMotion, Transition};
use surefoot::character::{Action, CharacterSettings, ClipSettings};
use surefoot::glam::{DVec2, DVec3, Quat, Vec3, Vec3Swizzles};
use surefoot::{CharacterDef, EventKind};

use crate::support::walker::Walker;
use crate::support::{self, Kind, RATES, Sim, Site, spread};

/// `Dash` goes 1.5 m in a second. `Veer` goes round a quarter of a circle of 1 m, to the left.
fn def(mut walker: Walker, by_hips: bool, dash: Option<RootMotion>) -> CharacterDef {
    let (joint, height) = if by_hips { (walker.hips, Vec3::Y) } else { (walker.root, Vec3::ZERO) };
    walker.clip("Dash", vec![walker.slide(joint, 1.0, |share| height + Vec3::Z * 1.5 * share)]);
    let arc = |share: f32| {
        height + Vec3::new(1.0 - (share * FRAC_PI_2).cos(), 0.0, (share * FRAC_PI_2).sin())
    };
    walker.clip(
        "Veer",
        vec![walker.slide(joint, 1.0, arc), walker.turn(joint, 1.0, |share| share * FRAC_PI_2)],
    );
    let (mut settings, mut clip) = (CharacterSettings::default(), ClipSettings::default());
    (clip.root_motion, settings.limb_push) = (dash, Some(false));
    settings.inertia = Some(0.0);
    settings.clips.insert("Dash".into(), clip);
    CharacterDef::with_settings(walker.build::<2>().0, &settings).unwrap()
}

/// By the root and by the hips; in metres, and in centimetres with Z up.
fn each_rig(case: impl Fn(&CharacterDef)) {
    for by_hips in [false, true] {
        case(&def(Walker::new(), by_hips, None));
        case(&def(Walker::under(Quat::from_rotation_x(FRAC_PI_2), 0.01), by_hips, None));
    }
}

fn play(sim: &mut Sim, name: &str, how: impl Fn(surefoot::animation::ClipId) -> Play, fade: f64) {
    let play = how(sim.hero().def().rig().find_clip(name).unwrap());
    sim.hero_mut().play(Action::new(play).transition(Transition::blend(fade))).unwrap();
}

fn used_loop(clip: surefoot::animation::ClipId) -> Play {
    Play::looped(clip).root_motion(RootMotion::Use)
}

fn assert_with_body(sim: &Sim) {
    assert_abs_diff_eq!(sim.joint("Hips").xz(), sim.at().xz(), epsilon = 1e-3);
}

#[test]
fn a_loop_travels_as_far_at_any_tick_and_saves_nothing_up() {
    each_rig(|def| {
        for hz in [60.0, 0.4] {
            let mut sim = Sim::with_def(
                def,
                &Site::floor(Kind::Blocks).with([-1.0, 0.0, 16.0], [1.0, 3.0, 17.0]),
                hz,
                [0.0; 3],
            );
            play(&mut sim, "Dash", used_loop, 0.0);
            sim.watch(10.0, assert_with_body);
            assert_abs_diff_eq!(sim.at().xz(), DVec2::Y * 15.0, epsilon = 1e-4);
            sim.run(5.0);
            let stop = sim.at().z;
            assert!(stop < 15.8 && sim.hero().body().velocity() == DVec3::ZERO);
            sim.site = Site::floor(Kind::Blocks);
            sim.world.level_mut().blocks_mut().clear([-1.0, 0.0, 16.0], [1.0, 3.0, 17.0]).unwrap();
            sim.run(2.5);
            assert_abs_diff_eq!(sim.at().z - stop, 3.75, epsilon = 1e-4);
        }
    });
}

#[test]
fn a_fade_from_a_turn_into_a_straight_clip_does_not_drift() {
    each_rig(|def| {
        for hz in RATES {
            let mut sim = Sim::with_def(def, &Site::floor(Kind::Blocks), hz, [0.0; 3]);
            play(&mut sim, "Veer", Play::once, 0.1);
            sim.watch(1.0, assert_with_body);
            assert_abs_diff_eq!(sim.at().xz(), DVec2::ONE, epsilon = 1e-4);
            assert_abs_diff_eq!(sim.hero().facing(), FRAC_PI_2.into(), epsilon = 1e-5);
            play(&mut sim, "Dash", used_loop, 0.5);
            sim.watch(2.0, |sim| {
                assert_abs_diff_eq!(sim.at().z, 1.0, epsilon = 1e-4);
                assert_abs_diff_eq!(sim.joint("LeftFoot").z, 0.9, epsilon = 1e-3);
            });
            assert!(sim.at().x > 3.5);
        }
    });
}

#[test]
fn a_seek_is_not_travel_and_there_is_none_after_the_end() {
    each_rig(|def| {
        for (hz, fade) in RATES.into_iter().zip([0.0, 0.2, 0.45, 2.0]) {
            let mut sim = Sim::with_def(def, &Site::floor(Kind::Blocks), hz, [0.0; 3]);
            sim.wish([0.0, 4.0]).run(1.0);
            let start = sim.wish([0.0, 0.0]).at().z;
            play(&mut sim, "Dash", |clip| Play::once(clip).starting_at(0.5), fade);
            sim.watch(0.5, |sim| {
                assert_abs_diff_eq!(sim.hero().body().velocity().z, 1.5, epsilon = 1e-3)
            });
            sim.watch(3.0, |sim| assert_abs_diff_eq!(sim.at().z - start, 0.75, epsilon = 1e-5));
        }
    });
}

#[test]
fn a_scaled_and_turned_parent_leaves_sizes_and_feet_in_metres() {
    let defs = [Walker::new(), Walker::under(Quat::from_rotation_x(FRAC_PI_2), 0.01)];
    let [plain, turned] = defs.map(|walker| {
        Sim::with_def(&def(walker, false, None), &Site::floor(Kind::Blocks), 60.0, [0.0; 3])
    });
    // A head with no skin is taken to stand 15% above its joint.
    assert_abs_diff_eq!(
        turned.hero().pose_box().size().y,
        1.15 * turned.joint("Head").y,
        epsilon = 2e-3
    );
    assert_abs_diff_eq!(turned.hero().pose_box().max, plain.hero().pose_box().max, epsilon = 2e-3);
    assert_abs_diff_eq!(turned.joint("LeftFoot"), DVec3::new(0.1, 0.1, 0.0), epsilon = 1e-4);
}

#[test]
fn a_character_file_can_keep_or_strip_it() {
    for (how, drawn) in [(RootMotion::Keep, 1.35), (RootMotion::Strip, 0.0)] {
        let mut sim = Sim::with_def(
            &def(Walker::new(), false, Some(how)),
            &Site::floor(Kind::Blocks),
            60.0,
            [0.0; 3],
        );
        play(&mut sim, "Dash", Play::once, 0.1);
        sim.run(0.9);
        assert_abs_diff_eq!(
            DVec2::new(sim.at().z, sim.joint("Hips").z),
            DVec2::new(0.0, drawn),
            epsilon = 1e-4
        );
    }
}

#[test]
fn a_walk_that_travels_by_its_hips_plays_in_place_and_keeps_its_sway() {
    let mut walker = Walker::new();
    let sway = |share: f32| Vec3::new(0.04 * (share * 4.0 * FRAC_PI_2).sin(), 1.0, 1.2 * share);
    let tracks =
        [walker.steps(1.0, Vec3::Z * 1.2, 0.0), vec![walker.slide(walker.hips, 1.0, sway)]];
    walker.clip("Walk", tracks.concat());
    let def = CharacterDef::new(walker.build::<1>().0).unwrap();
    let mut sim = Sim::with_def(&def, &Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    sim.wish([0.0, 1.5]).run(1.0);
    let sideways = sim.record(3.0, |sim| {
        assert_abs_diff_eq!(sim.moved * 60.0, DVec3::Z * 1.5, epsilon = 1e-6);
        assert_abs_diff_eq!(sim.joint("Hips").z, sim.at().z, epsilon = 1e-3);
        sim.joint("Hips").x
    });
    assert_abs_diff_eq!(spread(sideways), 0.08, epsilon = 1e-3);
}

#[test]
#[ignore = "needs the corpus"]
fn the_quaternius_roll_goes_five_metres_or_to_a_wall() {
    let def = CharacterDef::new(support::quaternius()).unwrap();
    let travelling = def.rig().clip_ids().filter(|&clip| def.rig().travel(clip).is_some());
    assert_eq!(
        travelling.map(|clip| def.rig()[clip].name()).collect::<Vec<_>>(),
        ["Roll_RM", "Sword_Attack_RM"]
    );
    for (hz, wall) in RATES.into_iter().flat_map(|hz| [(hz, 9.0), (hz, 3.0)]) {
        let mut sim = Sim::with_def(
            &def,
            &Site::floor(Kind::Blocks).with([wall, 0.0, -9.0], [10.0, 3.0, 9.0]),
            hz,
            [0.0; 3],
        );
        sim.hero_mut().set_facing(FRAC_PI_2.into()).unwrap();
        play(&mut sim, "Roll_RM", Play::once, 0.3);
        sim.watch(2.5, |sim| {
            assert!(sim.joint("DEF-hips").xz().distance(sim.at().xz()) < 0.6);
            assert!(sim.joints().iter().all(|joint| joint.x < wall));
        });
        assert!(
            if wall > 5.0 { (sim.at().x - 5.0).abs() < 0.02 } else { sim.at().x > 1.5 },
            "{}",
            sim.at()
        );
        assert_eq!(sim.count(EventKind::ClipFinished), 1);
    }
}
