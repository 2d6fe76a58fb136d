//! Makes a crouch from a rig's own idle or walk: its hips come down, and its legs and back bend.

use glam::{DQuat, DVec3};

use super::baked;
use crate::Result;
use crate::animation::{Clip, ClipId, Flesh, JointId, Limb, Pose, Rig, Travel};
use crate::base::math::{rotation_by, turn_between};

/// The share of its legs' height that its hips come down by.
const DROP: f64 = 0.42;
/// The share of its height that a lifted foot keeps.
const LIFT: f64 = 0.35;
/// Shares of its height: a bone whose box rests this near the floor is part of a leg, if it is this
/// far from the middle, where a tail is.
const NEAR_FLOOR: f32 = 0.06;
const ASIDE: f32 = 0.015;
/// Joints that share the bend of the back.
const SHARED_BY: usize = 3;

#[derive(Clone, Copy)]
enum Leg {
    Whole(Limb),
    /// A hip and a knee, with no ankle to reach with.
    EndsAtShin([JointId; 2]),
}

impl Leg {
    fn hip(self) -> JointId {
        match self {
            Self::Whole(limb) => limb.joints()[0],
            Self::EndsAtShin([hip, _]) => hip,
        }
    }

    fn ankle(self) -> Option<JointId> {
        match self {
            Self::Whole(limb) => Some(limb.joints()[2]),
            Self::EndsAtShin(_) => None,
        }
    }
}

/// How one rig crouches.
pub(crate) struct Crouch {
    hips: JointId,
    legs: Vec<Leg>,
    /// The joints of its back and neck that no leg hangs from, and what goes on pointing as it did.
    back: Vec<JointId>,
    steady: Vec<JointId>,
    /// Metres: the height of its ankles at rest, and from there up to where its shortest leg begins.
    ankle_height: f64,
    leg_height: f64,
}

impl Crouch {
    /// `None` unless it has two legs or more that bend.
    pub fn of(rig: &Rig, flesh: &Flesh) -> Option<Self> {
        let (skeleton, anatomy, legs) = (rig.skeleton(), rig.anatomy(), legs(rig, flesh));
        let rest = skeleton.rest_matrices();
        let height_of = |joint: JointId| f64::from(rest[joint.index()].w_axis.y);
        let ankles = legs.iter().filter_map(|leg| leg.ankle());
        let ankle_height = ankles.map(height_of).reduce(f64::max).unwrap_or(anatomy.floor.into());
        let leg_height =
            legs.iter().map(|leg| height_of(leg.hip())).reduce(f64::min)? - ankle_height;

        let bears_a_leg =
            |joint| legs.iter().any(|leg| skeleton.carriers(leg.hip()).any(|it| it == joint));
        let (head, spine) =
            anatomy.spine.split_last().map_or((None, &[][..]), |it| (Some(*it.0), it.1));
        let back =
            spine.iter().copied().filter(|&joint| !bears_a_leg(joint)).take(SHARED_BY).collect();
        let shoulders = rig.arms().into_iter().flatten().map(|arm| arm.joints()[0]);
        let steady = shoulders.chain(head).collect();
        (legs.len() >= 2 && leg_height > 0.0).then_some(Self {
            hips: anatomy.hips?,
            legs,
            back,
            steady,
            ankle_height,
            leg_height,
        })
    }

    /// Bends a pose, with its back forward by `stoop` radians.
    pub fn apply(&self, rig: &Rig, stoop: f64, pose: &mut Pose) {
        let (skeleton, drop) = (rig.skeleton(), DROP * self.leg_height);
        pose.update(skeleton);
        let ankle = |leg: &Leg| leg.ankle().map_or(DVec3::ZERO, |ankle| pose.point(ankle));
        let ankles: Vec<DVec3> = self.legs.iter().map(ankle).collect();

        if !self.back.is_empty() {
            for &joint in &self.steady {
                pose.turn(skeleton, joint, rotation_by(DVec3::X * -stoop));
            }
            for &joint in &self.back {
                pose.turn(
                    skeleton,
                    joint,
                    rotation_by(DVec3::X * (stoop / self.back.len() as f64)),
                );
            }
        }
        let frame = pose.frame_of(skeleton, self.hips);
        Travel { rise: -drop, ..Travel::default() }.move_joint(&mut pose.local, self.hips, &frame);
        pose.settle(skeleton);

        for (leg, ankle) in self.legs.iter().zip(ankles) {
            match *leg {
                Leg::Whole(limb) => {
                    // There is less room under the hips to lift a foot in.
                    let lift = (ankle.y - self.ankle_height).max(0.0);
                    let target = ankle - DVec3::Y * (lift * (1.0 - LIFT));
                    let foot = rig.anatomy().feet.iter().find(|foot| foot.leg == Some(limb));
                    let bend = DVec3::Z * foot.map_or(1.0, |foot| foot.bend);
                    pose.bend(skeleton, limb, target, bend, flatter(rig, limb, pose));
                }
                Leg::EndsAtShin([hip, knee]) => {
                    let angle = libm::acos(1.0 - DROP);
                    pose.turn(skeleton, knee, rotation_by(DVec3::X * (2.0 * angle)));
                    pose.turn(skeleton, hip, rotation_by(DVec3::X * -angle));
                }
            }
        }
        pose.settle(skeleton);
    }
}

