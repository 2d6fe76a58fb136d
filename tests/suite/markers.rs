//! Markers and loop ends.

use surefoot::animation::{AnimationController, AnimationEvent, Play, Rig, Transition};

use crate::animation::{sliders, update, x};
use crate::support::assert_error;

/// A one-second ramp with markers, each named by a letter.
fn marked(
    markers: &[(&str, f64)],
    play: fn(surefoot::animation::ClipId) -> Play,
) -> AnimationController {
    let (plain, [clip]) = sliders([&[(0.0, 0.0), (1.0, 1.0)]]);
    let mut rig = Rig::clone(plain.rig());
    for &(name, time) in markers {
        rig.add_marker(clip, name, time).unwrap();
    }
    let mut controller = AnimationController::new(rig);
    controller.play(play(clip), Transition::CUT).unwrap();
    controller
}

/// The markers' letters, with `|` for a loop's end and `.` for a one-shot's.
fn hear(controller: &mut AnimationController, seconds: f64, ticks: u32) -> String {
    let events: Vec<_> =
        (0..ticks).flat_map(|_| update(controller, seconds / f64::from(ticks))).collect();
    let letter = |event: &AnimationEvent| match *event {
        AnimationEvent::Marker { marker, .. } => controller.rig().marker_name(marker).unwrap(),
        AnimationEvent::Looped { .. } => "|",
        _ => ".",
    };
    events.iter().map(letter).collect()
}

#[test]
fn markers_come_once_each_and_in_order_at_any_step_and_either_way() {
    let markers = [("a", 0.0), ("b", 0.5)];
    for ticks in [1, 2, 13, 195, 1170] {
        assert_eq!(hear(&mut marked(&markers, Play::looped), 3.25, ticks), "ab|ab|ab|a");
        assert_eq!(
            hear(&mut marked(&markers, |clip| Play::looped(clip).speed(-1.0)), 3.25, ticks),
            "aba|ba|ba|"
        );
        let ends = [("z", 1.0), ("a", 0.0), ("b", 0.5), ("c", 0.5)];
        assert_eq!(hear(&mut marked(&ends, Play::once), 3.25, ticks), "abcz.");
        assert_eq!(
            hear(&mut marked(&ends, |clip| Play::once(clip).speed(-7.3)), 3.25, ticks),
            "zbca."
        );
        assert_eq!(
            hear(&mut marked(&ends, |clip| Play::looped(clip).starting_at(0.7)), 1.0, ticks),
            "z|abc"
        );
    }
}

#[test]
fn a_pause_or_a_turn_on_a_marker_does_not_repeat_it() {
    for speed in [1.0, -1.0] {
        let mut controller = marked(&[("a", 0.25), ("b", 0.5), ("c", 0.75)], Play::looped);
        assert_eq!(hear(&mut controller, 0.5, 30), "ab");
        controller.set_speed(0.0).unwrap();
        assert_eq!(hear(&mut controller, 1.0, 60), "");
        controller.set_speed(speed).unwrap();
        assert_eq!(hear(&mut controller, 0.3, 18), if speed > 0.0 { "c" } else { "a" });
    }
}

#[test]
fn a_callback_meets_the_pose_of_the_marker_and_can_replace_the_clip() {
    let mut controller = marked(&[("a", 0.3), ("b", 0.6)], Play::looped);
    let mut seen = Vec::new();
    let mut restart = |controller: &mut AnimationController, event: AnimationEvent| {
        seen.push((x(controller) * 100.0).round());
        controller.play(Play::looped(event.clip()), Transition::CUT).unwrap();
    };
    controller.update(1.0, &mut restart).unwrap();
    assert_eq!((seen, (x(&controller) * 100.0).round()), (vec![30.0; 3], 10.0));
}

#[test]
fn endless_markers_do_not_hang_and_bad_ones_are_refused() {
    let mut controller = marked(&[("a", 0.0)], |clip| Play::looped(clip).speed(1e6));
    assert_error(controller.update(1e6, &mut ()), &["65536 moments"]);
    let mut again = |controller: &mut AnimationController, event: AnimationEvent| {
        controller.play(Play::looped(event.clip()), Transition::CUT).unwrap();
    };
    controller.update(1.0, &mut again).unwrap();

    let mut rig = Rig::clone(controller.rig());
    assert_error(rig.add_marker(controller.clip().unwrap(), "late", 1.1), &["1.1", "0 to 1"]);
    assert_error(rig.find_marker("aa"), &["did you mean \"a\""]);
}

#[test]
fn an_update_with_too_many_markers_is_an_error_and_passes_none_in_silence() {
    let mut controller = marked(&[("a", 0.25), ("b", 0.5), ("c", 0.75)], Play::looped);
    let mut heard = 0;
    let result = controller.update(1e5, &mut |_: &mut AnimationController, _| heard += 1);
    assert_error(result, &["65536 moments", "shorter steps"]);
    assert_eq!(heard, 65_536);
    assert_eq!(hear(&mut controller, 1.0, 1), "abc|");
}

#[test]
fn a_tick_with_too_many_markers_is_an_error_too() {
    let mut world = surefoot::World::new(surefoot::collision::Level::default());
    let def = crate::support::character("clips.Punch.markers = { hit = 0.3 }").unwrap();
    let hero = world.spawn(&def, [0.0; 3]).unwrap();
    world[hero].play(Play::looped(def.rig().find_clip("Punch").unwrap()).speed(1e3)).unwrap();
    assert_error(world.tick(60.0), &["65536 moments"]);
    world.tick(1.0).unwrap();
}
