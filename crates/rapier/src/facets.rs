//! Flat faces for hulls and round shapes, made once for each shape.

use std::cell::RefCell;
use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use rapier3d::parry::shape::SupportMap;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::*;
use surefoot::collision::{Convex, Mesh};

/// Faces in half a turn of a round shape. Its corners then stick out by 1% of its radius.
const FACES: u32 = 16;

/// By the address of each shape, which is kept so that no other takes that.
#[derive(Clone, Default)]
pub(crate) struct Facets(RefCell<HashMap<usize, (SharedShape, Option<Faceted>)>>);

#[derive(Clone)]
pub(crate) enum Faceted {
    Solid(Convex),
    /// Rounding has left it not quite convex, or it has a great many faces.
    Hollow(Mesh),
}

impl Facets {
    /// `None` for a shape that has no volume.
    pub fn of(&self, shape: &SharedShape) -> Option<Faceted> {
        let (mut all, address) = (self.0.borrow_mut(), Arc::as_ptr(&shape.0).addr());
        all.entry(address).or_insert_with(|| (shape.clone(), facet(shape))).1.clone()
    }

    /// Forgets the shapes that no collider has any more.
    pub fn prune(&mut self) {
        self.0.get_mut().retain(|_, entry| Arc::strong_count(&entry.0.0) > 1);
    }
}

fn facet(shape: &SharedShape) -> Option<Faceted> {
    let (vertices, triangles) = match (shape.as_convex_polyhedron(), shape.as_support_map()) {
        (Some(hull), _) => hull.to_trimesh(),
        (None, round) => around(round?)?,
    };
    let mesh = Mesh::new(&vertices, &triangles).ok()?;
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
        let [a, b, c] = face.map(|index| poles[index as usize].as_dvec3());
        let normal = (b - a).cross(c - a);
        Some(middle + (normal / normal.dot(a)).as_vec3()).filter(|corner| corner.is_finite())
    };
    try_convex_hull(&faces.iter().filter_map(corner).collect::<Vec<_>>()).ok()
}
