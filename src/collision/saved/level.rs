//! The built-in level, and the `serde` forms of it and its parts.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::objects::MeshTable;
use crate::Result;
use crate::collision::{Blocks, Level, Mesh, Object, SurfaceId, Terrain, Zone};
use crate::slots::Slots;
use crate::snapshot::{Shared, refusal, v3};

impl Level {
    fn save(&self) -> v3::Level {
        v3::Level {
            blocks: self.blocks.save(),
            terrain: self.terrain.save(),
            meshes: MeshTable::of(self.objects.values()).save(),
            objects: self.objects.save(Object::save),
            zones: Some(self.zones.save(Zone::save)),
            grips: self.grips.iter().map(|(&surface, &grip)| (SurfaceId(surface), grip)).collect(),
        }
    }

    fn from_saved(saved: v3::Level) -> Result<Self> {
        let meshes = MeshTable::load(saved.meshes)?;
        let objects = Slots::load(saved.objects, "object", |object| Object::load(object, &meshes))?;
        let zones = saved.zones.map(|zones| Slots::load(zones, "zone", Zone::load)).transpose()?;
        let mut level = Self {
            blocks: Blocks::from_saved(saved.blocks)?,
            terrain: Terrain::from_saved(saved.terrain)?,
            objects: Shared::new(objects.into()),
            zones: Shared::new(zones.unwrap_or_default().into()),
            grips: Shared::default(),
        };
        saved.grips.into_iter().try_for_each(|(surface, grip)| level.set_grip(surface, grip))?;
        Ok(level)
    }
}

macro_rules! serde_as_saved {
    ($($type:ident),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                self.save().serialize(to)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Self::from_saved(v3::$type::deserialize(from)?).map_err(refusal)
            }
        }
    )*};
}

serde_as_saved!(Level, Blocks, Terrain, Mesh);
