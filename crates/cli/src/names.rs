//! Users' names for things, as they go into output.

use std::collections::BTreeMap;

use surefoot::Printable;
use surefoot::animation::{JointId, Skeleton};

/// A different key for each bone: its name, with `#` and its node if that is empty or shared.
pub fn bone_keys(skeleton: &Skeleton) -> Vec<(String, JointId)> {
    let bones = || skeleton.joints().iter().filter(|joint| joint.is_bone());
    let mut uses = BTreeMap::new();
    for bone in bones() {
        *uses.entry(bone.name()).or_insert(0) += 1;
    }
    let key = |bone: &surefoot::animation::Joint| match bone.name() {
        name if !name.is_empty() && uses[name] == 1 => name.to_owned(),
        name => format!("{name}#{}", bone.node().unwrap_or(bone.id().index())),
    };
    bones().map(|bone| (key(bone), bone.id())).collect()
}

/// Text as a TOML string, on one line whatever it holds.
pub fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        c if Printable::escapes(c) || c == '"' || c == '\\' => format!("\\u{:04x}", u32::from(c)),
        c => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
