//! What is known of each clip of a character.

use std::sync::OnceLock;

use glam::DVec2;

use super::silhouette::Silhouette;
use crate::animation::RootMotion;
use crate::character::FeetPolicy;

#[derive(Clone, Debug)]
pub(crate) struct ClipFacts {
    pub feet: FeetPolicy,
    pub locks_movement: Option<bool>,
    pub root_motion: Option<RootMotion>,
    pub max_limb_push: Option<f64>,
    /// Metres from the floor to the top of the skin, at most.
    pub height: f64,
    /// The same at even times through it, once that has been asked for.
    pub heights: OnceLock<Vec<f64>>,
    /// Metres that the model is drawn higher by while it shows.
    pub lift: f64,
    pub lowers_core: bool,
    pub faces_input: bool,
    /// Radians a second, while it locks movement.
    pub turn_speed: f64,
    /// For a gait, X and Z in m/s at normal playback speed.
    pub velocity: Option<DVec2>,
    /// For the loops of locomotion.
    pub silhouette: Option<Silhouette>,
}
