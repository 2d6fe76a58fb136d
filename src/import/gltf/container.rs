//! From a file's bytes to its JSON, and to the binary chunk of a `.glb`.

use gltf::json::Index;
use gltf::json::validation::Checked;
use serde_json::{Value, json};

use super::root::Root;
use crate::import::formats;
use crate::{Error, ErrorKind, Result};

/// The JSON text, and the binary chunk.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), None));
    }
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let cut_short =
        || Error::new(ErrorKind::Malformed, "the .glb is cut short", "copy or export it again");
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(malformed(format!("the .glb version is {version}")));
    }
    let end = word(8).filter(|&end| end <= bytes.len()).ok_or_else(cut_short)?;
    let (mut at, mut text, mut binary) = (12, None, None);
    while at + 8 <= end {
        let data =
            word(at).and_then(|length| bytes[at + 8..].get(..length)).ok_or_else(cut_short)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => text = text.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        at += 8 + data.len();
    }
    let mut text = text.ok_or_else(cut_short)?;
    // Some exporters pad with zeros, where spaces are due.
    while let [rest @ .., 0] = text {
        text = rest;
    }
    Ok((text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), binary))
}

pub(super) fn parse(text: &[u8], warnings: &mut Vec<String>) -> Result<Root> {
    let root = serde_json::from_slice::<Root>(text).or_else(|strict| {
        let mut value: Value = serde_json::from_str(&String::from_utf8_lossy(text))
            .map_err(|error| not_gltf(text, &error))?;
        if let Some(version) = value["asset"]["version"].as_str() {
            check_version(version)?;
        }
        loosen(&mut value, warnings);
        serde_json::from_slice(value.to_string().as_bytes()).map_err(|error| {
            // Only the first error has a line of the file; keep it if it is about the same thing.
            let cause = without_line(&error);
            let cause = if without_line(&strict) == cause { strict.to_string() } else { cause };
            malformed(format!("this is not valid glTF: {cause}"))
        })
    })?;
    check_version(&root.asset.version).map(|()| root)
}

fn without_line(error: &serde_json::Error) -> String {
    let line = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().replace(&line, "")
}

fn check_version(version: &str) -> Result<()> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        _ => Err(malformed(format!("the glTF version is {version:?}"))),
    }
}

fn not_gltf(text: &[u8], error: &serde_json::Error) -> Error {
    let cure = if formats::is_fbx(text) {
        "load it by its path with the feature `fbx`, or convert it to .glb"
    } else {
        "give a .glb or .gltf file here; Blender can convert most formats"
    };
    formats::refusal(text, cure)
        .unwrap_or_else(|| malformed(format!("this is not a glTF file: {error}")))
}

/// Rewrites what the specification allows, or exporters do, and the `gltf` crate's schema refuses.
fn loosen(root: &mut Value, warnings: &mut Vec<String>) {
    tidy(root);
    for scene in items(root, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    let mut skipped = 0;
    for animation in items(root, "animations") {
        let Some(Value::Array(channels)) = animation.get_mut("channels") else { continue };
        skipped += channels.len();
        channels.retain_mut(|channel| channel.get_mut("target").is_some_and(aim_at_node));
        skipped -= channels.len();
    }
    if skipped > 0 {
        warnings.push(format!(
            "skipped {skipped} channel(s) that move no node, such as KHR_animation_pointer's"
        ));
    }
}

fn items<'a>(parent: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    parent.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Drops nulls, and writes `2.0` as `2`. The parser has bounded the depth.
fn tidy(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            entries.values_mut().for_each(tidy);
        }
        Value::Number(number) => {
            let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// Whether a channel's target is a node. A pointer to a node's property becomes a plain target.
fn aim_at_node(target: &mut Value) -> bool {
    let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str();
    let property = pointer.and_then(|pointer| pointer.strip_prefix("/nodes/")?.split_once('/'));
    if let Some((Ok(node), path)) = property.map(|(node, path)| (node.parse::<u32>(), path)) {
        *target = json!({ "node": node, "path": path });
    }
    target.get("node").is_some()
}

pub(super) fn malformed(cause: impl Into<String>) -> Error {
    let cure = "export the model again as glTF 2.0; the Khronos glTF validator lists its faults";
    Error::new(ErrorKind::Malformed, cause, cure)
}

pub(super) fn item<'a, T>(items: &'a [T], index: Index<T>, array: &str) -> Result<&'a T> {
    let missing =
        || malformed(format!("{array}[{index}] does not exist; there are {}", items.len()));
    items.get(index.value()).ok_or_else(missing)
}

pub(super) fn valid<T: Copy>(value: &Checked<T>, field: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => {
            Err(malformed(format!("`{field}` has a value that glTF does not define")))
        }
    }
}
