//! Characters in an Avian scene.

mod geometry;
mod proxies;

use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use surefoot::collision::Placement;
use surefoot_parry::v0_27::shapes::{self, Facets};

use self::geometry::SceneGeometry;
pub use self::geometry::collider_of;
pub use self::proxies::{CharacterProxy, ProxyOf};
use crate::tick::{TickedElsewhere, Ticker};
use crate::{SurefootSystems, character};

/// Makes Avian's colliders the characters' level, and gives each character a body there. Add it beside
/// [`SurefootPlugin`](crate::SurefootPlugin) and Avian's `PhysicsPlugins`. Needs the feature `avian`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SurefootAvianPlugin {
    /// The layers that characters collide with. Default: all.
    pub filter: LayerMask,
}

impl Default for SurefootAvianPlugin {
    fn default() -> Self {
        Self { filter: LayerMask::ALL }
    }
}

#[derive(Resource)]
struct Link {
    filter: LayerMask,
    facets: Facets,
    /// Of each body that can move, at the last tick.
    placements: EntityHashMap<Placement>,
}

impl Plugin for SurefootAvianPlugin {
    fn build(&self, app: &mut App) {
        let systems = (proxies::knock, tick, proxies::send, remember).chain();
        app.insert_resource(TickedElsewhere)
            .insert_resource(Link { filter: self.filter, facets: default(), placements: default() })
            .add_systems(
                FixedUpdate,
                systems.in_set(SurefootSystems::Tick).after(character::steer),
            );
    }
}

fn tick(mut ticker: Ticker, scene: SceneGeometry) -> Result {
    ticker.tick(Some(&scene))
}

fn remember(mut link: ResMut<Link>, bodies: Query<(Entity, &RigidBody, &Position, &Rotation)>) {
    link.facets.prune();
    link.placements.clear();
    let moving = bodies.iter().filter(|body| !body.1.is_static());
    link.placements.extend(moving.map(|(body, _, at, turn)| (body, geometry::placement(at, turn))));
}
