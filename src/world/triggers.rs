//! Finds who has entered and left triggers.

use glam::DVec3;
use slotmap::SlotMap;

use crate::character::Character;
use crate::collision::{Aabb, Grid, Trigger, TriggerId};

#[derive(Clone, Debug, Default)]
pub(super) struct Triggers {
    all: SlotMap<TriggerId, Trigger>,
    grid: Grid<TriggerId>,
}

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
    pub fn add(&mut self, trigger: Trigger) -> TriggerId {
        let id = self.all.insert(trigger);
        self.grid.set(id, self.all[id].bounds(), ());
        id
    }

    pub fn remove(&mut self, id: TriggerId) -> Option<Trigger> {
        self.grid.remove(id);
        self.all.remove(id)
    }

    pub fn all(&self) -> &SlotMap<TriggerId, Trigger> {
        &self.all
    }

    pub fn in_region(&self, region: &Aabb) -> Vec<TriggerId> {
        self.grid.keys_in(region)
    }

    /// Tells a character what it has entered and left, in the order of the straight line from
    /// where it began the tick.
    pub fn fire(&self, character: &mut Character, Changes(changes): &mut Changes) {
        if self.all.is_empty() && character.triggers().is_empty() {
            return;
        }
        let (core, motion) = (character.body().core(), character.displacement());
        let start = core.translated(-motion);
        let notices =
            |trigger: &&Trigger| trigger.mask.intersects(character.collision_filter().layers);
        for &id in character.triggers() {
            let trigger = self.all.get(id).filter(notices);
            if !trigger.is_some_and(|trigger| trigger.overlaps(&core)) {
                let back = trigger.and_then(|trigger| trigger.crossing(&core, -motion));
                changes.push((1.0 - back.unwrap_or(1.0), Change::Left, id));
            }
        }
        self.grid.search(&start.swept(motion), |id, ()| {
            let trigger = &self.all[id];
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
