//! One play of a clip or a blend space, with its time and its fade.

use super::play::{Easing, Play, PlayId, Source, Style, Transition};
use super::seam::Seams;
use crate::animation::blending::blend::Blend;
use crate::animation::{BlendSpaceId, ClipId, LocalPose, Rig, RootMotion, Travel};

/// Seconds. Key times are `f32`, and tick lengths do not add up exactly; without this slack a
/// clip or fade that should end on a tick would end on the next.
pub(crate) const TIME_SLACK: f64 = 1e-6;
/// Bounds the cost of a pose, however often transitions interrupt each other.
pub(crate) const MAX_PLAYBACKS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Playback {
    pub id: PlayId,
    pub source: Source,
    pub looping: bool,
    pub root_motion: Option<RootMotion>,
    /// Seconds after the clip's first key, or the share of a blend space's cycle.
    pub time: f64,
    pub speed: f64,
    /// In the same unit.
    pub duration: f64,
    /// For a clip, only its pace of 1.
    pub blend: Blend,
    pub fade_seconds: f64,
    pub fade_left: f64,
    pub easing: Easing,
    /// The clip stays on its first frame until the fade is over.
    pub waits_for_fade: bool,
    /// A freeze holds it: neither its time nor its fade moves again.
    pub frozen: bool,
    /// The cues at the time that it starts from have not been given.
    pub is_fresh: bool,
    /// It has played out, and time has passed since.
    pub has_rested: bool,
    /// Its clip is a take, which does not come round; and what is left of its switches.
    pub is_take: bool,
    pub seams: Seams,
}

/// One clip of a playback.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub clip: ClipId,
    pub weight: f32,
    pub time: f64,
    /// Seconds of the clip in a second of play at speed 1.
    pub rate: f64,
}

impl Playback {
    pub fn new(rig: &Rig, id: PlayId, play: Play, transition: Transition) -> Self {
        let duration = play.clip().map_or(1.0, |clip| rig[clip].duration());
        let time = match play.start {
            Some(time) if play.looping && time > duration && duration > 0.0 => time % duration,
            Some(time) => time.min(duration),
            None if play.speed < 0.0 => duration,
            None => 0.0,
        };
        let blend = match play.source {
            Source::Space(space) => Blend::new(rig.space(space), play.position, time),
            Source::Clip(_) | Source::Nothing => Blend::of_clip(),
        };
        Self {
            id,
            source: play.source,
            looping: play.looping,
            root_motion: play.root_motion,
            time,
            speed: play.speed,
            duration,
            blend,
            fade_seconds: transition.seconds,
            fade_left: transition.seconds,
            easing: transition.easing,
            waits_for_fade: transition.style == Style::FreezeAndBlend,
            frozen: false,
            is_fresh: true,
            has_rested: false,
            is_take: play.clip().is_some_and(|clip| rig[clip].take().is_some()),
            seams: Seams::new(),
        }
    }

    /// Fits it to its blend space, whose points may have changed since a snapshot.
    pub fn retune(&mut self, rig: &Rig) {
        if let Source::Space(space) = self.source {
            self.blend.weigh(rig.space(space), self.time);
        }
    }

    pub fn may_travel(&self, rig: &Rig) -> bool {
        rig.may_travel(&Play {
            root_motion: self.root_motion,
            ..Play::of(self.source, self.looping)
        })
    }

    pub fn weight(&self) -> f64 {
        if self.fade_left > 0.0 {
            self.easing.at((1.0 - self.fade_left / self.fade_seconds).max(0.0))
        } else {
            1.0
        }
    }

    /// Seconds until its time starts to run.
    pub fn delay(&self) -> f64 {
        if self.waits_for_fade { self.fade_left } else { 0.0 }
    }

    /// How fast its time runs.
    pub fn rate(&self) -> f64 {
        self.speed * self.blend.pace
    }

    fn end_time(&self) -> f64 {
        if self.rate() < 0.0 { 0.0 } else { self.duration }
    }

    /// Seconds until it reaches its end, or a loop the end of its cycle.
    pub fn seconds_to_end(&self) -> f64 {
        let left = (self.end_time() - self.time).abs();
        // A blend space with no gait in its mix has no cycle to finish.
        let is_over = left == 0.0 || self.blend.pace == 0.0;
        self.delay() + if is_over { 0.0 } else { left / self.rate().abs() }
    }

