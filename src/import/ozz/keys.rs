//! An animation's keys, which ozz keeps in the order of playing, sorted back into tracks.

use glam::Vec4;

use super::malformed;
use super::runtime::Animation;
use super::runtime::animation::{Float3Key, KeyframesCtrl};
use crate::Result;
use crate::animation::{Channel, Interpolation, JointId, Track};

/// Radians that a rotation may be from ozz's.
const TOLERANCE: f32 = 1e-4;

type Keys = Vec<(f32, Vec4)>;

pub(super) fn tracks(source: &Animation) -> Result<Vec<Track>> {
    let vectors = |keys: &[Float3Key]| {
        keys.iter().map(|key| key.decompress().extend(0.0).to_array().into()).collect()
    };
    let rotations =
        source.rotations().iter().map(|key| key.decompress().to_array().into()).collect();
    let mut tracks = Vec::new();
    for (channel, links, values) in [
        (Channel::Translation, source.translations_ctrl(), vectors(source.translations())),
        (Channel::Rotation, source.rotations_ctrl(), rotations),
        (Channel::Scale, source.scales_ctrl(), vectors(source.scales())),
    ] {
        let sorted =
            by_track(source, &links, values).ok_or_else(|| malformed("a key is damaged"))?;
        for (joint, keys) in sorted.into_iter().take(source.num_tracks()).enumerate() {
            let keys = if channel == Channel::Rotation { paced_as_lerp(&keys) } else { keys };
            let (times, values) =
                keys.into_iter().map(|(time, value)| (time, value.to_array())).unzip();
            tracks.push(Track::new(
                JointId::new(joint),
                channel,
                Interpolation::Linear,
                times,
                values,
            ));
        }
    }
    Ok(tracks)
}

/// The first keys are one for each track. Each later one says how far back its track's last is.
fn by_track(source: &Animation, links: &KeyframesCtrl, values: Vec<Vec4>) -> Option<Vec<Keys>> {
    let mut tracks = vec![Keys::new(); source.num_aligned_tracks()];
    let mut track_of_key = Vec::with_capacity(values.len());
    for (index, value) in values.into_iter().enumerate() {
        let track = if index < tracks.len() {
            index
        } else {
            *track_of_key.get(index.checked_sub((*links.previouses.get(index)?).into())?)?
        };
        let ratio = source.timepoints().get(usize::from(*links.ratios.get(index)?))?;
        tracks[track].push((ratio * source.duration(), value));
        track_of_key.push(track);
    }
    Some(tracks)
}

/// ozz normalises a straight line between rotations, which is quickest in the middle. Keys between
/// distant ones give an even turn the same pace.
fn paced_as_lerp(keys: &Keys) -> Keys {
    let mut paced: Keys = keys.first().copied().into_iter().collect();
    for pair in keys.windows(2) {
        let [(start, from), (end, to)] = [pair[0], pair[1]];
        let chord = from.as_dvec4().distance(to.as_dvec4()) as f32;
        // The two part by about a thirtieth of the chord cubed, and each piece by its share squared.
        let pieces = (0.1 * chord * chord * chord / TOLERANCE).sqrt().ceil().clamp(1.0, 32.0) as u8;
        let shares = (1..pieces).map(|piece| f32::from(piece) / f32::from(pieces));
        paced.extend(
            shares.map(|share| (start + (end - start) * share, from + (to - from) * share)),
        );
        paced.push((end, to));
    }
    paced
}
