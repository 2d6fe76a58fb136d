//! The built-in geometry.

pub(crate) mod blocks;
pub(crate) mod mesh;
pub(crate) mod object;
pub(crate) mod terrain;
pub(crate) mod zone;

use std::collections::BTreeMap;

use glam::DVec3;

use self::blocks::Blocks;
use self::mesh::Mesh;
use self::object::Object;
use self::terrain::Terrain;
use self::terrain::node::NodeId;
use self::zone::Zone;
use super::{
    Aabb, Frustum, Geometry, ObjectId, Owner, PagedCatalog, Revision, Solid, SurfaceId, Traction,
    ZoneId,
};
use crate::Result;
use crate::base::check;
use crate::base::digest::Digest;
use crate::base::shared::Shared;

/// The fixed geometry of a level: blocks, terrain and placed objects, in any mix, with its ladders
/// and water.
///
/// A clone shares all that it has not changed.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub(crate) blocks: Blocks,
    pub(crate) terrain: Terrain,
    pub(crate) objects: Shared<PagedCatalog<ObjectId, Object>>,
    pub(crate) zones: Shared<PagedCatalog<ZoneId, Zone>>,
    /// By the number of a surface.
    pub(crate) grips: Shared<BTreeMap<u16, f64>>,
}

impl Level {
    /// Its blocks.
    pub fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    /// Its blocks, to edit or replace.
    pub fn blocks_mut(&mut self) -> &mut Blocks {
        &mut self.blocks
    }

    /// Its terrain, which has no nodes unless it is given some.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Its terrain, to edit or replace.
    pub fn terrain_mut(&mut self) -> &mut Terrain {
        &mut self.terrain
    }

    /// Adds a mesh, or any other object.
    pub fn add_object(&mut self, object: impl Into<Object>) -> ObjectId {
        self.objects.edit().add(object.into())
    }

    /// Takes an object out.
    pub fn remove_object(&mut self, id: ObjectId) -> Option<Object> {
        self.objects.edit().remove(id)
    }

    /// An object, if it is still there.
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(id)
    }

    /// Every object, in the order of ids.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = (ObjectId, &Object)> {
        self.objects.iter()
    }

    /// Adds a ladder, water or another zone.
    pub fn add_zone(&mut self, zone: Zone) -> ZoneId {
        self.zones.edit().add(Zone { owner: Owner::Level, ..zone })
    }

    /// Takes a zone out.
    pub fn remove_zone(&mut self, id: ZoneId) -> Option<Zone> {
        self.zones.edit().remove(id)
    }

    /// Every zone, in the order of ids.
    pub fn all_zones(&self) -> impl ExactSizeIterator<Item = (ZoneId, &Zone)> {
        self.zones.iter()
    }

    /// Sets the [grip](Traction::grip) of a surface, in the level and on movers.
    ///
    /// # Errors
    /// If it is not from 0 to 1,000.
    pub fn set_grip(&mut self, surface: SurfaceId, grip: f64) -> Result<()> {
        let grip = check::in_range("grip", grip, 0.0..=1e3)?;
        self.grips.edit().insert(surface.0, grip);
        Ok(())
    }

    /// The objects whose boxes lie over or under a node of its terrain, in whole or in part.
    pub fn objects_in_node(&self, node: NodeId) -> Vec<ObjectId> {
        self.terrain.node(node).map_or(Vec::new(), |node| self.objects.ids_in(&node.column()))
    }

    /// The objects that a camera may see.
    pub fn objects_in_frustum(&self, frustum: &Frustum) -> Vec<ObjectId> {
        let seen = self.objects().filter(|(_, object)| frustum.may_see(&object.bounds()));
        seen.map(|(id, _)| id).collect()
    }

    /// The objects whose boxes come within `radius` metres of a point.
    pub fn objects_in_sphere(&self, center: impl Into<DVec3>, radius: f64) -> Vec<ObjectId> {
        let center = center.into();
        let mut ids = self.objects.ids_in(&Aabb::around(center, DVec3::splat(radius)));
        ids.retain(|&id| self.object(id).is_some_and(|it| it.bounds().is_within(radius, center)));
        ids
    }

    /// A box that holds all of it, or `None` if it is empty.
    pub fn bounds(&self) -> Option<Aabb> {
        let parts = self.blocks.bounds().into_iter().chain(self.terrain.bounds());
        parts.chain(self.objects.values().map(Object::bounds)).reduce(|a, b| a.union(&b))
    }
}

impl From<Blocks> for Level {
    fn from(blocks: Blocks) -> Self {
        Self { blocks, ..Self::default() }
    }
}

impl From<Terrain> for Level {
    fn from(terrain: Terrain) -> Self {
        Self { terrain, ..Self::default() }
    }
}

impl From<Mesh> for Level {
    fn from(mesh: Mesh) -> Self {
        let mut level = Self::default();
        level.add_object(mesh);
        level
    }
}

impl Geometry for Level {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.blocks.solids(region, visit);
        self.terrain.solids(region, visit);
        self.objects
            .search(region, |id, object| object.solids_of(Owner::Object(id), region, visit));
    }

    fn zones(&self, region: &Aabb, visit: &mut dyn FnMut(&Zone)) {
        self.zones.search(region, |_, zone| visit(zone));
    }

    fn traction(&self, owner: Owner, surface: SurfaceId) -> Traction {
        let object = if let Owner::Object(id) = owner { self.object(id) } else { None };
        Traction {
            grip: self.grips.get(&surface.0).copied().unwrap_or(1.0),
            conveyor: object.map_or(DVec3::ZERO, Object::conveyor),
        }
    }

    #[inline]
    fn revision(&self) -> Option<Revision> {
        let stamps = [self.objects.stamp(), self.zones.stamp(), self.grips.stamp()];
        let rest = Revision(stamps.into_iter().fold(0, u64::wrapping_add));
        Some(rest.and(self.blocks.revision()?).and(self.terrain.revision()?))
    }

    fn state_hash(&self) -> u64 {
        let zones = self.zones.hash_with(|zones| zones.hash_with(Zone::state_hash));
        let grips = self.grips.hash_with(Digest::of);
        let objects = self.objects.hash_with(|objects| objects.hash_with(Object::state_hash));
        Digest::of(&[self.blocks.state_hash(), self.terrain.state_hash(), objects, zones, grips])
    }
}
