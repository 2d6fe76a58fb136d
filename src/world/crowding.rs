//! Keeps the broad phase of characters true, and parts those that were put in one place.

use glam::DVec3;

use super::{CharacterId, World};
use crate::character::Character;
use crate::collision::{Aabb, Crowd, Geometry, Member, Movers, SKIN, Scene, Solid};

impl<G> World<G> {
    /// The game may have changed any character. After this the broad phase owes nothing to the
    /// past, so a restored world goes on just as the saved one did.
    pub(super) fn refile_characters(&mut self) {
        for (id, character) in self.characters.iter() {
            // Only movers look for one that collides with nobody.
            match character.collision_filter().is_ghost() && self.movers.is_empty() {
                true => self.crowd.remove(id),
                false => self.crowd.set(member(id, character)),
            }
        }
    }
}

/// A character where it is now, with no travel ahead of it.
#[inline]
pub(super) fn member(id: CharacterId, character: &Character) -> Member {
    let (core, filter) = (character.body().core(), character.collision_filter());
    Member { id, core, filter, travel: DVec3::ZERO }
}

/// The level, and the movers that are solid to a character.
pub(super) fn scenery<'a, G: Geometry>(
    level: &'a G,
    movers: &'a Movers,
    character: &Character,
) -> Scene<'a, G> {
    Scene::of(level).with_movers(movers, character.passing_movers())
}

/// A newcomer steps out of whoever it was put in, who is not moved. It tries again on each tick
/// until there is room.
pub(super) fn make_room<G: Geometry>(
    id: CharacterId,
    character: &mut Character,
    scenery: Scene<G>,
    crowd: &Crowd,
) {
    character.come_free(&scenery);
    let me = member(id, character);
    let taken = |core: &Aabb| others_in(core, &me, crowd);
    let body = character.body_mut();
    if is_intruding(&me, crowd) && !body.is_stuck() {
        body.step_aside(&scenery, taken);
    }
    body.may_intrude = taken(&body.core()).is_some();
}

pub(super) fn is_intruding(me: &Member, crowd: &Crowd) -> bool {
    others_in(&me.core, me, crowd).is_some()
}

/// The box around those that `me` would overlap with this core.
fn others_in(core: &Aabb, me: &Member, crowd: &Crowd) -> Option<Aabb> {
    let mut taken = None;
    crowd.others(me, &core.grown(SKIN), |other| {
        if Solid::cuboid(other.core).overlaps(core) {
            taken = Some(taken.map_or(other.core, |taken| other.core.union(&taken)));
        }
    });
    taken
}
