//! The characters' skins, as triangles.

use surefoot::glam::{DVec2, DVec3, Mat4};
use surefoot::{Pose, World};
use surefoot_film::shared::colors;
use surefoot_film::shared::skin;

use super::triangles::Triangles;

#[derive(Default)]
pub struct Figures {
    pub pose: Pose,
    skinning: Vec<Mat4>,
}

impl Figures {
    /// Those within `range` metres of `origin`.
    pub fn skins(&mut self, world: &World, alpha: f64, origin: DVec3, range: f64) -> Triangles {
        let mut triangles = Triangles::around(origin);
        for (_, character) in
            world.characters().filter(|(_, one)| one.position().distance(origin) < range)
        {
            let (mesh, transform) =
                (character.def().rig().mesh(), character.interpolated_transform(alpha));
            character.interpolated_pose(alpha, &mut self.pose);
            mesh.skinning_matrices(self.pose.matrices(), &mut self.skinning);
            for part in mesh.parts() {
                let (vertices, color) =
                    (skin::placed(part, &self.skinning, &transform), colors::of_part(part));
                for triangle in &part.triangles {
                    for (position, normal) in skin::corners(&vertices, triangle) {
                        triangles.push(position, normal, DVec2::splat(0.5), color);
                    }
                }
            }
        }
        triangles
    }
}
