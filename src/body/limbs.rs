//! Limb push: how the pose keeps a body off walls.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::outline::{MAX_REACH, Outline};
use super::squeeze::any_squeeze;
use super::survey::{self, MAX_WALLS, Role, Survey, Wall, Walls};
use super::walk::along_wall;
use super::walker::{NEGLIGIBLE, Place, Walker};
use crate::Result;
use crate::collision::Geometry;
use crate::saving::ensure;

/// The held reach is kept in this many spans of time. All but the newest cover one gait cycle.
const SPANS: usize = 4;
/// Metres: reaches are `f32`, and an overlap this small is their rounding.
const ROUNDING: f64 = 1e-6;
/// Normals nearer than this cosine belong to one wall.
pub(super) const PARALLEL: f64 = 0.99;

/// What limb push remembers between steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Limbs {
    last: Option<Outline>,
    /// The largest reaches of each span, newest first.
    spans: [Outline; SPANS],
    /// How much of the newest span has passed, from 0 to 1.
    span_used: f64,
    /// The greatest held reach.
    pub held_radius: f32,
    pub squeezed: bool,
    /// The walls that last kept the body off, as a normal and the body's distance along it.
    kept_off: ArrayVec<(DVec2, f64), 2>,
    /// The last position from which all the walls that squeeze it were found.
    #[serde(default)]
    pub squeezed_at: Option<DVec3>,
}

/// One step's limb push, in two halves: [`hold`](Self::hold) before travel and
/// [`push`](Self::push) after it.
pub(super) struct LimbStep<'a, G: ?Sized> {
    pub walker: &'a Walker<'a, G>,
    pub survey: Survey<'a, G>,
    /// The wished velocity.
    pub wish: DVec2,
    /// Metres that an overlap may ease out by in this step.
    pub ease: f64,
}

impl Limbs {
    pub fn check(&self) -> Result<()> {
        ensure((0.0..1.0).contains(&self.span_used), "span_used")?;
        ensure((0.0..=2.0 * MAX_REACH).contains(&self.held_radius), "held_radius")
    }

    /// Takes in this step's outline, and returns the held reach.
    pub fn record(&mut self, outline: &Outline, cycles: f64) -> Outline {
        self.span_used += cycles.min(2.0) * (SPANS - 1) as f64;
        while self.span_used >= 1.0 {
            self.spans.rotate_right(1);
            self.spans[0] = Outline::default();
            self.span_used -= 1.0;
        }
        self.spans[0] = self.spans[0].union(outline);
        let held = self.spans.iter().fold(Outline::default(), |held, span| held.union(span));
        self.held_radius = held.radius() as f32;
        held
    }

    #[inline]
    pub fn end_squeeze(&mut self) {
        (self.squeezed, self.squeezed_at) = (false, None);
    }

    #[inline]
    pub fn end_step(&mut self, outline: Option<Outline>) {
        self.last = outline;
    }

    fn was_kept_off(&self, wall: &Wall) -> bool {
        self.kept_off.iter().any(|(normal, _)| normal.dot(wall.normal) > PARALLEL)
    }

    fn note_kept_off(&mut self, wall: &Wall, position: DVec2) {
        self.kept_off.retain(|(normal, _)| normal.dot(wall.normal) <= PARALLEL);
        self.kept_off.truncate(1);
        self.kept_off.insert(0, (wall.normal, position.dot(wall.normal)));
    }
}

