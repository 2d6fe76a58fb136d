//! Finds a rig's hips, spine, head and limbs, by its shape, with its joints' names as evidence.

mod creature;
mod humanoid;
mod limbs;
mod tree;

use glam::Vec3;

use self::tree::BodyTree;
use super::flesh::Flesh;
use super::forward::Forward;
use super::joint::{Graft, JointId};
use super::skeleton::Skeleton;
use crate::animation::Limb;

pub(crate) use humanoid::{Humanoid, Leg};

pub(crate) const MAX_FEET: usize = 4;

/// A share of the height. Soles that rest further than this from the origin say where the floor is.
const OFF_THE_FLOOR: f32 = 0.1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Anatomy {
    /// Metres from the floor to the highest joint at rest.
    pub height: f32,
    /// The height of the floor that it rests on: 0, unless its origin is far from its soles.
    pub floor: f32,
    /// The lowest joint that carries all of the body.
    pub hips: Option<JointId>,
    /// From the waist to the head, if there is a head.
    pub spine: Vec<JointId>,
    /// Left before right.
    pub feet: Vec<Foot>,
    /// The way that it faces in model space, if anything tells.
    pub front: Option<Forward>,
    pub humanoid: Option<Humanoid>,
    /// The pieces of a humanoid that its hierarchy does not hang from the body, parents first.
    pub grafts: Vec<Graft>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Foot {
    pub ankle: JointId,
    /// The ankle again, if it has no toe.
    pub toe: JointId,
    /// The heights of the ankle and of the toe when the foot is flat on the floor.
    pub rest_heights: [f32; 2],
    /// The point of the sole under the ankle, in the ankle's frame.
    pub heel: Vec3,
    /// Metres from there to under the toe.
    pub length: f32,
    /// The axis that it pitches about, in the ankle's frame; zero if it has no toe to tell by.
    pub across: Vec3,
    pub leg: Option<Limb>,
    /// 1 if its leg bends forward at the middle, as a knee does; -1 for a beast's elbow.
    pub bend: f64,
}

impl Anatomy {
    /// `steps` is the way that its clips travel, for feet that do not show their front.
    pub fn new(skeleton: &Skeleton, flesh: &Flesh, steps: Option<Forward>) -> Self {
        let mut tree = BodyTree::new(skeleton, flesh);
        let heights = || flesh.joints().map(|joint| tree.at(joint).y);
        let height = heights().fold(0.0, f32::max) - heights().fold(0.0, f32::min);
        let floor = Some(tree.soles).filter(|y| y.abs() > OFF_THE_FLOOR * tree.span).unwrap_or(0.0);
        let hips = carrier_of_all(skeleton, flesh);
        let named_head = flesh.joints().find(|&joint| tree.is_named(joint, &["head"]));

        let grafts = tree.join_pieces();
        let found = Humanoid::find(&tree, steps);
        let (spine, legs, front, grafts) = match &found {
            Some((humanoid, front)) => {
                let legs = humanoid.legs.map(|leg| (leg.limb.joints()[2], Some(leg.limb)));
                ([&humanoid.trunk[..], &humanoid.neck].concat(), legs.to_vec(), *front, grafts)
            }
            None => {
                tree.part_pieces();
                let legs = creature::legs(&tree);
                let ankles: Vec<JointId> = legs.iter().map(|leg| leg.0).collect();
                let front = steps.or_else(|| tree.front_of(&ankles).map(Forward::nearest));
                (creature::spine(&tree, hips, named_head), legs, front, Vec::new())
            }
        };
        let foot = |(ankle, leg): (JointId, Option<Limb>)| {
            let toe = tree.toe_of(ankle).unwrap_or(ankle);
            let rest = skeleton.model_matrix(skeleton.rest_pose(), ankle);
            let heel = rest
                .as_dmat4()
                .inverse()
                .transform_point3(tree.at(ankle).with_y(floor).into())
                .as_vec3();
            let across = Vec3::Y.cross(tree.at(toe) - tree.at(ankle));
            let across = rest.as_dmat4().inverse().transform_vector3(across.into());
            let bends_back = |leg: Limb| {
                let [root, middle, end] = leg.joints().map(|joint| tree.at(joint));
                let ahead = front.map_or(Vec3::Z, Forward::direction);
                (middle - root).reject_from(end - root).dot(ahead) < -0.01 * root.distance(end)
            };
            Foot {
                bend: if found.is_none() && leg.is_some_and(bends_back) { -1.0 } else { 1.0 },
                across: across.normalize_or_zero().as_vec3(),
                ankle,
                toe,
                rest_heights: [ankle, toe].map(|it| tree.at(it).y - floor),
                heel: if heel.is_finite() { heel } else { Vec3::ZERO },
                length: (tree.at(toe) - tree.at(ankle)).with_y(0.0).length(),
                leg,
            }
        };
        Self {
            height,
            floor,
            hips,
            spine,
            feet: legs.into_iter().map(foot).collect(),
            front,
            humanoid: found.map(|found| found.0),
            grafts,
        }
    }
}

fn carrier_of_all(skeleton: &Skeleton, flesh: &Flesh) -> Option<JointId> {
    let mut carried = vec![0; skeleton.joints().len()];
    for joint in flesh.joints() {
        carried[joint.index()] = 1;
    }
    for joint in skeleton.joints().iter().rev() {
        if let Some(parent) = joint.parent() {
            carried[parent.index()] += carried[joint.id().index()];
        }
    }
    carried.iter().rposition(|&count| count == flesh.joints().len().max(1)).map(JointId::new)
}
