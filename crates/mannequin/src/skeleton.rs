//! The joints and their rest pose: a T in which every rotation is the identity.

use std::ops::{Index, IndexMut};

use glam::{DQuat, DVec3, dvec3};

use Side::{Left, Right};

pub const THIGH_LENGTH: f64 = 0.42;
pub const SHIN_LENGTH: f64 = 0.42;
pub const UPPER_ARM_LENGTH: f64 = 0.29;
pub const FOREARM_LENGTH: f64 = 0.255;
/// From the ankle to the back edge of the sole, on which a landing foot rocks.
pub const ANKLE_TO_HEEL: DVec3 = dvec3(0.0, -0.08, -0.055);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Left, Right];

    /// The sign of X on this side.
    pub fn sign(self) -> f64 {
        match self {
            Left => 1.0,
            Right => -1.0,
        }
    }

    /// Carries a vector authored for the left side over to this side, or back.
    pub fn vector(self, left: DVec3) -> DVec3 {
        left.with_x(left.x * self.sign())
    }

    /// Carries a rotation authored for the left side over to this side, or back.
    pub fn rotation(self, left: DQuat) -> DQuat {
        DQuat::from_xyzw(left.x, left.y * self.sign(), left.z * self.sign(), left.w)
    }

    /// This side's phase in a cycle that the left side leads by half a turn.
    pub fn phase(self, left: f64) -> f64 {
        match self {
            Left => left,
            Right => (left + 0.5).fract(),
        }
    }
}

/// A left value and a right value.
#[derive(Clone, Copy)]
pub struct Pair<T>([T; 2]);

impl<T> Pair<T> {
    pub fn from_fn(value: impl FnMut(Side) -> T) -> Self {
        Self(Side::BOTH.map(value))
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;
    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    Root,
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder(Side),
    UpperArm(Side),
    LowerArm(Side),
    Hand(Side),
    UpperLeg(Side),
    LowerLeg(Side),
    Foot(Side),
    Toes(Side),
}

impl Joint {
    /// In file order, parents before children.
    pub const ALL: [Self; 22] = [
        Self::Root,
        Self::Hips,
        Self::Spine,
        Self::Chest,
        Self::Neck,
        Self::Head,
        Self::Shoulder(Left),
        Self::UpperArm(Left),
        Self::LowerArm(Left),
        Self::Hand(Left),
        Self::Shoulder(Right),
        Self::UpperArm(Right),
        Self::LowerArm(Right),
        Self::Hand(Right),
        Self::UpperLeg(Left),
        Self::LowerLeg(Left),
        Self::Foot(Left),
        Self::Toes(Left),
        Self::UpperLeg(Right),
        Self::LowerLeg(Right),
        Self::Foot(Right),
        Self::Toes(Right),
    ];

    pub fn index(self) -> usize {
        let found = Self::ALL.iter().position(|&joint| joint == self);
        found.expect("ALL lists every joint")
    }

    pub fn name(self) -> String {
        match self {
            Self::Shoulder(side) => format!("{side:?}Shoulder"),
            Self::UpperArm(side) => format!("{side:?}UpperArm"),
            Self::LowerArm(side) => format!("{side:?}LowerArm"),
            Self::Hand(side) => format!("{side:?}Hand"),
            Self::UpperLeg(side) => format!("{side:?}UpperLeg"),
            Self::LowerLeg(side) => format!("{side:?}LowerLeg"),
            Self::Foot(side) => format!("{side:?}Foot"),
            Self::Toes(side) => format!("{side:?}Toes"),
            central => format!("{central:?}"),
        }
    }

    pub fn parent(self) -> Option<Self> {
        Some(match self {
            Self::Root => return None,
            Self::Hips => Self::Root,
            Self::Spine | Self::UpperLeg(_) => Self::Hips,
            Self::Chest => Self::Spine,
            Self::Neck | Self::Shoulder(_) => Self::Chest,
            Self::Head => Self::Neck,
            Self::UpperArm(side) => Self::Shoulder(side),
            Self::LowerArm(side) => Self::UpperArm(side),
            Self::Hand(side) => Self::LowerArm(side),
            Self::LowerLeg(side) => Self::UpperLeg(side),
            Self::Foot(side) => Self::LowerLeg(side),
            Self::Toes(side) => Self::Foot(side),
        })
    }

    /// Translation from the parent.
    pub fn offset(self) -> DVec3 {
        match self {
            Self::Root => DVec3::ZERO,
            Self::Hips => dvec3(0.0, 0.96, 0.0),
            Self::Spine => dvec3(0.0, 0.09, 0.0),
            Self::Chest => dvec3(0.0, 0.14, 0.0),
            Self::Neck => dvec3(0.0, 0.30, -0.01),
            Self::Head => dvec3(0.0, 0.085, 0.01),
            Self::Shoulder(side) => side.vector(dvec3(0.04, 0.235, 0.0)),
            Self::UpperArm(side) => side.vector(dvec3(0.16, 0.0, 0.0)),
            Self::LowerArm(side) => side.vector(DVec3::X * UPPER_ARM_LENGTH),
            Self::Hand(side) => side.vector(DVec3::X * FOREARM_LENGTH),
            Self::UpperLeg(side) => side.vector(dvec3(0.092, -0.04, 0.0)),
            Self::LowerLeg(_) => DVec3::NEG_Y * THIGH_LENGTH,
            Self::Foot(_) => DVec3::NEG_Y * SHIN_LENGTH,
            Self::Toes(_) => dvec3(0.0, -0.055, 0.135),
        }
    }

    pub fn rest_position(self) -> DVec3 {
        self.offset() + self.parent().map_or(DVec3::ZERO, Self::rest_position)
    }
}

/// What a clip stores for one instant.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub hips: DVec3,
    /// Relative to each parent, in the order of [`Joint::ALL`].
    pub rotations: [DQuat; Joint::ALL.len()],
}

impl Key {
    pub fn set(&mut self, joint: Joint, rotation: DQuat) {
        self.rotations[joint.index()] = rotation;
    }

    /// A joint's orientation in model space.
    pub fn orientation(&self, joint: Joint) -> DQuat {
        let local = self.rotations[joint.index()];
        joint.parent().map_or(local, |parent| self.orientation(parent) * local)
    }

    /// A joint's position in model space.
    pub fn position(&self, joint: Joint) -> DVec3 {
        match joint.parent() {
            None => DVec3::ZERO,
            Some(Joint::Root) => self.hips,
            Some(parent) => self.position(parent) + self.orientation(parent) * joint.offset(),
        }
    }
}
