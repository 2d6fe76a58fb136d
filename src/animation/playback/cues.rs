//! Markers, footsteps and loop ends: the moments of a playback that its owner hears of.

use super::instance::Playback;
use super::play::Source;
use crate::animation::clip::MarkerId;
use crate::animation::{JointId, Rig};

/// In a clip's own time: a cue this near is here.
pub(super) const HERE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    Marker(MarkerId),
    Footstep(JointId),
    LoopEnd,
    /// It only has time stop there.
    WindowEdge,
}

/// Where a cue is, from the present of the clock that it is on.
#[derive(Clone, Copy)]
struct Spot {
    /// Positive in the direction of play, and less than a period either way.
    ahead: f64,
    /// Infinite for a one-shot.
    period: f64,
    /// How fast that clock runs; positive.
    rate: f64,
    /// Orders cues that coincide across the end of a loop: before it, at it, after it.
    rank: i8,
}

impl Playback {
    #[inline]
    fn for_each_cue(&self, rig: &Rig, mut visit: impl FnMut(Cue, Spot)) {
        let mut at = |cue: Cue, when: f64, [now, length, rate]: [f64; 3]| {
            if rate == 0.0 || self.looping && length <= HERE {
                return;
            }
            let is_late = (when > length / 2.0) == (rate > 0.0);
            let spot = Spot {
                ahead: (when - now) * rate.signum(),
                period: if self.looping && !self.is_take { length } else { f64::INFINITY },
                rate: rate.abs(),
                rank: if cue == Cue::LoopEnd { 0 } else { 1 - 2 * i8::from(is_late) },
            };
            visit(cue, spot);
        };
        let Some(part) = self.heaviest(rig) else { return };
        let own = [self.time, self.duration, self.rate()];
        let clip = [part.time, rig[part.clip].duration(), part.rate * self.speed];
        for &(time, marker) in rig.markers(part.clip) {
            at(Cue::Marker(marker), time, clip);
        }
        for span in rig.windows(part.clip) {
            at(Cue::WindowEdge, span.from, clip);
            at(Cue::WindowEdge, span.to, clip);
        }
        if let Some(take) = self.take(rig) {
            // Those beside the present are enough, of its hundreds.
            for plant in (0..2).flat_map(|side| take.plants_around(side, self.time)).flatten() {
                at(Cue::Footstep(plant.foot), plant.start, own);
            }
            return;
        }
        if let Source::Space(space) = self.source {
            let footfalls = self.blend.footfalls(rig.space(space));
            for (foot, phase) in rig.anatomy().feet.iter().zip(footfalls) {
                phase.inspect(|&phase| at(Cue::Footstep(foot.ankle), phase.into(), own));
            }
        } else {
            for plant in rig.gait(part.clip).iter().flat_map(|gait| gait.plants()) {
                at(Cue::Footstep(plant.foot), plant.start, clip);
            }
        }
        if self.looping {
            at(Cue::LoopEnd, 0.0, own);
        }
    }

    /// Seconds until its next cue; infinite if there is none.
    #[inline]
    pub(super) fn seconds_to_cue(&self, rig: &Rig) -> f64 {
        let mut seconds = f64::INFINITY;
        self.for_each_cue(rig, |cue, spot| {
            let ahead = if !spot.is_here() {
                if spot.ahead < 0.0 { spot.ahead + spot.period } else { spot.ahead }
            } else if self.is_fresh && cue != Cue::LoopEnd {
                0.0
            } else {
                spot.period
            };
            seconds = seconds.min(ahead / spot.rate);
        });
        seconds + self.delay()
    }

    /// Gives the cues of the present moment, in order. A loop that `starts` has not come round.
    pub(super) fn give_cues(&mut self, rig: &Rig, starts: bool, mut give: impl FnMut(Cue)) {
        for rank in -1..=1 {
            self.for_each_cue(rig, |cue, spot| {
                if spot.rank == rank && spot.is_here() && !(starts && cue == Cue::LoopEnd) {
                    give(cue);
                }
            });
        }
        self.is_fresh = false;
    }
}

impl Spot {
    fn is_here(&self) -> bool {
        self.ahead.abs() <= HERE || self.period - self.ahead.abs() <= HERE
    }
}
