//! Sampling, blending and the controller, on a rig of one joint.

use std::sync::Arc;

use approx::assert_abs_diff_eq;
use surefoot::animation::{
    AnimationController, AnimationEvent, Clip, ClipId, Interpolation, JointId, LocalPose, Play,
    Pose, Rig, Skeleton, Track, Transform, Transition,
};
use surefoot::glam::{Quat, Vec3};

use crate::support::assert_error;

const DT: f64 = 1.0 / 60.0;
const REST_X: f32 = 7.0;

/// One clip for each list of tracks.
pub fn rig_of(tracks: impl FnOnce(JointId) -> Vec<Vec<Track>>) -> (Arc<Rig>, Vec<ClipId>) {
    let mut builder = Skeleton::builder();
    let joint = builder.add("joint", None, Transform::from_translation(Vec3::X * REST_X)).unwrap();
    let skeleton = builder.build();
    let clips = tracks(joint)
        .into_iter()
        .map(|tracks| Clip::new("clip", &skeleton, tracks).unwrap())
        .collect();
    let rig = Rig::new(skeleton, clips).unwrap();
    let ids = rig.clip_ids().collect();
    (Arc::new(rig), ids)
}

/// Clips whose keys, as (time, x), move the joint along X.
pub fn sliders<const N: usize>(clips: [&[(f32, f32)]; N]) -> (AnimationController, [ClipId; N]) {
    let track = |joint, keys: &[(f32, f32)]| {
        let (times, values): (Vec<_>, Vec<_>) =
            keys.iter().map(|&(time, x)| (time, Vec3::X * x)).unzip();
        (!keys.is_empty())
            .then(|| Track::translation(joint, Interpolation::Linear, &times, &values))
    };
    let (rig, ids) =
        rig_of(|joint| clips.map(|keys| track(joint, keys).into_iter().collect()).into());
    (AnimationController::new(rig), ids.try_into().unwrap())
}

pub fn x(controller: &AnimationController) -> f32 {
    let mut pose = Pose::default();
    controller.evaluate(&mut pose);
    pose.matrices()[0].w_axis.x
}

/// Updates once, and returns the events.
pub fn update(controller: &mut AnimationController, dt: f64) -> Vec<AnimationEvent> {
    let mut events = Vec::new();
    controller.update(dt, &mut |_: &mut AnimationController, event| events.push(event)).unwrap();
    events
}

/// Whether each end notice says finished.
fn endings(events: &[AnimationEvent]) -> Vec<bool> {
    events.iter().map(|event| matches!(event, AnimationEvent::Finished { .. })).collect()
}

fn sampled(clip: &Clip, rig: &Rig, time: f64) -> (LocalPose, Transform) {
    let mut pose = LocalPose::default();
    clip.sample(time, &mut pose);
    let transform = pose.get(rig.skeleton().joints()[0].id()).unwrap();
    (pose, transform)
}

#[test]
fn an_interrupted_fade_goes_on_from_where_it_was() {
    let (mut controller, [zero, one, minus]) =
        sliders([&[(0.0, 0.0)], &[(0.0, 1.0)], &[(0.0, -1.0)]]);
    controller.play(Play::looped(zero), Transition::CUT).unwrap();
    controller.play(Play::looped(one), Transition::blend(1.0)).unwrap();
    update(&mut controller, 0.4);
    controller.play(Play::looped(minus), Transition::blend(0.2)).unwrap();
    assert_abs_diff_eq!(x(&controller), 0.4, epsilon = 1e-6);
    for _ in 0..12 {
        let before = x(&controller);
        update(&mut controller, DT);
        assert!((0.0..0.14).contains(&(before - x(&controller))));
    }
    assert_eq!((x(&controller), controller.is_in_transition()), (-1.0, false));
}