    /// Leaves it exactly on its last frame, which rounding may have carried it short of or past.
    pub fn stop_at_end(&mut self) {
        let end = self.end_time();
        self.blend.count_laps(((self.time - end) / self.duration.max(1e-9)).round());
        self.time = end;
    }

    /// Whether it was moving until this moment, and moves no more.
    pub fn has_just_ended(&self) -> bool {
        !self.looping && !self.has_rested && self.time == self.end_time()
    }

    /// Seconds of play in the next `dt`.
    fn played(&self, dt: f64) -> f64 {
        match self.delay() {
            _ if self.frozen => 0.0,
            0.0 => dt * self.speed,
            delay => (dt - delay).max(0.0) * self.speed,
        }
    }

    /// A negative `dt` looks back, to find velocities.
    pub fn advance(&mut self, dt: f64) {
        if self.frozen {
            return;
        }
        let played = self.played(dt);
        let time = self.time + played * self.blend.pace;
        self.blend.clock += played;
        self.is_fresh &= played == 0.0;
        if (0.0..=self.duration).contains(&time) {
            self.time = time;
        } else if self.looping && self.duration > 0.0 && !self.is_take {
            self.blend.count_laps(time.div_euclid(self.duration));
            self.time = time.rem_euclid(self.duration);
        } else if !self.has_rested {
            self.time = time.clamp(0.0, self.duration);
            self.has_rested = dt > 0.0 && (time - self.time).abs() > TIME_SLACK * self.speed.abs();
        }
        if !self.seams.is_empty() {
            self.age_seams(dt);
        }
        if self.fade_left > 0.0 {
            self.fade_left =
                if dt + TIME_SLACK < self.fade_left { self.fade_left - dt } else { 0.0 };
        }
    }

    /// Visits its clips, heaviest first.
    #[inline]
    pub fn for_each_part(&self, rig: &Rig, mut visit: impl FnMut(Part)) {
        match self.source {
            Source::Space(space) => {
                self.blend.weights.iter().for_each(|&entry| visit(self.part_of(rig, space, entry)))
            }
            _ => self.heaviest(rig).into_iter().for_each(visit),
        }
    }

    #[inline]
    pub fn heaviest(&self, rig: &Rig) -> Option<Part> {
        match self.source {
            Source::Clip(clip) => Some(Part { clip, weight: 1.0, time: self.time, rate: 1.0 }),
            Source::Space(space) => Some(self.part_of(rig, space, *self.blend.weights.first()?)),
            Source::Nothing => None,
        }
    }

    #[inline]
    fn part_of(&self, rig: &Rig, space: BlendSpaceId, (index, weight): (u8, f32)) -> Part {
        let point = &rig.space(space).points[usize::from(index)];
        let (time, rate) = self.blend.time_of(rig, point, self.time);
        Part { clip: point.clip, weight, time, rate }
    }

    /// Its one clip, if it has only one and plays it as the rig is set to.
    #[inline]
    pub fn lone_part(&self, rig: &Rig) -> Option<Part> {
        if self.blend.weights.len() <= 1 && self.root_motion.is_none() {
            self.heaviest(rig)
        } else {
            None
        }
    }

    fn root_motion(&self, rig: &Rig, clip: ClipId) -> RootMotion {
        self.root_motion.unwrap_or(rig.root_motion(clip))
    }

    /// The travel that it uses in the next `dt`, and the share of it that uses any.
    pub fn travel(&self, rig: &Rig, dt: f64) -> (Travel, f64) {
        let (mut travel, mut share) = (Travel::default(), 0.0);
        self.for_each_part(rig, |Part { clip, weight, time, rate }| {
            let how = self.root_motion(rig, clip);
            if let Some(track) = rig.root_track(clip)
                && how.is_used()
            {
                let to = time + self.played(dt) * rate;
                let to = if self.looping { to } else { to.clamp(0.0, self.duration) };
                travel = travel.plus(track.between(time, to).as_used(how), weight.into());
                share += f64::from(weight);
            }
        });
        (travel, share)
    }