impl Rig {
    /// One of its clips at a time, crouched.
    pub(crate) fn crouched(
        &self,
        crouch: &Crouch,
        stoop: f64,
        clip: ClipId,
        time: f64,
        pose: &mut Pose,
    ) {
        self[clip].sample(time, &mut pose.local);
        crouch.apply(self, stoop, pose);
    }

    /// Adds the whole of that clip.
    pub(crate) fn add_crouched(
        &mut self,
        crouch: &Crouch,
        stoop: f64,
        clip: ClipId,
        name: &str,
    ) -> Result<ClipId> {
        Self::check_size(self.skeleton(), self.clips().len() + 1)?;
        let mut pose = Pose::default();
        let mut made: Clip = baked(&self[clip], self.skeleton(), |time| {
            self.crouched(crouch, stoop, clip, time, &mut pose);
            pose.local.clone()
        })?;
        (made.name, made.is_fitted) = (name.into(), true);
        Ok(self.push_clip(made, self.travel(clip).is_some()))
    }
}

/// The turn that takes as much off a foot's pitch as is taken off its lift.
fn flatter(rig: &Rig, leg: Limb, pose: &Pose) -> DQuat {
    let ankle = leg.joints()[2];
    let rest = rig.skeleton().model_matrix(rig.skeleton().rest_pose(), ankle).as_dmat4();
    let up =
        (pose.matrices()[ankle.index()].as_dmat4() * rest.inverse()).transform_vector3(DVec3::Y);
    rotation_by(turn_between(up, DVec3::Y) * (1.0 - LIFT))
}

/// Those that its anatomy knows, and any other limb that it stands on.
fn legs(rig: &Rig, flesh: &Flesh) -> Vec<Leg> {
    let (skeleton, anatomy) = (rig.skeleton(), rig.anatomy());
    let mut legs: Vec<Leg> = rig.legs().map(Leg::Whole).collect();
    if rig.is_humanoid() {
        return legs;
    }
    let rest = skeleton.rest_matrices();
    let at = |joint: JointId| rest[joint.index()].w_axis.truncate();
    let mut ends = Vec::new();
    for (bone, matrix) in flesh.posed(&rest) {
        let middle = matrix.transform_point3(bone.center);
        let bottom = 2.0 * middle.y - bone.top(matrix) - anatomy.floor;
        if bottom < NEAR_FLOOR * anatomy.height && middle.x.abs() > ASIDE * anatomy.height {
            ends.push(bone.joint);
        }
    }
    // The outermost first, and no more than a centipede has.
    ends.reverse();
    ends.truncate(256);

    for &end in &ends {
        let carries =
            |above: JointId, joint: JointId| skeleton.lineage(joint).any(|it| it == above);
        if legs.iter().any(|leg| carries(leg.hip(), end) || carries(end, leg.hip())) {
            continue;
        }
        let is_own = |&joint: &JointId| {
            let is_shared =
                |&other: &JointId| carries(joint, other) && at(other).x * at(end).x < 0.0;
            !ends.iter().any(is_shared)
                && !anatomy.spine.contains(&joint)
                && Some(joint) != anatomy.hips
        };
        let mut chain: Vec<JointId> = skeleton.lineage(end).take(8).take_while(is_own).collect();
        chain.reverse();
        // The leg is the two bones in a row that go down the furthest.
        let height = |index: usize| chain.get(index).map_or(anatomy.floor, |&joint| at(joint).y);
        let fall =
            |top: usize| (height(top) - height(top + 1)).min(height(top + 1) - height(top + 2));
        let best = (0..chain.len().saturating_sub(1)).max_by(|&a, &b| fall(a).total_cmp(&fall(b)));
        match best.map(|top| &chain[top..]) {
            Some(&[hip, knee, ankle, ..]) => {
                legs.push(Leg::Whole(Limb::of_body([hip, knee, ankle])))
            }
            Some(&[hip, knee]) => legs.push(Leg::EndsAtShin([hip, knee])),
            _ => {}
        }
    }
    legs
}
