//! The built-in geometry.

use glam::DVec3;
use slotmap::SlotMap;

use super::{
    Aabb, Blocks, Frustum, Geometry, Grid, Mesh, NodeId, Object, ObjectId, Owner, Solid, Terrain,
};

/// The fixed geometry of a level: blocks, terrain and placed objects, in any mix.
#[derive(Clone, Debug, Default)]
pub struct Level {
    blocks: Blocks,
    terrain: Terrain,
    objects: SlotMap<ObjectId, Object>,
    object_grid: Grid<ObjectId>,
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
    pub fn add(&mut self, object: impl Into<Object>) -> ObjectId {
        let id = self.objects.insert(object.into());
        self.object_grid.set(id, self.objects[id].bounds(), ());
        id
    }

    /// Takes an object out.
    pub fn remove(&mut self, id: ObjectId) -> Option<Object> {
        self.object_grid.remove(id);
        self.objects.remove(id)
    }

    /// An object, if it is still there.
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(id)
    }

    /// Every object, in the order of ids.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = (ObjectId, &Object)> {
        self.objects.iter()
    }

    /// The objects whose boxes lie over or under a node of its terrain, in whole or in part.
    pub fn objects_in_node(&self, node: NodeId) -> Vec<ObjectId> {
        self.terrain.node(node).map_or(Vec::new(), |node| self.object_grid.keys_in(&node.column()))
    }

    /// The objects that a camera may see.
    pub fn objects_in_frustum(&self, frustum: &Frustum) -> Vec<ObjectId> {
        let seen = self.objects().filter(|(_, object)| frustum.may_see(&object.bounds()));
        seen.map(|(id, _)| id).collect()
    }

    /// The objects whose boxes come within `radius` of a point.
    pub fn objects_within(&self, radius: f64, of: impl Into<DVec3>) -> Vec<ObjectId> {
        let center = of.into();
        let mut ids = self.object_grid.keys_in(&Aabb::around(center, DVec3::splat(radius)));
        ids.retain(|&id| self.objects[id].bounds().is_within(radius, center));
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
        level.add(mesh);
        level
    }
}

impl Geometry for Level {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.blocks.solids(region, visit);
        self.terrain.solids(region, visit);
        self.object_grid
            .search(region, |id, ()| self.objects[id].solids_of(Owner::Object(id), region, visit));
    }
}
