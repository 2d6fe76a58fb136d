//! Limb push: how the pose keeps a body off walls.

use arrayvec::ArrayVec;
use glam::{DVec2, Vec3Swizzles};

use super::memory::Limbs;
use super::outline::Outline;
use super::probe::{self, MAX_WALLS, Wall, WallKind, WallProbe, Walls, any_squeeze};
use crate::body::Motor;
use crate::body::motor::slide::along_wall;
use crate::body::motor::sweeper::{NEGLIGIBLE, Place, Sweeper};

/// Metres: reaches are `f32`, and an overlap this small is their rounding.
const ROUNDING: f64 = 1e-6;
/// One step's limb push, in two halves: [`hold`](Self::hold) before travel and
/// [`push`](Self::push) after it.
pub(super) struct LimbStep<'a> {
    pub sweeper: &'a Sweeper<'a>,
    pub probe: WallProbe<'a>,
    /// The wished velocity.
    pub wish: DVec2,
    /// Metres that an overlap may ease out by in this step.
    pub ease: f64,
}

impl LimbStep<'_> {
    /// The walls around `place`, each with its kind.
    pub fn walls(&self, memory: &mut Limbs, place: Place, travel: f64) -> Walls {
        let width = self.sweeper.core.width;
        memory.kept_off.retain(|(normal, distance)| {
            place.position.xz().dot(*normal) < *distance + width / 4.0
        });

        let mut walls = self.probe.walls(place, travel);
        let next_facet = |wall: &Wall| {
            let along = self.wish.reject_from_normalized(wall.normal).try_normalize()?;
            self.probe.next_facet(place, wall, along, travel)
        };
        let pressed =
            walls.iter().find(|wall| is_near(wall, travel) && self.wish.dot(wall.normal) < 0.0);
        if let Some(next) = pressed.and_then(next_facet) {
            probe::add_new(&mut walls, next);
        }
        self.mark_squeezing(memory, place, &mut walls);
        for wall in walls.iter_mut().filter(|wall| wall.kind == WallKind::Firm) {
            let matters = is_near(wall, travel) || memory.was_kept_off(wall);
            let is_bypassed = || self.probe.is_bypassed(place, wall, self.wish.normalize_or_zero());
            let hides_a_way = |along| self.probe.hides_a_way(place, wall, along);
            if matters && (is_bypassed() || self.along(wall).is_some_and(hides_a_way)) {
                wall.kind = WallKind::Yielding;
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
        for indices in probe::pairs(walls) {
            let pair @ [a, b] = indices.map(|index| &walls[index]);
            let corners_it = leads_into(a, b) && leads_into(b, a);
            let firm = indices.map(|index| (walls[index].kind == WallKind::Firm).then_some(index));
            if corners_it
                && firm != [None; 2]
                && self.probe.is_funnel(place, pair, self.wish.normalize())
            {
                firm.into_iter().flatten().for_each(|index| walls[index].kind = WallKind::Yielding);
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
        for wall in walls.iter().filter(|wall| wall.kind == WallKind::Yielding) {
            // The limbs stopped the body short of an opening, and the wish no longer leads there.
            if memory.was_kept_off(wall)
                && self.wish.dot(wall.normal).abs() < 0.1 * self.wish.length()
                && self.along(wall).is_some_and(|along| self.probe.is_blocked(place, along))
            {
                *travel -= wall.normal * self.ease;
            }
        }

        let firm = || walls.iter().filter(|wall| wall.kind == WallKind::Firm);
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
    pub fn push(&self, memory: &mut Limbs, motor: &mut Motor, walls: &Walls, outline: &Outline) {
        memory.squeezed = any_squeeze(walls);
        let need = |wall: &Wall| {
            let overlap = self.probe.reach_toward(outline, wall.normal) - wall.gap;
            let limb_did_it =
                memory.last.is_some_and(|last| last.reach(-wall.normal) < wall.gap + ROUNDING);
            (wall.normal, if limb_did_it { overlap } else { overlap.min(self.ease) })
        };
        let needs = walls.iter().filter(|wall| wall.kind == WallKind::Firm).map(need).collect();
        let push = nearest_allowed(DVec2::ZERO, &needs);
        if push.length() > ROUNDING / 2.0 {
            motor.nudge(self.sweeper.scene, self.short_of_falling(motor.place(), push));
        }
    }

    /// As much of `push` as leaves a good part of the core on its floor.
    fn short_of_falling(&self, place: Place, push: DVec2) -> DVec2 {
        let margin = push.normalize() * (self.sweeper.core.width / 4.0);
        let stays_on = |share: f64| {
            let mut trial = place;
            self.sweeper.walk_straight(&mut trial, push * share + margin);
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
