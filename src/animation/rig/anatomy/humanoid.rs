//! Finds the parts that all humanoids have: first the legs, then the arms, then what joins them.

use glam::Vec3;

use super::limbs::{self, ARM, Kind, LEG};
use super::tree::{BodyTree, level};
use crate::animation::{Forward, HumanBone, JointId, Limb};

/// A share of an arm's length. A joint nearer than this to the body's middle is more likely a
/// collar bone than a shoulder.
const SHOULDER_OUT: f32 = 0.17;
/// A share of the span. A joint with less than this above it is more likely the root of a pigtail.
const HEAD: f32 = 0.12;
/// Shares of the span: how far apart joints of one pelvis may be, how far a head may be off the
/// body's middle, and how near to the floor a hand may rest.
const PELVIS: f32 = 0.15;
const OFF_CENTRE: f32 = 0.05;
const LOWEST_HAND: f32 = 0.1;

#[derive(Clone, Debug)]
pub(crate) struct Humanoid {
    /// The joint at the hips that carries both the legs and the trunk.
    pub base: JointId,
    /// The one that carries both legs, which is usually the same.
    pub pelvis: JointId,
    /// From the waist to the joint that carries both arms.
    pub trunk: Vec<JointId>,
    /// From above that to the head.
    pub neck: Vec<JointId>,
    /// Left, then right.
    pub legs: [Leg; 2],
    pub arms: [Arm; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub limb: Limb,
    pub toe: Option<JointId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    pub collar: Option<JointId>,
    pub limb: Limb,
}

/// The plane between a body's left and right.
struct Midline {
    point: Vec3,
    leftward: Vec3,
}

impl Midline {
    fn offset(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.leftward)
    }
}

impl Humanoid {
    /// With the way that it faces, if that shows. `steps` is the way that its clips travel.
    pub(super) fn find(tree: &BodyTree, steps: Option<Forward>) -> Option<(Self, Option<Forward>)> {
        let apart = |[a, b]: [JointId; 2]| level(tree.at(a) - tree.at(b));
        let stand_apart = |knees| apart(knees).length() > 0.01 * tree.span;
        let mut legs =
            limbs::best_pair(tree, &limbs::legs(tree, limbs::low_joints(tree)), &stand_apart)?;
        let across =
            Forward::nearest(apart(legs.map(|leg| leg[0])) + apart(legs.map(|leg| leg[1])) / 8.0);
        // The front, if the first leg is the left.
        let ahead = across.direction().cross(Vec3::Y);
        let front = front_sign(tree, legs, ahead, steps);
        let facing = ahead * front.unwrap_or(ahead.element_sum());
        if facing != ahead {
            legs.reverse();
        }
        let thighs = legs.map(|leg| leg[0]);
        let midline = Midline {
            point: tree.at(thighs[0]).midpoint(tree.at(thighs[1])),
            leftward: Vec3::Y.cross(facing),
        };

        let arms = find_arms(tree, thighs, &midline)?;
        let back = tree.at(arms[0][0]).midpoint(tree.at(arms[1][0])) - midline.point;
        // A four-legged animal has the same parts, but a level back.
        if back.y < 0.5 * back.length() {
            return None;
        }
        let (pelvis, shoulders) = (tree.fork(thighs)?, tree.fork(arms.map(|arm| arm[0]))?);
        let waist = tree.fork([pelvis, shoulders])?;
        let collars = [HumanBone::LeftShoulder, HumanBone::RightShoulder];
        let arms = [0, 1].map(|side| {
            let above = tree.chain(shoulders, arms[side][0]);
            let above = &above[..above.len().saturating_sub(1)];
            let named = tree.declared(collars[side]).filter(|joint| above.contains(joint));
            Arm { collar: named.or(above.first().copied()), limb: Limb::of_body(arms[side]) }
        });

        let head = find_head(tree, waist, shoulders, &arms, thighs, &midline);
        let mut trunk = tree.chain(waist, head);
        let place = |spine: &[JointId], joint| spine.iter().position(|&other| Some(other) == joint);
        trunk.drain(..place(&trunk, tree.declared(HumanBone::Spine)).unwrap_or(0));
        let chest = place(&trunk, tree.declared(HumanBone::Chest));
        let chest = chest.or(place(&trunk, tree.fork([head, shoulders])));
        let mut neck = trunk.split_off(chest.map_or(0, |chest| chest + 1));
        neck.drain(..place(&neck, tree.declared(HumanBone::Neck)).unwrap_or(0));

        let legs = legs.map(|leg| Leg { limb: Limb::of_body(leg), toe: tree.toe_of(leg[2]) });
        let humanoid = Self { base: find_base(tree, waist), pelvis, trunk, neck, legs, arms };
        Some((humanoid, front.map(|_| Forward::nearest(facing))))
    }

    pub fn bone(&self, bone: HumanBone) -> Option<JointId> {
        let in_limbs = |kind: &Kind, limbs: [Limb; 2]| {
            let mut pairs = kind.bones.iter().flatten().zip(limbs.iter().flat_map(Limb::joints));
            pairs.find(|pair| *pair.0 == bone).map(|pair| pair.1)
        };
        match bone {
            HumanBone::Hips => Some(self.base),
            HumanBone::Spine => self.trunk.first().copied(),
            HumanBone::Chest => self.trunk.last().copied(),
            HumanBone::Neck => self.neck.split_last()?.1.first().copied(),
            HumanBone::Head => self.neck.last().copied(),
            HumanBone::LeftShoulder => self.arms[0].collar,
            HumanBone::RightShoulder => self.arms[1].collar,
            HumanBone::LeftToes => self.legs[0].toe,
            HumanBone::RightToes => self.legs[1].toe,
            _ => in_limbs(&LEG, self.legs.map(|leg| leg.limb))
                .or(in_limbs(&ARM, self.arms.map(|arm| arm.limb))),
        }
    }
}

