//! What a game has added to a rig.

use crate::animation::{BlendSpace, Layer, MarkerId, RootMotion};

#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    pub marker_names: Vec<String>,
    /// By [`ClipId::index`], and in the order of time.
    pub markers: Vec<Vec<(f64, MarkerId)>>,
    pub root_motions: Vec<RootMotion>,
    pub layers: Vec<Layer>,
    pub spaces: Vec<(Option<String>, BlendSpace)>,
}

impl Extras {
    pub fn make_room(&mut self, clips: usize) {
        self.markers.resize(clips, Vec::new());
        self.root_motions.resize(clips, RootMotion::Keep);
    }
}
