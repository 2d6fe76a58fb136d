//! A box against one solid, exactly, by separating axes.
//!
//! A solid has two shells. A moving box stops on the outer one, [`SKIN`] from the surface, and is
//! never let inside the inner one. Between them it may pass by, which is why it does not catch on
//! the seam between two pieces of one wall or floor.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;
use glam::DVec3;

use super::aabb::Aabb;
use super::axes::{ALIGNED, Plane, gaps};
use super::hit::Hit;
use super::solid::{Shape, Solid};
use super::triangle::{CRACK, Centered, Triangle};

/// The gap, in metres, that a swept box keeps from a surface, along the surface's normal.
pub const SKIN: f64 = 1e-3;

const INNER_SHELL: f64 = SKIN / 2.0;

/// Motion that closes on a plane by less than this share of its length runs along it.
const GRAZING: f64 = 1e-3;

/// The outer shell at the edges of an oblique solid. Its corners reach √3 times as far, so this is
/// the most that keeps an edge from showing through the shell of a surface that it is flush with.
const EDGE_SKIN: f64 = SKIN * 0.57;

/// The least Y of a normal on the top of a one-way floor.
const ONE_WAY_TOP: f64 = 0.25;

/// The share of a motion at which a box stops, and the normal there.
pub(crate) type Stop = (f64, DVec3);

/// A box and its motion.
pub(crate) struct Cast<'a> {
    pub shape: &'a Aabb,
    pub centered: Centered,
    pub motion: DVec3,
    /// Metres of closing under which it runs along a plane.
    grazing: f64,
}

impl<'a> Cast<'a> {
    #[inline(always)]
    pub fn new(shape: &'a Aabb, motion: DVec3) -> Self {
        Self { shape, centered: shape.into(), motion, grazing: GRAZING * motion.length() }
    }
}

/// A moving box against the planes of one solid.
#[derive(Clone, Copy)]
struct Approach {
    motion: DVec3,
    grazing: f64,
    skin: f64,
    /// The last plane whose outer shell it reaches, and the share of the motion at which it does.
    entry: Option<Plane>,
    enter: f64,
    leave: f64,
    nearest: Plane,
}

impl Approach {
    #[inline]
    fn new(&Cast { motion, grazing, .. }: &Cast, skin: f64) -> Self {
        let enter = f64::NEG_INFINITY;
        Self { motion, grazing, skin, entry: None, enter, leave: 1.0, nearest: Plane::NONE }
    }

    /// Breaks if the box keeps clear of the plane.
    #[inline]
    fn meet(&mut self, plane: Plane) -> ControlFlow<()> {
        let closing = -self.motion.dot(plane.normal);
        let (start, end) = (plane.distance, plane.distance - closing);
        if start > INNER_SHELL {
            if end > self.skin || end > INNER_SHELL && closing <= self.grazing {
                return Break(());
            }
            let fraction = (start - self.skin) / closing;
            if fraction > self.enter {
                (self.enter, self.entry) = (fraction, Some(plane));
            }
        } else if end > INNER_SHELL {
            self.leave = self.leave.min((INNER_SHELL - start) / -closing);
        }
        if start > self.nearest.distance {
            self.nearest = plane;
        }
        Continue(())
    }

    /// The fraction and normal of the hit, once it has met every plane.
    #[inline]
    fn stop(&self) -> Option<Stop> {
        match self.entry {
            Some(plane) => {
                (self.enter.max(0.0) <= self.leave).then_some((self.enter, plane.normal))
            }
            None => (self.motion.dot(self.nearest.normal) < -1e-12)
                .then_some((0.0, self.nearest.normal)),
        }
    }
}

/// How a cast meets the plane of a triangle.
enum Crossing {
    /// Never, or not before the limit. No edge is met before the plane's own shell is.
    Clear,
    At(Stop),
    /// The box starts astride it.
    Astride,
}

#[inline(always)]
fn cross_plane(triangle: &Triangle, cast: &Cast, limit: f64) -> Crossing {
    let (normal, start) = triangle.facing(&cast.centered);
    if start <= INNER_SHELL {
        return Crossing::Astride;
    }
    let closing = -cast.motion.dot(normal);
    let end = start - closing;
    if end > SKIN || end > INNER_SHELL && closing <= cast.grazing {
        return Crossing::Clear;
    }
    let fraction = (start - SKIN) / closing;
    if fraction < limit { Crossing::At((fraction, normal)) } else { Crossing::Clear }
}

