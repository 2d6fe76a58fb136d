//! Tells a body of rigid parts with a little skin, such as a robot's, from a skinned one with props.

use crate::Result;
use crate::animation::{JointId, MeshPart, Skeleton, SkinnedMesh, Vertex};
use crate::base::words;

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

/// What one bone carries, at rest.
#[derive(Clone, Copy, Default)]
struct Load {
    has_skin: bool,
    has_props: bool,
    /// Square units.
    skin_area: f32,
    prop_area: f32,
    /// A bone below it has skin.
    leads_to_skin: bool,
}

/// Makes the props part of the body if they are that, and returns whether they were. A head that
/// has no skin is its rigid parts in any case.
fn adopt_props(skeleton: &Skeleton, mesh: &mut SkinnedMesh) -> bool {
    if !mesh.parts.iter().any(|part| part.is_prop) {
        return false;
    }
    let owners = owners(skeleton);
    let bone_of = |vertex: &Vertex| {
        owners[mesh.bindings[usize::from(vertex.bindings[0])].joint.index()].index()
    };
    let (mut loads, mut skinning) = (vec![Load::default(); owners.len()], Vec::new());
    mesh.skinning_matrices(&skeleton.rest_matrices(), &mut skinning);
    for part in &mesh.parts {
        for vertex in &part.vertices {
            let load = &mut loads[bone_of(vertex)];
            load.has_props |= part.is_prop;
            load.has_skin |= !part.is_prop;
        }
        for triangle in &part.triangles {
            let corners = triangle.map(|index| &part.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| corner.skinned(&skinning));
            let load = &mut loads[bone_of(corners[0])];
            let area = if part.is_prop { &mut load.prop_area } else { &mut load.skin_area };
            *area += (b - a).cross(c - a).length() / 2.0;
        }
    }
    for joint in skeleton.joints().iter().rev() {
        if let Some(parent) = joint.parent() {
            let own = loads[joint.id().index()];
            loads[parent.index()].leads_to_skin |= own.has_skin || own.leads_to_skin;
        }
    }

    let is_body = are_the_body(&loads, &bone_lengths(skeleton));
    let is_bare_head = |bone: usize| {
        let words = words::split(skeleton.joints()[bone].name());
        !loads[bone].has_skin && words.last().is_some_and(|word| word == "head")
    };
    let is_adopted =
        |part: &MeshPart| is_body || part.vertices.first().map(bone_of).is_some_and(is_bare_head);
    let adopted: Vec<bool> = mesh.parts.iter().map(is_adopted).collect();
    for (part, is_adopted) in mesh.parts.iter_mut().zip(adopted) {
        part.is_prop &= !is_adopted;
    }
    is_body
}

/// Judges the bones that have props and no skin; armour is on bones that have both. Any one sign
/// may mislead: fingers add up to more length than a trunk, a cape has more surface than a robot,
/// and a pedestal carries all. So two must agree.
fn are_the_body(loads: &[Load], lengths: &[f32]) -> bool {
    let bones = || loads.iter().zip(lengths);
    let rigid = || bones().filter(|(load, _)| load.has_props && !load.has_skin);
    let skinned = || bones().filter(|(load, _)| load.has_skin);

    // A weapon hangs from the end of a chain, and carries no flesh.
    let are_links = rigid().filter(|(_, length)| **length > 0.0).count() >= FEWEST_BONES;
    let carry_skin = rigid().any(|(load, _)| load.leads_to_skin);
    let are_longer = rigid().map(|it| it.1).sum::<f32>() > skinned().map(|it| it.1).sum();
    let are_larger =
        rigid().map(|it| it.0.prop_area).sum::<f32>() > skinned().map(|it| it.0.skin_area).sum();
    let signs = [are_links, carry_skin, are_longer, are_larger];
    rigid().count() >= FEWEST_BONES && signs.iter().filter(|&&sign| sign).count() >= 2
}

/// For each joint, the nearest bone at or above it, or else itself.
fn owners(skeleton: &Skeleton) -> Vec<JointId> {
    let (joints, mut owners) = (skeleton.joints(), Vec::<JointId>::new());
    for joint in joints {
        let above = joint.parent().map(|parent| owners[parent.index()]);
        let above = above.filter(|above| !joint.is_bone() && joints[above.index()].is_bone());
        owners.push(above.unwrap_or(joint.id()));
    }
    owners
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
