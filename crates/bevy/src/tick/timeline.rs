//! Where a thing that the game places once a frame is at each tick.
//!
//! A tick may come after no frame or after several, so to take the newest placement would give a
//! rider no speed in one tick and twice as much in another. The ticks replay the frames instead.

use std::collections::VecDeque;

use bevy::prelude::*;
use surefoot::collision::{Placement, Track};
use surefoot::glam::DVec3;

/// In seconds. Ticks that outrun the frames by more go on at the thing's velocity.
const MAX_DELAY: f64 = 0.05;
/// The share by which a replay is hurried when it is later than it need be, as after a slow start.
const HURRY: f64 = 0.002;

#[derive(Clone, Default)]
pub struct Timeline {
    /// Recent placements, each with its time. Those from the fixed loop are not kept.
    frames: VecDeque<(f64, Placement)>,
    /// From frame to frame.
    track: Track,
    /// Any other placement is one that was made since this last looked.
    seen: Placement,
    /// Seconds in the last frame, within the limits of the delay.
    frame_length: f64,
    /// Seconds by which the ticks are behind the frames. It is steady, or the speed would not be.
    delay: f64,
}

impl Timeline {
    /// Notes where the last frame left the thing. Call it before the fixed loop.
    pub fn record(&mut self, placement: Placement, time: &Time<Fixed>) {
        let now = (time.elapsed() + time.overstep()).as_secs_f64();
        let seconds = self.frames.back().map_or(0.0, |frame| (now - frame.0).max(0.0));
        self.frame_length = seconds.min(MAX_DELAY).max(time.timestep().as_secs_f64());
        if !self.is_moving() {
            self.delay = self.frame_length;
        }
        let is_valid = self.track.advance(placement, seconds, DVec3::ZERO, DVec3::ZERO).is_ok();
        if !is_valid || self.track.has_teleported() {
            self.frames.clear();
        }
        // While time stands still, only the newest counts.
        self.frames.retain(|frame| frame.0 < now);
        if is_valid {
            self.frames.push_back((now, placement));
        }
        while self.frames.len() > 2 && self.frames[1].0 <= now - self.delay {
            self.frames.pop_front();
        }
        self.seen = placement;
    }

    /// Notes where it is in the fixed loop. A thing that is moved there needs no replay.
    pub fn check(&mut self, placement: Placement) {
        if placement != self.seen {
            self.frames.clear();
        }
        self.seen = placement;
    }

    /// Notes that the engine, and not the game, has written this placement.
    #[cfg(feature = "avian")]
    pub fn accept(&mut self, placement: Placement) {
        self.seen = placement;
    }

    /// Where it is at the end of this tick. `None` if that is just where the game has it.
    pub fn replay(&mut self, time: &Time<impl Default>) -> Option<Placement> {
        if !self.is_moving() {
            return None;
        }
        if self.delay > self.frame_length {
            self.delay = self.frame_length.max(self.delay - HURRY * time.delta_secs_f64());
        }
        let when = time.elapsed_secs_f64() - self.delay;
        let next = self.frames.partition_point(|frame| frame.0 <= when);
        let (start, from) = self.frames[next.saturating_sub(1)];
        let Some(&(end, to)) = self.frames.get(next) else {
            return Some(self.track.motion()?.predicted_placement(when - start));
        };
        let share = if next == 0 { 0.0 } else { (when - start) / (end - start) };
        let translation = from.translation + (to.translation - from.translation) * share;
        let is_turning = from.rotation != to.rotation;
        let rotation =
            if is_turning { from.rotation.slerp(to.rotation, share) } else { from.rotation };
        Some(Placement::new(translation, rotation))
    }

    fn is_moving(&self) -> bool {
        self.frames.iter().any(|frame| frame.1 != self.frames[0].1)
    }
}