#[test]
fn endless_switching_is_bounded_continuous_and_settles() {
    let (mut controller, clips) =
        sliders([&[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)], &[(0.0, 2.0)], &[(0.0, -1.0)]]);
    controller.play(Play::looped(clips[0]), Transition::CUT).unwrap();
    let mut switch = |ticks: std::ops::Range<usize>| {
        for tick in ticks {
            let before = x(&controller);
            if tick % 3 == 0 {
                let transition = if tick % 7 == 0 {
                    Transition::freeze_and_blend(1.25)
                } else {
                    Transition::blend(1.25)
                };
                controller.play(Play::looped(clips[tick / 3 % 3]), transition).unwrap();
                assert_abs_diff_eq!(x(&controller), before, epsilon = 1e-6);
            }
            controller.update(DT, &mut ()).unwrap();
            assert_abs_diff_eq!(
                clips.map(|clip| controller.weight(clip)).iter().sum::<f64>(),
                1.0,
                epsilon = 1e-9
            );
        }
    };
    switch(0..100);
    assert_eq!(allocation_counter::measure(|| switch(100..10_000)).bytes_current, 0);
    controller.play(Play::looped(clips[1]), Transition::blend(1.25)).unwrap();
    update(&mut controller, 1.25);
    assert_eq!(x(&controller), 2.0);
}

#[test]
fn a_fade_from_an_ended_one_shot_starts_at_its_last_frame() {
    let (mut controller, [shot, zero]) = sliders([&[(0.0, 0.0), (0.5, 4.0)], &[(0.0, 0.0)]]);
    controller.play(shot, Transition::CUT).unwrap();
    update(&mut controller, 1.5);
    controller.play(Play::looped(zero), Transition::blend(1.0)).unwrap();
    assert_eq!(x(&controller), 4.0);
    assert_eq!(update(&mut controller, 0.25), []);
    assert_eq!(x(&controller), 3.0);
}

#[test]
fn controllers_that_share_clips_do_not_affect_each_other() {
    let (mut alone, [ramp, other]) =
        sliders([&[(0.0, 0.0), (0.7, 1.0)], &[(0.0, 5.0), (0.3, 9.0)]]);
    alone.play(Play::looped(ramp), Transition::CUT).unwrap();
    let (mut steady, mut fading) = (alone.clone(), alone.clone());
    let advance =
        |controller: &mut AnimationController| (update(controller, DT), x(controller).to_bits());
    let expected: Vec<_> = (0..60).map(|_| advance(&mut alone)).collect();
    fading.play(Play::looped(other), Transition::blend(0.5)).unwrap();
    for expected in expected {
        assert_ne!(advance(&mut fading), expected);
        assert_eq!(advance(&mut steady), expected);
    }
}

#[test]
fn each_play_of_a_one_shot_gets_one_end_event() {
    let (mut controller, [shot, idle]) = sliders([&[(0.0, 0.0), (0.5, 1.0)], &[(0.0, 0.0)]]);
    let blend = Transition::blend(0.3);
    let run = |controller: &mut AnimationController, ticks| {
        endings(&(0..ticks).flat_map(|_| update(controller, DT)).collect::<Vec<_>>())
    };

    controller.play(shot, blend).unwrap();
    assert_eq!([29, 1, 100].map(|ticks| run(&mut controller, ticks)), [vec![], vec![true], vec![]]);

    let first = controller.play(shot, blend).unwrap();
    run(&mut controller, 20);
    let second = controller.play(shot, blend).unwrap();
    assert!(matches!(update(&mut controller, 5.0)[..],
        [AnimationEvent::Interrupted { play: a, .. }, AnimationEvent::Finished { play: b, .. }] if (a, b) == (first, second)));

    controller.play(shot, blend).unwrap();
    run(&mut controller, 25);
    controller.play(Play::looped(idle), blend).unwrap();
    assert_eq!(run(&mut controller, 100), [false]);
}

#[test]
fn a_clip_started_in_the_callback_gets_the_rest_of_the_tick() {
    let (mut controller, [first, second]) =
        sliders([&[(0.0, 0.0), (0.51, 0.51)], &[(0.0, 0.51), (1.0, 1.51)]]);
    controller.play(first, Transition::CUT).unwrap();
    for tick in 1..=60 {
        let mut chain = |controller: &mut AnimationController, _| {
            drop(controller.play(second, Transition::CUT))
        };
        controller.update(DT, &mut chain).unwrap();
        assert_abs_diff_eq!(f64::from(x(&controller)), f64::from(tick) * DT, epsilon = 1e-6);
    }
}

