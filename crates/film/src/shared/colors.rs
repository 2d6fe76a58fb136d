//! The colours that the GIFs and the window share, in sRGB.

use surefoot::animation::MeshPart;
use surefoot::glam::Vec3;

pub type Color = Vec3;

pub const STONE: Color = Vec3::new(0.56, 0.62, 0.70);
pub const CUT: Color = Vec3::new(0.86, 0.80, 0.68);
pub const GRASS: Color = Vec3::new(0.45, 0.66, 0.42);
pub const MOVER: Color = Vec3::new(0.80, 0.50, 0.72);
pub const ONE_WAY: Color = Vec3::new(0.55, 0.80, 0.62);
pub const LADDER: Color = Vec3::new(0.95, 0.62, 0.30);
pub const WATER: Color = Vec3::new(0.30, 0.62, 1.0);
pub const CORE: Color = Vec3::new(0.25, 0.85, 1.0);
pub const POSE_BOX: Color = Vec3::new(1.0, 0.82, 0.2);
pub const TRIGGER: Color = Vec3::new(0.35, 1.0, 0.45);
pub const PROBE: Color = Vec3::new(1.0, 0.25, 0.25);

pub fn of_part(part: &MeshPart) -> Color {
    Vec3::from_slice(&part.color).clamp(Vec3::ZERO, Vec3::ONE).powf(1.0 / 2.2)
}
