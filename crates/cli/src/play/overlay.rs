//! Lines over the picture: cores, pose boxes, bones, contacts and triggers.

use macroquad::prelude::draw_line_3d;
use surefoot::collision::Solid;
use surefoot::glam::DVec3;
use surefoot::{Character, Pose, World};
use surefoot_film::shared::colors::{CORE, Color, POSE_BOX, PROBE, TRIGGER};
use surefoot_film::shared::skin;

use super::controls::Switches;
use super::triangles::{narrow, paint};

/// It shows on a pale skin, and against the sky.
const BONE: Color = Color::new(0.1, 0.1, 0.9);

pub struct Overlay<'a> {
    pub origin: DVec3,
    pub eye: DVec3,
    pub switches: &'a Switches,
    pub alpha: f64,
}

impl Overlay<'_> {
    pub fn draw(&self, world: &World, pose: &mut Pose) {
        world.characters().for_each(|(_, character)| self.character(character, pose));
        for (_, trigger) in world.triggers().filter(|_| self.switches.contacts) {
            self.edges(&trigger.solid().unwrap_or(Solid::cuboid(trigger.bounds())), TRIGGER);
        }
    }

    fn character(&self, character: &Character, pose: &mut Pose) {
        let (body, rig) = (character.body(), character.def().rig());
        let transform = character.interpolated_transform(self.alpha);
        let lag = transform.translation - character.transform().translation;
        let core = body.core().translated(lag);
        if self.switches.core {
            self.edges(&Solid::cuboid(core), CORE);
        }
        if self.switches.pose_box {
            self.edges(&Solid::cuboid(character.pose_box().translated(lag)), POSE_BOX);
        }
        if self.switches.bones || rig.mesh().skin().next().is_none() {
            character.interpolated_pose(self.alpha, pose);
            for [from, to] in skin::sticks(rig.skeleton(), pose, &transform) {
                // Halfway to the eye they look the same, but are in front of the skin.
                self.line(from.midpoint(self.eye), to.midpoint(self.eye), BONE);
            }
        }
        let contacts = [body.ground(), body.wall(), body.ceiling(), body.grip()];
        for normal in contacts
            .iter()
            .flatten()
            .filter(|_| self.switches.contacts)
            .map(|contact| contact.normal)
        {
            // The face, edge or corner of the core that lies toward it.
            let toward = normal.map(|part| if part.abs() < 1e-3 { 0.0 } else { -part.signum() });
            let (point, size) = (core.center() + toward * core.size() / 2.0, core.size().x);
            self.line(point, point + normal * size, PROBE);
            for across in <[DVec3; 2]>::from(normal.any_orthonormal_pair()) {
                let middle = point + normal * 0.02 * size;
                self.line(middle - across * size / 3.0, middle + across * size / 3.0, PROBE);
            }
        }
    }

    fn edges(&self, solid: &Solid, color: Color) {
        solid.faces(|corners| {
            corners.windows(2).for_each(|pair| self.line(pair[0], pair[1], color))
        });
    }

    fn line(&self, from: DVec3, to: DVec3, color: Color) {
        draw_line_3d(narrow(from - self.origin), narrow(to - self.origin), paint(color));
    }
}