#[test]
fn a_one_shot_holds_exactly_its_last_key() {
    for (speed, end) in [(1.0, 0.123_456_7), (7.3, 0.123_456_7), (-1.0, 1e3)] {
        let (mut controller, [shot]) = sliders([&[(0.1, 1e3), (0.3, -7.7), (0.77, 0.123_456_7)]]);
        controller.play(Play::once(shot).speed(speed), Transition::CUT).unwrap();
        let events: Vec<_> = (0..60).flat_map(|_| update(&mut controller, DT)).collect();
        assert_eq!((x(&controller), endings(&events)), (end, vec![true]));
    }
}

#[test]
fn empty_clips_steps_and_fades_are_harmless() {
    let (mut controller, [key]) = sliders([&[(0.3, 2.0)]]);
    for (play, notices) in
        [(Play::looped(key), 0), (Play::once(key), 1), (Play::once(key).speed(0.0), 1)]
    {
        for transition in [Transition::blend(0.0), Transition::freeze_and_blend(0.0)] {
            controller.play(play, transition).unwrap();
            assert_eq!(
                [0.0, 0.0, 1.0].map(|dt| update(&mut controller, dt).len()),
                [notices, 0, 0]
            );
            assert_eq!(x(&controller), 2.0);
        }
    }
}

#[test]
fn callbacks_that_always_play_again_do_not_hang() {
    let (mut controller, [key, shot]) = sliders([&[(0.0, 2.0)], &[(0.0, 0.0), (1.0, 1.0)]]);
    for (clip, plays_per_call) in [(key, 1), (shot, 2)] {
        let (mut plays, mut notices) = (1, 0);
        controller.play(clip, Transition::CUT).unwrap();
        let mut again = |controller: &mut AnimationController, _| {
            (notices, plays) = (notices + 1, plays + plays_per_call);
            (0..plays_per_call).for_each(|_| drop(controller.play(clip, Transition::CUT)));
        };
        controller.update(2.0, &mut again).unwrap();
        assert_eq!(notices + update(&mut controller, 2.0).len(), plays);
    }
}

#[test]
fn a_joint_that_a_clip_omits_goes_to_rest() {
    let (mut controller, [keyed, empty]) = sliders([&[(0.0, 1.0), (1.0, 2.0)], &[]]);
    let mut pose = Pose::default();
    for (clip, expected) in [(keyed, 1.5), (empty, REST_X)] {
        controller.play(Play::looped(clip), Transition::blend(0.1)).unwrap();
        update(&mut controller, 0.5);
        controller.evaluate(&mut pose);
        assert_eq!(pose.matrices()[0].w_axis.x, expected);
    }
}

#[test]
fn rotations_blend_the_short_way_at_an_even_rate() {
    let yaw = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    let tilted = Quat::from_rotation_x(1.0) * yaw(40.0);
    for (from, to, weight, expected) in [
        (yaw(170.0), yaw(-170.0), 0.5, yaw(180.0)),
        (tilted, -tilted, 0.3, tilted),
        (yaw(0.0), yaw(140.0), 0.25, yaw(35.0)),
        (yaw(0.0), yaw(178.0), 0.5, yaw(89.0)),
    ] {
        let keys = |joint, keys: &[Quat]| {
            vec![Track::rotation(joint, Interpolation::Linear, &[0.0, 1.0][..keys.len()], keys)]
        };
        let (rig, _) = rig_of(|joint| {
            vec![keys(joint, &[from]), keys(joint, &[to]), keys(joint, &[from, to])]
        });
        let [(mut blended, _), (other, _), (_, keyed)] =
            [0, 1, 2].map(|clip| sampled(&rig.clips()[clip], &rig, weight));
        blended.blend(&other, weight as f32);
        for rotation in
            [keyed.rotation, blended.get(rig.skeleton().joints()[0].id()).unwrap().rotation]
        {
            assert_abs_diff_eq!(rotation * Vec3::Z, expected * Vec3::Z, epsilon = 1e-4);
        }
    }
}

#[test]
fn a_loop_runs_from_its_first_key() {
    let (mut controller, [late]) = sliders([&[(1.0 / 24.0, 0.0), (25.0 / 24.0, 1.0)]]);
    controller.play(Play::looped(late), Transition::CUT).unwrap();
    for tick in 1..300 {
        update(&mut controller, 0.013);
        assert_abs_diff_eq!(
            f64::from(x(&controller)),
            (f64::from(tick) * 0.013).fract(),
            epsilon = 1e-5
        );
    }
}

