//! glTF as exporters really write it.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use serde_json::{Value, json};
use surefoot::glam::Vec3;
use surefoot::{LoadOptions, Rig, mannequin};

use crate::gltf::{arm, buffer, last_frame, read};
use crate::support::{assert_error, character, matrices_at};

fn changed(change: impl FnOnce(&mut Value)) -> Rig {
    let mut json = arm();
    change(&mut json);
    read(&json).unwrap()
}

fn hand(rig: &Rig) -> Vec3 {
    last_frame(rig)[rig.skeleton().find_joint("hand").unwrap().index()].w_axis.truncate()
}

#[track_caller]
fn assert_skips(fragment: &str, change: impl FnOnce(&mut Value)) {
    let rig = changed(change);
    assert_eq!(hand(&rig), hand(&read(&arm()).unwrap()));
    assert!(
        rig.warnings().iter().any(|warning| warning.contains(fragment)),
        "{:?}",
        rig.warnings()
    );
}

fn add_channel(json: &mut Value, target: Value) {
    let channels = json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.push(json!({ "sampler": 0, "target": target }));
}

fn pointer(to: &str) -> Value {
    json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": to } } })
}

#[test]
fn what_is_not_needed_is_skipped_and_said() {
    assert_skips("KHR_texture_basisu", |json| {
        json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
        json["textures"] = json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
        json["images"] = json!([{ "uri": "gone.ktx2" }]);
    });
    assert_skips("morph", |json| add_channel(json, json!({ "node": 0, "path": "weights" })));
    assert_skips("KHR_animation_pointer", |json| {
        add_channel(json, pointer("/materials/0/alphaCutoff"))
    });
}

#[test]
fn a_pointer_to_a_joint_is_a_plain_channel() {
    let rig = changed(|json| {
        json["animations"][0]["channels"][0]["target"] = pointer("/nodes/1/rotation")
    });
    assert_eq!(hand(&rig), hand(&read(&arm()).unwrap()));
}

#[test]
fn a_byte_order_mark_nulls_and_floats_for_integers_are_read() {
    let mut json = arm();
    (json["nodes"][0]["mesh"], json["accessors"][0]["count"]) = (Value::Null, json!(2.0));
    json["scenes"] = json!([{}]);
    let rig = Rig::from_gltf(format!("\u{feff}{json}").as_bytes()).unwrap();
    assert_eq!(hand(&rig), hand(&read(&arm()).unwrap()));
}

#[test]
fn a_sparse_accessor_replaces_the_elements_that_it_lists() {
    // Its one index is the zero byte that starts the buffer, and its value the 90° key.
    let rig = changed(|json| {
        json["accessors"][1]["sparse"] = json!({
            "count": 1,
            "indices": { "bufferView": 0, "componentType": 5121 },
            "values": { "bufferView": 0, "byteOffset": 16 },
        });
    });
    let clip = rig.find_clip("#0").unwrap();
    assert_eq!(matrices_at(&rig, clip, 0.0), matrices_at(&rig, clip, 1.0));
    assert_abs_diff_eq!(hand(&rig), Vec3::new(2.0, 5.0, 0.0), epsilon = 1e-5);
}

#[test]
fn mirrored_matrices_plain_nodes_between_joints_and_several_skins_are_read() {
    let rig = changed(|json| {
        json["nodes"][2]["matrix"][0] = json!(-0.01);
        json["nodes"][1]["children"] = json!([3]);
        let nodes = json["nodes"].as_array_mut().unwrap();
        nodes.extend([
            json!({ "children": [0], "translation": [0, 0, 50] }),
            json!({ "name": "hand" }),
        ]);
        json["skins"].as_array_mut().unwrap().push(json!({ "joints": [4] }));
    });
    let [first, second] = ["hand#0", "hand#4"].map(|name| rig.skeleton().find_joint(name).unwrap());
    let at = last_frame(&rig);
    assert_abs_diff_eq!(
        at[first.index()].w_axis.truncate(),
        Vec3::new(-3.0, 5.0, 0.0),
        epsilon = 1e-5
    );
    assert_eq!(at[second.index()].w_axis.truncate(), Vec3::ZERO);
}

