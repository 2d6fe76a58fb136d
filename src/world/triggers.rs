//! Finds who has entered and left triggers.

use glam::DVec3;

use crate::character::Character;
use crate::collision::{Aabb, Catalog, Trigger, TriggerId};
use crate::saving::{Digest, Shared};
use crate::slots::Slots;

#[derive(Clone, Debug, Default)]
pub(super) struct Triggers(Shared<Catalog<TriggerId, Trigger>>);

/// One character's changes, each after the share of its move at which it came. A buffer.
#[derive(Clone, Debug)]
pub(super) struct Changes(Vec<(f64, Change, TriggerId)>);

impl Default for Changes {
    fn default() -> Self {
        // Room up front, so that an ordinary tick never allocates.
        Self(Vec::with_capacity(4))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Left,
    Crossed,
    Entered,
}

impl Triggers {
    pub fn new(all: Slots<TriggerId, Trigger>) -> Self {
        Self(Shared::new(all.into()))
    }

    pub fn add(&mut self, trigger: Trigger) -> TriggerId {
        self.0.edit().add(trigger)
    }

    pub fn remove(&mut self, id: TriggerId) -> Option<Trigger> {
        self.0.edit().remove(id)
    }

    pub fn all(&self) -> &Slots<TriggerId, Trigger> {
        &self.0.all
    }

    pub fn in_region(&self, region: &Aabb) -> Vec<TriggerId> {
        self.0.ids_in(region)
    }

    pub fn state_hash(&self) -> u64 {
        self.0.hash_with(|catalog| catalog.all.hash_with(|trigger| Digest::of(&trigger.saved())))
    }

    /// Tells a character what it has entered and left, in the order of the straight line from
    /// where it began the tick.
    pub fn fire(&self, character: &mut Character, Changes(changes): &mut Changes) {
        if self.all().is_empty() && character.triggers().is_empty() {
            return;
        }
        let (core, motion) = (character.body().core(), character.displacement());
        let start = core.translated(-motion);
        let notices =
            |trigger: &&Trigger| trigger.mask.intersects(character.collision_filter().layers);
        for &id in character.triggers() {
            let trigger = self.all().get(id).filter(notices);
            if !trigger.is_some_and(|trigger| trigger.overlaps(&core)) {
                let back = trigger.and_then(|trigger| trigger.crossing(&core, -motion));
                changes.push((1.0 - back.unwrap_or(1.0), Change::Left, id));
            }
        }
        self.0.search(&start.swept(motion), |id, trigger| {
            if !notices(&trigger) || character.triggers().contains(&id) {
                return;
            }
            let met = (motion != DVec3::ZERO).then(|| trigger.crossing(&start, motion)).flatten();
            match (trigger.overlaps(&core), met) {
                (true, _) => changes.push((met.unwrap_or(0.0), Change::Entered, id)),
                (false, Some(share)) => changes.push((share, Change::Crossed, id)),
                (false, None) => {}
            }
        });

        changes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        for (_, change, id) in changes.drain(..) {
            if change != Change::Left {
                character.enter_trigger(id);
            }
            if change != Change::Entered {
                character.leave_trigger(id);
            }
        }
    }
}
