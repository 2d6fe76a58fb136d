//! What the stages of a tick are given.

use super::crowding::{member, scenery};
use super::triggers::{Changes, Triggers};
use crate::animation::{AnimationEvent, Pose, Update};
use crate::body::{Body, BodyInput, SpareMoves, Stance};
use crate::character::{Character, Crushes, RootStep};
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
    pub spare: SpareMoves,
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
        let scene = scenery(self.level, self.movers, character).with_crowd(self.crowd, &me);
        character.body.motor.room_for(&scene, stance).is_some()
    }

    /// The lower stance that it wishes for, if that fits.
    #[inline]
    pub fn duck_for(&self, character: &Character) -> Option<Stance> {
        let stance = character.input.stance();
        (character.input.wishes_to_duck(&character.body) && self.fits(character, stance))
            .then_some(stance)
    }
}

/// How one character is to move.
pub(in crate::world) struct MovePlan<'a> {
    pub me: &'a Member,
    /// Seconds of the character's own time.
    pub dt: f64,
    pub root_motion: RootStep,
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
    #[inline]
    pub fn add_root_motion(&self, request: BodyInput) -> BodyInput {
        BodyInput { travel: self.root_motion.translation, rise: self.root_motion.rise, ..request }
    }

    /// The level and its movers, for a few queries before the solids are gathered.
    pub fn scenery(&self, context: &TickContext<'a>, body: &Body, crushes: &Crushes) -> Scene<'a> {
        let filter = body.motor.solid_filter(self.me.filter.layers, false);
        Scene::for_body(CachedLevel::uncached(context.level, filter))
            .with_movers(context.movers, crushes.passing())
    }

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
        let filter = body.motor.solid_filter(me.filter.layers, request.drop);
        let level = CachedLevel::gather(context.level, filter, &region, fixed);
        let scene = Scene::for_body(level).with_movers(context.movers, crushes.passing());
        let Company::Among(crowd) = self.company else { return scene.cached(&region, moving) };
        // Limbs and feet look for movers, but only the core meets other characters.
        let path = me.core.swept(me.travel).grown(0.02 * me.core.size().x);
        let path = Aabb::new(path.min.with_y(region.min.y), path.max.with_y(region.max.y));
        scene.with_crowd(crowd, me).cached(if scene.has_movers() { &region } else { &path }, moving)
    }

    /// Steps a body, and undoes that if it strays.
    #[inline]
    pub fn confine(
        &self,
        body: &mut Body,
        spare: &mut SpareMoves,
        step: impl FnOnce(&mut Body),
    ) -> Result<(), Strayed> {
        let Company::Alone(bounds) = self.company else {
            step(body);
            return Ok(());
        };
        let has_stayed = body.try_out(spare, |body| {
            step(body);
            bounds.holds(&body.core())
        });
        has_stayed.then_some(()).ok_or(Strayed)
    }
}
