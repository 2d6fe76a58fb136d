//! glTF files made in the test, whole and damaged.

use approx::assert_abs_diff_eq;
use base64::Engine;
use serde_json::{Value, json};
use surefoot::animation::LocalPose;
use surefoot::collision::{Aabb, Mesh};
use surefoot::glam::{Mat4, Vec3};
use surefoot::{CharacterDef, MANNEQUIN_GLB, Rig};

use crate::support::assert_error;
use crate::support::rounds;

/// Two key times, then two 16-bit rotations: none, and 90° about Y.
pub fn buffer() -> Vec<u8> {
    let times = [0.0f32, 1.0].into_iter().flat_map(f32::to_le_bytes);
    times
        .chain([0i16, 0, 0, 32767, 0, 23170, 0, 23170].into_iter().flat_map(i16::to_le_bytes))
        .collect()
}

/// A hand 100 units along an arm, under a parent that is scaled 0.01. Children come first.
pub fn arm() -> Value {
    let uri = format!(
        "data:application/octet-stream;base64,{}",
        base64::prelude::BASE64_STANDARD.encode(buffer())
    );
    json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "hand", "translation": [0, 0, 100] },
            { "name": "arm", "children": [0], "scale": [1, 1, 2] },
            { "matrix": [0.01, 0, 0, 0, 0, 0.01, 0, 0, 0, 0, 0.01, 0, 0, 5, 0, 1], "children": [1] },
        ],
        "skins": [{ "joints": [0, 1] }],
        "animations": [{
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "rotation" } }],
            "samplers": [{ "input": 0, "output": 1 }],
        }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 0, "byteOffset": 8, "componentType": 5122, "normalized": true, "count": 2, "type": "VEC4" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 24 }],
        "buffers": [{ "byteLength": 24, "uri": uri }],
    })
}

pub fn read(json: &Value) -> surefoot::Result<Rig> {
    Rig::from_gltf(json.to_string().as_bytes())
}

pub fn last_frame(rig: &Rig) -> Vec<Mat4> {
    let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
    rig.clips()[0].sample(1.0, &mut pose);
    rig.skeleton().local_to_model(&pose, &mut matrices);
    matrices
}

#[test]
fn quantized_rotations_scale_and_parents_above_the_joints_apply() {
    let rig = read(&arm()).unwrap();
    let hand = rig.skeleton().find_joint("hand").unwrap();
    assert_abs_diff_eq!(
        last_frame(&rig)[hand.index()].w_axis.truncate(),
        Vec3::new(2.0, 5.0, 0.0),
        epsilon = 1e-5
    );
    let bones: Vec<_> = rig
        .skeleton()
        .joints()
        .iter()
        .filter(|joint| joint.is_bone())
        .map(|joint| joint.node())
        .collect();
    assert_eq!(bones, [Some(1), Some(0)]);
}

#[test]
fn buffers_are_read_from_beside_the_model_and_nowhere_else() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("é keys.bin"), buffer()).unwrap();
    let load = |uri: &str| {
        let mut json = arm();
        json["buffers"][0]["uri"] = uri.into();
        std::fs::write(folder.path().join("arm.gltf"), json.to_string()).unwrap();
        Rig::load(folder.path().join("arm.gltf"))
    };
    assert_eq!(last_frame(&load("%C3%A9%20keys.bin").unwrap()), last_frame(&read(&arm()).unwrap()));
    assert_error(load("gone.bin"), &["gone.bin", "cannot read"]);
    for uri in ["../keys.bin", "/keys.bin", "..%2Fkeys.bin", "a\\..\\..\\keys.bin", "C:/keys.bin"] {
        assert_error(load(uri), &["arm.gltf", "outside the model's folder"]);
    }
    assert_error(load("https://example.com/keys.bin"), &["arm.gltf", "is a URL"]);
    assert_error(Rig::load(folder.path().join("nothing.glb")), &["nothing.glb", "check the path"]);
}

