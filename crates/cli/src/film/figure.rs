//! Paints a character: its skin, its core and its pose box.

use surefoot::animation::MeshPart;
use surefoot::collision::Solid;
use surefoot::glam::{DVec3, Mat4, Vec3};
use surefoot::scenario::Run;
use surefoot::{Character, Pose};

use super::camera::Camera;
use super::canvas::{Canvas, Color};
use super::markers::paint_box_edges;

pub const CORE: Color = Vec3::new(0.25, 0.85, 1.0);
pub const POSE_BOX: Color = Vec3::new(1.0, 0.82, 0.2);
const BONE: Color = Vec3::splat(0.95);

/// The colours of the run's skins, for the palette.
pub fn colors(run: &Run) -> Vec<Color> {
    let parts =
        run.world().characters().flat_map(|(_, character)| character.def().rig().mesh().parts());
    let mut colors = Vec::new();
    for color in parts.map(color_of) {
        if !colors.contains(&color) {
            colors.push(color);
        }
    }
    colors
}

fn color_of(part: &MeshPart) -> Color {
    Vec3::from_slice(&part.color).clamp(Vec3::ZERO, Vec3::ONE).powf(1.0 / 2.2)
}

#[derive(Default)]
pub struct FigurePainter {
    pose: Pose,
    skinning: Vec<Mat4>,
}

impl FigurePainter {
    pub fn paint(&mut self, character: &Character, camera: &Camera, canvas: &mut Canvas) {
        if !character.pose_box().overlaps(&camera.region()) {
            return;
        }
        character.pose(&mut self.pose);
        let mesh = character.def().rig().mesh();
        mesh.skinning_matrices(self.pose.matrices(), &mut self.skinning);
        for part in mesh.parts() {
            self.paint_part(part, character, camera, canvas);
        }
        if mesh.skin().next().is_none() {
            self.paint_bones(character, camera, canvas);
        }
        paint_box_edges(&Solid::cuboid(character.body().core()), CORE, camera, canvas);
        paint_box_edges(&Solid::cuboid(character.pose_box()), POSE_BOX, camera, canvas);
    }

    fn paint_part(
        &self,
        part: &MeshPart,
        character: &Character,
        camera: &Camera,
        canvas: &mut Canvas,
    ) {
        let transform = character.transform();
        let (rotation, color) = (transform.rotation().as_dquat(), color_of(part));
        let place = |vertex: &surefoot::animation::Vertex| {
            let matrix = vertex.matrix(&self.skinning);
            let point = rotation * matrix.transform_point3(vertex.position).as_dvec3();
            (
                transform.translation + point,
                rotation * matrix.transform_vector3(vertex.normal).as_dvec3(),
            )
        };
        let vertices: Vec<(DVec3, DVec3)> = part.vertices.iter().map(place).collect();
        for triangle in &part.triangles {
            let corners = triangle.map(|index| vertices[index as usize]);
            let face = (corners[1].0 - corners[0].0).cross(corners[2].0 - corners[0].0);
            let light = Vec3::from(
                corners.map(|(_, normal)| camera.light(normal.try_normalize().unwrap_or(face))),
            );
            canvas.triangle(corners.map(|corner| camera.project(corner.0)), |weights| {
                color * weights.dot(light)
            });
        }
    }

    /// A stick figure, for a rig with no skin.
    fn paint_bones(&self, character: &Character, camera: &Camera, canvas: &mut Canvas) {
        let joints = character.def().rig().skeleton().joints();
        let place = |joint| {
            self.pose
                .position(joint)
                .map(|point| camera.project(character.transform().transform_point(point)))
        };
        for joint in joints {
            let parent = joint.parent().filter(|parent| joints[parent.index()].is_bone());
            if let Some((from, to)) = parent.and_then(place).zip(place(joint.id())) {
                canvas.line(from, to, 2.5, BONE);
            }
        }
    }
}
