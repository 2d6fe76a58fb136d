//! Stands in for a capture studio: it records the mannequin as it is steered about a floor.

use std::f64::consts::PI;

use surefoot::animation::{Clip, Interpolation, Track};
use surefoot::character::CharacterSettings;
use surefoot::collision::{Aabb, Solid};
use surefoot::glam::{DVec2, Quat};
use surefoot::{Character, CharacterDef, Pose, Result, Rig, World};

const RATE: f64 = 30.0;

/// For so many seconds: a speed in m/s, and radians that its heading jumps by and then turns by in each.
pub type Leg = (f64, f64, f64, f64);

/// A rig whose clips are takes of standing, walking, running and crouching.
pub fn takes() -> Result<Rig> {
    let rounds = |speed: f64| -> Vec<Leg> {
        let (go, stop) = (|seconds, turn, bend| (seconds, speed, turn, bend), (3.0, 0.0, 0.0, 0.0));
        let turns =
            [go(1.6, PI / 2.0, 0.0), go(1.8, PI, 0.0), go(2.0, 0.0, 1.2), go(1.5, PI / 4.0, 0.0)];
        [&[stop, go(4.0, 0.0, 0.0), stop, go(2.3, PI, 0.0)], &turns[..], &[stop]].concat()
    };
    let clips = vec![
        record("Walking", &rounds(1.4), |_, _| {})?,
        record("Running", &rounds(3.4), |_, _| {})?,
        record("Crouching", &rounds(0.9), |performer, _| performer.set_crouch(true))?,
    ];
    Rig::new(surefoot::mannequin().skeleton().clone(), clips)
}

/// One take. `direct` is called before each frame, with its time.
pub fn record(name: &str, legs: &[Leg], direct: impl Fn(&mut Character, f64)) -> Result<Clip> {
    // A person starts and turns more gently than a game's character.
    let mut settings = CharacterSettings::default();
    (settings.acceleration, settings.turn_speed) = (Some(5.0), Some(300.0));
    let def = CharacterDef::with_settings(surefoot::mannequin(), &settings)?;
    let mut world =
        World::new(vec![Solid::cuboid(Aabb::new([-500.0, -1.0, -500.0], [500.0, 0.0, 500.0]))]);
    let (id, skeleton) = (world.spawn(&def, [0.0; 3])?, def.rig().skeleton());

    let (mut heading, mut pose, mut frames, mut times) =
        (0.0, Pose::default(), Vec::new(), Vec::new());
    for &(seconds, speed, turn, bend) in legs {
        heading += turn;
        for _ in 0..(seconds * RATE) as u32 {
            let time = times.len() as f64 / RATE;
            heading += bend / RATE;
            direct(&mut world[id], time);
            world[id].set_wished_velocity(DVec2::from(libm::sincos(heading)) * speed)?;
            world.tick(1.0 / RATE)?;
            world[id].pose(&mut pose);

            // As in real capture, the root carries the travel.
            let (drawn, mut frame) = (world[id].transform(), pose.local().clone());
            let (sin, cos) = libm::sincosf(drawn.yaw as f32 / 2.0);
            let mut root = frame.get(skeleton.joints()[0].id()).expect("it has a root");
            root.rotation = Quat::from_xyzw(0.0, sin, 0.0, cos);
            root.translation = drawn.translation.as_vec3();
            frame.set(skeleton.joints()[0].id(), root);
            frames.push(frame);
            times.push(time as f32);
        }
    }
    let tracks = skeleton.joints().iter().flat_map(|joint| {
        let keys = frames.iter().filter_map(|frame| frame.get(joint.id()));
        let (rotations, places): (Vec<_>, Vec<_>) =
            keys.map(|key| (key.rotation, key.translation)).unzip();
        [
            Track::rotation(joint.id(), Interpolation::Linear, &times, &rotations),
            Track::translation(joint.id(), Interpolation::Linear, &times, &places),
        ]
    });
    Clip::new(name, skeleton, tracks)
}
