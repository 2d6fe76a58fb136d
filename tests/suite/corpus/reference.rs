//! A plain `f64` reading of the glTF specification, which shares no code with the library.

use std::path::Path;

use serde_json::Value;
use surefoot::glam::{DMat4, DQuat, DVec3, DVec4};

pub struct Reference {
    json: Value,
    buffer: Vec<u8>,
}

pub struct Channel {
    node: usize,
    /// Translation, rotation or scale.
    property: usize,
    steps: bool,
    times: Vec<f64>,
    values: Vec<DVec4>,
}

const PROPERTIES: [(&str, DVec4); 3] =
    [("translation", DVec4::ZERO), ("rotation", DVec4::W), ("scale", DVec4::ONE)];

fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn vector(numbers: impl Iterator<Item = f64>) -> DVec4 {
    DVec4::from_slice(&numbers.chain([0.0; 4]).collect::<Vec<_>>())
}

impl Reference {
    /// Reads a `.gltf` with one external buffer of tightly packed floats.
    pub fn load(path: &Path) -> Self {
        let json: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let buffer =
            std::fs::read(path.with_file_name(json["buffers"][0]["uri"].as_str().unwrap()))
                .unwrap();
        Self { json, buffer }
    }

    fn elements(&self, accessor: &Value, width: usize) -> Vec<DVec4> {
        let accessor = &self.json["accessors"][index(accessor)];
        let start = index(&self.json["bufferViews"][index(&accessor["bufferView"])]["byteOffset"])
            + index(&accessor["byteOffset"]);
        let element = |bytes: &[u8]| {
            vector(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()))
        };
        self.buffer[start..]
            .chunks(4 * width)
            .take(index(&accessor["count"]))
            .map(element)
            .collect()
    }

    pub fn channels(&self, clip: usize) -> Vec<Channel> {
        let animation = &self.json["animations"][clip];
        let read = |channel: &Value| {
            let sampler = &animation["samplers"][index(&channel["sampler"])];
            assert_ne!(sampler["interpolation"], "CUBICSPLINE");
            let property = PROPERTIES
                .iter()
                .position(|property| channel["target"]["path"] == property.0)
                .unwrap();
            Channel {
                node: index(&channel["target"]["node"]),
                property,
                steps: sampler["interpolation"] == "STEP",
                times: self.elements(&sampler["input"], 1).iter().map(|time| time.x).collect(),
                values: self.elements(&sampler["output"], if property == 1 { 4 } else { 3 }),
            }
        };
        animation["channels"].as_array().unwrap().iter().map(read).collect()
    }

    /// Every node's position in the scene.
    pub fn positions(&self, channels: &[Channel], time: f64) -> Vec<DVec3> {
        let nodes = self.json["nodes"].as_array().unwrap();
        let rest = |node: &Value| {
            PROPERTIES.map(|(key, default)| {
                node[key]
                    .as_array()
                    .map_or(default, |numbers| vector(numbers.iter().filter_map(Value::as_f64)))
            })
        };
        let mut local: Vec<[DVec4; 3]> = nodes.iter().map(rest).collect();
        for channel in channels {
            local[channel.node][channel.property] = channel.at(time);
        }
        let mut positions = vec![DVec3::NAN; nodes.len()];
        let children =
            |list: &Value| list.as_array().into_iter().flatten().map(index).collect::<Vec<_>>();
        let mut stack: Vec<_> = children(&self.json["scenes"][0]["nodes"])
            .into_iter()
            .map(|root| (root, DMat4::IDENTITY))
            .collect();
        while let Some((node, parent)) = stack.pop() {
            let [translation, rotation, scale] = local[node];
            let rotation = DQuat::from_vec4(rotation).normalize();
            let matrix = parent
                * DMat4::from_scale_rotation_translation(
                    scale.truncate(),
                    rotation,
                    translation.truncate(),
                );
            positions[node] = matrix.w_axis.truncate();
            stack.extend(
                children(&nodes[node]["children"]).into_iter().map(|child| (child, matrix)),
            );
        }
        assert!(positions.iter().all(|position| position.is_finite()));
        positions
    }
}

impl Channel {
    fn at(&self, time: f64) -> DVec4 {
        let key = self.times.iter().rposition(|&key| key <= time).unwrap_or(0);
        if self.steps || key + 1 == self.times.len() {
            return self.values[key];
        }
        let t = ((time - self.times[key]) / (self.times[key + 1] - self.times[key])).max(0.0);
        let (a, b) = (self.values[key], self.values[key + 1]);
        match self.property {
            1 => DQuat::from_vec4(a).normalize().slerp(DQuat::from_vec4(b).normalize(), t).into(),
            _ => a.lerp(b, t),
        }
    }
}
