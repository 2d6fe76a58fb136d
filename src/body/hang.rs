//! Hanging: the same walk as on a floor, upside down.

use glam::{DAffine3, DVec2, DVec3};

use super::walker::{Place, Walker};
use super::{Body, BodyEvent, BodyEvents, BodyInput, Contact, Stance};
use crate::collision::{Aabb, Geometry, Hit, Owner, SKIN, Scene, Solid};

const FLIP: DVec3 = DVec3::new(1.0, -1.0, 1.0);
/// Beyond this the reaches of one step get longer instead.
const MAX_REACHES: f64 = 256.0;

/// A geometry in which ceilings are floors.
struct Flipped<'a, G: ?Sized>(&'a G);

fn flip_box(bounds: &Aabb) -> Aabb {
    Aabb::new(bounds.min.with_y(-bounds.max.y), bounds.max.with_y(-bounds.min.y))
}

impl<G: Geometry + ?Sized> Geometry for Flipped<'_, G> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let flip = DAffine3::from_scale(FLIP);
        self.0.solids(&flip_box(region), &mut |solid| visit(&solid.transformed(&flip)));
    }

    fn sweep(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        let mut hit = self.0.sweep(&flip_box(shape), motion * FLIP)?;
        hit.normal *= FLIP;
        Some(hit)
    }
}

fn flip_contact(contact: Contact) -> Contact {
    Contact { normal: contact.normal * FLIP, ..contact }
}

/// There and back, for a core of this height.
fn flip_place(place: Place, height: f64) -> Place {
    let position = place.position.with_y(-(place.position.y + height));
    Place { position, ground: place.ground.map(flip_contact) }
}

fn has_hold(place: &Place) -> bool {
    place.ground.is_some_and(|hold| !matches!(hold.owner, Owner::Character(_)))
}

impl Body {
    /// Takes hold of what is overhead, if it is within reach and there is room to hang from it.
    pub(super) fn grab<G: Geometry + ?Sized>(&mut self, scene: &Scene<G>, events: &mut BodyEvents) {
        let (now, hanging) = (self.settings.core(self.stance), self.settings.core(Stance::Hang));
        let reach = hanging.height + self.settings.grab_reach - now.height;
        let Some(hit) = scene.sweep(&self.core(), DVec3::Y * reach) else { return };
        let rise = now.height + reach * hit.fraction - hanging.height;
        let position = self.place.position + DVec3::Y * rise;
        let flipped = Flipped(scene);
        let walker = Walker::new(&flipped, hanging, &self.settings, self.slope);
        let mut hold = flip_place(Place { position, ground: None }, hanging.height);
        walker.keep_to_floor(&mut hold, SKIN);
        if has_hold(&hold) && !scene.overlaps(&hanging.at(position)) {
            (self.stance, self.place) = (Stance::Hang, Place { position, ground: None });
            self.grip = hold.ground.map(flip_contact);
            (self.drift, self.vertical_speed, self.jump) = Default::default();
            self.limbs.end_squeeze();
            events.push(BodyEvent::StanceChanged(Stance::Hang));
        }
    }

    /// Travels along what it holds, and stops at the end of that. Or lets go.
    pub(super) fn hang_pass<G: Geometry + ?Sized>(
        &mut self,
        scene: &Scene<G>,
        input: &BodyInput,
        dt: f64,
        events: &mut BodyEvents,
    ) {
        self.keep_grip(scene);
        if input.stance != Stance::Hang || self.grip.is_none() {
            // The standing core is inside the hanging one, so there is always room.
            (self.stance, self.grip) = (Stance::Stand, None);
            return events.push(BodyEvent::StanceChanged(Stance::Stand));
        }
        self.steer(input.velocity, self.settings.acceleration, dt);
        let flipped = Flipped(scene);
        let walker = self.walker(&flipped);
        let mut place = self.hold();
        let reaches = ((self.steered.length() * dt / walker.stride).min(MAX_REACHES) as u32) + 1;
        for _ in 0..reaches {
            // The hands are over the middle of the core, so that must keep under the hold.
            for axis in DVec2::AXES {
                let mut ahead = place;
                let lead = (walker.core.width / 2.0).copysign(self.steered.dot(axis));
                walker.walk_straight(&mut ahead, axis * lead);
                if !has_hold(&ahead) {
                    self.steered *= 1.0 - axis;
                }
            }
            let mut next = place;
            let slide = walker.walk(&mut next, self.steered * dt / f64::from(reaches));
            if !has_hold(&next) {
                self.steered = DVec2::ZERO;
                break;
            }
            if let Some(slide) = slide {
                self.steered = slide.clip(self.steered);
                self.wall = Some(flip_contact(slide.obstacle.contact));
            }
            place = next;
        }
        self.set_hold(place);
    }

    /// Rises to what it holds, or finds that this has gone.
    pub(super) fn keep_grip<G: Geometry + ?Sized>(&mut self, scene: &Scene<G>) {
        if self.grip.is_some() {
            let flipped = Flipped(scene);
            let (walker, mut place) = (self.walker(&flipped), self.hold());
            walker.keep_to_floor(&mut place, walker.snap);
            self.set_hold(place);
        }
    }

    fn hold(&self) -> Place {
        flip_place(
            Place { ground: self.grip, ..self.place },
            self.settings.core(self.stance).height,
        )
    }

    fn set_hold(&mut self, hold: Place) {
        let place = flip_place(hold, self.settings.core(self.stance).height);
        (self.place.position, self.grip) =
            (place.position, place.ground.filter(|_| has_hold(&hold)));
    }
}
