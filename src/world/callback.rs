//! How a world calls its owner back.

use super::CharacterId;
use crate::animation::AnimationEvent;
use crate::character::Character;

/// The owner of a [`World`](super::World), for the length of one tick.
///
/// A closure with these arguments is one. Calls come on the caller's thread, in the order of ids.
pub trait WorldCallback {
    /// Called at the moment of the event. A clip that is played here takes precedence over
    /// locomotion, and gets the rest of the tick's time.
    fn on_animation(&mut self, id: CharacterId, character: &mut Character, event: AnimationEvent);
}

impl<F: FnMut(CharacterId, &mut Character, AnimationEvent)> WorldCallback for F {
    fn on_animation(&mut self, id: CharacterId, character: &mut Character, event: AnimationEvent) {
        self(id, character, event);
    }
}

impl WorldCallback for () {
    fn on_animation(&mut self, _: CharacterId, _: &mut Character, _: AnimationEvent) {}
}

/// A [`WorldCallback`] of any type.
pub(super) type Callback<'a> = dyn FnMut(CharacterId, &mut Character, AnimationEvent) + 'a;
