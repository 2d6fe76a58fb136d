//! Flat faces for hulls and round shapes, made once for each shape.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use surefoot::collision::{Convex, Mesh};
use surefoot::glam::DVec3;

use super::parry::shape::SharedShape;
use super::{narrow, normals, wide};

/// A share of a shape's size within which two corners are one. Parry's points are `f32`.
const SAME: f64 = 1e-5;

/// By the address of each shape, which is kept so that no other takes that. Each has its
/// faces for each skin.
type Known = HashMap<usize, (SharedShape, Vec<(f64, Option<Faceted>)>)>;

/// Skins that are kept for one shape, as a game may change one at every step.
const MAX_SKINS: usize = 8;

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
    pub(crate) fn of(&self, shape: &SharedShape, skin: f64) -> Option<Faceted> {
        let (mut all, address) = (self.known(), Arc::as_ptr(&shape.0).addr());
        let (_, skins) = all.entry(address).or_insert_with(|| (shape.clone(), Vec::new()));
        if let Some((_, faceted)) = skins.iter().find(|known| known.0 == skin) {
            return faceted.clone();
        }
        let faceted = facet(shape, skin);
        skins.insert(0, (skin, faceted.clone()));
        skins.truncate(MAX_SKINS);
        faceted
    }

    /// Forgets the shapes that no collider has any more.
    pub fn prune(&self) {
        self.known().retain(|_, entry| Arc::strong_count(&entry.0.0) > 1);
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn facet(shape: &SharedShape, skin: f64) -> Option<Faceted> {
    let (vertices, triangles) = match shape.as_convex_polyhedron() {
        Some(hull) if skin == 0.0 => {
            let (vertices, triangles) = hull.to_trimesh();
            (vertices.into_iter().map(wide).collect(), triangles)
        }
        _ => around(shape, skin)?,
    };
    let mesh = Mesh::new(&vertices, &triangles).ok().filter(|mesh| mesh.triangles().len() > 0)?;
    Some(Convex::new(mesh.clone()).map_or(Faceted::Hollow(mesh), Faceted::Solid))
}

/// The shape that planes which touch it leave, so that what is outside that is outside it too. Each
/// face is what the other planes leave of a large square.
fn around(shape: &SharedShape, skin: f64) -> Option<(Vec<DVec3>, Vec<[u32; 3]>)> {
    let (round, bounds) = (shape.as_support_map()?, shape.compute_local_aabb());
    let size = wide(bounds.extents()).length() + 2.0 * skin;
    // Each plane's normal, and where it touches.
    let planes: Vec<(DVec3, DVec3)> = normals::of(shape, skin > 0.0)
        .into_iter()
        .map(|normal| (normal, wide(round.local_support_point(narrow(normal))) + normal * skin))
        .collect();
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (index, &(normal, touch)) in planes.iter().enumerate() {
        let (u, v) = normal.any_orthonormal_pair();
        let mut face = [u + v, v - u, -u - v, u - v].map(|way| touch + way * (2.0 * size)).to_vec();
        for &(normal, touch) in planes[..index].iter().rev().chain(&planes[index + 1..]) {
            cut(&mut face, normal, normal.dot(touch));
        }
        face.dedup_by(|next, last| next.distance(*last) < SAME * size);
        if face.len() > 1 && face[0].distance(face[face.len() - 1]) < SAME * size {
            face.pop();
        }
        let first = vertices.len() as u32;
        triangles
            .extend((2..face.len() as u32).map(|last| [first, first + last - 1, first + last]));
        vertices.extend(face);
    }
    Some((vertices, triangles))
}

/// Cuts off what of a convex face is further along `normal` than `height`.
fn cut(face: &mut Vec<DVec3>, normal: DVec3, height: f64) {
    if face.iter().all(|corner| corner.dot(normal) <= height) {
        return;
    }
    let whole = std::mem::take(face);
    for (index, &from) in whole.iter().enumerate() {
        let to = whole[(index + 1) % whole.len()];
        let (from_over, to_over) = (from.dot(normal) - height, to.dot(normal) - height);
        if from_over <= 0.0 {
            face.push(from);
        }
        if (from_over <= 0.0) != (to_over <= 0.0) {
            face.push(from + (to - from) * (from_over / (from_over - to_over)));
        }
    }
}
