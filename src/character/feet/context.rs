//! What the feet read: the pose, and the ground beneath it.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use crate::animation::Pose;
use crate::base::math::{catch_up, flat, yaw_rotation};
use crate::body::{Body, Core, Outline, Stance};
use crate::character::Measured;
use crate::character::animator::Animator;
use crate::character::def::Definition;
use crate::character::posture::Posture;
use crate::collision::{Aabb, SKIN, Scene};

/// Metres of rise for each metre of run.
const STEEPEST_STAIRS: f64 = 2.0;
/// In core widths.
const NARROWEST_TREAD: f64 = 0.05;
/// The share of its standing height under which a stance of the game's own is lying down.
const LOW: f64 = 0.45;
/// Metres from its middle at which it feels the ground, ahead and aside, for a 1.8 m person.
const SPANS: [f64; 2] = [0.45, 0.2];
/// Seconds in which it goes two thirds of the way to a new height.
const LAG: f64 = 0.08;

pub(crate) struct FeetContext<'a> {
    pub def: &'a Definition,
    pub animator: &'a Animator,
    pub posture: &'a Posture,
    pub body: &'a Body,
    /// Where the model's origin was drawn a tick ago.
    pub drawn_before: DVec3,
    pub scenery: &'a Scene<'a>,
    /// The body's own move in this tick, without what a mover carried it by.
    pub moved: DVec3,
    pub dt: f64,
}

/// This tick's pose, as it meets the floor.
pub(crate) struct Footing<'a> {
    pub pose: &'a Pose,
    /// Metres that the feet's policy adds to the model's height.
    pub raise: f64,
    /// All the ground within reach is level with the core's floor.
    pub is_level: bool,
}

impl FeetContext<'_> {
    pub(super) fn ground(&self) -> Ground<'_> {
        Ground { scenery: self.scenery, body: self.body }
    }

    /// Evaluates the pose, if the pose box did without it.
    pub(super) fn complete(&self, measured: Measured, pose: &mut Pose) {
        if !matches!(measured, Measured::Posed) {
            self.posture.evaluate(self.animator, pose);
        }
    }

    pub(super) fn lowest(&self, pose: &Pose) -> f32 {
        let lowest = self.def.flesh.lowest_bone(pose.matrices()).map(|bone| bone.height);
        lowest.filter(|height| height.is_finite()).unwrap_or(0.0)
    }

    /// Metres that its clips are drawn higher by, on the ground or off it.
    #[inline]
    pub(super) fn lift(&self) -> f64 {
        let mut lift = 0.0;
        if self.def.has_lifts {
            self.animator.controller.stack().for_each_share(&self.def.rig, |clip, share| {
                lift += share * self.def.clips[clip.index()].lift;
            });
        }
        lift
    }

    /// Metres to raise the model by, from that and the policies of its clips.
    pub(super) fn raise(&self, lowest: f64) -> f64 {
        let mut raise = self.lift();
        let lowest = lowest + raise;
        self.animator.controller.stack().for_each_share(&self.def.rig, |clip, share| {
            raise += share * self.def.clips[clip.index()].feet.offset(lowest);
        });
        raise
    }
}

/// A height of the ground, and its normal there.
pub(super) type Spot = (f64, DVec3);

/// The ground near a body.
pub(super) struct Ground<'a> {
    pub scenery: &'a Scene<'a>,
    pub body: &'a Body,
}

