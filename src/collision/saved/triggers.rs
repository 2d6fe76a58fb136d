//! Triggers.

use crate::Result;
use crate::collision::dynamic::trigger::Volume;
use crate::collision::shape::solid::Shape;
use crate::collision::{Solid, Triangle, Trigger};
use crate::snapshot::{check_numbers, ensure, v2};

impl Trigger {
    pub(crate) fn save(&self) -> v2::Trigger {
        let volume = match self.volume {
            Volume::Cuboid(solid) => v2::Volume::Solid(match solid.shape {
                Shape::Cuboid(bounds) => v2::Shape::Cuboid(bounds),
                Shape::Turned(frame) => v2::Shape::Turned(frame),
                Shape::Triangle(triangle) => v2::Shape::Triangle(triangle.corners),
            }),
            Volume::Sphere(center, radius) => v2::Volume::Sphere { center, radius },
        };
        v2::Trigger { name: self.name.clone(), volume, mask: self.mask }
    }

    pub(crate) fn load(saved: v2::Trigger) -> Result<Self> {
        check_numbers(&saved)?;
        let volume = match saved.volume {
            v2::Volume::Solid(shape) => Volume::Cuboid(Solid::of(match shape {
                v2::Shape::Cuboid(bounds) => Shape::Cuboid(bounds),
                v2::Shape::Turned(frame) => Shape::Turned(frame),
                v2::Shape::Triangle(corners) => Shape::Triangle(Triangle::new(corners)),
            })),
            v2::Volume::Sphere { center, radius } => Volume::Sphere(center, radius),
        };
        let trigger = Self { name: saved.name, volume, mask: saved.mask };
        ensure(trigger.bounds().size().min_element() >= 0.0, "volume").map(|()| trigger)
    }
}
