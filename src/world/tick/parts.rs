//! A world as the tick borrows it. It has no type parameter, so the tick is compiled only once.

use super::crowding::refile;
use super::job::JobBuffer;
use super::platforms::MoverBuffers;
use super::threads::Scratches;
use super::triggers::Triggers;
use crate::character::Character;
use crate::collision::{Crowd, Geometry, Movers};
use crate::slots::Slots;
use crate::world::CharacterId;

pub(in crate::world) struct WorldParts<'a> {
    pub level: &'a dyn Geometry,
    pub characters: &'a mut Slots<CharacterId, Character>,
    pub movers: &'a mut Movers,
    pub triggers: &'a Triggers,
    pub crowd: &'a mut Crowd,
    pub buffers: &'a mut Buffers,
}

/// Kept between ticks, so that they allocate nothing.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Buffers {
    pub movers: MoverBuffers,
    pub jobs: JobBuffer,
    pub scratches: Scratches,
}

impl WorldParts<'_> {
    /// Notes where each character is, before anything moves it.
    pub fn begin_tick(&mut self, dt: f64) {
        for (id, character) in self.characters.iter_mut() {
            character.previous.transform = character.transform();
            character.triggers.came_from = character.position();
            character.events.forget_published();
            character.crushes.age(dt);
            refile(self.crowd, self.movers, id, character);
        }
    }
}
