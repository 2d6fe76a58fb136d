//! Keeps what plays on the upper layers under a roof.
//!
//! A layer is never refused. The character stoops until its head fits, with its arms still pointing
//! as the layer has them. What is too tall even then, such as a raised hand, fades toward the base pose.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::animator::Animator;
use super::def::Definition;
use super::posture::Posture;
use crate::animation::{JointId, Pose};
use crate::base::math::{flat, yaw_rotation};
use crate::body::Body;
use crate::collision::Geometry;

/// Radians.
const MAX_STOOP: f64 = 1.2;
/// Metres ahead of a 1.8 m person that a stoop puts its head, and seconds ahead that it looks for a roof.
const LEAN: f64 = 0.5;
const FORESIGHT: f64 = 0.3;
/// In m/s for a 1.8 m person: how fast its top comes down for a roof ahead, and goes up after one.
const DUCK_SPEED: f64 = 3.0;
const RISE_SPEED: f64 = 1.0;
/// Enough to place a head within 2 mm.
const HALVINGS: u32 = 9;

pub(crate) struct LayerFit<'a> {
    pub def: &'a Definition,
    pub animator: &'a mut Animator,
    pub posture: &'a mut Posture,
    pub body: &'a Body,
    pub scenery: &'a dyn Geometry,
    /// Metres from the body's position up to the model's origin.
    pub origin: f64,
}

impl LayerFit<'_> {
    /// `pose` is this tick's, with the layers in full.
    pub fn fit(&mut self, pose: &mut Pose, dt: f64) {
        let Some(top) = self.def.flesh.highest_bone(pose.matrices()) else { return };
        let height = self.origin + f64::from(top.height);
        self.posture.ceiling = self.ceiling(height, pose.point(top.bone), dt);
        let Some(ceiling) = self.posture.ceiling else { return };

        // A layer is not to blame for what the base pose does.
        self.pose_with(0.0, 1.0, pose);
        let limit = (ceiling - self.origin).max(self.top(pose, |_| true));

        let mut stoop = 0.0;
        if let Some(humanoid) = &self.def.rig.anatomy().humanoid {
            let shoulders = humanoid.arms.map(|arm| arm.limb.joints()[0]);
            let skeleton = self.def.rig.skeleton();
            let is_trunk = |joint| !skeleton.lineage(joint).any(|above| shoulders.contains(&above));
            let share = least_share(|share| {
                self.pose_with(share * MAX_STOOP, 0.0, pose);
                self.top(pose, is_trunk) <= limit
            });
            stoop = share * MAX_STOOP;
        }
        let fade = least_share(|fade| {
            self.pose_with(stoop * (1.0 - fade), fade, pose);
            self.top(pose, |_| true) <= limit
        });
        self.pose_with(stoop * (1.0 - fade), fade, pose);
        self.posture.take_outline(self.def, pose);
    }

    /// Metres above the position that a pose of this `height` must keep under, if it must. That eases
    /// toward the roofs over its highest point and ahead, and is never above the roof over the core.
    fn ceiling(&self, height: f64, highest: DVec3, dt: f64) -> Option<f64> {
        let (body, scale) = (self.body, self.def.scale);
        if height <= body.core().size().y {
            return None;
        }
        let facing = yaw_rotation(self.posture.facing);
        let lean = (facing * DVec3::Z).xz() * (LEAN * scale);
        let travel = body.motor.velocity.total().xz() * FORESIGHT;
        let here = body.headroom(self.scenery, height);
        let mut lowest = here;
        for offset in [(facing * highest).xz(), lean, lean + travel] {
            lowest = lowest.min(self.headroom_at(offset, height));
        }
        let last = self.posture.ceiling.unwrap_or(height);
        let eased = lowest.clamp(last - DUCK_SPEED * scale * dt, last + RISE_SPEED * scale * dt);
        let ceiling = eased.min(here);
        (ceiling < height || lowest < height).then_some(ceiling)
    }

    /// [`Body::headroom`], as far along an offset as the core could go.
    fn headroom_at(&self, offset: DVec2, limit: f64) -> f64 {
        let core = self.body.core();
        let free = self.scenery.sweep(&core, flat(offset)).map_or(1.0, |hit| hit.fraction);
        let above = limit - core.size().y;
        let roof = self.scenery.sweep(&core.translated(flat(offset * free)), DVec3::Y * above);
        roof.map_or(limit, |roof| core.size().y + above * roof.fraction)
    }

    fn pose_with(&mut self, stoop: f64, fade: f64, pose: &mut Pose) {
        self.posture.aim.stoop = stoop as f32;
        self.animator.controller.fade_layers(fade);
        self.posture.evaluate(self.animator, pose);
    }

    /// The top of some bones, in model space.
    fn top(&self, pose: &Pose, counts: impl Fn(JointId) -> bool) -> f64 {
        let mut top = f32::NEG_INFINITY;
        for (bone, matrix) in self.def.flesh.posed(pose.matrices()) {
            if bone.top(matrix) > top && counts(bone.joint) {
                top = bone.top(matrix);
            }
        }
        top.into()
    }
}

/// The least share from 0 to 1 that `fits`, or 1 if none does.
fn least_share(mut fits: impl FnMut(f64) -> bool) -> f64 {
    if fits(0.0) {
        return 0.0;
    }
    let mut share = 1.0;
    for halving in 1..=HALVINGS {
        let less = share - 1.0 / f64::from(1 << halving);
        if fits(less) {
            share = less;
        }
    }
    share
}
