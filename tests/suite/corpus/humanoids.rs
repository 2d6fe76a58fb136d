//! Real humanoids, and skeletons as well-known tools name them.

use surefoot::animation::HumanBone;
use surefoot::character::Role;
use surefoot::{CharacterDef, Rig};

use crate::humanoids::guessed;
use crate::support::{corpus, matrices_at};

/// Each with its spine, head, left upper arm and left foot.
const HUMANOIDS: [(&str, [&str; 4]); 12] = [
    (
        "conventions/biped_triangle.glb",
        ["Bip01 Spine1", "Bip01 Head", "Bip01 L UpperArm", "Bip01 L Foot"],
    ),
    (
        "conventions/cc.glb",
        ["CC_Base_Waist", "CC_Base_Head", "CC_Base_L_Upperarm", "CC_Base_L_Foot"],
    ),
    (
        "conventions/rigify_deform_only.glb",
        ["DEF-spine.001", "DEF-spine.006", "DEF-upper_arm.L", "DEF-foot.L"],
    ),
    ("conventions/rigify_meta.glb", ["spine.001", "spine.006", "upper_arm.L", "foot.L"]),
    ("conventions/ue5_ankle_first.glb", ["spine_01", "head", "upperarm_l", "foot_l"]),
    ("conventions/ue5_full.glb", ["spine_01", "head", "upperarm_l", "foot_l"]),
    (
        "conventions/vroid_skirt.glb",
        ["J_Bip_C_Spine", "J_Bip_C_Head", "J_Bip_L_UpperArm", "J_Bip_L_Foot"],
    ),
    ("rigs/CesiumMan.glb", ["#11", "#20", "#16", "#9"]),
    ("rigs/KayKit_Knight.glb", ["spine", "head", "upperarm.l", "foot.l"]),
    (
        "rigs/community/animation_graph_character.glb",
        ["spine.001", "spine.006", "upper_arm.L", "foot.L"],
    ),
    ("rigs/community/summer_player.glb", ["coreIK", "head", "bicep.L", "ankle.L"]),
    ("rigs/community/tnua_player.glb", ["Bone", "Bone.002", "Bone.009", "Bone.020"]),
];

#[test]
#[ignore = "needs the corpus"]
fn their_bones_are_found_and_a_borrowed_crouch_leans_ahead_with_its_soles_on_the_floor() {
    use HumanBone::*;
    for (file, names) in HUMANOIDS {
        let def = guessed(Rig::load(corpus(file)).unwrap());
        let rig = def.rig();
        let due = names.map(|name| rig.skeleton().find_joint(name).ok());
        assert_eq!([Spine, Head, LeftUpperArm, LeftFoot].map(|bone| rig.bone(bone)), due, "{file}");

        let (clip, height) =
            (def.clip_for(Role::CrouchWalk).unwrap(), def.body_settings().stand.height as f32);
        if rig[clip].name() == "made_crouch_walk" {
            continue;
        }
        let mut skinning = Vec::new();
        for sample in 0..16 {
            let pose = matrices_at(rig, clip, rig[clip].duration() * f64::from(sample) / 16.0);
            let lead = |bone| pose[rig.bone(bone).unwrap().index()].w_axis.z;
            assert!(lead(Head) > lead(Hips) && lead(LeftLowerLeg) > lead(LeftUpperLeg), "{file}");
            rig.mesh().skinning_matrices(&pose, &mut skinning);
            let sole = rig.mesh().skin().map(|it| it.skinned(&skinning).y).fold(f32::MAX, f32::min);
            assert!(sole.abs() < 0.01 * height, "{file}: its soles are at {sole}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_vrm_animation_plays_upright_on_any_humanoid() {
    let source = Rig::load(corpus("rigs/community/test.vrma")).unwrap();
    for file in ["conventions/vrm0.glb", "conventions/mixamo.glb", "rigs/KayKit_Knight.glb"] {
        let mut rig = Rig::load(corpus(file)).unwrap();
        let clip = rig.add_clips_from(&source, source.clip_ids().map(|it| (it, "a"))).unwrap()[0];
        let (head, mut rest) = (rig.bone(HumanBone::Head).unwrap().index(), Vec::new());
        rig.skeleton().local_to_model(rig.skeleton().rest_pose(), &mut rest);
        assert!(
            matrices_at(&rig, clip, 0.5)[head].w_axis.distance(rest[head].w_axis) < 0.02,
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn forward_clips_are_the_gaits_and_the_others_their_strafes() {
    let roles = [Role::Walk, Role::Run, Role::CrouchWalk, Role::StandUp];
    for (file, names, strafes) in [
        (
            "conventions/clip_names_gasp.glb",
            ["M_Neutral_Walk_Loop_F", "M_Neutral_Run_Loop_F", "M_Neutral_Crouch_Loop_F", ""],
            21,
        ),
        (
            "conventions/clip_names_ual_pro.glb",
            ["Walk_Loop", "Jog_Fwd_Loop", "Crouch_Fwd_Loop", "Crouch_Exit"],
            12,
        ),
        (
            "conventions/clip_names_mixamo.glb",
            ["Walking", "Running", "Crouched Walking", "Crouched To Standing"],
            1,
        ),
        ("rigs/KayKit_Knight.glb", ["Walking_A", "Running_A", "", ""], 3),
        ("rigs/mixamo_style/jog_in_place.glb", ["", "mixamo.com", "", ""], 0),
    ] {
        let def = CharacterDef::load(corpus(file)).unwrap();
        let own = |role| def.clip_for(role).filter(|&clip| !def.is_built_in(clip));
        let found = roles.map(|role| own(role).map_or("", |clip| def.rig()[clip].name()));
        assert_eq!((found, def.strafes().len()), (names, strafes), "{file}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_robot_with_skinned_hands_is_measured_whole() {
    let def = CharacterDef::load(corpus("rigs/community/RobotExpressive.glb")).unwrap();
    let (height, run) = (def.body_settings().stand.height, def.travel_speed(Role::Run).unwrap());
    assert!((4.4..4.8).contains(&height) && (3.0..10.0).contains(&run), "{height} m, {run} m/s");
    assert!(def.rig().is_humanoid() && def.body_settings().crouch.height < 0.85 * height);
}

#[test]
#[ignore = "needs the corpus"]
fn low_arms_and_four_legs_do_not_widen_a_core() {
    for file in ["rigs/kenney/character.glb", "rigs/Fox.glb"] {
        let core = CharacterDef::load(corpus(file)).unwrap().body_settings().stand;
        assert!(core.width < 0.3 * core.height, "{file}: {core:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn captured_takes_are_no_gaits() {
    let def = CharacterDef::load(corpus("mocap/o3de_locomotion.glb")).unwrap();
    assert!(Role::all().filter_map(|role| def.clip_for(role)).all(|clip| def.is_built_in(clip)));
    assert!(def.notes().iter().any(|note| note.contains("\"Walk1\" is a long take")));
}
