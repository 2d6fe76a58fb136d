//! Keeps actions under the roof, and gives the core the height of one that lowers it.

use super::Animator;
use super::action::RunningAction;
use super::context::AnimatorContext;
use crate::animation::{ClipId, Play, RootMotion, Transition};
use crate::body::{Body, Stance};
use crate::character::Event;
use crate::character::def::Definition;
use crate::collision::Scene;

/// Metres, for a 1.8 m person, in which the core follows a pose.
const HEIGHT_STEP: f64 = 0.05;
/// Seconds ahead that it looks, so that it has risen before the pose does.
const FORESIGHT: f64 = 0.04;

impl Animator {
    #[inline]
    pub(super) fn measure_headroom(&mut self, def: &Definition, body: &Body, scenery: &Scene) {
        let is_low =
            !matches!(body.stance(), Stance::Stand | Stance::Hang) || body.motor.is_resized();
        self.headroom = is_low
            .then(|| body.headroom(scenery, def.tallest))
            .filter(|&headroom| headroom < def.tallest);
    }

    /// One that lowers the core is judged by its pose at a time, and any other by its tallest.
    pub(super) fn has_headroom(&self, def: &Definition, clip: ClipId, at: Option<f64>) -> bool {
        self.headroom.is_none_or(|headroom| match at {
            Some(time) => def.height_between(clip, time, time) <= headroom,
            None => def.clips[clip.index()].height <= headroom,
        })
    }

    /// Stops an action that has come under too low a roof, and says so.
    pub(super) fn stop_if_too_tall(&mut self, context: &mut AnimatorContext, dt: f64) {
        let Some(RunningAction { clip: Some(clip), forced: false, lowers_core, is_gait, .. }) =
            self.action
        else {
            return;
        };
        let time = self.controller.time();
        if self.has_headroom(context.def, clip, lowers_core.then_some(time + dt)) {
            return;
        }
        context.events.push(Event::ClipBlocked(clip));
        self.stop_action();
        if !is_gait && self.must_stay_low(context) {
            let still =
                Play::looped(clip).starting_at(time).speed(0.0).root_motion(RootMotion::Strip);
            self.controller.play_checked(still, Transition::CUT);
        }
    }

    /// Whether locomotion must wait to take over from an action: it has no room, and is taller.
    #[inline]
    pub(super) fn must_stay_low(&self, context: &AnimatorContext) -> bool {
        let Some(headroom) = self.headroom.filter(|_| self.locomotion.has_given_way()) else {
            return false;
        };
        let (def, time) = (context.def, self.controller.time());
        let due = def.gaits(context.body.stance()).map_or(0.0, |gaits| gaits.height);
        due > headroom
            && self.controller.clip().is_some_and(|clip| def.height_between(clip, time, time) < due)
    }

    /// The height for the core, while an action lowers that.
    #[inline]
    pub(super) fn core_height(&self, def: &Definition, body: &Body, dt: f64) -> Option<f64> {
        let clip = self.action.filter(|action| action.lowers_core)?.clip?;
        let time = self.controller.time();
        let own = def.height_between(clip, time, time + FORESIGHT.max(dt));
        // Until it has blended in, the pose is partly that of the stance.
        let before = body.settings().core(body.stance()).height.max(own);
        let height = before + (own - before) * self.controller.weight(clip);
        let step = HEIGHT_STEP * def.scale;
        Some((height / step).ceil() * step)
    }
}
