//! What a game adds to a rig: markers, layers, blend spaces, and what becomes of root motion.

use super::{Extras, WindowSpan};
use crate::animation::playback::play::Source;
use crate::animation::{
    BlendSpace, BlendSpaceId, Clip, ClipId, Layer, LayerId, LocalPose, MarkerId, Play, Rig,
    RootMotion,
};
use crate::base::check;
use crate::base::digest::Digest;
use crate::{Error, ErrorKind, Result};

const MAX_LAYERS: usize = 32;

fn foreign(what: &str) -> Error {
    let cure = "take ids from the rig that plays them";
    Error::new(ErrorKind::UnknownName, format!("the rig has no such {what}"), cure)
}

fn find<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    known.clone().position(|other| other == name).ok_or_else(|| Error::unknown(what, name, known))
}

fn taken(what: &str, name: &str) -> Error {
    Error::invalid(format!("two {what}s are named {name:?}"), "give each a name of its own")
}

impl Rig {
    /// Names a moment of a clip, in seconds after its first key. Its controller's owner hears each
    /// time that it is reached, in either direction.
    ///
    /// # Errors
    /// If the clip is not this rig's, or the time is outside it.
    pub fn add_marker(&mut self, clip: ClipId, name: &str, time: f64) -> Result<MarkerId> {
        let (time, id) = (self.time_in(clip, time)?, self.marker_id(name));
        let markers = &mut self.extras.markers[clip.index()];
        markers.insert(markers.partition_point(|marker| marker.0 <= time), (time, id));
        Ok(id)
    }

    /// Names a stretch of a clip, such as the part of a swing that hurts, in seconds after its first
    /// key. Its controller's owner hears it open, and hears it close even if the clip is interrupted.
    /// Markers and windows share their names.
    ///
    /// # Errors
    /// If the clip is not this rig's, a time is outside it, or the window does not end after it begins.
    pub fn add_window(&mut self, clip: ClipId, name: &str, from: f64, to: f64) -> Result<MarkerId> {
        let (from, to) = (self.time_in(clip, from)?, self.time_in(clip, to)?);
        if to - from < 1e-6 {
            let cause = format!("the window is from {from} to {to} s");
            return Err(Error::invalid(cause, "give the earlier time first, or make it a marker"));
        }
        let marker = self.marker_id(name);
        let windows = &mut self.extras.windows;
        let place = windows.partition_point(|span| span.clip <= clip);
        windows.insert(place, WindowSpan { clip, marker, from, to });
        Ok(marker)
    }

    fn time_in(&self, clip: ClipId, time: f64) -> Result<f64> {
        // A length that is read off to the millisecond may be a little over.
        let duration = self.clip(clip)?.duration();
        Ok(check::in_range("time", time, 0.0..=(duration * 1e3).ceil() / 1e3)?.min(duration))
    }

    fn marker_id(&mut self, name: &str) -> MarkerId {
        self.find_marker(name).unwrap_or_else(|_| {
            self.extras.marker_names.push(name.to_owned());
            MarkerId(self.extras.marker_names.len() as u32 - 1)
        })
    }

    /// The markers and windows of that name.
    ///
    /// # Errors
    /// If there are none; the error suggests the nearest name.
    pub fn find_marker(&self, name: &str) -> Result<MarkerId> {
        let names = self.extras.marker_names.iter().map(String::as_str);
        find("marker", name, names).map(|index| MarkerId(index as u32))
    }

    /// A marker's name, if it is this rig's.
    pub fn marker_name(&self, marker: MarkerId) -> Option<&str> {
        self.extras.marker_names.get(marker.0 as usize).map(String::as_str)
    }

    /// Adds a layer over those that it has.
    ///
    /// # Errors
    /// If its name is taken, an id is not this rig's, a weight is out of range, or there are 32.
    pub fn add_layer(&mut self, mut layer: Layer) -> Result<LayerId> {
        layer.prepare(self.skeleton(), |clip| {
            let mut pose = LocalPose::default();
            self.clip(clip)?;
            self.sample(clip, RootMotion::Strip, 0.0, &mut pose);
            Ok(pose)
        })?;
        if self.find_layer(layer.name()).is_ok() {
            return Err(taken("layer", layer.name()));
        }
        if self.extras.layers.len() == MAX_LAYERS {
            let cause = format!("the rig has {MAX_LAYERS} layers already");
            return Err(Error::new(ErrorKind::TooLarge, cause, "let clips share a layer"));
        }
        self.extras.layers.push(layer);
        Ok(LayerId(self.extras.layers.len() as u8))
    }

