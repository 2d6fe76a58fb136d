//! Finds the walls around the lead, as half-planes. Stairs, ramps and seams are none.

use std::f64::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::face::{Face, Uncut, gap};
use super::outline::Outline;
use super::planes::MAX_PLANES;
use crate::base::math::flat;
use crate::body::motor::sweeper::Sweeper;
use crate::body::{Contact, Motor};
use crate::collision::{Aabb, SKIN, Scene};

/// In more clutter than this, the furthest third of the faces is left out.
const MAX_FACES: usize = 72;
/// Walls are looked for from the nearest point of a grid with so many to a metre, so that rounding
/// in a body at rest cannot flip a tie between two faces.
const GRID: f64 = 8192.0;
/// Core widths before a face at which its floor is looked for: less than any stair's tread.
const FOOT: f64 = 0.1;

pub(super) struct Wall {
    pub contact: Contact,
    /// A unit X/Z vector, toward the body.
    pub normal: DVec2,
    /// Its nearest point in the world, at the least height that is in the core's way.
    pub point: DVec3,
    /// Metres from where it was looked for.
    plane: f64,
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

    /// Whether the lead's core is against it.
    pub fn touches_the_core(&self) -> bool {
        self.core_need > -SKIN
    }

    /// Whether something so far along its normal is in front of it.
    fn shows(&self, gap: f64) -> bool {
        gap < self.plane - SKIN / 10.0
    }
}

pub(super) type Walls = ArrayVec<Wall, MAX_PLANES>;

/// The offsets that a search allows for: those within `spare` metres of the way to `toward`.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    pub toward: DVec2,
    pub spare: f64,
}

/// The walls that the limbs could meet, nearest first. Each hides all that is behind its plane, so a
/// wall of many pieces counts once.
pub(super) fn find(
    scenery: &Scene,
    motor: &Motor,
    held: &Outline,
    heading: DVec2,
    leeway: Leeway,
    walls: &mut Walls,
) {
    walls.clear();
    let position = motor.position();
    let snap = |metres: f64| (metres * GRID + 0.5f64.copysign(metres)) as i64 as f64 / GRID;
    let (sweeper, origin) = (motor.sweeper(scenery), position.map(snap));
    let leeway = Leeway { toward: leeway.toward.map(snap), ..leeway };
    let search =
        Search { sweeper, origin, is_grounded: motor.is_grounded(), held, heading, leeway };
    let mut uncut = ArrayVec::new();
    search.gather(&mut uncut);
    let mut faces = ArrayVec::<(Face, Contact), MAX_FACES>::new();
    while !walls.is_full() {
        let next = nearest(faces.iter().map(|entry| entry.0.distance));
        let next_uncut = nearest(uncut.iter().map(|entry| entry.0.distance));
        if let Some((index, _)) =
            next_uncut.filter(|it| next.is_none_or(|next| it.1 < next.1 - 1e-9))
        {
            let (face, contact) = uncut.swap_remove(index);
            let (low, high) = search.band();
            let is_seen = |face: &Face| walls.iter().all(|wall| wall.shows(face.gap(wall.normal)));
            faces.extend(
                Face::between(face.corners(), low, high).filter(is_seen).map(|it| (it, contact)),
            );
            continue;
        }
        let Some((index, _)) = next else { break };
        let (face, contact) = faces.swap_remove(index);
        if let Some(wall) = search.wall_of(&face, contact, position) {
            faces.retain(|other| wall.shows(other.0.gap(wall.normal)));
            uncut.retain(|other| wall.shows(gap(other.0.corners(), wall.normal)));
            walls.push(wall);
        }
    }
}

/// The place of the least distance, and that distance.
fn nearest(distances: impl Iterator<Item = f64>) -> Option<(usize, f64)> {
    distances.enumerate().reduce(|best, next| if next.1 < best.1 { next } else { best })
}