impl<G: Geometry + ?Sized> LimbStep<'_, G> {
    /// The walls around `place`, each with its role.
    pub fn walls(&self, memory: &mut Limbs, place: Place, travel: f64) -> Walls {
        let width = self.walker.core.width;
        memory.kept_off.retain(|(normal, distance)| {
            place.position.xz().dot(*normal) < *distance + width / 4.0
        });

        let mut walls = self.survey.walls(place, travel);
        let next_facet = |wall: &Wall| {
            let along = self.wish.reject_from_normalized(wall.normal).try_normalize()?;
            self.survey.next_facet(place, wall, along, travel)
        };
        let pressed =
            walls.iter().find(|wall| is_near(wall, travel) && self.wish.dot(wall.normal) < 0.0);
        if let Some(next) = pressed.and_then(next_facet) {
            survey::add_new(&mut walls, next);
        }
        self.mark_squeezing(memory, place, &mut walls);
        for wall in walls.iter_mut().filter(|wall| wall.role == Role::Firm) {
            let matters = is_near(wall, travel) || memory.was_kept_off(wall);
            let is_bypassed =
                || self.survey.is_bypassed(place, wall, self.wish.normalize_or_zero());
            let hides_a_way = |along| self.survey.hides_a_way(place, wall, along);
            if matters && (is_bypassed() || self.along(wall).is_some_and(hides_a_way)) {
                wall.role = Role::Yielding;
            }
        }
        self.open_funnels(place, &mut walls, travel);
        walls
    }

    /// Makes two walls yield if they corner the limbs, but the core would slide on between them.
    fn open_funnels(&self, place: Place, walls: &mut Walls, travel: f64) {
        let leads_into = |from: &Wall, to: &Wall| {
            is_near(to, travel) && along_wall(self.wish, from.normal).dot(to.normal) < -ROUNDING
        };
        for indices in survey::pairs(walls) {
            let pair @ [a, b] = indices.map(|index| &walls[index]);
            let corners_it = leads_into(a, b) && leads_into(b, a);
            let firm = indices.map(|index| (walls[index].role == Role::Firm).then_some(index));
            if corners_it
                && firm != [None; 2]
                && self.survey.is_funnel(place, pair, self.wish.normalize())
            {
                firm.into_iter().flatten().for_each(|index| walls[index].role = Role::Yielding);
            }
        }
    }

    /// The unit direction in which the wish runs along a wall, if it does.
    fn along(&self, wall: &Wall) -> Option<DVec2> {
        let along = self.wish.reject_from_normalized(wall.normal);
        (along.length() > 0.05 * self.wish.length()).then(|| along.normalize())
    }

    /// Shortens `travel` so that it stops at the held reach, and returns the walls that did so.
    pub fn hold(
        &self,
        memory: &mut Limbs,
        place: Place,
        walls: &Walls,
        travel: &mut DVec2,
    ) -> Walls {
        for wall in walls.iter().filter(|wall| wall.role == Role::Yielding) {
            // The limbs stopped the body short of an opening, and the wish no longer leads there.
            if memory.was_kept_off(wall)
                && self.wish.dot(wall.normal).abs() < 0.1 * self.wish.length()
                && self.along(wall).is_some_and(|along| self.survey.is_blocked(place, along))
            {
                *travel -= wall.normal * self.ease;
            }
        }

        let firm = || walls.iter().filter(|wall| wall.role == Role::Firm);
        let least = |wall: &Wall| (wall.held - wall.gap).min(0.0);
        let allowed =
            nearest_allowed(*travel, &firm().map(|wall| (wall.normal, least(wall))).collect());
        let holds = |wall: &&Wall| {
            allowed.dot(wall.normal) < least(wall) + NEGLIGIBLE
                && along_wall(*travel, wall.normal) != *travel
        };
        let holding: Walls = firm().filter(holds).copied().collect();
        for wall in &holding {
            memory.note_kept_off(wall, place.position.xz() + allowed);
        }
        *travel = allowed;
        holding
    }

    /// Moves the body out of the walls that `outline` overlaps.
    pub fn push(&self, memory: &mut Limbs, place: &mut Place, walls: &Walls, outline: &Outline) {
        memory.squeezed = any_squeeze(walls);
        let need = |wall: &Wall| {
            let overlap = self.survey.reach_toward(outline, wall.normal) - wall.gap;
            let limb_did_it =
                memory.last.is_some_and(|last| last.reach(-wall.normal) < wall.gap + ROUNDING);
            (wall.normal, if limb_did_it { overlap } else { overlap.min(self.ease) })
        };
        let needs = walls.iter().filter(|wall| wall.role == Role::Firm).map(need).collect();
        let push = nearest_allowed(DVec2::ZERO, &needs);
        if push.length() > ROUNDING / 2.0 {
            let push = self.short_of_falling(*place, push);
            self.walker.walk_straight(place, push);
        }
    }

    /// As much of `push` as leaves a good part of the core on its floor.
    fn short_of_falling(&self, place: Place, push: DVec2) -> DVec2 {
        let margin = push.normalize() * (self.walker.core.width / 4.0);
        let stays_on = |share: f64| {
            let mut trial = place;
            self.walker.walk_straight(&mut trial, push * share + margin);
            trial.ground.is_some()
        };
        if place.ground.is_none() || stays_on(1.0) {
            return push;
        }
        let halve = |safe: f64, step: i32| {
            let share = safe + 1.0 / f64::from(1 << step);
            if stays_on(share) { share } else { safe }
        };
        push * (1..=8).fold(0.0, halve)
    }
}

/// Whether the held reach could meet a wall within so many metres of travel.
fn is_near(wall: &Wall, travel: f64) -> bool {
    wall.gap < wall.held + travel + ROUNDING
}

/// The point nearest `target` that is at least each distance along each unit normal; zero if
/// there is none.
fn nearest_allowed(target: DVec2, limits: &ArrayVec<(DVec2, f64), MAX_WALLS>) -> DVec2 {
    let allowed = |point: &DVec2| {
        limits.iter().all(|&(normal, least)| point.dot(normal) > least - NEGLIGIBLE)
    };
    if allowed(&target) {
        return target;
    }
    let on_edges =
        limits.iter().map(|&(normal, least)| target + normal * (least - target.dot(normal)));
    let corners = limits.iter().enumerate().flat_map(|(index, &(a, least_a))| {
        let crossing = limits[..index].iter().filter(move |other| a.perp_dot(other.0).abs() > 1e-3);
        crossing.map(move |&(b, least_b)| (a.perp() * least_b - b.perp() * least_a) / a.perp_dot(b))
    });
    (on_edges.chain(corners).filter(allowed))
        .min_by(|a, b| a.distance_squared(target).total_cmp(&b.distance_squared(target)))
        .unwrap_or(DVec2::ZERO)
}
