//! Flat faces for hulls and round shapes, made once for each shape.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use surefoot::collision::{Convex, Mesh};

use super::parry::math::Vector;
use super::parry::shape::{SharedShape, SupportMap};
use super::parry::transformation::try_convex_hull;
use super::{narrow, wide};

/// Faces in half a turn of a round shape. Its corners then stick out by 1% of its radius.
const FACES: u32 = 16;

/// By the address of each shape, which is kept so that no other takes that.
type Known = HashMap<usize, (SharedShape, Option<Faceted>)>;

/// It is a cache, so clones share it.
#[derive(Clone, Default)]
pub struct Facets(Arc<Mutex<Known>>);

#[derive(Clone)]
pub(crate) enum Faceted {
    Solid(Convex),
    /// Rounding has left it not quite convex, or it has a great many faces.
    Hollow(Mesh),
}

impl Facets {
    /// `None` for a shape that has no volume.
    pub(crate) fn of(&self, shape: &SharedShape) -> Option<Faceted> {
        let (mut all, address) = (self.known(), Arc::as_ptr(&shape.0).addr());
        all.entry(address).or_insert_with(|| (shape.clone(), facet(shape))).1.clone()
    }

    /// Forgets the shapes that no collider has any more.
    pub fn prune(&self) {
        self.known().retain(|_, entry| Arc::strong_count(&entry.0.0) > 1);
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn facet(shape: &SharedShape) -> Option<Faceted> {
    let (vertices, triangles) = match (shape.as_convex_polyhedron(), shape.as_support_map()) {
        (Some(hull), _) => hull.to_trimesh(),
        (None, round) => around(round?)?,
    };
    let mesh = Mesh::new(&vertices.into_iter().map(wide).collect::<Vec<_>>(), &triangles).ok()?;
    Some(Convex::new(mesh.clone()).map_or(Faceted::Hollow(mesh), Faceted::Solid))
}

/// The shape that planes which touch it leave, so that what is outside that is outside it too. Its
/// corners are the faces of the hull of the planes' poles.
fn around(shape: &dyn SupportMap) -> Option<(Vec<Vector>, Vec<[u32; 3]>)> {
    let step = PI / FACES as f32;
    let ring = |ring: u32| {
        let (height, radius) = (ring as f32 * step - FRAC_PI_2).sin_cos();
        (0..2 * FACES)
            .map(move |face| (face as f32 * step).sin_cos())
            .map(move |(x, z)| Vector::new(x * radius, height, z * radius))
    };
    let normals: Vec<Vector> =
        (1..FACES).flat_map(ring).chain([Vector::Y, Vector::NEG_Y]).collect();
    let touches: Vec<Vector> =
        normals.iter().map(|&normal| shape.local_support_point(normal)).collect();
    let middle = touches.iter().sum::<Vector>() / touches.len() as f32;
    let poles: Vec<Vector> =
        normals.iter().zip(touches).map(|(&normal, at)| normal / normal.dot(at - middle)).collect();
    let (poles, faces) =
        poles.iter().all(|pole| pole.is_finite()).then(|| try_convex_hull(&poles))?.ok()?;
    let corner = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|index| wide(poles[index as usize]));
        let normal = (b - a).cross(c - a);
        Some(middle + narrow(normal / normal.dot(a))).filter(|corner| corner.is_finite())
    };
    try_convex_hull(&faces.iter().filter_map(corner).collect::<Vec<_>>()).ok()
}
