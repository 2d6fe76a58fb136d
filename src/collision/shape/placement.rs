//! Where a rigid thing is.

use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::math::{rotation_by, rotation_vector};
use crate::{Error, Result};

/// From a thing's own frame to the world. A position converts to one with no rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// Of its origin, in metres.
    pub translation: DVec3,
    /// About its origin.
    pub rotation: DQuat,
}

impl Placement {
    /// At a position in metres, with a rotation.
    pub fn new(translation: impl Into<DVec3>, rotation: DQuat) -> Self {
        Self { translation: translation.into(), rotation }
    }

    /// At a position, turned about `vector` by its length in radians.
    pub fn turned(translation: impl Into<DVec3>, vector: impl Into<DVec3>) -> Self {
        Self::new(translation, rotation_by(vector.into()))
    }

    /// The same as a matrix and a translation.
    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.translation)
    }

    /// How far a point of the thing goes as that moves from here to `to`.
    pub(crate) fn carry(&self, to: &Self, point: DVec3) -> DVec3 {
        let shift = to.translation - self.translation;
        if to.rotation == self.rotation {
            return shift;
        }
        let arm = point - self.translation;
        shift + (self.turn_to(to) * arm - arm)
    }

    pub(crate) fn turn_to(&self, to: &Self) -> DQuat {
        to.rotation * self.rotation.conjugate()
    }

    /// Moved, and turned about its origin by a rotation vector.
    pub(crate) fn advanced(&self, shift: DVec3, turn: DVec3) -> Self {
        let rotation = if turn == DVec3::ZERO {
            self.rotation
        } else {
            (rotation_by(turn) * self.rotation).normalize()
        };
        Self { translation: self.translation + shift, rotation }
    }

    /// A share of the way to `to`, at an even pace and the short way round.
    pub(crate) fn toward(&self, to: &Self, share: f64) -> Self {
        if share >= 1.0 {
            return *to;
        }
        let turn = rotation_vector(self.turn_to(to));
        self.advanced((to.translation - self.translation) * share, turn * share)
    }

    /// A user's placement, with its rotation normalised.
    pub(crate) fn checked(self) -> Result<Self> {
        check::point("at", self.translation)?;
        if !self.rotation.length().is_normal() {
            let cause = "`rotation` is NaN, infinite or of zero length";
            return Err(Error::invalid(cause, "give a finite rotation").for_key("rotation"));
        }
        Ok(Self { rotation: self.rotation.normalize(), ..self })
    }
}

impl From<DVec3> for Placement {
    fn from(translation: DVec3) -> Self {
        Self::new(translation, DQuat::IDENTITY)
    }
}

impl From<[f64; 3]> for Placement {
    fn from(translation: [f64; 3]) -> Self {
        Self::new(translation, DQuat::IDENTITY)
    }
}
