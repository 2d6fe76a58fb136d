//! How a controller calls its owner back.

use super::controller::AnimationController;
use super::event::AnimationEvent;
use crate::Result;
use crate::base::check;

/// The owner of an [`AnimationController`], for the length of one
/// [`update`](AnimationController::update).
///
/// A closure with these arguments is one, and `()` is one that ignores everything.
pub trait AnimationControllerCallback {
    /// Called at the moment of the event: a clip that is started here gets the rest of the
    /// update's time.
    fn on_event(&mut self, controller: &mut AnimationController, event: AnimationEvent);
}

impl<F: FnMut(&mut AnimationController, AnimationEvent)> AnimationControllerCallback for F {
    fn on_event(&mut self, controller: &mut AnimationController, event: AnimationEvent) {
        self(controller, event);
    }
}

impl AnimationControllerCallback for () {
    fn on_event(&mut self, _: &mut AnimationController, _: AnimationEvent) {}
}

impl AnimationController {
    /// Advances by `dt` seconds, and calls `callback` for each event in order.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite. Or if the update has events at over 65,536 moments: it
    /// then stops at the last that it reported.
    pub fn update(
        &mut self,
        dt: f64,
        callback: &mut (impl AnimationControllerCallback + ?Sized),
    ) -> Result<()> {
        let mut update = self.begin_update(check::time_step(dt)?);
        while let Some(event) = self.next_event(&mut update) {
            callback.on_event(self, event);
        }
        update.result()
    }
}
