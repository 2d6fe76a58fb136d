//! A world, and what a game can ask of it between ticks.

use std::ops::{Index, IndexMut};

use glam::DVec3;

use super::CharacterId;
use super::hitbox_index::HitboxIndex;
use super::tick::crowding::{member, room_for, scenery};
use super::tick::run::Buffers;
use super::tick::triggers::Triggers;
use crate::Result;
use crate::animation::AnimationEvent;
use crate::base::slots::{MoverId, Slots, TriggerId};
use crate::body::{Stance, Touch};
use crate::character::{Character, CharacterDef, Event, View};
use crate::collision::{
    Both, Crowd, Geometry, Level, Mover, Movers, NodeId, Owner, Placement, Solid, Trigger,
};

/// Characters, movers and triggers in a level. The level is the built-in [`Level`], or any [`Geometry`].
///
/// `world[id]` is a character; like a slice, it panics if there is none, which
/// [`character`](Self::character) does not.
#[derive(Clone, Debug, Default)]
pub struct World<G = Level> {
    pub(crate) level: G,
    pub(crate) characters: Slots<CharacterId, Character>,
    pub(crate) movers: Movers,
    pub(crate) triggers: Triggers,
    pub(crate) crowd: Crowd,
    /// It must be told of each change to `characters`.
    pub(super) hitboxes: HitboxIndex,
    pub(super) buffers: Buffers,
}

impl<G: Geometry> World<G> {
    /// A world with no characters yet.
    pub fn new(level: G) -> Self {
        let (characters, movers, triggers, crowd, hitboxes, buffers) = Default::default();
        Self { level, characters, movers, triggers, crowd, hitboxes, buffers }
    }

    /// Its level.
    pub fn level(&self) -> &G {
        &self.level
    }

    /// Its level, to edit. A character that an edit buries is depenetrated in the next tick.
    pub fn level_mut(&mut self) -> &mut G {
        &mut self.level
    }

    /// Adds a character that stands at `position` and faces +Z. If another is there, the newcomer
    /// steps aside in its first tick.
    ///
    /// # Errors
    /// If the position is NaN or out of range.
    pub fn spawn(&mut self, def: &CharacterDef, position: impl Into<DVec3>) -> Result<CharacterId> {
        let character =
            Character::new(def, position.into(), &mut self.buffers.scratches.first.pose)?;
        Ok(self.add(character))
    }

    pub(super) fn add(&mut self, character: Character) -> CharacterId {
        let id = self.characters.insert(character);
        self.crowd.set(member(id, &self.characters[id]));
        self.hitboxes.lend(id, &self.characters);
        id
    }

    /// Removes a character, and returns whether it was there. Its one-shots end with no event.
    pub fn despawn(&mut self, id: CharacterId) -> bool {
        self.crowd.remove(id);
        self.hitboxes.remove(id);
        self.characters.remove(id).is_some()
    }

    /// A character, if it is still there.
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        self.characters.get(id)
    }

    /// A character to give orders to, if it is still there.
    pub fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.hitboxes.lend(id, &self.characters);
        self.characters.get_mut(id)
    }

    /// Every character, in the order of ids.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = (CharacterId, &Character)> {
        self.characters.iter()
    }

    /// Every character, to give orders to.
    pub fn characters_mut(
        &mut self,
    ) -> impl ExactSizeIterator<Item = (CharacterId, &mut Character)> {
        self.hitboxes.lend_all();
        self.characters.iter_mut()
    }

    /// The bytes in which it keeps the solids around its characters. They grow with the number who are
    /// in dense places at once, and are no part of a snapshot.
    pub fn cache_bytes(&self) -> usize {
        let scratches = &self.buffers.scratches;
        let all = std::iter::once(&scratches.first);
        #[cfg(feature = "rayon")]
        let all = all.chain(&scratches.others);
        let spare: usize = all.map(|it| it.caches.0.bytes() + it.caches.1.bytes()).sum();
        spare + self.characters.values().map(|it| it.body.solids.bytes()).sum::<usize>()
    }

    /// Whether a character has room to stand where it is.
    pub fn can_stand(&self, id: CharacterId) -> bool {
        let Self { level, movers, crowd, .. } = self;
        self.character(id).is_some_and(|it| room_for(Stance::Stand, id, it, level, movers, crowd))
    }

    /// What a character [touches](crate::body::Body::touches): the level, movers and other characters.
    pub fn touches(&self, id: CharacterId) -> impl Iterator<Item = Touch> + use<G> {
        self.touches_in(&Vec::<Solid>::new(), id)
    }

    /// The same, with the geometry that it was ticked in.
    pub fn touches_in(
        &self,
        geometry: &dyn Geometry,
        id: CharacterId,
    ) -> impl Iterator<Item = Touch> + use<G> {
        let touches = self.character(id).map(|character| {
            let (level, me) = (Both(&self.level, geometry), member(id, character));
            let scene = scenery(&level, &self.movers, character).with_crowd(&self.crowd, &me);
            character.body().touches_among(&scene)
        });
        touches.into_iter().flatten()
    }

    /// How a character looks, for an onlooker on another machine to [show](Character::show).
    pub fn view(&self, id: CharacterId) -> Option<View> {
        self.character(id).map(|character| View::of(character, self.ride_of(character)))
    }

    /// The mover that a character is on, or jumps over, and where that is.
    pub(super) fn ride_of(&self, character: &Character) -> Option<(MoverId, Placement)> {
        if self.movers.is_empty() {
            return None;
        }
        let below = || {
            let (scenery, core) =
                (scenery(&self.level, &self.movers, character), character.body.core());
            scenery.sweep(&core, DVec3::NEG_Y * core.size().y).map(|hit| hit.owner)
        };
        let Owner::Mover(id) = character.body.motor.support().or_else(below)? else { return None };
        Some((id, self.mover(id)?.placement()))
    }

    /// What happened in the last tick: by id, and for each character in order.
    pub fn events(&self) -> impl Iterator<Item = (CharacterId, Event)> {
        self.characters()
            .flat_map(|(id, character)| character.events().iter().map(move |&event| (id, event)))
    }

    /// The names in a character's event, each after what it is the name of: `clip`, `marker`,
    /// `foot`, `bone`, `state`, `mover` or `trigger`.
    pub fn names_in(
        &self,
        id: CharacterId,
        event: &Event,
    ) -> impl Iterator<Item = (&'static str, &str)> + use<'_, G> {
        let def = self.character(id).map(Character::def);
        let own = def.and_then(|def| match *event {
            _ if event.marker().is_some() => {
                Some(("marker", def.rig().marker_name(event.marker()?)?))
            }
            Event::Animation(AnimationEvent::Footstep { foot, .. }) => {
                Some(("foot", def.rig().skeleton().joint(foot).ok()?.name()))
            }
            Event::StateEntered(state) => Some(("state", def.state_name(state)?)),
            Event::Crushed(mover) => Some(("mover", self.mover(mover)?.name())),
            _ => Some(("trigger", self.trigger(event.trigger()?)?.name())),
        });
        let clip = def.zip(event.clip()).and_then(|(def, clip)| def.rig().clip(clip).ok());
        let strike = if let Event::Struck(strike) = *event { Some(strike) } else { None };
        let bone = strike.and_then(|strike| {
            let victim = self.character(strike.victim)?.def().rig();
            Some(("bone", victim.skeleton().joint(strike.bone).ok()?.name()))
        });
        own.into_iter().chain(clip.map(|clip| ("clip", clip.name()))).chain(bone)
    }
}

