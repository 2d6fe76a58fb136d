//! A world's movers and triggers, between ticks.

use super::World;
use crate::Result;
use crate::base::slots::{MoverId, TriggerId};
use crate::collision::{Geometry, Level, Mover, NodeId, Placement, Trigger};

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
