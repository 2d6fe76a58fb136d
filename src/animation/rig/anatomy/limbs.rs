//! Scores three joints as an arm or a leg: two long bones in a row, about as long as each other.
//!
//! Scores are in shares of the body's span. A true leg's shape earns about 0.25.

use super::tree::BodyTree;
use crate::animation::rig::flesh::CONTROL_WORDS;
use crate::animation::{HumanBone, JointId};

/// For a name that fits its place, and against one that does not.
const NAMED: f32 = 0.15;
/// For a joint that a file or a user has put in that place.
const DECLARED: f32 = 10.0;
/// Against a bone with joints along it, which twist bones are.
const SPLIT: f32 = 0.02;
/// Against one with a fan of joints along it, such as a hand.
const FANNED: f32 = 0.1;
/// For an end that carries toes or fingers.
const TIPPED: f32 = 0.03;
/// Joints above an end that are tried, ends that are tried, and the best limbs that are paired.
const MAX_CHAIN: usize = 10;
const MAX_ENDS: usize = 1024;
const MAX_PAIRED: usize = 96;

pub(super) const FOOT_WORDS: [&str; 3] = ["foot", "ankle", "paw"];

/// Words for joints that lie on or beside limbs, and do not bend them.
const BYSTANDERS: [&str; 24] = [
    "twist",
    "roll",
    "corrective",
    "share",
    "toe",
    "toes",
    "ball",
    "heel",
    "thumb",
    "index",
    "middle",
    "ring",
    "pinky",
    "finger",
    "end",
    "nub",
    "skirt",
    "cloth",
    "cape",
    "tail",
    "hair",
    "wing",
    "ear",
    "clavicle",
];

pub(super) struct Kind {
    bone_words: &'static [&'static str],
    end_words: &'static [&'static str],
    /// Left, then right.
    pub bones: [[HumanBone; 3]; 2],
}

pub(super) const LEG: Kind = Kind {
    bone_words: &["thigh", "leg", "upleg", "upperleg", "lowerleg", "shin", "calf", "knee"],
    end_words: &FOOT_WORDS,
    bones: [HumanBone::LIMBS[0], HumanBone::LIMBS[1]],
};

pub(super) const ARM: Kind = Kind {
    bone_words: &["arm", "upperarm", "lowerarm", "forearm", "bicep", "elbow"],
    end_words: &["hand", "wrist"],
    bones: [HumanBone::LIMBS[2], HumanBone::LIMBS[3]],
};

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// Root, middle and end.
    pub joints: [JointId; 3],
    score: f32,
}

impl Kind {
    /// The best limbs first. `weigh` takes the score of a limb's bones, and gives that of its shape
    /// and place, or `None` if no such limb could be there.
    pub fn candidates(
        &self,
        tree: &BodyTree,
        ends: impl Iterator<Item = JointId>,
        weigh: &dyn Fn([JointId; 3], f32) -> Option<f32>,
    ) -> Vec<Candidate> {
        let mut found = Vec::new();
        for end in ends.take(MAX_ENDS) {
            let chain: Vec<JointId> = tree.lineage(end).take(MAX_CHAIN).collect();
            for (middle, root) in
                (2..chain.len()).flat_map(|root| (1..root).map(move |m| (m, root)))
            {
                let joints = [chain[root], chain[middle], end];
                let bones = bones_score(tree, &chain[..=middle], &chain[middle..=root]);
                let names = self.names_score(tree, joints);
                let is_declared = names > 2.5 * DECLARED;
                let shape =
                    bones.and_then(|bones| weigh(joints, bones)).or(is_declared.then_some(0.0));
                found.extend(shape.map(|shape| Candidate { joints, score: shape + names }));
            }
        }
        found.retain(|limb| limb.score.is_finite());
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found
    }