/// 1 if it faces `ahead`, and -1 if it faces away. The surest evidence comes first.
fn front_sign(
    tree: &BodyTree,
    legs: [[JointId; 3]; 2],
    ahead: Vec3,
    steps: Option<Forward>,
) -> Option<f32> {
    let is_declared = |side: usize, leg: usize| {
        LEG.bones[side]
            .iter()
            .zip(legs[leg])
            .any(|(&bone, joint)| tree.declared(bone) == Some(joint))
    };
    let declared = [(0, 0), (1, 1), (0, 1), (1, 0)].into_iter().find(|it| is_declared(it.0, it.1));
    let ankles = legs.map(|leg| leg[2]);
    let shoes = tree.lead_of(ankles[0]) + tree.lead_of(ankles[1]);
    let ways = [
        declared.map(|(side, leg)| if side == leg { ahead } else { -ahead }),
        tree.front_of(&ankles),
        tree.shows_front(2.0 * shoes).then_some(shoes),
        steps.map(Forward::direction),
    ];
    let along = ways.into_iter().flatten().map(|way| way.normalize_or_zero().dot(ahead));
    along.into_iter().find(|along| along.abs() > 0.5).map(f32::signum)
}

/// Left, then right.
fn find_arms(
    tree: &BodyTree,
    thighs: [JointId; 2],
    midline: &Midline,
) -> Option<[[JointId; 3]; 2]> {
    let offset = |joint: JointId| midline.offset(tree.at(joint));
    let may_be_hand = |&joint: &JointId| {
        tree.at(joint).y > tree.bottom + LOWEST_HAND * tree.span
            && thighs.iter().all(|&thigh| !tree.carries(thigh, joint))
    };
    let weigh = |[shoulder, elbow, wrist]: [JointId; 3], bones: f32| {
        let length = tree.distance(shoulder, elbow) + tree.distance(elbow, wrist);
        let out =
            (offset(shoulder) * offset(elbow).signum() / (SHOULDER_OUT * length)).clamp(0.0, 1.0);
        let is_placed =
            tree.at(shoulder).y > midline.point.y && offset(elbow).abs() > 0.01 * tree.span;
        let under = ((tree.crown - tree.at(shoulder).y) / (HEAD * tree.span)).clamp(0.0, 1.0);
        is_placed.then(|| bones.min(bones * out * under))
    };
    let candidates = ARM.candidates(tree, tree.joints().filter(may_be_hand), &weigh);
    let mut arms = limbs::best_pair(tree, &candidates, &|[a, b]| offset(a) * offset(b) < 0.0)?;
    if offset(arms[0][1]) < 0.0 {
        arms.reverse();
    }
    Some(arms)
}

/// With no name to go by, it is the bulkiest thing over the shoulders.
fn find_head(
    tree: &BodyTree,
    waist: JointId,
    shoulders: JointId,
    arms: &[Arm; 2],
    thighs: [JointId; 2],
    midline: &Midline,
) -> JointId {
    let tops = arms.map(|arm| arm.collar.unwrap_or(arm.limb.joints()[0]));
    let mut upper = tree.branch(waist);
    upper.retain(|&joint| {
        joint != waist && tops.iter().chain(&thighs).all(|&top| !tree.carries(top, joint))
    });
    let declared = tree.declared(HumanBone::Head).filter(|head| upper.contains(head));
    upper.retain(|&joint| tree.volume(joint).is_some());
    let named = upper.iter().copied().find(|&joint| tree.is_named(joint, &["head"]));

    let shoulder_height = tree.at(arms[0].limb.joints()[0]).y;
    let is_on_top = |&joint: &JointId| {
        joint != shoulders
            && tree.carries(shoulders, joint)
            && tree.at(joint).y > shoulder_height - OFF_CENTRE * tree.span
            && midline.offset(tree.at(joint)).abs() < OFF_CENTRE * tree.span
    };
    // Of two that are about as bulky, the higher.
    let bulk = |&joint: &JointId| {
        tree.volume(joint).unwrap_or(0.0) * (1.0 + (tree.at(joint).y - shoulder_height) / tree.span)
    };
    // A rigid part ties with the bone that holds it, which comes first.
    let bulkiest =
        upper.into_iter().filter(is_on_top).rev().max_by(|a, b| bulk(a).total_cmp(&bulk(b)));
    declared.or(named).or(bulkiest).unwrap_or(shoulders)
}

/// Where the legs hang from the spine, the flesh of the hips is on a joint above theirs.
fn find_base(tree: &BodyTree, waist: JointId) -> JointId {
    let declared = tree.declared(HumanBone::Hips).filter(|&hips| tree.carries(hips, waist));
    let near = tree.lineage(waist).take_while(|&it| tree.distance(it, waist) <= PELVIS * tree.span);
    declared.or(near.filter(|&joint| tree.volume(joint).is_some()).last()).unwrap_or(waist)
}
