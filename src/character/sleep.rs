//! A character that stands still does less, in two stages.
//!
//! It *rests* by a rule of its state: its body is asked the same in every tick, and its feet stay as
//! they are. Once a tick of that has changed nothing but its clocks, it *sleeps*: the same tick in the
//! same level would change nothing again, and is skipped. So sleep changes no result.

use glam::{DVec2, DVec3};

use super::Character;
use super::def::silhouette::Silhouette;
use crate::animation::ClipId;
use crate::body::motor::Velocity;
use crate::body::motor::sweeper::Place;
use crate::collision::{Movers, Revision};

/// What must be as it was, for a character to sleep on. An order from the game wakes it too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sleep {
    revision: Revision,
    dt: f64,
    clip: ClipId,
    place: Place,
}

impl Character {
    /// The clip that it rests in, if it does.
    #[inline]
    pub(crate) fn resting_clip(&self) -> Option<(ClipId, &Silhouette)> {
        let Self { def, input, animator, posture, body, gear, .. } = self;
        if input.velocity() != DVec2::ZERO || body.motor.velocity != Velocity::default() {
            return None;
        }
        let (clip, _, silhouette) = posture.lone_clip(&def.0, animator, input.look.is_some())?;
        let is_idle = animator.locomotion.shows_gaits()
            && animator.action.is_none()
            && animator.locomotion.duck.is_none()
            && animator.controller.travel_share() == 0.0;
        let stands = body.is_grounded()
            && body.mode_pose().is_none()
            && body.stance() == input.stance()
            && posture.turned == 0.0
            && !self.is_long();
        let is_pressed = input.jump || input.release_jump || input.drop;
        let reaches = gear.as_ref().is_some_and(|gear| gear.hands.iter().any(Option::is_some));
        let rests = silhouette.is_calm && is_idle && stands && !is_pressed && !reaches;
        rests.then_some((clip, silhouette))
    }

    /// Whether it has rested for so long that this tick may change nothing. A move of the game's own
    /// may look at anything, and so is asked in every tick. Motion matching has a clock of its own.
    #[inline]
    pub(crate) fn is_drowsy(&self) -> bool {
        let def = &self.def.0;
        self.drawn.is_settled(def) && def.identity.own_moves.is_empty() && def.capture.is_none()
    }

    /// After a tick that has changed nothing of its body.
    pub(crate) fn fall_asleep(
        &mut self,
        clip: ClipId,
        revision: Revision,
        movers: &Movers,
        dt: f64,
    ) {
        let may_sleep = self.is_drowsy() && !self.is_near(movers);
        self.sleep =
            may_sleep.then_some(Sleep { revision, dt, clip, place: self.body.motor.place });
    }

    #[inline]
    pub(crate) fn wake(&mut self) {
        self.sleep = None;
    }

    #[inline]
    pub(crate) fn wake_if_disturbed(
        &mut self,
        revision: Option<Revision>,
        movers: &Movers,
        dt: f64,
    ) {
        let Some(sleep) = &self.sleep else { return };
        let is_same = revision == Some(sleep.revision) && dt == sleep.dt;
        if !is_same || self.body.motor.place != sleep.place || self.is_near(movers) {
            self.wake();
        }
    }

    #[inline]
    fn is_near(&self, movers: &Movers) -> bool {
        let mut is_near = false;
        if !movers.is_empty()
            && let Some(region) = self.body.motor.neighbourhood
        {
            // One who is low looks for its roof, up to its full height.
            movers.search(&region.swept(DVec3::Y * self.def.0.tallest), |_, _| is_near = true);
        }
        is_near
    }

    /// All of a sleeper's tick that follows its animation. Returns false if it is awake.
    #[inline]
    pub(crate) fn sleep_on(&mut self, dt: f64) -> bool {
        let Self { def, animator, posture, sleep: Some(sleep), .. } = self else { return false };
        let playing = posture.lone_clip(&def.0, animator, false).filter(|it| it.0 == sleep.clip);
        let Some((_, time, silhouette)) = playing.filter(|_| animator.action.is_none()) else {
            return false;
        };
        posture.look_up_outline(silhouette, time);
        animator.machine.after_step(&def.0.graph, &[], dt);
        true
    }
}