/// `None` unless the triangle's face settles where the box stops, or that it does not by `limit`.
#[inline(always)]
fn sweep_face(triangle: &Triangle, cast: &Cast, limit: f64) -> Option<Option<Stop>> {
    match cross_plane(triangle, cast, limit) {
        Crossing::Clear => Some(None),
        Crossing::At((fraction, normal)) => {
            let center = cast.centered.center + cast.motion * fraction.max(0.0);
            let stopped = Centered { center, ..cast.centered };
            triangle.is_under(&stopped, normal).then_some(Some((fraction, normal)))
        }
        Crossing::Astride => None,
    }
}

/// A quick test, which may miss that the box passes a triangle's edges and corners by.
#[inline]
fn misses_edges(triangle: &Triangle, cast: &Cast, limit: f64) -> bool {
    let motion = cast.motion * limit.clamp(0.0, 1.0);
    matches!(cross_plane(triangle, cast, limit), Crossing::Clear)
        || !triangle.bounds().touches(&cast.shape.swept(motion).grown(EDGE_SKIN * 1.001))
        || triangle.edges_clear(&cast.centered, motion, EDGE_SKIN)
}

/// Meets the planes of [`Solid::planes`], in their order, but only those that can matter.
#[inline(never)]
fn sweep_triangle_edges(triangle: &Triangle, cast: &Cast) -> Option<Stop> {
    let mut approach = Approach::new(cast, EDGE_SKIN);
    let Centered { center, half } = cast.centered;
    // The triangle spans from `low` to `high` along a unit vector.
    let mut meet = |axis: DVec3, low: f64, high: f64| {
        let (radius, normal) = (half.dot(axis.abs()), if -high >= low { axis } else { -axis });
        approach.meet(Plane::of_edge(normal, low.max(-high) - radius)).continue_value()?;
        let far = low.min(-high) - radius;
        if far - cast.motion.dot(normal) > INNER_SHELL {
            approach.meet(Plane::of_edge(-normal, far)).continue_value()?;
        }
        Some(())
    };
    let [a, b, c] = triangle.corners;
    let [a, b, c] = [a - center, b - center, c - center];
    if triangle.normal != DVec3::ZERO {
        meet(triangle.normal, a.dot(triangle.normal), a.dot(triangle.normal))?;
    }
    let (min, max) = (a.min(b).min(c), a.max(b).max(c));
    for axis in [1, 0, 2] {
        meet(DVec3::AXES[axis], min[axis], max[axis])?;
    }
    for [from, to, apex] in [[a, b, c], [b, c, a], [c, a, b]] {
        let edge = to - from;
        for axis in DVec3::AXES {
            let across = edge.cross(axis);
            // One that lies along X, Y or Z has been met.
            let is_oblique = across.cmpne(DVec3::ZERO).bitmask().count_ones() > 1;
            if is_oblique && across.length_squared() > edge.length_squared() * 1e-20 {
                let across = across * across.length_recip();
                let (along, beyond) = (from.dot(across), apex.dot(across));
                meet(across, along.min(beyond), along.max(beyond))?;
            }
        }
    }
    approach.stop()
}

/// A quick test, which may miss that it is.
#[inline(always)]
fn is_triangle_clear(triangle: &Triangle, shape: &Aabb) -> bool {
    let centered = shape.into();
    triangle.facing(&centered).1 > INNER_SHELL
        || !triangle.bounds().touches(&shape.grown(INNER_SHELL * 1.001))
        || triangle.edges_clear(&centered, DVec3::ZERO, INNER_SHELL)
}

