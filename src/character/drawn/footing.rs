//! This tick's pose as it stands in the world, before any foot is planted.
//!
//! Points are in the world's axes: along X and Z from the body's position, and up from the core's floor.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::adjustments::tilt_rotation;
use super::context::DrawContext;
use super::gait::{Gaits, Landing};
use super::ground::Survey;
use super::leg::Leg;
use super::root::Root;
use super::sway::Sway;
use crate::animation::{Foot, Pose};
use crate::base::math::{Yaw, flat};
use crate::collision::SKIN;

/// Metres, for a 1.8 m person: a ball that is no higher than this over its heel bears the weight.
const FLAT: f64 = 0.004;

pub(super) struct Footing<'a> {
    pub context: &'a DrawContext<'a>,
    pub pose: &'a Pose,
    pub sway: &'a Sway,
    /// From the body to the model, whose height is still that of the last tick.
    pub origin: DVec3,
    /// The height of the floor that its pelvis stands over, if it goes on as it has.
    pub base: f64,
    velocity: DVec2,
    pub gaits: Gaits,
    pub survey: Survey,
    /// Metres that the feet's policy adds to the model's height.
    pub raise: f64,
    /// From model space to the world's axes: for the feet, and for the hips.
    stride: Yaw,
    hips: Yaw,
    /// From a clip to model space.
    twist: Yaw,
    /// The point that it leans about.
    pub pelvis: DVec3,
}

impl<'a> Footing<'a> {
    pub fn new(
        context: &'a DrawContext<'a>,
        sway: &'a Sway,
        root: &Root,
        raise: f64,
        survey: Survey,
        pose: &'a Pose,
    ) -> Self {
        let hips = context.def.rig.anatomy().hips;
        Self {
            context,
            pose,
            sway,
            origin: root.offset(),
            base: root.offset().y + SKIN - context.moved.y + root.climb * context.dt - raise,
            velocity: root.velocity,
            gaits: Gaits::playing(context),
            survey,
            raise,
            stride: context.facing.and(sway.stride.value),
            hips: context.facing.and(sway.trunk.hips.into()),
            twist: Yaw::NONE.and(context.posture.aim.twist.into()),
            pelvis: hips.map_or(DVec3::ZERO, |hips| pose.point(hips)),
        }
    }

    /// A leg as its clip has it, with the stride stretched by a share of itself.
    pub fn leg(&self, foot: &Foot, stretch: f64) -> Leg {
        let pose = self.pose;
        let [hip, knee, ankle] =
            foot.leg.map_or([foot.ankle; 3], |leg| leg.joints()).map(|joint| pose.point(joint));
        let heel = pose.matrices()[foot.ankle.index()].transform_point3(foot.heel).as_dvec3();
        let heel = heel.with_y(ankle.y - f64::from(foot.rest_heights[0]));
        let toe = pose.point(foot.toe);
        let ball = if foot.toe == foot.ankle { heel } else { toe - DVec3::Y * f64::from(foot.rest_heights[1]) };

        let from_ankle = |point: DVec3| self.stride.turn_3d(point - ankle);
        Leg {
            clip_ankle: ankle,
            ankle: flat(self.place_foot(ankle.xz(), hip.xz(), stretch)).with_y(ankle.y + self.raise),
            sole: [from_ankle(heel), from_ankle(ball)],
            toe: from_ankle(toe),
            clearance: heel.y.min(ball.y) + self.raise,
            heading: self.heading(),
            is_on_its_ball: ball.y < heel.y + FLAT * self.context.def.scale,
            foot_length: f64::from(foot.length).max(0.05 * self.context.def.leg_length),
            clip_hip: hip.xz(),
            hip: self.place_hip(hip),
            extension: hip.distance(ankle),
            length: hip.distance(knee) + knee.distance(ankle),
        }
    }

    /// Where an ankle comes down, from where the body is now.
    pub fn place_landing(&self, leg: &Leg, landing: Landing, stretch: f64) -> DVec2 {
        // What is not a gait has the foot about under its hip.
        let ankle = leg.clip_hip.lerp(self.twist.turn(landing.ankle), self.gaits.share.min(1.0));
        self.place_foot(ankle, leg.clip_hip, stretch) + self.velocity * landing.seconds
    }

    /// The velocity at which a foot would skate, if it were down and nothing held it.
    pub fn skating(&self, leg: &Leg, stretch: f64) -> DVec2 {
        let stepped = self.stride.turn(self.twist.turn(self.gaits.velocity)) * (1.0 + stretch);
        let turning = if self.context.dt > 0.0 { self.sway.turned / self.context.dt } else { 0.0 };
        self.velocity - stepped - leg.ankle.xz().perp() * turning
    }

    /// The way that the legs face.
    fn heading(&self) -> DVec2 {
        self.stride.turn(self.twist.turn(DVec2::Y))
    }

    /// Radians from its stride at which a foot is at ease: half way to where the hips face.
    pub fn easy_yaw(&self) -> f64 {
        (f64::from(self.sway.trunk.hips) - f64::from(self.sway.stride.value as f32)) / 2.0
    }

    fn place_foot(&self, ankle: DVec2, hip: DVec2, stretch: f64) -> DVec2 {
        let axis = self.twist.turn(self.gaits.axis);
        let stretched = ankle + axis * ((ankle - hip).dot(axis) * stretch);
        // The feet go out from under a lean.
        let outward = -self.sway.lean.value * self.pelvis.y;
        self.stride.turn(stretched) + outward + self.origin.xz()
    }

    fn place_hip(&self, hip: DVec3) -> DVec3 {
        let mut placed = self.hips.turn_3d(hip);
        if self.sway.trunk.lean != glam::Vec2::ZERO {
            let pelvis = self.hips.turn_3d(self.pelvis);
            placed = pelvis + tilt_rotation(self.context.facing.turn(self.sway.trunk.lean.into())) * (placed - pelvis);
        }
        placed + self.origin.with_y(0.0)
    }
}
