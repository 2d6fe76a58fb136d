//! Collide-and-slide for horizontal travel: following the floor, stepping up, sliding along walls.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::sweeper::{NEGLIGIBLE, Place, Sweeper};
use crate::base::math::flat;
use crate::body::Contact;
use crate::collision::{Hit, SKIN};

/// Beyond this the strides of one walk get longer instead, so a walk's cost is bounded.
const MAX_STRIDES: f64 = 4096.0;
/// Changes of floor in one straight move: slopes met, steps climbed and drops taken.
const MAX_LEGS: usize = 32;
/// Enough to climb a stair while pressed into the wall beside it.
const MAX_SLIDES: usize = 4;

/// The share of a step that a body in the air gets over.
const LIP: f64 = 0.1;

/// What stopped a straight move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub contact: Contact,
    /// The wall as the floor sees it: a unit X/Z vector, at right angles to the way along it.
    pub normal: DVec2,
    /// The share of the move that is left.
    left: f64,
}

/// The wall that a walk ended against.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    pub obstacle: Obstacle,
    /// Another that it met just before.
    pub earlier: Option<Obstacle>,
    /// A second wall closed the way along it.
    pub cornered: bool,
}

impl Slide {
    /// The part of `velocity` that the wall leaves, if it retreats at that speed.
    pub fn clip(&self, velocity: DVec2, retreat: f64) -> DVec2 {
        let normal = self.obstacle.normal;
        if self.cornered {
            DVec2::ZERO
        } else {
            velocity - normal * (velocity.dot(normal) + retreat).min(0.0)
        }
    }
}

pub(crate) fn along_wall(motion: DVec2, normal: DVec2) -> DVec2 {
    motion - normal * motion.dot(normal).min(0.0)
}

/// `motion` with the rise that keeps it on a floor. Its horizontal part stays as it is.
fn on_floor(motion: DVec2, gradient: DVec2) -> DVec3 {
    DVec3::new(motion.x, motion.dot(gradient), motion.y)
}

