//! Characters in an Avian scene.

mod geometry;
mod motion;
mod proxies;

use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use surefoot::collision::Layers;
use surefoot_parry::v0_27::shapes::{self, Facets};

use self::geometry::SceneGeometry;
pub use self::geometry::collider_of;
use self::motion::Followed;
pub use self::proxies::{CharacterProxy, ProxyOf};
use crate::tick::{TickedElsewhere, Ticker, take_in};
use crate::{Character, Simulation, SurefootSystems};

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
    bodies: EntityHashMap<Followed>,
    /// The layers of each character.
    characters: EntityHashMap<Layers>,
    /// That Avian has stepped for since the last tick.
    seconds: f64,
    /// Metres by which what characters meet may lie outside its box in Avian's trees.
    slack: f32,
}

impl Plugin for SurefootAvianPlugin {
    fn build(&self, app: &mut App) {
        let (facets, bodies, characters, seconds, slack) = default();
        let link = Link { filter: self.filter, facets, bodies, characters, seconds, slack };
        let follow = (motion::follow, motion::accept_after_step).chain();
        let tick =
            (take_in(), follow, prepare, proxies::knock, tick, proxies::send, finish).chain();
        app.insert_resource(TickedElsewhere)
            .insert_resource(link)
            .add_systems(
                RunFixedMainLoop,
                motion::record_frame.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
            )
            .add_systems(FixedPostUpdate, motion::check_before_step.in_set(PhysicsSystems::First))
            .add_systems(
                PhysicsSchedule,
                (motion::count_step, proxies::adjust_contacts)
                    .in_set(NarrowPhaseSystems::Last)
                    .ambiguous_with_all(),
            )
            .add_systems(
                FixedPostUpdate,
                tick.in_set(SurefootSystems::Tick)
                    .after(PhysicsSystems::Writeback)
                    .before(PhysicsSystems::Last),
            )
            .add_systems(Last, motion::measure_rides);
    }
}

fn prepare(
    mut link: ResMut<Link>,
    simulation: Res<Simulation>,
    characters: Query<Entity, With<Character>>,
) {
    link.characters.clear();
    for entity in &characters {
        if let Some(character) = simulation.character(entity) {
            link.characters.insert(entity, character.collision_filter().layers);
        }
    }
}

fn tick(mut ticker: Ticker, scene: SceneGeometry, link: Res<Link>) -> Result {
    ticker.tick(Some(&scene), link.seconds)
}

fn finish(mut link: ResMut<Link>) {
    link.facets.prune();
    link.seconds = 0.0;
}
