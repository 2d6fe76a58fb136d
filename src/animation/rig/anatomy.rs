//! Finds a rig's hips, spine, head and legs, from its joints' names or else from its shape.

use glam::Vec3;

use super::bone_bounds::Flesh;
use super::forward::Forward;
use super::joint::JointId;
use super::skeleton::Skeleton;
use crate::animation::Limb;
use crate::{sort, words};

pub(crate) const MAX_FEET: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Anatomy {
    /// Metres from the floor to the highest joint at rest.
    pub height: f32,
    /// The lowest joint that carries all of the body.
    pub hips: Option<JointId>,
    /// From the joint above the hips to the head, if there is a head.
    pub spine: Vec<JointId>,
    /// Left before right.
    pub feet: Vec<Foot>,
    /// The way that it faces in model space, if its feet tell.
    pub front: Option<Forward>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Foot {
    pub ankle: JointId,
    /// The ankle again, if it has no toe.
    pub toe: JointId,
    /// The heights of the ankle and of the toe when the foot is flat on the floor.
    pub rest_heights: [f32; 2],
    pub leg: Option<Limb>,
}

struct Body<'a> {
    skeleton: &'a Skeleton,
    rest: Vec<Vec3>,
    /// For each joint, the body joints that it carries, itself included.
    carried: Vec<usize>,
    bones: Vec<JointId>,
}

impl Anatomy {
    pub fn new(skeleton: &Skeleton, bone_bounds: &Flesh) -> Self {
        let rest: Vec<Vec3> =
            skeleton.rest_matrices().iter().map(|m| m.w_axis.truncate()).collect();
        let mut carried = vec![0; rest.len()];
        bone_bounds.joints().for_each(|joint| carried[joint.index()] = 1);
        for joint in skeleton.joints().iter().rev() {
            if let Some(parent) = joint.parent() {
                carried[parent.index()] += carried[joint.id().index()];
            }
        }
        let body = Body { skeleton, rest, carried, bones: bone_bounds.joints().collect() };

        let heights = || body.bones.iter().map(|joint| body.rest[joint.index()].y);
        let height = heights().fold(0.0, f32::max) - heights().fold(0.0, f32::min);
        let carries_all = |&index: &usize| body.carried[index] == body.bones.len().max(1);
        let hips = (0..body.rest.len()).rfind(carries_all).map(JointId::new);
        let head = body.named(&["head"]).next().into_iter();
        let mut spine: Vec<JointId> = head
            .flat_map(|head| skeleton.lineage(head))
            .take_while(|&joint| Some(joint) != hips)
            .collect();
        spine.reverse();
        let feet = body.feet(height);
        Self { height, hips, spine, front: body.front(&feet, height), feet }
    }
}

impl Body<'_> {
    /// Body joints whose names have one of these words, parents first.
    fn named<'a>(&'a self, marks: &'a [&str]) -> impl Iterator<Item = JointId> {
        self.bones.iter().copied().filter(|&joint| self.is_named(joint, marks))
    }

    fn is_named(&self, joint: JointId, marks: &[&str]) -> bool {
        words::has_any(self.skeleton.joints()[joint.index()].name(), marks)
    }

    /// Where the toes point, or else from which foot is named left.
    fn front(&self, feet: &[Foot], height: f32) -> Option<Forward> {
        let at = |joint: JointId| self.rest[joint.index()].with_y(0.0);
        let toes: Vec3 = feet.iter().map(|foot| at(foot.toe) - at(foot.ankle)).sum();
        let side = |marks| feet.iter().find(|foot| self.is_named(foot.ankle, marks));
        let left = side(&["left", "l"]).zip(side(&["right", "r"]));
        let by_name = left.map(|(left, right)| (at(left.ankle) - at(right.ankle)).cross(Vec3::Y));
        let mut ways = std::iter::once(toes).chain(by_name);
        ways.find(|way| way.length() > 0.04 * height).map(Forward::nearest)
    }

    fn distance(&self, a: JointId, b: JointId) -> f32 {
        self.rest[a.index()].distance(self.rest[b.index()])
    }

    /// From a joint up to where its limb leaves the trunk.
    fn limb_above(&self, end: JointId) -> Vec<JointId> {
        let mut limb = vec![end];
        for joint in self.skeleton.lineage(end).skip(1) {
            // A limb's joint may carry a twist bone or two; the trunk carries another limb.
            if self.carried[joint.index()] > self.carried[limb[limb.len() - 1].index()] + 3
                || self.carried[joint.index()] == self.bones.len()
            {
                break;
            }
            limb.push(joint);
        }
        limb
    }

    fn feet(&self, height: f32) -> Vec<Foot> {
        let mut ankles: Vec<JointId> = Vec::new();
        for joint in self.named(&["foot", "ankle", "paw"]).take(64) {
            if !self.skeleton.lineage(joint).any(|above| ankles.contains(&above)) {
                ankles.push(joint);
            }
        }
        if ankles.is_empty() {
            let is_tip = |joint: &&JointId| {
                self.carried[joint.index()] == 1 && self.rest[joint.index()].y < 0.15 * height
            };
            let tips = self.bones.iter().filter(is_tip).take(64);
            ankles.extend(tips.filter_map(|&tip| self.ankle_above(tip)));
            sort::by_number(&mut ankles, |ankle| ankle.index() as f64);
            ankles.dedup();
        }
        ankles.truncate(MAX_FEET);
        sort::by_number(&mut ankles, |ankle| (-self.rest[ankle.index()].x).into());
        ankles.into_iter().map(|ankle| self.foot(ankle)).collect()
    }

    /// A shin and a thigh are the longest two bones in a row.
    fn ankle_above(&self, tip: JointId) -> Option<JointId> {
        let shorter = |joints: &[JointId]| {
            self.distance(joints[0], joints[1]).min(self.distance(joints[1], joints[2]))
        };
        let limb = self.limb_above(tip);
        limb.windows(3).max_by(|a, b| shorter(a).total_cmp(&shorter(b))).map(|joints| joints[0])
    }

    fn foot(&self, ankle: JointId) -> Foot {
        let is_toe =
            |joint: &&JointId| self.skeleton.joints()[joint.index()].parent() == Some(ankle);
        let toe = self.bones.iter().find(is_toe).copied().unwrap_or(ankle);
        let rest_heights = [ankle, toe].map(|joint| self.rest[joint.index()].y);
        Foot { ankle, toe, rest_heights, leg: self.leg(ankle) }
    }

    /// Twist bones may lie between the three, and a stub of pelvis above them.
    fn leg(&self, end: JointId) -> Option<Limb> {
        let mut limb = self.limb_above(end);
        let length = self.distance(end, *limb.last()?);
        while let [_, _, .., below, top] = limb[..]
            && self.rest[top.index()].y - self.rest[below.index()].y < 0.15 * length
        {
            limb.pop();
        }
        let [_, between @ .., root] = &limb[..] else { return None };
        let imbalance =
            |joint: JointId| (self.distance(joint, end) - self.distance(joint, *root)).abs();
        let middle =
            between.iter().copied().min_by(|&a, &b| imbalance(a).total_cmp(&imbalance(b)))?;
        Limb::new(self.skeleton, [*root, middle, end]).ok()
    }
}
