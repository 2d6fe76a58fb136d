//! Finds the ground under each foot, and how low the pelvis must be for the feet to reach it.
//!
//! The core rests on the highest thing under it and takes a step in one tick. None of this moves
//! it: heights here are metres above the floor that it rests on.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Character;
use super::posture::{FootFit, catch_up};
use crate::animation::{Foot, MAX_FEET, Pose};
use crate::body::Body;
use crate::collision::{Aabb, Geometry, SKIN};
use crate::math::{flat, yaw_rotation};

/// Seconds in which the pelvis goes two thirds of the way to a new height, and a sole to a new tilt.
const PELVIS_LAG: f64 = 0.09;
const TILT_LAG: f64 = 0.04;
/// How fast a foot changes level, in m/s for a 1.8 m person, and more for each m/s of travel.
const LEVEL_SPEED: [f64; 2] = [1.5, 1.5];
/// Metres above the floor, for a 1.8 m person, at which a foot no longer tilts with it.
const TILT_HEIGHT: f64 = 0.2;
/// Seconds ahead that a swinging foot looks, to be over a tread before it meets the riser.
const FORESIGHT: f64 = 0.07;
/// The share of a leg's length that it is stretched to, at most.
const STRETCH: f64 = 0.99;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Foothold {
    /// The height that the model stands at.
    pub base: f64,
    /// The height of the floor that each foot's clip is played over.
    levels: [f32; MAX_FEET],
    /// The X and Z of each toe in model space, unless the ground is level.
    toes: Option<[Vec2; MAX_FEET]>,
}

/// A height of the ground, and its normal there.
type Spot = (f64, DVec3);

/// The ground near a body.
pub(super) struct Ground<'a, G> {
    pub scenery: &'a G,
    pub body: &'a Body,
}

impl<G: Geometry> Ground<'_, G> {
    /// How far below and above the core's floor a foot looks, so far from its middle: a step, and
    /// as much again as stairs or a slope could add. Anything further is a ledge or a wall.
    fn range(&self, distance: f64) -> (f64, f64) {
        let (size, step) = (self.body.core().size(), self.body.settings().step_height);
        let is_level = self.body.ground().is_none_or(|ground| ground.normal.y == 1.0);
        let below = step + distance + if is_level { 0.0 } else { size.x / 2.0 };
        let above = step + (distance - size.x / 2.0).max(0.0);
        (below.min(0.6 * size.y), above.min(0.6 * size.y))
    }

    /// The ground at an X/Z offset from the body's position.
    pub fn under(&self, offset: DVec2) -> Option<Spot> {
        let (below, above) = self.range(offset.length());
        let top = self.body.position() + flat(offset) + DVec3::Y * above;
        let hit = self.scenery.cast_ray(top, DVec3::NEG_Y * (above + below + 2.0 * SKIN))?;
        let height = SKIN + above - hit.fraction * (above + below + 2.0 * SKIN);
        let is_floor = hit.fraction > 0.0 && self.body.could_stand_on(hit.normal);
        is_floor.then_some((if height.abs() < 1e-6 { 0.0 } else { height }, hit.normal))
    }

    /// One query that spares the rays where all within `radius` is level floor, wall or void.
    pub fn is_level(&self, radius: f64) -> bool {
        let ((below, above), floor) = (self.range(radius), self.body.position() - DVec3::Y * SKIN);
        let region = Aabb::new(
            floor - DVec3::new(radius, below, radius),
            floor + DVec3::new(radius, above, radius),
        );
        let mut is_level = true;
        self.scenery.solids(&region, &mut |solid| {
            let Aabb { min, max } = solid.bounds();
            let is_floor = (max.y - floor.y).abs() < 1e-6;
            is_level &=
                (is_floor || max.y >= region.max.y) && (solid.is_cuboid() || min.y == max.y);
        });
        is_level
    }
}

/// A foot as its clip has it.
struct Stride {
    /// The ankle and the toe, in model space.
    points: [DVec3; 2],
    /// How far each is from resting on the floor.
    clearances: [f64; 2],
    /// Metres that the ankle could go down before the leg is straight.
    slack: f64,
}

impl Stride {
    /// `raise` is what the feet's policy adds to the model's height.
    fn new(foot: &Foot, pose: &Pose, raise: f64) -> Self {
        let points = [foot.ankle, foot.toe].map(|joint| pose.point(joint));
        let slack = foot.leg.map_or(0.0, |leg| {
            let [hip, knee, ankle] = leg.joints().map(|joint| pose.point(joint));
            let length = STRETCH * (hip.distance(knee) + knee.distance(ankle));
            (length * length - (hip - ankle).xz().length_squared()).max(0.0).sqrt()
                - (hip.y - ankle.y)
        });
        let clearances =
            [0, 1].map(|end| points[end].y + raise - f64::from(foot.rest_heights[end]));
        Self { points, clearances, slack: slack.max(0.0) }
    }

    /// The level at which the nearer of heel and toe clears its ground as it does in the clip.
    fn level(
        &self,
        foot: &Foot,
        fit: &FootFit,
        heel: Option<Spot>,
        under: impl Fn(DVec3) -> Option<Spot>,
    ) -> f64 {
        let [ankle, toe] = self.points;
        let (tipped, thicker) = (ankle + fit.turn() * (toe - ankle), 1.0 / fit.normal().y - 1.0);
        let level = |end: usize, ground: Option<Spot>, tipped_by: f64| {
            let spare = self.clearances[end] - self.clearance() + tipped_by;
            // With nothing under it, it stays at the level of the core's floor.
            ground.map_or(-spare, |(height, _)| {
                height + thicker * f64::from(foot.rest_heights[end]) - spare
            })
        };
        match (heel, under(tipped)) {
            (Some(_), None) => level(0, heel, 0.0),
            (None, under_toe @ Some(_)) => level(1, under_toe, tipped.y - toe.y),
            (_, under_toe) => level(0, heel, 0.0).max(level(1, under_toe, tipped.y - toe.y)),
        }
    }

