//! The way over an edge, which a mantle, a vault, a pull-up and a ladder share: to the wall, up, and on.

mod plan;

use super::measures::{ease, flat, left_of, pace, scale};
use crate::body::{Effector, ModePose, Stance, Step};
use crate::glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

pub use plan::{Attempt, Plan};

/// Seconds: to the wall; up, and more for each metre; and on over the edge.
const MANTLE_TIMES: [f64; 4] = [0.15, 0.2, 0.35, 0.35];
const VAULT_TIMES: [f64; 4] = [0.1, 0.1, 0.15, 0.35];
const STEP_TIMES: [f64; 4] = [0.02, 0.05, 0.5, 0.5];
/// Metres from the wall, beyond which it takes longer to get there.
const FAR: f64 = 0.8;
/// Seconds for each metre that it goes aside or down, and the share of its crossing from which it does.
const ASIDE_TIME: f64 = 0.7;
const SETTLES: f64 = 0.7;
/// How many times as quickly a vault may rise, and cross.
const VAULT_HASTE: [f64; 2] = [1.5, 2.5];
/// The height of the edge at a clip's start, and the share of the clip by which the feet are level with it.
const MANTLE_CLIP: (f64, f64) = (2.0, 0.7);
const VAULT_CLIP: (f64, f64) = (1.25, 0.5);
/// Metres from the middle to each hand, and from the edge to the palms.
pub const HANDS: [f64; 2] = [0.24, 0.06];
/// The share of the way up by which its hands have reached the edge, and seconds in which its clip blends in.
const REACH_SHARE: f64 = 0.2;
const BLEND: f64 = 0.28;
/// Metres by which the hands keep off the wall on their way to the edge.
const CLEARANCE: f64 = 0.6;
/// Metres behind its way at which it gives up: something has come in between.
const BLOCKED: f64 = 0.1;

/// Once it has begun, its points are in the frame of what the body holds, and so move with a mover.
#[derive(Clone, Copy)]
pub struct ClimbOver {
    pub start: DVec3,
    /// As high as it goes, and clear of the wall.
    pub corner: DVec3,
    /// It may be lower than the corner, or to its side.
    pub end: DVec3,
    /// Straight ahead of the corner.
    pub edge: DVec3,
    pub seconds: f64,
    pub kind: Climb,
}

/// Each is stored as its number, where 0 is none.
#[derive(Clone, Copy, PartialEq)]
pub enum Climb {
    Mantle = 1,
    Vault = 2,
    /// A mantle whose hands are on the edge from the start.
    PullUp = 3,
    /// Across to a floor that needs no hands.
    StepOff = 4,
    /// A mantle from its end to its start, onto a ladder.
    Descent = -1,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Climbing,
    Arrived,
    Blocked,
}

/// How far it is through each part of its way, from under 0 to over 1.
struct Shares {
    neared: f64,
    risen: f64,
    crossed: f64,
    settled: f64,
    /// Of the first two together, and of its hands' way to the edge.
    run_up: f64,
    reached: f64,
}