#[test]
fn faults_are_named_with_their_place() {
    for (pointer, value, message) in [
        ("/animations/0/samplers/0/output", json!(9), "animations[0]: accessors[9] does not exist"),
        ("/animations/0/channels/0/target/node", json!(9), "nodes[9] does not exist"),
        ("/accessors/1/count", json!(1u64 << 60), "more than"),
        ("/accessors/1/count", json!(3), "do not fit bufferViews[0]"),
        ("/accessors/1/count", json!(1), "2 key times for 1 values"),
        ("/accessors/1/type", json!("VEC3"), "3 numbers, not 4"),
        ("/accessors/1/componentType", json!(1), "`componentType`"),
        ("/bufferViews/0/byteLength", json!(99), "past its buffer's end"),
        ("/nodes/1/children", json!([0, 2]), "cycle"),
        ("/nodes/2/children", json!([0, 1]), "two parents"),
        ("/asset/version", json!("1.0"), "version"),
    ] {
        let mut json = arm();
        *json.pointer_mut(pointer).unwrap() = value;
        assert_error(read(&json), &[message]);
    }
}

#[test]
fn damaged_files_are_refused_or_usable_and_never_panic() {
    for length in [0, 3, 4, 11, 12, 19, 20, 500, MANNEQUIN_GLB.len() - 1] {
        assert!(Rig::from_gltf(&MANNEQUIN_GLB[..length]).is_err());
    }
    let json_end = 20 + u32::from_le_bytes(MANNEQUIN_GLB[12..16].try_into().unwrap()) as usize;
    let digits: Vec<usize> =
        (20..json_end).filter(|&at| MANNEQUIN_GLB[at].is_ascii_digit()).collect();
    let mut rng = fastrand::Rng::with_seed(3);
    let tries = rounds(40, 300) as usize;
    let usable = (0..tries).filter(|_| {
        let mut bytes = MANNEQUIN_GLB.to_vec();
        bytes[digits[rng.usize(..digits.len())]] = rng.u8(b'0'..=b'9');
        bytes[rng.usize(json_end..MANNEQUIN_GLB.len())] = rng.u8(..);
        Rig::from_gltf(&bytes).and_then(CharacterDef::new).is_ok()
    });
    assert!((1..tries).contains(&usable.count()));
}

#[test]
fn a_level_takes_each_mesh_of_the_scene_where_its_nodes_put_it() {
    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let bytes: Vec<u8> = corners.into_iter().flat_map(f32::to_le_bytes).collect();
    let uri = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
    let mut level = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [1] }],
        "nodes": [
            { "mesh": 0, "translation": [0, 1, 0], "rotation": [0, 1, 0, 0] },
            { "mesh": 0, "children": [0], "scale": [2, 3, 4] },
            { "mesh": 0, "name": "not in the scene" },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": uri }],
    });
    let mesh = Mesh::from_gltf(level.to_string().as_bytes()).unwrap();
    assert_eq!(mesh.triangles().len(), 2);
    assert_eq!(mesh.bounds(), Aabb::new([-2.0, 0.0, -4.0], [2.0, 3.0, 4.0]));
    level["scenes"][0]["nodes"] = json!([]);
    assert_error(Mesh::from_gltf(level.to_string().as_bytes()), &["no triangles"]);
}

/// A triangle of one unit along X and Z. It has a morph target that lifts a corner by 2, and is
/// weighted evenly to two joints whose inverse binds double its size.
fn tile(nodes: Value) -> Value {
    let floats = [
        &[0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0][..],
        &[0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        &[0.5, 0.5, 0.0, 0.0].repeat(3),
        &Mat4::from_scale(Vec3::splat(2.0)).to_cols_array().repeat(2),
    ];
    let bytes = floats.concat().into_iter().flat_map(f32::to_le_bytes);
    let bytes: Vec<u8> = bytes.chain([0, 1, 0, 0].repeat(3)).collect();
    let uri = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes));
    let accessor = |offset: u32, component: u32, count: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": component, "count": count, "type": kind });
    json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0, "WEIGHTS_0": 2, "JOINTS_0": 4 },
            "targets": [{ "POSITION": 1 }],
        }] }],
        "accessors": [
            accessor(0, 5126, 3, "VEC3"),
            accessor(36, 5126, 3, "VEC3"),
            accessor(72, 5126, 3, "VEC4"),
            accessor(120, 5126, 2, "MAT4"),
            accessor(248, 5121, 3, "VEC4"),
            accessor(0, 5126, 1, "SCALAR"),
            accessor(0, 5126, 1, "VEC3"),
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
    })
}