impl Ground<'_> {
    /// How far below and above the core's floor a foot looks, so far from its middle: a step, and
    /// as much again as stairs or a slope could add. Anything further is a ledge or a wall.
    fn range(&self, distance: f64) -> (f64, f64) {
        let Core { width, height, .. } = self.body.motor.core_size();
        let step = self.body.settings().step_height;
        let is_level = self.body.ground().is_none_or(|ground| ground.normal.y == 1.0);
        let below = step + STEEPEST_STAIRS * distance + if is_level { 0.0 } else { width / 2.0 };
        let above = step + STEEPEST_STAIRS * (distance - width / 2.0).max(0.0);
        (below.min(0.6 * height), above.min(0.6 * height))
    }

    /// The ground at an X/Z offset from the body's position, unless a ledge parts it from the ground
    /// under the far side of the core.
    pub fn under(&self, offset: DVec2) -> Option<Spot> {
        let spot = self.cast(offset)?;
        if spot.0.abs() <= self.body.settings().step_height + SKIN {
            return Some(spot);
        }
        let half = self.body.core().size().x / 2.0;
        let is_joined = |side: DVec2| {
            self.cast(side * half)
                .is_none_or(|far| self.is_joined((side * half, far.0), (offset, spot.0)))
        };
        let is_on_its_floor = match offset.try_normalize() {
            Some(outward) => is_joined(-outward),
            None => [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().all(is_joined),
        };
        is_on_its_floor.then_some(spot)
    }

    /// Whether slopes and stairs lead from one offset, with its height, to another.
    fn is_joined(&self, from: (DVec2, f64), to: (DVec2, f64)) -> bool {
        if (to.1 - from.1).abs() <= self.body.settings().step_height + SKIN {
            return true;
        }
        let middle = from.0.midpoint(to.0);
        from.0.distance(to.0) > NARROWEST_TREAD * self.body.core().size().x
            && self.cast(middle).is_some_and(|(height, _)| {
                self.is_joined(from, (middle, height)) && self.is_joined((middle, height), to)
            })
    }

    fn cast(&self, offset: DVec2) -> Option<Spot> {
        let (below, above) = self.range(offset.length());
        let top = self.body.position() + flat(offset) + DVec3::Y * above;
        let (drop, normal) = self.scenery.cast_down(
            top,
            above + below + 2.0 * SKIN,
            self.body.position().y + above / 4.0,
        )?;
        let height = SKIN + above - drop;
        let is_floor = drop > 0.0 && self.body.motor.is_walkable(normal);
        is_floor.then_some((if height.abs() < 1e-6 { 0.0 } else { height }, normal))
    }

    /// One query that spares the rays where all under an outline is level floor, wall or void.
    pub fn is_level(&self, outline: &Outline) -> bool {
        let (below, above) = self.range(outline.radius());
        let (min, max) = outline.span_with_core(self.body.core().size().x);
        let floor = self.body.position() - DVec3::Y * SKIN;
        let region = Aabb::new(flat(min).with_y(-below), flat(max).with_y(above)).translated(floor);
        let mut is_level = true;
        self.scenery.each_solid(&region, |solid| {
            if !is_level {
                return;
            }
            let Aabb { min, max } = solid.bounds();
            let is_floor = |height: f64| (height - floor.y).abs() < 1e-6;
            is_level = match solid.sheet_normal() {
                Some(normal) => {
                    is_floor(min.y) && is_floor(max.y) || !self.body.motor.is_walkable(normal.abs())
                }
                None => solid.is_cuboid() && (is_floor(max.y) || max.y >= region.max.y),
            };
        });
        is_level
    }
}

impl FeetContext<'_> {
    #[inline]
    pub(super) fn is_lying(&self) -> bool {
        let (stance, settings) = (self.body.stance(), self.body.settings());
        let is_low = || settings.core(stance).height < LOW * settings.stand.height;
        stance == Stance::Prone
            || stance.custom_index().is_some() && is_low()
            || self.body.mode_pose().is_some_and(|pose| pose.is_lying)
    }

    /// Eases the height that the model lies at, and returns the tilt of the ground under it.
    pub(super) fn lie(&self, base: &mut f64) -> Vec2 {
        let (ground, facing) = (self.ground(), yaw_rotation(self.posture.facing));
        let gradient = self.body.ground().map_or(DVec2::ZERO, |floor| floor.gradient());
        let rise_along = |way: DVec3, span: f64| {
            let offset = (facing * way).xz() * span * self.def.scale;
            let felt = ground.under(offset).zip(ground.under(-offset));
            felt.map_or(gradient.dot(offset), |(ahead, behind)| (ahead.0 - behind.0) / 2.0)
                / offset.length()
        };
        let desired = ground.under(DVec2::ZERO).map_or(0.0, |middle| middle.0.min(0.0));
        let before = *base - (self.moved.y - gradient.dot(self.moved.xz()));
        *base = before + (desired - before) * catch_up(LAG, self.dt);
        let [ahead, left] =
            [(DVec3::Z, SPANS[0]), (DVec3::X, SPANS[1])].map(|(way, span)| rise_along(way, span));
        DVec2::new(-libm::atan(ahead), libm::atan(left)).as_vec2()
    }
}