impl ClimbOver {
    /// From the first 14 numbers of a move's memory.
    pub fn read(numbers: &[f64; 14]) -> Option<Self> {
        let [points @ .., seconds, kind] = *numbers;
        let kinds = [Climb::Mantle, Climb::Vault, Climb::PullUp, Climb::StepOff, Climb::Descent];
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

    fn points(&self) -> [DVec3; 4] {
        [self.start, self.corner, self.end, self.edge]
    }

    fn moved(self, by: &DAffine3) -> Self {
        let [start, corner, end, edge] = self.points().map(|at| by.transform_point3(at));
        Self { start, corner, end, edge, ..self }
    }

    fn forward(&self) -> DVec2 {
        (self.edge - self.corner).xz().normalize_or(DVec2::Y)
    }

    /// The part of the way from its corner to its end that is straight ahead.
    fn crossing(&self) -> DVec3 {
        (self.end - self.corner).project_onto_normalized(flat(self.forward()))
    }

    /// Moves the body on. Once it is over, the body stands or falls, but for one that has come down.
    pub fn advance(&mut self, step: &mut Step) -> Progress {
        let progress = match step.held_frame() {
            Some(frame) => {
                let mut placed = self.moved(&frame.affine());
                let progress = placed.follow(step);
                self.seconds = placed.seconds;
                progress
            }
            None => Progress::Blocked,
        };
        match (progress, self.kind) {
            (Progress::Climbing, _) | (Progress::Arrived, Climb::Descent) => {}
            (Progress::Arrived, Climb::Vault) => step.set_velocity(flat(step.wish())),
            (Progress::Arrived, _) => {
                step.set_velocity([0.0; 3]);
                step.find_ground(step.core().size().x);
            }
            (Progress::Blocked, _) => {
                step.set_velocity([0.0; 3]);
                step.refuse();
            }
        }
        progress
    }

    /// The same, with its points in the world.
    fn follow(&mut self, step: &mut Step) -> Progress {
        let Self { start, corner, end, kind, .. } = *self;
        let (shares, is_over) = self.pass_time(step);

        // A vault rises as it runs up, and a mantle once it is at the wall.
        let (inward, risen, onward) = if kind == Climb::Vault {
            (shares.run_up, shares.run_up, shares.crossed.clamp(0.0, 1.0))
        } else {
            (ease(shares.neared), shares.risen, ease(shares.crossed))
        };
        let crossing = self.crossing();
        let target = start.lerp(corner, inward).with_y(start.y + (corner - start).y * ease(risen))
            + crossing * onward
            + (end - corner - crossing) * ease(shares.settled);

        let before = step.position();
        if target.y > before.y {
            step.move_by(DVec3::Y * (target - before).y);
        }
        step.move_by((target - before).with_y(0.0));
        if target.y < before.y {
            let sink = |step: &mut Step| step.move_by(DVec3::Y * (target - step.position()).y);
            if sink(step).is_some() && kind == Climb::Descent && step.sink_through() {
                sink(step);
            }
        }
        if step.dt() > 0.0 {
            step.set_velocity((step.position() - before) / step.dt());
        }
        step.set_pose(self.pose(step, &shares));

        if step.position().distance(target) > BLOCKED * scale(step) {
            Progress::Blocked
        } else if is_over {
            Progress::Arrived
        } else {
            Progress::Climbing
        }
    }

    fn pass_time(&mut self, step: &Step) -> (Shares, bool) {
        let Self { start, corner, end, kind, .. } = *self;
        let times = match kind {
            Climb::Vault => VAULT_TIMES,
            Climb::StepOff => STEP_TIMES,
            _ => MANTLE_TIMES,
        };
        let [near, up, per_metre, over] = times.map(|time| time * pace(step));
        let aside = |way: DVec3| ASIDE_TIME * pace(step) * way.length() / scale(step);
        let to_wall = (corner - start).dot(flat(self.forward())) / scale(step);
        let near = if kind == Climb::Vault { near } else { near * (to_wall / FAR).max(1.0) };
        let near = near + aside((corner - start).project_onto_normalized(left_of(self.forward())));
        let up = up + per_metre * (corner.y - start.y).abs() / scale(step);
        let settle = aside(end - corner - self.crossing()).max((1.0 - SETTLES) * over);
        let whole = near + up + SETTLES * over + settle;

        let mut haste = 1.0;
        if kind == Climb::Vault {
            // It keeps the speed that it wishes for, as far as it has the time to rise.
            let (way, seconds, most) = if self.seconds < near + up {
                (corner - start, near + up, VAULT_HASTE[0])
            } else {
                (end - corner, over, VAULT_HASTE[1])
            };
            haste = (step.wish().length() * seconds / way.xz().length().max(1e-9)).clamp(1.0, most);
        }
        self.seconds += step.dt() * haste;
        let time = if kind == Climb::Descent { whole - self.seconds } else { self.seconds };
        let shares = Shares {
            neared: time / near,
            risen: (time - near) / up,
            crossed: (time - near - up) / over,
            settled: (time - near - up - SETTLES * over) / settle,
            run_up: (time / (near + up)).min(1.0),
            reached: match kind {
                Climb::Vault => time / (near + up),
                Climb::Mantle => time / (near + REACH_SHARE * up),
                _ => 1.0,
            },
        };
        (shares, self.seconds >= whole)
    }

    fn pose(&self, step: &Step, shares: &Shares) -> ModePose {
        let (forward, is_vault) = (self.forward(), self.kind == Climb::Vault);
        let plain = |clip| ModePose::clip(clip).blend(BLEND * pace(step)).facing(forward);
        // The clip ends in a crouch, for which a crawlway has no room.
        if step.stance() == Stance::Prone && shares.risen > 0.8 {
            return plain("crawl");
        }
        if self.kind == Climb::StepOff {
            return plain(if step.stance() == Stance::Stand { "walk" } else { "crouch_walk" });
        }
        let grip = ease(shares.reached) * (1.0 - ease(shares.crossed / 0.5));
        let [apart, inward] = HANDS.map(|metres| metres * scale(step));
        // The hands go up the wall before they go over its edge.
        let short = if shares.crossed < 0.0 { 1.0 - grip } else { 0.0 };
        let palms = self.edge + flat(forward * (inward - CLEARANCE * scale(step) * short));
        let side = left_of(forward) * apart;
        // A vault's right hand is free, for the legs to swing under.
        clip_at(step, is_vault, self.edge.y, shares.crossed)
            .facing(forward)
            .hold(Effector::LeftHand, palms + side, grip)
            .hold(Effector::RightHand, palms - side, if is_vault { 0.0 } else { grip })
    }
}

/// The clip keeps time with the height of the `edge`, so one clip serves for ledges of any height.
pub fn clip_at(step: &Step, is_vault: bool, edge: f64, crossed: f64) -> ModePose {
    let (clip, (tallest, level)) =
        if is_vault { ("vault", VAULT_CLIP) } else { ("mantle", MANTLE_CLIP) };
    let below = if crossed > 0.0 { 0.0 } else { edge - step.position().y };
    let left = (below / (tallest * scale(step))).clamp(0.0, 1.0);
    let share = level * (1.0 - left) + (1.0 - level) * crossed.clamp(0.0, 1.0);
    ModePose::clip(clip).at(share.min(0.999)).blend(BLEND * pace(step))
}
