//! `rerecast`'s navigation mesh with its default resolution, and a plain search over that.

use rerecast::{AreaType, ConfigBuilder, HeightfieldBuilder, PolygonNavmesh, TriMesh};
use surefoot::body::BodySettings;
use surefoot::collision::Mesh;
use surefoot::glam::{DVec3, UVec3, Vec3Swizzles};

use crate::Result;

/// Metres from a polygon within which a point is on it.
const NEAR: f64 = 0.6;

pub struct Navmesh(Vec<Polygon>);

struct Polygon {
    corners: Vec<DVec3>,
    /// Across the edge that begins at each corner.
    neighbours: Vec<Option<usize>>,
}

impl Navmesh {
    pub fn new(mesh: &Mesh, body: &BodySettings) -> Result<Self> {
        let count = mesh.triangles().count() as u32;
        let mut triangles = TriMesh {
            vertices: mesh.triangles().flatten().map(|corner| corner.as_vec3a()).collect(),
            indices: (0..count).map(|index| UVec3::new(0, 1, 2) + 3 * index).collect(),
            area_types: vec![AreaType::NOT_WALKABLE; count as usize],
        };
        let config = ConfigBuilder {
            agent_height: body.stand.height as f32,
            agent_radius: body.stand.width as f32 / 2.0,
            walkable_climb: body.step_height as f32 + 0.02,
            walkable_slope_angle: body.max_slope as f32,
            aabb: triangles.compute_aabb().ok_or("the map is empty")?,
            ..ConfigBuilder::default()
        }
        .build();
        triangles.mark_walkable_triangles(config.walkable_slope_angle);
        let (aabb, cell_size, cell_height) = (config.aabb, config.cell_size, config.cell_height);
        let mut field = HeightfieldBuilder { aabb, cell_size, cell_height }.build()?;
        field.populate_from_trimesh(triangles, config.walkable_height, config.walkable_climb)?;
        let mut field = field.into_compact(config.walkable_height, config.walkable_climb)?;
        field.erode_walkable_area(config.walkable_radius);
        field.build_distance_field();
        field.build_regions(0, config.min_region_area, config.merge_region_area)?;
        let contours = field.build_contours(
            config.max_simplification_error,
            config.max_edge_len,
            config.contour_flags,
        );
        Ok(Self(polygons(&contours.into_polygon_mesh(config.max_vertices_per_polygon)?)))
    }

    /// The middle of each edge on the way, and then the end. That keeps further off the walls than a
    /// straightened path would.
    pub fn path(&self, from: DVec3, to: DVec3) -> Option<Vec<DVec3>> {
        let (first, last) = (self.polygon_at(from)?, self.polygon_at(to)?);
        let cost =
            |a: usize, b: usize| (self.0[a].middle().distance(self.0[b].middle()) * 1e3) as u64;
        let next =
            |&at: &usize| self.0[at].neighbours.iter().flatten().map(move |&it| (it, cost(at, it)));
        let (polygons, _) =
            pathfinding::prelude::astar(&first, next, |&at| cost(at, last), |&at| at == last)?;
        let portal = |pair: &[usize]| {
            let polygon = &self.0[pair[0]];
            let edge = polygon.neighbours.iter().position(|&it| it == Some(pair[1]))?;
            polygon.edges().nth(edge).map(|[a, b]| a.midpoint(b))
        };
        Some(polygons.windows(2).filter_map(portal).chain([to]).collect())
    }

    fn polygon_at(&self, point: DVec3) -> Option<usize> {
        let distances = self.0.iter().map(|polygon| polygon.distance(point)).zip(0..);
        distances.filter(|it| it.0 < NEAR).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }
}

impl Polygon {
    fn middle(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
    }

    /// Roughly, in metres.
    fn distance(&self, point: DVec3) -> f64 {
        let outside = |[a, b]: [DVec3; 2]| {
            let across = (b - a).xz().perp().normalize_or_zero();
            (point - a).xz().dot(across) * -(self.middle() - a).xz().dot(across).signum()
        };
        let heights = self.corners.iter().map(|corner| corner.y);
        let (low, high) =
            (heights.clone().fold(f64::MAX, f64::min), heights.fold(f64::MIN, f64::max));
        self.edges().map(outside).fold(0.0, f64::max) + (point.y - point.y.clamp(low, high)).abs()
    }
}

fn polygons(mesh: &PolygonNavmesh) -> Vec<Polygon> {
    let cell = DVec3::new(mesh.cell_size.into(), mesh.cell_height.into(), mesh.cell_size.into());
    let corner =
        |index: u16| mesh.aabb.min.as_dvec3() + mesh.vertices[usize::from(index)].as_dvec3() * cell;
    let neighbours = mesh.polygon_neighbors.chunks(mesh.max_vertices_per_polygon.into());
    let known =
        |&index: &u16| Some(usize::from(index)).filter(|&index| index < mesh.polygon_count());
    let polygon = |(corners, neighbours): (_, &[u16])| Polygon {
        corners: Iterator::map(corners, corner).collect(),
        neighbours: neighbours.iter().map(known).collect(),
    };
    mesh.polygons().zip(neighbours).map(polygon).collect()
}
