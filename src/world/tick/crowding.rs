//! Keeps the broad phase of characters true, and parts those that were put in one place.

use glam::DVec3;

use crate::body::{BodyEvents, Motor, Stance};
use crate::character::{Character, EventQueue};
use crate::collision::{Aabb, CachedLevel, Crowd, Geometry, Member, Movers, SKIN, Scene, Solid};
use crate::world::CharacterId;

/// The game may have changed any character. Once all are refiled, the broad phase owes nothing to
/// the past, so a restored world goes on just as the saved one did.
#[inline]
pub(in crate::world) fn refile(
    crowd: &mut Crowd,
    movers: &Movers,
    id: CharacterId,
    character: &Character,
) {
    // Only movers look for one that collides with nobody, and they must not find a remote one.
    if character.filter.is_ghost() && movers.is_empty() || character.is_remote() {
        crowd.remove(id);
    } else {
        crowd.set(member(id, character));
    }
}

/// A character where it is now, with no travel ahead of it.
#[inline]
pub(in crate::world) fn member(id: CharacterId, character: &Character) -> Member {
    Member {
        id,
        core: character.body.core(),
        filter: character.filter,
        base_velocity: character.body.motor.base_velocity().as_vec3(),
        travel: DVec3::ZERO,
    }
}

/// The level, and the movers that are solid to a character.
pub(in crate::world) fn scenery<'a>(
    level: &'a dyn Geometry,
    movers: &'a Movers,
    character: &Character,
) -> Scene<'a> {
    let filter = character.body.motor.solid_filter(character.filter.layers, false);
    Scene::for_body(CachedLevel::uncached(level, filter))
        .with_movers(movers, character.crushes.passing())
}

/// Whether a character could take a stance where it is.
pub(in crate::world) fn room_for(
    stance: Stance,
    id: CharacterId,
    character: &Character,
    level: &dyn Geometry,
    movers: &Movers,
    crowd: &Crowd,
) -> bool {
    let me = member(id, character);
    let scene = scenery(level, movers, character).with_crowd(crowd, &me);
    character.body.motor.room_for(&scene, stance).is_some()
}

/// Takes a character out of what it overlaps, ahead of its own step.
pub(in crate::world) fn depenetrate(motor: &mut Motor, scenery: &Scene, events: &mut EventQueue) {
    let mut happened = BodyEvents::default();
    motor.depenetrate(scenery, &mut happened);
    events.push_all(&happened);
}

/// A newcomer steps out of whoever it was put in, who is not moved. It tries again on each tick
/// until there is room. `full_at` is the core of the last who found none, so that others in that very
/// place need not search.
pub(in crate::world) fn make_room(
    id: CharacterId,
    character: &mut Character,
    scenery: &Scene,
    crowd: &Crowd,
    full_at: &mut Option<Aabb>,
) {
    depenetrate(&mut character.body.motor, scenery, &mut character.events);
    let me = member(id, character);
    if is_intruding(&me, crowd) && !character.body.is_stuck() && *full_at != Some(me.core) {
        let others = |region: &Aabb, visit: &mut dyn FnMut(&Aabb)| {
            crowd.others(&me, region, |other| visit(&other.core))
        };
        character.body.motor.step_aside(scenery, &others);
    }
    let is_left_inside = is_intruding(&member(id, character), crowd);
    character.body.motor.may_overlap_others = is_left_inside;
    if is_left_inside {
        *full_at = Some(me.core);
    }
}

pub(in crate::world) fn is_intruding(me: &Member, crowd: &Crowd) -> bool {
    let mut overlaps = false;
    crowd.others(me, &me.core.grown(SKIN), |other| {
        overlaps = overlaps || Solid::cuboid(other.core).overlaps(&me.core)
    });
    overlaps
}
