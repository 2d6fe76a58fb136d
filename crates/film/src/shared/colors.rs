//! The colours that the GIFs and the window share, in sRGB.

use surefoot::animation::MeshPart;
use surefoot::body::Name;
use surefoot::glam::Vec3;
use surefoot::route::FindingKind;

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

pub const TRAP: Color = Vec3::new(0.90, 0.22, 0.25);

/// Of the floor that a move leads to.
pub fn of_move(name: Name) -> Color {
    match name.as_str() {
        "walk" => Vec3::new(0.36, 0.72, 0.48),
        "crouch" => Vec3::new(0.95, 0.80, 0.30),
        "prone" => Vec3::new(0.95, 0.55, 0.22),
        "swim" => WATER,
        "drop" => Vec3::new(0.84, 0.88, 0.72),
        "jump" => Vec3::new(0.32, 0.80, 0.84),
        "ride" => MOVER,
        "ladder" => Vec3::new(0.76, 0.60, 0.44),
        "mantle" => Vec3::new(0.58, 0.52, 0.95),
        _ => Vec3::new(0.92, 0.72, 0.86),
    }
}

pub fn of_finding(kind: FindingKind) -> Color {
    if kind.is_fault() { Vec3::new(1.0, 0.45, 0.45) } else { Vec3::ONE }
}
