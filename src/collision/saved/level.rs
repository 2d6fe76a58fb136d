//! The built-in level.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::objects::{Meshes, SavedObject};
use crate::collision::{Blocks, Level, Object, ObjectId, Terrain};
use crate::saving::{Shared, refusal};
use crate::slots::SavedSlots;

#[derive(Serialize, Deserialize)]
struct SavedLevel {
    blocks: Blocks,
    terrain: Terrain,
    meshes: Meshes,
    objects: SavedSlots<ObjectId, SavedObject>,
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let saved = SavedLevel {
            blocks: self.blocks.clone(),
            terrain: self.terrain.clone(),
            meshes: Meshes::of(self.objects.all.values()),
            objects: self.objects.all.saved(Object::saved),
        };
        saved.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let SavedLevel { blocks, terrain, meshes, objects } = SavedLevel::deserialize(from)?;
        let objects = objects.open("object", |object| object.open(&meshes)).map_err(refusal)?;
        Ok(Self { blocks, terrain, objects: Shared::new(objects.into()) })
    }
}
