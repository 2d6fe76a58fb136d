//! Hanging from a ledge, and going along it.

use super::climb_over::{Attempt, Climb, ClimbOver, HANDS, Plan, Progress, clip_at};
use super::ladder::{COOLDOWN, PUSH_OFF};
use super::ledge::{self, Ledge};
use super::measures::{core_reach, ease, flat, is_in_air, left_of, pace, scale, scale_of};
use crate::body::{Effector, Memory, Mode, ModePose, Offers, Stance, Step};
use crate::collision::{Owner, SKIN};
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres from the core at which a ledge is within reach.
const REACH: f64 = 0.35;
/// Metres under and over its hands at which it catches one; and either way, at which it keeps hold.
const CATCH: [f64; 2] = [0.3, 0.1];
const KEEP: f64 = 0.6;
/// How it comes to its place: the share of the way in a second, the most m/s, and m/s².
const SPRING: f64 = 12.0;
const FASTEST: f64 = 4.0;
const BRAKING: f64 = 50.0;
/// Metres that it goes along the edge in one cycle of its hands.
const STRIDE: f64 = 0.4;
/// Seconds round a corner.
const CORNER_TIME: f64 = 0.8;
/// Cosines: a wish that is this near to a way is that way. The first is for toward the wall.
const TOWARD: f64 = 0.7;
const SAME: f64 = 0.9;

/// The mode `ledge_hang`: in the air, it catches a ledge at arm's length that it presses toward.
///
/// Sideways goes along the edge, and round its corners. Jump, or a new press toward the wall, pulls
/// up; jump with a press away kicks off; and crouch or a drop lets go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LedgeHang {
    /// The fastest that it goes along the edge, in m/s. Default: 0.8.
    pub speed: f64,
    /// From the edge down to its feet, in metres. Default: 1.95.
    pub depth: f64,
}

impl Default for LedgeHang {
    fn default() -> Self {
        Self { speed: 0.8, depth: 1.95 }
    }
}

/// What it remembers while it hangs, in place of a [`ClimbOver`]. Vectors are along X and Z.
#[derive(Clone, Copy, Default)]
struct Hanging {
    /// Into the wall.
    forward: DVec2,
    corner: Option<Corner>,
    /// The wish that took it round the last corner, and the side that this stands for: 1 is left.
    kept_wish: DVec2,
    kept_side: f64,
    /// It has not wished toward the wall all the time since it caught hold.
    may_pull_up: bool,
}

#[derive(Clone, Copy)]
struct Corner {
    /// Into the next wall.
    forward: DVec2,
    /// Metres that it goes along the first wall, and then along the next.
    legs: [f64; 2],
    /// From 0 to 1.
    share: f64,
}

impl Hanging {
    fn read(numbers: &[f64; 14]) -> Self {
        let [x, z, next_x, next_z, first, second, share, wish_x, wish_z, kept_side, may, ..] =
            *numbers;
        let next = DVec2::new(next_x, next_z).try_normalize();
        Self {
            forward: DVec2::new(x, z).normalize_or(DVec2::Y),
            corner: next.map(|forward| Corner { forward, legs: [first, second], share }),
            kept_wish: DVec2::new(wish_x, wish_z),
            kept_side,
            may_pull_up: may == 1.0,
        }
    }

    fn write(self, numbers: &mut [f64; 14]) {
        let Self { forward, kept_wish: wish, kept_side, may_pull_up, .. } = self;
        let (next, [first, second], share) =
            self.corner.map(|it| (it.forward, it.legs, it.share)).unwrap_or_default();
        let (sides, may) = ([wish.x, wish.y, kept_side], f64::from(may_pull_up));
        numbers.fill(0.0);
        numbers[..7].copy_from_slice(&[forward.x, forward.y, next.x, next.y, first, second, share]);
        numbers[7..10].copy_from_slice(&sides);
        numbers[10] = may;
    }
}

impl Mode for LedgeHang {
    fn name(&self) -> &str {
        "ledge_hang"
    }

