//! All that is done to a pose after its clips.

use glam::{DQuat, DVec2, DVec3, Vec2};

use super::holds::IkTargets;
use super::transform::DrawTransform;
use crate::animation::{MAX_FEET, Pose, Rig, Stack};
use crate::base::math::{flat, on_grid, rotation_by, rotation_vector, yaw_rotation};
use crate::base::shared::clone_in_place;
use crate::character::aim::{Aim, back_of, neck_of};
use crate::character::def::Definition;
use crate::collision::Placement;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Adjustments {
    pub aim: Aim,
    pub trunk: Trunk,
    pub foot_fits: [FootFit; MAX_FEET],
    pub ik_targets: Option<IkTargets>,
}

impl Adjustments {
    pub fn apply(&self, def: &Definition, pose: &mut Pose) {
        let rig = &*def.rig;
        self.aim.apply(rig, pose);
        if !self.trunk.is_none() || self.foot_fits != [FootFit::default(); MAX_FEET] {
            let hips = self.trunk.apply(rig, pose);
            if def.plants_feet {
                self.bend_legs(rig, &hips, pose);
            }
            pose.settle(rig.skeleton());
        }
        if let Some(ik_targets) = &self.ik_targets {
            ik_targets.apply(def, pose);
        }
    }

    /// The matrices do not have the move of the `hips` yet, so each goal is taken back by that.
    fn bend_legs(&self, rig: &Rig, hips: &Placement, pose: &mut Pose) {
        let back = hips.rotation.conjugate();
        for (foot, fit) in rig.anatomy().feet.iter().zip(&self.foot_fits) {
            let Some(leg) = foot.leg else { continue };
            if *fit == FootFit::default() && back == DQuat::IDENTITY {
                continue;
            }
            // A knee points where its toes do.
            let ankle = pose.point(foot.ankle);
            let toes = (hips.rotation * (pose.point(foot.toe) - ankle)).with_y(0.0);
            let knee = back * toes.normalize_or(DVec3::Z) * foot.bend;
            let mut turn = tilt_rotation(fit.tilt.into()) * yaw_rotation(fit.yaw.into());
            if fit.heel != Vec2::ZERO {
                // The toes stay flat as the heel comes up.
                let raise = rotation_by(DVec3::Y.cross(flat(fit.heel.into())));
                pose.turn(rig.skeleton(), foot.toe, (raise * turn).conjugate() * turn);
                turn = raise * turn;
            }
            // A fit is from where the clip has the foot, wherever the hips take it.
            let target = ankle + flat(fit.shift.into()) + DVec3::Y * f64::from(fit.lift);
            pose.bend(rig.skeleton(), leg, back * (target - hips.translation), knee, back * turn);
        }
    }

    pub fn lerp(&self, other: &Self, alpha: f32) -> Self {
        let ik_targets = match (self.ik_targets, other.ik_targets) {
            (None, None) => None,
            (from, to) => Some(from.unwrap_or_default().lerp(&to.unwrap_or_default(), alpha)),
        };
        let fit = |foot: usize| self.foot_fits[foot].lerp(&other.foot_fits[foot], alpha);
        Self {
            aim: self.aim.lerp(&other.aim, alpha),
            trunk: self.trunk.lerp(&other.trunk, alpha),
            foot_fits: std::array::from_fn(fit),
            ik_targets,
        }
    }
}

/// How the trunk differs from its clips and its aim.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Trunk {
    /// Radians about +Y.
    pub hips: f32,
    pub chest: f32,
    pub head: f32,
    /// The X and Z of its up, in model space. It leans about its hips.
    pub lean: Vec2,
    /// The share of that which its back undoes, to keep its aim.
    pub straightens: f32,
}

on_grid!(Trunk: hips, chest, head, lean, straightens);

impl Trunk {
    fn lerp(&self, other: &Self, alpha: f32) -> Self {
        Self {
            hips: mix(self.hips, other.hips, alpha),
            chest: mix(self.chest, other.chest, alpha),
            head: mix(self.head, other.head, alpha),
            lean: self.lean.lerp(other.lean, alpha),
            straightens: mix(self.straightens, other.straightens, alpha),
        }
    }

