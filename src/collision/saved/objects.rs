//! Objects, and the meshes that they share.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::collision::object::Form;
use crate::collision::{Aabb, Geometry, Mesh, Object, Placement, SurfaceId};
use crate::saving::{check_numbers, ensure, refusal};
use crate::{Error, Result};

/// Each mesh once, however many objects have it, by its hash.
#[derive(Serialize, Deserialize)]
pub(crate) struct Meshes(BTreeMap<u64, Mesh>);

impl Meshes {
    pub fn of<'a>(objects: impl Iterator<Item = &'a Object>) -> Self {
        let entry = |object: &Object| match &object.form {
            Form::Mesh(mesh) => Some((mesh.state_hash(), mesh.clone())),
            Form::Cuboid(_) => None,
        };
        Self(objects.filter_map(entry).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub(in crate::collision) struct SavedObject {
    form: SavedForm,
    surface: SurfaceId,
    placement: Placement,
}

#[derive(Serialize, Deserialize)]
enum SavedForm {
    Cuboid(Aabb),
    /// A key of the [`Meshes`].
    Mesh(u64),
}

impl Object {
    pub(in crate::collision) fn saved(&self) -> SavedObject {
        let form = match &self.form {
            Form::Cuboid(bounds) => SavedForm::Cuboid(*bounds),
            Form::Mesh(mesh) => SavedForm::Mesh(mesh.state_hash()),
        };
        SavedObject { form, surface: self.surface, placement: self.placement() }
    }
}

impl SavedObject {
    pub fn open(self, meshes: &Meshes) -> Result<Object> {
        let missing = || Error::invalid("its mesh is missing", "use another copy");
        let mut object = match self.form {
            SavedForm::Cuboid(bounds) => Object::cuboid(bounds.min, bounds.max)?,
            SavedForm::Mesh(key) => meshes.0.get(&key).ok_or_else(missing)?.clone().into(),
        };
        object.set_placement(check_placement(self.placement)?);
        Ok(object.with_surface(self.surface))
    }
}

/// Unlike a user's it is not normalised, which could change its last bits.
pub(super) fn check_placement(placement: Placement) -> Result<Placement> {
    check_numbers(&placement)?;
    ensure(placement.rotation.is_normalized(), "rotation").map(|()| placement)
}

#[derive(Serialize, Deserialize)]
struct SavedMesh<'a> {
    triangles: Cow<'a, [[DVec3; 3]]>,
}

impl Serialize for Mesh {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        SavedMesh { triangles: self.corners().into() }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Mesh {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::of_corners(SavedMesh::deserialize(from)?.triangles.as_flattened()).map_err(refusal)
    }
}
