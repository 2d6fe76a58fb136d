//! The ground under one who lies: a plane that its whole length rests on, over stairs too.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::context::DrawContext;
use crate::base::math::flat;
use crate::collision::SKIN;

/// Points at which the ground is felt, to each end and to each side.
const ALONG: usize = 8;
const ACROSS: usize = 2;
/// Metres to each side, for a 1.8 m person.
const HALF_WIDTH: f64 = 0.2;
/// The steepest that it lies, in metres of rise for each metre.
const STEEPEST: f64 = 1.2;

#[derive(Default)]
pub(super) struct Bed {
    /// Metres above the core's floor, under its hips.
    pub height: f64,
    /// Radians forward, and left side up.
    pub tilt: Vec2,
}

/// Metres along a line through the body's position, each with the height of the ground there.
type Profile = ArrayVec<DVec2, { 2 * ALONG + 1 }>;

impl DrawContext<'_> {
    /// For a pose with its `hips` there, in model space.
    pub(super) fn bed(&self, hips: DVec3) -> Bed {
        let (ahead, left) = (self.facing.turn(DVec2::Y), self.facing.turn(DVec2::X));
        let outline = &self.posture.outline;
        let along = self.profile(ahead, [outline.reach(ahead), outline.reach(-ahead)], ALONG);
        let across = self.profile(left, [HALF_WIDTH * self.def.scale; 2], ACROSS);
        let slope_of = |profile: &Profile, way: DVec2| {
            let slope = slope_through(profile).unwrap_or(self.floor_gradient().dot(way));
            slope.clamp(-STEEPEST, STEEPEST)
        };
        let (rise, roll) = (slope_of(&along, ahead), slope_of(&across, left));
        // It rests on what stands highest.
        let middle = along.iter().map(|point| point.y - rise * point.x).reduce(f64::max);
        // On a crest no plane fits, and one that cleared both ends would leave it in mid-air.
        let highest = self.body.settings().step_height + STEEPEST * HALF_WIDTH * self.def.scale;
        Bed {
            height: middle.unwrap_or(0.0).min(highest) + hips.xz().dot(DVec2::new(roll, rise)),
            tilt: DVec2::new(-libm::atan(rise), libm::atan(roll)).as_vec2(),
        }
    }

    /// So many metres along a unit vector and against it, as far as steps and slopes lead.
    fn profile(&self, way: DVec2, reaches: [f64; 2], points: usize) -> Profile {
        let mut profile = Profile::new();
        let step = self.body.settings().step_height;
        let half = self.body.core().size().x / 2.0;
        let middle = self.floor_near(DVec2::ZERO, 0.0, step + STEEPEST * half);
        profile.extend(middle.map(|height| DVec2::Y * height));
        for (reach, sign) in reaches.into_iter().zip([1.0, -1.0]) {
            let (spacing, mut last) = (reach / points as f64, middle.unwrap_or(0.0));
            for point in 1..=points {
                let distance = sign * spacing * point as f64;
                match self.floor_near(way * distance, last, step.max(STEEPEST * spacing)) {
                    Some(height) => {
                        profile.push(DVec2::new(distance, height));
                        last = height;
                    }
                    // Under the core, its middle may be over a crack.
                    None if distance.abs() < half => {}
                    None => break,
                }
            }
        }
        profile
    }

    /// The height of the floor at an offset, within so many metres of another.
    fn floor_near(&self, offset: DVec2, height: f64, within: f64) -> Option<f64> {
        // Any higher, it might feel the top of its roof.
        let above = within.min(0.9 * self.body.core().size().y);
        let top = self.body.position() + flat(offset).with_y(height + above);
        let sole = top.y - above / 2.0;
        let (drop, normal) = self.scenery.cast_down(top, above + within, sole, |_, it| it)?;
        let is_floor = drop > 0.0 && self.body.motor.is_walkable(normal);
        is_floor.then_some(height + above - drop + SKIN)
    }
}

/// Of the line that fits best.
fn slope_through(points: &[DVec2]) -> Option<f64> {
    let mean = points.iter().sum::<DVec2>() / points.len() as f64;
    let moments: DVec2 = points.iter().map(|&point| (point - mean) * (point.x - mean.x)).sum();
    let slope = (moments.x > 1e-9).then(|| moments.y / moments.x)?;
    Some(if slope.abs() < 1e-6 { 0.0 } else { slope })
}
