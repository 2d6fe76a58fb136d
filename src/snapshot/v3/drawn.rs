//! The drawn body of version 3, and what it does to a pose.

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::body::Name;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct DrawnBody {
    pub root: Root,
    pub sway: Sway,
    pub feet: Feet,
    pub holds: Holds,
    pub is_afloat: bool,
    pub stillness: Stillness,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Spring<T> {
    pub value: T,
    pub velocity: T,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Root {
    pub support: Option<Support>,
    pub velocity: DVec2,
    pub climb: f64,
    pub shift: Spring<DVec2>,
    pub exact: f64,
    pub eased: Spring<f64>,
    pub nudge: Spring<DVec3>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Support {
    Feet,
    Skin,
    Belly,
    Air,
    Tuck,
    Grab,
    Hands,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sway {
    pub trunk: Trunk,
    pub stride: Spring<f64>,
    pub chest: Spring<f64>,
    pub head: Spring<f64>,
    pub aim: Spring<f64>,
    pub lean: Spring<DVec2>,
    pub uphill: Spring<DVec2>,
    pub felt_velocity: DVec2,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Feet {
    pub fits: [FootFit; 4],
    pub feet: [FootState; 4],
    pub stretch: Spring<f64>,
    pub pelvis: Pelvis,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Pelvis {
    pub squat: f64,
    pub gradient: DVec2,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FootState {
    pub sole: Option<[DVec2; 2]>,
    pub velocity: DVec2,
    pub offset: Spring<DVec2>,
    pub yaw: Spring<f64>,
    pub height: Height,
    pub swing: Option<FootSwing>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Height {
    pub level: f64,
    pub above: Spring<f64>,
    pub tilt: Spring<DVec2>,
    pub clearance: f64,
    pub shown: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FootSwing {
    pub seconds_left: f64,
    pub progress: f64,
    pub timing: Timing,
    pub foothold: Option<Foothold>,
    pub gradient: DVec2,
    pub riser: Spring<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Timing {
    Clip,
    Own,
    Hurried,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Foothold {
    pub foreseen: Option<DVec2>,
    pub place: DVec3,
    pub is_tight: bool,
    pub riser: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Holds {
    pub targets: Option<IkTargets>,
    pub clip: Option<Name>,
    pub weights: [f32; 4],
    pub jumps: [Spring<DVec4>; 4],
    pub rates: [Vec4; 4],
    pub tilt: Spring<DVec2>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Stillness {
    pub seconds: f64,
    pub surroundings: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Adjustments {
    pub aim: Aim,
    pub trunk: Trunk,
    pub foot_fits: [FootFit; 4],
    pub ik_targets: Option<IkTargets>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Aim {
    pub twist: f32,
    pub stoop: f32,
    pub look: Vec3,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Trunk {
    pub hips: f32,
    pub chest: f32,
    pub head: f32,
    pub lean: Vec2,
    pub straightens: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FootFit {
    pub shift: Vec2,
    pub lift: f32,
    pub yaw: f32,
    pub tilt: Vec2,
    pub heel: Vec2,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct IkTargets {
    pub limbs: [(Vec3, f32); 4],
    pub tilt: Vec2,
}
