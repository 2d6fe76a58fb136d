//! Chooses the offset from the lead at which the limbs clear the walls.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::outline::{Limbs, Outline};
use super::planes::{self, Limits};
use super::walls::{self, Leeway, Walls};
use crate::body::input::TIME_SLACK;
use crate::body::motor::Velocity;
use crate::body::motor::lead::StepStart;
use crate::body::{Contact, Motor, Name, Step};
use crate::collision::{SKIN, Scene};

/// Metres: reaches are `f32`, and an overlap this small is their rounding.
const ROUNDING: f64 = 1e-6;
/// The share of the lead's travel by which the offset shrinks, so that the body follows it through a
/// door.
const CATCH_UP: f64 = 0.5;
/// The shortfall, in core widths, at which a squeeze begins. It ends at none, so that a corridor of
/// just the limbs' width does not do both in turn.
const SQUEEZE: f64 = 0.01;

/// In core widths. Walls are looked for further out only when the offset is larger.
pub(in crate::body) const USUAL_OFFSET: f64 = 0.3;
const MAX_SEARCHES: usize = 3;

/// The lead has gone where the body cannot follow in this step.
pub(in crate::body) struct LeftBehind {
    /// Metres that the body may go toward it, beside its own travel.
    pub catch_up: f64,
}

/// Brings the lead to a body that has stopped, or has just been steered away from it. So a punch's
/// push stays, turning away has no lag, and held input goes where the bare core would.
pub(in crate::body) fn place_lead(step: &mut Step) {
    let Step { scene, input, .. } = *step;
    let Step { motor, limbs, .. } = step;
    let (drive, offset) = (input.velocity + input.travel, motor.lead_offset());
    let is_new = input.velocity != limbs.wish || input.travel != DVec2::ZERO;
    if offset == DVec2::ZERO && limbs.offset_at_rest == DVec2::ZERO {
        return;
    }
    if drive == DVec2::ZERO {
        let Velocity { input, external, impulse, .. } = motor.velocity;
        let is_at_rest = motor.is_grounded() && input + external + impulse == DVec2::ZERO;
        if is_at_rest && offset != DVec2::ZERO && !motor.is_held_up_by_lead(scene) {
            let whole = limbs.offset_at_rest + offset;
            limbs.offset_at_rest = whole.clamp_length_max(limbs.held().radius());
            motor.drop_lead();
        }
        return;
    }
    let at_rest = std::mem::take(&mut limbs.offset_at_rest);
    let is_steered_away = is_new && drive.dot(offset) > 0.0;
    if (is_steered_away || at_rest != DVec2::ZERO) && !motor.is_held_up_by_lead(scene) {
        // Limbs may have kept the body short of a turning, such as the bend of a duct.
        let look = drive.normalize_or_zero() * (2.0 * limbs.held().radius());
        motor.keep_lead_if_freer(scene, offset + at_rest, look);
    }
}

/// The motor is at the lead, which has made its move. Takes it from there to the body's place.
pub(in crate::body) fn push(
    step: &mut Step,
    start: &StepStart,
    outline: &Outline,
) -> Result<(), LeftBehind> {
    let Step { scene, input, dt, mode, .. } = *step;
    let Step { motor, limbs, .. } = step;
    let core_width = motor.core().size().x;
    let cap = input.limb_cap.into_iter().chain(motor.settings().max_limb_push).reduce(f64::min);
    let now = outline.capped(core_width, cap);
    // Under today's cap, so that a cap that is lifted is not taken for a swing.
    let last = limbs.last.replace(*outline).map(|last| last.capped(core_width, cap));
    // In a jump nothing is forgotten, so that the gait finds its room again on landing.
    let is_jumping = !motor.is_grounded() && [Name::WALK, Name::FALL].contains(&mode);
    let cycles = if is_jumping { 0.0 } else { dt / input.gait_cycle.max(TIME_SLACK) };
    let known = input.cycle_reach.map_or(now, |reach| reach.capped(core_width, cap).union(&now));
    let held = limbs.hold(&known, input.cycle_reach.is_some(), cycles);

    // Characters are no walls: one would push another by walking up to it.
    let wish = input.velocity + motor.velocity.root_motion;
    let mut walls = Walls::new();
    let shrink = find_walls(&scene.scenery(), motor, &held, wish.normalize_or_zero(), &mut walls);
    let offset = start.offset();
    if walls.is_empty() && offset == DVec2::ZERO {
        limbs.squeezed = false;
        return Ok(());
    }
    limbs.squeezed = shrink > if limbs.squeezed { 0.0 } else { SQUEEZE * core_width };

    let travel = (motor.position() - start.lead.position).xz();
    let ease = motor.settings().ease_speed * dt;
    let mut limits = Limits::new();
    for wall in &walls {
        // All of these are offsets along the wall's normal.
        let closing = (-travel.dot(wall.normal)).max(0.0);
        let to_stay_put = offset.dot(wall.normal) + closing;
        let to_clear_now = wall.need(&now, shrink);
        let to_clear_cycle = wall.need(&held, shrink);

        // A limb that has just swung into the wall pushes at once. Any other overlap eases out.
        let was_clear = last.is_some_and(|last| wall.need(&last, shrink) < to_stay_put + ROUNDING);
        let pushed = if was_clear { to_clear_now } else { to_clear_now.min(to_stay_put + ease) };
        // The whole cycle only keeps the body from coming nearer, and never throws it back.
        let kept_off = to_clear_cycle.min(to_stay_put);
        limits.push((wall.normal, kept_off.max(pushed)));

        let is_stopped = to_clear_cycle > (to_stay_put - closing).max(0.0) + ROUNDING;
        if is_stopped && closing > ROUNDING {
            motor.wall.get_or_insert(wall.contact);
        }
    }
    let catch_up = ease + CATCH_UP * travel.length();
    let goal = planes::nearest(DVec2::ZERO, &limits).unwrap_or_default();
    let eased = offset.move_towards(goal, catch_up);
    let desired = planes::nearest(eased, &limits).unwrap_or(eased);
    if offset == DVec2::ZERO && desired.length() <= ROUNDING / 2.0 {
        return Ok(());
    }

    // Between walls that close in, a little more room can be a long way off.
    let swing = last.map_or(0.0, |last| now.growth_since(&last));
    let pace = travel.length() + catch_up;
    // With no follower, some of the lead's travel was only to make room for a wider core.
    let follower =
        motor.follower(scene, start, pace, swing).ok_or(LeftBehind { catch_up: ease })?;
    let mut body = follower.reach(desired);
    if let Some(reached) = body.map(|body| follower.offset_of(body)) {
        // What is no wall, such as the foot of a bank, can still turn a push aside. At rest that must
        // not cost room, or the body would win it back and lose it again without end.
        let overlap = |at| overlap(&walls, &held, shrink, at);
        let is_turned = travel.length() < ROUNDING && reached.distance(desired) > ROUNDING;
        if is_turned && overlap(reached) > overlap(offset) {
            body = None;
        }
    }
    let (lead, body) = match body.or_else(|| follower.reach(offset)) {
        Some(body) => (follower.lead, body),
        None => follower.wait_for_body().ok_or(LeftBehind { catch_up })?,
    };
    motor.leave_lead(lead, body);
    Ok(())
}

