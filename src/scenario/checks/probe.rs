//! A ray or a volume that an expectation tries against the world.

use glam::DVec3;

use crate::Result;
use crate::animation::JointId;
use crate::base::check;
use crate::base::slots::CharacterId;
use crate::collision::{Aabb, Owner};
use crate::world::{Targets, World};

/// What an [`Expect`](crate::scenario::Expect) tries against a character's bones, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Probe {
    /// From one point to another. It stops at the first thing that it meets.
    Ray(DVec3, DVec3),
    /// A centre and a radius.
    Sphere(DVec3, f64),
    /// An axis-aligned box.
    Box(Aabb),
}

impl Probe {
    pub(super) fn check(&self) -> Result<()> {
        match *self {
            Self::Ray(from, to) => (check::point("from", from).and(check::point("to", to - from)))
                .map(drop)
                .map_err(|error| error.for_key("ray")),
            Self::Sphere(center, radius) => (check::point("center", center)
                .and(check::radius(radius)))
            .map(drop)
            .map_err(|error| error.for_key("sphere")),
            Self::Box(shape) => shape.check().map_err(|error| error.for_key("box")),
        }
    }

    /// The bones of one character that it hits.
    pub(super) fn bones(&self, world: &World, id: CharacterId) -> Vec<JointId> {
        let hits = match *self {
            Self::Ray(from, to) => {
                let impact = world.cast_ray(from, to - from, Targets::ALL).ok().flatten();
                let impact = impact.filter(|impact| impact.owner == Owner::Character(id));
                return impact.and_then(|impact| impact.bone).into_iter().collect();
            }
            Self::Sphere(center, radius) => world.bones_in_sphere(center, radius, Targets::ALL),
            Self::Box(shape) => world.bones_in_box(&shape, Targets::ALL),
        };
        hits.into_iter().flatten().filter(|hit| hit.character == id).map(|hit| hit.bone).collect()
    }
}
