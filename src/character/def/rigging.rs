//! Gives a rig the markers, windows, root motion, layers and blend spaces that a character's settings name.

use crate::animation::{BlendSpace, Layer, Rig, RootMotion};
use crate::character::{BlendSpaceSettings, CharacterSettings, LayerSettings};
use crate::{Error, Result};

/// The layer that every rig with a spine gets, unless its settings have one of that name.
const UPPER_BODY: &str = "upper_body";

impl BlendSpaceSettings {
    pub(crate) fn axis_count(&self) -> usize {
        self.clips.values().next().map_or(1, Vec::len)
    }

    fn build(&self, rig: &Rig) -> Result<BlendSpace> {
        let mut points = Vec::new();
        for (name, at) in &self.clips {
            let place = |error: Error| error.for_key(name).for_key("clips");
            if at.len() != self.axis_count() || !(1..=2).contains(&at.len()) {
                let cause = format!("clip {name:?} has {} numbers for its position", at.len());
                return Err(place(Error::invalid(
                    cause,
                    "give every clip one number, or every clip two",
                )));
            }
            points.push((
                rig.find_clip(name).map_err(place)?,
                [at[0], at[at.len() - 1]].map(|x| x as f32),
            ));
        }
        let space = match self.axis_count() {
            1 => BlendSpace::line(points.into_iter().map(|(clip, at)| (clip, at[0]))),
            _ => BlendSpace::plane(points),
        };
        Ok(self.smoothing.into_iter().fold(space, BlendSpace::smoothing))
    }
}

impl LayerSettings {
    fn build(&self, rig: &Rig) -> Result<Layer> {
        if self.name.is_empty()
            || self.additive && self.model_space
            || !self.additive && self.reference.is_some()
        {
            let cure =
                "give it a `name`; `reference` needs `additive`, and `model_space` rules that out";
            return Err(Error::invalid("the layer's keys do not go together", cure));
        }
        let mut branches = Vec::new();
        for (name, &weight) in &self.joints {
            branches.push((
                rig.skeleton().find_joint(name).map_err(|error| error.for_key("joints"))?,
                weight,
            ));
        }
        // Parents first, so that a joint overrides those that carry it.
        branches.sort_by_key(|branch| branch.0.index());
        let mut layer = Layer::new(&self.name);
        if branches.iter().any(|branch| branch.1 > 0.0) {
            let first = branches.iter().position(|branch| branch.1 > 0.0).unwrap_or(0);
            branches.drain(..first);
        }
        for (joint, weight) in branches {
            layer = layer.branch(joint, weight);
        }
        let reference = self.reference.as_deref().map(|name| rig.find_clip(name)).transpose();
        Ok(match reference.map_err(|error| error.for_key("reference"))? {
            reference if self.additive => layer.additive(reference),
            _ if self.model_space => layer.in_model_space(),
            _ => layer,
        })
    }
}

pub(super) fn apply(rig: &mut Rig, settings: &CharacterSettings) -> Result<()> {
    // The drawn character never leaves its body, unless its settings say so.
    for clip in rig.clip_ids() {
        if rig.travel(clip).is_some() && rig.root_motion(clip) == RootMotion::Keep {
            rig.set_root_motion(clip, RootMotion::Strip)?;
        }
    }
    for (name, own) in &settings.clips {
        let place = |error: Error| error.for_key(name).for_key("clips");
        let clip = rig.find_clip(name).map_err(place)?;
        own.root_motion.map_or(Ok(()), |how| rig.set_root_motion(clip, how))?;
        for (marker, times) in &own.markers {
            for &time in times {
                rig.add_marker(clip, marker, time)
                    .map_err(|error| place(error.for_key(marker).for_key("markers")))?;
            }
        }
        for (window, spans) in &own.windows {
            for &[from, to] in spans {
                rig.add_window(clip, window, from, to)
                    .map_err(|error| place(error.for_key(window).for_key("windows")))?;
            }
        }
    }

    let layers = settings.layers.as_deref().unwrap_or_default();
    let is_taken =
        rig.find_layer(UPPER_BODY).is_ok() || layers.iter().any(|layer| layer.name == UPPER_BODY);
    if !is_taken && let Some(&waist) = rig.anatomy().spine.first() {
        rig.add_layer(Layer::new(UPPER_BODY).branch(waist, 1.0).in_model_space())?;
    }
    for (index, layer) in layers.iter().enumerate() {
        let added = layer.build(rig).and_then(|layer| rig.add_layer(layer));
        added.map_err(|error| error.for_key(&index.to_string()).for_key("layers"))?;
    }
    for (name, space) in settings.blend_spaces.iter().flatten() {
        let added = space.build(rig).and_then(|space| rig.add_blend_space(name, space));
        added.map_err(|error| error.for_key(name).for_key("blend_spaces"))?;
    }
    Ok(())
}
