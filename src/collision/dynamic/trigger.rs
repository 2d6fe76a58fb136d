//! Volumes that detect characters.

use std::sync::Arc;

use glam::DVec3;

use crate::Result;
use crate::base::check;
use crate::collision::broad::grid::Bounded;
use crate::collision::{Aabb, Layers, Placement, Solid};

/// A volume that is not solid, and reports each character whose core enters or leaves it.
#[derive(Clone, Debug)]
pub struct Trigger {
    pub(crate) name: Arc<str>,
    pub(crate) volume: Volume,
    pub(crate) mask: Layers,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Volume {
    Cuboid(Solid),
    Sphere(DVec3, f64),
}

impl Trigger {
    fn of(volume: Volume) -> Self {
        Self { name: "".into(), volume, mask: Layers::ALL }
    }

    /// A box from `min` to `max`, in metres.
    ///
    /// # Errors
    /// If the box is not finite or is inside out.
    pub fn cuboid(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<Self> {
        let bounds = Aabb::new(min, max);
        bounds.check().map(|()| Self::of(Volume::Cuboid(Solid::cuboid(bounds))))
    }

    /// A sphere, in metres.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn sphere(center: impl Into<DVec3>, radius: f64) -> Result<Self> {
        let center = check::point("center", center.into())?;
        Ok(Self::of(Volume::Sphere(center, check::radius(radius)?)))
    }

    /// The same trigger, turned about the origin and then moved.
    ///
    /// # Errors
    /// If the placement is NaN or out of range.
    pub fn placed(self, placement: impl Into<Placement>) -> Result<Self> {
        let by = placement.into().checked()?.affine();
        let volume = match self.volume {
            Volume::Cuboid(solid) => Volume::Cuboid(solid.transformed(&by)),
            Volume::Sphere(center, radius) => Volume::Sphere(by.transform_point3(center), radius),
        };
        Ok(Self { volume, ..self })
    }

    /// The same trigger, with a name for people and scenarios.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The same trigger, for only the characters on these layers.
    #[must_use]
    pub fn with_mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    /// Its name, which is empty unless it was given one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        match self.volume {
            Volume::Cuboid(solid) => solid.bounds(),
            Volume::Sphere(center, radius) => Aabb::around(center, DVec3::splat(radius)),
        }
    }

    /// Its box, to draw it. With none, it is the sphere that fills its [`bounds`](Self::bounds).
    pub fn solid(&self) -> Option<Solid> {
        match self.volume {
            Volume::Cuboid(solid) => Some(solid),
            Volume::Sphere(..) => None,
        }
    }

    /// Whether some of a box is inside it.
    pub fn overlaps(&self, shape: &Aabb) -> bool {
        match self.volume {
            Volume::Cuboid(solid) => solid.first_overlap(shape, DVec3::ZERO).is_some(),
            Volume::Sphere(center, radius) => shape.is_within(radius, center),
        }
    }

    /// A share of `motion` at which a moving box is inside it, if there is any.
    pub(crate) fn crossing(&self, shape: &Aabb, motion: DVec3) -> Option<f64> {
        let (center, radius) = match self.volume {
            Volume::Cuboid(solid) => return Some(solid.first_overlap(shape, motion)?.fraction),
            Volume::Sphere(center, radius) => (center, radius),
        };
        // The distance is convex along the way, so its slope tells which half is nearer.
        let gap = |share: f64| shape.translated(motion * share).nearest_point(center) - center;
        let nearest = (2..48).fold(0.5, |share: f64, step| {
            share - (1.0 / (1u64 << step) as f64).copysign(gap(share).dot(motion))
        });
        (gap(nearest).length() <= radius).then_some(nearest)
    }
}

impl Bounded for Trigger {
    fn bounds(&self) -> Aabb {
        self.bounds()
    }
}
