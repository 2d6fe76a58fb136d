//! A character's choice, in each tick, between going on with its take, another frame, and its own gaits.

use glam::{DVec2, Vec2};

use super::path::Intent;
use super::search::FrameId;
use crate::animation::{ClipId, Easing, LayerId, Play, Pose, TAKE_RATE, Transition};
use crate::base::math::{OnGrid, catch_up, yaw_of};
use crate::character::Character;
use crate::collision::Geometry;

/// Seconds between searches; and for which its wish must be covered again, once its own gaits have taken over.
const INTERVAL: f32 = 0.15;
const RESPITE: f32 = 0.4;
/// Seconds in which a switch dies away.
const SWITCH_TIME: f64 = 0.38;
/// In m/s, for a 1.8 m person: a change of wish that does not wait for the next search.
const NEW_WISH: f64 = 0.4;
/// Radians a second: a wish that turns faster has jumped, and is not going round a bend.
const FASTEST_BEND: f64 = 6.0;
/// Seconds in which a bend is felt, and in which the pace follows the body.
const BEND_LAG: f64 = 0.15;
const PACE_LAG: f64 = 0.1;
/// The least and greatest speed of the body, as shares of the take's, that pace and stride make up.
const HURRY: [f64; 2] = [0.85, 1.3];
/// In m/s, for a 1.8 m person: what is added to both, so that a shuffle is not hurried.
const SHUFFLE: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Matcher {
    /// Seconds until its next search.
    pub wait: f32,
    /// Its wished velocity in the last tick, and the radians a second at which that has lately turned.
    pub wish: Vec2,
    pub turning: f32,
}

impl Matcher {
    /// Returns whether the `wish` has changed by more than a `jump`.
    fn follow(&mut self, wish: DVec2, jump: f64, dt: f64) -> bool {
        let last = std::mem::replace(&mut self.wish, wish.as_vec2()).as_dvec2();
        let wish = self.wish.as_dvec2();
        self.wait = (self.wait - dt as f32).max(0.0);
        let has_jumped = last.distance(wish) > jump;
        if has_jumped || wish == DVec2::ZERO {
            self.turning = 0.0;
        } else if last != wish || self.turning != 0.0 {
            let rate = yaw_of(DVec2::new(wish.perp_dot(last), wish.dot(last))) / dt;
            let rate = if rate.abs() < FASTEST_BEND { rate as f32 } else { 0.0 };
            self.turning += (rate - self.turning) * catch_up(BEND_LAG, dt) as f32;
            self.turning = if self.turning.abs() < 0.01 { 0.0 } else { self.turning };
        }
        has_jumped
    }
}

impl Character {
    /// Lets its capture take the place of the gaits that locomotion has chosen. `pose` is a buffer.
    pub(crate) fn match_motion<S: Geometry>(
        &mut self,
        scenery: impl FnOnce(&Self) -> S,
        pose: &mut Pose,
        dt: f64,
    ) {
        let Some(capture) = self.def.0.capture.as_deref().filter(|_| dt > 0.0) else { return };
        let wish = self.animator.wished_velocity(&self.input);
        let has_new_wish = self.animator.matcher.follow(wish, NEW_WISH * capture.size, dt);
        if !self.animator.locomotion.shows_gaits() {
            return;
        }
        let shown = self.shown_frame();
        let Some(intent) = Intent::of(self, capture) else {
            self.animator.matcher.wait = RESPITE;
            return self.leave_take();
        };
        let must_leave = shown.is_some_and(|id| !capture.can_go_on(id, intent.stance));
        let is_due = self.animator.matcher.wait == 0.0 || has_new_wish && shown.is_some();
        if must_leave || is_due && self.animator.controller.can_switch() {
            let found = self.search(capture, &intent, &scenery(self), pose);
            self.animator.matcher.wait = INTERVAL;
            match found {
                Some(id) if Some(id) == shown => {}
                Some(id) => self.switch_to(id),
                None => return self.leave_take(),
            }
        } else if is_due {
            self.animator.matcher.wait = 0.0;
        }
        self.animator.locomotion.twist = intent.cover.twist;
        self.pace_take(dt);
    }

    /// One that has just been made stands as its performer does.
    pub(crate) fn start_in_a_take(&mut self) {
        let Some(capture) = &self.def.0.capture else { return };
        if let Some(id) = capture.calmest.filter(|_| self.animator.locomotion.shows_gaits()) {
            self.play_frame(id, 0.0, 1.0, Transition::CUT);
        }
    }

    pub(super) fn shown_frame(&self) -> Option<FrameId> {
        let (take, clip, time) = self.animator.controller.take()?;
        Some(FrameId {
            take: (clip.index() - self.def.0.first_take) as u16,
            frame: take.frame_at(time) as u32,
        })
    }

    fn switch_to(&mut self, id: FrameId) {
        match self.animator.controller.take() {
            Some((take, _, time)) => {
                let past = (time * TAKE_RATE - take.frame_at(time) as f64).clamp(-0.49, 0.49);
                let speed = self.animator.controller.speed();
                self.play_frame(
                    id,
                    past,
                    speed,
                    Transition::inertial(SWITCH_TIME * self.def.0.pace.min(1.5)),
                );
            }
            None => {
                let seconds = self.def.0.blend_time.max(self.animator.controller.fade_left());
                self.play_frame(id, 0.0, 1.0, Transition::blend(seconds).eased(Easing::InOut));
            }
        }
    }

    /// It starts a share of a frame `past` that one.
    fn play_frame(&mut self, id: FrameId, past: f64, speed: f64, transition: Transition) {
        let clip = ClipId::new(self.def.0.first_take + usize::from(id.take));
        let time = ((f64::from(id.frame) + past) / TAKE_RATE).max(0.0);
        let play = Play::looped(clip).starting_at(time).speed(speed);
        let play = self.animator.controller.play_checked(play, transition);
        if let Some(playing) = &mut self.animator.locomotion.playing {
            playing.1 = play;
        }
    }

    /// Its own gaits take over, in step with the take.
    fn leave_take(&mut self) {
        let Some((take, _, time)) = self.animator.controller.take() else { return };
        let step = take.step_at(time).filter(|_| take.motion_at(time).is_stepping);
        self.animator.locomotion.playing = None;
        self.animator.matcher.wait = RESPITE;
        self.resume_animation();
        if let Some((foot, share)) = step {
            self.animator.controller.fall_in_step(foot, share);
        }
    }

    /// The take's pace makes up half of what its speed lacks of the body's, and its stride the rest.
    fn pace_take(&mut self, dt: f64) {
        let Self { def, animator, body, .. } = self;
        let Some((take, _, time)) = animator.controller.take() else { return };
        let (speed, shuffle) = (body.motor.velocity.input.length(), SHUFFLE * def.0.scale);
        let captured = f64::from(take.motion_at(time).velocity.length());
        // One that has stopped finishes its steps in the take's own time.
        let hurry = if speed < shuffle { 1.0 } else { (speed + shuffle) / (captured + shuffle) };
        let (pace, now) = (hurry.clamp(HURRY[0], HURRY[1]).sqrt(), animator.controller.speed());
        let mut pace = now + (pace - now) * catch_up(PACE_LAG, dt);
        pace.round_to_grid();
        animator.controller.set_speed_checked(LayerId::BASE, pace);
    }
}
