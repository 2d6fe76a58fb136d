//! VRM models and animations.

use serde_json::{Value, json};
use surefoot::Rig;

use crate::gltf::{arm, read};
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
fn the_bone_map_is_declared_and_its_chest_is_the_upper_one_if_there_are_two() {
    let declared = |map: Value| {
        let extension = json!({ "humanoid": { "humanBones": map } });
        let rig = read(&with_extension("VRMC_vrm", extension)).unwrap();
        let joints = ["arm", "hand"].map(|name| rig.skeleton().find_joint(name).unwrap());
        (format!("{:?}", rig.skeleton()), joints)
    };
    let (text, [arm, hand]) =
        declared(json!({ "chest": { "node": 1 }, "leftUpperArm": { "node": 0 } }));
    assert!(text.contains(&format!("[(Chest, {arm:?}), (LeftUpperArm, {hand:?})]")), "{text}");
    let (text, [_, hand]) =
        declared(json!({ "chest": { "node": 1 }, "upperChest": { "node": 0 } }));
    assert!(text.contains(&format!("[(Chest, {hand:?})]")), "{text}");
}
