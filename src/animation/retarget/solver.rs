//! Poses one humanoid like another, whatever their joints' axes, rest poses and proportions.
//!
//! Each part turns from its rest, in model space, as far as its partner has. Limbs are first swung
//! to lie as the source's do at rest, so that a T takes the clips of an A. The hips and ankles then
//! go where the source's are, scaled by the length of the legs, which keeps planted feet still.

use std::ops::Deref;

use glam::{DMat3, DQuat, DVec3, IVec3, Mat4, Vec3};

use crate::animation::pose::kernels::{in_frame_of, product};
use crate::animation::{Forward, Humanoid, JointId, Leg, Limb, Pose, Rig, Skeleton};
use crate::base::math::{rotation_by, turn_between, twist_of, yaw_of, yaw_rotation};

/// The share of a leg's length by which its hip stays over its ankle, if the source's does.
const FOLD: f64 = 0.5;

pub(super) struct Retarget<'a> {
    from: RestingHumanoid<'a>,
    to: RestingHumanoid<'a>,
    /// From the source's model space to the target's.
    facing: DQuat,
    /// By the target's joint: its partner, and the turn that lays it like that partner at rest.
    links: Vec<Option<(JointId, DQuat)>>,
    /// The target's legs over the source's.
    ratio: f64,
}

impl<'a> Retarget<'a> {
    pub fn new(from: RestingHumanoid<'a>, to: RestingHumanoid<'a>) -> Self {
        let yaw = |body: &RestingHumanoid| yaw_of(glam::DVec2::new(body.front.x, body.front.z));
        let ratio = Some(leg_length(&to) / leg_length(&from)).filter(|ratio| ratio.is_normal());
        let mut retarget = Self {
            facing: yaw_rotation(yaw(&to) - yaw(&from)),
            links: vec![None; to.rest.len()],
            ratio: ratio.unwrap_or(1.0),
            from,
            to,
        };
        for (joint, partner, lay) in retarget.pairs() {
            retarget.links[joint.index()] = Some((partner, lay));
        }
        retarget
    }

    fn pairs(&self) -> Vec<(JointId, JointId, DQuat)> {
        let (from, to) = (&self.from, &self.to);
        let mut plain = vec![(to.base, from.pelvis), (to.pelvis, from.pelvis)];
        for (own, other) in [(&to.trunk, &from.trunk), (&to.neck, &from.neck)] {
            // The last of a chain follows the last, and the rest spread evenly.
            let partner = |index: usize| {
                other.get(((index + 1) * other.len()).div_ceil(own.len()).checked_sub(1)?)
            };
            plain.extend(
                own.iter()
                    .enumerate()
                    .filter_map(|(index, &joint)| Some((joint, *partner(index)?))),
            );
        }
        let mut pairs = Vec::new();
        for (own, other) in to.arms.iter().zip(&from.arms) {
            plain.extend(own.collar.zip(other.collar));
            pairs.extend(self.limb_pairs(own.limb, other.limb));
        }
        for (own, other) in to.legs.iter().zip(&from.legs) {
            // A foot is flat on the floor in any rest pose, however the shin leans.
            let [thigh, shin, (ankle, partner, _)] = self.limb_pairs(own.limb, other.limb);
            pairs.extend([thigh, shin]);
            plain.extend([(ankle, partner)].into_iter().chain(own.toe.zip(other.toe)));
        }
        pairs.extend(plain.into_iter().map(|(joint, partner)| (joint, partner, DQuat::IDENTITY)));
        pairs
    }

    fn limb_pairs(&self, own: Limb, other: Limb) -> [(JointId, JointId, DQuat); 3] {
        let (own, other) = (own.joints(), other.joints());
        let lay = |bone: usize, so_far: DQuat| {
            let way = |body: &RestingHumanoid, limb: [JointId; 3]| {
                body.at(limb[bone + 1]) - body.at(limb[bone])
            };
            rotation_by(turn_between(
                so_far * way(&self.to, own),
                self.facing * way(&self.from, other),
            )) * so_far
        };
        let upper = lay(0, DQuat::IDENTITY);
        let lower = lay(1, upper);
        [(own[0], other[0], upper), (own[1], other[1], lower), (own[2], other[2], lower)]
    }

    /// `from` has its local pose, and `to` starts as the target's rest pose.
    pub fn apply(&self, from: &mut Pose, to: &mut Pose) {
        from.update(self.from.skeleton);
        self.follow(from, to);
    }

    /// The same, where `from` has only its matrices.
    pub fn follow(&self, from: &Pose, to: &mut Pose) {
        to.update(self.to.skeleton);
        self.turn_joints(from, to);
        to.settle(self.to.skeleton);
        self.place_hips(from, to);
        to.settle(self.to.skeleton);
        // A knee whose hinge is askew falls short in one go.
        for _ in 0..2 {
            let (ankles, rise) = self.find_ankles(from, to);
            self.move_hips(to, DVec3::Y * rise);
            to.settle(self.to.skeleton);
            self.place_ankles(from, to, ankles);
            to.settle(self.to.skeleton);
        }
    }

