//! Triggers.

use crate::Result;
use crate::collision::dynamic::trigger::Volume;
use crate::collision::shape::solid::Shape;
use crate::collision::{Solid, Triangle, Trigger};
use crate::snapshot::{check_numbers, ensure, v3};

impl Trigger {
    pub(crate) fn save(&self) -> v3::Trigger {
        let volume = match self.volume {
            Volume::Cuboid(solid) => v3::Volume::Solid(match solid.shape {
                Shape::Cuboid(bounds) => v3::Shape::Cuboid(bounds),
                Shape::Turned(frame) => v3::Shape::Turned(frame),
                Shape::Triangle(triangle) => v3::Shape::Triangle(triangle.corners),
            }),
            Volume::Sphere(center, radius) => v3::Volume::Sphere { center, radius },
        };
        v3::Trigger { name: self.name.clone(), volume, mask: self.mask }
    }

    pub(crate) fn load(saved: v3::Trigger) -> Result<Self> {
        check_numbers(&saved)?;
        let volume = match saved.volume {
            v3::Volume::Solid(shape) => Volume::Cuboid(Solid::of(match shape {
                v3::Shape::Cuboid(bounds) => Shape::Cuboid(bounds),
                v3::Shape::Turned(frame) => Shape::Turned(frame),
                v3::Shape::Triangle(corners) => Shape::Triangle(Triangle::new(corners)),
            })),
            v3::Volume::Sphere { center, radius } => Volume::Sphere(center, radius),
        };
        let trigger = Self { name: saved.name, volume, mask: saved.mask };
        ensure(trigger.bounds().size().min_element() >= 0.0, "volume").map(|()| trigger)
    }
}
