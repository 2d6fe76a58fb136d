//! What the stages of a tick are given.

use glam::DVec2;

use super::crowding::{member, scenery};
use super::triggers::{Changes, Triggers};
use crate::animation::{AnimationEvent, Pose, Update};
use crate::body::{Body, BodyInput, Stance};
use crate::character::{Character, Crushes};
use crate::collision::{Aabb, CachedLevel, Crowd, Geometry, Member, Movers, Scene, SolidCache};
use crate::world::CharacterId;

/// What no character's share of a tick changes.
pub(in crate::world) struct TickContext<'a> {
    pub level: &'a dyn Geometry,
    pub movers: &'a Movers,
    pub triggers: &'a Triggers,
    pub dt: f64,
}

/// Buffers for one character at a time.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Scratch {
    pub pose: Pose,
    /// For the level, and for what moves.
    pub caches: [SolidCache; 2],
    pub changes: Changes,
}

/// Advances a character's animation to its next event, or to the end of the tick. The update is
/// `None` on the first call of a tick.
pub(in crate::world) type Animate =
    fn(&mut Character, &mut Option<Update>, &Room, f64) -> Option<AnimationEvent>;

/// All of a character's tick that follows its animation.
pub(in crate::world) type Advance =
    fn(&mut Character, &MovePlan, &TickContext, &mut Scratch) -> Result<(), Strayed>;

#[derive(Clone, Copy)]
pub(in crate::world) struct Stages {
    pub animate: Animate,
    pub advance: Advance,
}

/// The space around a character, for a clearance test.
pub(in crate::world) struct Room<'a> {
    pub id: CharacterId,
    pub level: &'a dyn Geometry,
    pub movers: &'a Movers,
    pub crowd: &'a Crowd,
}

impl Room<'_> {
    pub fn fits(&self, character: &Character, stance: Stance) -> bool {
        let me = member(self.id, character);
        let scene =
            scenery(self.level, self.movers, &character.crushes).with_crowd(self.crowd, &me);
        character.body.motor.room_for(&scene, stance).is_some()
    }

    #[inline]
    pub fn lets_duck(&self, character: &Character) -> bool {
        character.input.stance() == Stance::Crouch
            && character.stance() == Stance::Stand
            && self.fits(character, Stance::Crouch)
    }
}

/// How one character is to move.
pub(in crate::world) struct MovePlan<'a> {
    pub me: &'a Member,
    /// In the world's axes.
    pub root_motion: DVec2,
    pub company: Company<'a>,
    /// It has turned and been measured already, for a move that [strayed](Strayed).
    pub is_retry: bool,
}

pub(in crate::world) enum Company<'a> {
    /// It collides with no character.
    Ghost,
    /// No other character can come into this box, so it need not look for any while it stays there.
    Alone(Aabb),
    Among(&'a Crowd),
}

/// A body left the box in which it was [alone](Company::Alone), and has been put back.
pub(in crate::world) struct Strayed;

impl<'a> MovePlan<'a> {
    /// Looks up the solids that the move may meet, in the level and then among what moves.
    #[inline]
    pub fn gather(
        &self,
        context: &TickContext<'a>,
        body: &Body,
        request: &BodyInput,
        crushes: &Crushes,
        [fixed, moving]: &'a mut [SolidCache; 2],
    ) -> Scene<'a> {
        let me = self.me;
        let region = body.surroundings(request, me.travel.length());
        let level = CachedLevel::gather(context.level, &region, fixed);
        let scene = Scene::of(level).with_movers(context.movers, crushes.passing());
        let Company::Among(crowd) = self.company else { return scene.cached(&region, moving) };
        // Limbs and feet look for movers, but only the core meets other characters.
        let path = me.core.swept(me.travel).grown(0.02 * me.core.size().x);
        let path = Aabb::new(path.min.with_y(region.min.y), path.max.with_y(region.max.y));
        scene.with_crowd(crowd, me).cached(if scene.has_movers() { &region } else { &path }, moving)
    }

    /// Steps a body, and undoes that if it strays.
    #[inline]
    pub fn confine<T>(
        &self,
        body: &mut Body,
        step: impl FnOnce(&mut Body) -> T,
    ) -> Result<T, Strayed> {
        let Company::Alone(bounds) = self.company else { return Ok(step(body)) };
        let before = body.clone();
        let result = step(body);
        if bounds.holds(&body.core()) {
            return Ok(result);
        }
        *body = before;
        Err(Strayed)
    }
}
