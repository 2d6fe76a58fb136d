//! Ticks one character again, while the rest of its world stands aside.

use super::hitbox_index::HitboxIndex;
use super::tick::crowding::member;
use super::{CharacterId, World};
use crate::Result;
use crate::base::slots::{MoverId, Slots};
use crate::character::Character;
use crate::collision::{Crowd, Geometry, Member, Mover, Movers};

/// Metres from a character within which others are noted, as they may be in its way.
const NEAR: f64 = 5.0;

/// All but the level that one character met in a tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    /// As the tick began.
    pub movers: Slots<MoverId, Mover>,
    others: Vec<Member>,
}

/// The parts of a world that has only one character.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solo {
    characters: Slots<CharacterId, Character>,
    movers: Movers,
    crowd: Crowd,
    hitboxes: HitboxIndex,
}

impl<G: Geometry> World<G> {
    /// Notes what a character is about to meet, in the memory of an old note.
    pub(crate) fn note_surroundings(&self, id: CharacterId, surroundings: &mut Surroundings) {
        surroundings.movers.clone_from(&self.movers.all);
        surroundings.others.clear();
        let near = self[id].body.core().grown(NEAR);
        for (other, character) in self.characters() {
            if other != id && !character.filter.is_ghost() && near.overlaps(&character.body.core())
            {
                surroundings.others.push(member(other, character));
            }
        }
    }

    /// Gives `replay` this world with just a copy of `from` in it, as `id`. The real one is then
    /// corrected to where that has got to, unless there was an error. Nothing else changes.
    pub(crate) fn replay_alone(
        &mut self,
        solo: &mut Solo,
        id: CharacterId,
        from: &Character,
        replay: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        solo.characters.values.clear();
        solo.characters.values.insert(id, from.clone());
        self.swap(solo);
        let result = replay(self);
        self.swap(solo);
        if let (Ok(()), Some(replayed)) = (&result, solo.characters.get(id)) {
            self[id].correct_to(replayed);
            self.crowd.set(member(id, &self.characters[id]));
        }
        result
    }

    /// In such a replay, makes a `tick` among what it met.
    pub(crate) fn tick_among(
        &mut self,
        surroundings: &Surroundings,
        tick: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.movers.restore(&surroundings.movers);
        self.buffers.bystanders.clone_from(&surroundings.others);
        let result = tick(self);
        self.buffers.bystanders.clear();
        for other in &surroundings.others {
            self.crowd.remove(other.id);
        }
        result
    }

    fn swap(&mut self, solo: &mut Solo) {
        std::mem::swap(&mut self.characters, &mut solo.characters);
        std::mem::swap(&mut self.movers, &mut solo.movers);
        std::mem::swap(&mut self.crowd, &mut solo.crowd);
        std::mem::swap(&mut self.hitboxes, &mut solo.hitboxes);
    }
}
