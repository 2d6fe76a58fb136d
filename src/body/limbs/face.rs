//! A flat face of a solid, as seen from above.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres: a shorter edge has no direction to speak of.
const SHORTEST: f64 = 1e-3;

/// The part of a face that is between two heights, with its corners taken from the body's position.
#[derive(Clone)]
pub(super) struct Face {
    corners: ArrayVec<DVec3, 8>,
    /// Its lowest point of those that are nearest in X and Z.
    pub nearest: DVec3,
    pub distance: f64,
}

/// A face that is not cut to those heights yet, which most never need to be.
pub(super) struct Uncut {
    /// A triangle has its last twice.
    corners: [DVec3; 4],
    count: usize,
    /// The least that its distance can be.
    pub distance: f64,
}

impl Uncut {
    /// The normal may have any length, but is not upright. `None` if it is out of `range`.
    #[inline(always)]
    pub fn new(
        corners: &[DVec3],
        origin: DVec3,
        normal: DVec3,
        [low, high]: [f64; 2],
        range: f64,
    ) -> Option<Self> {
        let count = corners.len();
        let corners @ [a, b, c, d] = [
            corners[0] - origin,
            corners[1] - origin,
            corners[2] - origin,
            corners[count - 1] - origin,
        ];
        let (min, max) = (a.min(b).min(c.min(d)).xz(), a.max(b).max(c.max(d)).xz());
        let to_bounds = min.max(-max).max(DVec2::ZERO).length_squared();
        if to_bounds >= range * range {
            return None;
        }
        let (low, high) = (normal.dot(a) - normal.y * low, normal.dot(a) - normal.y * high);
        let to_plane = low.min(high).max(-low.max(high)).max(0.0);
        let square = to_bounds.max(to_plane * to_plane / normal.xz().length_squared());
        (square < range * range).then(|| Self { corners, count, distance: square.sqrt() })
    }

    pub fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }
}

/// How far the body is from some corners, along a unit direction.
#[inline]
pub(super) fn gap(corners: &[DVec3], normal: DVec2) -> f64 {
    corners.iter().map(|corner| -corner.xz().dot(normal)).fold(f64::INFINITY, f64::min)
}

impl Face {
    pub fn between(corners: &[DVec3], low: f64, high: f64) -> Option<Self> {
        let corners = clip(&clip(corners, low, 1.0), high, -1.0);
        let (mut nearest, mut least) = (*corners.first()?, f64::INFINITY);
        for (from, to) in edges(&corners) {
            let along = (to - from).xz();
            let share = -from.xz().dot(along) / along.length_squared().max(1e-18);
            let point = from.lerp(to, share.clamp(0.0, 1.0));
            let square = point.xz().length_squared();
            if square < least - 1e-9 || square < least + 1e-9 && point.y < nearest.y {
                (nearest, least) = (point, square);
            }
        }
        Some(Self { corners, nearest, distance: least.sqrt() }).filter(|_| least > 1e-12)
    }

    pub fn above(&self, height: f64) -> Option<Self> {
        Self::between(&self.corners, height, f64::INFINITY)
    }

    /// A unit vector from its nearest point to the body.
    pub fn outward(&self) -> DVec2 {
        -self.nearest.xz() / self.distance
    }

    pub fn gap(&self, normal: DVec2) -> f64 {
        gap(&self.corners, normal)
    }

    /// Whether it meets the body with a side, and not with a corner.
    pub fn is_square_on(&self) -> bool {
        let outward = self.outward();
        let is_nearest = |corner: DVec3| -corner.xz().dot(outward) < self.distance + 1e-6;
        edges(&self.corners).any(|(from, to)| {
            is_nearest(from) && is_nearest(to) && (to - from).xz().length() > SHORTEST
        })
    }

    /// The unit directions, other than outward, that could separate it from a square.
    pub fn axes(&self) -> impl Iterator<Item = DVec2> {
        let sides = edges(&self.corners).map(|(from, to)| (to - from).xz());
        let sides = sides.filter(|side| side.length() > SHORTEST).map(DVec2::normalize);
        let axes = sides.flat_map(|side| [side.perp(), side]).chain(DVec2::AXES);
        axes.map(|axis| if axis.dot(self.nearest.xz()) > 0.0 { -axis } else { axis })
    }
}

fn edges(corners: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    (0..corners.len()).map(|at| (corners[at], *corners.get(at + 1).unwrap_or(&corners[0])))
}

/// The part of a polygon that is above `height`, or below it if `side` is -1.
fn clip(corners: &[DVec3], height: f64, side: f64) -> ArrayVec<DVec3, 8> {
    let mut kept = ArrayVec::new();
    for (from, to) in edges(corners) {
        let [a, b] = [from, to].map(|corner| (corner.y - height) * side);
        if a >= 0.0 {
            _ = kept.try_push(from);
        }
        if a * b < 0.0 {
            _ = kept.try_push(from.lerp(to, a / (a - b)));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_is_square_on_only_where_a_side_of_it_is_nearest() {
        let wall = |left: f64, right: f64| {
            let corners = [[left, 0.0], [right, 0.0], [right, 2.0], [left, 2.0]];
            Face::between(&corners.map(|[x, y]| DVec3::new(x, y, 1.0)), 0.3, 1.7).unwrap()
        };
        assert!(wall(-1.0, 0.5).is_square_on());
        assert!(!wall(0.5, 2.0).is_square_on());
    }
}
