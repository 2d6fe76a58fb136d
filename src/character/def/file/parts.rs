//! Layers, blend spaces, stances and a state machine, as a character file writes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use crate::animation::{Easing, Style};

/// A list, which a file may write as just its one item.
#[derive(Deserialize)]
#[serde(untagged, expecting = "it is neither one name or number, nor a list of them")]
pub(super) enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<'de, T: Deserialize<'de>> OneOrMore<T> {
    pub fn read<D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
        Self::deserialize(from).map(Self::into_list)
    }

    pub fn read_each<D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, Vec<T>>, D::Error> {
        let all = BTreeMap::<String, Self>::deserialize(from)?;
        Ok(all.into_iter().map(|(name, items)| (name, items.into_list())).collect())
    }

    fn into_list(self) -> Vec<T> {
        match self {
            Self::One(item) => vec![item],
            Self::More(items) => items,
        }
    }
}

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

/// A value that a game sets, and conditions and blend spaces read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "it is not a number, true, false or \"trigger\"")]
#[non_exhaustive]
pub enum ParameterSettings {
    /// A switch, and how it starts.
    Switch(bool),
    /// A number, and how it starts.
    Number(f64),
    /// True from when it is set until a transition uses it, or that tick ends.
    #[serde(with = "trigger")]
    Trigger,
}

mod trigger {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str("trigger")
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
        let is_trigger = String::deserialize(deserializer)?.eq_ignore_ascii_case("trigger");
        if is_trigger { Ok(()) } else { Err(D::Error::custom("not a trigger")) }
    }
}

/// What a state plays: a `clip` or a `blend_space`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StateSettings {
    /// The name of a clip.
    pub clip: Option<String>,
    /// The name of a blend space.
    pub blend_space: Option<String>,
    /// The parameter that gives the blend space's X.
    pub x: Option<String>,
    /// The parameter that gives its Y, if it is a plane.
    pub y: Option<String>,
    /// Whether the clip repeats. If not, its end leads back to its layer's resting state, unless a
    /// transition is `on_finish` or it is to `hold`.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// Whether it stays on its last frame.
    pub hold: bool,
    /// A multiple of the clip's own. Default: 1.
    pub speed: Option<f64>,
    /// The name of its layer. Default: the base.
    pub layer: Option<String>,
    /// See [`Action::locks_movement`](crate::character::Action::locks_movement).
    pub locks_movement: Option<bool>,
}

/// A way from some states to another. The first that is open is taken, one a tick on each layer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TransitionSettings {
    /// Names of states, or `any`: every other state of the layer. The base layer rests in
    /// `locomotion`, and any other in `off`.
    #[serde(deserialize_with = "OneOrMore::read")]
    pub from: Vec<String>,
    /// The name of a state.
    pub to: String,
    /// Such as `armed and not crouched and speed > 2`.
    pub when: Option<String>,
    /// It opens only once the state's one-shot has ended.
    #[serde(default)]
    pub on_finish: bool,
    /// Seconds. Default: the character's `blend_time`.
    pub seconds: Option<f64>,
    #[serde(default)]
    pub(crate) style: Style,
    /// Its pace.
    #[serde(default)]
    pub easing: Easing,
}

/// A stance of a game's own, such as a sneak or a guard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StanceSettings {
    /// Of its core, in metres. Default: that of its tallest clip.
    pub height: Option<f64>,
    /// Of its core, in metres. Default: that of the standing one.
    pub width: Option<f64>,
    /// The name of its still clip. With no clips at all, it shows those of the crouch.
    pub idle: Option<String>,
    /// The names of its gaits.
    pub gaits: Vec<String>,
}
