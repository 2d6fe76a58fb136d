//! Paints a character: its skin, its core and its pose box.

use surefoot::animation::MeshPart;
use surefoot::collision::Solid;
use surefoot::glam::{Mat4, Vec3};
use surefoot::{Character, Pose};

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::markers::paint_box_edges;
use crate::shared::colors::{CORE, Color, POSE_BOX, of_part};
use crate::shared::skin;

const BONE: Color = Vec3::splat(0.95);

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
        let (vertices, color) =
            (skin::placed(part, &self.skinning, &character.transform()), of_part(part));
        for triangle in &part.triangles {
            let corners = skin::corners(&vertices, triangle);
            let light = Vec3::from(corners.map(|(_, normal)| camera.light(normal)));
            canvas.triangle(corners.map(|corner| camera.project(corner.0)), |weights| {
                color * weights.dot(light)
            });
        }
    }

    /// A stick figure, for a rig with no skin.
    fn paint_bones(&self, character: &Character, camera: &Camera, canvas: &mut Canvas) {
        let skeleton = character.def().rig().skeleton();
        for [from, to] in skin::sticks(skeleton, &self.pose, &character.transform()) {
            canvas.line(camera.project(from), camera.project(to), 2.5, BONE);
        }
    }
}
