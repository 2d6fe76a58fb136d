//! What a controller tells its owner.

use serde::{Deserialize, Serialize};

use super::play::PlayId;
use super::windows::Window;
use crate::animation::clip::MarkerId;
use crate::animation::{ClipId, JointId, LayerId};

/// What a controller tells its owner. Every one-shot ends with exactly one `Finished` or
/// `Interrupted`. The others come from the newest play of each layer, and not from what fades out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AnimationEvent {
    /// A one-shot played to its end.
    #[non_exhaustive]
    Finished {
        /// The clip.
        clip: ClipId,
        /// What `play` returned for it.
        play: PlayId,
        /// The layer that it played on.
        layer: LayerId,
    },
    /// A one-shot was replaced before its end.
    #[non_exhaustive]
    Interrupted {
        /// The clip.
        clip: ClipId,
        /// What `play` returned for it.
        play: PlayId,
        /// The layer that it played on.
        layer: LayerId,
    },
    /// A [marker](crate::animation::Rig::add_marker) was reached.
    #[non_exhaustive]
    Marker {
        /// The clip that has it.
        clip: ClipId,
        /// What `play` returned for that.
        play: PlayId,
        /// The layer that it plays on.
        layer: LayerId,
        /// Its name.
        marker: MarkerId,
    },
    /// A loop came round.
    #[non_exhaustive]
    Looped {
        /// The clip, or the heaviest of a blend space.
        clip: ClipId,
        /// What `play` returned for it.
        play: PlayId,
        /// The layer that it plays on.
        layer: LayerId,
    },
    /// A foot of a [gait](crate::animation::Rig::gait) on the base layer came down.
    #[non_exhaustive]
    Footstep {
        /// The clip, or the heaviest of a blend space.
        clip: ClipId,
        /// What `play` returned for it.
        play: PlayId,
        /// The ankle.
        foot: JointId,
    },
    /// A play has come into a window.
    WindowOpened(Window),
    /// It has left that, or is about to end or be replaced. Each window that opens closes once.
    WindowClosed(Window),
}

impl AnimationEvent {
    /// The clip that it is about.
    pub fn clip(&self) -> ClipId {
        let (Self::Finished { clip, .. }
        | Self::Interrupted { clip, .. }
        | Self::Marker { clip, .. }
        | Self::Looped { clip, .. }
        | Self::Footstep { clip, .. }
        | Self::WindowOpened(Window { clip, .. })
        | Self::WindowClosed(Window { clip, .. })) = *self;
        clip
    }
}
