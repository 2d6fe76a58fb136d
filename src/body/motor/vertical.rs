//! Travel that leaves the floor: rising, falling, flying, and hanging from what is overhead.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::slide::along_wall;
use super::sweeper::{MIRROR_Y, NEGLIGIBLE, Place, Sweeper};
use crate::base::check::tame_speed;
use crate::base::math::flat;
use crate::body::{Contact, Motor, Stance};
use crate::collision::{Geometry, Owner, SKIN, Scene};

/// Enough to come to rest in a pit with three sides.
const MAX_FALL_SLIDES: usize = 5;
/// Enough to come to rest in a corner of three sides.
const MAX_FREE_SLIDES: usize = 4;
/// Beyond this the reaches of one step get longer instead.
const MAX_REACHES: f64 = 256.0;

impl Sweeper<'_> {
    /// Lowers `place` onto the floor within `depth`, or finds that there is none.
    pub fn keep_to_floor(&self, place: &mut Place, depth: f64) {
        *place =
            self.floor_below(place.position, depth).unwrap_or(Place { ground: None, ..*place });
    }

    /// Where the core would stand if it were lowered by up to `depth`.
    pub fn floor_below(&self, mut position: DVec3, depth: f64) -> Option<Place> {
        let hit = self.shift(&mut position, DVec3::NEG_Y * depth)?;
        if self.slope.allows(hit.normal) {
            // An edge or a shallow crease lets the core sink into the skin.
            if hit.overrun * depth > NEGLIGIBLE {
                self.shift(&mut position, DVec3::Y * hit.overrun * depth);
            }
            return Some(Place { position, ground: Some(Contact::of(&hit)) });
        }
        // A steep face supports the core if it is only the side of a step: its foot is that near.
        let slide = self.snap / (1.0 - hit.normal.y * hit.normal.y).max(0.1);
        let foot = self.rise_or_fall(&mut { position }, -slide)?;
        Some(Place { position, ground: Some(foot) })
    }

    /// Moves up by `height`, or down if it is negative, and slides along what is steep.
    /// Returns the ceiling or floor that ended the move.
    pub fn rise_or_fall(&self, position: &mut DVec3, height: f64) -> Option<Contact> {
        let back = if height > 0.0 { DVec3::NEG_Y } else { DVec3::Y };
        let stops = |normal: DVec3| self.slope.allows(normal * back.y);
        let start = *position;
        let mut wish = DVec3::Y * height;
        let mut motion = wish;
        let mut last: Option<Contact> = None;
        for _ in 0..MAX_FALL_SLIDES {
            let hit = self.shift(position, motion)?;
            let contact = Contact::of(&hit);
            if stops(hit.normal) {
                return Some(contact);
            }
            wish *= 1.0 - hit.fraction;
            motion = wish.reject_from_normalized(hit.normal);
            if let Some(other) = last.filter(|other| motion.dot(other.normal) < 0.0) {
                // Two steep faces make a groove, which is a floor if it runs level enough.
                let groove = other.normal.cross(hit.normal).normalize_or_zero();
                let normal = back.reject_from_normalized(groove).normalize_or_zero();
                if stops(normal) {
                    return Some(Contact { normal, ..contact });
                }
                motion = wish.project_onto_normalized(groove);
            }
            last = Some(contact);
        }
        let wedged = position.distance(start) < NEGLIGIBLE.max(height.abs() * 1e-3);
        last.filter(|_| wedged).map(|contact| Contact { normal: back, ..contact })
    }
}

impl Motor {
    /// Collide-and-slide in three dimensions. Returns the first thing that it met.
    pub fn move_freely(&mut self, scene: &Scene, mut wish: DVec3) -> Option<Contact> {
        let sweeper = self.sweeper(scene);
        let (mut motion, mut first, mut last) = (wish, None, None);
        self.place.ground = None;
        for _ in 0..MAX_FREE_SLIDES {
            if motion.length_squared() < NEGLIGIBLE * NEGLIGIBLE {
                break;
            }
            let Some(hit) = sweeper.shift(&mut self.place.position, motion) else { break };
            let contact = Contact::of(&hit);
            first.get_or_insert(contact);
            self.meet_freely(contact);
            // Always from the wish: a slide that fed on the one before would creep round corners.
            wish *= 1.0 - hit.fraction;
            motion = wish.reject_from_normalized(hit.normal);
            if let Some(other) = last.replace(hit.normal).filter(|&other| motion.dot(other) < 0.0) {
                motion = wish.project_onto_normalized(other.cross(hit.normal).normalize_or_zero());
            }
        }
        first
    }

    fn meet_freely(&mut self, contact: Contact) {
        let (normal, velocity) = (contact.normal, &mut self.velocity);
        velocity.gain_traction();
        let own = flat(velocity.input).with_y(velocity.vertical);
        let clipped = own - normal * own.dot(normal).min(0.0);
        (velocity.input, velocity.vertical) = (clipped.xz(), clipped.y);
        self.lost += own - clipped;
        if self.slope.allows(-normal) {
            self.ceiling = Some(contact);
        } else if !self.slope.allows(normal) {
            velocity.impulse = along_wall(velocity.impulse, normal.xz().normalize_or_zero());
            self.wall = Some(contact);
        }
    }

    pub fn find_ground(&mut self, scene: &Scene, depth: f64) -> bool {
        self.sweeper(scene).keep_to_floor(&mut self.place, depth);
        if self.is_grounded() {
            self.velocity.land();
        }
        self.is_grounded()
    }

    /// Goes up by `height` in place of falling, or down if it is negative.
    pub fn rise_by(&mut self, scene: &Scene, height: f64, dt: f64) {
        if height > 0.0 || !self.is_grounded() {
            self.take_off(if dt > 0.0 { tame_speed(height / dt) } else { 0.0 });
            self.rise_or_fall(scene, height);
        }
    }
}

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
        self.grip = if has_grip(&mirrored) { place.ground } else { None };
    }
}
