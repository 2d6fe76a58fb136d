//! Triangle meshes, and convex ones that are solid inside.

use std::sync::Arc;

use glam::DVec3;

use crate::base::check::MAX_COORDINATE;
use crate::base::digest::Digest;
use crate::base::shared::Shared;
use crate::collision::broad::bvh::Bvh;
use crate::collision::shape::solid::Shape;
use crate::collision::{Aabb, Geometry, Revision, Solid, Triangle};
use crate::{Error, ErrorKind, Result};

/// A triangle that is thinner than this share of its length is a line, and is dropped.
const THINNEST: f64 = 1e-6;
/// The check that it is convex takes the square of this.
const MAX_TRIANGLES: usize = 4096;
/// A share of its size by which a corner may stick out of another face, as those of a hull that was
/// made in `f32` do.
const ROUNDING: f64 = 1e-3;

/// Triangles, solid from either side. They need not be closed, joined or wound one way.
///
/// It never changes, and clones share one copy. Read one with [`Mesh::load`].
#[derive(Clone, Debug)]
pub struct Mesh(Shared<Triangles>);

#[derive(Debug)]
struct Triangles {
    /// In the order of the tree.
    all: Vec<Triangle>,
    /// Where each is in that, in the order that they were given in.
    places: Vec<u32>,
    bounds: Aabb,
    tree: Bvh,
}

impl Mesh {
    pub(crate) const MAX_TRIANGLES: usize = 1 << 23;

    /// From vertices in metres, and three indices for each triangle. Triangles with no area are
    /// dropped.
    ///
    /// # Errors
    /// If a vertex is not finite, an index is past the vertices, or there are too many triangles.
    pub fn new<V: Into<DVec3> + Copy>(vertices: &[V], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::check_size(triangles.len())?;
        for (index, &vertex) in vertices.iter().enumerate() {
            let vertex: DVec3 = vertex.into();
            if !vertex.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
                let cure = format!("give numbers from -{MAX_COORDINATE} to {MAX_COORDINATE}");
                let cause = format!("vertex {index} is {vertex}");
                return Err(Error::invalid(cause, cure).for_key("vertices"));
            }
        }
        let mut all = Vec::with_capacity(triangles.len());
        for (index, triangle) in triangles.iter().enumerate() {
            let count = vertices.len();
            if let Some(corner) = triangle.iter().find(|&&corner| corner as usize >= count) {
                let cause =
                    format!("triangle {index} has index {corner}, past the {count} vertices");
                return Err(Error::invalid(cause, "count vertices from 0").for_key("triangles"));
            }
            let corners = triangle.map(|corner| vertices[corner as usize].into());
            all.extend(has_area(&corners).then(|| Triangle::new(corners)));
        }

        let boxes = || all.iter().map(Triangle::bounds);
        let bounds = boxes().reduce(|a, b| a.union(&b)).unwrap_or_default();
        let (tree, order) = Bvh::new(bounds.center(), boxes());
        let mut places = vec![0; order.len()];
        for (&given, place) in order.iter().zip(0..) {
            places[given as usize] = place;
        }
        let all = order.iter().map(|&given| all[given as usize]).collect();
        Ok(Self(Shared::new(Triangles { all, places, bounds, tree })))
    }

    pub(crate) fn check_size(triangles: usize) -> Result<()> {
        if triangles <= Self::MAX_TRIANGLES {
            return Ok(());
        }
        let cause = format!("the mesh has more than {} triangles", Self::MAX_TRIANGLES);
        Err(Error::new(ErrorKind::TooLarge, cause, "use a simpler mesh to collide with"))
    }

    /// The same triangles, scaled from the origin.
    ///
    /// # Errors
    /// If the factor is not from 0.000001 to 1,000,000, or takes a vertex out of range.
    pub fn scaled(&self, factor: f64) -> Result<Self> {
        crate::base::check::in_range("scale", factor, 1e-6..=1e6)?;
        let vertices: Vec<DVec3> = self.triangles().flatten().map(|v| v * factor).collect();
        Self::of_corners(&vertices)
    }

    /// From three vertices for each triangle.
    pub(crate) fn of_corners(vertices: &[DVec3]) -> Result<Self> {
        let indices: Vec<u32> = (0..vertices.len() as u32).collect();
        Self::new(vertices, indices.as_chunks().0)
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> {
        self.0.places.iter().map(|&place| self.0.all[place as usize].corners)
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        self.0.bounds
    }

    #[inline]
    pub(super) fn triangles_in(&self, region: &Aabb, mut visit: impl FnMut(Solid)) {
        self.0.tree.search(region, |index| visit(Solid::of(Shape::Triangle(self.0.all[index]))));
    }
}

fn has_area(&[a, b, c]: &[DVec3; 3]) -> bool {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length() > THINNEST * longest
}

impl Geometry for Mesh {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.triangles_in(region, |solid| visit(&solid));
    }

    fn revision(&self) -> Option<Revision> {
        Some(Revision(self.0.stamp()))
    }

    fn state_hash(&self) -> u64 {
        self.0.hash_with(|_| Digest::of(&self.triangles().collect::<Vec<_>>()))
    }
}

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
        if let Some(cube) = self.cube_around(region.center()) {
            visit(&Solid::cuboid(cube));
        }
    }

    fn state_hash(&self) -> u64 {
        self.surface.state_hash()
    }
}