struct Search<'a> {
    sweeper: Sweeper<'a>,
    origin: DVec3,
    is_grounded: bool,
    held: &'a Outline,
    heading: DVec2,
    leeway: Leeway,
}

impl Search<'_> {
    /// The heights between which a face is in the core's way.
    fn band(&self) -> (f64, f64) {
        (self.sweeper.step_height + SKIN, self.sweeper.core.height - SKIN)
    }

    /// The steep faces in that band that the limbs or the core could reach.
    fn gather(&self, faces: &mut ArrayVec<(Uncut, Contact), MAX_FACES>) {
        let (low, high) = self.band();
        let (min, max) = self.held.span_with_core(self.sweeper.core.width + 4.0 * SKIN);
        let Leeway { toward, spare } = self.leeway;
        let min = flat(min - spare + toward.min(DVec2::ZERO));
        let max = flat(max + spare + toward.max(DVec2::ZERO));
        let region = Aabb::new(min.with_y(low), max.with_y(high.max(low))).translated(self.origin);
        let mut range = self.held.radius().max(self.corner()) + spare + toward.length();
        let middle = self.origin.with_y(region.center().y);
        self.sweeper.scene.each_solid(&region, |solid| {
            solid.faces_toward(middle, |corners, normal| {
                if !self.sweeper.slope.is_steep(normal) || solid.is_one_way() || solid.is_pushable()
                {
                    return;
                }
                let Some(face) = Uncut::new(corners, self.origin, normal, [low, high], range)
                else {
                    return;
                };
                faces.push((
                    face,
                    Contact { normal, surface: solid.surface(), owner: solid.owner() },
                ));
                if faces.is_full() {
                    let mut distances: ArrayVec<f64, MAX_FACES> =
                        faces.iter().map(|it| it.0.distance).collect();
                    range = *distances.select_nth_unstable_by(MAX_FACES * 2 / 3, f64::total_cmp).1;
                    let mut kept = 0..4;
                    faces.retain(|it| {
                        it.0.distance < range || it.0.distance == range && kept.next().is_some()
                    });
                }
            });
        });
    }

    /// Metres to a face that a corner of the core touches.
    fn corner(&self) -> f64 {
        self.sweeper.core.width * FRAC_1_SQRT_2 + 2.0 * SKIN
    }

    fn wall_of(&self, face: &Face, contact: Contact, position: DVec3) -> Option<Wall> {
        let normal = self.separating_axis(face);
        let (plane, core_reach) = (face.gap(normal), self.sweeper.core_reach(normal));
        let touch = core_reach + 2.0 * SKIN;
        let is_touched = plane < touch && face.distance < self.corner();
        let leeway = self.leeway.spare + self.leeway.toward.dot(-normal).max(0.0);
        let is_near = plane < self.held.reach(-normal).max(touch) + leeway;
        let gap = plane + (position - self.origin).xz().dot(normal) - SKIN;
        let (contact, core_need) =
            (Contact { normal: flat(normal), ..contact }, (core_reach - gap).min(0.0));
        (is_touched || is_near && self.stops_the_core(face)).then_some(Wall {
            contact,
            normal,
            point: self.origin + face.nearest,
            plane,
            gap,
            core_need,
        })
    }

    /// A corner, such as a door jamb, can be kept off in several directions. This is the one that
    /// asks least of the limbs, and lets the body by at its own speed if the core can pass.
    fn separating_axis(&self, face: &Face) -> DVec2 {
        let Self { held, heading, .. } = *self;
        let overhang = held.radius() - self.sweeper.core.width / 2.0;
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
        let Some((drop, normal)) =
            scene.cast_down(self.origin + top, high - bottom, self.origin.y, |_, normal| normal)
        else {
            return !is_overhead;
        };
        let tread = high - drop + step_height + SKIN;
        let is_buried = drop == 0.0;
        let rises_higher =
            || face.above(tread).is_some_and(|rest| rest.distance < face.distance + foot);
        !is_buried && (!slope.allows(normal) || rises_higher())
    }
}
