//! The ways between a ladder and the floors that it serves.

use super::super::climb_over::{Attempt, Climb, ClimbOver, Plan};
use super::super::ledge::{self, Ledge};
use super::super::measures::{core_reach, flat, scale};
use super::LAST_PULL;
use super::rungs::{REACH, Rungs, STAND_OFF};
use crate::body::Step;
use crate::collision::SKIN;
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres that a ladder may end short of the floor that it leads to.
const SHORT: f64 = 1.0;
/// Metres under its top within which a floor is the one that it leads to, whatever else it passes.
const OVERHANG: f64 = 1.3;
/// Metres above a floor that its last rung may be, to be climbed over. It goes round a taller one.
const STEP_OVER: f64 = 0.45;
/// The least and most metres above its feet that a floor at its side may be.
const SIDE_STEP: [f64; 2] = [-0.9, 0.45];
/// Metres over a round limit that a floor may be, and past the rungs at which one is looked for.
const SLACK: f64 = 0.02;
const BEYOND: f64 = 0.1;
/// Heights at which it looks for a higher floor.
const MAX_LOOKS: u32 = 256;

impl Rungs {
    fn sideways(&self) -> [DVec2; 2] {
        let left = self.left.xz().normalize_or_zero();
        [left, -left]
    }

    /// For a climber who is going up: onto the highest floor that the ladder serves, once that is near.
    pub fn way_up(&self, step: &Step, is_at_end: bool) -> Option<Plan> {
        let (feet, scale) = (step.position(), scale(step));
        let high = (LAST_PULL + if is_at_end { SHORT } else { 0.0 } + SLACK) * scale;
        let lowest = (self.top() - OVERHANG * scale).min(self.foot.y + LAST_PULL * scale);
        let heights = [(lowest - feet.y).max(SLACK * scale), high];
        if is_at_end {
            let [left, right] = self.sideways();
            let ways = [self.forward, left, right, -self.forward];
            return ways.into_iter().find_map(|way| self.way_off(step, feet, way, heights));
        }
        let plan = self.way_off(step, feet, self.forward, heights)?;
        let level = plan.climb.end.y;
        (level > self.top() - OVERHANG * scale || !self.serves_above(step, level)).then_some(plan)
    }

    /// For one who presses toward a side: onto a floor there that is about level with its feet.
    pub fn way_aside(&self, step: &Step, way: DVec2) -> Option<Plan> {
        let heights = SIDE_STEP.map(|metres| metres * scale(step));
        let mut plan = self.way_off(step, step.position(), way, heights)?;
        plan.climb.kind = Climb::StepOff;
        Some(plan)
    }

    /// For one who stands on a floor that it serves: backward over the edge, in the stance that it has.
    pub fn way_down(&self, step: &Step) -> Option<Plan> {
        let end = step.position();
        let start = self.place(step, end.y - LAST_PULL * scale(step));
        let corner = start.with_y(end.y);
        let to_face = (self.at(end.y) - corner).dot(flat(self.forward)) + self.thickness();
        let edge = corner + flat(self.forward * to_face);
        let climb = ClimbOver { start, corner, end, edge, seconds: 0.0, kind: Climb::Descent };
        let plan = Plan { climb, stance: step.stance(), owner: self.piece.owner() };
        let goes_down = self.foot.y <= start.y + step.core().size().y / 2.0;
        (goes_down && plan.is_clear(step)).then(|| self.clear_of_rungs(step, plan))
    }

    /// Whether a climber could go on from the floor at this `level` to a higher one.
    fn serves_above(&self, step: &Step, level: f64) -> bool {
        let (pull, [left, right]) = (LAST_PULL * scale(step), self.sideways());
        let mut below = step.position();
        for look in 0..MAX_LOOKS {
            let feet = self.place(step, level + pull * (f64::from(look) + 0.5));
            let core = step.core().translated(below - step.position());
            if feet.y > self.top() || step.geometry().sweep(&core, feet - below).is_some() {
                break;
            }
            let leads_off = |way| self.way_off(step, feet, way, [0.0, pull]).is_some();
            if [self.forward, left, right].into_iter().any(leads_off) {
                return true;
            }
            below = feet;
        }
        false
    }

    /// For a climber at `feet`: onto a floor along `way`, within these heights above them.
    fn way_off(&self, step: &Step, feet: DVec3, way: DVec2, heights: [f64; 2]) -> Option<Plan> {
        if heights[0] >= heights[1] {
            return None;
        }
        let (scale, is_ahead) = (scale(step), way == self.forward);
        let reach = (REACH + STAND_OFF) * scale;
        let to_rungs = |height: f64| (self.at(height) - feet).dot(flat(way)).max(0.0);
        let onto = |mut ledge: Ledge| {
            if is_ahead {
                // It comes no nearer to the rungs than it would to a wall.
                ledge.gap = ledge.gap.min(to_rungs(feet.y));
            }
            let plan = Plan::onto(step, &ledge, Attempt::Mantle)?;
            Some(if is_ahead { self.clear_of_rungs(step, plan) } else { plan })
        };
        let floor_from = |near: f64| {
            let far = near + core_reach(step, way) + reach / 2.0;
            ledge::find_floor(step, feet, way, [near, far], heights).and_then(onto)
        };
        // The last is a one-way floor that the ladder goes up through, beside a wall.
        (ledge::find(step, feet, way, reach, heights).and_then(onto))
            .or_else(|| floor_from(to_rungs(feet.y + heights[1]) + BEYOND * scale))
            .or_else(|| floor_from(SLACK * scale))
    }

    /// The same climb over the last rung or round a side, if it would go through the ladder and there
    /// is room for that.
    fn clear_of_rungs(&self, step: &Step, plan: Plan) -> Plan {
        let (ClimbOver { corner, end, edge, .. }, forward) = (plan.climb, flat(self.forward));
        let last_rung = self.foot + self.up * self.nearest_rung(step, self.length);
        let above = last_rung.y - corner.y;
        if above < SLACK * scale(step) || (end - self.at(end.y)).dot(forward) < 0.0 {
            return plan;
        }
        let with = |corner, edge| Plan { climb: ClimbOver { corner, edge, ..plan.climb }, ..plan };
        let rung = (corner + forward * (last_rung - corner).dot(forward)).with_y(last_rung.y);
        let over = with(corner.with_y(last_rung.y + 2.0 * SKIN), rung);
        if above < STEP_OVER * scale(step) && over.is_clear(step) {
            return over;
        }
        for (way, side) in self.sideways().into_iter().zip(self.sides) {
            let shift = flat(way * (side + core_reach(step, way)));
            let round = with(corner + shift, edge + shift);
            if side < STAND_OFF * 2.0 * scale(step) && round.is_clear(step) {
                return round;
            }
        }
        plan
    }
}
