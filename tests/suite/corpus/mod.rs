//! Real rigs. These tests need the corpus, whose path is in `SUREFOOT_CORPUS`.

mod characters;
mod fbx;
mod humanoids;
mod levels;
#[cfg(feature = "ozz")]
mod ozz;
mod reference;

use approx::assert_abs_diff_eq;
use serde_json::Value;
use surefoot::animation::{Clip, LocalPose};
use surefoot::character::Role;
use surefoot::glam::{DVec3, Mat4};
use surefoot::scenario::{CROUCH_TUNNEL, Loader};
use surefoot::{CharacterDef, Rig};

use self::reference::Reference;
use crate::character::assert_box_fits_skin;
use crate::support::{QUATERNIUS, RATES, corpus, quaternius};

/// Each bone's node and matrix, at a time on the file's own axis.
fn bones(rig: &Rig, clip: &Clip, time: f64) -> Vec<(usize, Mat4)> {
    let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
    clip.sample(time - clip.first_key_time(), &mut pose);
    rig.skeleton().local_to_model(&pose, &mut matrices);
    let bones = rig.skeleton().joints().iter().zip(matrices).filter(|(joint, _)| joint.is_bone());
    bones.map(|(joint, matrix)| (joint.node().unwrap(), matrix)).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn rigs_match_their_expected_poses() {
    let others = [
        "CesiumMan.glb",
        "Fox.glb",
        "KayKit_Knight.glb",
        "RiggedSimple.gltf",
        "kenney/character.glb",
        "interpolation_test/interpolation_test.gltf",
        "mixamo_style/character_idle.glb",
        "mixamo_style/walk.glb",
        "mixamo_style/jog_in_place.glb",
        "quaternius_variants/draco.glb",
        "quaternius_variants/gltfpack_default.glb",
        "quaternius_variants/gltfpack_meshopt.glb",
    ];
    for file in others.map(|name| format!("rigs/{name}")).into_iter().chain([QUATERNIUS.into()]) {
        let rig = Rig::load(corpus(&file)).unwrap();
        let expected: Value =
            serde_json::from_slice(&std::fs::read(corpus(&format!("{file}.poses.json"))).unwrap())
                .unwrap();
        let tolerance = expected["height"].as_f64().unwrap() / 1800.0;
        let numbers = |value: &Value| serde_json::from_value::<Vec<f64>>(value.clone()).unwrap();
        for sample in expected["samples"].as_array().unwrap() {
            let clip = &rig.clips()[sample["clip_index"].as_u64().unwrap() as usize];
            let bones = bones(&rig, clip, sample["time"].as_f64().unwrap());
            assert_eq!(bones.len(), expected["nodes"].as_object().unwrap().len(), "{file}");
            for (key, node) in expected["nodes"].as_object().unwrap() {
                let matrix = bones.iter().find(|bone| *node == bone.0).unwrap().1.as_dmat4();
                let error = matrix
                    .w_axis
                    .truncate()
                    .distance(DVec3::from_slice(&numbers(&sample["joints"][key])));
                assert!(error < tolerance, "{file}, {}, {key}: {error}", clip.name());
                if let Some(axes) = sample.get("axes") {
                    let expected = surefoot::glam::DMat3::from_cols_slice(&numbers(&axes[key]));
                    assert!(
                        surefoot::glam::DMat3::from_mat4(matrix).abs_diff_eq(expected, 1e-3),
                        "{file}, {}",
                        clip.name()
                    );
                }
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_quaternius_clip_is_within_a_millimetre_of_an_f64_reference() {
    let (rig, reference) = (quaternius(), Reference::load(&corpus(QUATERNIUS)));
    assert_eq!(rig.clips().len(), 46);
    let mut worst = 0.0f64;
    for (index, clip) in rig.clips().iter().enumerate() {
        let channels = reference.channels(index);
        // Seven samples between each pair of keys, and some past the end.
        for time in
            (0..(clip.duration() * 173.0) as u32 + 3).map(|sample| f64::from(sample) / 173.0)
        {
            let expected = reference.positions(&channels, time);
            for (node, matrix) in bones(&rig, clip, time) {
                worst = worst.max(matrix.w_axis.truncate().as_dvec3().distance(expected[node]));
            }
        }
    }
    println!("the worst joint is {worst} m off");
    assert!(worst < 1e-3);
}

#[test]
#[ignore = "needs the corpus"]
fn the_quaternius_rig_ducks_through_the_tunnel() {
    let scenario = Loader::default().model(corpus(QUATERNIUS)).parse(CROUCH_TUNNEL).unwrap();
    RATES.into_iter().for_each(|hz| scenario.clone().hz(hz).assert_passes());
}

#[test]
#[ignore = "needs the corpus"]
fn the_quaternius_pose_box_holds_the_skin_closely() {
    assert_box_fits_skin(&CharacterDef::new(quaternius()).unwrap());
}

#[test]
#[ignore = "needs the corpus"]
fn real_rigs_need_no_set_up() {
    let roles =
        [Role::Idle, Role::Walk, Role::Run, Role::Jump, Role::Fall, Role::Land, Role::CrouchWalk];
    let cast = |def: &CharacterDef| {
        roles.map(|role| def.clip_for(role).map_or("", |clip| def.rig()[clip].name()).to_owned())
    };

    let def = CharacterDef::new(quaternius()).unwrap();
    assert_eq!(
        cast(&def),
        [
            "Idle_Loop",
            "Walk_Loop",
            "Jog_Fwd_Loop",
            "Jump_Start",
            "Jump_Loop",
            "Jump_Land",
            "Crouch_Fwd_Loop"
        ]
    );
    assert_abs_diff_eq!(def.body_settings().crouch.height, 1.19, epsilon = 0.02);
    assert_eq!(def.flesh().joints().len(), 52);

    let knight = CharacterDef::load(corpus("rigs/KayKit_Knight.glb")).unwrap();
    assert_eq!(
        cast(&knight),
        [
            "Idle",
            "Walking_A",
            "Running_A",
            "Jump_Start",
            "Jump_Idle",
            "Jump_Land",
            "made_crouch_walk"
        ]
    );
    assert_abs_diff_eq!(knight.body_settings().stand.height, 2.31, epsilon = 0.05);
    assert!(knight.flesh().joints().len() <= 20);
}

#[test]
#[ignore = "needs the corpus"]
fn the_ten_clips_that_ozz_stores_in_76_kb_take_no_more_here() {
    let rig = quaternius();
    let files = corpus("ozz/quaternius").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let clips: Vec<&Clip> = files
        .filter_map(|file| Some(&rig[rig.find_clip(file.file_stem()?.to_str()?).ok()?]))
        .collect();
    let stated: usize = clips.iter().map(|clip| clip.memory_size()).sum();
    let measured =
        allocation_counter::measure(|| drop(clips.iter().copied().cloned().collect::<Vec<Clip>>()))
            .bytes_max;
    println!("they take {measured} bytes");
    assert!(
        clips.len() == 10 && measured <= 76_391 && stated.abs_diff(measured as usize) < 1000,
        "{measured}, {stated}"
    );
}
