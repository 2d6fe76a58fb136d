//! A character as bytes, and its hash.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::identity::{Casting, Identity};
use super::state::State;
use super::{Character, CharacterDef, Event};
use crate::animation::{AnimationController, ControllerState};
use crate::collision::MoverId;
use crate::saving::{self, Content, Digest, check_numbers, ensure};
use crate::{Result, check};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCharacter<'a> {
    kind: Identity,
    controller: Cow<'a, ControllerState>,
    state: Cow<'a, State>,
}

impl SavedCharacter<'_> {
    pub fn open(mut self, casting: &mut Casting) -> Result<Character> {
        let def = casting.find(&self.kind)?;
        if self.kind != def.0.identity && check_numbers(&self).is_ok() {
            self.controller.to_mut().retune(def.rig());
            self.state.to_mut().previous.stack.retune(def.rig());
        }
        self.check(def).map_err(|error| saving::damaged(error.problem()))?;
        let mut controller = AnimationController::new(def.rig().clone());
        controller.state.clone_from(&self.controller);
        Ok(Character { def: def.clone(), controller, state: self.state.into_owned() })
    }

    /// Refuses what no tick could have left. The body has checked itself.
    pub fn check(&self, def: &CharacterDef) -> Result<()> {
        let (rig, state) = (def.rig(), &*self.state);
        check_numbers(self)?;
        self.controller.check(rig).and(state.previous.stack.check(rig))?;
        state.machine.check(&def.0.chart)?;
        check::velocity("velocity", &state.wish.velocity.to_array())?;
        state.locomotion.resume_with.iter().try_for_each(|transition| transition.check())?;
        state
            .action
            .iter()
            .flat_map(|action| action.clip)
            .try_for_each(|id| rig.clip(id).map(drop))?;
        ensure(state.reported <= state.events.len(), "reported")?;
        state.events.iter().try_for_each(|event| match *event {
            Event::Animation(event) => event.check(rig),
            Event::ClipRefused(clip) => rig.clip(clip).map(drop),
            Event::StateEntered(id) => ensure(def.state_name(id).is_some(), "events"),
            _ => Ok(()),
        })
    }
}

impl Character {
    /// All of its state, for a saved game or another server. Its definition is not included.
    pub fn to_bytes(&self) -> Vec<u8> {
        saving::seal(Content::Character, &self.saved()).expect("only a game's own level can fail")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one. `defs`
    /// must hold its kind. Put it in a world with [`World::spawn_from`](crate::World::spawn_from)
    /// or [`World::restore_character`](crate::World::restore_character).
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer format, or were made with another rig.
    pub fn from_bytes<'a>(
        bytes: &[u8],
        defs: impl IntoIterator<Item = &'a CharacterDef>,
    ) -> Result<Self> {
        saving::open::<SavedCharacter>(Content::Character, bytes)?.open(&mut Casting::new(defs))
    }

    /// Its part of [`World::state_hash`](crate::World::state_hash), to find who has diverged.
    pub fn state_hash(&self) -> u64 {
        Digest::of(&self.saved())
    }

    pub(crate) fn saved(&self) -> SavedCharacter<'_> {
        let Self { def, controller, state } = self;
        let (controller, state) = (Cow::Borrowed(&controller.state), Cow::Borrowed(state));
        SavedCharacter { kind: def.0.identity, controller, state }
    }

    pub(crate) fn check_fit(&self, def: &CharacterDef) -> Result<()> {
        self.def.0.identity.check_fit(def)
    }

    /// Forgets the last tick's events, its triggers, and crushes by movers that are not upon it.
    /// In another world their ids may be those of other things.
    pub(crate) fn immigrate(&mut self, is_upon_it: impl Fn(MoverId) -> bool) {
        self.forget_reported_events();
        self.state.triggers.clear();
        self.state.pinches.retain(is_upon_it);
    }
}
