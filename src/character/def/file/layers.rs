//! Layers and blend spaces as a character file writes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::lists::OneOrMore;

/// A [`Layer`](crate::animation::Layer), by names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LayerSettings {
    /// Its name.
    pub name: String,
    /// Joints, each with the weight of it and all that it carries. With none, the whole body.
    pub joints: BTreeMap<String, f32>,
    /// See [`Layer::additive`](crate::animation::Layer::additive).
    pub additive: bool,
    /// The clip that an additive layer's clips differ from. Default: the rest pose.
    pub reference: Option<String>,
    /// See [`Layer::in_model_space`](crate::animation::Layer::in_model_space).
    pub model_space: bool,
}

/// A [`BlendSpace`](crate::animation::BlendSpace), by names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BlendSpaceSettings {
    /// Each clip's position: one number on a line, two on a plane.
    #[serde(deserialize_with = "OneOrMore::read_each")]
    pub clips: BTreeMap<String, Vec<f64>>,
    /// Seconds: see [`BlendSpace::smoothing`](crate::animation::BlendSpace::smoothing).
    pub smoothing: Option<f64>,
}
