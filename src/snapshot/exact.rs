//! A character as a server sends it: all that decides what it does and shows from now on.
//!
//! Both sides run one release, so this is no stored format. A frozen pose or an inertial transition
//! goes as what it was made from, and is made again to the bit.

use serde::{Deserialize, Serialize};

use super::convert::Convert;
use super::v3;
use crate::Result;
use crate::animation::blending::mixer::{Baked, MAX_ORIGINS, Mixer};
use crate::animation::playback::instance::Playback;
use crate::animation::{Rig, Transition};
use crate::base::check::ensure;
use crate::character::{Character, CharacterDef};

#[derive(Serialize, Deserialize)]
pub(crate) struct ExactCharacter {
    character: v3::Character,
    /// For each of its mixers, from the base up.
    recipes: Vec<Recipe>,
}

/// How to make the joints that were left out of a mixer.
#[derive(Default, Serialize, Deserialize)]
struct Recipe {
    baked: Option<Box<Origin>>,
    inertia: Option<Box<(Origin, v3::Playback)>>,
}

#[derive(Serialize, Deserialize)]
struct Origin(v3::Mixer, Recipe);

impl ExactCharacter {
    pub fn of(character: &Character) -> Self {
        let (stack, mut saved) = (character.controller().stack(), character.save_present());
        let mixers = stack.ids().filter_map(|layer| stack.mixer(layer));
        let recipes =
            mixers.zip(mixers_of(&mut saved)).map(|(own, saved)| Recipe::take(own, saved));
        Self { recipes: recipes.collect(), character: saved }
    }

    /// Refuses what no tick could have left.
    pub fn load(mut self, def: &CharacterDef) -> Result<Character> {
        super::check_numbers(&self.recipes)?;
        for (mixer, recipe) in mixers_of(&mut self.character).zip(self.recipes) {
            recipe.make(def.rig(), mixer, MAX_ORIGINS)?;
        }
        let mut character = Character::load(def, &self.character)?;
        character.keep_pose();
        character.previous.transform = character.transform();
        Ok(character)
    }
}

fn mixers_of(character: &mut v3::Character) -> impl Iterator<Item = &mut v3::Mixer> {
    let v3::Stack { base, layers, .. } = &mut character.animator.controller.stack;
    std::iter::once(base).chain(layers.iter_mut().map(|layer| &mut layer.0))
}

impl Recipe {
    /// Takes out of what was `saved` of a mixer the joints that can be made again.
    fn take(mixer: &Mixer, saved: &mut v3::Mixer) -> Self {
        let mut recipe = Self::default();
        if let Some(origin) = mixer.baked.as_ref().and_then(|baked| baked.origin.as_ref()) {
            saved.baked = None;
            recipe.baked = Some(Box::new(Origin::of(origin)));
        }
        if let Some((from, to)) = mixer.inertia.as_ref().and_then(|it| it.0.origin.as_ref())
            && let Some((inertia, _)) = &mut saved.inertia
        {
            (inertia.joints, inertia.shares) = Default::default();
            recipe.inertia = Some(Box::new((Origin::of(from), to.save())));
        }
        recipe
    }

    /// Puts them back, with so many `origins` one within another at most.
    fn make(self, rig: &Rig, saved: &mut v3::Mixer, origins: usize) -> Result<()> {
        if let Some(origin) = self.baked {
            saved.baked = Some(Baked::of(origin.load(rig, origins)?, rig).save());
        }
        if let (Some(origin), Some((inertia, _))) = (self.inertia, &mut saved.inertia) {
            let (from, to) = (origin.0.load(rig, origins)?, Playback::load(rig, &origin.1)?);
            let transition = Transition::inertial(inertia.seconds).eased(inertia.easing.convert());
            let made = from.inertia_toward(&to, rig, transition);
            *inertia = made.ok_or_else(|| super::damaged("its inertia has no pose"))?.save();
        }
        Ok(())
    }
}

impl Origin {
    fn of(mixer: &Mixer) -> Self {
        let mut saved = mixer.save();
        let recipe = Recipe::take(mixer, &mut saved);
        Self(saved, recipe)
    }

    fn load(self, rig: &Rig, origins: usize) -> Result<Mixer> {
        let Self(mut saved, recipe) = self;
        ensure(origins > 0, "origin")?;
        recipe.make(rig, &mut saved, origins - 1)?;
        Mixer::load(rig, &saved)
    }
}
