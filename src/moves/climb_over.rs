//! The way over an edge, which a mantle, a vault and the top of a ladder share: to the wall, up, and on.

use std::f64::consts::SQRT_2;

use super::ledge::{Ledge, floor_under};
use super::measures::{core_reach, ease, flat, left_of, pace, scale};
use crate::body::{Effector, ModePose, Stance, Step};
use crate::collision::{Owner, SKIN};
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Seconds: to the wall; up, and more for each metre; and on over the edge.
const MANTLE_TIMES: [f64; 4] = [0.15, 0.2, 0.35, 0.35];
const VAULT_TIMES: [f64; 4] = [0.1, 0.1, 0.15, 0.35];
/// How many times as quickly a vault may rise, and cross.
const VAULT_HASTE: [f64; 2] = [1.5, 2.5];
/// The height of the edge at a clip's start, and the share of the clip by which the feet are level with it.
const MANTLE_CLIP: (f64, f64) = (2.0, 0.7);
const VAULT_CLIP: (f64, f64) = (1.25, 0.5);
/// Metres from the middle to each hand, and from the edge to the palms.
const HANDS: [f64; 2] = [0.24, 0.06];
/// The share of the way up by which its hands have reached the edge, and seconds in which its clip blends in.
const REACH_SHARE: f64 = 0.2;
const BLEND: f64 = 0.28;
/// Metres by which the hands keep off the wall on their way to the edge.
const CLEARANCE: f64 = 0.6;
/// Metres behind its way at which it gives up: something has come in between.
const BLOCKED: f64 = 0.1;
/// The thickest obstacle that is vaulted, and how far the ground must drop behind it.
const VAULT_DEPTH: f64 = 0.7;
const VAULT_DROP: f64 = 0.35;

/// Its points are in the frame of what the body holds, so that they move with a mover.
#[derive(Clone, Copy)]
pub struct ClimbOver {
    pub start: DVec3,
    /// Level with the top, and clear of the wall.
    pub corner: DVec3,
    pub end: DVec3,
    pub edge: DVec3,
    pub seconds: f64,
    pub kind: Climb,
}

/// Each is stored as its number, where 0 is none.
#[derive(Clone, Copy, PartialEq)]
pub enum Climb {
    Mantle = 1,
    Vault = 2,
    /// A mantle from its end to its start, onto a ladder.
    Descent = -1,
}

/// What a body may do at a ledge.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    Mantle,
    Vault,
    Either,
}

pub enum Progress {
    Climbing,
    Arrived,
    Blocked,
}

impl ClimbOver {
    /// Takes the tallest stance that fits all the way. `None` if none does.
    pub fn begin(step: &mut Step, ledge: &Ledge, attempt: Attempt) -> Option<Self> {
        let beyond = if attempt == Attempt::Mantle { None } else { far_side(step, ledge) };
        let settings = *step.settings();
        for stance in [Stance::Stand, Stance::Crouch, Stance::Prone] {
            if !settings.has_stance(stance) {
                continue;
            }
            let vault = beyond.and_then(|depth| plan(step, ledge, stance, Some(depth)));
            let mantle =
                || if attempt == Attempt::Vault { None } else { plan(step, ledge, stance, None) };
            if let Some(climb) = vault.or_else(mantle) {
                return if step.set_stance(stance) {
                    climb.held(step, ledge.top.owner)
                } else {
                    None
                };
            }
        }
        None
    }

    /// Takes hold, and takes its points from the world into the frame of what it holds.
    pub fn held(self, step: &mut Step, owner: Owner) -> Option<Self> {
        step.hold(owner);
        let to_own = step.held_frame()?.affine().inverse();
        let [start, corner, end, edge] = self.points().map(|at| to_own.transform_point3(at));
        Some(Self { start, corner, end, edge, ..self })
    }

    fn points(&self) -> [DVec3; 4] {
        [self.start, self.corner, self.end, self.edge]
    }

    /// From the first 14 numbers of a move's memory.
    pub fn read(numbers: &[f64; 14]) -> Option<Self> {
        let [points @ .., seconds, kind] = *numbers;
        let kinds = [Climb::Mantle, Climb::Vault, Climb::Descent];
        let kind = kinds.into_iter().find(|&it| f64::from(it as i8) == kind)?;
        let [start, corner, end, edge] = [0, 3, 6, 9].map(|at| DVec3::from_slice(&points[at..]));
        Some(Self { start, corner, end, edge, seconds, kind })
    }

    pub fn write(climb: Option<Self>, numbers: &mut [f64; 14]) {
        let Some(climb) = climb else { return numbers.fill(0.0) };
        let [points @ .., seconds, kind] = numbers;
        points.copy_from_slice(climb.points().map(|at| at.to_array()).as_flattened());
        (*seconds, *kind) = (climb.seconds, f64::from(climb.kind as i8));
    }

