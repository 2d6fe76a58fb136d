//! Mantling and vaulting.

use super::climb_over::{Attempt, ClimbOver, Plan, Progress};
use super::ledge;
use super::measures::{flat, is_in_air, pace, scale, scale_of};
use crate::body::{Memory, Mode, Name, Offers, Step};
use crate::collision::{Aabb, ZoneKind};
use crate::glam::{DVec2, DVec3};

/// Metres from the core at which a ledge is within reach.
const REACH: f64 = 0.6;
/// Seconds of its run within which one that it can vault is, so that it need not slow down to rise.
const RUN_UP: f64 = 0.3;
/// Metres over a round limit that a ledge may be, since feet rest a little above their floor.
const SLACK: f64 = 0.02;
/// Seconds between two, in which it comes upright; and after one that was blocked, as the next would be.
const REST: f64 = 0.2;
const BALK: f64 = 0.6;
/// How much higher above its feet a swimmer reaches: they are far under the surface.
const SWIMMER_BONUS: f64 = 0.4;

/// The mode `mantle`: it climbs onto a ledge, or vaults over one that is low and thin.
///
/// It begins when jump is pressed before a ledge or, in the air or the water, when the body presses
/// toward one. A stair or a kerb is no ledge. It ends in the tallest stance that fits on top, and is refused if none does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mantle {
    /// The lowest ledge that it mantles from the ground, in metres; it jumps onto the rest. Default: 0.5.
    pub min_height: f64,
    /// The highest above its feet, in metres. Default: 2.
    pub max_height: f64,
    /// The highest that it vaults, in metres. Default: 1.25.
    pub vault_height: f64,
    /// Whether it mantles only out of water. Default: no.
    pub only_from_water: bool,
}

impl Default for Mantle {
    fn default() -> Self {
        Self { min_height: 0.5, max_height: 2.0, vault_height: 1.25, only_from_water: false }
    }
}

impl Mantle {
    /// The least and greatest height of a ledge that it would take now, in metres.
    fn heights(&self, step: &Step) -> Option<[f64; 2]> {
        let is_pressing = step.wish() != DVec2::ZERO;
        let (lowest, highest) = (self.min_height * scale(step), self.max_height * scale(step));
        if step.mode() == "swim" {
            let is_diving = step.core().size().y < step.settings().core(step.stance()).height;
            let is_asked = (is_pressing || step.is_jump_pressed()) && !is_diving;
            // It swims up over what is lower.
            is_asked.then_some([step.settings().step_height, highest + SWIMMER_BONUS * scale(step)])
        } else if self.only_from_water {
            None
        } else if is_in_air(step) && (is_pressing || step.is_jump_pressed()) {
            // What the rest of its jump will clear needs no hands.
            let rise =
                step.velocity().y.max(0.0) * step.velocity().y / (2.0 * step.gravity()).max(1e-9);
            Some([rise.max(SLACK), highest])
        } else {
            (step.mode() == Name::WALK && step.is_jump_pressed()).then_some([lowest, highest])
        }
    }
}

impl Mode for Mantle {
    fn name(&self) -> &str {
        "mantle"
    }

    fn try_begin(&self, memory: &mut Memory, step: &mut Step) -> bool {
        let [climb_state @ .., rest] = memory.numbers::<15>();
        *rest = (*rest - step.dt()).max(0.0);
        let Some([low, high]) = self.heights(step).filter(|_| *rest == 0.0) else { return false };
        let reach = REACH * scale(step) + step.limb_push();
        let run_up =
            RUN_UP * pace(step) * step.velocity().dot(flat(step.wish().normalize_or_zero()));
        let (feet, heights) = (step.position(), [low, high + SLACK]);
        let find = |reach| ledge::find(step, feet, step.heading(), reach, heights);
        let near = find(reach);
        let is_near = near.is_some();
        let Some(ledge) = near.or_else(|| if run_up > reach { find(run_up) } else { None }) else {
            return false;
        };

        let height = ledge.edge.y - step.position().y;
        let may_vault =
            step.wish() != DVec2::ZERO && height <= self.vault_height * scale(step) + SLACK;
        let attempt = match (is_near, may_vault) {
            (true, true) => Attempt::Either,
            (true, false) => Attempt::Mantle,
            (false, true) => Attempt::Vault,
            (false, false) => return false,
        };
        let climb = Plan::onto(step, &ledge, attempt).and_then(|plan| plan.begin(step));
        ClimbOver::write(climb, climb_state);
        if climb.is_some() {
            *rest = REST * pace(step);
            step.take_jump();
        } else if is_near {
            step.refuse();
        }
        climb.is_some()
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        let Some(mut climb) = ClimbOver::read(memory.numbers()) else { return step.end_mode() };
        let progress = climb.advance(step);
        ClimbOver::write(Some(climb), memory.numbers());
        if progress == Progress::Blocked {
            let [.., rest] = memory.numbers::<15>();
            *rest = BALK * pace(step);
        }
        if progress != Progress::Climbing {
            step.end_mode();
        }
    }

    fn offer(&self, offers: &mut Offers) {
        let (feet, scale) = (offers.position(), scale_of(offers.settings()));
        let mut is_wet = false;
        offers.geometry().zones(&Aabb::new(feet, feet + DVec3::Y * scale), &mut |zone| {
            is_wet |= zone.kind() == ZoneKind::Water;
        });
        if is_wet {
            offers.reach_up((self.max_height + SWIMMER_BONUS) * scale + SLACK);
        } else if !self.only_from_water {
            offers.reach_up(self.max_height * scale + SLACK);
        }
    }
}