    /// This playback as it was a `share` of the way back to its `earlier` self. `None` if that was
    /// another, or had other clips.
    pub fn back_toward(&self, earlier: &Self, share: f64) -> Option<Self> {
        let weights = [&self.blend.weights, &earlier.blend.weights];
        if (self.id, self.source, weights[0].len())
            != (earlier.id, earlier.source, weights[1].len())
            || !earlier.seams.is_empty()
        {
            return None;
        }
        let mut between = self.clone();
        for (point, weight) in &mut between.blend.weights {
            let before = weights[1].iter().find(|entry| entry.0 == *point)?.1;
            *weight += (before - *weight) * share as f32;
        }
        // A loop has come the short way round.
        let mut played = self.time - earlier.time;
        if self.looping && played.abs() > self.duration / 2.0 {
            played -= self.duration.copysign(played);
        }
        between.blend.clock += (earlier.blend.clock - self.blend.clock) * share;
        between.time -= played * share;
        if self.looping && !(0.0..=self.duration).contains(&between.time) {
            let laps = 1f64.copysign(between.time);
            between.blend.count_laps(laps);
            between.time -= laps * self.duration;
        }
        Some(between)
    }

    /// Writes nothing if it is nothing.
    pub fn sample(&self, rig: &Rig, pose: &mut LocalPose, scratch: &mut LocalPose) {
        if let Some(take) = self.take(rig) {
            return self.sample_take(take, rig, pose);
        }
        let mut total = 0.0;
        self.for_each_part(rig, |Part { clip, weight, time, .. }| {
            let target = if total == 0.0 { &mut *pose } else { &mut *scratch };
            rig.sample(clip, self.root_motion(rig, clip), time, target);
            if total > 0.0 {
                pose.blend(scratch, weight / (total + weight));
            }
            total += weight;
        });
    }
}

/// There is mostly just one, so the others are kept out of its way: a crowd's tick is bound by
/// the memory that it spans.
#[derive(Debug, PartialEq)]
pub(crate) struct Playbacks {
    older: Vec<Playback>,
    newest: Option<Playback>,
}

impl Default for Playbacks {
    fn default() -> Self {
        // Room up front, so that an ordinary transition never allocates.
        Self { older: Vec::with_capacity(MAX_PLAYBACKS - 1), newest: None }
    }
}

/// By hand, so that keeping the last tick's allocates nothing.
impl Clone for Playbacks {
    fn clone(&self) -> Self {
        let mut playbacks = Self::default();
        playbacks.clone_from(self);
        playbacks
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.older.clear();
        if !other.older.is_empty() {
            self.older.extend_from_slice(&other.older);
        }
        self.newest.clone_from(&other.newest);
    }
}

impl Playbacks {
    pub fn len(&self) -> usize {
        self.older.len() + usize::from(self.newest.is_some())
    }

    pub fn is_full(&self) -> bool {
        self.len() >= MAX_PLAYBACKS
    }

    pub fn oldest(&self) -> Option<&Playback> {
        self.iter().next()
    }

    pub fn newest(&self) -> Option<&Playback> {
        self.newest.as_ref()
    }

    pub fn newest_mut(&mut self) -> Option<&mut Playback> {
        self.newest.as_mut()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Playback> {
        self.older.iter().chain(&self.newest)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Playback> {
        self.older.iter_mut().chain(&mut self.newest)
    }

    pub fn push(&mut self, playback: Playback) {
        self.older.extend(self.newest.replace(playback));
    }

    pub fn pop(&mut self) {
        self.newest = self.older.pop();
    }

    pub fn clear(&mut self) {
        self.older.clear();
        self.newest = None;
    }

    /// Takes out the oldest, if it is not the only one.
    pub fn take_oldest(&mut self) -> Option<Playback> {
        (!self.older.is_empty()).then(|| self.older.remove(0))
    }
}

impl FromIterator<Playback> for Playbacks {
    fn from_iter<I: IntoIterator<Item = Playback>>(all: I) -> Self {
        let mut playbacks = Self::default();
        for playback in all {
            playbacks.push(playback);
        }
        playbacks
    }
}
