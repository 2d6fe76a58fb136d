//! Biovision's BVH: a skeleton and one take, as text.

mod parse;
mod rest;
mod words;

use glam::{DQuat, DVec3, Vec3};

use self::parse::{Capture, Part};
use crate::Result;
use crate::animation::{Clip, Interpolation, JointId, Rig, Skeleton, Track, Transform};
use crate::base::math::rotation_by;

/// `name` is for its clip.
pub(super) fn read_rig(bytes: &[u8], name: &str) -> Result<Rig> {
    let capture = Capture::read(bytes)?;
    let (rest, upright) = rest::choose(&capture)?;
    let skeleton = capture.skeleton(&rest)?;
    let times: Vec<f32> = (0..capture.frame_count())
        .map(|frame| (frame as f64 * capture.frame_time) as f32)
        .collect();
    let tracks = (0..capture.nodes.len())
        .flat_map(|node| capture.tracks(node, &times, upright, &rest[node]));
    let clips =
        if times.is_empty() { Vec::new() } else { vec![Clip::new(name, &skeleton, tracks)?] };
    Rig::new(skeleton, clips)
}

impl Capture {
    fn skeleton(&self, rest: &[Transform]) -> Result<Skeleton> {
        let mut builder = Skeleton::builder();
        for (node, &rest) in self.nodes.iter().zip(rest) {
            builder.add(&node.name, node.parent, rest)?;
        }
        Ok(builder.build())
    }

    /// A node's transform in a frame, or with none at its offset. `upright` turns the roots.
    fn transform(&self, node: usize, frame: Option<usize>, upright: DQuat) -> Transform {
        let node = &self.nodes[node];
        let (mut translation, mut scale) = (node.offset, Vec3::ONE);
        let mut rotation = DQuat::IDENTITY;
        let values = frame.map_or(&[][..], |frame| {
            &self.values[frame * self.channel_count + node.first_channel..]
        });
        for (&(part, axis), &value) in node.channels.iter().zip(values) {
            match part {
                Part::Position => translation[axis] = value,
                Part::Scale => scale[axis] = value,
                Part::Rotation => {
                    let radians = f64::from(value).to_radians();
                    rotation *= rotation_by(DVec3::AXES[axis] * radians);
                }
            }
        }
        let turn = if node.parent.is_none() { upright } else { DQuat::IDENTITY };
        let translation = (turn * translation.as_dvec3()).as_vec3();
        Transform { translation, rotation: (turn * rotation).as_quat(), scale }
    }

    /// Its rotations, and whatever else ever leaves its `rest`.
    fn tracks(&self, node: usize, times: &[f32], upright: DQuat, rest: &Transform) -> Vec<Track> {
        let (joint, how) = (JointId::new(node), Interpolation::Linear);
        let keys = (0..times.len()).map(|frame| self.transform(node, Some(frame), upright));
        let (translations, (rotations, scales)): (Vec<_>, (Vec<_>, Vec<_>)) =
            keys.map(|key| (key.translation, (key.rotation, key.scale))).unzip();
        let mut tracks = vec![Track::rotation(joint, how, times, &rotations)];
        if translations.iter().any(|&key| key != rest.translation) {
            tracks.push(Track::translation(joint, how, times, &translations));
        }
        if scales.iter().any(|&key| key != rest.scale) {
            tracks.push(Track::scale(joint, how, times, &scales));
        }
        tracks
    }
}
