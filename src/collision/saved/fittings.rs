//! Movers and triggers.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::objects::{Meshes, SavedObject, check_placement};
use crate::collision::mover::Drive;
use crate::collision::solid::Shape;
use crate::collision::trigger::Volume;
use crate::collision::{Layers, Mover, OnCrush, Placement, Solid, Trigger};
use crate::saving::{check_numbers, ensure};
use crate::{Result, check};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMover {
    name: Arc<str>,
    object: SavedObject,
    drive: Drive,
    on_crush: OnCrush,
    previous: Placement,
    elapsed: f64,
}

impl Mover {
    pub(crate) fn saved(&self) -> SavedMover {
        let Self { name, object, drive, on_crush, previous, elapsed } = self.clone();
        SavedMover { name, object: object.saved(), drive, on_crush, previous, elapsed }
    }
}

impl SavedMover {
    pub fn open(self, meshes: &Meshes) -> Result<Mover> {
        check_numbers(&self)?;
        let Self { name, object, mut drive, on_crush, previous, elapsed } = self;
        match &mut drive {
            Drive::Velocity { linear, spin } => {
                check::velocity("linear", &linear.to_array())?;
                check::velocity("spin", &spin.to_array())?;
            }
            Drive::Path { path, top_speeds, .. } => {
                path.check()?;
                *top_speeds = path.top_speeds();
            }
            Drive::Target(target) => _ = check_placement(*target)?,
        }
        let (previous, elapsed) = (check_placement(previous)?, check::time_step(elapsed)?);
        Ok(Mover { name, object: object.open(meshes)?, drive, on_crush, previous, elapsed })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTrigger {
    name: Arc<str>,
    volume: SavedVolume,
    mask: Layers,
}

#[derive(Serialize, Deserialize)]
enum SavedVolume {
    Solid(Shape),
    Sphere { center: DVec3, radius: f64 },
}

impl Trigger {
    pub(crate) fn saved(&self) -> SavedTrigger {
        let Self { name, volume, mask } = self.clone();
        let volume = match volume {
            Volume::Cuboid(solid) => SavedVolume::Solid(solid.shape),
            Volume::Sphere(center, radius) => SavedVolume::Sphere { center, radius },
        };
        SavedTrigger { name, volume, mask }
    }
}

impl SavedTrigger {
    pub fn open(self) -> Result<Trigger> {
        check_numbers(&self)?;
        let volume = match self.volume {
            SavedVolume::Solid(shape) => Volume::Cuboid(Solid::of(shape)),
            SavedVolume::Sphere { center, radius } => Volume::Sphere(center, radius),
        };
        let trigger = Trigger { name: self.name, volume, mask: self.mask };
        ensure(trigger.bounds().size().min_element() >= 0.0, "volume").map(|()| trigger)
    }
}