#[test]
fn cubic_and_step_keys() {
    let [zero, one] = [Vec3::ZERO, Vec3::X];
    let (rig, _) = rig_of(|joint| {
        let cubic = Track::translation(
            joint,
            Interpolation::Cubic,
            &[0.0, 2.0],
            &[zero, zero, one, zero, one, zero],
        );
        vec![
            vec![cubic],
            vec![Track::translation(joint, Interpolation::Step, &[0.0, 2.0], &[zero, one])],
        ]
    });
    let at = |clip: usize, time| sampled(&rig.clips()[clip], &rig, time).1.translation.x;
    assert_eq!([at(0, 1.0), at(0, 2.0), at(1, 1.999), at(1, 2.0)], [0.75, 1.0, 0.0, 1.0]);
}

#[test]
fn tracks_with_uneven_keys_of_their_own_stay_exact() {
    let (rig, _) = rig_of(|joint| {
        let moves = Track::translation(
            joint,
            Interpolation::Linear,
            &[0.0, 0.01, 3.0],
            &[Vec3::ZERO, Vec3::X, Vec3::X * 300.0],
        );
        vec![vec![
            moves,
            Track::scale(joint, Interpolation::Linear, &[1.0, 1.5], &[Vec3::ONE, Vec3::splat(2.0)]),
        ]]
    });
    for (time, scale) in [(0.005, 1.0), (0.5, 1.0), (1.25, 1.5), (2.9, 2.0)] {
        let transform = sampled(&rig.clips()[0], &rig, time).1;
        assert_abs_diff_eq!(transform.translation.x, time as f32 * 100.0, epsilon = 1e-3);
        assert_abs_diff_eq!(transform.scale.y, scale, epsilon = 1e-6);
    }
}

#[test]
fn a_blend_runs_both_clips_and_a_freeze_runs_neither() {
    let (start, [a, b]) = sliders([&[(0.0, 0.0), (2.0, 2.0)], &[(0.0, 10.0), (2.0, 12.0)]]);
    let cases = [
        (Transition::blend(1.0), [5.75, 11.0, 11.5, 12.0, 12.0, 12.0], false),
        (Transition::freeze_and_blend(1.0), [5.25, 10.0, 10.5, 11.0, 11.5, 12.0], false),
        (Transition::freeze_and_blend(1.0).after_end(), [1.0, 1.5, 2.0, 6.0, 10.0, 10.5], true),
    ];
    for (transition, expected, finishes) in cases {
        let mut controller = start.clone();
        controller.play(a, Transition::CUT).unwrap();
        update(&mut controller, 0.5);
        controller.play(b, transition).unwrap();
        let mut events = Vec::new();
        let path =
            expected.map(|_| (events.extend(update(&mut controller, 0.5)), x(&controller)).1);
        assert_eq!((path, endings(&events)[0]), (expected, finishes));
    }
}

#[test]
fn bad_requests_are_refused_and_change_nothing() {
    let (mut controller, [shot]) = sliders([&[(0.0, 0.0), (1.0, 1.0)]]);
    controller.play(shot, Transition::CUT).unwrap();
    let before = format!("{controller:?}");
    assert_error(controller.update(-0.1, &mut ()), &["time step", "-0.1"]);
    assert_error(controller.update(f64::NAN, &mut ()), &["time step", "NaN"]);
    assert_error(controller.play(Play::once(shot).speed(f64::NAN), Transition::CUT), &["speed"]);
    assert_error(controller.play(shot, Transition::blend(-1.0)), &["transition"]);
    assert_error(
        controller.play(surefoot::mannequin().find_clip("Kick").unwrap(), Transition::CUT),
        &["no clip"],
    );
    assert_error(surefoot::mannequin().find_clip("puch"), &["\"puch\"", "did you mean \"Punch\""]);
    assert_eq!(format!("{controller:?}"), before);
}

#[test]
fn a_clip_of_no_length_that_restarts_itself_ends_once_an_update() {
    let (mut controller, [still]) = sliders([&[(0.0, 1.0)]]);
    controller.play(still, Transition::CUT).unwrap();
    let mut ends = 0;
    let mut again = |controller: &mut AnimationController, _| {
        ends += 1;
        controller.play(still, Transition::CUT).unwrap();
    };
    (0..3).for_each(|_| controller.update(DT, &mut again).unwrap());
    assert_eq!(ends, 3);
}