    fn clearance(&self) -> f64 {
        self.clearances[0].min(self.clearances[1])
    }
}

impl Character {
    /// Whether nothing is left of any step or slope that it has been on.
    pub(super) fn has_settled(&self, moved: DVec3) -> bool {
        moved.y.abs() < 1e-9
            && self.state.feet.hold == Foothold::default()
            && self.state.posture.feet.iter().all(|fit| fit.tilt == Vec2::ZERO)
    }

    /// `moved` is the body's own move in this tick. If it `was_on_floor` before that, nothing jumps.
    pub(super) fn plant_feet<G: Geometry>(
        &self,
        (ground, is_level): (&Ground<G>, bool),
        pose: &Pose,
        raise: f64,
        (moved, was_on_floor): (DVec3, bool),
        dt: f64,
    ) -> (Foothold, [FootFit; MAX_FEET]) {
        let (def, mut hold, mut fits) =
            (&*self.def.0, self.state.feet.hold, self.state.posture.feet);
        if is_level && self.has_settled(moved) {
            return Default::default();
        }
        let facing = yaw_rotation(self.facing());
        let under =
            |point: DVec3| if is_level { None } else { ground.under((facing * point).xz()) };
        let follow = |lag| if was_on_floor { catch_up(lag, dt) } else { 1.0 };
        let most = LEVEL_SPEED[0] * def.scale * dt + LEVEL_SPEED[1] * moved.xz().length();
        // What is smoothed stays where it was in the world as the core steps up or down.
        let rise = if was_on_floor { moved.y } else { 0.0 };
        let slope_rise =
            self.body().ground().map_or(0.0, |ground| ground.gradient().dot(moved.xz()));

        let (mut lowest, mut clearances) = (f64::INFINITY, [0.0; MAX_FEET]);
        let mut toes = [Vec2::ZERO; MAX_FEET];
        for (index, foot) in def.rig.anatomy().feet.iter().enumerate() {
            let (stride, fit) = (Stride::new(foot, pose, raise), &mut fits[index]);
            let ([ankle, toe], clearance) = (stride.points, stride.clearance());
            let heel = under(ankle);
            let nearness = (1.0 - clearance / (TILT_HEIGHT * def.scale)).clamp(0.0, 1.0);
            let tilt = heel
                .map_or(DVec2::ZERO, |(_, normal)| (facing.conjugate() * normal).xz() * nearness);
            fit.tilt = fit.tilt.lerp(tilt.as_vec2(), follow(TILT_LAG) as f32);
            fit.tilt = if fit.tilt.length() < 1e-4 { Default::default() } else { fit.tilt };

            toes[index] = toe.xz().as_vec2();
            let lead = hold.toes.filter(|_| was_on_floor && dt > 0.0).and_then(|before| {
                // Only a foot that overtakes the body is in swing.
                let own = flat((toes[index] - before[index]).as_dvec2());
                (own.dot(facing.conjugate() * moved) > 0.0).then(|| own * (FORESIGHT / dt))
            });
            let ahead = lead.and_then(|lead| under(toe + lead.clamp_length_max(0.25 * def.scale)));
            let tread = ahead.filter(|&(_, normal)| normal.y > 0.999 && fit.tilt == Vec2::ZERO);
            let due = stride.level(foot, fit, heel, under);
            let due = tread
                .map_or(due, |(height, _)| due.max(height - (stride.clearances[1] - clearance)));
            let before = f64::from(hold.levels[index]) - rise;
            let level = if was_on_floor && (due - before).abs() > most {
                before + most.copysign(due - before)
            } else {
                due
            };
            (hold.levels[index], clearances[index]) = (settled(level) as f32, clearance.max(0.0));
            lowest = lowest.min(level + stride.slack + 0.8 * clearances[index]);
        }

        hold.toes = (!is_level).then_some(toes);
        let middle = under(DVec3::ZERO).map_or(0.0, |ground| ground.0.min(0.0));
        let before = hold.base - if was_on_floor { moved.y - slope_rise } else { 0.0 };
        let deepest = -0.4 * ground.body.core().size().y;
        hold.base =
            settled((before + (middle - before) * follow(PELVIS_LAG)).min(lowest).max(deepest));
        for ((fit, level), clearance) in
            fits.iter_mut().zip(hold.levels).zip(clearances).take(def.rig.anatomy().feet.len())
        {
            // A foot in the air keeps its own height for as long as that clears the ground.
            let lift = f64::from(level) - hold.base;
            fit.lift =
                (lift - lift.clamp(-0.8 * clearance, 0.8 * clearance)).min(-1.2 * deepest) as f32;
        }
        (hold, fits)
    }
}

/// Ends an approach to zero, so that level ground costs nothing again.
fn settled(height: f64) -> f64 {
    if height.abs() < 1e-4 { 0.0 } else { height }
}

impl Foothold {
    /// In the air, all of it wears off by `most` metres.
    pub fn release(&mut self, fits: &mut [FootFit], most: f64, dt: f64) {
        self.base -= self.base.clamp(-most, most);
        for fit in fits {
            fit.lift -= fit.lift.clamp(-2.0 * most as f32, 2.0 * most as f32);
            fit.tilt = if fit.tilt.length() < 1e-4 {
                Default::default()
            } else {
                fit.tilt * (1.0 - catch_up(PELVIS_LAG, dt)) as f32
            };
        }
    }
}
