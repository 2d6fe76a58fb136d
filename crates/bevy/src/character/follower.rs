//! Characters that find their own way.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::collision::Geometry;
use surefoot::route;

use crate::{Simulation, convert, report};

/// Takes the [`Character`](crate::Character) beside it to a goal, in place of the velocity in its input.
/// Its [events](crate::CharacterEvent) say when it arrives, or has no route. Remove this to stop it.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
pub struct Follower(pub route::Follower);

impl Follower {
    /// One that walks to a point.
    pub fn to(goal: Vec3) -> Self {
        Self(route::Follower::new(convert::wide(goal)))
    }

    /// Changes its goal. To chase something, call this in every frame.
    pub fn set_goal(&mut self, goal: Vec3) {
        self.0.set_goal(convert::wide(goal));
    }
}

/// What finds the routes of each kind of character. Insert one to give its kind other costs.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Navigators(route::Navigators);

#[derive(SystemParam)]
pub struct Followers<'w, 's> {
    navigators: ResMut<'w, Navigators>,
    followers: Query<'w, 's, (Entity, &'static mut Follower)>,
}

impl Followers<'_, '_> {
    pub fn steer(&mut self, simulation: &mut Simulation, scene: Option<&dyn Geometry>, dt: f64) {
        // Each sees the wishes of those before it, so the order must be the same on every machine.
        let id_of = |(entity, follower)| Some((simulation.character_id(entity)?, entity, follower));
        let mut followers: Vec<_> = self.followers.iter_mut().filter_map(id_of).collect();
        followers.sort_by_key(|entry| entry.0);
        for (id, entity, mut follower) in followers {
            let navigator = self.navigators.of(simulation[id].def());
            let input = match scene {
                None => follower.steer(navigator, &**simulation, id, dt),
                Some(scene) => follower.steer_in(navigator, &**simulation, scene, id, dt),
            };
            report(entity, simulation[id].apply(&input));
        }
    }
}

pub fn stop(
    discarded: On<Discard, Follower>,
    mut simulation: ResMut<Simulation>,
    mut followers: Query<&mut Follower, Allow<Disabled>>,
) {
    let entity = discarded.entity;
    if let (Ok(mut follower), Some(character)) =
        (followers.get_mut(entity), simulation.character_mut(entity))
        && follower.status() == route::Status::Going
    {
        report(entity, character.apply(&follower.stop()));
    }
}
