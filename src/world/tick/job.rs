//! One character's share of a tick.

use glam::DVec3;

use super::crowding::{make_room, member, room_for, scenery};
use super::triggers::{Changes, Triggers};
use crate::Result;
use crate::animation::{AnimationEvent, Pose, Update};
use crate::base::math::flat;
use crate::base::slots::{CharacterId, Slots};
use crate::body::{BodyEvents, BodyInput, SpareMoves};
use crate::character::{Character, Event, Measured, RootStep};
use crate::collision::{
    Aabb, Crowd, Geometry, KeptSolids, Member, Movers, Revision, Scene, SolidCache, SpareCaches,
};
use crate::world::callback::Listener;

/// Metres around a core's path that it may go into, and still count as moving alone: a push to the
/// side, and a stair up or down.
const ELBOW_ROOM: DVec3 = DVec3::new(0.03, 0.35, 0.03);

/// What no character's share of a tick changes.
pub(super) struct TickContext<'a> {
    pub level: &'a dyn Geometry,
    pub revision: Option<Revision>,
    pub movers: &'a Movers,
    pub triggers: &'a Triggers,
    pub dt: f64,
}

/// Buffers for one character at a time.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Scratch {
    pub pose: Pose,
    /// For the level, and for what moves.
    pub caches: (SpareCaches, SolidCache),
    trigger_changes: Changes,
    spare_moves: SpareMoves,
}

/// Which other characters a move must look for.
#[derive(Clone, Copy)]
pub(super) enum Neighbours<'a> {
    /// None, as it collides with none.
    Ignored,
    /// None, for as long as it stays in this box, which no other can come into.
    NoneWithin(Aabb),
    Crowd(&'a Crowd),
}

/// The steps that go one character at a time read this, and seldom the character itself.
pub(super) struct Job<'a> {
    character: &'a mut Character,
    me: Member,
    /// Seconds of its own time.
    dt: f64,
    root_motion: RootStep,
    progress: Progress,
    /// An error if its animation had too many events to reach the end of the tick.
    result: Result<()>,
}

enum Progress {
    /// Its animation waits at an event, for the callback.
    AtEvent(Update, AnimationEvent),
    /// It has been put somewhere, and may be inside another.
    NeedsRoom,
    ReadyToMove,
    /// It has turned and been posed, but its move left the box in which it was alone, and was undone.
    MustMoveAgain,
    Moved,
}

