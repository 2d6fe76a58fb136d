//! VRM models and animations.

use serde_json::{Value, json};
use surefoot::Rig;
use surefoot::animation::{Forward, HumanBone};
use surefoot::character::Role;
use surefoot::glam::Mat4;

use crate::gltf::{arm, read};
use crate::humanoids::defaults::{export, with_file};
use crate::support::files;

fn bones(rig: &Rig) -> Vec<&str> {
    let bones = rig.skeleton().joints().iter().filter(|joint| joint.is_bone());
    bones.map(|joint| joint.name()).collect()
}

/// The arm with no skin, and with a finger that nothing moves.
fn with_extension(name: &str, extension: Value) -> Value {
    let mut json = arm();
    json.as_object_mut().unwrap().remove("skins");
    json["nodes"][0]["children"] = json!([3]);
    json["nodes"].as_array_mut().unwrap().extend([json!({ "name": "finger" }), json!({})]);
    json["extensions"] = json!({ name: extension });
    json["extensionsRequired"] = json!([name, "VRMC_springBone", "KHR_materials_unlit"]);
    json
}

#[test]
fn the_nodes_of_each_versions_bone_map_are_bones_with_no_skin_and_no_warning() {
    let old = json!([
        { "bone": "leftHand", "node": 0 },
        { "bone": "leftIndexProximal", "node": 3 },
        { "bone": "jaw", "node": -1 },
    ]);
    let new = json!({ "leftHand": { "node": 0 }, "leftIndexProximal": { "node": 3 } });
    for (name, map) in [("VRM", &old), ("VRMC_vrm", &new), ("VRMC_vrm_animation", &new)] {
        let text = with_extension(name, json!({ "humanoid": { "humanBones": map } })).to_string();
        let rig = Rig::load_with("a.VRM", &files(&[("a.VRM", text.as_bytes())])).unwrap();
        assert_eq!(bones(&rig), ["arm", "hand", "finger"], "{name}");
        assert_eq!(rig.warnings(), [""; 0], "{name}");
    }
}

#[test]
fn the_nodes_of_expressions_and_the_gaze_are_no_bones() {
    let face = [
        json!({ "lookAt": { "node": 4 } }),
        json!({ "expressions": { "custom": { "a": { "node": 4 } } } }),
    ];
    for extension in face {
        let mut json = with_extension("VRMC_vrm_animation", extension);
        let channel = json!({ "sampler": 0, "target": { "node": 4, "path": "rotation" } });
        json["animations"][0]["channels"].as_array_mut().unwrap().push(channel);
        let rig = read(&json).unwrap();
        assert_eq!((bones(&rig), rig.warnings()), (vec!["arm"], &[][..]));
    }
}

#[test]
fn a_bone_whose_node_is_missing_is_skipped_and_said() {
    let map = json!({ "humanoid": { "humanBones": { "hips": { "node": 9 } } } });
    let rig = read(&with_extension("VRMC_vrm", map)).unwrap();
    assert_eq!(rig.warnings(), ["skipped the VRM bone \"hips\": nodes[9] does not exist"]);
}

#[test]
fn the_bone_map_outranks_what_is_found_and_its_chest_is_the_upper_one_if_there_are_two() {
    let mannequin = surefoot::mannequin();
    let joint = |name| mannequin.skeleton().find_joint(name).unwrap();
    let node = |name| json!({ "node": mannequin.skeleton().joints()[joint(name).index()].node() });
    for (map, chest) in [
        (json!({ "chest": node("Spine"), "head": node("Neck") }), "Spine"),
        (
            json!({ "chest": node("Spine"), "upperChest": node("Chest"), "head": node("Neck") }),
            "Chest",
        ),
    ] {
        let file = crate::manual::mannequin_with(|json| {
            json["extensions"] = json!({ "VRMC_vrm": { "humanoid": { "humanBones": map } } });
        });
        let rig = Rig::from_gltf(&file).unwrap();
        assert_eq!(
            [HumanBone::Chest, HumanBone::Head].map(|bone| rig.bone(bone)),
            [chest, "Neck"].map(|it| Some(joint(it)))
        );
    }
}

#[test]
fn a_vrm_0_faces_minus_z_with_no_guess_and_no_note() {
    let model = export(1.0, std::f64::consts::PI, json!({ "VRM": {} }));
    assert_eq!(Rig::from_gltf(&model).unwrap().declared_forward(), Some(Forward::MinusZ));
    for text in ["", "guess = false", "scale = 1.1", "forward = '-z'", "borrow = true"] {
        let def = with_file(&model, text);
        let steps = def.rig().gait(def.clip_for(Role::Walk).unwrap()).unwrap().velocity();
        assert!(steps.y > 1.0, "{text}: {steps}");
        assert!(def.guesses().iter().all(|guess| guess.key() != "forward"), "{text}");
        assert!(def.notes().iter().all(|note| !note.contains("forward")), "{text}");
    }
    let newer = export(1.0, 0.0, json!({ "VRM": {}, "VRMC_vrm": {} }));
    assert_eq!(with_file(&newer, "").rig().skeleton().frame(), Mat4::IDENTITY);
}

#[test]
fn a_mapped_bone_that_no_skin_lists_is_a_joint_after_the_others() {
    let map = json!({ "humanoid": { "humanBones": { "leftIndexProximal": { "node": 3 } } } });
    let mut json = with_extension("VRMC_vrm", map);
    json["skins"] = arm()["skins"].take();
    let mut due = bones(&read(&arm()).unwrap()).join(" ");
    due.push_str(" finger");
    assert_eq!(bones(&read(&json).unwrap()).join(" "), due);
}
