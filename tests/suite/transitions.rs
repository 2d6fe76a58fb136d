//! Inertial transitions and easing.

use approx::assert_abs_diff_eq;
use surefoot::animation::{AnimationController, Easing, Play, Pose, Transition};
use surefoot::glam::Vec3;

use crate::animation::{sliders, update, x};

const EASINGS: [Easing; 4] = [Easing::Linear, Easing::In, Easing::Out, Easing::InOut];

#[test]
fn each_easing_paces_a_blend_and_a_freeze() {
    let (start, [zero, one]) = sliders([&[(0.0, 0.0)], &[(0.0, 1.0)]]);
    for (easing, due) in EASINGS.into_iter().zip([0.25, 0.0625, 0.4375, 0.15625]) {
        for transition in [Transition::blend(1.0), Transition::freeze_and_blend(1.0)] {
            let mut controller = start.clone();
            controller.play(Play::looped(zero), Transition::CUT).unwrap();
            controller.play(Play::looped(one), transition.eased(easing)).unwrap();
            assert_eq!(
                [0.25, 0.75].map(|dt| (update(&mut controller, dt), x(&controller)).1),
                [due, 1.0]
            );
        }
    }
}

fn joints(controller: &AnimationController) -> Vec<Vec3> {
    let mut pose = Pose::default();
    controller.evaluate(&mut pose);
    pose.matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect()
}

/// Each joint's velocity over the next millisecond.
fn velocities(controller: &AnimationController) -> Vec<Vec3> {
    let mut later = controller.clone();
    update(&mut later, 1e-3);
    joints(&later).into_iter().zip(joints(controller)).map(|(b, a)| (b - a) * 1e3).collect()
}

#[test]
fn an_inertial_transition_keeps_each_joints_place_and_velocity() {
    let rig = surefoot::mannequin();
    let [run, kick, crouch] =
        ["Run", "Kick", "Crouch_Walk"].map(|name| rig.find_clip(name).unwrap());
    let worst = |a: Vec<Vec3>, b: Vec<Vec3>| {
        a.iter().zip(b).map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
    };
    for easing in EASINGS {
        let mut controller = AnimationController::new(rig.clone());
        controller.play(Play::looped(run), Transition::CUT).unwrap();
        // The second interrupts the first.
        for (clip, seconds) in [(kick, 0.31), (crouch, 0.11)] {
            update(&mut controller, seconds);
            let (before, mut blended) = (controller.clone(), controller.clone());
            controller.play(Play::looped(clip), Transition::inertial(0.4).eased(easing)).unwrap();
            blended.play(Play::looped(clip), Transition::blend(0.4)).unwrap();
            assert!(worst(joints(&controller), joints(&before)) < 1e-5);
            assert!(worst(velocities(&controller), velocities(&before)) < 0.1);
            assert!(worst(velocities(&blended), velocities(&before)) > 1.0);
        }
        let mut plain = AnimationController::new(rig.clone());
        plain.play(Play::looped(crouch), Transition::CUT).unwrap();
        update(&mut controller, 0.4);
        update(&mut plain, 0.4);
        assert_eq!((joints(&controller), controller.is_in_transition()), (joints(&plain), false));
    }
}

#[test]
fn it_keeps_the_velocity_of_a_one_shot_that_has_just_ended_and_not_of_one_at_rest() {
    let (start, [shot, still]) = sliders([&[(0.0, 0.0), (0.5, 2.0)], &[(0.0, 0.0)]]);
    for (seconds, speed) in [(0.5, 4.0), (0.6, 0.0)] {
        let mut controller = start.clone();
        controller.play(shot, Transition::CUT).unwrap();
        update(&mut controller, seconds);
        controller.play(Play::looped(still), Transition::inertial(1.0)).unwrap();
        assert_abs_diff_eq!(velocities(&controller)[0].x, speed, epsilon = 0.03);
    }
}
