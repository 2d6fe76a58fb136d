//! Ticks a Surefoot world in a Rapier scene.

use std::collections::{BTreeMap, HashMap};

use rapier3d::prelude::*;
use surefoot::character::Proxy;
use surefoot::collision::{Geometry, Track};
use surefoot::world::EventContext;
use surefoot::{CharacterId, Event, Result, World};

use crate::geometry::SceneGeometry;
use crate::proxies::Proxies;
use crate::scene::Scene;
use crate::shapes::{self, Facets};

/// Joins one [`World`] to one Rapier scene. To roll both back, clone this with them.
#[derive(Clone)]
pub struct Link {
    pub(crate) filter: Group,
    pub(crate) facets: Facets,
    pub(crate) proxies: Proxies,
    /// Of each body that can move, up to the last tick.
    pub(crate) tracks: HashMap<RigidBodyHandle, Track>,
    chosen: BTreeMap<CharacterId, Proxy>,
}

impl Default for Link {
    fn default() -> Self {
        let (facets, proxies, tracks, chosen) = Default::default();
        Self { filter: Group::ALL, facets, proxies, tracks, chosen }
    }
}

impl std::fmt::Debug for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Link").field("filter", &self.filter).finish_non_exhaustive()
    }
}

impl Link {
    /// Advances the characters by one of the scene's steps. Call it after each.
    ///
    /// # Errors
    /// If the scene's `dt` is negative, NaN or infinite.
    pub fn tick<'a, G: Geometry>(
        &mut self,
        world: &mut World<G>,
        scene: impl Into<Scene<'a>>,
    ) -> Result<()> {
        self.tick_with_events(world, scene, |_, _| {}).map(drop)
    }

    /// [`tick`](Self::tick), with a listener as [`World::tick_with_events`] has.
    ///
    /// # Errors
    /// As for `tick`.
    pub fn tick_with_events<'a, G: Geometry>(
        &mut self,
        world: &mut World<G>,
        scene: impl Into<Scene<'a>>,
        mut listener: impl FnMut(&mut EventContext, Event),
    ) -> Result<Vec<CharacterId>> {
        let mut scene = scene.into();
        for (id, character) in world.characters_mut() {
            // A body that the engine has flung out of range knocks nobody.
            _ = self.proxies.knock(id, character, &scene);
        }
        self.follow(&scene);
        let spawned = {
            let geometry = self.geometry(&scene);
            world.prepare_tick(scene.dt()).geometry(&geometry).listener(&mut listener).run()?
        };

        self.facets.prune();
        self.chosen.retain(|&id, _| world.character(id).is_some());
        self.proxies.retain(&mut scene, |id| world.character(id).is_some());
        for (id, character) in world.characters() {
            let proxy =
                self.chosen.get(&id).copied().unwrap_or_else(|| Proxy::for_def(character.def()));
            self.proxies.send(id, character, proxy, self.filter, &mut scene);
        }
        Ok(spawned)
    }

    /// Works out the move that each body has made in the step.
    fn follow(&mut self, scene: &Scene) {
        let can_move = |body: &RigidBody| body.is_enabled() && !body.is_fixed();
        self.tracks.retain(|&handle, _| scene.bodies.get(handle).is_some_and(can_move));
        for (handle, body) in scene.bodies.iter().filter(|entry| can_move(entry.1)) {
            let track = self.tracks.entry(handle).or_default();
            // Rapier gives such a body the velocity of whatever move it makes, even of a teleport.
            let is_placed = body.body_type() == RigidBodyType::KinematicPositionBased;
            let (linear, spin) = if is_placed && track.motion().is_some() {
                (Vector::ZERO, Vector::ZERO)
            } else {
                (body.velocity_at_point(body.translation()), body.angvel())
            };
            if track.advance(shapes::placement(body.position()), scene.dt(), linear, spin).is_err()
            {
                // A body that the engine has flung out of range carries nobody.
                *track = Track::default();
            }
        }
    }

    /// Gives a character a mass and a strength other than [the usual](Proxy::for_def).
    pub fn set_proxy(&mut self, id: CharacterId, proxy: Proxy) {
        self.chosen.insert(id, proxy);
    }

    /// Sets the groups that characters collide with. Default: all.
    pub fn set_filter(&mut self, groups: Group) {
        self.filter = groups;
    }

    /// The body that stands in for a character, from its first tick on.
    pub fn body_of(&self, id: CharacterId) -> Option<RigidBodyHandle> {
        self.proxies.body(id)
    }

    /// Every body that this has put in the scene. Those of despawned characters stay there, disabled,
    /// for later ones. One that the game removes is made again if it is needed.
    pub fn bodies(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.proxies.bodies()
    }

    /// The character that a collider stands in for, as a sensor or a ray may find. It goes on naming one
    /// that is despawned, for 60 ticks at least, so that a sensor's exit does.
    pub fn character_of(&self, collider: ColliderHandle) -> Option<CharacterId> {
        self.proxies.character(collider)
    }

    /// The scene as characters meet it.
    pub fn geometry<'a>(&'a self, scene: &'a Scene<'a>) -> SceneGeometry<'a> {
        SceneGeometry { link: self, scene }
    }
}
