//! What a character holds: targets for its hands, a load, and blades.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Character, DrawTransform};
use crate::animation::{JointId, MarkerId, Pose, Rig};
use crate::base::check;
use crate::base::math::yaw_rotation;
use crate::base::shared::clone_in_place;
use crate::base::slots::CharacterId;
use crate::body::Outline;
use crate::collision::Aabb;
use crate::{Error, Result};

/// Metres from a character that anything it holds may reach.
const MAX_REACH: f64 = 100.0;

/// Where a palm goes, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HandTarget {
    /// A point of the world, such as a lever.
    World(DVec3),
    /// A point in model space, which goes with the character: X is to its left, and Z ahead.
    Model(DVec3),
}

impl HandTarget {
    pub(super) fn check(self, key: &'static str) -> Result<()> {
        let (Self::World(point) | Self::Model(point)) = self;
        check::point(key, point).map(drop)
    }

    /// In model space.
    pub(super) fn seen_from(self, model: DrawTransform) -> DVec3 {
        match self {
            Self::World(point) => yaw_rotation(-model.yaw) * (point - model.translation),
            Self::Model(point) => point,
        }
    }
}

/// A box that a character [carries](Character::carry). It counts among its limbs, so it keeps out of walls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Load {
    pub(crate) shape: Aabb,
    pub(crate) joint: Option<JointId>,
}

impl Load {
    /// A box from `min` to `max`, in metres in model space: X is to the character's left, and Z ahead.
    pub fn new(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        Self { shape: Aabb::new(min, max), joint: None }
    }

    /// The same box in the frame of a joint's [socket](Character::socket), such as a spear in a hand.
    pub fn on(self, joint: JointId) -> Self {
        Self { joint: Some(joint), ..self }
    }

    pub(super) fn check(&self, rig: &Rig) -> Result<()> {
        self.shape.check()?;
        let reach = self.shape.min.abs().max(self.shape.max.abs()).max_element();
        check::in_range("reach", reach, 0.0..=MAX_REACH)?;
        self.joint.map_or(Ok(()), |joint| rig.skeleton().joint(joint).map(drop))
    }
}

/// A weapon or a limb that hits: a line on a joint, with a thickness.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blade {
    pub(crate) joint: JointId,
    pub(crate) ends: [Vec3; 2],
    pub(crate) radius: f64,
}

impl Blade {
    /// From `base` to `tip`, in metres in the frame of the joint's [socket](Character::socket).
    pub fn new(joint: JointId, base: impl Into<Vec3>, tip: impl Into<Vec3>, radius: f64) -> Self {
        Self { joint, ends: [base.into(), tip.into()], radius }
    }

    pub(crate) fn check(&self, rig: &Rig) -> Result<()> {
        rig.skeleton().joint(self.joint)?;
        self.ends.iter().try_for_each(|&end| check::point("blade", end.into()).map(drop))?;
        check::radius(self.radius).map(drop)
    }
}

/// A [blade](Character::set_blade) has met another character, for the first time in its window.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strike {
    /// The name of the window.
    pub window: MarkerId,
    /// Who was struck.
    pub victim: CharacterId,
    /// The first of the victim's bones that it met.
    pub bone: JointId,
    /// Where, in the world.
    pub point: DVec3,
}

/// A blade that is live in the windows of one name.
#[derive(Debug)]
pub(crate) struct Swing {
    pub window: MarkerId,
    pub blade: Blade,
    /// Since the last of those opened.
    pub victims: Vec<CharacterId>,
}

#[derive(Debug, Default)]
pub(crate) struct Gear {
    /// Left, and right.
    pub hands: [Option<HandTarget>; 2],
    pub load: Option<Load>,
    pub swings: Vec<Swing>,
}

clone_in_place!(Swing: window, blade, victims);
clone_in_place!(Gear: hands, load, swings);

/// The name of some window of the rig.
pub(super) fn find_window(rig: &Rig, name: &str) -> Result<MarkerId> {
    let marker = rig.find_marker(name)?;
    if !rig.is_window(marker) {
        let cure = "add it under a clip's `windows`, with its start and its end";
        return Err(Error::invalid(format!("{name:?} is a marker, and no window"), cure));
    }
    Ok(marker)
}

impl Gear {
    pub fn check(&self, rig: &Rig) -> Result<()> {
        self.load.iter().try_for_each(|load| load.check(rig))?;
        for swing in &self.swings {
            check::ensure(rig.marker_name(swing.window).is_some(), "window")?;
            swing.blade.check(rig)?;
        }
        Ok(())
    }

    pub(super) fn set_blade(&mut self, window: MarkerId, blade: Option<Blade>) {
        match (self.swings.iter_mut().find(|swing| swing.window == window), blade) {
            (Some(swing), Some(blade)) => swing.blade = blade,
            (None, Some(blade)) => self.swings.push(Swing { window, blade, victims: Vec::new() }),
            (_, None) => self.swings.retain(|swing| swing.window != window),
        }
    }
}

impl Character {
    pub(super) fn load_carried(&self) -> Option<&Load> {
        self.gear.as_ref()?.load.as_ref().filter(|_| !self.animator.is_down)
    }

    /// That of its load, if it faced that way. `pose` is this tick's, if the load is on a joint.
    pub(super) fn load_outline(&self, load: &Load, facing: f64, pose: &Pose) -> Outline {
        let model = DrawTransform { translation: DVec3::ZERO, yaw: 0.0 };
        let mut frame = load.joint.and_then(|it| model.socket(pose, it)).unwrap_or_default();
        if let Some(joint) = load.joint {
            frame.translation += self.reach_of_hand(joint, pose);
        }
        let (Aabb { min, max }, turn) = (load.shape, yaw_rotation(facing));
        let corner = |bits: u8| -> DVec2 {
            let pick = glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            (turn * frame.affine().transform_point3(DVec3::select(pick, max, min))).xz()
        };
        Outline::of_points((0..8).map(corner)).unwrap_or_default()
    }

    /// How far a hand's target takes a joint that it carries from where the clips have that.
    fn reach_of_hand(&self, joint: JointId, pose: &Pose) -> DVec3 {
        let (rig, hands) = (self.def.rig(), self.gear.iter().flat_map(|gear| gear.hands));
        for (arm, target) in rig.arms().into_iter().flatten().zip(hands) {
            let [shoulder, elbow, wrist] = arm.joints().map(|joint| pose.point(joint));
            if let Some(target) = target
                && rig.skeleton().lineage(joint).any(|above| above == arm.joints()[2])
            {
                let model = DrawTransform { translation: self.position(), yaw: self.facing() };
                let length = shoulder.distance(elbow) + elbow.distance(wrist);
                return shoulder.move_towards(target.seen_from(model), length) - wrist;
            }
        }
        DVec3::ZERO
    }
}
