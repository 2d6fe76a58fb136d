//! Motion matching: locomotion that plays whichever frame of capture best suits what the body does.
//!
//! ```text
//! at load:   Takes ──> performance ──> sift ──> bake ──> Capture (takes, features, coverage)
//! each tick: wish, level ──> path ──> search ──> switch, or the character's own gaits
//! ```
//!
//! Lengths in `performance`, `sift`, `features` and `coverage` are metres of a 1.8 m person.

mod bake;
pub(crate) mod capture;
mod coverage;
mod features;
mod matcher;
mod path;
mod performance;
mod performer;
mod question;
mod search;
mod series;
mod sift;
mod takes;

use std::sync::Arc;

use self::capture::Capture;
use super::def::measure::{ClipFacts, FeetPolicy};
use super::{Character, CharacterDef};
use crate::Result;
use crate::animation::{Clip, ClipId};

pub use coverage::Coverage;
pub(crate) use matcher::Matcher;
#[doc(hidden)]
pub use question::SearchProbe;
pub use takes::Takes;

/// The capture that a character shows, from [`Character::take`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayingTake<'a> {
    /// The name of its clip in its file.
    pub name: &'a str,
    /// Seconds after that clip's first key.
    pub time: f64,
    /// It is played with left and right exchanged.
    pub is_mirrored: bool,
}

impl CharacterDef {
    /// The same kind, whose locomotion is matched from capture wherever that has something near its
    /// wish. This is `motion_matching` in a character file, and replaces any earlier takes.
    ///
    /// # Errors
    /// If it or a performer is no humanoid, the takes have no usable travel, or they are over four
    /// hours long.
    pub fn with_motion_matching(self, takes: &[Takes]) -> Result<Self> {
        let capture = Capture::new(&self.0, takes)?;
        self.with_capture(Arc::new(capture))
    }

    /// The `capture` must [suit](Capture::suits) it.
    pub(crate) fn with_capture(self, capture: Arc<Capture>) -> Result<Self> {
        let mut def = Arc::unwrap_or_clone(self.0);
        let rig = Arc::make_mut(&mut def.rig);
        rig.drop_takes();
        def.first_take = rig.clips().len();
        def.clips.truncate(def.first_take);
        let mut clips = Vec::new();
        for baked in &capture.takes {
            let take = baked.take.clone();
            clips.push(Clip::of_take(baked.clip_name.clone(), baked.hash, rig.skeleton(), take));
            def.clips.push(ClipFacts {
                feet: FeetPolicy::Free,
                height: baked.height,
                ..ClipFacts::default()
            });
        }
        rig.push_takes(clips)?;
        if let Some(replaced) = &def.capture {
            def.notes.retain(|note| !replaced.notes.contains(note));
        }
        def.notes.extend_from_slice(&capture.notes);
        def.capture = Some(capture);
        def.identity.forget_table();
        Ok(Self(Arc::new(def)))
    }

    /// Whether a clip is one of the takes that its motion is matched from, or the mirror of one.
    pub fn is_take(&self, clip: ClipId) -> bool {
        self.rig().clip(clip).is_ok_and(|clip| clip.take().is_some())
    }

    /// The steady motions that its takes have. For any other it plays its own gaits.
    pub fn coverage(&self) -> Vec<Coverage> {
        self.0.capture.iter().flat_map(|capture| capture.speeds.list(capture.size)).collect()
    }
}

impl Character {
    /// The capture that it shows, unless it plays its own gaits or another clip.
    pub fn take(&self) -> Option<PlayingTake<'_>> {
        let (take, _, time) = self.animator.controller.take()?;
        Some(PlayingTake { name: &take.name, time, is_mirrored: take.is_mirrored })
    }
}
