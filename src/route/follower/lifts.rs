//! When to wait for a lift or a door, and where a waypoint on a lift is now.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Senses;
use crate::base::math::flat;
use crate::collision::{Aabb, Mover, MoverId, Owner, Placement, SolidFilter};
use crate::route::Waypoint;
use crate::route::agent::{Agent, RIDE};
use crate::route::layout::Role;

/// In spacings: how far from its first waypoint on a lift it waits, and how far from a door.
const CLEAR_OF_LIFT: [f64; 2] = [2.2, 3.0];
const CLEAR_OF_DOOR: f64 = 1.0;
/// Seconds that it waits for a mover, besides two rounds of any path.
const PATIENCE: f64 = 5.0;

/// Input while it waits.
pub(super) struct Hold {
    pub wish: DVec2,
    /// Seconds that this may go on for.
    pub longest: f64,
}

fn lift_of<'a>(
    waypoint: &Waypoint,
    senses: &Senses<'a>,
) -> Option<(MoverId, &'a Mover, Placement)> {
    let (id, stop) = waypoint.lift?;
    Some((id, senses.layout.movers?.get(id)?, stop))
}

fn is_on(id: MoverId, senses: &Senses) -> bool {
    senses.character.body().ground().is_some_and(|ground| ground.owner == Owner::Mover(id))
}

/// For one who is on its lift, a waypoint goes along with that.
pub(super) fn place_of(waypoint: &Waypoint, senses: &Senses) -> DVec3 {
    match lift_of(waypoint, senses) {
        Some((id, mover, stop)) if is_on(id, senses) => {
            waypoint.position + stop.carry(&mover.placement(), waypoint.position)
        }
        _ => waypoint.position,
    }
}

pub(super) fn is_at_a_stop(mover: &Mover, metres: f64) -> bool {
    let is_there =
        |stop: &Placement| stop.translation.distance(mover.placement().translation) < metres;
    mover.running_path().is_some_and(|(path, _)| path.stops().iter().any(is_there))
}

/// Whether a waypoint's lift is at its stop in so many seconds, and for as long as it takes to step across.
fn is_due(waypoint: &Waypoint, seconds: f64, agent: &Agent, senses: &Senses) -> bool {
    let Some((_, mover, stop)) = lift_of(waypoint, senses) else { return true };
    [seconds, seconds + agent.spacing / (2.0 * senses.speed)].into_iter().all(|seconds| {
        let off = stop.carry(&mover.placement_in(seconds), waypoint.position);
        off.y.abs() < 0.8 * agent.settings.step_height && off.xz().length() < agent.spacing / 2.0
    })
}

/// Whether the first waypoint `ahead` ends a ride, and it is too soon to make for the way off.
pub(super) fn must_stay_on(ahead: &[Waypoint], agent: &Agent, senses: &Senses) -> bool {
    let [end, rest @ ..] = ahead else { return false };
    if end.reached_by != RIDE || rest.first().is_some_and(|next| next.reached_by == RIDE) {
        return false;
    }
    let last = rest.iter().take_while(|waypoint| waypoint.lift == end.lift).last();
    let metres = last.map_or(0.0, |last| last.position.distance(end.position));
    !is_due(end, (metres - agent.spacing / 2.0).max(0.0) / senses.speed, agent, senses)
}

/// `Some` if it must wait. Its leg began at `from`, and it would go at `wish`.
pub(super) fn hold(
    ahead: &[Waypoint],
    from: DVec3,
    wish: DVec2,
    agent: &Agent,
    senses: &Senses,
) -> Option<Hold> {
    let movers = senses.layout.movers.filter(|movers| !movers.is_empty())?;
    let hold = |mover: &Mover, wish| {
        let round =
            mover.running_path().map_or(0.0, |(path, rate)| 2.0 * path.duration() / rate.abs());
        Some(Hold { wish, longest: PATIENCE + 2.0 * round })
    };
    let at = senses.position;
    if let Some((id, mover, _)) = lift_of(&ahead[0], senses).filter(|_| ahead[0].reached_by == RIDE)
    {
        let is_in_place = place_of(&ahead[0], senses).distance(at) < agent.spacing / 8.0;
        // Where a lift is flush with the floor, either may be its ground.
        return hold(mover, if is_in_place || !is_on(id, senses) { DVec2::ZERO } else { wish });
    }

    let [near, far] = CLEAR_OF_LIFT.map(|spacings| spacings * agent.spacing);
    let (mut metres, mut last) = (0.0, at);
    for waypoint in ahead {
        metres += std::mem::replace(&mut last, waypoint.position).distance(waypoint.position);
        if metres > far {
            break;
        }
        if let Some((id, mover, _)) = lift_of(waypoint, senses) {
            let seconds = (metres - agent.spacing).max(0.0) / senses.speed;
            if is_on(id, senses) || is_due(waypoint, seconds, agent, senses) {
                return None;
            }
            // Any nearer, it is in the lift's way.
            let back =
                (at - waypoint.position).xz().normalize_or((from - at).xz().normalize_or_zero());
            return hold(
                mover,
                if metres < near { back * senses.speed / 2.0 } else { DVec2::ZERO },
            );
        }
    }

    let Aabb { min, max } = senses.character.body().motor.core_size().at(at);
    let trunk = Aabb::new(min + DVec3::Y * agent.settings.step_height, max);
    let way = flat(wish.normalize_or_zero() * (CLEAR_OF_DOOR * agent.spacing).min(metres));
    let filter = SolidFilter { layers: agent.filter.layers, is_dropping: true };
    let is_fixed =
        |id| is_on(id, senses) || movers.get(id).is_none_or(|mover| Role::of(mover) == Role::Fixed);
    let mut door = None;
    movers.solids(&trunk.swept(way), is_fixed, filter, &mut |solid| {
        if let (Owner::Mover(id), Some(_)) = (solid.owner(), solid.first_overlap(&trunk, way)) {
            door = movers.get(id);
        }
    });
    hold(door?, DVec2::ZERO)
}
