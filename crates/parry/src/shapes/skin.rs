//! Flat shapes with a skin: the margin at which an engine keeps other bodies from a collider.

use surefoot::collision::{Aabb, Solid};
use surefoot::glam::{DAffine3, DMat3, DVec3};

/// Visits a triangle, or a line if its corners are in one, that is `skin` metres thicker all round.
/// Its faces are exact. Its edges and corners are bevelled, so that none shows through a neighbour.
pub(super) fn triangle(corners: [DVec3; 3], skin: f64, visit: &mut dyn FnMut(&Solid)) {
    if skin == 0.0 {
        return visit(&Solid::triangle(corners));
    }
    let [a, b, c] = corners;
    let normal = (b - a).cross(c - a).try_normalize();
    for side in normal.into_iter().flat_map(|normal| [normal, -normal]) {
        visit(&Solid::triangle(corners.map(|corner| corner + side * skin)));
    }
    let unit = Solid::cuboid(Aabb::new([-0.5; 3], [0.5; 3]));
    for (from, to) in [(a, b), (b, c), (c, a)] {
        visit(&Solid::cuboid(Aabb::around(from, DVec3::splat(skin / 3f64.sqrt()))));
        let Some(along) = (to - from).try_normalize() else { continue };
        // A square bar that stands on one edge, and has another in the plane of each face.
        let up = normal.unwrap_or_else(|| along.any_orthonormal_vector()) * skin;
        let out = along.cross(up);
        let bar = DMat3::from_cols(to - from, up - out, up + out);
        visit(&unit.transformed(&DAffine3::from_mat3_translation(bar, from.midpoint(to))));
    }
}