impl Job<'_> {
    /// Advances its animation to its first event, or to the end of the tick.
    pub fn animate_and_move_if_ghost(
        &mut self,
        context: &TickContext,
        crowd: &Crowd,
        scratch: &mut Scratch,
    ) {
        let character = &mut *self.character;
        if character.is_remote() {
            let scenery = scenery(context.level, context.movers, character);
            character.follow_view(&scenery, &mut scratch.pose, context.dt);
            return self.finish(context, scratch);
        }
        self.dt = character.input.take_time(context.dt);
        character.wake_if_disturbed(context.revision, context.movers, self.dt);
        let stance = character.input.stance();
        let ducks = character.input.wishes_to_duck(&character.body)
            && room_for(stance, self.me.id, character, context.level, context.movers, crowd);
        let scenery = |character: &_| scenery(context.level, context.movers, character);
        let update =
            character.begin_animation(ducks.then_some(stance), scenery, &mut scratch.pose, self.dt);
        self.advance_animation(update);

        // One that collides with nobody need not wait, and is then fetched from memory only once.
        if matches!(self.progress, Progress::ReadyToMove) && self.me.filter.is_ghost() {
            self.advance(Neighbours::Ignored, context, scratch);
        }
    }

    /// Takes its animation through its events.
    pub fn call_back(&mut self, context: &TickContext, listener: &mut Listener) -> Result<()> {
        while let Progress::AtEvent(update, event) = self.progress {
            let event = Event::Animation(event);
            listener.call(self.me.id, self.character, context.level, context.movers, event);
            self.character.resume_animation();
            self.advance_animation(update);
        }
        std::mem::replace(&mut self.result, Ok(()))
    }

    fn advance_animation(&mut self, mut update: Update) {
        if let Some(event) = self.character.advance_animation(&mut update) {
            self.progress = Progress::AtEvent(update, event);
            return;
        }
        self.result = update.result();
        let Character { def, input, animator, posture, body, .. } = &mut *self.character;
        self.root_motion = animator.root_motion(&def.0, body.position(), posture.facing, self.dt);
        let travel = body.free_travel(animator.steering_velocity(input), self.dt);
        let travel = flat(travel + self.root_motion.translation);
        self.progress =
            if body.motor.may_overlap_others { Progress::NeedsRoom } else { Progress::ReadyToMove };
        self.me = Member { travel, ..member(self.me.id, self.character) };
    }

    pub fn make_room(
        &mut self,
        context: &TickContext,
        crowd: &mut Crowd,
        full_at: &mut Option<Aabb>,
    ) {
        if let Progress::NeedsRoom = self.progress {
            let scenery = scenery(context.level, context.movers, self.character);
            make_room(self.me.id, self.character, &scenery, crowd, full_at);
            self.me.core = self.character.body.core();
            self.progress = Progress::ReadyToMove;
            crowd.set(self.me);
        }
    }

    /// Moves it, if no other character can come near it in this tick.
    pub fn move_if_alone(&mut self, context: &TickContext, crowd: &Crowd, scratch: &mut Scratch) {
        if self.me.filter.is_ghost() {
            return self.advance(Neighbours::Ignored, context, scratch);
        }
        let widen = |bounds: Aabb, by: DVec3| Aabb::new(bounds.min - by, bounds.max + by);
        let bounds = widen(self.me.core.swept(self.me.travel), ELBOW_ROOM);
        let mut is_alone = true;
        crowd.others(&self.me, &widen(bounds, ELBOW_ROOM + 0.01), |_| is_alone = false);
        if is_alone {
            self.advance(Neighbours::NoneWithin(bounds), context, scratch);
        }
    }

    /// All of its tick that follows its animation.
    #[inline]
    pub fn advance(
        &mut self,
        neighbours: Neighbours,
        context: &TickContext,
        scratch: &mut Scratch,
    ) {
        let is_alone = !matches!(neighbours, Neighbours::Crowd(_));
        if !(is_alone && self.character.sleep_on(self.dt)) {
            self.character.wake();
            let mut kept = std::mem::take(&mut self.character.body.solids);
            let has_moved = self.try_to_move(neighbours, context, &mut kept, scratch);
            self.character.body.solids = kept;
            if !has_moved {
                self.progress = Progress::MustMoveAgain;
                return;
            }
        }
        self.finish(context, scratch);
    }

    /// Triggers fire, and its events go out.
    #[inline]
    fn finish(&mut self, context: &TickContext, scratch: &mut Scratch) {
        context.triggers.fire(self.character, &mut scratch.trigger_changes);
        self.character.events.publish();
        self.me = member(self.me.id, self.character);
        self.progress = Progress::Moved;
    }

    /// Returns false if its move left the box in which it was alone, and was undone.
    fn try_to_move(
        &mut self,
        neighbours: Neighbours,
        context: &TickContext,
        kept: &mut KeptSolids,
        scratch: &mut Scratch,
    ) -> bool {
        let Self { character, me, root_motion, .. } = self;
        let (dt, Scratch { pose, caches, spare_moves, .. }) = (self.dt, scratch);

        // It turns, and its pose gives the pose box.
        let mut measured = Measured::Unposed;
        if !matches!(self.progress, Progress::MustMoveAgain) {
            let scenery = |character: &_| scenery(context.level, context.movers, character);
            character.turn(root_motion, scenery, pose, dt);
            measured = character.measure_pose(scenery, pose, dt);
        }
        let (resting_clip, silhouette) = character.resting_clip().unzip();
        let input = character.body_input(root_motion, silhouette, dt);

        // Nearby solids are gathered, unless it has them from its last tick.
        let scene = gather(character, &input, me, neighbours, context, kept, caches);

        // Its mode moves the body: the horizontal pass, the stance, the vertical pass and limb push.
        let may_sleep = resting_clip.is_some() && character.is_drowsy();
        let may_be_undone = matches!(neighbours, Neighbours::NoneWithin(_));
        let before = (may_sleep || may_be_undone).then(|| character.body.before_step(spare_moves));
        let (start, mut happened) = (character.position(), BodyEvents::default());
        character.body.step_in(&scene, &input, dt, &mut happened);
        if let (Neighbours::NoneWithin(bounds), Some(before)) = (neighbours, &before)
            && !bounds.holds(&character.body.core())
        {
            character.body.undo_step(before, spare_moves);
            return false;
        }
        let scenery = &scene.scenery();
        character.after_move(&happened, scenery, dt);

        // The feet are planted.
        character.plant_feet(start, measured, resting_clip.is_some(), scenery, pose, dt);

        if let (Some(clip), Some(revision), Some(before)) =
            (resting_clip, context.revision, &before)
            && may_sleep
            && !scene.has_crowd()
            && happened.is_empty()
            && character.body.is_as(before, spare_moves)
        {
            character.fall_asleep(clip, revision, context.movers, dt);
        }
        true
    }

    pub fn has_moved(&self) -> bool {
        matches!(self.progress, Progress::Moved)
    }

    /// Tells the crowd where it is, and where it is heading. Movers look for ghosts themselves.
    pub fn publish(&self, crowd: &mut Crowd) {
        if !self.me.filter.is_ghost() {
            crowd.set(self.me);
        }
    }
}

