//! Blend spaces, gaits and footsteps.

use approx::assert_abs_diff_eq;
use surefoot::animation::{
    AnimationController, AnimationEvent, BlendSpace, Layer, LayerId, Play, Pose, Rig, Transition,
};
use surefoot::glam::{Vec2, Vec3};

use crate::animation::{sliders, update, x};
use crate::support::assert_error;
use crate::support::walker::Walker;

const DT: f64 = 1.0 / 120.0;

/// Idle at 0, a 1 s walk at 1 and a 0.8 s jog at 2, whose left feet plant at different phases.
fn gaits(position: f32) -> AnimationController {
    let mut walker = Walker::new();
    walker.clip("Walk", walker.steps(1.0, Vec3::Z, 0.1));
    walker.clip("Jog", walker.steps(0.8, Vec3::Z * 3.0, 0.45));
    let (mut rig, [walk, jog]) = walker.build();
    for (clip, speed, plant) in [(walk, 1.0, 0.1), (jog, 3.0, 0.36)] {
        let gait = rig.gait(clip).unwrap();
        assert_abs_diff_eq!(gait.velocity().y, speed, epsilon = 1e-3);
        assert_abs_diff_eq!(gait.plants()[0].start, plant, epsilon = 0.015);
    }
    let space = BlendSpace::line([(rig.find_clip("Idle").unwrap(), 0.0), (walk, 1.0), (jog, 2.0)]);
    let space = rig.add_blend_space("gaits", space).unwrap();
    let mut controller = AnimationController::new(rig);
    controller.play(Play::blend_space(space, [position, 0.0]), Transition::CUT).unwrap();
    controller
}

/// The feet that came down, by the first letters of their names.
fn footsteps(controller: &mut AnimationController, dt: f64) -> String {
    let feet = update(controller, dt).into_iter().filter_map(|event| match event {
        AnimationEvent::Footstep { foot, .. } => Some(foot),
        _ => None,
    });
    feet.map(|foot| &controller.rig().skeleton().joints()[foot.index()].name()[..1]).collect()
}

fn left_foot(controller: &AnimationController) -> Vec3 {
    let mut pose = Pose::default();
    controller.evaluate(&mut pose);
    pose.position(controller.rig().skeleton().find_joint("LeftFoot").unwrap()).unwrap()
}

#[test]
fn footsteps_come_once_for_each_footfall_and_never_at_rest() {
    assert_eq!(footsteps(&mut gaits(0.0), 9.0), "");
    for ticks in [1, 7, 540] {
        let mut controller = gaits(1.5);
        let heard: String =
            (0..ticks).map(|_| footsteps(&mut controller, 9.0 / f64::from(ticks))).collect();
        assert_eq!(heard, "RL".repeat(10));
    }
}

#[test]
fn the_feet_take_turns_however_the_mix_of_real_gaits_changes() {
    let mut rig = Rig::clone(&surefoot::mannequin());
    let clips = ["Walk", "Run"].map(|name| rig.find_clip(name).unwrap());
    let space = rig
        .add_blend_space(
            "gaits",
            BlendSpace::line(clips.into_iter().zip([0.0, 1.0])).smoothing(0.0),
        )
        .unwrap();
    let (mut controller, rng) = (AnimationController::new(rig), &mut fastrand::Rng::with_seed(9));
    controller.play(Play::blend_space(space, [0.0; 2]), Transition::CUT).unwrap();
    let mut heard = String::new();
    for _ in 0..6000 {
        controller.set_blend_position(LayerId::BASE, [rng.f32(), 0.0]).unwrap();
        heard += &footsteps(&mut controller, DT);
    }
    assert!(heard.len() > 100 && !heard.contains("LL") && !heard.contains("RR"), "{heard}");
}

#[test]
fn a_change_of_position_is_mostly_made_in_the_smoothing_time() {
    for seconds in [0.5, 2.0] {
        let (controller, clips) = sliders([&[(0.0, 0.0), (1.0, 0.0)], &[(0.0, 1.0), (1.0, 1.0)]]);
        let mut rig = Rig::clone(controller.rig());
        let line = BlendSpace::line(clips.into_iter().zip([0.0, 1.0])).smoothing(seconds);
        let space = rig.add_blend_space("line", line).unwrap();
        let mut controller = AnimationController::new(rig);
        controller.play(Play::blend_space(space, [0.0; 2]), Transition::CUT).unwrap();
        update(&mut controller, DT);
        controller.set_blend_position(LayerId::BASE, [1.0, 0.0]).unwrap();
        for _ in 0..100 {
            update(&mut controller, seconds / 100.0);
        }
        assert!((0.7..0.9).contains(&x(&controller)), "{}", x(&controller));
    }
}

#[test]
fn a_mix_of_gaits_has_one_cycle_and_its_plants_coincide() {
    let mut controller = gaits(1.5);
    let path: Vec<Vec3> =
        (0..324).map(|_| (update(&mut controller, DT), left_foot(&controller)).1).collect();
    for (now, later) in path.iter().zip(&path[108..]) {
        assert_abs_diff_eq!(*now, *later, epsilon = 1e-4);
    }
    // Each clip's foot is down for half of its cycle, and so is that of the mix.
    let planted: Vec<_> =
        path[..109].windows(2).filter(|pair| pair.iter().all(|at| at.y < 0.105)).collect();
    assert!(planted.len() >= 50);
    for pair in &planted[2..planted.len() - 2] {
        let slide = f64::from(pair[0].z - pair[1].z) / DT;
        assert!((slide - 1.7 / 0.9).abs() < 1e-2 || pair[0].z.abs() > 0.4, "{slide}");
    }
}

