//! Finds the top of what is ahead.

use super::measures::{core_reach, flat, scale};
use crate::body::Step;
use crate::collision::{Aabb, Hit, Owner, SKIN};
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres between the heights at which a wall is felt for its top.
const FEELER_STEP: f64 = 0.15;
/// Half the width of what feels for it.
const FEELER: f64 = 0.08;
/// The cosine of the widest angle at which a wall counts as faced.
const FACED: f64 = 0.5;

pub struct Ledge {
    /// Straight ahead of the body.
    pub edge: DVec3,
    /// A unit vector into the wall.
    pub forward: DVec2,
    /// Metres from the body's position to the wall's nearest part.
    pub gap: f64,
    pub top: Hit,
}

/// The lowest ledge within `reach` of the core along `way`, from `low` to `high` above the feet.
pub fn find(step: &Step, way: DVec2, reach: f64, [low, high]: [f64; 2]) -> Option<Ledge> {
    let (geometry, core, feet) = (step.geometry(), step.core(), step.position());
    let stride = FEELER_STEP * scale(step);
    let above = (high + stride - core.size().y).max(0.0);
    let free = geometry.sweep(&core, DVec3::Y * above).map_or(1.0, |roof| roof.fraction);
    let roof = core.max.y + above * free;
    let column = Aabb::new(core.min.with_y(feet.y + low), core.max.with_y(roof.min(feet.y + high)));
    let wall = geometry.sweep(&column, flat(way * reach)).filter(|_| column.size().y >= 0.0)?;
    let forward = -wall.normal.xz().try_normalize()?;
    if step.is_walkable(wall.normal) || forward.dot(way) < FACED {
        return None;
    }
    let gap = wall.fraction * reach * way.dot(forward) + core_reach(step, forward) + SKIN;

    // It follows the face up, which may lean back, until it gets past that.
    let (mut face, half) = (gap, FEELER * scale(step));
    let heights = (0..=((high - low) / stride) as u32 + 1).map(|n| low + f64::from(n) * stride);
    for height in heights.take(64).map(|height| (feet.y + height).min(roof - SKIN)) {
        let (start, ahead) =
            (feeler(step, feet.with_y(height)), flat(forward * (face + half / 2.0)));
        if let Some(hit) = geometry.sweep(&start, ahead) {
            face = ahead.length() * hit.fraction + half * forward.abs().element_sum() + SKIN;
        } else if let Some((level, top)) =
            floor_under(step, start.center() + ahead, stride + 2.0 * SKIN)
            && (low..=high).contains(&(level - feet.y))
        {
            return Some(Ledge {
                edge: (feet + flat(forward * face)).with_y(level),
                forward,
                gap,
                top,
            });
        }
    }
    None
}

fn feeler(step: &Step, center: DVec3) -> Aabb {
    Aabb::around(center, flat(DVec2::splat(FEELER * scale(step))))
}

/// The height of the floor within `depth` under a point. Nobody's head is one.
pub fn floor_under(step: &Step, point: DVec3, depth: f64) -> Option<(f64, Hit)> {
    let hit = step.geometry().sweep(&feeler(step, point), DVec3::NEG_Y * depth)?;
    let is_floor = step.is_walkable(hit.normal) && !matches!(hit.owner, Owner::Character(_));
    is_floor.then_some((point.y - depth * hit.fraction - SKIN, hit))
}
