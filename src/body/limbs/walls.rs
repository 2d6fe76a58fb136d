//! Finds the walls around the lead, as half-planes. Stairs, ramps and seams are none.

use std::f64::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::face::Face;
use super::outline::Outline;
use super::planes::MAX_PLANES;
use crate::body::motor::sweeper::Sweeper;
use crate::body::{Contact, Motor};
use crate::collision::{Aabb, Geometry, SKIN, Scene};
use crate::math::flat;

/// In more clutter than this, the furthest faces are left out.
const MAX_FACES: usize = 48;
/// Walls are looked for from the nearest point of a grid with so many to a metre, so that rounding
/// in a body at rest cannot flip a tie between two faces.
const GRID: f64 = 8192.0;
/// Core widths before a face at which its floor is looked for: less than any stair's tread.
const FOOT: f64 = 0.1;

pub(super) struct Wall {
    pub contact: Contact,
    /// A unit X/Z vector, toward the body.
    pub normal: DVec2,
    /// Metres from the lead, less the skin.
    gap: f64,
    /// The least offset along the normal that leaves the core itself clear. It is never positive.
    core_need: f64,
}

impl Wall {
    /// The least offset along the normal at which an outline overlaps by no more than `shrink`.
    pub fn need(&self, outline: &Outline, shrink: f64) -> f64 {
        (outline.reach(-self.normal) - self.gap - shrink).max(self.core_need)
    }
}

/// Nearest first. Each hides all that is behind its plane, so a wall of many pieces counts once.
pub(super) fn find(
    scenery: &Scene,
    motor: &Motor,
    held: &Outline,
    heading: DVec2,
) -> ArrayVec<Wall, MAX_PLANES> {
    let sweeper = motor.sweeper(scenery);
    let position = motor.position();
    let snap = |metres: f64| (metres * GRID + 0.5f64.copysign(metres)) as i64 as f64 / GRID;
    let search = Search { sweeper, origin: position.map(snap), is_grounded: motor.is_grounded() };
    // An offset from one wall can take the limbs, or a corner of the core, as far toward another.
    let overhang = (held.radius() - sweeper.core.width / 2.0).max(0.0);
    let corner = sweeper.core.width * FRAC_1_SQRT_2 + 2.0 * SKIN;
    let mut faces = ArrayVec::new();
    if overhang > 0.0 {
        search.gather(held.radius().max(corner) + overhang, &mut faces);
    }

    let mut walls = ArrayVec::new();
    let mut order: ArrayVec<usize, MAX_FACES> = (0..faces.len()).collect();
    let distance = |at: &usize| faces[*at].0.distance;
    while let Some((next, _)) =
        order.iter().enumerate().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
    {
        let (face, contact) = &faces[order.swap_remove(next)];
        let normal = search.separating_axis(face, held, heading, overhang);
        let gap = face.gap(normal);
        let touch = sweeper.core_reach(normal) + 2.0 * SKIN;
        let is_touched = gap < touch && face.distance < corner;
        let is_near = gap < held.reach(-normal).max(touch) + overhang;
        if !(is_touched || is_near && search.stops_the_core(face)) {
            continue;
        }
        order.retain(|other| faces[*other].0.gap(normal) < gap - SKIN / 10.0);
        let gap = gap + (position - search.origin).xz().dot(normal) - SKIN;
        let core_need = (sweeper.core_reach(normal) - gap).min(0.0);
        walls.push(Wall {
            contact: Contact { normal: flat(normal), ..*contact },
            normal,
            gap,
            core_need,
        });
        if walls.is_full() {
            break;
        }
    }
    walls
}

struct Search<'a> {
    sweeper: Sweeper<'a>,
    origin: DVec3,
    is_grounded: bool,
}

impl Search<'_> {
    /// The heights between which a face is in the core's way.
    fn band(&self) -> (f64, f64) {
        (self.sweeper.step_height + SKIN, self.sweeper.core.height - SKIN)
    }

    /// The steep faces within `range` that are in that band.
    fn gather(&self, range: f64, faces: &mut ArrayVec<(Face, Contact), MAX_FACES>) {
        let (low, high) = self.band();
        let region =
            Aabb::new([-range, low, -range], [range, high.max(low), range]).translated(self.origin);
        let middle = self.origin.with_y(region.center().y);
        self.sweeper.scene.solids(&region, &mut |solid| {
            solid.faces(|corners| {
                let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]);
                let is_back_of_box = corners.len() == 4 && normal.dot(middle - corners[0]) <= 0.0;
                if is_back_of_box || !self.sweeper.slope.is_steep(normal) {
                    return;
                }
                let corners: ArrayVec<_, 4> = corners.iter().map(|&at| at - self.origin).collect();
                let Some(face) =
                    Face::between(&corners, low, high).filter(|face| face.distance < range)
                else {
                    return;
                };
                let contact = Contact { normal, surface: solid.surface(), owner: solid.owner() };
                if let Err(full) = faces.try_push((face, contact)) {
                    let entry = full.element();
                    let furthest =
                        faces.iter_mut().max_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
                    if let Some(furthest) =
                        furthest.filter(|other| other.0.distance > entry.0.distance)
                    {
                        *furthest = entry;
                    }
                }
            });
        });
    }

    /// A corner, such as a door jamb, can be kept off in several directions. This is the one that
    /// asks least of the limbs, and lets the body by at its own speed if the core can pass.
    fn separating_axis(&self, face: &Face, held: &Outline, heading: DVec2, overhang: f64) -> DVec2 {
        if face.is_square_on() && face.distance > self.sweeper.core_reach(face.outward()) {
            return face.outward();
        }
        let mut best = (f64::INFINITY, face.outward());
        for axis in face.axes().chain([face.outward()]) {
            let gap = face.gap(axis);
            if gap > self.sweeper.core_reach(axis) {
                let need = held.reach(-axis) - gap;
                let hindrance = if need > -overhang { heading.dot(axis).abs() } else { 0.0 };
                let cost = need + hindrance * 4.0 * held.radius();
                if cost < best.0 {
                    best = (cost, axis);
                }
            }
        }
        best.1
    }

    /// Judged from the floor just before it: a riser is stepped on, and a lintel over stairs that go
    /// down is walked under.
    fn stops_the_core(&self, face: &Face) -> bool {
        let Sweeper { scene, core, slope, step_height, .. } = self.sweeper;
        let (low, high) = self.band();
        let foot = FOOT * core.width;
        let is_overhead = self.is_grounded && face.nearest.y > low + SKIN;
        let bottom = if is_overhead { face.nearest.y - core.height - foot } else { 0.0 };
        let top = (face.nearest + flat(face.outward()) * foot).with_y(high);
        let Some(floor) = scene.cast_ray(self.origin + top, DVec3::Y * (bottom - high)) else {
            return !is_overhead;
        };
        let tread = high + floor.fraction * (bottom - high) + step_height + SKIN;
        let is_buried = floor.fraction == 0.0;
        let rises_higher =
            || face.above(tread).is_some_and(|rest| rest.distance < face.distance + foot);
        !is_buried && (!slope.allows(floor.normal) || rises_higher())
    }
}
