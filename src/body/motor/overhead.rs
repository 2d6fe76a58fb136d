//! Moves along what is overhead: the same walk as on a floor, upside down.

use glam::{DVec2, DVec3};

use super::sweeper::{MIRROR_Y, Place, Sweeper};
use crate::body::{Contact, Motor, Stance};
use crate::collision::{Geometry, Owner, SKIN, Scene};

/// Beyond this the reaches of one step get longer instead.
const MAX_REACHES: f64 = 256.0;

fn mirror_contact(contact: Contact) -> Contact {
    Contact { normal: contact.normal * MIRROR_Y, ..contact }
}

/// There and back, for a core of this height.
fn mirror_place(place: Place, height: f64) -> Place {
    let position = place.position.with_y(-(place.position.y + height));
    Place { position, ground: place.ground.map(mirror_contact) }
}

fn has_grip(mirrored: &Place) -> bool {
    mirrored.ground.is_some_and(|grip| !matches!(grip.owner, Owner::Character(_)))
}

impl Motor {
    /// Takes hold of what is overhead, if it is within reach and there is room to hang from it.
    pub fn grab(&mut self, scene: &Scene) -> bool {
        let now = self.core;
        let hanging = self.settings.core(Stance::Hang);
        let reach = hanging.height + self.settings.grab_reach - now.height;
        let Some(hit) = scene.sweep(&self.core(), DVec3::Y * reach) else { return false };
        let rise = now.height + reach * hit.fraction - hanging.height;
        let place = Place { position: self.place.position + DVec3::Y * rise, ground: None };

        let mut mirrored = mirror_place(place, hanging.height);
        let sweeper = Sweeper::new(scene, hanging, &self.settings, self.slope).upside_down();
        sweeper.keep_to_floor(&mut mirrored, SKIN);
        if !has_grip(&mirrored) || scene.overlaps(&hanging.at(place.position)) {
            return false;
        }
        self.stance = Stance::Hang;
        self.core = hanging;
        self.place = place;
        self.grip = mirrored.ground.map(mirror_contact);
        true
    }

    /// The standing core is inside the hanging one, so there is always room for it.
    pub fn let_go(&mut self) {
        self.stance = Stance::Stand;
        self.core = self.core.within(self.settings.stand);
        self.grip = None;
    }

    /// Rises to what it holds, or finds that this has gone.
    pub fn keep_grip(&mut self, scene: &Scene) {
        if self.grip.is_some() {
            let sweeper = self.sweeper(scene).upside_down();
            let mut place = self.mirrored_place();
            sweeper.keep_to_floor(&mut place, sweeper.snap);
            self.set_mirrored_place(place);
        }
    }

    /// Travels along what it holds at its input velocity, and stops at the end of that.
    pub fn slide_overhead(&mut self, scene: &Scene, dt: f64) {
        let sweeper = self.sweeper(scene).upside_down();
        let mut place = self.mirrored_place();
        let velocity = &mut self.velocity.input;
        let reaches = ((velocity.length() * dt / sweeper.stride).min(MAX_REACHES) as u32) + 1;
        for _ in 0..reaches {
            // The hands are over the middle of the core, so that must keep under the grip.
            for axis in DVec2::AXES {
                let mut ahead = place;
                let lead = (sweeper.core.width / 2.0).copysign(velocity.dot(axis));
                sweeper.walk_straight(&mut ahead, axis * lead);
                if !has_grip(&ahead) {
                    *velocity *= 1.0 - axis;
                }
            }
            let mut next = place;
            let slide = sweeper.walk(&mut next, *velocity * dt / f64::from(reaches));
            if !has_grip(&next) {
                *velocity = DVec2::ZERO;
                break;
            }
            if let Some(slide) = slide {
                *velocity = slide.clip(*velocity, 0.0);
                self.wall = Some(mirror_contact(slide.obstacle.contact));
            }
            place = next;
        }
        self.set_mirrored_place(place);
    }

    fn mirrored_place(&self) -> Place {
        let height = self.core.height;
        mirror_place(Place { ground: self.grip, ..self.place }, height)
    }

    fn set_mirrored_place(&mut self, mirrored: Place) {
        let place = mirror_place(mirrored, self.core.height);
        self.place.position = place.position;
        self.grip = place.ground.filter(|_| has_grip(&mirrored));
    }
}
