//! Vertical travel: finding the floor, rising and falling.

use glam::DVec3;

use super::sweeper::{NEGLIGIBLE, Place, Sweeper};
use crate::body::Contact;

/// Enough to come to rest in a pit with three sides.
const MAX_SLIDES: usize = 5;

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
        for _ in 0..MAX_SLIDES {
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
