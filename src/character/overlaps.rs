//! The triggers that a character is in.

use glam::DVec3;

use crate::base::shared::clone_in_place;
use crate::collision::TriggerId;

#[derive(Debug)]
pub(crate) struct TriggerOverlaps {
    /// In the order of ids.
    inside: Vec<TriggerId>,
    /// Its position at the start of the tick, or after a teleport in it.
    pub came_from: DVec3,
}

clone_in_place!(TriggerOverlaps: inside, came_from);

impl TriggerOverlaps {
    pub fn new(ids: &[TriggerId], position: DVec3) -> Self {
        // Room up front, so that an ordinary tick never allocates.
        let mut inside = Vec::with_capacity(2);
        inside.extend(ids);
        Self { inside, came_from: position }
    }

    #[inline]
    pub fn ids(&self) -> &[TriggerId] {
        &self.inside
    }

    /// Forgets those that it has left, and adds those that it has entered.
    pub fn update(
        &mut self,
        has_left: impl Fn(TriggerId) -> bool,
        entered: impl Iterator<Item = TriggerId>,
    ) {
        self.inside.retain(|&id| !has_left(id));
        self.inside.extend(entered);
        self.inside.sort_unstable();
    }
}
