//! Tells a body of rigid parts with a little skin, such as a robot's, from a skinned one with props.

use crate::Result;
use crate::animation::{JointId, Skeleton, SkinnedMesh};

/// Rigid parts on fewer bones than this are no body, however little the skin covers.
const FEWEST_BONES: usize = 3;

/// What a skeleton is chosen to carry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    /// The joints are the skins'.
    Skinned,
    /// Each rigid part has a joint too, and the nodes that move are bones.
    Rigid,
}

/// A skeleton, its meshes, and the joint of each of the file's nodes.
pub(super) type Model = (Skeleton, SkinnedMesh, Vec<Option<JointId>>);

/// Reads a model as the body that it `seems` to be, unless its props turn out to be its body.
/// It `has_loose_parts` if clips move rigid parts by nodes that are in no skin.
pub(super) fn read_either(
    seems: Body,
    has_loose_parts: bool,
    read: impl Fn(Body) -> Result<Model>,
) -> Result<Model> {
    if seems == Body::Skinned
        && has_loose_parts
        && let Ok(mut model) = read(Body::Rigid)
        && adopt_props(&model.0, &mut model.1)
    {
        return Ok(model);
    }
    let mut model = read(seems)?;
    adopt_props(&model.0, &mut model.1);
    Ok(model)
}

/// Makes the props part of the body, if they alone cover more length of bone than the skin does.
/// A weapon hangs from the end of a chain, and armour from a bone that has skin, so neither counts.
fn adopt_props(skeleton: &Skeleton, mesh: &mut SkinnedMesh) -> bool {
    let covered_by = |props: bool| {
        let mut is_covered = vec![false; skeleton.joints().len()];
        for part in mesh.parts.iter().filter(|part| part.is_prop == props) {
            for vertex in &part.vertices {
                is_covered[mesh.bindings[usize::from(vertex.bindings[0])].joint.index()] = true;
            }
        }
        is_covered
    };
    let (has_skin, mut has_prop) = (covered_by(false), covered_by(true));
    // A part with a joint of its own covers the bone that it hangs from.
    for joint in skeleton.joints().iter().rev().filter(|joint| !joint.is_bone()) {
        if let Some(parent) = joint.parent() {
            has_prop[parent.index()] |= has_prop[joint.id().index()];
        }
    }
    let (mut skinned, mut rigid) = (0.0, Vec::new());
    for (joint, length) in bone_lengths(skeleton).into_iter().enumerate() {
        if has_skin[joint] {
            skinned += length;
        } else if has_prop[joint] && length > 0.0 {
            rigid.push(length);
        }
    }
    let is_body = rigid.len() >= FEWEST_BONES && rigid.iter().sum::<f32>() > skinned;
    if is_body {
        mesh.parts.iter_mut().for_each(|part| part.is_prop = false);
    }
    is_body
}

/// From each bone to the farthest bone that hangs from it, at rest. Zero for other joints.
fn bone_lengths(skeleton: &Skeleton) -> Vec<f32> {
    let (joints, rest) = (skeleton.joints(), skeleton.rest_matrices());
    let mut lengths = vec![0.0f32; joints.len()];
    for joint in joints.iter().filter(|joint| joint.is_bone()) {
        let mut above = skeleton.lineage(joint.id()).skip(1).map(JointId::index);
        if let Some(bone) = above.find(|&bone| joints[bone].is_bone()) {
            let length = rest[joint.id().index()].w_axis.distance(rest[bone].w_axis);
            lengths[bone] = lengths[bone].max(length);
        }
    }
    lengths
}
