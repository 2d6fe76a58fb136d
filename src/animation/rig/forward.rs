//! The way that a model faces in its file.

use std::fmt;

use glam::{Mat3, Mat4, Vec3};
use serde::{Deserialize, Serialize};

/// The way that a model faces in its file. Y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Forward {
    /// As glTF asks.
    #[default]
    #[serde(rename = "+z", alias = "+Z", alias = "z", alias = "Z")]
    PlusZ,
    /// As Godot's and Bevy's own objects do.
    #[serde(rename = "-z", alias = "-Z")]
    MinusZ,
    /// As Unreal's do.
    #[serde(rename = "+x", alias = "+X", alias = "x", alias = "X")]
    PlusX,
    /// The other way along X.
    #[serde(rename = "-x", alias = "-X")]
    MinusX,
}

impl Forward {
    pub(crate) fn direction(self) -> Vec3 {
        match self {
            Self::PlusZ => Vec3::Z,
            Self::MinusZ => Vec3::NEG_Z,
            Self::PlusX => Vec3::X,
            Self::MinusX => Vec3::NEG_X,
        }
    }

    pub(crate) fn nearest(way: Vec3) -> Self {
        match (way.x.abs() > way.z.abs(), way.x > 0.0, way.z >= 0.0) {
            (true, true, _) => Self::PlusX,
            (true, false, _) => Self::MinusX,
            (false, _, true) => Self::PlusZ,
            (false, _, false) => Self::MinusZ,
        }
    }

    /// Turns it to +Z, and scales.
    pub(super) fn frame(self, scale: f32) -> Mat4 {
        let front = self.direction();
        Mat4::from_mat3(Mat3::from_cols(Vec3::Y.cross(front), Vec3::Y, front).transpose() * scale)
    }
}

/// As a character file writes it.
impl fmt::Display for Forward {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PlusZ => "+z",
            Self::MinusZ => "-z",
            Self::PlusX => "+x",
            Self::MinusX => "-x",
        })
    }
}