    fn names_score(&self, tree: &BodyTree, joints: [JointId; 3]) -> f32 {
        let score = |place: usize| {
            let joint = joints[place];
            let fits =
                tree.is_named(joint, if place == 2 { self.end_words } else { self.bone_words });
            let is_bystander = tree.is_named(joint, &BYSTANDERS)
                || tree.is_named(joint, &CONTROL_WORDS)
                || place < 2 && tree.is_named(joint, self.end_words);
            if self.bones.iter().any(|side| tree.declared(side[place]) == Some(joint)) {
                DECLARED
            } else if is_bystander {
                -NAMED
            } else {
                let is_bone = tree.skeleton.joints()[joint.index()].is_bone();
                let doubts = u8::from(!is_bone) + u8::from(!tree.has_flesh(joint));
                NAMED * f32::from(u8::from(fits)) - 2.0 * SPLIT * f32::from(doubts)
            }
        };
        let has_tip = tree.children(joints[2]).iter().any(|&child| {
            tree.has_flesh(child) && tree.distance(child, joints[2]) > 0.01 * tree.span
        });
        score(0) + score(1) + score(2) + if has_tip { TIPPED } else { 0.0 }
    }
}

/// Each bone is given with the joints along it.
fn bones_score(tree: &BodyTree, lower: &[JointId], upper: &[JointId]) -> Option<f32> {
    let measure = |bone: &[JointId]| {
        let length = tree.distance(bone[0], bone[bone.len() - 1]) / tree.span;
        let path: f32 = bone.windows(2).map(|pair| tree.distance(pair[0], pair[1])).sum();
        let along = &bone[1..bone.len() - 1];
        let split = match along.iter().map(|&joint| tree.children(joint).len()).max() {
            None => 0.0,
            Some(..3) => SPLIT,
            Some(_) => FANNED,
        };
        (length, split + 2.0 * (path / tree.span - length))
    };
    let ((lower, doubt), (upper, other_doubt)) = (measure(lower), measure(upper));
    let shorter = Some(lower.min(upper)).filter(|&shorter| shorter > 0.025)?;
    Some(shorter - (upper - lower).abs() / 2.0 - doubt - other_doubt)
}

/// Limbs that reach down to end near the floor, of those with these `ankles`.
pub(super) fn legs(tree: &BodyTree, ankles: impl Iterator<Item = JointId>) -> Vec<Candidate> {
    LEG.candidates(tree, ankles, &|[hip, knee, ankle], bones| {
        let length = tree.distance(hip, knee) + tree.distance(knee, ankle);
        let sole = tree.bounds(ankle).map_or(tree.at(ankle).y, |bounds| bounds[0].y);
        (tree.at(hip).y - tree.at(ankle).y > 0.5 * length)
            .then(|| bones - (sole - tree.soles) / tree.span)
    })
}

/// The joints that are low enough to be ankles.
pub(super) fn low_joints(tree: &BodyTree) -> impl Iterator<Item = JointId> {
    let is_declared = |joint| LEG.bones.iter().any(|leg| tree.declared(leg[2]) == Some(joint));
    tree.joints()
        .filter(move |&it| tree.at(it).y < tree.bottom + 0.25 * tree.span || is_declared(it))
}

/// The best two that `suit` each other, share no joint, and are alike.
pub(super) fn best_pair(
    tree: &BodyTree,
    limbs: &[Candidate],
    suit: &dyn Fn([JointId; 2]) -> bool,
) -> Option<[[JointId; 3]; 2]> {
    let limbs = &limbs[..limbs.len().min(MAX_PAIRED)];
    let mut best = (f32::MIN, None);
    for (index, one) in limbs.iter().enumerate() {
        for other in &limbs[..index] {
            let (a, b) = (one.joints, other.joints);
            let unlike = |bone: usize| {
                (tree.distance(a[bone], a[bone + 1]) - tree.distance(b[bone], b[bone + 1])).abs()
            };
            let uneven = (tree.at(a[0]).y - tree.at(b[0]).y).abs();
            let score =
                one.score + other.score - 2.0 * (unlike(0) + unlike(1) + uneven) / tree.span;
            if score > best.0 && are_apart(tree, a, b) && suit([a[1], b[1]]) {
                best = (score, Some([b, a]));
            }
        }
    }
    best.1
}

pub(super) fn are_apart(tree: &BodyTree, a: [JointId; 3], b: [JointId; 3]) -> bool {
    !tree.carries(a[0], b[2]) && !tree.carries(b[0], a[2])
}