    fn try_begin(&self, memory: &mut Memory, step: &mut Step) -> bool {
        let [state @ .., cooldown, _] = memory.numbers::<16>();
        *cooldown = (*cooldown - step.dt()).max(0.0);
        let is_upright = step.stance() == Stance::Stand && step.input().stance == Stance::Stand;
        let is_asked = step.wish() != DVec2::ZERO || step.is_jump_pressed();
        if !is_in_air(step) || !is_upright || !is_asked || *cooldown > 0.0 {
            return false;
        }
        let (feet, scale) = (step.position(), scale(step));
        // A fast fall must not pass the edge between two steps.
        let under = CATCH[0] * scale + step.velocity().y.abs() * step.dt();
        let heights = [self.depth * scale - under, (self.depth + CATCH[1]) * scale];
        let reach = REACH * scale + step.limb_push();
        let Some(ledge) = ledge::find(step, feet, step.heading(), reach, heights) else {
            return false;
        };
        let to_place = self.place(step, &ledge) - feet;
        if step.geometry().sweep(&step.core(), to_place.with_x(0.0).with_z(0.0)).is_some() {
            return false;
        }
        step.take_jump();
        step.set_velocity(step.velocity().clamp_length_max(FASTEST * pace(step)));
        Hanging { forward: ledge.forward, ..Hanging::default() }.write(state);
        true
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        let [state @ .., cooldown, travel] = memory.numbers::<16>();
        let holds_on = if let Some(mut climb) = ClimbOver::read(state) {
            let progress = climb.advance(step);
            ClimbOver::write(Some(climb), state);
            progress == Progress::Climbing
        } else {
            self.hang(state, travel, step)
        };
        if !holds_on {
            *cooldown = COOLDOWN;
            step.end_mode();
        }
    }

    fn offer(&self, offers: &mut Offers) {
        offers.reach_up((self.depth + CATCH[1]) * scale_of(offers.settings()));
    }
}

impl LedgeHang {
    /// The ledge that it would hang from at `feet`, facing that way.
    fn ledge_at(&self, step: &Step, feet: DVec3, forward: DVec2) -> Option<Ledge> {
        let (depth, keep) = (self.depth * scale(step), KEEP * scale(step));
        let heights = |off: f64| [depth - off, depth + off];
        let reach = 3.0 * REACH * scale(step);
        // Of a ledge over a sill, it keeps to the one that it has.
        [keep / 4.0, keep]
            .into_iter()
            .find_map(|off| ledge::find(step, feet, forward, reach, heights(off)))
    }

    fn place(&self, step: &Step, ledge: &Ledge) -> DVec3 {
        let nearer = ledge.gap - core_reach(step, ledge.forward) - 2.0 * SKIN;
        (ledge.from + flat(ledge.forward * nearer)).with_y(ledge.edge.y - self.depth * scale(step))
    }

    /// `travel` is the metres that it has gone to its left. Returns whether it holds on.
    fn hang(&self, state: &mut [f64; 14], travel: &mut f64, step: &mut Step) -> bool {
        let (mut hanging, input) = (Hanging::read(state), step.input());
        if (input.stance != Stance::Stand || input.drop) && !input.is_locked {
            step.set_velocity([0.0; 3]);
            return false;
        }
        if let Some(corner) = hanging.corner {
            self.turn(&mut hanging, corner, *travel, step);
            hanging.write(state);
            return true;
        }
        let Some(ledge) = self.ledge_at(step, step.position(), hanging.forward) else {
            return false;
        };
        step.hold(ledge.top.owner);
        hanging.forward = ledge.forward;

        let wish = step.wish().normalize_or_zero();
        if wish.dot(hanging.kept_wish) < SAME {
            hanging.kept_wish = DVec2::ZERO;
        }
        let is_kept = hanging.kept_wish != DVec2::ZERO;
        let toward = if is_kept { 0.0 } else { wish.dot(ledge.forward) };
        let jumps = step.take_jump();
        if jumps && toward < -TOWARD {
            step.set_velocity(flat(-ledge.forward * PUSH_OFF * pace(step)));
            step.jump(step.settings().jump_speed * 0.75);
            return false;
        }
        let pulls_up = jumps || input.vertical > 0.0 || hanging.may_pull_up && toward > TOWARD;
        hanging.may_pull_up |= toward < TOWARD / 2.0;

        let aside = if is_kept {
            hanging.kept_side * step.wish().length()
        } else {
            flat(step.wish()).dot(left_of(ledge.forward))
        };
        let most = if toward.abs() > TOWARD { 0.0 } else { self.speed.abs() * pace(step) };
        let aside = self.shimmy(&mut hanging, &ledge, aside.clamp(-most, most), step);
        let before = step.position();
        let closing = (self.place(step, &ledge) - before) * SPRING.min(1.0 / step.dt());
        let velocity = closing.clamp_length_max(FASTEST * pace(step));
        step.drift(velocity + left_of(ledge.forward) * aside, BRAKING);
        let along = (step.position() - before).project_onto_normalized(left_of(ledge.forward));
        *travel = (*travel + along.dot(left_of(ledge.forward))).rem_euclid(STRIDE * scale(step));
        step.set_pose(pose(step, ledge.edge + along, ledge.forward, *travel, 1.0));
        hanging.write(state);

        if pulls_up {
            let ledge = Ledge { from: step.position(), edge: ledge.edge + along, ..ledge };
            match Plan::onto(step, &ledge, Attempt::Mantle).and_then(|plan| plan.begin(step)) {
                Some(climb) => {
                    ClimbOver::write(Some(ClimbOver { kind: Climb::PullUp, ..climb }), state)
                }
                None => step.refuse(),
            }
        }
        true
    }

