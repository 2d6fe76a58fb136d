//! The level, its movers and their ladders, as triangles.

use surefoot::World;
use surefoot::collision::{Aabb, Geometry, Level, Owner, Solid, Zone};
use surefoot::glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use surefoot_film::shared::colors::{Color, GRASS, LADDER, MOVER, ONE_WAY, STONE};

use super::triangles::Triangles;
use super::zones;

/// Heights of the character, to the edge of what is drawn.
const RANGE: f64 = 45.0;
/// For surfaces from 1 on.
const SURFACES: [Color; 4] = [
    Color::new(0.76, 0.62, 0.46),
    Color::new(0.44, 0.68, 0.70),
    Color::new(0.82, 0.46, 0.40),
    Color::new(0.80, 0.78, 0.52),
];

pub struct Scenery {
    pub level: Triangles,
    /// Metres from its origin.
    pub range: f64,
    /// Of the level that it shows.
    hash: u64,
}

impl Scenery {
    pub fn around(place: DVec3, height: f64, level: &Level) -> Self {
        // Whole pairs of squares, so that the chequer does not shift.
        let origin = (place / 2.0).round() * 2.0;
        let mut scenery = Self {
            level: Triangles::around(origin),
            range: RANGE * height.max(0.5),
            hash: level.state_hash(),
        };
        let to_squares = DAffine3::from_translation(-origin);
        level.solids(&scenery.region(), &mut |solid| {
            let color = match (solid.owner(), usize::from(solid.surface().0)) {
                (Owner::Terrain, _) => GRASS,
                (_, 0) => STONE,
                (_, surface) => SURFACES[(surface - 1) % SURFACES.len()],
            };
            add(solid, color, &to_squares, &mut scenery.level);
        });
        scenery
    }

    fn region(&self) -> Aabb {
        Aabb::around(self.level.origin, DVec3::splat(self.range))
    }

    /// Whether its edge is lost in the haze from there, and the level is as it was.
    pub fn covers(&self, place: DVec3, level: &Level) -> bool {
        place.distance(self.level.origin) < 0.2 * self.range && level.state_hash() == self.hash
    }

    pub fn movers(&self, world: &World, alpha: f64) -> Triangles {
        let mut triangles = Triangles::around(self.level.origin);
        for (_, mover) in world.movers() {
            let drawn = mover.interpolated_placement(alpha).affine();
            let (back, to_squares) =
                (drawn * mover.placement().affine().inverse(), drawn.inverse());
            mover.object().solids(&self.region(), &mut |solid| {
                add(&solid.transformed(&back), MOVER, &to_squares, &mut triangles);
            });
        }
        triangles
    }

    pub fn ladders(&self, world: &World, alpha: f64) -> Triangles {
        let mut triangles = Triangles::around(self.level.origin);
        let is_near = |(zone, _): &(Zone, _)| zone.bounds().overlaps(&self.region());
        for (zone, back) in zones::all(world, alpha).filter(is_near) {
            for rod in zones::rods(&zone) {
                // All of it lies in one square of the chequer.
                add(&rod.transformed(&back), LADDER, &DAffine3::ZERO, &mut triangles);
            }
        }
        triangles
    }
}

fn add(solid: &Solid, color: Color, to_squares: &DAffine3, triangles: &mut Triangles) {
    let color = if solid.is_one_way() { ONE_WAY } else { color };
    solid.faces(|corners| {
        let normal =
            (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(DVec3::Y);
        // Slopes are chequered from above, like the floor that they rise from.
        let across =
            ((to_squares.matrix3 * normal).abs() * DVec3::new(1.0, 2.0, 1.0)).max_position();
        let squares = |corner: DVec3| -> DVec2 {
            let own = to_squares.transform_point3(corner);
            [own.yz(), own.xz(), own.xy()][across]
        };
        for corner in corners.windows(2).skip(1).flat_map(|pair| [corners[0], pair[0], pair[1]]) {
            triangles.push(corner, normal, squares(corner), color);
        }
    });
}