    pub fn advance(&mut self, step: &mut Step) -> Progress {
        let Some(frame) = step.held_frame() else { return Progress::Blocked };
        let (is_vault, is_down) = (self.kind == Climb::Vault, self.kind == Climb::Descent);
        let [start, corner, end, edge] =
            self.points().map(|at| frame.affine().transform_point3(at));
        let [near, up, per_metre, over] =
            if is_vault { VAULT_TIMES } else { MANTLE_TIMES }.map(|time| time * pace(step));
        let up = up + per_metre * (corner.y - start.y).abs() / scale(step);
        let mut haste = 1.0;
        if is_vault {
            // It keeps the speed that it wishes for, as far as it has the time to rise.
            let (way, seconds, most) = if self.seconds < near + up {
                (corner - start, near + up, VAULT_HASTE[0])
            } else {
                (end - corner, over, VAULT_HASTE[1])
            };
            haste = (step.wish().length() * seconds / way.xz().length().max(1e-9)).clamp(1.0, most);
        }
        self.seconds += step.dt() * haste;
        let whole = near + up + over;
        let time = if is_down { whole - self.seconds } else { self.seconds };
        let [neared, risen, crossed] = [time / near, (time - near) / up, (time - near - up) / over];

        // A vault rises as it runs up, and a mantle once it is at the wall.
        let run_up = (time / (near + up)).min(1.0);
        let (inward, risen, onward) = if is_vault {
            (run_up, run_up, crossed.clamp(0.0, 1.0))
        } else {
            (ease(neared), risen, ease(crossed))
        };
        let target = start.lerp(corner, inward) + (end - corner) * onward;
        let target = target.with_y(start.y + (corner.y - start.y) * ease(risen));
        let before = step.position();
        let mut legs = [DVec3::Y * (target - before).y, (target - before).with_y(0.0)];
        legs.rotate_left(usize::from(is_down));
        for leg in legs {
            step.move_by(leg);
        }
        if step.dt() > 0.0 {
            step.set_velocity((step.position() - before) / step.dt());
        }

        let forward = (end - corner).xz().normalize_or(DVec2::Y);
        let reached = ease(time / (near + if is_vault { up } else { REACH_SHARE * up }));
        let grip = if is_down { 1.0 } else { reached } * (1.0 - ease(crossed / 0.5));
        step.set_pose(self.pose(step, edge, forward, crossed, grip));
        if step.position().distance(target) > BLOCKED * scale(step) {
            Progress::Blocked
        } else if self.seconds >= whole {
            Progress::Arrived
        } else {
            Progress::Climbing
        }
    }

    /// The clip keeps time with the height of the edge, so one clip serves for ledges of any height.
    fn pose(&self, step: &Step, edge: DVec3, forward: DVec2, crossed: f64, grip: f64) -> ModePose {
        let is_vault = self.kind == Climb::Vault;
        let (clip, (tallest, level)) =
            if is_vault { ("vault", VAULT_CLIP) } else { ("mantle", MANTLE_CLIP) };
        let left = ((edge.y - step.position().y) / (tallest * scale(step))).clamp(0.0, 1.0);
        let share = level * (1.0 - left) + (1.0 - level) * crossed.clamp(0.0, 1.0);
        let [apart, inward] = HANDS.map(|metres| metres * scale(step));
        let (palms, side) = (edge + flat(forward * inward), left_of(forward) * apart);
        // The hands go up the wall before they go over its edge.
        let short = if crossed < 0.0 { 1.0 - grip } else { 0.0 };
        let palms = palms - flat(forward) * (CLEARANCE * scale(step) * short);
        // A vault's right hand is free, for the legs to swing under.
        ModePose::clip(clip)
            .at(share.min(0.999))
            .blend(BLEND * pace(step))
            .facing(forward)
            .hold(Effector::LeftHand, palms + side, grip)
            .hold(Effector::RightHand, palms - side, if is_vault { 0.0 } else { grip })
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

/// The way onto a ledge or, for a vault, over one that is so deep. It is in the world's frame.
fn plan(step: &Step, ledge: &Ledge, stance: Stance, vault: Option<f64>) -> Option<ClimbOver> {
    let (core, start, forward) =
        (step.settings().core(stance), step.position(), flat(ledge.forward));
    let free = |from: DVec3, motion: DVec3| {
        step.geometry().sweep(&core.at(from), motion).map_or(1.0, |hit| hit.fraction)
    };
    let reach = core_reach(step, ledge.forward) * core.width / step.core().size().x;
    let approach = forward * (ledge.gap - reach - 2.0 * SKIN).max(0.0);
    let foot = start + approach * free(start, approach);
    // On a slope, the core rests on its uphill corner.
    let lift = SQRT_2 * core.width * ledge.top.normal.xz().length() / ledge.top.normal.y;
    let corner = foot.with_y(ledge.edge.y + lift + 2.0 * SKIN);
    if step.geometry().overlaps(&core.at(start)) || free(foot, corner - foot) < 1.0 {
        return None;
    }
    let to_edge = (ledge.edge - corner).dot(forward);
    let onward = forward * (to_edge + vault.map_or(0.0, |depth| depth + 2.0 * SKIN) + reach);
    let share = free(corner, onward);
    let end = corner + onward * share;
    let has_room = match vault {
        Some(_) => share == 1.0 && free(start, DVec3::Y * (corner - start).y) == 1.0,
        // Its middle must get well past the edge.
        None => (end - ledge.edge).dot(forward) > 0.4 * reach,
    };
    let kind = if vault.is_some() { Climb::Vault } else { Climb::Mantle };
    has_room.then_some(ClimbOver { start, corner, end, edge: ledge.edge, seconds: 0.0, kind })
}