impl Sweeper<'_> {
    /// Travels by `motion`, sliding along walls.
    pub fn walk(&self, place: &mut Place, motion: DVec2) -> Option<Slide> {
        let mut slide = None;
        self.in_strides(place, motion, |place, stride| {
            slide = self.slide(place, stride);
            slide.is_some_and(|slide| slide.clip(stride, 0.0).length() < NEGLIGIBLE)
        });
        slide
    }

    /// Travels by `motion` in a straight line, up to the first wall.
    pub fn walk_straight(&self, place: &mut Place, motion: DVec2) -> Option<Obstacle> {
        let mut wall = None;
        self.in_strides(place, motion, |place, stride| {
            wall = self.advance(place, stride);
            wall.is_some()
        });
        wall
    }

    /// Calls `take` for each stride until it reports a stop, and keeps to the floor between them.
    fn in_strides(
        &self,
        place: &mut Place,
        motion: DVec2,
        mut take: impl FnMut(&mut Place, DVec2) -> bool,
    ) {
        let strides = ((motion.length() / self.stride).min(MAX_STRIDES) as u32) + 1;
        let stride = motion / f64::from(strides);
        for left in (1..=strides).rev() {
            if place.ground.is_none() {
                take(place, stride * f64::from(left));
                return;
            }
            let stopped = take(place, stride);
            self.keep_to_floor(place, self.snap);
            if stopped {
                return;
            }
        }
    }

    fn slide(&self, place: &mut Place, wish: DVec2) -> Option<Slide> {
        let (mut motion, mut left) = (wish, 1.0);
        let (mut last, mut earlier) = (None, None);
        for _ in 0..MAX_SLIDES {
            let Some(obstacle) = self.advance(place, motion) else {
                return last.map(|obstacle| Slide { obstacle, earlier, cornered: false });
            };
            // Always from the wish: a slide that fed on the one before would creep round corners.
            left *= obstacle.left;
            motion = along_wall(wish * left, obstacle.normal);
            earlier = last.replace(obstacle);
        }
        last.map(|obstacle| Slide { obstacle, earlier, cornered: true })
    }

    /// Moves in a straight line as seen from above, over slopes and steps. Where a roof is in the
    /// way it tries the floor below.
    fn advance(&self, place: &mut Place, motion: DVec2) -> Option<Obstacle> {
        let mut gradient = place.gradient();
        let mut left = 1.0;
        let highest = place.position.y + self.snap * (1.0 + motion.length() / self.stride);
        for leg in 1..=MAX_LEGS {
            if (motion * left).length_squared() < NEGLIGIBLE * NEGLIGIBLE {
                return None;
            }
            let hit = self.shift(&mut place.position, on_floor(motion * left, gradient))?;
            left *= 1.0 - hit.fraction;
            let contact = Contact::of(&hit);
            if self.slope.allows(hit.normal) && leg < MAX_LEGS {
                gradient = contact.gradient();
                place.ground = place.ground.and(Some(contact));
                continue;
            }
            let normal =
                (hit.normal.xz() + gradient * hit.normal.y).normalize_or(-motion.normalize());
            let obstacle = Obstacle { contact, normal, left };
            if leg == MAX_LEGS {
                return Some(obstacle);
            }
            if place.ground.is_none() {
                if !self.clear_lip(&mut place.position, &hit) {
                    return Some(obstacle);
                }
                continue;
            }
            let has_moved = left < 1.0 || gradient != DVec2::ZERO;
            let below = *place;
            if let Some(taken) = self.step_up(place, motion * left, &hit) {
                // Of a wall's many edges, the rest wait for the next move. They do not turn it aside.
                if place.position.y > highest {
                    *place = below;
                    return None;
                }
                left *= 1.0 - taken;
            } else if let Some(floor) =
                has_moved.then(|| self.floor_below(place.position, self.snap)).flatten()
                && floor.position.y < place.position.y - SKIN / 100.0
            {
                *place = floor;
            } else {
                return Some(obstacle);
            }
            gradient = place.gradient();
        }
        None
    }

    /// In the air, rises over an edge that it only just fails to clear.
    fn clear_lip(&self, position: &mut DVec3, edge: &Hit) -> bool {
        let lip = self.with_step_height(self.step_height * LIP);
        let Some((height, _)) =
            edge.normal.xz().try_normalize().and_then(|out| lip.tread_beyond(*position, out))
        else {
            return false;
        };
        let mut raised = *position;
        let is_clear = height > position.y + NEGLIGIBLE
            && self.shift(&mut raised, DVec3::Y * (height - position.y)).is_none();
        if is_clear {
            *position = raised;
        }
        is_clear
    }

    /// Up, over and down again. Returns the share of `motion` that this took.
    fn step_up(&self, place: &mut Place, motion: DVec2, riser: &Hit) -> Option<f64> {
        let (height, tread) =
            self.tread_beyond(place.position, riser.normal.xz().try_normalize()?)?;
        let mut position = place.position;
        // Only as high as the tread: a full step would not fit a door that has a sill.
        let rise = (height - position.y).max(0.0) + SKIN;
        self.shift(&mut position, DVec3::Y * rise);
        let stride = motion.clamp_length_max(self.stride);
        let free = self
            .shift(&mut position, on_floor(stride, tread.gradient()))
            .map_or(1.0, |hit| hit.fraction);
        if stride.length() * free < NEGLIGIBLE {
            return None;
        }
        *place = self.floor_below(position, rise + self.snap)?;
        Some(free * stride.length() / motion.length())
    }

    /// The floor on top of the obstacle that faces `normal`, if it is no higher than a step.
    fn tread_beyond(&self, position: DVec3, normal: DVec2) -> Option<(f64, Contact)> {
        // Just the core's underside, so that no roof hides the tread.
        let sole = self.sole();
        // A sheer riser shows its tread at once; a slanted or rounded one, further in.
        let slanted = (self.step_height / self.slope.max_gradient).min(self.core.width);
        for look in [2.0 * SKIN, slanted] {
            let mut position = position + DVec3::Y * self.step_height;
            if sole
                .shift(&mut position, flat(-normal * look))
                .is_some_and(|hit| hit.fraction * look < SKIN)
            {
                return None;
            }
            let hit = sole.shift(&mut position, DVec3::NEG_Y * (self.step_height + SKIN))?;
            if self.slope.allows(hit.normal) {
                return Some((position.y, Contact::of(&hit)));
            }
        }
        None
    }
}
