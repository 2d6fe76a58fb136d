//! Has the game's own moving solids carry and push characters.
//!
//! They have moved already, and cannot be stopped as a mover can. A character that has no room to
//! give way is left to depenetration.

use glam::DVec3;

use super::crowding::{member, scenery};
use crate::base::math::twist_of;
use crate::base::slots::Slots;
use crate::body::{Motor, PushRequest};
use crate::character::Character;
use crate::collision::{
    Aabb, Crowd, Except, Geometry, Motion, Movers, Owner, Push, SKIN, Scene, Solid,
};
use crate::world::CharacterId;

/// Sides that one body gives way to in a tick.
const MAX_PUSHES: usize = 8;

struct Rider<'a> {
    id: CharacterId,
    character: &'a mut Character,
    level: &'a dyn Geometry,
    movers: &'a Movers,
    crowd: &'a Crowd,
}

pub(super) fn carry_and_push(
    level: &dyn Geometry,
    movers: &Movers,
    characters: &mut Slots<CharacterId, Character>,
    crowd: &mut Crowd,
    dt: f64,
) {
    if !level.is_dynamic() {
        return;
    }
    for (id, character) in characters.iter_mut().filter(|entry| !entry.1.is_remote()) {
        Rider { id, character, level, movers, crowd }.run(dt);
        crowd.set(member(id, character));
    }
}

impl Rider<'_> {
    fn run(&mut self, dt: f64) {
        let motor = &self.character.body.motor;
        let (before, start) = (motor.checkpoint(), motor.position());
        let base = motor.support().and_then(|owner| self.level.motion(owner));
        let base = base.filter(|base| base.from != base.to && !motor.is_stuck());
        let mut ease = motor.settings().ease_speed * dt;
        if let Some(base) = base {
            self.displace(Some(base), |motor, scene| {
                motor.carry(scene, base.from.carry(&base.to, start))
            });
            self.character.posture.turn_by(twist_of(base.from.turn_to(&base.to)));
        }
        for _ in 0..MAX_PUSHES {
            let Some((push, motion, is_eased)) = self.first_push(start, ease > 0.0) else { break };
            let depth =
                if is_eased { push.depth.min(std::mem::take(&mut ease)) } else { push.depth };
            let heading = carry_of(motion, &self.character.body.core()).normalize_or_zero();
            let (push, rides) =
                (PushRequest { normal: push.normal, depth, heading }, base.is_some());
            if self.displace(motion, |motor, scene| motor.give_way(scene, push, rides)).is_err() {
                break;
            }
        }
        if base.is_some() || self.character.position() != start {
            let me = member(self.id, self.character);
            let scene =
                scenery(self.level, self.movers, self.character).with_crowd(self.crowd, &me);
            self.character.body.motor.settle(&scene, before);
        }
    }

    /// With the motion of what pushes, and whether the body only eases out of that. How hard a crate
    /// or a ball knocks it is for the game to say, so they only lift it at once.
    fn first_push(&self, start: DVec3, may_ease: bool) -> Option<(Push, Option<Motion>, bool)> {
        let (body, mut first) = (self.character.body(), None);
        let core = body.core();
        scenery(self.level, self.movers, self.character).solids(&core.grown(SKIN), &mut |solid| {
            let motion = self.level.motion(solid.owner());
            if !solid.is_pushable() && motion.is_none_or(|motion| motion.from == motion.to) {
                return;
            }
            let carry = start + carry_of(motion, &core) - body.position();
            let Some(push) = solid.push_on(&core, carry) else { return };
            let is_eased = solid.is_pushable() && !body.motor.is_walkable(push.normal);
            if (may_ease || !is_eased)
                && first.is_none_or(|first: (Push, _, _)| push.comes_before(&first.0))
            {
                first = Some((push, motion, is_eased));
            }
        });
        first
    }

    /// Moves the body among all but the thing that has this `motion`, which may have several owners.
    fn displace<T>(
        &mut self,
        motion: Option<Motion>,
        go: impl FnOnce(&mut Motor, &Scene) -> T,
    ) -> T {
        let level = self.level;
        let is_part = |solid: &Solid| {
            motion.is_some()
                && matches!(solid.owner(), Owner::External(_))
                && level.motion(solid.owner()) == motion
        };
        let (others, me) = (Except(level, &is_part), member(self.id, self.character));
        let scene = scenery(&others, self.movers, self.character).with_crowd(self.crowd, &me);
        go(&mut self.character.body.motor, &scene)
    }
}

/// How far the part of a thing that meets a core has moved.
fn carry_of(motion: Option<Motion>, core: &Aabb) -> DVec3 {
    motion.map_or(DVec3::ZERO, |motion| -motion.to.carry(&motion.from, motion.meets_at(core)))
}
