//! The legs and spine of a rig that is no humanoid.

use super::MAX_FEET;
use super::limbs::{self, FOOT_WORDS};
use super::tree::BodyTree;
use crate::animation::{HumanBone, JointId, Limb};

/// Each ankle with its leg, if it has one. Left before right.
pub(super) fn legs(tree: &BodyTree) -> Vec<(JointId, Option<Limb>)> {
    let declared = [HumanBone::LeftFoot, HumanBone::RightFoot].map(|foot| tree.declared(foot));
    let is_foot =
        |&joint: &JointId| tree.volume(joint).is_some() && tree.is_named(joint, &FOOT_WORDS);
    let mut ankles: Vec<JointId> = Vec::new();
    for joint in declared.into_iter().flatten().chain(tree.joints().filter(is_foot).take(64)) {
        if !ankles.iter().any(|&other| tree.carries(other, joint) || tree.carries(joint, other)) {
            ankles.push(joint);
        }
    }
    let mut by_shape = ankles_by_shape(tree);
    if ankles.is_empty() {
        ankles = std::mem::take(&mut by_shape);
    }
    ankles.truncate(MAX_FEET);
    ankles.sort_by(|&a, &b| tree.at(b).x.total_cmp(&tree.at(a).x));
    // A beast's forefeet are often named hands.
    let is_known = |ankle: JointId, known: &[JointId]| {
        known.iter().any(|&other| tree.carries(other, ankle) || tree.carries(ankle, other))
    };
    for pair in by_shape.chunks(2) {
        if ankles.len() + 2 <= MAX_FEET && !pair.iter().any(|&ankle| is_known(ankle, &ankles)) {
            ankles.extend(pair);
        }
    }

    let leg = |ankle: JointId| {
        let carries_another =
            |hip| ankles.iter().any(|&other| other != ankle && tree.carries(hip, other));
        let is_own = |hip| tree.parent(hip).is_some() && !carries_another(hip);
        let legs = limbs::legs(tree, std::iter::once(ankle));
        legs.iter().find(|leg| is_own(leg.joints[0])).map(|leg| Limb::of_body(leg.joints))
    };
    ankles.iter().map(|&ankle| (ankle, leg(ankle))).collect()
}

/// Legs come in pairs, which a tail does not.
fn ankles_by_shape(tree: &BodyTree) -> Vec<JointId> {
    let (mut legs, mut ankles) = (limbs::legs(tree, limbs::low_joints(tree)), Vec::new());
    while ankles.len() < MAX_FEET
        && let Some(pair) = limbs::best_pair(tree, &legs, &|_| true)
    {
        legs.retain(|leg| pair.iter().all(|&taken| limbs::are_apart(tree, leg.joints, taken)));
        ankles.extend(pair.map(|leg| leg[2]));
    }
    ankles
}

/// From just past the hips to the head.
pub(super) fn spine(
    tree: &BodyTree,
    hips: Option<JointId>,
    named_head: Option<JointId>,
) -> Vec<JointId> {
    let head = tree.declared(HumanBone::Head).or(named_head);
    let above = head.into_iter().flat_map(|head| tree.skeleton.lineage(head));
    let mut spine: Vec<JointId> = above.take_while(|&joint| Some(joint) != hips).collect();
    spine.reverse();
    spine
}
