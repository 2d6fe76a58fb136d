//! Convex shapes.

use std::sync::Arc;

use glam::DVec3;

use super::mesh::Mesh;
use crate::collision::{Aabb, Geometry, Solid};
use crate::{Error, ErrorKind, Result};

/// The check that it is convex takes the square of this.
const MAX_TRIANGLES: usize = 4096;
/// A share of its size by which a corner may stick out of another face, as those of a hull that was
/// made in `f32` do.
const ROUNDING: f64 = 1e-3;

/// A convex shape, such as a hull or a faceted ball. Unlike a [`Mesh`] it is solid inside, so a
/// character that is put there leaves it or is stuck.
///
/// It never changes, and clones share one copy.
#[derive(Clone, Debug)]
pub struct Convex {
    surface: Mesh,
    /// Each face's outward unit normal, and its distance from the origin along that.
    planes: Arc<[(DVec3, f64)]>,
}

impl Convex {
    /// From its closed surface, which may be wound either way.
    ///
    /// # Errors
    /// If the surface is not convex, or has no triangles or over 4,096.
    pub fn new(surface: Mesh) -> Result<Self> {
        let count = surface.triangles().len();
        if !(1..=MAX_TRIANGLES).contains(&count) {
            let (cause, cure) = (
                format!("the shape has {count} triangles"),
                format!("give it from 1 to {MAX_TRIANGLES}"),
            );
            return Err(Error::new(ErrorKind::TooLarge, cause, cure));
        }
        let corners: Vec<DVec3> = surface.triangles().flatten().collect();
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let slack = ROUNDING * surface.bounds().size().max_element();
        let plane = |(index, [a, b, c]): (usize, [DVec3; 3])| {
            let normal = (b - a).cross(c - a).normalize();
            let normal = normal * normal.dot(a - middle).signum();
            if corners.iter().all(|corner| normal.dot(*corner - a) <= slack) {
                return Ok((normal, normal.dot(a)));
            }
            let cause = format!("the shape is not convex at triangle {index}");
            Err(Error::invalid(cause, "use its convex hull, or the `Mesh` as it is"))
        };
        let planes = surface.triangles().enumerate().map(plane).collect::<Result<_>>()?;
        Ok(Self { surface, planes })
    }

    /// Its surface.
    pub fn surface(&self) -> &Mesh {
        &self.surface
    }

    /// The largest cube around a point that is all inside it.
    fn cube_around(&self, point: DVec3) -> Option<Aabb> {
        let bounds = Some(self.surface.bounds()).filter(|it| it.nearest_point(point) == point)?;
        let room = |half: f64, &(normal, distance): &(DVec3, f64)| {
            Some(half.min((distance - normal.dot(point)) / normal.abs().element_sum()))
                .filter(|&it| it > 0.0)
        };
        let half = self.planes.iter().try_fold(bounds.size().min_element() / 2.0, room)?;
        Some(Aabb::around(point, DVec3::splat(half)))
    }
}

/// From outside, only its surface can be met. Its inside is given around whatever asks from there.
impl Geometry for Convex {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.surface.solids(region, visit);
        self.cube_around(region.center()).into_iter().for_each(|cube| visit(&Solid::cuboid(cube)));
    }

    fn state_hash(&self) -> u64 {
        self.surface.state_hash()
    }
}
