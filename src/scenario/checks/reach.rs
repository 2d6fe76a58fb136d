//! Tests that a route exists or does not, and says what is in the way of one.

use glam::{DVec3, Vec3Swizzles};

use super::obstacle::Approach;
use super::report::Mismatch;
use crate::body::{Body, BodyInput};
use crate::character::CharacterDef;
use crate::collision::Owner;
use crate::route::{Navigator, NoRoute};
use crate::world::World;

/// Near misses that are tried as the cause.
const MAX_SUSPECTS: usize = 8;
/// Steps in which a body walks on from the nearest point, to see what stops it.
const STEPS: usize = 60;

pub(super) fn compare(
    navigator: &mut Navigator,
    world: &World,
    start: DVec3,
    (goal, reaches): (DVec3, bool),
) -> Option<Mismatch> {
    let expected = format!("{} route to {goal}", if reaches { "a" } else { "no" });
    match navigator.route(world, start, goal) {
        Ok(_) if reaches => None,
        Ok(route) => {
            let mut moves: Vec<String> = Vec::new();
            for waypoint in route.waypoints() {
                let name = waypoint.reached_by.to_string();
                moves.extend((!moves.contains(&name)).then_some(name));
            }
            Some((expected, format!("one of {:.1} m, by {}", route.length(), moves.join(", "))))
        }
        // These say nothing of the goal, so they pass neither way.
        Err(reason @ (NoRoute::StartBlocked | NoRoute::StartOffLevel | NoRoute::TooFar { .. })) => {
            Some((expected, reason.to_string()))
        }
        Err(reason) => reaches.then(|| (expected, format!("none: {reason}"))),
    }
}

/// What keeps a character from a goal, if that can be told.
pub(in crate::scenario) fn obstacle(
    navigator: &mut Navigator,
    world: &World,
    start: DVec3,
    goal: DVec3,
) -> Option<String> {
    let Err(NoRoute::Unreachable { nearest }) = navigator.route(world, start, goal) else {
        return None;
    };
    let mut suspects = navigator.survey(world, start, |_, _| {}).ok()?.findings;
    suspects.retain(|finding| !finding.kind.is_fault());
    suspects.sort_by(|a, b| a.beyond.distance(goal).total_cmp(&b.beyond.distance(goal)));
    for finding in suspects.iter().take(MAX_SUSPECTS) {
        if navigator.route(world, finding.beyond, goal).is_ok() {
            return Some(format!("stopped at {:.2}: {}", finding.at, navigator.describe(finding)));
        }
    }
    Some(format!("stopped at {nearest:.2}: {}", walk_on(navigator, world, nearest, goal)?))
}

/// What a body meets as it heads straight for the goal.
fn walk_on(navigator: &Navigator, world: &World, from: DVec3, goal: DVec3) -> Option<String> {
    let (def, scenery): (&CharacterDef, _) = (navigator.def(), world.scenery());
    let (settings, way) = (*def.body_settings(), goal - from);
    let (side, metres) = if way.y > 0.0 { ("above", way.y) } else { ("below", -way.y) };
    let height = format!("the goal is {metres:.2} {side} it");
    let Some(heading) = way.xz().try_normalize() else { return Some(height) };
    let mut body = Body::new(settings, from).ok()?;
    let mut input = BodyInput::moving(heading * (3.0 * settings.stand.width));
    (input.stance, input.filter) = (navigator.lowest_stance(), def.0.filter);
    for _ in 0..STEPS {
        body.step(&scenery, &input, 1.0 / 60.0).ok()?;
        if let Some(wall) = body.wall() {
            let measured = Approach::new(&body, wall, heading).measure(&scenery, def).flatten();
            return Some(match (wall.owner, measured) {
                (Owner::Mover(id), _) => {
                    format!("the mover {:?} is in the way", world.mover(id)?.name())
                }
                (_, Some(measured)) => measured,
                _ if metres > settings.step_height => format!("a wall is in the way, and {height}"),
                _ => "a wall is in the way".into(),
            });
        }
        if !body.is_grounded() {
            return Some(format!("the floor ends, {:.2} short of the goal", way.length()));
        }
    }
    Some(height)
}
