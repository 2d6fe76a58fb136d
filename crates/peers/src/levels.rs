//! The levels, as each side holds them.

use std::path::Path;

use rapier3d::prelude::{Array2, ColliderBuilder, HeightFieldFlags, IVector, TriMeshFlags, Vector};
use surefoot::body::BodySettings;
use surefoot::collision::{Aabb, Blocks, Geometry, Level, Mesh, SurfaceId, Terrain};
use surefoot::glam::{DVec2, DVec3};

use crate::Result;

pub const DT: f64 = 1.0 / 60.0;
/// A quarter of a metre high, for steps.
const CELL: [f64; 3] = [1.0, 0.25, 1.0];

pub struct Course {
    pub level: Level,
    pub collider: ColliderBuilder,
    pub shape: Shape,
    ground: Ground,
}

/// The level in the plain form that Jolt is given.
pub enum Shape {
    Boxes(Vec<Aabb>),
    /// So many to a side, a metre apart.
    Heights(Vec<f32>, u32),
    Triangles(Mesh),
}

/// Where walkers can start. A side is in metres along X and Z, from the origin.
enum Ground {
    Plots { side: i32 },
    Hills { side: i32 },
    Floors(Vec<[DVec3; 3]>),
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

/// The same as few boxes as a level designer would place.
fn boxes(side: i32) -> Vec<Aabb> {
    let cells = |min: [i32; 3], max: [i32; 3]| {
        let [min, max] = [min, max].map(|at| DVec3::from(at.map(f64::from)) * DVec3::from(CELL));
        Aabb::new(min, max)
    };
    let mut boxes = vec![cells([0, -1, 0], [side, 0, side])];
    for edge in [0, side - 1] {
        boxes.push(cells([edge, 0, 0], [edge + 1, 10, side]));
        boxes.push(cells([0, 0, edge], [side, 10, edge + 1]));
    }
    for x in (0..side).step_by(8) {
        for z in (0..side).step_by(8) {
            boxes.push(cells([x + 2, 0, z + 2], [x + 6, 10, z + 3]));
            boxes.push(cells([x + 4, 0, z + 5], [x + 6, 1, z + 7]));
        }
    }
    boxes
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
        let shape = Shape::Boxes(boxes(side));
        Ok(Self { level: blocks.into(), collider, shape, ground: Ground::Plots { side } })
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
            shape: Shape::Heights(rows.concat().iter().map(|&y| y as f32).collect(), 257),
            ground: Ground::Hills { side: 256 },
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
        Self::of_mesh(Mesh::new(&vertices, &triangles)?, Ground::Hills { side: 224 })
    }

    /// A real map, whose faces wind anticlockwise from the space that players are in.
    pub fn map(path: &Path) -> Result<Self> {
        let mesh = Mesh::load(path)?;
        let is_floor = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).normalize().y > 0.8;
        let floors = mesh.triangles().filter(is_floor).collect();
        Self::of_mesh(mesh, Ground::Floors(floors))
    }

    fn of_mesh(mesh: Mesh, ground: Ground) -> Result<Self> {
        let vertices = mesh.triangles().flatten().map(|at| at.as_vec3().to_array().into());
        let triangles = (0..mesh.triangles().len() as u32).map(|at| [0, 1, 2].map(|n| 3 * at + n));
        let collider = ColliderBuilder::trimesh_with_flags(
            vertices.collect(),
            triangles.collect(),
            TriMeshFlags::FIX_INTERNAL_EDGES,
        )?;
        Ok(Self { level: mesh.clone().into(), collider, shape: Shape::Triangles(mesh), ground })
    }

    /// Places for walkers to drop from, spread evenly and in no order.
    pub fn starts(&self, count: usize) -> Vec<DVec3> {
        let spread = |side: i32, margin: f64| {
            let step = DVec2::new(0.754_877_666, 0.569_840_291);
            let width = f64::from(side) - 2.0 * margin;
            (0..).map(move |index: u32| (step * f64::from(index)).fract() * width + margin)
        };
        let floors: Box<dyn Iterator<Item = DVec3>> = match &self.ground {
            Ground::Plots { side } => {
                Box::new(spread(*side, 1.5).map(|at| DVec3::new(at.x, 0.0, at.y)))
            }
            Ground::Hills { side } => {
                Box::new(spread(*side, 40.0).map(|at| DVec3::new(at.x, hill(at.x, at.y), at.y)))
            }
            Ground::Floors(floors) => Box::new(by_area(floors).filter(|&at| self.is_walled_in(at))),
        };
        let core = BodySettings::default().stand;
        let is_free = |at: &DVec3| !self.level.overlaps(&core.at(*at).grown(0.04));
        floors.map(|floor| floor + DVec3::Y * 0.3).filter(is_free).take(count).collect()
    }

    /// From the top of a map's outer wall, a walker would fall for ever.
    fn is_walled_in(&self, floor: DVec3) -> bool {
        let ways = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
        ways.iter().all(|way| self.level.cast_ray(floor + DVec3::Y * 2.0, way * 100.0).is_some())
    }
}

/// Random points, each square metre as likely as any other.
fn by_area(triangles: &[[DVec3; 3]]) -> impl Iterator<Item = DVec3> {
    let (mut rng, mut total) = (fastrand::Rng::with_seed(1), 0.0);
    let running_total = |[a, b, c]: &[DVec3; 3]| {
        total += (b - a).cross(c - a).length();
        total
    };
    let areas: Vec<f64> = triangles.iter().map(running_total).collect();
    std::iter::repeat_with(move || {
        let area = rng.f64() * total;
        let [a, b, c] = triangles[areas.partition_point(|&before| before < area)];
        a.lerp(b.lerp(c, rng.f64()), rng.f64().sqrt())
    })
}
