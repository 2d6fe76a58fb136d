//! Roles and strafes, from clips whose names mislead or say nothing.

use std::f32::consts::{FRAC_PI_2, PI};

use surefoot::animation::{Clip, HumanBone, Interpolation, LocalPose, Track};
use surefoot::character::{CharacterSettings, Role};
use surefoot::glam::{DVec2, Quat, Vec3Swizzles};
use surefoot::{CharacterDef, Pose, Rig, mannequin};

use super::on_a_floor;

/// The mannequin with these clips: each a name, the clip that it copies, and a turn of its root.
fn with_clips(clips: &[(&str, &str, f32)]) -> CharacterDef {
    let source = mannequin();
    let copy = |&(name, original, yaw): &(&str, &str, f32)| {
        let original = &source[source.find_clip(original).unwrap()];
        let times: Vec<f32> =
            (0..=32).map(|key| original.duration() as f32 * key as f32 / 32.0).collect();
        let pose_at = |&time: &f32| {
            let mut pose = LocalPose::default();
            original.sample(time.into(), &mut pose);
            pose
        };
        let poses: Vec<LocalPose> = times.iter().map(pose_at).collect();
        let tracks = source.skeleton().joints().iter().flat_map(|joint| {
            let turn = Quat::from_rotation_y(if joint.name() == "Hips" { yaw } else { 0.0 });
            let keys = poses.iter().map(|pose| pose.get(joint.id()).unwrap());
            let (rotations, offsets): (Vec<_>, Vec<_>) =
                keys.map(|key| (turn * key.rotation, turn * key.translation)).unzip();
            [
                Track::rotation(joint.id(), Interpolation::Linear, &times, &rotations),
                Track::translation(joint.id(), Interpolation::Linear, &times, &offsets),
            ]
        });
        Clip::new(name, source.skeleton(), tracks).unwrap()
    };
    let rig = Rig::new(source.skeleton().clone(), clips.iter().map(copy).collect()).unwrap();
    let mut settings = CharacterSettings::default();
    settings.guess = Some(false);
    CharacterDef::with_settings(rig, &settings).unwrap()
}

fn role(def: &CharacterDef, role: Role) -> Option<&str> {
    def.clip_for(role).map(|clip| def.rig()[clip].name())
}

fn strafes(def: &CharacterDef) -> Vec<&str> {
    def.strafes().iter().map(|&clip| def.rig()[clip].name()).collect()
}

#[test]
fn measured_direction_outranks_a_letter() {
    let def = with_clips(&[("Walk_A", "Walk", PI), ("Walk_B", "Walk", 0.0), ("Idle", "Idle", 0.0)]);
    assert_eq!((role(&def, Role::Walk), strafes(&def)), (Some("Walk_B"), vec!["Walk_A"]));
}

#[test]
fn letters_tell_directions_apart_where_there_are_no_steps_to_measure() {
    let names =
        ["Walk_Loop_B", "Walk_Loop_F", "Walk_Loop_LL", "Walk_Loop_RL", "Rifle_Walk_Loop_B", "Idle"];
    let def = with_clips(&names.map(|name| (name, "Idle", 0.0)));
    assert_eq!(role(&def, Role::Walk), Some("Walk_Loop_F"));
    assert_eq!(strafes(&def), ["Walk_Loop_B", "Walk_Loop_LL", "Walk_Loop_RL"]);
}

#[test]
fn clips_with_no_names_or_in_another_language_get_roles_by_their_motion() {
    let originals = ["Kick", "Run", "Crouch_Walk", "Crouch_Idle", "Walk", "Idle"];
    for names in [
        ["Take 1", "Take 2", "Take 3", "Take 4", "Take 5", "Take 6"],
        ["蹴る", "走る", "忍ぶ", "屈む", "歩く", "待つ"],
    ] {
        let def = with_clips(&std::array::from_fn::<_, 6, _>(|at| (names[at], originals[at], 0.0)));
        let found = [Role::Run, Role::CrouchWalk, Role::CrouchIdle, Role::Walk, Role::Idle]
            .map(|it| role(&def, it));
        assert_eq!(found[..], names.map(Some)[1..]);
    }
}

#[test]
fn getting_up_from_a_crouch_outranks_getting_up() {
    let def =
        with_clips(&[("Standing Up", "Stand_Up", 0.0), ("Crouched To Standing", "Stand_Up", 0.0)]);
    assert_eq!(role(&def, Role::StandUp), Some("Crouched To Standing"));
}

/// With no backward clip, the forward one is reversed; with no strafes, the legs turn.
#[test]
fn each_way_of_travel_plays_its_own_clip_and_keeps_a_foot_planted() {
    let (ahead, back) =
        ([("Idle", "Idle", 0.0), ("Walk", "Walk", 0.0)], [("Walking Backwards", "Walk", PI)]);
    let sides = [("Left Strafe Walking", "Walk", FRAC_PI_2), ("Strafe_Right", "Walk", -FRAC_PI_2)];
    for (clips, due) in [
        ([&ahead[..], &sides, &back].concat(), ["Walk", sides[0].0, sides[1].0, back[0].0]),
        ([ahead, sides].concat(), ["Walk", sides[0].0, sides[1].0, "Walk"]),
        ([&ahead[..], &back].concat(), ["Walk", "Walk", "Walk", back[0].0]),
    ] {
        let def = with_clips(&clips);
        for (way, due) in [DVec2::Y, DVec2::X, DVec2::NEG_X, DVec2::NEG_Y].into_iter().zip(due) {
            let (mut world, hero) = on_a_floor(&def);
            world[hero].set_wished_facing(Some(0.0)).unwrap();
            world[hero].set_wished_velocity(way * def.travel_speed(Role::Walk).unwrap()).unwrap();
            let ankle = def.rig().bone(HumanBone::LeftFoot).unwrap();
            let mut track = Vec::new();
            for _ in 0..180 {
                world.tick(1.0 / 60.0).unwrap();
                track.push(
                    world[hero].socket(ankle, &mut Pose::default()).unwrap().translation.xz(),
                );
            }
            assert_eq!(def.rig()[world[hero].controller().clip().unwrap()].name(), due);
            let still =
                track[60..].windows(2).filter(|it| it[0].distance(it[1]) * 60.0 < 0.2).count();
            assert!(still > 35, "{due} along {way}: planted for {still} ticks of 120");
        }
    }
}
