//! Rigid meshes beside a skin: props, or the body itself.

use base64::Engine;
use serde_json::{Value, json};
use surefoot::Rig;

use crate::gltf::read;

/// A chain of eight nodes, 0.25 apart. A triangle is skinned to each of the `skinned`, and one
/// hangs from each of the `rigid`. The skin lists the first `listed`; a clip turns the others.
fn chain(listed: usize, skinned: &[u8], rigid: &[usize]) -> Rig {
    read(&chain_file(listed, skinned, rigid)).unwrap()
}

fn chain_file(listed: usize, skinned: &[u8], rigid: &[usize]) -> Value {
    let floats = |all: &[f32]| all.iter().flat_map(|n| n.to_le_bytes()).collect::<Vec<u8>>();
    let mut bytes = floats(&[0., 0., 0., 0.1, 0., 0., 0., 0.1, 0.]);
    bytes.extend(floats(&[1., 0., 0., 0.].repeat(3)));
    let accessor = |offset: usize, component: u32, count: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": component, "count": count, "type": kind });
    let mut accessors = vec![
        accessor(0, 5126, 3, "VEC3"),
        accessor(36, 5126, 3, "VEC4"),
        accessor(0, 5126, 3, "SCALAR"),
    ];
    let mut primitives = Vec::new();
    for &joint in skinned {
        let attributes = json!({ "POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": accessors.len() });
        primitives.push(json!({ "attributes": attributes }));
        accessors.push(accessor(bytes.len(), 5121, 3, "VEC4"));
        bytes.extend([joint, 0, 0, 0].repeat(3));
    }

    let mut children: Vec<Vec<usize>> = (1..8).map(|next| vec![next]).chain([vec![]]).collect();
    rigid.iter().zip(8..).for_each(|(&parent, part)| children[parent].push(part));
    let links = children.iter().map(|own| json!({ "translation": [0, 0.25, 0], "children": own }));
    let parts = rigid.iter().map(|_| json!({ "mesh": 0 }));
    let nodes: Vec<Value> = links.chain(parts).chain([json!({ "mesh": 1, "skin": 0 })]).collect();
    let turn = |node| json!({ "sampler": 0, "target": { "node": node, "path": "rotation" } });
    let uri = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes));
    json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "skins": [{ "joints": (0..listed).collect::<Vec<_>>() }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }, { "primitives": primitives }],
        "animations": [{
            "channels": (listed..8).map(turn).collect::<Vec<_>>(),
            "samplers": [{ "input": 2, "output": 1 }],
        }],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
    })
}

/// How many props and joints it has.
fn counts(rig: &Rig) -> (usize, usize) {
    (rig.mesh().parts().iter().filter(|part| part.is_prop).count(), rig.skeleton().joints().len())
}

#[test]
fn rigid_parts_that_cover_more_bone_than_the_skin_are_the_body() {
    assert_eq!(counts(&chain(8, &[5, 6], &[0, 1, 2, 3, 7])), (0, 8));
}

#[test]
fn a_rigid_body_keeps_the_moving_nodes_that_its_skin_does_not_list() {
    let rig = chain(2, &[0], &[2, 3, 4, 5]);
    assert_eq!(counts(&rig).0, 0);
    assert_eq!(rig.skeleton().joints().iter().filter(|joint| joint.is_bone()).count(), 8);
    assert_eq!(rig.warnings(), [""; 0]);
}

#[test]
fn armour_weapons_and_a_few_rigid_limbs_stay_props() {
    assert_eq!(counts(&chain(8, &[0, 1, 2], &[0, 1, 2, 3, 4])), (5, 8));
    assert_eq!(counts(&chain(8, &[0], &[6, 7, 7, 7, 7])), (5, 8));
    assert_eq!(counts(&chain(8, &[0, 1, 2, 3], &[4, 5, 6])), (3, 8));
    assert_eq!(counts(&chain(6, &[0, 1, 2, 3], &[6, 7])), (2, 6));
}

#[test]
fn rigid_parts_that_carry_the_skin_are_the_body_however_long_and_large_that_is() {
    assert_eq!(counts(&chain(8, &[3, 4, 5, 6, 7], &[0, 1, 2])), (0, 8));
    // A pedestal carries it too.
    assert_eq!(counts(&chain(8, &[1, 2, 3, 4, 5], &[0, 6, 7])), (3, 8));
}

#[test]
fn a_rigid_head_is_body_and_a_helmet_on_a_skinned_one_is_not() {
    for (skinned, props) in [(&[0, 1, 2, 3][..], 0), (&[0, 1, 2, 7], 1)] {
        let mut file = chain_file(8, skinned, &[7]);
        file["nodes"][7]["name"] = "Head".into();
        assert_eq!(counts(&read(&file).unwrap()), (props, 8));
    }
}
