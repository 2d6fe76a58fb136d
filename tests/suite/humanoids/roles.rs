//! Roles and strafes, from clips whose names mislead or say nothing.

use std::f32::consts::{FRAC_PI_2, PI};

use approx::assert_abs_diff_eq;
use surefoot::animation::{Clip, HumanBone, Interpolation, LocalPose, Track};
use surefoot::character::{CharacterSettings, Role};
use surefoot::glam::{DVec2, Quat, Vec3, Vec3Swizzles};
use surefoot::{CharacterDef, Pose, Rig, mannequin};

use super::on_a_floor;

/// The mannequin with these clips: each a name, the clip that it copies, and a turn of its root.
fn with_clips(clips: &[(&str, &str, f32)]) -> CharacterDef {
    let mut settings = CharacterSettings::default();
    settings.guess = Some(false);
    CharacterDef::with_settings(rig_with(clips), &settings).unwrap()
}

fn rig_with(clips: &[(&str, &str, f32)]) -> Rig {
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
    Rig::new(source.skeleton().clone(), clips.iter().map(copy).collect()).unwrap()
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

/// Each pack's names, with the role that a clip is due after a `=`. No other role is filled.
const PACKS: [&str; 9] = [
    "A_Jump_Sprinting_Masc, A_Jump_Running_Masc, A_Jump_Walking_Masc, A_Jump_Idle_Masc=jump, \
     A_Land_Running_Masc, A_Land_IdleSoft_Masc=land, A_InAir_FallShort_Masc=fall, \
     A_Shuffle_Crouching_F_Masc, A_Crouch_BckStrafeB_Masc, A_Crouch_FwdStrafeL_Masc, \
     A_Crouch_FwdStrafeFL_Masc, A_Crouch_FwdStrafeF_Masc=crouch_walk, A_Walk_F_Masc=walk, \
     A_Walk_FwdStrafeF_Masc, A_Idle_Crouching_Masc=crouch_idle, A_Idle_Standing_Masc=idle",
    "Jump--InAir=fall, Jump--Jump=jump, Locomotion--Run_N_Land, Locomotion--Walk_N_Land=land, \
     Locomotion--Run_N=run, Locomotion--Walk_N=walk, Stand--Idle=idle",
    "Run/Sprint=sprint, Run/Run=run, Walk/Walk_Fwd=walk, Idle/Idle=idle, Jump/Jump_Start=jump, \
     Jump/Jump_Land=land, Jump/Jump_Loop=fall, Crouch/Crouch_Walk=crouch_walk, Swim/Idle",
    "ALS_N_JumpRun_LF, ALS_N_JumpWalk_LF=jump, ALS_N_FallLoop=fall, ALS_N_Run_F=run",
    "Crouch2Idle=stand_up, Idle2Crouch=duck, Crouch_Idle=crouch_idle, JumpRunStart_LU, \
     JumpIdleStart=jump, JumpIdleLand=land, FallingLoop=fall, Idle=idle",
    "01_Run_Armature_0=run, 02_walk_Armature_0=walk, 03_creep_Armature_0=crouch_walk, 04_Idle=idle",
    "Creep_Spawn, Creep_Idle=idle, Creep_Walk=walk",
    "Jump_Idle=fall, Running Jump, Jump_Start=jump, Sneak Walk=crouch_walk, Walking=walk",
    "Crouch Strafe Left, Crouch Strafe Right, Running Jump=jump, Run_Fall, Idle=idle",
];

#[test]
fn roles_are_found_in_common_packs_whichever_clip_comes_first() {
    for (pack, is_reversed) in PACKS.iter().flat_map(|pack| [(pack, false), (pack, true)]) {
        let mut clips: Vec<_> =
            pack.split(", ").map(|clip| clip.split_once('=').unwrap_or((clip, ""))).collect();
        if is_reversed {
            // These two fit alike, so the first is taken.
            clips.retain(|clip| clip.0 != "A_Walk_FwdStrafeF_Masc");
            clips.reverse();
        }
        let def = with_clips(&clips.iter().map(|clip| (clip.0, "Idle", 0.0)).collect::<Vec<_>>());
        for asked in Role::all() {
            let due = clips.iter().find(|clip| clip.1 == asked.to_string()).map(|clip| clip.0);
            assert_eq!(role(&def, asked), due, "{asked} of {pack}");
        }
    }
}

#[test]
fn a_crouch_gait_that_is_named_as_a_strafe_has_its_strafes_and_outranks_a_borrowed_one() {
    let clips = [
        ("Crouch_FwdStrafeL", "Crouch_Walk", FRAC_PI_2),
        ("Crouch_FwdStrafeR", "Crouch_Walk", -FRAC_PI_2),
        ("Crouch_BckStrafeB", "Crouch_Walk", PI),
        ("Crouch_FwdStrafeF", "Crouch_Walk", 0.0),
        ("Walk", "Walk", 0.0),
    ];
    let (mut lent_to, mut settings) = (rig_with(&clips), CharacterSettings::default());
    let lent = settings.borrow_roles(&mut lent_to, &mannequin()).unwrap();
    assert!(lent.contains(&Role::Run) && !lent.contains(&Role::CrouchWalk));
    for def in
        [CharacterDef::new(rig_with(&clips)), CharacterDef::with_settings(lent_to, &settings)]
    {
        let def = def.unwrap();
        assert_eq!(role(&def, Role::CrouchWalk), Some(clips[3].0));
        assert_eq!(strafes(&def), [clips[0].0, clips[1].0, clips[2].0]);
    }
}

/// The mannequin with one clip of 20 s, in which it goes 14 m out and then to `end`.
fn with_take(end: f32) -> Rig {
    let skeleton = mannequin().skeleton().clone();
    let course = [0.0, 14.0, end].map(|z| Vec3::Z * z);
    let root = skeleton.find_joint("Root").unwrap();
    let track = Track::translation(root, Interpolation::Linear, &[0.0, 10.0, 20.0], &course);
    let take = Clip::new("Walk1", &skeleton, [track]).unwrap();
    Rig::new(skeleton, vec![take]).unwrap()
}

#[test]
fn a_long_take_that_roams_is_no_gait_and_a_note_says_so() {
    let has_note = |def: &CharacterDef| def.notes().iter().any(|it| it.contains("long take"));
    let roaming = CharacterDef::new(with_take(0.2)).unwrap();
    assert!(role(&roaming, Role::Walk) == Some("Walk") && has_note(&roaming));

    let mut settings = CharacterSettings::default();
    settings.roles.insert(Role::Walk, "Walk1".into());
    let chosen = CharacterDef::with_settings(with_take(0.2), &settings).unwrap();
    let steady = CharacterDef::new(with_take(28.0)).unwrap();
    assert!(has_note(&chosen) && !has_note(&steady));
    for def in [chosen, steady] {
        assert_eq!(role(&def, Role::Walk), Some("Walk1"));
        assert_abs_diff_eq!(def.travel_speed(Role::Walk).unwrap(), 1.4, epsilon = 0.03);
    }
}
