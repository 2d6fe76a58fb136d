//! Saves a world or a character in memory, and puts it back.

use super::tick::crowding::{is_intruding, member, refile, scenery};
use super::tick::triggers::Triggers;
use super::{CharacterId, World};
use crate::base::slots::{MoverId, Slots};
use crate::character::{Character, CharacterDef, TriggerOverlaps};
use crate::collision::{Geometry, Level, Mover, Owner, SKIN};
use crate::{Error, ErrorKind, Result};

/// A [`World`] at one moment: its characters, movers, triggers and level, and the ids to come.
///
/// It shares rigs and all of the level that has not been edited since, so it takes little more
/// room than its characters. [`to_bytes`](Self::to_bytes) stores it.
#[derive(Clone, Debug, Default)]
pub struct Snapshot<G = Level> {
    pub(crate) level: G,
    pub(crate) characters: Slots<CharacterId, Character>,
    pub(crate) movers: Slots<MoverId, Mover>,
    pub(crate) triggers: Triggers,
    pub(crate) notes: Vec<String>,
}

impl<G> Snapshot<G> {
    /// The same snapshot with another level. Give it `()` to keep a level that never changes out of
    /// its bytes, and that level again once they are read.
    pub fn with_level<H>(self, level: H) -> Snapshot<H> {
        let Self { characters, movers, triggers, notes, .. } = self;
        Snapshot { level, characters, movers, triggers, notes }
    }

    /// What [`from_bytes`](Self::from_bytes) could not carry over to today's definitions, or had to
    /// guess, as sentences for a person. There are none if nothing was lost.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl<G: Geometry + Clone> World<G> {
    /// All of its state. It clones the level, which is cheap for the built-in ones; put a large
    /// one of your own in an `Arc`.
    pub fn snapshot(&self) -> Snapshot<G> {
        Snapshot {
            level: self.level.clone(),
            characters: self.characters.clone(),
            movers: self.movers.all.clone(),
            triggers: self.triggers.clone(),
            notes: Vec::new(),
        }
    }

    /// [`snapshot`](Self::snapshot), in the memory of an old one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<G>) {
        let Snapshot { level, characters, movers, triggers, notes } = snapshot;
        notes.clear();
        level.clone_from(&self.level);
        characters.clone_from(&self.characters);
        movers.clone_from(&self.movers.all);
        triggers.clone_from(&self.triggers);
    }

    /// Becomes what it, or any other world, was at a snapshot. The same input then gives the same
    /// bits, events and ids again.
    pub fn restore(&mut self, snapshot: &Snapshot<G>) {
        let Snapshot { level, characters, movers, triggers, notes: _ } = snapshot;
        for id in self.characters.keys().filter(|&id| !characters.contains_key(id)) {
            self.crowd.remove(id);
            self.hitboxes.remove(id);
        }
        self.hitboxes.lend_all();
        self.level.clone_from(level);
        self.characters.clone_from(characters);
        self.movers.restore(movers);
        self.triggers.clone_from(triggers);
        for (id, character) in self.characters.iter() {
            refile(&mut self.crowd, &self.movers, id, character);
        }
    }
}

impl<G: Geometry> World<G> {
    /// Makes a character what it was when `saved` was cloned from it, its definition included. If
    /// another stands there now, it steps aside in the next tick.
    ///
    /// # Errors
    /// If the character is gone, or `saved` has another rig.
    pub fn restore_character(&mut self, id: CharacterId, saved: &Character) -> Result<()> {
        let Some(character) = self.characters.get_mut(id) else {
            let cure = "bring it back with `spawn_from`";
            return Err(Error::new(
                ErrorKind::UnknownName,
                "the world has no such character",
                cure,
            ));
        };
        check_same_ids(&saved.def, &character.def)?;
        character.clone_from(saved);
        self.admit(id);
        Ok(())
    }

    /// Adds a character as it was in any world, in mid-stride. It leaves the events of its last tick
    /// behind. In its first tick it enters the triggers that it is in, and steps aside if another
    /// stands there.
    pub fn spawn_from(&mut self, saved: &Character) -> CharacterId {
        let mut character = saved.clone();
        let core = saved.body.core().grown(2.0 * SKIN);
        let touches = |id| self.mover(id).is_some_and(|it| it.object().overlaps(&core));
        let reach = core.grown(core.size().y / 2.0);
        let is_in_reach =
            |id| self.mover(id).is_some_and(|it| it.object().bounds().overlaps(&reach));
        // In this world, the ids that it holds may be those of other things.
        character.events.forget_published();
        character.triggers = TriggerOverlaps::new(&[], saved.position());
        character.crushes.retain(touches);
        // Its mode ends when it finds that it holds nothing.
        character
            .body
            .motor
            .anchor
            .take_if(|owner| matches!(*owner, Owner::Mover(id) if !is_in_reach(id)));
        if matches!(character.body.motor.support(), Some(Owner::Mover(id)) if !touches(id)) {
            let scene = scenery(&self.level, &self.movers, &character);
            character.body.motor.find_support(&scene);
        }
        let id = self.characters.insert(character);
        self.admit(id);
        id
    }

    fn admit(&mut self, id: CharacterId) {
        let me = member(id, &self.characters[id]);
        self.crowd.set(me);
        self.hitboxes.lend(id, &self.characters);
        self.characters[id].wake();
        self.characters[id].body.motor.may_overlap_others |= is_intruding(&me, &self.crowd);
    }
}

/// The game holds ids of the character's clips and the like, which must go on meaning the same.
pub(crate) fn check_same_ids(saved: &CharacterDef, own: &CharacterDef) -> Result<()> {
    if std::sync::Arc::ptr_eq(&saved.0, &own.0) {
        return Ok(());
    }
    let (a, b) = (saved.table(), own.table());
    let part = if a.joints != b.joints {
        "another skeleton"
    } else if a.clips[..saved.0.given_clips] != b.clips[..own.0.given_clips] {
        "other clips"
    } else if (&a.layers, &a.markers, &a.states, &a.parameters)
        != (&b.layers, &b.markers, &b.states, &b.parameters)
    {
        "other layers, markers, states or parameters"
    } else {
        return Ok(());
    };
    let cure =
        "read it with `Character::from_bytes` and this one's definition, or use `spawn_from`";
    Err(Error::new(ErrorKind::OtherRig, format!("the saved character has {part}"), cure))
}
