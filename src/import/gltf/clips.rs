//! Animations.

use gltf::json::animation::{self as json, Property};
use gltf::json::validation::Checked;

use super::container::{item, valid};
use super::document::Document;
use crate::animation::{Channel, Clip, Interpolation, JointId, Rig, Skeleton, Track};
use crate::{Error, Result};

pub(super) fn read(
    document: &Document,
    skeleton: &Skeleton,
    joint_of_node: &[Option<JointId>],
) -> Result<Vec<Clip>> {
    Rig::check_size(skeleton, document.json.animations.len())?;
    let read_clip = |(index, animation): (usize, &json::Animation)| {
        let place = |error: Error| error.within(format!("animations[{index}]"));
        let mut tracks = Vec::new();
        for channel in &animation.channels {
            tracks.extend(read_track(document, animation, channel, joint_of_node).map_err(place)?);
        }
        let name = animation.name.clone().unwrap_or_default();
        let clip = Clip::new(name, skeleton, tracks).map_err(place)?;
        document.reserve(clip.memory_size() as u64, 1).map(|_| clip)
    };
    document.json.animations.iter().enumerate().map(read_clip).collect()
}

/// `None` for a channel that moves no joint.
fn read_track(
    document: &Document,
    animation: &json::Animation,
    source: &json::Channel,
    joint_of_node: &[Option<JointId>],
) -> Result<Option<Track>> {
    item(&document.json.nodes, source.target.node, "nodes")?;
    let channel = match source.target.path {
        Checked::Valid(Property::Rotation) => Channel::Rotation,
        Checked::Valid(Property::Translation) => Channel::Translation,
        Checked::Valid(Property::Scale) => Channel::Scale,
        Checked::Valid(Property::MorphTargetWeights) | Checked::Invalid => {
            document.warn("skipped the channels of morph weights and other properties of nodes");
            return Ok(None);
        }
    };
    let Some(joint) = joint_of_node[source.target.node.value()] else {
        document.warn("skipped the channels of nodes that are in no skin");
        return Ok(None);
    };
    let sampler = item(&animation.samplers, source.sampler, "samplers")?;
    let interpolation = match valid(&sampler.interpolation, "interpolation")? {
        json::Interpolation::Step => Interpolation::Step,
        json::Interpolation::Linear => Interpolation::Linear,
        json::Interpolation::CubicSpline => Interpolation::Cubic,
    };
    let times = document.floats::<1>(sampler.input)?.into_flattened();
    let values = match channel {
        Channel::Rotation => document.floats(sampler.output)?,
        Channel::Translation | Channel::Scale => {
            document.floats(sampler.output)?.into_iter().map(|[x, y, z]| [x, y, z, 0.0]).collect()
        }
    };
    Ok(Some(Track::new(joint, channel, interpolation, times, values)))
}
