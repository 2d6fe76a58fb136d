//! Writes text FBX files.

use std::fmt::Write;

use surefoot::Rig;
use surefoot::collision::Mesh;

use crate::support::files;

/// FBX's ticks in a second.
const SECOND: f64 = 46_186_158_000.0;
pub const ROOT: u32 = 0;

/// Its objects are known by the ids that adding them returns.
#[derive(Clone, Default)]
pub struct Fbx {
    pub settings: String,
    pub objects: String,
    pub connections: String,
    pub last_id: u32,
}

/// From `"Lcl Translation 0 1 0, InheritType 2"`.
fn properties(list: &str) -> String {
    let mut text = "Properties70: {\n".to_owned();
    for entry in list.split(", ").filter(|entry| !entry.is_empty()) {
        let words = entry.split(' ');
        let (values, name): (Vec<_>, Vec<_>) = words.partition(|word| word.parse::<f64>().is_ok());
        writeln!(text, "P: {:?}, \"\", \"\", \"A\", {}", name.join(" "), values.join(",")).unwrap();
    }
    text + "}\n"
}

pub fn array(name: &str, values: impl IntoIterator<Item = impl ToString>) -> String {
    let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", values.len(), values.join(","))
}

impl Fbx {
    pub fn add(&mut self, class: &str, name: &str, kind: &str, body: &str, owner: u32) -> u32 {
        self.last_id += 1;
        let id = self.last_id;
        writeln!(self.objects, "{class}: {id}, \"{class}::{name}\", {kind:?} {{\n{body}}}")
            .unwrap();
        if owner != ROOT || class == "Model" {
            self.connect(id, owner);
        }
        id
    }

    pub fn connect(&mut self, id: u32, owner: u32) {
        writeln!(self.connections, "C: \"OO\",{id},{owner}").unwrap();
    }

    pub fn node(&mut self, name: &str, parent: u32, list: &str) -> u32 {
        self.add("Model", name, "Null", &properties(list), parent)
    }

    pub fn bone(&mut self, name: &str, parent: u32, list: &str) -> u32 {
        let bone = self.add("Model", name, "LimbNode", &properties(list), parent);
        self.add("NodeAttribute", "", "LimbNode", "TypeFlags: \"Skeleton\"\n", bone);
        bone
    }

    /// A mesh of one face.
    pub fn polygon(&mut self, node: u32, corners: &[[f64; 3]]) -> u32 {
        let last = corners.len() as i32 - 1;
        let indices = array("PolygonVertexIndex", (0..last).chain([!last]));
        self.add(
            "Geometry",
            "",
            "Mesh",
            &(array("Vertices", corners.as_flattened()) + &indices),
            node,
        )
    }

    /// Binds points to a bone that is `height` above the origin.
    pub fn cluster(&mut self, skin: u32, bone: u32, height: f64, weights: &[(u32, f64)]) {
        let lifted = |y| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., y, 0., 1.];
        let body = array("Indexes", weights.iter().map(|pair| pair.0))
            + &array("Weights", weights.iter().map(|pair| pair.1))
            + &array("Transform", lifted(-height))
            + &array("TransformLink", lifted(height));
        let cluster = self.add("Deformer", "", "Cluster", &body, skin);
        self.connect(bone, cluster);
    }

    /// Returns its layer.
    pub fn take(&mut self, name: &str, [start, end]: [f64; 2]) -> u32 {
        let range = format!("LocalStart {}, LocalStop {}", start * SECOND, end * SECOND);
        let take = self.add("AnimationStack", name, "", &properties(&range), ROOT);
        self.add("AnimationLayer", "", "", "", take)
    }

    /// Linear keys of seconds and values, for a channel such as `Lcl Rotation|Z`.
    pub fn keys(&mut self, layer: u32, node: u32, channel: &str, keys: &[(f64, f64)]) {
        self.keys_with(0x4, layer, node, channel, keys);
    }

    pub fn keys_with(
        &mut self,
        flags: u32,
        layer: u32,
        node: u32,
        channel: &str,
        keys: &[(f64, f64)],
    ) {
        let (property, axis) = channel.split_once('|').unwrap();
        let rest = u8::from(property == "Lcl Scaling");
        let defaults = properties(&format!("d|X {rest}, d|Y {rest}, d|Z {rest}"));
        let value = self.add("AnimationCurveNode", "", "", &defaults, layer);
        let body = array("KeyTime", keys.iter().map(|key| (key.0 * SECOND) as i64))
            + &array("KeyValueFloat", keys.iter().map(|key| key.1))
            + &array("KeyAttrFlags", [flags])
            + &array("KeyAttrDataFloat", [0; 4])
            + &array("KeyAttrRefCount", [keys.len()]);
        let curve = self.add("AnimationCurve", "", "", &body, ROOT);
        writeln!(self.connections, "C: \"OP\",{value},{node},{property:?}").unwrap();
        writeln!(self.connections, "C: \"OP\",{curve},{value},\"d|{axis}\"").unwrap();
    }

    /// Sets what the last curve does `Pre` or `Post` its keys: `R` repeats, `M` mirrors, and `A` adds up.
    pub fn extrapolate(&mut self, side: &str, kind: char, count: i32) {
        self.objects.truncate(self.objects.len() - "}\n".len());
        let body = format!("Type: {kind}\nRepetition: {count}");
        writeln!(self.objects, "{side}-Extrapolation: {{\n{body}\n}}\n}}").unwrap();
    }

    /// In centimetres with Y up, unless its settings say otherwise.
    pub fn text(&self) -> String {
        let Self { settings, objects, connections, .. } = self;
        let usual = "UpAxis 1, UpAxisSign 1, FrontAxis 2, FrontAxisSign 1, CoordAxis 0, \
            CoordAxisSign 1, UnitScaleFactor 1";
        let is_kept = |entry: &&str| !settings.contains(&entry[..=entry.find(' ').unwrap()]);
        let all: Vec<&str> = usual.split(", ").filter(is_kept).chain([&**settings]).collect();
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n\
            GlobalSettings: {{\n{}}}\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n",
            properties(&all.join(", "))
        )
    }

    pub fn rig(&self) -> surefoot::Result<Rig> {
        Rig::load_with("hero.fbx", &files(&[("hero.fbx", self.text().as_bytes())]))
    }

    pub fn level(&self) -> surefoot::Result<Mesh> {
        Mesh::load_with("map.fbx", &files(&[("map.fbx", self.text().as_bytes())]))
    }
}