/// Visits each wall that limbs keep a body off, with a point on it.
pub(in crate::body) fn pressed_walls(
    scene: &Scene,
    motor: &Motor,
    limbs: &Limbs,
    mut visit: impl FnMut(Contact, DVec3),
) {
    let mut lead = motor.clone();
    let offset = lead.go_to_lead(scene).offset();
    let (held, mut walls) = (limbs.held(), Walls::new());
    find_walls(&scene.scenery(), &lead, &held, limbs.wish.normalize_or_zero(), &mut walls);
    for wall in walls {
        let room = offset.dot(wall.normal) - wall.need(&held, 0.0);
        // As a stride dies away the limbs are clear for a moment, while the body still presses on.
        if room < SKIN || wall.touches_the_core() {
            visit(wall.contact, wall.point);
        }
    }
}

pub(in crate::body) fn shortfall(scenery: &Scene, motor: &Motor, outline: &Outline) -> f64 {
    let capped = outline.capped(motor.core_size().width, motor.settings().max_limb_push);
    find_walls(scenery, motor, &capped, DVec2::ZERO, &mut Walls::new())
}

/// How far an outline at an offset is in all the walls: the sum of the squares of its depths.
fn overlap(walls: &Walls, outline: &Outline, shrink: f64, offset: DVec2) -> f64 {
    let depths = walls.iter().map(|wall| wall.need(outline, shrink) - offset.dot(wall.normal));
    depths.map(|depth| depth.max(0.0) * depth.max(0.0)).sum()
}

/// Returns the metres by which all needs must shrink for an offset to meet them.
fn find_walls(
    scenery: &Scene,
    motor: &Motor,
    held: &Outline,
    heading: DVec2,
    walls: &mut Walls,
) -> f64 {
    let core_width = motor.core_size().width;
    let overhang = held.radius() - core_width / 2.0;
    if overhang <= 0.0 {
        return 0.0;
    }
    let mut leeway = Leeway { toward: DVec2::ZERO, spare: overhang.min(USUAL_OFFSET * core_width) };
    let mut shrink = 0.0;
    // An offset from one wall can take the limbs toward another.
    for _ in 0..MAX_SEARCHES {
        walls::find(scenery, motor, held, heading, leeway, walls);
        if walls.is_empty() {
            return 0.0;
        }
        let needs = |shrink| walls.iter().map(|it| (it.normal, it.need(held, shrink))).collect();
        shrink = planes::least_shrink(needs, held.radius());
        let goal = planes::nearest(DVec2::ZERO, &needs(shrink)).unwrap_or_default();
        let missed = goal
            .distance(goal.clamp(leeway.toward.min(DVec2::ZERO), leeway.toward.max(DVec2::ZERO)));
        if missed <= leeway.spare {
            break;
        }
        leeway = if leeway.toward == DVec2::ZERO {
            Leeway { toward: goal, ..leeway }
        } else {
            Leeway { spare: overhang, ..leeway }
        };
    }
    shrink
}
