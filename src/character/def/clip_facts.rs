//! What is known of each clip of a character.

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
    /// For a gait, X and Z in m/s at normal playback speed.
    pub velocity: Option<DVec2>,
    /// For the loops of locomotion.
    pub silhouette: Option<Silhouette>,
}