#[test]
fn a_position_is_smoothed_alike_at_any_tick_rate() {
    let (plain, [a, b]) = sliders([&[(0.0, 0.0)], &[(0.0, 1.0)]]);
    let mut rig = Rig::clone(plain.rig());
    let space = rig.add_blend_space("line", BlendSpace::line([(b, 1.0), (a, 0.0)])).unwrap();
    for ticks in [1, 9, 54] {
        let mut controller = AnimationController::new(rig.clone());
        controller.play(Play::blend_space(space, [0.0; 2]), Transition::CUT).unwrap();
        controller.set_blend_position(LayerId::BASE, [1.0, 0.0]).unwrap();
        assert_eq!(x(&controller), 0.0);
        (0..ticks).for_each(|_| drop(update(&mut controller, 0.15 / f64::from(ticks))));
        assert_abs_diff_eq!(x(&controller), 0.801, epsilon = 1e-3);
        update(&mut controller, 1.0);
        assert_eq!((x(&controller), controller.weight(b)), (1.0, 1.0));
    }
}

#[test]
fn a_plane_is_exact_at_its_points_and_continuous_between_and_beyond() {
    let keys: [[(f32, f32); 1]; 9] = std::array::from_fn(|index| [(0.0, index as f32)]);
    let (plain, clips) = sliders(keys.each_ref().map(|keys| &keys[..]));
    let point =
        |index: usize| if index == 8 { Vec2::ZERO } else { Vec2::from_angle(index as f32 * 0.785) };
    let mut rig = Rig::clone(plain.rig());
    let space = BlendSpace::plane((0..9).map(|index| (clips[index], point(index))));
    let space = rig.add_blend_space("compass", space).unwrap();
    let mut controller = AnimationController::new(rig);
    let mut at = |position: Vec2| {
        controller.play(Play::blend_space(space, position), Transition::CUT).unwrap();
        assert_abs_diff_eq!(
            clips.map(|clip| controller.weight(clip)).iter().sum::<f64>(),
            1.0,
            epsilon = 1e-5
        );
        x(&controller)
    };
    (0..9).for_each(|index| assert_abs_diff_eq!(at(point(index)), index as f32, epsilon = 1e-5));
    let spiral: Vec<f32> = (0..20_000)
        .map(|step| at(Vec2::from_angle(step as f32 * 2e-3) * step as f32 * 1e-4))
        .collect();
    assert!(spiral.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.06));
}

#[test]
fn bad_blend_spaces_are_refused() {
    let (plain, [a, b]) = sliders([&[(0.0, 0.0)], &[(0.0, 1.0)]]);
    let mut rig = Rig::clone(plain.rig());
    assert_error(rig.add_blend_space("x", BlendSpace::line([])), &["0 clips"]);
    assert_error(
        rig.add_blend_space("x", BlendSpace::line([(a, 1.0), (b, 1.0)])),
        &["same position"],
    );
    assert_error(rig.add_blend_space("x", BlendSpace::line([(a, f32::NAN)])), &["NaN"]);
    let space = rig.add_blend_space("x", BlendSpace::line([(a, 0.0)])).unwrap();
    assert_error(
        plain.clone().play(Play::blend_space(space, [0.0; 2]), Transition::CUT),
        &["no such blend space"],
    );
}

#[test]
fn a_gait_on_a_layer_gives_no_footsteps() {
    let mut rig = Rig::clone(&surefoot::mannequin());
    let (walk, layer) = (rig.find_clip("Walk").unwrap(), rig.add_layer(Layer::new("top")).unwrap());
    for (layer, steps) in [(LayerId::BASE, 6), (layer, 0)] {
        let mut controller = AnimationController::new(rig.clone());
        controller.play(Play::looped(walk).on(layer), Transition::CUT).unwrap();
        assert_eq!(footsteps(&mut controller, 2.999).len(), steps);
    }
}

#[test]
fn a_blend_space_that_follows_another_keeps_its_footing() {
    let mut rig = Rig::clone(&surefoot::mannequin());
    let line = BlendSpace::line([(rig.find_clip("Walk").unwrap(), 0.0)]);
    let [first, second] =
        ["first", "second"].map(|name| rig.add_blend_space(name, line.clone()).unwrap());
    let mut controller = AnimationController::new(rig);
    controller.play(Play::blend_space(first, [0.0; 2]), Transition::CUT).unwrap();
    update(&mut controller, 0.4);
    let before = left_foot(&controller);
    controller.play(Play::blend_space(second, [0.0; 2]), Transition::CUT).unwrap();
    assert_eq!(left_foot(&controller), before);
}

#[test]
fn the_feet_take_turns_between_gaits_that_limp_each_way() {
    let mut walker = Walker::new();
    for (name, right_plant) in [("Early", 0.3), ("Late", 0.6)] {
        let left = walker.steps(1.0, Vec3::Z, 0.0).remove(0);
        let right = walker.steps(1.0, Vec3::Z, right_plant - 0.5).remove(1);
        walker.clip(name, vec![left, right]);
    }
    let (mut rig, [early, late]) = walker.build();
    let space = BlendSpace::line([(early, 0.0), (late, 1.0)]).smoothing(0.0);
    let space = rig.add_blend_space("limps", space).unwrap();
    let (mut controller, rng) = (AnimationController::new(rig), &mut fastrand::Rng::with_seed(4));
    controller.play(Play::blend_space(space, [0.0; 2]), Transition::CUT).unwrap();
    let mut heard = String::new();
    for _ in 0..2400 {
        if rng.u8(..20) == 0 {
            controller.set_blend_position(LayerId::BASE, [rng.f32(), 0.0]).unwrap();
        }
        heard += &footsteps(&mut controller, DT);
    }
    assert!(heard.len() >= 39 && !heard.contains("LL") && !heard.contains("RR"), "{heard}");
}
