//! One-way floors, conveyors and masks.

use bevy::prelude::*;
use surefoot::collision::{Layers, Object, SurfaceId};

use crate::convert;

/// What an entity's [`LevelGeometry`](crate::LevelGeometry) does to characters. Blocks and terrain
/// ignore it.
#[derive(Component, Clone, Debug, Default)]
pub struct LevelSurface {
    is_one_way: bool,
    conveyor: Vec3,
    mask: Option<Layers>,
    id: SurfaceId,
}

impl LevelSurface {
    /// It is solid only from above, and a character can
    /// [drop](crate::CharacterInput::drop_through) through it.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// It carries what stands on it, at so many m/s in the entity's own axes.
    #[must_use]
    pub fn conveyor(self, velocity: Vec3) -> Self {
        Self { conveyor: velocity, ..self }
    }

    /// It stops only the characters on these layers.
    #[must_use]
    pub fn mask(self, mask: Layers) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Contacts report this number, and it has the [grip](surefoot::collision::Level::set_grip)
    /// that is set for that.
    #[must_use]
    pub fn id(self, id: SurfaceId) -> Self {
        Self { id, ..self }
    }

    pub(crate) fn apply(&self, object: Object) -> surefoot::Result<Object> {
        let object = if self.is_one_way { object.one_way() } else { object };
        let object = object.with_mask(self.mask.unwrap_or(Layers::ALL)).with_surface(self.id);
        object.with_conveyor(convert::wide(self.conveyor))
    }
}