/// What an [`Approach`] finds for the planes of an aligned box, with no products.
#[inline(always)]
fn sweep_cuboid(gaps: &[f64; 6], motion: DVec3, grazing: f64) -> Option<Stop> {
    let closings = [-motion.y, motion.y, -motion.x, motion.x, -motion.z, motion.z];
    let (mut entry, mut enter, mut leave) = (None, f64::NEG_INFINITY, 1.0);
    for side in 0..6 {
        let (start, closing) = (gaps[side], closings[side]);
        let end = start - closing;
        if start > INNER_SHELL {
            if end > SKIN || end > INNER_SHELL && closing <= grazing {
                return None;
            }
            let fraction = (start - SKIN) / closing;
            if fraction > enter {
                (enter, entry) = (fraction, Some(side));
            }
        } else if end > INNER_SHELL {
            leave = f64::min(leave, (INNER_SHELL - start) / -closing);
        }
    }
    match entry {
        Some(side) => (enter <= leave && leave >= 0.0).then(|| (enter, ALIGNED[side])),
        None => {
            let nearest =
                (1..6).fold(0, |best, side| if gaps[side] > gaps[best] { side } else { best });
            (closings[nearest] > 1e-12).then(|| (0.0, ALIGNED[nearest]))
        }
    }
}

/// How a solid that has moved pushes a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push {
    /// A unit vector out of the side that met the box.
    pub normal: DVec3,
    /// Metres along it to the skin.
    pub depth: f64,
    /// The share of the move at which they met.
    met: f64,
}

impl Push {
    /// The first to meet the box is the real surface; those after it may be seams.
    pub fn comes_before(&self, other: &Self) -> bool {
        self.met < other.met || self.met == other.met && self.depth > other.depth
    }
}

impl Solid {
    /// Whether `shape` overlaps it, or is nearer than a sweep would ever leave it.
    /// A one-way floor is in nothing's way.
    #[inline(always)]
    pub(crate) fn overlaps(&self, shape: &Aabb) -> bool {
        self.intersects(shape) && !self.is_one_way()
    }

    /// Whether it stops a box that meets it with this normal.
    #[inline(always)]
    pub(crate) fn stops(&self, shape: &Aabb, normal: DVec3) -> bool {
        !self.is_one_way() || self.is_landed_on(shape, normal)
    }

    #[cold]
    fn is_landed_on(&self, shape: &Aabb, normal: DVec3) -> bool {
        normal.y > ONE_WAY_TOP && !self.intersects(shape)
    }

    #[inline(always)]
    fn intersects(&self, shape: &Aabb) -> bool {
        match &self.shape {
            Shape::Cuboid(bounds) => gaps(bounds, shape).iter().all(|&gap| gap <= INNER_SHELL),
            Shape::Triangle(triangle) if is_triangle_clear(triangle, shape) => false,
            _ => self.overlaps_oblique(shape),
        }
    }

    fn overlaps_oblique(&self, shape: &Aabb) -> bool {
        let clears =
            |plane: Plane| if plane.distance > INNER_SHELL { Break(()) } else { Continue(()) };
        self.planes(shape, clears).is_continue()
    }

    /// Where a cast stops. The fraction is negative if the box starts within the skin. A box that
    /// starts inside may move out.
    #[inline(always)]
    pub(crate) fn sweep(&self, cast: &Cast) -> Option<Hit> {
        let stop = self.sweep_plainly(cast, f64::INFINITY);
        let (fraction, normal) = stop.unwrap_or_else(|| self.sweep_edges(cast, f64::INFINITY))?;
        self.stops(cast.shape, normal).then(|| self.hit(fraction, normal))
    }

    /// The same, if an aligned box's sides or a triangle's face settle it. A stop that comes no
    /// earlier than `limit` may be left out.
    #[inline(always)]
    pub(crate) fn sweep_plainly(&self, cast: &Cast, limit: f64) -> Option<Option<Stop>> {
        match &self.shape {
            Shape::Cuboid(bounds) => {
                Some(sweep_cuboid(&gaps(bounds, cast.shape), cast.motion, cast.grazing))
            }
            Shape::Triangle(triangle) => sweep_face(triangle, cast, limit),
            Shape::Turned(_) => None,
        }
    }

    /// The same, where they do not.
    pub(crate) fn sweep_edges(&self, cast: &Cast, limit: f64) -> Option<Stop> {
        match &self.shape {
            Shape::Triangle(triangle) if misses_edges(triangle, cast, limit) => None,
            Shape::Triangle(triangle) => sweep_triangle_edges(triangle, cast),
            _ => self.sweep_turned_box(cast),
        }
    }

