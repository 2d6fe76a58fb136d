//! The question that every move leaves by: is there a floor near here to get onto?

use super::measures::{core_reach, flat, scale};
use crate::body::Step;
use crate::collision::{Aabb, Hit, Owner, SKIN};
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres between the heights at which a wall is felt for its top, and between the places at which
/// a floor is felt for.
const FEELER_STEP: f64 = 0.15;
/// Half the width of what feels for it.
const FEELER: f64 = 0.08;
/// The cosine of the widest angle at which a wall counts as faced.
const FACED: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Ledge {
    /// The position that it was looked for from.
    pub from: DVec3,
    /// Straight ahead of that.
    pub edge: DVec3,
    /// A unit vector into the wall.
    pub forward: DVec2,
    /// Metres from that position to the wall's nearest part.
    pub gap: f64,
    pub top: Hit,
}

/// The lowest top of a wall within `reach` of the core along `way`, from `low` to `high` above its
/// `feet`. The top of a step is none, as that is walked up.
pub fn find(
    step: &Step,
    feet: DVec3,
    way: DVec2,
    reach: f64,
    [low, high]: [f64; 2],
) -> Option<Ledge> {
    let (geometry, core) = (step.geometry(), step.core().translated(feet - step.position()));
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
    let feeler_reach = half * forward.abs().element_sum() + SKIN;
    let heights = (0..=((high - low) / stride) as u32 + 1).map(|n| low + f64::from(n) * stride);
    for height in heights.take(64).map(|height| (feet.y + height).min(roof - SKIN)) {
        let (start, ahead) =
            (feeler(step, feet.with_y(height)), flat(forward * (face + half / 2.0)));
        if let Some(hit) = geometry.sweep(&start, ahead) {
            face = ahead.length() * hit.fraction + feeler_reach;
        } else if let Some((level, top)) =
            floor_under(step, start.center() + ahead, stride + 2.0 * SKIN)
            && (low..=high).contains(&(level - feet.y))
        {
            let edge = (feet + flat(forward * face)).with_y(level);
            let before = edge - flat(forward * (feeler_reach + SKIN));
            let is_step = floor_under(step, before, step.settings().step_height).is_some();
            return (!is_step).then_some(Ledge { from: feet, edge, forward, gap, top });
        }
    }
    None
}

/// The same for a floor that needs no wall under it, such as a landing or a one-way floor: the
/// nearest that is from `near` to `far` along `way`.
pub fn find_floor(
    step: &Step,
    feet: DVec3,
    way: DVec2,
    [near, far]: [f64; 2],
    [low, high]: [f64; 2],
) -> Option<Ledge> {
    let (above, stride) = (feet + DVec3::Y * high, FEELER_STEP * scale(step));
    let wall = step.geometry().sweep(&feeler(step, above), flat(way * far));
    let free = far * wall.map_or(1.0, |wall| wall.fraction);
    let distances = (0..64).map(|n| near + f64::from(n) * stride);
    distances.take_while(|&distance| distance <= free).find_map(|distance| {
        let point = above + flat(way * distance);
        let (level, top) = floor_under(step, point, high - low)?;
        Some(Ledge { from: feet, edge: point.with_y(level), forward: way, gap: 0.0, top })
    })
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