    /// Returns the m/s to its left at which it can go, of those that it wishes for. At a corner it
    /// begins to turn that.
    fn shimmy(&self, hanging: &mut Hanging, ledge: &Ledge, aside: f64, step: &Step) -> f64 {
        if aside == 0.0 {
            return 0.0;
        }
        let (feet, forward) = (step.position(), ledge.forward);
        let side = left_of(forward).xz() * aside.signum();
        let lead = HANDS[0] * scale(step);
        let travel = aside.abs() * step.dt() + 2.0 * SKIN;
        let look = travel.max(lead);
        let next = match step.geometry().sweep(&step.core(), flat(side * look)) {
            Some(hit) if hit.fraction * look > travel => return aside,
            Some(hit) if matches!(hit.owner, Owner::Character(_)) => None,
            Some(_) => self.ledge_at(step, feet, side).map(|next| (next.forward, [0.0; 2])),
            None if self.ledge_at(step, feet + flat(side * lead), forward).is_some() => {
                return aside;
            }
            None => self.outer_corner(step, ledge, side),
        };
        if let Some((forward, legs)) = next {
            hanging.corner = Some(Corner { forward, legs, share: 0.0 });
            (hanging.kept_wish, hanging.kept_side) = (step.heading(), aside.signum());
        }
        0.0
    }

    /// For a ledge that ends at a side: the way into the wall round the corner, and the legs to there.
    fn outer_corner(&self, step: &Step, ledge: &Ledge, side: DVec2) -> Option<(DVec2, [f64; 2])> {
        let (feet, lead) = (step.position(), HANDS[0] * scale(step));
        let past = lead + 2.0 * core_reach(step, side);
        let round = ledge.gap + 1.5 * lead;
        let (out, onward) = (flat(side * past), flat(ledge.forward * round));
        let is_free = step.geometry().sweep(&step.core(), out).is_none()
            && step.geometry().sweep(&step.core().translated(out), onward).is_none();
        let next = self.ledge_at(step, feet + out + onward, -side).filter(|_| is_free)?;
        let way = (self.place(step, &next) - feet).xz();
        Some((next.forward, [way.dot(side), way.dot(ledge.forward)]))
    }

    fn turn(&self, hanging: &mut Hanging, corner: Corner, travel: f64, step: &mut Step) {
        let share = (corner.share + step.dt() / (CORNER_TIME * pace(step))).min(1.0);
        let side = left_of(hanging.forward) * hanging.kept_side;
        let path = |share: f64| {
            side * (corner.legs[0] * ease(2.0 * share))
                + flat(hanging.forward * (corner.legs[1] * ease(2.0 * share - 1.0)))
        };
        let before = step.position();
        step.move_by(path(share) - path(corner.share));
        if step.dt() > 0.0 {
            step.set_velocity((step.position() - before) / step.dt());
        }
        let facing = hanging.forward.lerp(corner.forward, ease(share)).normalize_or(corner.forward);
        let ahead = flat(facing * (core_reach(step, facing) + 2.0 * SKIN));
        let edge = step.position() + ahead + DVec3::Y * (self.depth * scale(step));
        // Its hands come together at the corner itself.
        let spread = 1.0 - 3.0 * share * (1.0 - share);
        step.set_pose(pose(step, edge, facing, travel, spread));

        hanging.corner = (share < 1.0).then_some(Corner { share, ..corner });
        if share == 1.0 {
            hanging.forward = corner.forward;
        }
    }
}

/// Each hand in turn stays put while the other goes along. They are a share of their `spread` apart.
fn pose(step: &Step, edge: DVec3, forward: DVec2, travel: f64, spread: f64) -> ModePose {
    let [apart, inward] = HANDS.map(|metres| metres * scale(step));
    let stride = STRIDE * scale(step);
    let apart = apart + stride / 4.0 - ((travel + stride / 4.0) % stride - stride / 2.0).abs();
    let (palms, side) = (edge + flat(forward * inward), left_of(forward) * (apart * spread));
    clip_at(step, false, edge.y, 0.0)
        .facing(forward)
        .hold(Effector::LeftHand, palms + side, 1.0)
        .hold(Effector::RightHand, palms - side, 1.0)
}
