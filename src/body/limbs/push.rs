//! Chooses the offset from the lead at which the limbs clear the walls.

use glam::{DVec2, Vec3Swizzles};

use super::memory::Limbs;
use super::outline::Outline;
use super::planes::{self, Limits};
use super::walls::{self, Leeway, Walls};
use crate::body::input::TIME_SLACK;
use crate::body::motor::lead::StepStart;
use crate::body::{BodyEvent, BodyInput, Motor, Name, Step};
use crate::collision::Scene;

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

/// Whether the lead should move to the body: it has stopped, or has just been steered that way. So
/// a punch's push stays, turning away has no lag, and held input goes where the bare core would.
pub(in crate::body) fn should_drop_lead(motor: &Motor, limbs: &Limbs, input: &BodyInput) -> bool {
    let drive = input.velocity + input.travel;
    if drive == DVec2::ZERO {
        return motor.is_grounded()
            && motor.velocity.input + motor.velocity.external + motor.velocity.impulse
                == DVec2::ZERO;
    }
    let is_new = input.velocity != limbs.wish || input.travel != DVec2::ZERO;
    is_new && drive.dot(motor.lead_offset()) > 0.0
}

/// The motor is at the lead, which has made its move. Takes it from there to the body's place.
pub(in crate::body) fn push(step: &mut Step, start: &StepStart, outline: &Outline) {
    let Step { scene, input, dt, mode, .. } = *step;
    let Step { motor, limbs, events, .. } = step;
    let core_width = motor.core().size().x;
    let cap = motor.settings().max_limb_push;
    let now = outline.capped(core_width, cap);
    let last = limbs.last.replace(now);
    // In a jump nothing is forgotten, so that the gait finds its room again on landing.
    let is_jumping = !motor.is_grounded() && [Name::WALK, Name::FALL].contains(&mode);
    let cycles = if is_jumping { 0.0 } else { dt / input.gait_cycle.max(TIME_SLACK) };
    let known = input.cycle_reach.map_or(now, |reach| reach.capped(core_width, cap).union(&now));
    let held = limbs.hold(&known, input.cycle_reach.is_some(), cycles);

    // Characters are no walls: one would push another by walking up to it.
    let wish = input.velocity + motor.velocity.root_motion;
    let mut walls = Walls::new();
    let shrink = find_walls(&scene.scenery(), motor, &held, wish.normalize_or_zero(), &mut walls);
    if walls.is_empty() && start.offset() == DVec2::ZERO {
        limbs.squeezed = false;
        return;
    }
    let was_squeezed = limbs.squeezed;
    limbs.squeezed = shrink > if was_squeezed { 0.0 } else { SQUEEZE * core_width };
    if limbs.squeezed && !was_squeezed {
        events.push(BodyEvent::Squeezed);
    }

    let offset = start.offset();
    let travel = (motor.position() - start.lead.position).xz();
    let ease = motor.settings().ease_speed * dt;
    let mut limits = Limits::new();
    for wall in &walls {
        // At this much, the body comes no nearer to the wall, and is not thrown back from it.
        let closing = (-travel.dot(wall.normal)).max(0.0);
        let stay = offset.dot(wall.normal) + closing;
        let limb_did_it = last.is_some_and(|last| wall.need(&last, shrink) < stay + ROUNDING);
        let most = if limb_did_it { f64::INFINITY } else { stay + ease };
        let held_need = wall.need(&held, shrink);
        limits.push((wall.normal, held_need.min(stay).max(wall.need(&now, shrink).min(most))));
        if held_need > (stay - closing).max(0.0) + ROUNDING && closing > ROUNDING {
            motor.wall.get_or_insert(wall.contact);
        }
    }
    let goal = planes::nearest(DVec2::ZERO, &limits).unwrap_or_default();
    let eased = offset.move_towards(goal, ease + CATCH_UP * travel.length());
    let due = planes::nearest(eased, &limits).unwrap_or(goal);
    if due.length() > ROUNDING / 2.0 {
        motor.leave_lead(scene, start, due);
        // What is no wall, such as the foot of a bank, can still turn a push aside. At rest that must
        // not cost room, or the body would win it back and lose it again without end.
        let overlap = |at| overlap(&walls, &held, shrink, at);
        let reached = motor.lead_offset();
        let is_turned = travel.length() < ROUNDING && reached.distance(due) > ROUNDING;
        if is_turned && overlap(reached) > overlap(offset) {
            motor.return_to_lead();
            motor.leave_lead(scene, start, offset);
        }
    }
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
    let mut leeway = Leeway { toward: DVec2::ZERO, spare: overhang.min(USUAL_OFFSET * core_width) };
    let mut shrink = 0.0;
    // An offset from one wall can take the limbs toward another.
    for _ in (0..MAX_SEARCHES).filter(|_| overhang > 0.0) {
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
