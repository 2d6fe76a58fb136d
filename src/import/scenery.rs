//! Tells a level with moving parts from a character.

use crate::animation::Rig;
use crate::collision::Mesh;

/// A clip with one of these words in its name belongs to a character.
const GAITS: [&str; 7] = ["walk", "walking", "run", "running", "jog", "sprint", "crouch"];

impl Rig {
    /// Whether this is only the doors, lifts or flags of `scene`, the same file read as a level.
    ///
    /// It is a guess: no humanoid, no clip named for a gait, and most of the surface stands still.
    pub fn is_scenery_in(&self, scene: &Mesh) -> bool {
        let words =
            self.clips().iter().flat_map(|clip| clip.name().split(|c: char| !c.is_alphabetic()));
        let has_gait = words.map(str::to_lowercase).any(|word| GAITS.contains(&word.as_str()));
        let whole: f64 =
            scene.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        !self.is_humanoid() && !has_gait && moving_area(self) < whole / 2.0
    }
}

/// Of the triangles that a bone carries, at rest.
fn moving_area(rig: &Rig) -> f64 {
    let (skeleton, mesh) = (rig.skeleton(), rig.mesh());
    let mut moves = Vec::new();
    for joint in skeleton.joints() {
        moves.push(joint.is_bone() || joint.parent().is_some_and(|parent| moves[parent.index()]));
    }
    let mut skinning = Vec::new();
    mesh.skinning_matrices(&skeleton.rest_matrices(), &mut skinning);
    let mut area = 0.0;
    for part in mesh.parts() {
        for triangle in &part.triangles {
            let corners = triangle.map(|index| &part.vertices[index as usize]);
            let binding = mesh.bindings().get(usize::from(corners[0].bindings[0]));
            if binding.is_some_and(|binding| moves[binding.joint.index()]) {
                let [a, b, c] = corners.map(|corner| corner.skinned(&skinning).as_dvec3());
                area += (b - a).cross(c - a).length() / 2.0;
            }
        }
    }
    area
}