impl<G> Index<CharacterId> for World<G> {
    type Output = Character;

    fn index(&self, id: CharacterId) -> &Character {
        &self.characters[id]
    }
}

impl<G> IndexMut<CharacterId> for World<G> {
    fn index_mut(&mut self, id: CharacterId) -> &mut Character {
        self.hitboxes.lend(id, &self.characters);
        &mut self.characters[id]
    }
}

impl<G: Geometry> World<G> {
    /// Adds a mover.
    pub fn add_mover(&mut self, mover: Mover) -> MoverId {
        self.movers.add(mover)
    }

    /// Takes a mover out. Its riders fall.
    pub fn remove_mover(&mut self, id: MoverId) -> Option<Mover> {
        self.movers.remove(id)
    }

    /// A mover, if it is still there.
    pub fn mover(&self, id: MoverId) -> Option<&Mover> {
        self.movers.get(id)
    }

    /// A mover to drive, if it is still there.
    pub fn mover_mut(&mut self, id: MoverId) -> Option<&mut Mover> {
        self.movers.all.get_mut(id)
    }

    /// Every mover, in the order of ids.
    pub fn movers(&self) -> impl ExactSizeIterator<Item = (MoverId, &Mover)> {
        self.movers.all.iter()
    }

    /// Puts a mover somewhere else without carrying or pushing anyone, and returns whether it was
    /// there. It keeps a velocity, but leaves a path.
    ///
    /// # Errors
    /// If the placement is NaN or out of range.
    pub fn teleport_mover(&mut self, id: MoverId, to: impl Into<Placement>) -> Result<bool> {
        let to = to.into().checked()?;
        let Some(mover) = self.mover_mut(id) else { return Ok(false) };
        mover.teleport(to);
        self.movers.refile(id);
        Ok(true)
    }

    /// Adds a trigger. Whoever is in it enters it in the next tick.
    pub fn add_trigger(&mut self, trigger: Trigger) -> TriggerId {
        self.triggers.add(trigger)
    }

    /// Takes a trigger out. Whoever is in it leaves it in the next tick.
    pub fn remove_trigger(&mut self, id: TriggerId) -> Option<Trigger> {
        self.triggers.remove(id)
    }

    /// A trigger, if it is still there.
    pub fn trigger(&self, id: TriggerId) -> Option<&Trigger> {
        self.triggers.all().get(id)
    }

    /// Every trigger, in the order of ids.
    pub fn triggers(&self) -> impl ExactSizeIterator<Item = (TriggerId, &Trigger)> {
        self.triggers.all().iter()
    }
}

impl World<Level> {
    /// The triggers whose boxes lie over or under a node of the terrain, in whole or in part.
    pub fn triggers_in_node(&self, node: NodeId) -> Vec<TriggerId> {
        let node = self.level.terrain().node(node);
        node.map_or(Vec::new(), |node| self.triggers.in_region(&node.column()))
    }
}
