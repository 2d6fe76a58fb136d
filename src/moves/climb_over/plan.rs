//! Finds a way onto a ledge, in the tallest stance that fits.

use std::f64::consts::SQRT_2;

use super::super::ledge::{Ledge, floor_under};
use super::super::measures::{core_reach, flat, scale};
use super::{Climb, ClimbOver};
use crate::body::{Stance, Step};
use crate::collision::{Owner, SKIN};
use crate::glam::{DVec3, Vec3Swizzles};

/// The thickest obstacle that is vaulted, and how far the ground must drop behind it.
const VAULT_DEPTH: f64 = 0.7;
const VAULT_DROP: f64 = 0.35;

/// What a body may do at a ledge.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    Mantle,
    Vault,
    Either,
}

/// A climb in the world's frame, which has not begun.
#[derive(Clone, Copy)]
pub struct Plan {
    pub climb: ClimbOver,
    pub stance: Stance,
    /// What it will hold.
    pub owner: Owner,
}

impl Plan {
    /// `None` if no stance fits all the way.
    pub fn onto(step: &Step, ledge: &Ledge, attempt: Attempt) -> Option<Self> {
        let beyond = if attempt == Attempt::Mantle { None } else { far_side(step, ledge) };
        for stance in [Stance::Stand, Stance::Crouch, Stance::Prone] {
            if !step.settings().has_stance(stance) {
                continue;
            }
            let vault = beyond.and_then(|depth| way(step, ledge, stance, Some(depth)));
            let mantle =
                || if attempt == Attempt::Vault { None } else { way(step, ledge, stance, None) };
            if let Some(climb) = vault.or_else(mantle) {
                return Some(Self { climb, stance, owner: ledge.top.owner });
            }
        }
        None
    }

    /// Whether nothing is on its way.
    pub fn is_clear(&self, step: &Step) -> bool {
        let ClimbOver { start, corner, end, .. } = self.climb;
        let (core, foot) = (step.settings().core(self.stance), corner.with_y(start.y));
        let crossed = corner + self.climb.crossing();
        // Each leg is tried upward, which no one-way floor stops.
        let legs = [(start, foot), (foot, corner), (corner, crossed), (end, crossed)];
        !step.geometry().overlaps(&core.at(start))
            && legs.iter().all(|&(from, to)| {
                let hit = step.geometry().sweep(&core.at(from), to - from);
                hit.is_none_or(|hit| (1.0 - hit.fraction) * from.distance(to) < SKIN)
            })
    }

    /// Takes its stance and its hold, and returns the climb in the frame of what it holds.
    pub fn begin(self, step: &mut Step) -> Option<ClimbOver> {
        if !step.set_stance(self.stance) {
            return None;
        }
        step.hold(self.owner);
        Some(self.climb.moved(&step.held_frame()?.affine().inverse()))
    }
}

/// Metres from the edge to where the top has ended, if that is near.
fn far_side(step: &Step, ledge: &Ledge) -> Option<f64> {
    let scale = scale(step);
    let mut depths = (1..=8).map(|eighth| f64::from(eighth) / 8.0 * (VAULT_DEPTH + 0.1) * scale);
    depths.find(|&depth| {
        let point = ledge.edge + flat(ledge.forward * depth) + DVec3::Y * (0.1 * scale);
        floor_under(step, point, (0.1 + VAULT_DROP) * scale).is_none()
    })
}

/// The way onto a ledge or, for a vault, over one that is so deep.
fn way(step: &Step, ledge: &Ledge, stance: Stance, vault: Option<f64>) -> Option<ClimbOver> {
    let (core, start, forward) = (step.settings().core(stance), ledge.from, flat(ledge.forward));
    let free = |from: DVec3, motion: DVec3| {
        step.geometry().sweep(&core.at(from), motion).map_or(1.0, |hit| hit.fraction)
    };
    let reach = core_reach(step, ledge.forward) * core.width / step.core().size().x;
    let approach = forward * (ledge.gap - reach - 2.0 * SKIN).max(0.0);
    let foot = start + approach * free(start, approach);
    // On a slope, the core rests on its uphill corner.
    let lift = SQRT_2 * core.width * ledge.top.normal.xz().length() / ledge.top.normal.y;
    let level = ledge.edge.y + lift + 2.0 * SKIN;
    let corner = foot.with_y(level.max(start.y));
    if step.geometry().overlaps(&core.at(start)) || free(foot, corner - foot) < 1.0 {
        return None;
    }
    let to_edge = (ledge.edge - corner).dot(forward);
    let onward = forward * (to_edge + vault.map_or(0.0, |depth| depth + 2.0 * SKIN) + reach);
    let share = free(corner, onward);
    let (crossed, drop) = (corner + onward * share, DVec3::Y * (level - corner.y));
    // A mantle comes down onto a top that slopes, from the height that cleared it.
    let to_slope = drop - DVec3::Y * (2.0 * lift);
    let drop = if vault.is_none() && free(crossed, to_slope) < 1.0 { to_slope } else { drop };
    let end = crossed + drop * free(crossed, drop);
    let has_room = match vault {
        Some(_) => share == 1.0 && free(start, DVec3::Y * (corner - start).y) == 1.0,
        // Its middle must get well past the edge.
        None => (end - ledge.edge).dot(forward) > 0.4 * reach,
    };
    let kind = if vault.is_some() { Climb::Vault } else { Climb::Mantle };
    has_room.then_some(ClimbOver { start, corner, end, edge: ledge.edge, seconds: 0.0, kind })
}
