//! All that a core touches, and where. It is worked out when it is asked for.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::{Body, Contact};
use crate::collision::{Aabb, Geometry, SKIN, Solid};

const MAX_TOUCHES: usize = 16;
/// Metres. A core rests one skin from a surface.
const NEAR: f64 = 2.0 * SKIN;
/// The cosine of 8°: pieces of one thing whose normals are this alike are one contact.
const ALIKE: f64 = 0.99;

/// A [`Contact`], with where it is and how hard it was made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// What is touched.
    pub contact: Contact,
    /// The middle of the area that touches, in the world.
    pub point: DVec3,
    /// The speed toward it that it took from the body in the last step, in m/s. It is 0 at rest.
    pub speed: f64,
}

impl Body {
    /// What its core touches in a geometry, up to 16 things. A wall that its limbs keep it off is not one.
    pub fn touches<G: Geometry + ?Sized>(
        &self,
        geometry: &G,
    ) -> impl Iterator<Item = Touch> + use<G> {
        self.touches_among(&geometry).into_iter()
    }

    pub(crate) fn touches_among(&self, geometry: &dyn Geometry) -> ArrayVec<Touch, MAX_TOUCHES> {
        let (core, mut found) = (self.core(), ArrayVec::<(Contact, Aabb), MAX_TOUCHES>::new());
        geometry.solids(&core.grown(NEAR), &mut |solid| {
            let Some(patch) = patch_of(solid, &core.grown(NEAR)) else { return };
            let normal = solid.nearest_way_out(&core);
            // The edge of the next piece of one floor or wall is near too, but stops nothing.
            if std::slice::from_ref(solid).sweep(&core, normal * -NEAR).is_none() {
                return;
            }
            let contact = Contact { normal, surface: solid.surface(), owner: solid.owner() };
            let is_same = |it: &Contact| it.owner == contact.owner && it.normal.dot(normal) > ALIKE;
            match found.iter_mut().find(|known| is_same(&known.0)) {
                Some(known) => known.1 = known.1.union(&patch),
                None => _ = found.try_push((contact, patch)),
            }
        });
        let touch = |(contact, patch): (Contact, Aabb)| {
            let speed = (-self.motor.lost.dot(contact.normal)).max(0.0);
            Touch { contact, point: patch.center(), speed }
        };
        found.into_iter().map(touch).collect()
    }
}

/// The box around the parts of a solid's faces that are in a region.
fn patch_of(solid: &Solid, region: &Aabb) -> Option<Aabb> {
    let mut patch: Option<Aabb> = None;
    solid.faces(|corners| {
        let mut polygon: Polygon = corners.iter().copied().collect();
        for axis in 0..3 {
            polygon = clipped(&polygon, |point| region.min[axis] - point[axis]);
            polygon = clipped(&polygon, |point| point[axis] - region.max[axis]);
        }
        let points = polygon.into_iter().map(|point| Aabb::new(point, point));
        patch = points.chain(patch).reduce(|all, point| all.union(&point));
    });
    patch
}

/// Each of a box's six sides adds at most one corner to a face's four.
type Polygon = ArrayVec<DVec3, 12>;

/// The part in which `beyond` is not positive.
fn clipped(polygon: &[DVec3], beyond: impl Fn(DVec3) -> f64) -> Polygon {
    let mut kept = Polygon::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (beyond(from), beyond(to));
        if start <= 0.0 {
            _ = kept.try_push(from);
        }
        if start * end < 0.0 {
            _ = kept.try_push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
