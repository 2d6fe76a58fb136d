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
/// The share of its time after which under 2% of a switch is left.
const SPENT: f32 = 0.92;

/// Every playback has room for some, so its numbers are kept short.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seam {
    /// The take that was left and the one that was entered, and their times.
    pub clips: [u16; 2],
    pub times: [f32; 2],
    /// The speed of both then, in thousandths.
    pub speed: i16,
    /// How long it lasts, and the seconds that it has.
    pub milliseconds: u16,
    pub age: f32,
}

pub(crate) type Seams = ArrayVec<Seam, MAX_SEAMS>;

impl Seam {
    pub fn seconds(&self) -> f32 {
        f32::from(self.milliseconds) / 1e3
    }

    pub fn sides(&self) -> [(ClipId, f32); 2] {
        [0, 1].map(|side| (ClipId::new(self.clips[side].into()), self.times[side]))
    }

    fn terms<'a>(&self, rig: &'a Rig) -> impl Iterator<Item = Term<'a>> {
        let weight = 1.0 - Easing::InOut.at((self.age / self.seconds()).into()) as f32;
        // It starts at the full speed of time, so that no joint's velocity jumps.
        let played = f32::from(self.speed) / 1e3 * self.age * MOMENTUM / (MOMENTUM + self.age);
        let side = |((clip, time), weight): ((ClipId, f32), f32)| {
            Some(rig[clip].take()?.terms((time + played).into(), weight))
        };
        ArrayVec::<_, 2>::from_iter(
            self.sides().into_iter().zip([weight, -weight]).filter_map(side),
        )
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
        // An onlooker's may last a moment longer than the server's did.
        if self.seams.is_full() && self.seams[0].age > SPENT * self.seams[0].seconds() {
            self.seams.remove(0);
        }
        if !self.is_take || !new.is_take || self.frozen || self.seams.is_full() {
            return false;
        }
        self.seams.push(Seam {
            clips: [from, to].map(|clip| clip.index() as u16),
            times: [self.time as f32, new.time as f32],
            speed: (self.speed * 1e3).round() as i16,
            milliseconds: (seconds * 1e3).round().max(1.0) as u16,
            age: 0.0,
        });
        (self.id, self.source, self.speed) = (new.id, new.source, new.speed);
        (self.time, self.duration, self.looping) = (new.time, new.duration, new.looping);
        true
    }

    pub(super) fn age_seams(&mut self, dt: f64) {
        self.seams.retain(|seam| {
            seam.age += dt as f32;
            seam.age < seam.seconds() - TIME_SLACK as f32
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
