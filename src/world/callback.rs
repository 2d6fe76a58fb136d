//! How a world calls its owner back.

use glam::DVec3;

use super::CharacterId;
use crate::Result;
use crate::animation::{AnimationEvent, Pose};
use crate::base::slots::Slots;
use crate::character::{Character, CharacterDef, Event};
use crate::collision::{CastOn, Geometry, Movers, Scene};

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

/// What a [listener](super::World::tick_with_events) has at hand as it hears an event.
pub struct EventContext<'a> {
    id: CharacterId,
    character: &'a mut Character,
    level: &'a dyn Geometry,
    movers: &'a Movers,
    queue: &'a mut Queue,
}

/// What is to be done when the tick is over.
#[derive(Default)]
pub(super) struct Queue {
    pub spawns: Vec<Character>,
    pub despawns: Vec<CharacterId>,
}

impl EventContext<'_> {
    /// Whose event it is.
    pub fn id(&self) -> CharacterId {
        self.id
    }

    /// That character, to read and to give orders to.
    pub fn character(&mut self) -> &mut Character {
        self.character
    }

    /// The level and its movers, to cast against. Masked objects stop a cast if they stop this character.
    pub fn scenery(&self) -> impl Geometry {
        let all = Scene::of(self.level).with_movers(self.movers, std::iter::empty());
        CastOn(all, self.character.filter.layers)
    }

    /// Makes a character that joins the world when the tick is over, and returns it to be set up.
    ///
    /// # Errors
    /// If the position is NaN or out of range.
    pub fn spawn(
        &mut self,
        def: &CharacterDef,
        position: impl Into<DVec3>,
    ) -> Result<&mut Character> {
        let index = self.queue.spawns.len();
        self.queue.spawns.push(Character::new(def, position.into(), &mut Pose::default())?);
        Ok(&mut self.queue.spawns[index])
    }

    /// Removes a character when the tick is over.
    pub fn despawn(&mut self, id: CharacterId) {
        self.queue.despawns.push(id);
    }
}

type HearsAll<'a> = dyn FnMut(&mut EventContext, Event) + 'a;

/// Whoever hears a tick's events.
#[derive(Default)]
pub(super) struct Listener<'a> {
    /// It hears only the animation.
    pub callback: Option<&'a mut dyn WorldCallback>,
    pub of_all: Option<&'a mut HearsAll<'a>>,
    pub queue: Queue,
}

impl Listener<'_> {
    pub fn call(
        &mut self,
        id: CharacterId,
        character: &mut Character,
        level: &dyn Geometry,
        movers: &Movers,
        event: Event,
    ) {
        if let (Some(callback), Event::Animation(event)) = (&mut self.callback, event) {
            callback.on_animation(id, character, event);
        }
        if let Some(listener) = &mut self.of_all {
            listener(
                &mut EventContext { id, character, level, movers, queue: &mut self.queue },
                event,
            );
        }
    }

    /// Once all have moved. Returns false if nobody listens, and so nobody was changed.
    pub fn hear_the_rest(
        &mut self,
        characters: &mut Slots<CharacterId, Character>,
        level: &dyn Geometry,
        movers: &Movers,
    ) -> bool {
        if self.of_all.is_none() {
            return false;
        }
        for (id, character) in characters.iter_mut() {
            let mut index = 0;
            while let Some(&event) = character.events().get(index) {
                index += 1;
                if !matches!(event, Event::Animation(_)) {
                    self.call(id, character, level, movers, event);
                }
            }
        }
        true
    }
}