/// Looks up the solids that a move may meet, in the level and then among what moves.
#[inline]
fn gather<'a>(
    character: &mut Character,
    input: &BodyInput,
    me: &'a Member,
    neighbours: Neighbours<'a>,
    context: &TickContext<'a>,
    kept: &'a mut KeptSolids,
    (fixed, moving): &'a mut (SpareCaches, SolidCache),
) -> Scene<'a> {
    let region = character.body.surroundings(input, me.travel.length());
    let filter = character.body.motor.solid_filter(me.filter.layers, input.drop);
    let neighbourhood = character.body.neighbourhood(&region);
    let level = kept.gather(context.level, context.revision, filter, &neighbourhood, fixed);
    let scene = Scene::for_body(level).with_movers(context.movers, character.crushes.passing());
    let Neighbours::Crowd(crowd) = neighbours else { return scene.cached(&region, moving) };
    // Limbs and feet look for movers, but only the core meets other characters.
    let path = me.core.swept(me.travel).grown(0.02 * me.core.size().x);
    let path = Aabb::new(path.min.with_y(region.min.y), path.max.with_y(region.max.y));
    scene.with_crowd(crowd, me).cached(if scene.has_movers() { &region } else { &path }, moving)
}

/// Room for the jobs, kept between ticks.
#[derive(Default)]
pub(super) struct JobBuffer {
    jobs: Vec<Job<'static>>,
    chosen: Vec<CharacterId>,
}

impl JobBuffer {
    /// A job for each character, or `only` for some. The others hold still.
    pub fn lend<'a>(
        &mut self,
        characters: &'a mut Slots<CharacterId, Character>,
        only: Option<&[CharacterId]>,
    ) -> Vec<Job<'a>> {
        self.chosen.clear();
        self.chosen.extend(only.unwrap_or_default());
        self.chosen.sort_unstable();
        let mut jobs = std::mem::take(&mut self.jobs);
        for (id, character) in characters.iter_mut() {
            if only.is_some() && self.chosen.binary_search(&id).is_err() {
                character.keep_pose();
                continue;
            }
            jobs.push(Job {
                character,
                me: Member { id, ..Member::default() },
                dt: 0.0,
                root_motion: RootStep::default(),
                progress: Progress::ReadyToMove,
                result: Ok(()),
            });
        }
        jobs
    }

    pub fn take_back(&mut self, jobs: Vec<Job>) {
        // Collecting in place keeps the allocation, and drops the borrows.
        self.jobs = jobs.into_iter().map_while(|_| None).collect();
    }
}

impl Clone for JobBuffer {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for JobBuffer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("JobBuffer")
    }
}
