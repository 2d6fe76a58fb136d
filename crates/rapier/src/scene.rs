//! The parts of a Rapier scene that characters need.

use rapier3d::prelude::*;

/// A Rapier scene, borrowed for a tick. A `&mut PhysicsWorld` converts to one.
pub struct Scene<'a> {
    pub(crate) parameters: &'a IntegrationParameters,
    pub(crate) broad_phase: &'a BroadPhaseBvh,
    pub(crate) narrow_phase: &'a NarrowPhase,
    pub(crate) bodies: &'a mut RigidBodySet,
    pub(crate) colliders: &'a mut ColliderSet,
}

impl<'a> Scene<'a> {
    /// For a game that keeps these apart. They are in the order in which `PhysicsPipeline::step` takes them.
    pub fn new(
        parameters: &'a IntegrationParameters,
        broad_phase: &'a BroadPhaseBvh,
        narrow_phase: &'a NarrowPhase,
        bodies: &'a mut RigidBodySet,
        colliders: &'a mut ColliderSet,
    ) -> Self {
        Self { parameters, broad_phase, narrow_phase, bodies, colliders }
    }

    /// Seconds in one of its steps.
    pub(crate) fn dt(&self) -> f64 {
        self.parameters.dt.into()
    }
}

impl<'a> From<&'a mut PhysicsWorld> for Scene<'a> {
    fn from(world: &'a mut PhysicsWorld) -> Self {
        let PhysicsWorld {
            integration_parameters,
            broad_phase,
            narrow_phase,
            bodies,
            colliders,
            ..
        } = world;
        Self::new(integration_parameters, broad_phase, narrow_phase, bodies, colliders)
    }
}