    fn is_none(&self) -> bool {
        Self { straightens: 0.0, ..*self } == Self::default()
    }

    /// Returns how the hips, and the legs with them, have moved. The matrices are not updated.
    fn apply(&self, rig: &Rig, pose: &mut Pose) -> Placement {
        let Some(hips) = rig.anatomy().hips.filter(|_| !self.is_none()) else {
            return Placement::default();
        };
        let (skeleton, feet) = (rig.skeleton(), &rig.anatomy().feet);
        let (lean, hips_yaw) = (tilt_rotation(self.lean.into()), yaw_rotation(self.hips.into()));
        let chest = tilt_rotation((self.lean * (1.0 - self.straightens)).into())
            * yaw_rotation(self.chest.into());
        let waist = rotation_vector((lean * hips_yaw).conjugate() * chest);

        // The arms go with the chest, so of the joints that share a look the lowest is left out. So is
        // any that carries a leg.
        let mut neck = neck_of(rig).get(1..).unwrap_or_default();
        let carries_leg =
            |joint| feet.iter().any(|foot| skeleton.carriers(foot.ankle).any(|it| it == joint));
        while !rig.is_humanoid()
            && let [first, rest @ ..] = neck
            && carries_leg(*first)
        {
            neck = rest;
        }
        for (joints, turn) in
            [(neck, DVec3::Y * f64::from(self.head - self.chest)), (back_of(rig), waist)]
        {
            if turn != DVec3::ZERO {
                let share = rotation_by(turn / joints.len().max(1) as f64);
                for &joint in joints {
                    pose.turn(skeleton, joint, share);
                }
            }
        }
        let pivot = pose.point(hips);
        if self.hips != 0.0 {
            pose.swing(skeleton, hips, self.hips.into());
        }
        pose.turn(skeleton, hips, lean);
        let rotation = lean * hips_yaw;
        Placement::new(hips_yaw * pivot - rotation * pivot, rotation)
    }
}

/// How a foot differs from its clip, in model space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FootFit {
    /// Of the ankle, in metres.
    pub shift: Vec2,
    pub lift: f32,
    /// Radians about +Y.
    pub yaw: f32,
    /// The X and Z of the sole's normal.
    pub tilt: Vec2,
    /// For a leg that is too short: toward the toes, and as long as the radians that the heel rises by.
    pub heel: Vec2,
}

on_grid!(FootFit: shift, lift, yaw, tilt, heel);

impl FootFit {
    fn lerp(&self, other: &Self, alpha: f32) -> Self {
        Self {
            shift: self.shift.lerp(other.shift, alpha),
            lift: mix(self.lift, other.lift, alpha),
            yaw: mix(self.yaw, other.yaw, alpha),
            tilt: self.tilt.lerp(other.tilt, alpha),
            heel: self.heel.lerp(other.heel, alpha),
        }
    }
}

fn mix(from: f32, to: f32, alpha: f32) -> f32 {
    from + (to - from) * alpha
}

/// From +Y to the unit vector that has this X and Z.
pub(super) fn tilt_rotation(tilt: DVec2) -> DQuat {
    if tilt == DVec2::ZERO {
        return DQuat::IDENTITY;
    }
    let up = (1.0 - tilt.length_squared()).max(0.01).sqrt();
    let length = if up > 0.1 { 1.0 } else { (up * up + tilt.length_squared()).sqrt() };
    DQuat::from_xyzw(tilt.y, 0.0, -tilt.x, length + up).normalize()
}

/// What was drawn one tick ago, to interpolate from.
#[derive(Debug)]
pub(crate) struct PreviousTick {
    pub transform: DrawTransform,
    pub stack: Stack,
    pub adjustments: Adjustments,
}

clone_in_place!(PreviousTick: transform, stack, adjustments);

impl PreviousTick {
    /// The pose a fraction `alpha` of the way to that of a later tick.
    #[inline]
    pub fn pose_toward(
        &self,
        stack: &Stack,
        adjustments: &Adjustments,
        alpha: f32,
        def: &Definition,
        pose: &mut Pose,
    ) {
        self.stack.evaluate_toward(stack, alpha, &def.rig, pose);
        self.adjustments.lerp(adjustments, alpha).apply(def, pose);
    }
}
