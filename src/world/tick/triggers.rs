//! Finds who has entered and left triggers.

use glam::DVec3;

use crate::base::shared::Shared;
use crate::base::slots::{Slots, TriggerId};
use crate::character::{Character, Event};
use crate::collision::{Aabb, PagedCatalog, Trigger};

#[derive(Clone, Debug, Default)]
pub(crate) struct Triggers(Shared<PagedCatalog<TriggerId, Trigger>>);

/// One character's changes, each after the share of its move at which it came. A buffer.
#[derive(Clone, Debug)]
pub(in crate::world) struct Changes(Vec<(f64, Change, TriggerId)>);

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

    pub fn all(&self) -> &PagedCatalog<TriggerId, Trigger> {
        &self.0
    }

    pub fn in_region(&self, region: &Aabb) -> Vec<TriggerId> {
        self.0.ids_in(region)
    }

    /// It is kept until a trigger is added or removed.
    pub fn hash_with(&self, hash: impl Fn(&Trigger) -> u64) -> u64 {
        self.0.hash_with(|catalog| catalog.hash_with(hash))
    }

    /// Tells a character what it has entered and left, in the order of the straight line from
    /// where it began the tick.
    pub(super) fn fire(&self, character: &mut Character, Changes(changes): &mut Changes) {
        let Character { body, filter, triggers: overlaps, events, .. } = character;
        if self.all().is_empty() && overlaps.ids().is_empty() {
            return;
        }
        let core = body.core();
        let motion = body.position() - overlaps.came_from;
        let start = core.translated(-motion);
        let detects = |trigger: &&Trigger| trigger.mask.intersects(filter.layers);
        for &id in overlaps.ids() {
            let trigger = self.all().get(id).filter(detects);
            if !trigger.is_some_and(|trigger| trigger.overlaps(&core)) {
                let back = trigger.and_then(|trigger| trigger.crossing(&core, -motion));
                changes.push((1.0 - back.unwrap_or(1.0), Change::Left, id));
            }
        }
        self.0.search(&start.swept(motion), |id, trigger| {
            if !detects(&trigger) || overlaps.ids().binary_search(&id).is_ok() {
                return;
            }
            let met = (motion != DVec3::ZERO).then(|| trigger.crossing(&start, motion)).flatten();
            match (trigger.overlaps(&core), met) {
                (true, _) => changes.push((met.unwrap_or(0.0), Change::Entered, id)),
                (false, Some(share)) => changes.push((share, Change::Crossed, id)),
                (false, None) => {}
            }
        });

        if changes.is_empty() {
            return;
        }
        changes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        for &(_, change, id) in changes.iter() {
            if change != Change::Left {
                events.push(Event::TriggerEntered(id));
            }
            if change != Change::Entered {
                events.push(Event::TriggerLeft(id));
            }
        }

        changes.sort_unstable_by_key(|&(_, change, id)| (change, id));
        let has_left =
            |id| changes.binary_search_by_key(&(Change::Left, id), |it| (it.1, it.2)).is_ok();
        let entered = changes.iter().filter(|it| it.1 == Change::Entered);
        overlaps.update(has_left, entered.map(|it| it.2));
        changes.clear();
    }
}
