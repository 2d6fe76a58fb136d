//! A test level, described once and built from any kind of geometry.

use std::f64::consts::PI;

use surefoot::World;
use surefoot::collision::{Aabb, Blocks, Level, Mesh, Mover, Object, Placement, Solid, Terrain};
use surefoot::glam::{DQuat, DVec3};

use super::oracle;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blocks,
    /// One mesh of every face, hidden ones too.
    Mesh,
    /// The ground is terrain, and what stands on it is a mesh.
    Terrain,
    /// Each box is a mover at rest, modelled upside down and on its side.
    Mover,
}

impl Kind {
    pub const ALL: &[Self] = &[Self::Blocks, Self::Mesh, Self::Terrain, Self::Mover];
    /// Those that can lie at any angle.
    pub const OBLIQUE: &[Self] = &[Self::Mesh, Self::Terrain, Self::Mover];
}

/// Metres from the origin to the edge of the ground.
const GROUND: f64 = 30.0;

#[derive(Clone)]
pub struct Site {
    kind: Kind,
    cell: DVec3,
    origin: DVec3,
    /// Each in its own frame. The first `ground_boxes` are the ground.
    boxes: Vec<(Aabb, Placement)>,
    ground_boxes: usize,
    /// The ground rises by this much a metre along Z, between those two Z.
    ramp: (f64, [f64; 2]),
}

impl Site {
    pub fn empty(kind: Kind) -> Self {
        let (cell, origin) = (DVec3::splat(0.25), DVec3::ZERO);
        Self { kind, cell, origin, boxes: Vec::new(), ground_boxes: 0, ramp: (0.0, [0.0; 2]) }
    }

    /// A floor at y = 0 that reaches 30 m from the origin.
    pub fn floor(kind: Kind) -> Self {
        let site = Self::empty(kind).with([-GROUND, -1.0, -GROUND], [GROUND, 0.0, GROUND]);
        Self { ground_boxes: 1, ..site }
    }

    /// A floor that climbs between two whole metres of Z, and is level before and after.
    pub fn ramp(kind: Kind, degrees: f64, [start, end]: [f64; 2]) -> Self {
        let angle = degrees.to_radians();
        let (top, length) = ((end - start) * angle.tan(), (end - start) / angle.cos());
        let slope = Placement::turned([0.0, 0.0, start], [-angle, 0.0, 0.0]);
        let site = Self::floor(kind)
            .with_placed([-GROUND, -0.5, 0.0], [GROUND, 0.0, length], slope)
            .with([-GROUND, top - 1.0, end], [GROUND, top, GROUND]);
        Self { ground_boxes: 3, ramp: (angle.tan(), [start, end]), ..site }
    }

    /// The height of the ground, without what stands on it.
    pub fn ground(&self, z: f64) -> f64 {
        let (gradient, [start, end]) = self.ramp;
        (z.clamp(start, end) - start) * gradient
    }

    pub fn cell(self, cell: impl Into<DVec3>) -> Self {
        Self { cell: cell.into(), ..self }
    }

    pub fn with(self, min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        self.with_placed(min, max, Placement::default())
    }

    pub fn with_placed(
        mut self,
        min: impl Into<DVec3>,
        max: impl Into<DVec3>,
        placement: Placement,
    ) -> Self {
        self.boxes.push((Aabb::new(min, max), placement));
        self
    }

    /// Steps that climb along +Z from `start`, and a landing 10 m long.
    pub fn stairs(self, start: f64, count: u32, rise: f64, run: f64) -> Self {
        (0..count).map(f64::from).fold(self, |site, step| {
            let end = start + f64::from(count) * run + 10.0;
            site.with([-20.0, step * rise, start + step * run], [20.0, (step + 1.0) * rise, end])
        })
    }

    /// Turns all but the ground about the Y axis.
    pub fn yawed(mut self, degrees: f64) -> Self {
        let yaw = DQuat::from_rotation_y(degrees.to_radians());
        for (_, placement) in &mut self.boxes[self.ground_boxes..] {
            *placement = Placement::new(yaw * placement.translation, yaw * placement.rotation);
        }
        self
    }

    pub fn moved(mut self, offset: DVec3) -> Self {
        self.origin += offset;
        self.boxes.iter_mut().for_each(|(_, placement)| placement.translation += offset);
        self
    }

    pub fn build(&self) -> World {
        match self.kind {
            Kind::Blocks => World::new(self.blocks().into()),
            Kind::Terrain if self.ground_boxes > 0 => {
                let mut level = Level::from(self.terrain());
                level.add_object(mesh_of(&self.boxes[self.ground_boxes..]));
                World::new(level)
            }
            Kind::Mesh | Kind::Terrain => World::new(mesh_of(&self.boxes).into()),
            Kind::Mover => {
                let mut world = World::new(Level::default());
                let flip = DQuat::from_rotation_x(PI) * DQuat::from_rotation_z(PI / 2.0);
                for (bounds, placement) in &self.boxes {
                    let [a, b] = [bounds.min, bounds.max].map(|corner| flip.inverse() * corner);
                    let placement =
                        Placement::new(placement.translation, placement.rotation * flip);
                    let object = Object::cuboid(a.min(b), a.max(b)).unwrap().placed(placement);
                    world.add_mover(Mover::new(object.unwrap()));
                }
                world
            }
        }
    }

    fn blocks(&self) -> Blocks {
        let mut blocks = Blocks::with_cell_size(self.cell).unwrap();
        for (bounds, placement) in &self.boxes {
            let solid = bounds.translated(placement.translation);
            let on_grid = |corner: DVec3| {
                (corner / self.cell).abs_diff_eq((corner / self.cell).round(), 1e-6)
            };
            assert!(on_grid(solid.min) && on_grid(solid.max), "{solid:?} is off the grid");
            assert_eq!(placement.rotation, DQuat::IDENTITY);
            blocks.fill(solid.min, solid.max).unwrap();
        }
        blocks
    }

    fn terrain(&self) -> Terrain {
        let side = 2 * GROUND as usize + 1;
        let rows: Vec<_> = (0..side).map(|z| vec![self.ground(z as f64 - GROUND); side]).collect();
        Terrain::from_heights(self.origin - DVec3::new(GROUND, 0.0, GROUND), 1.0, &rows).unwrap()
    }

    /// Judged from the description, without the library's geometry.
    pub fn overlaps(&self, core: &Aabb) -> bool {
        self.boxes.iter().any(|(bounds, placement)| oracle::overlaps_box(core, bounds, placement))
    }
}

/// The faces of boxes, as triangles.
pub fn mesh_of(boxes: &[(Aabb, Placement)]) -> Mesh {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (bounds, placement) in boxes {
        Solid::cuboid(*bounds).faces(|corners| {
            let first = vertices.len() as u32;
            triangles.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|at| first + at)));
            vertices.extend(corners.iter().map(|&at| placement.affine().transform_point3(at)));
        });
    }
    Mesh::new(&vertices, &triangles).unwrap()
}
