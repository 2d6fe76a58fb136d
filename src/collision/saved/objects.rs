//! Objects, and the meshes that they share.

use std::collections::BTreeMap;

use crate::collision::level::object::Form;
use crate::collision::{Geometry, Layers, Mesh, Object, Passage, Placement};
use crate::snapshot::{check_numbers, ensure, v3};
use crate::{Error, Result};

/// Each mesh once, however many objects have it, by its hash.
#[derive(Default)]
pub(crate) struct MeshTable(BTreeMap<u64, Mesh>);

impl MeshTable {
    pub fn of<'a>(objects: impl Iterator<Item = &'a Object>) -> Self {
        let mut table = Self::default();
        for object in objects {
            if let Form::Mesh(mesh) = &object.form {
                table.0.insert(mesh.state_hash(), mesh.clone());
            }
        }
        table
    }

    pub fn save(&self) -> v3::Meshes {
        let mut saved = BTreeMap::new();
        saved.extend(self.0.iter().map(|(&key, mesh)| (key, mesh.save())));
        v3::Meshes(saved)
    }

    pub fn load(saved: v3::Meshes) -> Result<Self> {
        let mut table = Self::default();
        for (key, mesh) in saved.0 {
            table.0.insert(key, Mesh::from_saved(mesh)?);
        }
        Ok(table)
    }
}

impl Mesh {
    pub(super) fn save(&self) -> v3::Mesh {
        v3::Mesh { triangles: self.triangles().collect() }
    }

    pub(super) fn from_saved(saved: v3::Mesh) -> Result<Self> {
        Self::of_corners(saved.triangles.as_flattened())
    }
}

impl Object {
    pub(in crate::collision) fn save(&self) -> v3::Object {
        let form = match &self.form {
            Form::Cuboid(bounds) => v3::Form::Cuboid(*bounds),
            Form::Mesh(mesh) => v3::Form::Mesh(mesh.state_hash()),
        };
        v3::Object {
            form,
            surface: self.surface,
            placement: self.placement(),
            one_way: self.passage.is_one_way,
            mask: Some(self.passage.mask).filter(|&mask| mask != Layers::ALL),
            conveyor: self.conveyor,
        }
    }

    pub(super) fn load(saved: v3::Object, meshes: &MeshTable) -> Result<Self> {
        let missing = || Error::invalid("its mesh is missing", "use another copy");
        let mut object = match saved.form {
            v3::Form::Cuboid(bounds) => Self::cuboid(bounds.min, bounds.max)?,
            v3::Form::Mesh(key) => meshes.0.get(&key).ok_or_else(missing)?.clone().into(),
        };
        object.set_placement(check_placement(saved.placement)?);
        object.passage =
            Passage { mask: saved.mask.unwrap_or(Layers::ALL), is_one_way: saved.one_way };
        object.with_surface(saved.surface).with_conveyor(saved.conveyor)
    }
}

/// Unlike a user's it is not normalised, which could change its last bits.
pub(super) fn check_placement(placement: Placement) -> Result<Placement> {
    check_numbers(&placement)?;
    ensure(placement.rotation.is_normalized(), "rotation").map(|()| placement)
}