    /// How far a joint of the source has turned from its rest, in the target's model space.
    fn turn_of(&self, from: &Pose, joint: JointId) -> DQuat {
        let axes = |matrices: &[glam::Mat4]| DMat3::from_mat4(matrices[joint.index()].as_dmat4());
        let change = axes(from.matrices()) * axes(&self.from.rest).inverse();
        let [x, y, z] = [0, 1, 2].map(|axis| change.col(axis).normalize());
        let turn =
            self.facing * DQuat::from_rotation_axes(x, y, z).normalize() * self.facing.conjugate();
        if turn.is_finite() { turn } else { DQuat::IDENTITY }
    }

    fn turn_joints(&self, from: &Pose, to: &mut Pose) {
        let skeleton = self.to.skeleton;
        let turn_of = |joint: JointId| {
            self.links[joint.index()].map(|(partner, lay)| self.turn_of(from, partner) * lay)
        };
        for joint in skeleton.joints() {
            if let (Some(turn), Some(mut local)) = (turn_of(joint.id()), to.local.get(joint.id())) {
                let carried = skeleton.carriers(joint.id()).skip(1).find_map(turn_of);
                let own = carried.unwrap_or(DQuat::IDENTITY).conjugate() * turn;
                let own = in_frame_of(&to.frame_of(skeleton, joint.id()), own);
                local.rotation = product(own.as_quat(), local.rotation);
                to.local.set(joint.id(), local);
            }
        }
    }

    /// A point of the source's, for the target, which stands on y = 0 wherever it rests.
    fn scaled(&self, point: DVec3) -> DVec3 {
        self.facing * (point - footing(&self.from)) * self.ratio + footing(&self.to)
            - DVec3::Y * self.to.floor
    }

    fn place_hips(&self, from: &Pose, to: &mut Pose) {
        let wanted = self.scaled(between_legs(&self.from, 0, |joint| from.point(joint)));
        let shift = wanted - between_legs(&self.to, 0, |joint| to.point(joint));
        self.move_hips(to, shift);
    }

    fn move_hips(&self, to: &mut Pose, shift: DVec3) {
        let frame = to.frame_of(self.to.skeleton, self.to.base).as_dmat4();
        if let Some(mut local) = to.local.get(self.to.base) {
            local.translation += frame.inverse().transform_vector3(shift).as_vec3();
            to.local.set(self.to.base, local);
        }
    }

    /// Where its ankles go, and the metres that its hips must rise by. Big feet lift their ankles, and
    /// a knee flips over if those come too near the hips.
    fn find_ankles(&self, from: &Pose, to: &Pose) -> ([DVec3; 2], f64) {
        let heading = yaw_rotation(twist_of(self.turn_of(from, self.from.pelvis)));
        let mut rise: f64 = 0.0;
        let ankles = [0, 1].map(|side| {
            let (own, other) = (&self.to.legs[side], &self.from.legs[side]);
            let ([hip, _, ankle], [other_hip, _, other_ankle]) =
                (own.limb.joints(), other.limb.joints());
            // Wider hips keep the feet further apart.
            let wider = (self.to.at(hip) - self.scaled(self.from.at(other_hip))).with_y(0.0);
            let plain = self.scaled(from.point(other_ankle)) + heading * wider;
            let mut wanted = plain + self.tiptoe(from, own, other).unwrap_or_default();

            // A sole goes no further under the floor than the source's does.
            let joints = other.toe.into_iter().chain([other_ankle]);
            let sunk = joints.map(|it| from.point(it).y - self.from.at(it).y).fold(0.0, f64::min);
            if let Some(sole) = self.to.soles[side].height(to) {
                wanted.y = wanted.y.max(sunk * self.ratio + to.point(ankle).y - sole);
            }
            let least = (to.point(hip).y - plain.y).min(FOLD * leg_length(&self.to));
            rise = rise.max(wanted.y + least - to.point(hip).y);
            wanted
        });
        (ankles, rise * self.uprightness(from))
    }

    /// From 0 to 1. One that lies has its feet behind it, where they have room.
    fn uprightness(&self, from: &Pose) -> f64 {
        let [hips, ankles] =
            [0, 2].map(|joint| between_legs(&self.from, joint, |it| from.point(it)));
        (3.0 * (hips - ankles).normalize_or_zero().y - 1.0).clamp(0.0, 1.0)
    }

    fn place_ankles(&self, from: &Pose, to: &mut Pose, ankles: [DVec3; 2]) {
        for (leg, ankle) in self.to.legs.iter().zip(ankles) {
            let knee = self.links[leg.limb.joints()[1].index()];
            let turn = self.turn_of(from, knee.map_or(self.from.pelvis, |(partner, _)| partner));
            to.bend(self.to.skeleton, leg.limb, ankle, turn * self.to.front, DQuat::IDENTITY);
        }
    }

