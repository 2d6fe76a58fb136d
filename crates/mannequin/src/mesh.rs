//! Skinned triangles, and the lofting that makes them.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DVec3, FloatExt, dvec3};

use crate::skeleton::Joint;

pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub influences: [(Joint, f64); 2],
}

/// The triangles of one material.
pub struct Primitive {
    pub material: &'static str,
    /// Linear RGB.
    pub colour: [f64; 3],
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u16; 3]>,
}

/// A cross-section: `[y, half width in x, half depth in z, centre's z]`, in its loft's frame.
pub type Section = [f64; 4];

/// A closed surface around its frame's Y axis.
pub struct Loft<'a> {
    /// Into model space. It may mirror.
    pub frame: DAffine3,
    /// By rising `y`. The first and last have no width, and close the ends.
    pub sections: &'a [Section],
    /// Even, to keep the surface symmetric in x.
    pub sides: usize,
    /// 1 makes elliptical sections; less makes them boxier.
    pub roundness: f64,
    /// Each joint with the `y` at which it has all the weight, by rising `y`.
    pub joints: &'a [(Joint, f64)],
}

/// The sections of a ball around the origin.
pub fn ball(radius: f64, bands: u8) -> Vec<Section> {
    let section = |band| {
        let (sin, cos) = libm::sincos(PI * f64::from(band) / f64::from(bands));
        [-radius * cos, radius * sin, radius * sin, 0.0]
    };
    (0..=bands).map(section).collect()
}

impl Loft<'_> {
    fn vertex(&self, [y, half_width, half_depth, z]: Section, side: usize) -> Vertex {
        let (sin, cos) = libm::sincos(TAU * side as f64 / self.sides as f64);
        let bulge = |unit: f64| libm::pow(unit.abs(), self.roundness).copysign(unit);
        let local = dvec3(half_width * bulge(sin), y, z + half_depth * bulge(cos));
        Vertex {
            position: self.frame.transform_point3(local),
            normal: DVec3::ZERO,
            influences: self.influences(y),
        }
    }

    fn influences(&self, y: f64) -> [(Joint, f64); 2] {
        let below = self.joints.iter().rfind(|(_, at)| *at <= y);
        let above = self.joints.iter().find(|(_, at)| *at > y);
        match (below, above) {
            (Some(&(lower, from)), Some(&(upper, to))) => {
                // Multiples of 1/256 still sum to exactly 1 in `f32`.
                let share = (f64::inverse_lerp(from, to, y) * 256.0).round() / 256.0;
                [(lower, 1.0 - share), (upper, share)]
            }
            _ => {
                let &(only, _) = below.or(above).expect("a loft has a joint");
                [(only, 1.0), (only, 0.0)]
            }
        }
    }
}

impl Primitive {
    pub fn new(material: &'static str, colour: [f64; 3]) -> Self {
        Self { material, colour, vertices: Vec::new(), triangles: Vec::new() }
    }

    pub fn add(&mut self, loft: &Loft) {
        let first_vertex = self.vertices.len();
        let mut rings = Vec::new();
        for (row, &section) in loft.sections.iter().enumerate() {
            let is_end = row == 0 || row == loft.sections.len() - 1;
            let count = if is_end { 1 } else { loft.sides };
            rings.push((self.vertices.len(), count));
            self.vertices.extend((0..count).map(|side| loft.vertex(section, side)));
        }
        let mirrored = loft.frame.matrix3.determinant() < 0.0;
        for (&lower, &upper) in rings.iter().zip(&rings[1..]) {
            for side in 0..loft.sides {
                let [a, b, c, d] = [(lower, 0), (lower, 1), (upper, 1), (upper, 0)]
                    .map(|((start, count), step)| start + (side + step) % count);
                // Flipping the diagonals halfway round keeps the shading symmetric.
                let halves = if side < loft.sides / 2 {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, b, d], [b, c, d]]
                };
                for [a, b, c] in halves {
                    if a != b && b != c {
                        self.add_triangle(if mirrored { [a, c, b] } else { [a, b, c] });
                    }
                }
            }
        }
        for vertex in &mut self.vertices[first_vertex..] {
            vertex.normal = vertex.normal.normalize();
        }
    }

    /// Weights the normal by each corner's angle, so that it ignores how quads were split.
    fn add_triangle(&mut self, corners: [usize; 3]) {
        let points = corners.map(|corner| self.vertices[corner].position);
        for (turn, corner) in corners.into_iter().enumerate() {
            let [next, previous] = [1, 2].map(|step| points[(turn + step) % 3] - points[turn]);
            self.vertices[corner].normal +=
                next.cross(previous).normalize() * next.angle_between(previous);
        }
        let narrow = |corner| u16::try_from(corner).expect("a primitive fits 16-bit indices");
        self.triangles.push(corners.map(narrow));
    }
}
