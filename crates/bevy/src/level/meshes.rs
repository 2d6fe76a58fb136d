//! The triangles of Bevy's meshes, even of those that the renderer takes away.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::entity_disabling::Disabled;
use bevy::mesh::PrimitiveTopology;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use surefoot::glam::DVec3;

use crate::{LevelGeometry, convert};

/// The positions and indices of each mesh in the level that is kept only in the render world.
#[derive(Resource, Default)]
pub struct KeptMeshes(HashMap<AssetId<Mesh>, Mesh>);

impl KeptMeshes {
    /// Three for each triangle of `mesh`, which is the asset of that handle.
    pub fn corners(&self, handle: &Handle<Mesh>, mesh: &Mesh) -> Result<Vec<DVec3>> {
        if mesh.try_indices_option().is_ok() {
            return corners(mesh);
        }
        corners(self.0.get(&handle.id()).ok_or_else(|| {
            let name = handle.path().map_or("the mesh".to_owned(), ToString::to_string);
            format!(
                "{name} had gone to the render world before it became level geometry: \
                add `RenderAssetUsages::MAIN_WORLD` to its usage"
            )
        })?)
    }
}

fn corners(mesh: &Mesh) -> Result<Vec<DVec3>> {
    if mesh.try_indices_option()?.is_some() {
        let corners = mesh.triangles()?.flat_map(|triangle| triangle.vertices);
        return Ok(corners.map(convert::wide).collect());
    }
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3();
    let positions =
        positions.filter(|_| mesh.primitive_topology() == PrimitiveTopology::TriangleList);
    let positions = positions.ok_or("the mesh is not a list of triangles: give it indices")?;
    Ok(positions.iter().map(|&position| convert::wide(position.into())).collect())
}

/// Runs at the end of each frame, just before the renderer. A frame may have had no tick.
pub fn keep(
    mut kept: ResMut<KeptMeshes>,
    pieces: Query<Ref<LevelGeometry>, Allow<Disabled>>,
    meshes: Res<Assets<Mesh>>,
    mut events: MessageReader<AssetEvent<Mesh>>,
) {
    let mut fresh = HashSet::new();
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => _ = fresh.insert(id),
            AssetEvent::Removed { id } => _ = kept.0.remove(&id),
            _ => {}
        }
    }
    for geometry in &pieces {
        let LevelGeometry::Mesh(handle) = &*geometry else { continue };
        let id = handle.id();
        if fresh.remove(&id) || geometry.is_changed() && !kept.0.contains_key(&id) {
            let mesh = meshes.get(id);
            let leaving = mesh.filter(|mesh| mesh.asset_usage == RenderAssetUsages::RENDER_WORLD);
            kept.0.extend(leaving.and_then(shape).map(|shape| (id, shape)));
        }
    }
}

/// `None` once the renderer has taken it.
fn shape(mesh: &Mesh) -> Option<Mesh> {
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.clone();
    let mut shape = Mesh::new(mesh.primitive_topology(), RenderAssetUsages::MAIN_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions);
    if let Some(indices) = mesh.try_indices_option().ok()? {
        shape.insert_indices(indices.clone());
    }
    Some(shape)
}
