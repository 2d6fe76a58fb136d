//! Finds the parts that all humanoids have, from names where there are any, and else from shape.

use glam::{DVec3, Mat4};

use crate::animation::{Flesh, JointId, Limb, Rig, Skeleton};
use crate::{sort, words};

const HAND_WORDS: [&str; 2] = ["hand", "wrist"];

pub(super) struct Humanoid<'a> {
    pub skeleton: &'a Skeleton,
    pub rest: Vec<Mat4>,
    /// The way that it faces, in model space.
    pub front: DVec3,
    /// The lowest joint that carries both the legs and the trunk.
    pub base: JointId,
    /// The one that carries both legs, which is usually the same.
    pub pelvis: JointId,
    /// From above the base to the joint that carries both arms.
    pub trunk: Vec<JointId>,
    /// From above that to the head.
    pub neck: Vec<JointId>,
    /// Left, then right.
    pub legs: [Leg; 2],
    pub arms: [Arm; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub limb: Limb,
    pub toe: Option<JointId>,
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub collar: Option<JointId>,
    pub limb: Limb,
}

struct Body<'a> {
    skeleton: &'a Skeleton,
    rest: &'a [Mat4],
}

impl<'a> Humanoid<'a> {
    pub fn of(rig: &'a Rig) -> Option<Self> {
        let (skeleton, anatomy) = (rig.skeleton(), rig.anatomy());
        let rest = skeleton.rest_matrices();
        let body = Body { skeleton, rest: &rest };
        let front = anatomy.front.unwrap_or_default().direction().as_dvec3();
        let leftward = |joint: JointId| body.at(joint).dot(DVec3::Y.cross(front));

        let [first, second] = anatomy.feet[..] else { return None };
        let mut feet = [first, second];
        sort::by_number(&mut feet, |foot| -leftward(foot.ankle));
        let legs = feet.map(|foot| {
            Some(Leg { limb: foot.leg?, toe: (foot.toe != foot.ankle).then_some(foot.toe) })
        });
        let legs = [legs[0]?, legs[1]?];
        let thighs = legs.map(|leg| leg.limb.joints()[0]);
        let pelvis = body.fork(thighs)?;

        let upper: Vec<JointId> =
            Flesh::new(rig).joints().filter(|&joint| !body.is_under(joint, &thighs)).collect();
        let hands: Vec<JointId> =
            upper.iter().copied().filter(|&joint| body.is_hand(joint)).collect();
        let tips = if hands.len() < 2 { &upper } else { &hands };
        let by_side = |a: &&JointId, b: &&JointId| leftward(**a).total_cmp(&leftward(**b));
        let tips = [*tips.iter().max_by(by_side)?, *tips.iter().min_by(by_side)?];
        let chest = body.fork(tips)?;
        let back = body.at(chest) - body.at(thighs[0]).midpoint(body.at(thighs[1]));
        // A four-legged animal has the same parts, but a level back.
        if back.y < 0.5 * back.length() {
            return None;
        }
        let arms = [body.arm(chest, tips[0])?, body.arm(chest, tips[1])?];

        let shoulders = arms.map(|arm| arm.collar.unwrap_or(arm.limb.joints()[0]));
        let is_neck =
            |joint: &JointId| body.is_under(*joint, &[chest]) && !body.is_under(*joint, &shoulders);
        let highest = upper
            .iter()
            .copied()
            .filter(is_neck)
            .max_by(|&a, &b| body.at(a).y.total_cmp(&body.at(b).y));
        let head = anatomy.spine.last().copied().filter(is_neck).or(highest).unwrap_or(chest);
        let base = body.fork([pelvis, chest])?;
        let (trunk, neck) = (body.chain(base, chest), body.chain(chest, head));
        Some(Self { skeleton, rest, front, base, pelvis, trunk, neck, legs, arms })
    }

    /// Where a joint rests.
    pub fn at(&self, joint: JointId) -> DVec3 {
        Body { skeleton: self.skeleton, rest: &self.rest }.at(joint)
    }
}

impl Body<'_> {
    fn at(&self, joint: JointId) -> DVec3 {
        self.rest[joint.index()].w_axis.truncate().into()
    }

    fn is_hand(&self, joint: JointId) -> bool {
        words::has_any(self.skeleton.joints()[joint.index()].name(), &HAND_WORDS)
    }

    fn is_under(&self, joint: JointId, roots: &[JointId]) -> bool {
        self.skeleton.lineage(joint).any(|above| roots.contains(&above))
    }

    /// The lowest joint that carries both.
    fn fork(&self, [a, b]: [JointId; 2]) -> Option<JointId> {
        self.skeleton.lineage(a).find(|&above| self.is_under(b, &[above]))
    }

    /// From just past `root` to `end`.
    fn chain(&self, root: JointId, end: JointId) -> Vec<JointId> {
        let mut chain: Vec<_> =
            self.skeleton.lineage(end).take_while(|&joint| joint != root).collect();
        chain.reverse();
        chain
    }

    /// An upper arm and a forearm are long, and about as long as each other. A collar bone, twist
    /// bones and fingers may be in the same chain.
    fn arm(&self, chest: JointId, tip: JointId) -> Option<Arm> {
        let mut chain = self.chain(chest, tip);
        chain.truncate(16);
        let hand = chain.iter().position(|&joint| self.is_hand(joint)).filter(|&index| index >= 2);
        let ends = hand.map_or(2..chain.len(), |hand| hand..hand + 1);
        let picks = ends.flat_map(|end| {
            (1..end).flat_map(move |middle| (0..middle).map(move |root| [root, middle, end]))
        });
        let fit = |pick: &[usize; 3]| {
            let [root, middle, end] = pick.map(|index| self.at(chain[index]));
            let (upper, lower) = (root.distance(middle), middle.distance(end));
            // With no hand to go by, a bone that is skipped counts against the pick.
            let skipped = if hand.is_some() { 0 } else { pick[2] - pick[0] - 2 };
            (upper.min(lower) - (upper - lower).abs()) / (1 + skipped) as f64
        };
        let best = picks.max_by(|a, b| fit(a).total_cmp(&fit(b)))?;
        let limb = Limb::new(self.skeleton, best.map(|index| chain[index])).ok()?;
        Some(Arm { collar: (best[0] > 0).then_some(chain[0]), limb })
    }
}
