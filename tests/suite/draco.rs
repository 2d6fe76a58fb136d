//! Levels that are compressed with Draco.

use base64::Engine;
use serde_json::json;
use surefoot::collision::Mesh;

use crate::support::assert_error;

/// One triangle in Draco's sequential form, unquantized. `faces` is their count, as a varint.
fn stream(faces: &[u8]) -> Vec<u8> {
    let header = b"DRACO\x02\x02\x01\0\0\0";
    let (points_and_corners, attribute) = ([3, 1, 0, 1, 2], [1, 1, 0, 9, 3, 0, 7, 0]);
    let positions = [0f32, 0., 0., 0., 0., 2., 3., 0., 0.].map(f32::to_le_bytes).concat();
    [header, faces, &points_and_corners, &attribute, &positions].concat()
}

fn level(stream: &[u8]) -> surefoot::Result<Mesh> {
    let uri = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(stream));
    let draco = json!({ "bufferView": 0, "attributes": { "POSITION": 7 } });
    let json = json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_draco_mesh_compression"],
        "nodes": [{ "mesh": 0, "translation": [0, 5, 0] }],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0 },
            "extensions": { "KHR_draco_mesh_compression": draco },
        }] }],
        "accessors": [{ "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": stream.len() }],
        "buffers": [{ "byteLength": stream.len(), "uri": uri }],
    });
    Mesh::from_gltf(json.to_string().as_bytes())
}

#[test]
fn a_draco_mesh_stands_where_its_node_puts_it_unless_it_is_damaged_or_huge() {
    let whole = stream(&[1]);
    let corners = level(&whole).unwrap().triangles().next().unwrap().map(|at| at.to_array());
    assert_eq!(corners, [[0., 5., 0.], [0., 5., 2.], [3., 5., 0.]]);
    for length in 1..whole.len() {
        assert_error(level(&whole[..length]), &["meshes[0]", "Draco"]);
    }
    assert_error(level(&stream(&[0xff, 0xff, 0xff, 0x7f])), &["meshes[0]", "Draco"]);
}

/// Each accessor of positions also lists its bounds, outside the compressed data.
#[test]
#[ignore = "needs the corpus"]
fn each_mesh_of_a_real_draco_level_fills_the_bounds_that_its_file_states() {
    use surefoot::glam::DVec3;

    let bytes = std::fs::read(crate::support::corpus("levels/ecctrl_test_map.glb")).unwrap();
    let end = 20 + u32::from_le_bytes(*bytes[12..].first_chunk().unwrap()) as usize;
    let mut json: serde_json::Value = serde_json::from_slice(&bytes[20..end]).unwrap();
    json["buffers"][0]["uri"] = "data.bin".into();
    json["scenes"] = json!([{ "nodes": [0] }]);
    json["scene"] = 0.into();
    let meshes = json["meshes"].as_array().unwrap().clone();
    assert!(!meshes.is_empty());
    for primitive in meshes.iter().flat_map(|mesh| mesh["primitives"].as_array().unwrap()) {
        (json["nodes"], json["meshes"]) =
            (json!([{ "mesh": 0 }]), json!([{ "primitives": [primitive] }]));
        let text = json.to_string();
        let options =
            crate::support::files(&[("a.gltf", text.as_bytes()), ("data.bin", &bytes[end + 8..])]);
        let bounds = Mesh::load_with("a.gltf", &options).unwrap().bounds();
        let accessor =
            &json["accessors"][primitive["attributes"]["POSITION"].as_u64().unwrap() as usize];
        let stated = |key: &str| serde_json::from_value::<DVec3>(accessor[key].clone()).unwrap();
        let error = bounds.min.distance(stated("min")).max(bounds.max.distance(stated("max")));
        assert!(error < 1e-3 * bounds.size().length(), "{error}");
    }
}
