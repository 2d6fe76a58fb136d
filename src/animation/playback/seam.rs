//! An inertial switch from one frame of capture to another, which stores no joints.
//!
//! The difference between the two frames, and between their speeds, is added to the pose and dies
//! away. Both are in the rig, so a switch is a few numbers: it allocates nothing, and is small to send.

use arrayvec::ArrayVec;

use super::instance::{Playback, TIME_SLACK};
use super::play::{Easing, Source};
use crate::animation::clip::take::{Take, Term};
use crate::animation::{ClipId, LocalPose, Rig};

/// Switches that may be dying away at once.
pub(crate) const MAX_SEAMS: usize = 3;
/// Seconds: the furthest that the two sides are followed past the switch.
const MOMENTUM: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seam {
    /// The take that was left and the one that was entered, each with its time.
    pub sides: [(ClipId, f32); 2],
    /// That of both, then.
    pub speed: f32,
    /// Seconds since, and until nothing is left of it.
    pub age: f32,
    pub seconds: f32,
}

pub(crate) type Seams = ArrayVec<Seam, MAX_SEAMS>;

impl Seam {
    fn terms<'a>(&self, rig: &'a Rig) -> impl Iterator<Item = Term<'a>> {
        let weight = 1.0 - Easing::InOut.at((self.age / self.seconds).into()) as f32;
        // It starts at the full speed of time, so that no joint's velocity jumps.
        let played = self.speed * self.age * MOMENTUM / (MOMENTUM + self.age);
        let side = |((clip, time), weight): ((ClipId, f32), f32)| {
            Some(rig[clip].take()?.terms((time + played).into(), weight))
        };
        ArrayVec::<_, 2>::from_iter(self.sides.into_iter().zip([weight, -weight]).filter_map(side))
            .into_iter()
            .flatten()
    }
}

impl Playback {
    /// The take that it plays, if it is one.
    #[inline]
    pub fn take<'a>(&self, rig: &'a Rig) -> Option<&'a Take> {
        match self.source {
            Source::Clip(clip) if self.is_take => rig[clip].take(),
            _ => None,
        }
    }

    /// Becomes a `new` one, over so many `seconds`. Returns false unless both are takes, and it has
    /// room for one more switch.
    pub fn switch_to(&mut self, new: &Self, seconds: f64) -> bool {
        let (Source::Clip(from), Source::Clip(to)) = (self.source, new.source) else {
            return false;
        };
        if !self.is_take || !new.is_take || self.frozen || self.seams.is_full() {
            return false;
        }
        let sides = [(from, self.time as f32), (to, new.time as f32)];
        self.seams.push(Seam {
            sides,
            speed: self.speed as f32,
            age: 0.0,
            seconds: seconds as f32,
        });
        (self.id, self.source, self.speed) = (new.id, new.source, new.speed);
        (self.time, self.duration, self.looping) = (new.time, new.duration, new.looping);
        true
    }

    pub(super) fn age_seams(&mut self, dt: f64) {
        self.seams.retain(|seam| {
            seam.age += dt as f32;
            seam.age < seam.seconds - TIME_SLACK as f32
        });
    }

    pub(super) fn sample_take(&self, take: &Take, rig: &Rig, pose: &mut LocalPose) {
        let mut terms = ArrayVec::<Term, { 3 + 6 * MAX_SEAMS }>::new();
        terms.extend(take.terms(self.time, 1.0));
        for seam in &self.seams {
            terms.extend(seam.terms(rig));
        }
        take.layout.write(&terms, pose);
    }
}
