//! The triggers that a character is in.

use glam::DVec3;

use super::{Event, EventQueue};
use crate::collision::TriggerId;
use crate::snapshot::clone_in_place;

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

    pub fn enter(&mut self, id: TriggerId, events: &mut EventQueue) {
        self.inside.insert(self.inside.partition_point(|&other| other < id), id);
        events.push(Event::TriggerEntered(id));
    }

    pub fn leave(&mut self, id: TriggerId, events: &mut EventQueue) {
        self.inside.retain(|&other| other != id);
        events.push(Event::TriggerLeft(id));
    }
}
