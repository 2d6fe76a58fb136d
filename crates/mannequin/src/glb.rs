//! Encodes the skin, the skeleton and the clips as binary glTF 2.0.

use glam::{DMat4, DQuat, DVec3};
use serde_json::{Value, json};

use crate::clips::{Clip, KEYS_PER_SECOND};
use crate::mesh::Primitive;
use crate::skeleton::Joint;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

/// What a buffer view holds.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Vertices,
    Indices,
    BindMatrices,
    /// These share one view, which keeps the JSON small.
    Keys,
}

/// Without primitives the file has no mesh, and only lends its clips.
pub fn encode(primitives: &[Primitive], clips: &[Clip]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let mesh: Vec<_> = (primitives.iter().enumerate())
        .map(|(material, primitive)| buffer.primitive(primitive, material))
        .collect();
    let inverse_binds =
        Joint::ALL.map(|joint| DMat4::from_translation(-joint.rest_position()).to_cols_array());
    let inverse_binds = buffer.floats(Usage::BindMatrices, inverse_binds);
    let animations: Vec<_> = clips.iter().map(|clip| buffer.animation(clip)).collect();

    let mut nodes = Joint::ALL.map(joint_node).to_vec();
    let mut roots = vec![Joint::Root.index()];
    if !mesh.is_empty() {
        roots.push(nodes.len());
        nodes.push(json!({ "name": "Mannequin", "mesh": 0, "skin": 0 }));
    }
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "surefoot-mannequin" },
        "scene": 0,
        "scenes": [{ "nodes": roots }],
        "nodes": nodes,
        "skins": [{
            "name": "Mannequin",
            "skeleton": Joint::Root.index(),
            "joints": Joint::ALL.map(Joint::index),
            "inverseBindMatrices": inverse_binds,
        }],
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views.iter().map(View::to_json).collect::<Value>(),
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    if !mesh.is_empty() {
        document["meshes"] = json!([{ "name": "Mannequin", "primitives": mesh }]);
        document["materials"] = primitives.iter().map(material).collect();
    }
    container(document, buffer.bytes)
}

fn joint_node(joint: Joint) -> Value {
    let mut node = json!({ "name": joint.name(), "translation": joint.offset().to_array() });
    let children: Vec<_> = (Joint::ALL.into_iter())
        .filter(|child| child.parent() == Some(joint))
        .map(Joint::index)
        .collect();
    if !children.is_empty() {
        node["children"] = json!(children);
    }
    node
}

fn material(primitive: &Primitive) -> Value {
    let [red, green, blue] = primitive.colour;
    json!({
        "name": primitive.material,
        "pbrMetallicRoughness": {
            "baseColorFactor": [red, green, blue, 1.0],
            "metallicFactor": 0.0,
            "roughnessFactor": 0.55,
        },
    })
}

fn container(mut document: Value, binary: Vec<u8>) -> Vec<u8> {
    // Another crate in the build may turn on serde_json's `preserve_order`.
    document.sort_all_objects();
    let word = |length: usize| u32::try_from(length).expect("under 4 GiB").to_le_bytes();
    let chunk = |kind: &[u8], mut data: Vec<u8>, padding: u8| {
        data.resize(data.len().next_multiple_of(4), padding);
        [&word(data.len()), kind, &data].concat()
    };
    let json = chunk(b"JSON", document.to_string().into_bytes(), b' ');
    let binary = chunk(b"BIN\0", binary, 0);
    let header = [*b"glTF", word(2), word(12 + json.len() + binary.len())];
    [header.as_flattened(), &json, &binary].concat()
}

struct View {
    usage: Usage,
    start: usize,
    length: usize,
}

impl View {
    fn to_json(&self) -> Value {
        let mut view = json!({ "buffer": 0, "byteOffset": self.start, "byteLength": self.length });
        match self.usage {
            Usage::Vertices => view["target"] = json!(34962),
            Usage::Indices => view["target"] = json!(34963),
            Usage::BindMatrices | Usage::Keys => {}
        }
        view
    }
}