fn level(json: &Value) -> surefoot::Result<Mesh> {
    Mesh::from_gltf(json.to_string().as_bytes())
}

#[test]
fn joints_alone_place_a_skin_in_a_level() {
    let mut json = tile(json!([
        { "mesh": 0, "skin": 0, "scale": [9, 9, 9], "weights": [1] },
        { "translation": [0, 2, 0], "children": [2] },
        { "translation": [0, 4, 0] },
    ]));
    json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": 3 }]);
    assert_eq!(level(&json).unwrap().bounds(), Aabb::new([0.0, 4.0, 0.0], [2.0, 8.0, 2.0]));
    json["skins"][0]["joints"] = json!([1]);
    assert_error(level(&json), &["meshes[0]", "joint 1 of a skin that has 1"]);
    json["skins"][0]["joints"] = json!([1, 7]);
    assert_error(level(&json), &["nodes[7] does not exist"]);
}

#[test]
fn default_morph_weights_shape_a_level_and_not_a_rig() {
    let mut json = tile(json!([{ "mesh": 0 }]));
    json["meshes"][0]["weights"] = json!([0.5]);
    assert_eq!(level(&json).unwrap().bounds().max.y, 1.0);
    json["nodes"][0]["weights"] = json!([2]);
    assert_eq!(level(&json).unwrap().bounds().max.y, 4.0);
    let rig = read(&json).unwrap();
    assert_eq!(rig.mesh().parts()[0].vertices[0].position, Vec3::ZERO);
    assert!(rig.warnings().iter().any(|warning| warning.contains("default morph weights")));
    json["meshes"][0]["primitives"][0]["targets"][0]["POSITION"] = json!(6);
    assert_error(level(&json), &["meshes[0]", "morph target"]);
}

#[test]
fn a_matrix_may_flatten_or_shear_a_level() {
    for (matrix, max) in [
        ([5, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 1], [5.0, 3.0, 0.0]),
        ([1, 0, 0, 0, 0, 1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1], [1.0, 2.0, 1.0]),
    ] {
        let json = tile(json!([{ "matrix": matrix, "children": [1] }, { "mesh": 0 }]));
        assert_eq!(level(&json).unwrap().bounds(), Aabb::new([0.0; 3], max));
    }
}

#[test]
fn a_level_is_refused_for_a_required_extension_that_may_change_its_shape() {
    let mut json = tile(json!([{ "mesh": 0 }]));
    json["extensionsRequired"] =
        json!(["KHR_texture_basisu", "KHR_lights_punctual", "EXT_mesh_gpu_instancing"]);
    assert!(level(&json).is_ok());
    json["extensionsRequired"][1] = json!("EXT_curved_walls");
    assert_error(level(&json), &["EXT_curved_walls", "export"]);
}

#[test]
fn a_level_with_a_door_is_told_from_a_character_of_rigid_parts() {
    for (moved, clip, is_scenery) in
        [(1, "Open", true), (0, "Open", false), (1, "Robot|Walk", false)]
    {
        let mut json = tile(json!([{ "mesh": 0, "scale": [9, 1, 9] }, { "mesh": 0 }]));
        json["animations"] = json!([{
            "name": clip,
            "channels": [{ "sampler": 0, "target": { "node": moved, "path": "translation" } }],
            "samplers": [{ "input": 5, "output": 6 }],
        }]);
        assert_eq!(read(&json).unwrap().is_scenery_in(&level(&json).unwrap()), is_scenery);
    }
}