    #[inline(never)]
    fn sweep_turned_box(&self, cast: &Cast) -> Option<Stop> {
        let (mut planes, mut faces) = (ArrayVec::<Plane, 30>::new(), Approach::new(cast, SKIN));
        let motion = cast.motion;
        let flow = self.planes(cast.shape, |plane| {
            planes.push(plane);
            if plane.is_face {
                return faces.meet(plane);
            }
            let is_clear = plane.distance + motion.dot(plane.normal).min(0.0) > SKIN;
            if is_clear { Break(()) } else { Continue(()) }
        });
        flow.continue_value()?;
        if let Some(Plane { normal, distance, .. }) = faces.entry {
            // The box is over the face if it would touch the solid by going straight there.
            let stop = motion * faces.enter.max(0.0);
            let touching = stop - normal * (distance + stop.dot(normal));
            if planes.iter().all(|plane| plane.distance + touching.dot(plane.normal) < CRACK) {
                return Some((faces.enter, normal));
            }
        }
        let mut edges = Approach::new(cast, EDGE_SKIN);
        planes.into_iter().try_for_each(|plane| edges.meet(plane)).continue_value()?;
        edges.stop()
    }

    /// How it pushes `shape` after a move. `carry` leads from `shape` to where that would be had
    /// it moved along, and so tells which side is the leading one.
    pub(crate) fn push_on(&self, shape: &Aabb, carry: DVec3) -> Option<Push> {
        let grazing = GRAZING * carry.length();
        let mut entry: Option<Push> = None;
        let mut nearest = (f64::NEG_INFINITY, None);
        let flow = self.planes(shape, |Plane { normal, distance: end, .. }| {
            let closing = carry.dot(normal);
            if end > SKIN - 1e-9 || end > INNER_SHELL && closing <= grazing {
                return Break(());
            }
            let (start, depth) = (end + closing, SKIN - end);
            let push = Push { normal, depth, met: 1.0 - depth / closing };
            if start > INNER_SHELL && entry.is_none_or(|entry| push.met > entry.met) {
                entry = Some(push);
            }
            if start > nearest.0 {
                nearest = (start, Some(Push { met: f64::NEG_INFINITY, ..push }));
            }
            Continue(())
        });
        // A box does not turn, so even one that is carried can be met by a solid that does.
        let push = entry.or(nearest.1.filter(|_| !self.is_one_way()));
        push.filter(|push| {
            flow.is_continue() && (!self.is_one_way() || push.normal.y > ONE_WAY_TOP)
        })
    }

    /// When `shape`, moving by `motion`, first shares some volume with it. There is no skin, and
    /// the fraction is 0 if it does so from the start.
    pub(crate) fn first_overlap(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        let (mut enter, mut leave) = (0.0, 1.0f64);
        let mut normal = -motion.normalize_or(DVec3::NEG_Y);
        let flow = self.planes(shape, |plane| {
            let closing = -motion.dot(plane.normal);
            if plane.distance >= closing.max(0.0) {
                return Break(());
            }
            let fraction = plane.distance / closing;
            if closing > 0.0 && fraction > enter {
                (enter, normal) = (fraction, plane.normal);
            } else if closing < 0.0 {
                leave = leave.min(fraction);
            }
            Continue(())
        });
        (flow.is_continue() && enter <= leave).then(|| self.hit(enter, normal))
    }

    /// The shortest way for `shape` to leave it, as a unit vector.
    pub(crate) fn nearest_way_out(&self, shape: &Aabb) -> DVec3 {
        let mut nearest = Plane::NONE;
        let _ = self.planes(shape, |plane| {
            nearest = if plane.distance > nearest.distance { plane } else { nearest };
            Continue(())
        });
        nearest.normal
    }

    /// How many times `direction` takes an overlapping `shape` out to the skin.
    pub(crate) fn exit_distance(&self, shape: &Aabb, direction: DVec3) -> f64 {
        let mut exit = f64::INFINITY;
        let _ = self.planes(shape, |plane| {
            let rate = direction.dot(plane.normal);
            if rate > 0.0 {
                exit = exit.min((SKIN - plane.distance) / rate);
            }
            Continue(())
        });
        exit
    }
}