/// The binary chunk and its table of contents.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<View>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn primitive(&mut self, primitive: &Primitive, material: usize) -> Value {
        let vertices = || primitive.vertices.iter();
        let positions = vertices().map(|vertex| vertex.position);
        let position = self.floats(Usage::Vertices, positions.clone().map(|p| p.to_array()));
        self.bound(
            position,
            &positions.clone().fold(DVec3::MAX, DVec3::min).to_array(),
            &positions.fold(DVec3::MIN, DVec3::max).to_array(),
        );
        let normal = self.floats(Usage::Vertices, vertices().map(|v| v.normal.to_array()));

        let (mut joints, mut weights) = (Vec::new(), Vec::new());
        for vertex in vertices() {
            // glTF wants joint 0 in the slots that have no weight.
            let mut slots = [(0, 0.0); 4];
            let used = vertex.influences.iter().filter(|(_, weight)| *weight > 0.0);
            for (slot, &(joint, weight)) in slots.iter_mut().zip(used) {
                *slot = (joint.index() as u8, weight);
            }
            joints.extend(slots.map(|(joint, _)| joint));
            weights.push(slots.map(|(_, weight)| weight));
        }
        let joints = self.accessor(Usage::Vertices, UNSIGNED_BYTE, "VEC4", weights.len(), &joints);
        let weights = self.floats(Usage::Vertices, weights);

        let corners = primitive.triangles.as_flattened();
        let bytes: Vec<_> = corners.iter().flat_map(|corner| corner.to_le_bytes()).collect();
        json!({
            "attributes": {
                "POSITION": position, "NORMAL": normal, "JOINTS_0": joints, "WEIGHTS_0": weights,
            },
            "indices": self.accessor(Usage::Indices, UNSIGNED_SHORT, "SCALAR", corners.len(), &bytes),
            "material": material,
        })
    }

    fn animation(&mut self, clip: &Clip) -> Value {
        let time = |key: usize| [key as f64 / KEYS_PER_SECOND];
        let input = self.floats(Usage::Keys, (0..clip.keys.len()).map(time));
        self.bound(input, &time(0), &time(clip.keys.len() - 1));

        let hips = self.floats(Usage::Keys, clip.keys.iter().map(|key| key.hips.to_array()));
        let mut tracks = vec![(Joint::Hips, "translation", hips)];
        for joint in Joint::ALL.into_iter().filter(|&joint| joint != Joint::Root) {
            // Neighbours share a hemisphere, for players that do not look for the short way round.
            let rotations = clip.keys.iter().scan(DQuat::IDENTITY, |previous, key| {
                let rotation = key.rotations[joint.index()].normalize();
                *previous = rotation * rotation.dot(*previous).signum();
                Some(previous.to_array())
            });
            tracks.push((joint, "rotation", self.floats(Usage::Keys, rotations)));
        }
        let (samplers, channels): (Vec<_>, Vec<_>) = (tracks.into_iter().enumerate())
            .map(|(sampler, (joint, path, output))| {
                let target = json!({ "node": joint.index(), "path": path });
                (
                    json!({ "input": input, "output": output, "interpolation": "LINEAR" }),
                    json!({ "sampler": sampler, "target": target }),
                )
            })
            .unzip();
        json!({ "name": clip.name, "samplers": samplers, "channels": channels })
    }

    fn floats<const WIDTH: usize>(
        &mut self,
        usage: Usage,
        elements: impl IntoIterator<Item = [f64; WIDTH]>,
    ) -> usize {
        let shape = match WIDTH {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            16 => "MAT4",
            _ => unreachable!("no element is {WIDTH} floats wide"),
        };
        let values = elements.into_iter().flatten();
        let bytes: Vec<_> = values.flat_map(|value| (value as f32).to_le_bytes()).collect();
        self.accessor(usage, FLOAT, shape, bytes.len() / (4 * WIDTH), &bytes)
    }

    /// Bounds must match the stored `f32` values exactly.
    fn bound(&mut self, accessor: usize, min: &[f64], max: &[f64]) {
        for (name, bound) in [("min", min), ("max", max)] {
            self.accessors[accessor][name] = bound.iter().map(|&value| value as f32).collect();
        }
    }

    fn accessor(
        &mut self,
        usage: Usage,
        component: u32,
        shape: &str,
        count: usize,
        bytes: &[u8],
    ) -> usize {
        let shares_view =
            usage == Usage::Keys && self.views.last().is_some_and(|view| view.usage == usage);
        if !shares_view {
            self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
            self.views.push(View { usage, start: self.bytes.len(), length: 0 });
        }
        let view = self.views.len() - 1;
        self.accessors.push(json!({
            "bufferView": view,
            "byteOffset": self.views[view].length,
            "componentType": component,
            "type": shape,
            "count": count,
        }));
        self.views[view].length += bytes.len();
        self.bytes.extend(bytes);
        self.accessors.len() - 1
    }
}