#[test]
fn meshopt_data_unpacks_to_the_same_poses_and_skin() {
    let packed = Rig::from_gltf(include_bytes!("../files/mannequin_packed.glb")).unwrap();
    assert_eq!(packed.warnings(), [""; 0]);
    let rigs = [&*mannequin(), &packed];
    let measure = |rig: &Rig| {
        let matrices = matrices_at(rig, rig.find_clip("Kick").unwrap(), 0.4);
        let mut skinning = Vec::new();
        rig.mesh().skinning_matrices(&matrices, &mut skinning);
        let (mut area, mut moment) = (0.0, Vec3::ZERO);
        for part in rig.mesh().parts() {
            for triangle in &part.triangles {
                let [a, b, c] =
                    triangle.map(|index| part.vertices[index as usize].skinned(&skinning));
                let own = (b - a).cross(c - a).length() / 2.0;
                (area, moment) = (area + own, moment + (a + b + c) / 3.0 * own);
            }
        }
        let toes = matrices[rig.skeleton().find_joint("RightToes").unwrap().index()].w_axis;
        (area, moment / area, toes)
    };
    let [plain, packed] = rigs.map(measure);
    assert_relative_eq!(plain.0, packed.0, max_relative = 2e-3);
    assert_abs_diff_eq!(plain.1, packed.1, epsilon = 1e-3);
    assert_abs_diff_eq!(plain.2, packed.2, epsilon = 2e-3);
}

#[test]
fn a_model_leaves_its_folder_only_if_the_caller_allows_it() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("inner/arm.gltf");
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    std::fs::write(folder.path().join("keys.bin"), buffer()).unwrap();
    let load = |uri: &str, options: &LoadOptions| {
        let mut json = arm();
        json["buffers"][0]["uri"] = uri.into();
        std::fs::write(&model, json.to_string()).unwrap();
        Rig::load_with(&model, options)
    };
    let (strict, trusting) = (LoadOptions::default(), LoadOptions::default().allow_outside());
    assert_error(load("../keys.bin", &strict), &["outside", "allow_outside"]);
    assert_eq!(load("../keys.bin", &trusting).unwrap().clips().len(), 1);
    assert_error(load("https://example.com/keys.bin", &trusting), &["is a URL"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../keys.bin", folder.path().join("inner/link.bin")).unwrap();
        assert_error(load("link.bin", &strict), &["outside"]);
    }
}

#[test]
fn files_that_are_not_gltf_are_named_for_what_they_are() {
    assert_error(Rig::from_gltf(b"version https://git-lfs.github.com/spec/v1"), &["git lfs pull"]);
    assert_error(Rig::from_gltf(b"Kaydara FBX Binary  \0"), &["FBX", "convert"]);
    let stl = [&[0; 80][..], &[1, 0, 0, 0], &[0; 50]].concat();
    for (bytes, name) in [
        (&b"\r\nHIERARCHY\r\nROOT Hips"[..], "BVH"),
        (b"# A cube\n\nv 0 0 0", "OBJ"),
        (b"<?xml version='1.0'?>\n<COLLADA>", "COLLADA"),
        (b"BLENDER-v300", "Blender file"),
        (b"PK\x03\x04 scene.usdc", "USDZ"),
        (b"PK\x03\x04 scene.gltf", "unpack"),
        (b"VOX \x96\0\0\0", "MagicaVoxel"),
        (&stl, "STL"),
    ] {
        assert_error(Rig::from_gltf(bytes), &[name, ".glb"]);
    }
    assert_error(
        surefoot::collision::Terrain::from_png(b"\xff\xd8\xff\xe0 JFIF", [0.0; 3], 1.0, 1.0),
        &["JPEG", "PNG"],
    );
}

#[test]
fn without_its_feature_an_ozz_file_says_how_to_turn_it_on() {
    let fragment = if cfg!(feature = "ozz") { "cannot read" } else { "--features ozz" };
    assert_error(character("model = 'hero.ozz'"), &["hero.ozz", fragment]);
}
