//! The humanoid bone maps of VRM 0 and 1, and of VRM animations.

use serde_json::Value;

use super::document::Document;
use super::root::Root;
use crate::animation::{Forward, HumanBone, JointId};

const ANIMATION: &str = "VRMC_vrm_animation";
/// The extensions that hold a bone map, newest first.
const EXTENSIONS: [&str; 3] = ["VRMC_vrm", ANIMATION, "VRM"];

/// Whether the extension is one of VRM's. Those with no bone map are for looks, hair and clothes.
pub(super) fn is_extension(name: &str) -> bool {
    name == "VRM" || name.starts_with("VRMC_")
}

pub(super) fn is_vrm(json: &Root) -> bool {
    EXTENSIONS.iter().any(|name| json.extensions.get(name).is_some())
}

/// VRM 0 fixes a model's facing at -Z, and the later specifications at +Z.
pub(super) fn forward(json: &Root) -> Option<Forward> {
    let newest = EXTENSIONS.into_iter().find(|name| json.extensions.get(name).is_some())?;
    Some(if newest == "VRM" { Forward::MinusZ } else { Forward::PlusZ })
}

/// What a file's VRM extension says of its nodes. It is empty for plain glTF.
pub(super) struct Humanoid<'a> {
    /// VRM's name for each bone, fingers too, and its node.
    bones: Vec<(&'a str, usize)>,
    /// For each node, whether its channels stand for an expression or the gaze.
    pub is_face: Vec<bool>,
}

impl<'a> Humanoid<'a> {
    pub fn read(document: &'a Document) -> Self {
        let json = &document.json;
        let node = |entry: &Value| usize::try_from(entry["node"].as_u64()?).ok();
        let mut maps =
            EXTENSIONS.iter().map(|name| &json.extensions[name]["humanoid"]["humanBones"]);
        let entries: Vec<(&str, &Value)> = match maps.find(|map| !map.is_null()) {
            Some(Value::Object(map)) => {
                map.iter().map(|(name, own)| (name.as_str(), own)).collect()
            }
            Some(Value::Array(list)) => {
                list.iter().filter_map(|entry| Some((entry["bone"].as_str()?, entry))).collect()
            }
            _ => Vec::new(),
        };
        // VRM 0 gives a bone that the model lacks the node -1.
        let mut bones: Vec<_> =
            entries.into_iter().filter_map(|(name, entry)| Some((name, node(entry)?))).collect();
        for (name, node) in bones.extract_if(.., |bone| bone.1 >= json.nodes.len()) {
            document.warn(format!("skipped the VRM bone {name:?}: nodes[{node}] does not exist"));
        }

        let animation = &json.extensions[ANIMATION];
        let groups = ["preset", "custom"].map(|group| animation["expressions"][group].as_object());
        let expressions = groups.into_iter().flatten().flat_map(|group| group.values());
        let mut is_face = vec![false; json.nodes.len()];
        for node in expressions.chain([&animation["lookAt"]]).filter_map(node) {
            if let Some(is_face) = is_face.get_mut(node) {
                *is_face = true;
            }
        }
        Self { bones, is_face }
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.bones.iter().map(|bone| bone.1)
    }

    pub fn declared(&self, joint_of_node: &[Option<JointId>]) -> Vec<(HumanBone, JointId)> {
        let find = |name: &str| {
            let bone = self.bones.iter().find(|bone| bone.0.eq_ignore_ascii_case(name))?;
            joint_of_node[bone.1]
        };
        let joint = |bone: HumanBone| match bone {
            HumanBone::Chest => find("upperChest").or_else(|| find("chest")),
            _ => find(&bone.name().replace('_', "")),
        };
        HumanBone::all().filter_map(|bone| Some((bone, joint(bone)?))).collect()
    }
}
