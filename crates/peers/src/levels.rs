//! The levels, as each side holds them, and the walkers' input.

use rapier3d::prelude::{Array2, ColliderBuilder, HeightFieldFlags, IVector, TriMeshFlags, Vector};
use surefoot::collision::{Blocks, Level, Mesh, SurfaceId, Terrain};
use surefoot::glam::{DVec2, DVec3};

use crate::Result;

pub const DT: f64 = 1.0 / 60.0;
/// In m/s.
pub const SPEED: f64 = 1.4;
/// A quarter of a metre high, for steps.
const CELL: [f64; 3] = [1.0, 0.25, 1.0];

pub struct Course {
    pub level: Level,
    pub collider: ColliderBuilder,
    /// Metres along X and Z, from the origin.
    side: i32,
    is_hilly: bool,
}

/// Rolling, and at most 20° steep.
fn hill(x: f64, z: f64) -> f64 {
    2.0 * (x * 0.09).sin() * (z * 0.07).cos() + 0.3 * (x * 0.37 + z * 0.29).sin()
}

/// Cells above the floor: a wall all round, and in each 8 m plot a wall of 4 m and a step of 2 × 2 m.
fn column(x: i32, z: i32, side: i32) -> i32 {
    match (x % 8, z % 8) {
        _ if [x, z].iter().any(|&at| at == 0 || at == side - 1) => 10,
        (2..6, 2) => 10,
        (4..6, 5..7) => 1,
        _ => 0,
    }
}

impl Course {
    pub fn blocks(side: i32) -> Result<Self> {
        let (mut blocks, mut voxels) = (Blocks::with_cell_size(CELL)?, Vec::new());
        for (x, z) in (0..side * side).map(|index| (index % side, index / side)) {
            for y in -1..column(x, z, side) {
                blocks.set([x, y, z], Some(SurfaceId(0)))?;
                voxels.push(IVector::new(x, y, z));
            }
        }
        let collider = ColliderBuilder::voxels(CELL.map(|size| size as f32).into(), &voxels);
        Ok(Self { level: blocks.into(), collider, side, is_hilly: false })
    }

    pub fn terrain() -> Result<Self> {
        let rows: Vec<Vec<f64>> =
            (0..=256).map(|z| (0..=256).map(|x| hill(x.into(), z.into())).collect()).collect();
        let heights = Array2::from_fn(257, 257, |z, x| rows[z][x] as f32);
        let field = ColliderBuilder::heightfield_with_flags(
            heights,
            Vector::new(256.0, 1.0, 256.0),
            HeightFieldFlags::FIX_INTERNAL_EDGES,
        );
        let collider = field.translation(Vector::new(128.0, 0.0, 128.0));
        Ok(Self {
            level: Terrain::from_heights([0.0; 3], 1.0, &rows)?.into(),
            collider,
            side: 256,
            is_hilly: true,
        })
    }

    /// The same hills as 100,352 triangles.
    pub fn mesh() -> Result<Self> {
        let corner = |index: u32| [index % 225, index / 225].map(f64::from);
        let vertices: Vec<DVec3> =
            (0..225 * 225).map(corner).map(|[x, z]| DVec3::new(x, hill(x, z), z)).collect();
        let tiles = (0..224 * 225).filter(|index| index % 225 < 224);
        let triangles: Vec<[u32; 3]> =
            tiles.flat_map(|at| [[at, at + 225, at + 1], [at + 226, at + 1, at + 225]]).collect();
        let narrow = vertices.iter().map(|vertex| vertex.as_vec3().to_array().into()).collect();
        let collider = ColliderBuilder::trimesh_with_flags(
            narrow,
            triangles.clone(),
            TriMeshFlags::FIX_INTERNAL_EDGES,
        )?;
        Ok(Self {
            level: Mesh::new(&vertices, &triangles)?.into(),
            collider,
            side: 224,
            is_hilly: true,
        })
    }

    /// Places for walkers to drop from, spread evenly and in no order.
    pub fn starts(&self, count: usize) -> Vec<DVec3> {
        let margin = if self.is_hilly { 20.0 } else { 1.5 };
        let spread = |index: u32| DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(index);
        let places = (0..)
            .map(|index| spread(index).fract() * (f64::from(self.side) - 2.0 * margin) + margin);
        let is_free = |place: &DVec2| {
            let corners = [[-0.3, -0.3], [-0.3, 0.3], [0.3, -0.3], [0.3, 0.3]]
                .map(|corner| (place + DVec2::from(corner)).as_ivec2());
            self.is_hilly || corners.iter().all(|cell| column(cell.x, cell.y, self.side) <= 1)
        };
        let height = |place: DVec2| if self.is_hilly { hill(place.x, place.y) } else { 0.0 };
        places
            .filter(is_free)
            .take(count)
            .map(|place| DVec3::new(place.x, height(place) + 0.3, place.y))
            .collect()
    }
}

/// Each walker turns by 40° once a second.
pub fn wishes(count: usize, second: usize) -> Vec<DVec2> {
    (0..count)
        .map(|walker| DVec2::from_angle(walker as f64 + second as f64 * 0.7) * SPEED)
        .collect()
}