    /// The layer of that name. The base layer's is `base`.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_layer(&self, name: &str) -> Result<LayerId> {
        let names = std::iter::once("base").chain(self.layers().iter().map(Layer::name));
        find("layer", name, names).map(|index| LayerId(index as u8))
    }

    /// Adds a blend space.
    ///
    /// # Errors
    /// If its name is taken, it has no clips or over 64, a clip is not this rig's, or two are at
    /// one position.
    pub fn add_blend_space(&mut self, name: &str, space: BlendSpace) -> Result<BlendSpaceId> {
        if self.find_blend_space(name).is_ok() {
            return Err(taken("blend space", name));
        }
        let id = self.add_unnamed_blend_space(space)?;
        self.extras.spaces[id.0 as usize].0 = Some(name.to_owned());
        Ok(id)
    }

    pub(crate) fn add_unnamed_blend_space(
        &mut self,
        mut space: BlendSpace,
    ) -> Result<BlendSpaceId> {
        space.prepare(&self.anatomy().feet, |clip| Ok((self.clip(clip)?, self.gait(clip))))?;
        self.extras.spaces.push((None, space));
        Ok(BlendSpaceId(self.extras.spaces.len() as u32 - 1))
    }

    /// The blend space of that name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_blend_space(&self, name: &str) -> Result<BlendSpaceId> {
        let names = || self.extras.spaces.iter().map(|space| space.0.as_deref());
        let found =
            names().position(|other| other == Some(name)).map(|index| BlendSpaceId(index as u32));
        found.ok_or_else(|| Error::unknown("blend space", name, names().flatten()))
    }

    /// Says what becomes of a clip's root motion, unless a [`Play`] says otherwise. Until then it
    /// is kept. If none was found in the clip, it is now taken from the hips.
    ///
    /// # Errors
    /// If the clip is not this rig's.
    pub fn set_root_motion(&mut self, clip: ClipId, how: RootMotion) -> Result<()> {
        self.clip(clip)?;
        self.extras.root_motions[clip.index()] = how;
        if how != RootMotion::Keep {
            self.force_root_track(clip);
        }
        Ok(())
    }

    /// Of what a game can set in code without changing any name.
    pub(crate) fn tuning_hash(&self) -> u64 {
        let Extras { marker_names: _, markers, windows, root_motions, layers, spaces } =
            &self.extras;
        let named = spaces.iter().filter(|space| space.0.is_some());
        (layers.iter().map(Layer::tuning_hash))
            .chain(named.map(|space| space.1.tuning_hash()))
            .fold(Digest::default().value(&(markers, windows, root_motions)), Digest::word)
            .finish()
    }

    pub(crate) fn root_motion(&self, clip: ClipId) -> RootMotion {
        self.extras.root_motions[clip.index()]
    }

    pub(crate) fn markers(&self, clip: ClipId) -> &[(f64, MarkerId)] {
        &self.extras.markers[clip.index()]
    }

    #[inline]
    pub(crate) fn has_windows(&self) -> bool {
        !self.extras.windows.is_empty()
    }

    #[inline]
    pub(crate) fn windows(&self, clip: ClipId) -> impl Iterator<Item = &WindowSpan> {
        let all = &self.extras.windows;
        let first = all.partition_point(|span| span.clip < clip);
        all[first..].iter().take_while(move |span| span.clip == clip)
    }

    pub(crate) fn is_window(&self, marker: MarkerId) -> bool {
        self.extras.windows.iter().any(|span| span.marker == marker)
    }

    pub(crate) fn layers(&self) -> &[Layer] {
        &self.extras.layers
    }

    pub(crate) fn space(&self, id: BlendSpaceId) -> &BlendSpace {
        &self.extras.spaces[id.0 as usize].1
    }

    pub(crate) fn has_space(&self, id: BlendSpaceId) -> bool {
        (id.0 as usize) < self.extras.spaces.len()
    }

    pub(crate) fn check_layer(&self, layer: LayerId) -> Result<()> {
        if layer.index() <= self.layers().len() { Ok(()) } else { Err(foreign("layer")) }
    }

    pub(crate) fn check_play(&self, play: &Play) -> Result<()> {
        self.check_layer(play.layer)?;
        match play.source {
            Source::Clip(clip) => self.clip(clip).map(drop),
            Source::Space(id) if !self.has_space(id) => Err(foreign("blend space")),
            Source::Space(_) | Source::Nothing => Ok(()),
        }
    }

    /// Whether a play has any root motion to use.
    pub(crate) fn may_travel(&self, play: &Play) -> bool {
        let travels = |clip: ClipId| {
            self.root_track(clip).is_some()
                && play.root_motion.unwrap_or(self.root_motion(clip)).is_used()
        };
        match play.source {
            _ if play.layer != LayerId::BASE => false,
            Source::Clip(clip) => travels(clip),
            Source::Space(id) => self.space(id).points.iter().any(|point| travels(point.clip)),
            Source::Nothing => false,
        }
    }
}

impl Clip {
    /// Of the keys that it was first made from, so it outlasts retargeting and compression.
    pub(crate) fn keys_hash(&self) -> u64 {
        self.keys_hash
    }
}

impl Rig {
    /// By [`MarkerId`](crate::animation::MarkerId).
    pub(crate) fn marker_names(&self) -> &[String] {
        &self.extras.marker_names
    }

    /// By [`BlendSpaceId`](crate::animation::BlendSpaceId). Those of locomotion have none.
    pub(crate) fn space_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.extras.spaces.iter().map(|space| space.0.as_deref())
    }

    /// Of the skin's vertices. Which rigid parts are props is a guess, so none counts.
    pub(crate) fn skin_hash(&self) -> u64 {
        let mut digest = Digest::default();
        for part in self.mesh().parts().iter().filter(|part| !part.is_beside_skin) {
            for vertex in &part.vertices {
                digest = digest.floats(&vertex.position.to_array());
            }
        }
        digest.finish()
    }
}
