//! All that a body touches, and where. It is worked out when it is asked for.

use arrayvec::ArrayVec;
use glam::DVec3;
use smallvec::SmallVec;

use super::limbs::push::pressed_walls;
use super::{Body, Contact};
use crate::collision::{Aabb, CachedLevel, Geometry, SKIN, Scene, Solid, SolidFilter};

/// More than this go to the heap.
const USUAL_TOUCHES: usize = 16;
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
    /// In the world: the middle of the area that the core touches, or the nearest point of a wall that
    /// limbs press on.
    pub point: DVec3,
    /// The speed toward it that it took from the body in the last step, in m/s. It is 0 at rest.
    pub speed: f64,
}

impl Body {
    /// What it touches in a geometry: with its core, and the walls that its limbs press on.
    pub fn touches<G: Geometry + ?Sized>(
        &self,
        geometry: &G,
    ) -> impl Iterator<Item = Touch> + use<G> {
        let level = CachedLevel::uncached(&geometry, SolidFilter::ALL);
        self.touches_among(&Scene::for_body(level)).into_iter()
    }

    pub(crate) fn touches_among(&self, scene: &Scene) -> SmallVec<[Touch; USUAL_TOUCHES]> {
        let (core, mut found) = (self.core(), SmallVec::<[(Contact, Aabb); USUAL_TOUCHES]>::new());
        scene.solids(&core.grown(NEAR), &mut |solid| {
            let Some(patch) = patch_of(solid, &core.grown(NEAR)) else { return };
            let normal = solid.nearest_way_out(&core);
            // The edge of the next piece of one floor or wall is near too, but stops nothing.
            if std::slice::from_ref(solid).sweep(&core, normal * -NEAR).is_none() {
                return;
            }
            let contact = Contact { normal, surface: solid.surface(), owner: solid.owner() };
            match found.iter_mut().find(|known| is_same(&known.0, &contact)) {
                Some(known) => known.1 = known.1.union(&patch),
                None => found.push((contact, patch)),
            }
        });
        if self.has_limb_push() {
            pressed_walls(scene, &self.motor, &self.limbs, |contact, point| {
                if !found.iter().any(|known| is_same(&known.0, &contact)) {
                    found.push((contact, Aabb::new(point, point)));
                }
            });
        }
        let touch = |(contact, patch): (Contact, Aabb)| {
            let speed = (-self.motor.lost.dot(contact.normal)).max(0.0);
            Touch { contact, point: patch.center(), speed }
        };
        found.into_iter().map(touch).collect()
    }
}

fn is_same(a: &Contact, b: &Contact) -> bool {
    a.owner == b.owner && a.normal.dot(b.normal) > ALIKE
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
