//! Moves that keep to no floor: flying, swimming, climbing, and root motion that rises.

use glam::{DVec3, Vec3Swizzles};

use super::slide::along_wall;
use super::sweeper::NEGLIGIBLE;
use crate::base::check::tame_speed;
use crate::base::math::flat;
use crate::body::{Contact, Motor};
use crate::collision::Scene;

/// Enough to come to rest in a corner of three sides.
const MAX_SLIDES: usize = 4;

impl Motor {
    /// Collide-and-slide in three dimensions. Returns the first thing that it met.
    pub fn move_freely(&mut self, scene: &Scene, mut wish: DVec3) -> Option<Contact> {
        let sweeper = self.sweeper(scene);
        let (mut motion, mut first, mut last) = (wish, None, None);
        self.place.ground = None;
        for _ in 0..MAX_SLIDES {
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