    /// With the heel up it is the toe that is planted, so a foot that is longer for its leg than
    /// the source's lifts the ankle further.
    fn tiptoe(&self, from: &Pose, own: &Leg, other: &Leg) -> Option<DVec3> {
        let foot = |body: &RestingHumanoid, leg: &Leg| {
            Some(body.at(leg.toe?) - body.at(leg.limb.joints()[2]))
        };
        let scaled = self.facing * foot(&self.from, other)? * self.ratio;
        let (shorter, turn) =
            (scaled - foot(&self.to, own)?, self.turn_of(from, other.limb.joints()[2]));
        let dip = (scaled - turn * scaled).y / scaled.length();
        let shift = turn * shorter - yaw_rotation(twist_of(turn)) * shorter;
        let toe = other.toe?;
        let off_floor =
            (from.point(toe) - self.from.at(toe)).y.abs() * self.ratio / scaled.length();
        (dip > 0.0).then(|| shift * (10.0 * dip).min(1.0) * (1.0 - 2.0 * off_floor).max(0.0))
    }
}

/// Halfway between one joint of each leg: 0 for the hips, 2 for the ankles.
fn between_legs(body: &RestingHumanoid, joint: usize, at: impl Fn(JointId) -> DVec3) -> DVec3 {
    body.legs.iter().map(|leg| at(leg.limb.joints()[joint])).sum::<DVec3>() / 2.0
}

/// Under the hips at rest, as high as the ankles.
pub(super) fn footing(body: &RestingHumanoid) -> DVec3 {
    let [hips, ankles] = [0, 2].map(|joint| between_legs(body, joint, |joint| body.at(joint)));
    hips.with_y(ankles.y)
}

fn leg_length(body: &RestingHumanoid) -> f64 {
    let [hip, knee, ankle] = body.legs[0].limb.joints().map(|joint| body.at(joint));
    hip.distance(knee) + knee.distance(ankle)
}

pub(super) struct RestingHumanoid<'a> {
    pub skeleton: &'a Skeleton,
    pub rest: Vec<Mat4>,
    /// The way that it faces, in model space.
    pub front: DVec3,
    /// The height of the floor under its rest pose.
    pub floor: f64,
    /// Left, then right.
    pub soles: [Sole; 2],
    pub bones: Humanoid,
}

impl<'a> RestingHumanoid<'a> {
    pub fn of(rig: &'a Rig) -> Option<Self> {
        let (skeleton, anatomy) = (rig.skeleton(), rig.anatomy());
        let bones = anatomy.humanoid.clone()?;
        let rest = skeleton.rest_matrices();
        let [left, right] = bones.legs.map(|leg| rest[leg.limb.joints()[0].index()].w_axis);
        let front = Forward::nearest((left - right).truncate().cross(Vec3::Y));
        let front = anatomy.front.unwrap_or(front).direction().as_dvec3();
        let soles = bones.legs.map(|leg| Sole::of(rig, &rest, leg.limb.joints()[2]));
        Some(Self { skeleton, rest, front, soles, floor: anatomy.floor.into(), bones })
    }

    /// Where a joint rests.
    pub fn at(&self, joint: JointId) -> DVec3 {
        self.rest[joint.index()].w_axis.truncate().into()
    }
}

impl Deref for RestingHumanoid<'_> {
    type Target = Humanoid;

    fn deref(&self) -> &Humanoid {
        &self.bones
    }
}

/// Points, each in the frame of the joint that moves it most.
pub(super) struct Sole(Vec<(JointId, Vec3)>);

impl Sole {
    /// Of the skin that the `ankle` carries, the points that stick out furthest in 26 directions.
    pub fn of(rig: &Rig, rest: &[Mat4], ankle: JointId) -> Self {
        let foot: Vec<JointId> = rig.skeleton().branch(ankle).collect();
        let points = rig.mesh().skin().filter_map(|vertex| {
            let binding = &rig.mesh().bindings()[usize::from(vertex.bindings[0])];
            foot.binary_search(&binding.joint).ok()?;
            Some((binding.joint, binding.inverse_bind.transform_point3(vertex.position)))
        });
        let points: Vec<_> = points.collect();
        let furthest = |index: i32| {
            let way = (IVec3::new(index % 3, index / 3 % 3, index / 9) - 1).as_vec3();
            let along = |it: &(JointId, Vec3)| rest[it.0.index()].transform_point3(it.1).dot(way);
            points.iter().copied().max_by(|a, b| along(a).total_cmp(&along(b)))
        };
        Self((0..27).filter_map(furthest).collect())
    }

    /// The height of its lowest point, if it has any skin.
    pub fn height(&self, pose: &Pose) -> Option<f64> {
        let height = |it: &(JointId, Vec3)| pose.matrices()[it.0.index()].transform_point3(it.1).y;
        self.0.iter().map(height).reduce(f32::min).map(f64::from)
    }
}
