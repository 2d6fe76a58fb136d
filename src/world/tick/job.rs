//! How far one character has come in the [schedule](super::schedule).

use glam::DVec3;

use super::context::{Company, MovePlan, Room, Scratch, Stages, Strayed, TickContext};
use super::crowding::{make_room, member, scenery};
use crate::Result;
use crate::animation::{AnimationEvent, Update};
use crate::character::{Character, Event, RootStep};
use crate::collision::{Aabb, Crowd, Member};
use crate::math::flat;
use crate::slots::Slots;
use crate::world::CharacterId;
use crate::world::callback::Listener;

/// Metres around a core's path that it may go into, and still count as moving alone: a push to the
/// side, and a stair up or down.
const ELBOW_ROOM: DVec3 = DVec3::new(0.03, 0.35, 0.03);

/// The passes that go one character at a time read this, and seldom the character itself.
pub(in crate::world) struct Job<'a> {
    character: &'a mut Character,
    stages: Stages,
    me: Member,
    /// Seconds of its own time.
    dt: f64,
    root_motion: RootStep,
    progress: Progress,
    /// An error if its animation had too many events to reach the end of the tick.
    pub result: Result<()>,
}

enum Progress {
    /// Its animation has paused at an event, for the callback.
    Paused(Option<Update>, AnimationEvent),
    /// It may be inside another.
    Placed,
    Animated,
    Strayed,
    Moved,
}

/// Room for the jobs, kept between ticks.
#[derive(Default)]
pub(in crate::world) struct JobBuffer(Vec<Job<'static>>);

impl JobBuffer {
    pub fn lend<'a>(
        &mut self,
        characters: &'a mut Slots<CharacterId, Character>,
        stages: Stages,
    ) -> Vec<Job<'a>> {
        let mut jobs = std::mem::take(&mut self.0);
        jobs.extend(characters.iter_mut().map(|(id, character)| Job {
            character,
            stages,
            me: Member { id, ..Member::default() },
            dt: 0.0,
            root_motion: RootStep::default(),
            progress: Progress::Animated,
            result: Ok(()),
        }));
        jobs
    }

    pub fn take_back(&mut self, jobs: Vec<Job>) {
        // Collecting in place keeps the allocation, and drops the borrows.
        self.0 = jobs.into_iter().map_while(|_| None).collect();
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

impl Job<'_> {
    pub fn is_ready_ghost(&self) -> bool {
        matches!(self.progress, Progress::Animated) && self.me.filter.is_ghost()
    }

    pub fn has_moved(&self) -> bool {
        matches!(self.progress, Progress::Moved)
    }

    /// Advances its animation to the next event, or to the end of the tick.
    pub fn animate(&mut self, context: &TickContext, crowd: &Crowd) {
        let mut update = match &mut self.progress {
            Progress::Paused(update, _) => update.take(),
            _ => None,
        };
        if update.is_none() {
            self.dt = self.character.input.take_time(context.dt);
        }
        let room = Room { id: self.me.id, level: context.level, movers: context.movers, crowd };
        if let Some(event) = (self.stages.animate)(self.character, &mut update, &room, self.dt) {
            self.progress = Progress::Paused(update, event);
            return;
        }
        self.result = update.map_or(Ok(()), |update| update.result());
        let Character { def, input, animator, figure, body, .. } = &mut *self.character;
        self.root_motion = animator.root_motion(&def.0, body.position(), figure.facing, self.dt);
        let travel = body.free_travel(animator.steering_velocity(input), self.dt);
        self.progress =
            if body.motor.may_overlap_others { Progress::Placed } else { Progress::Animated };
        self.me = Member {
            travel: flat(travel + self.root_motion.translation),
            ..member(self.me.id, self.character)
        };
    }

    /// Takes its animation through its events.
    pub fn call_back(&mut self, context: &TickContext, crowd: &Crowd, owner: &mut Listener) {
        while let Progress::Paused(_, event) = self.progress {
            owner.call(
                self.me.id,
                self.character,
                context.level,
                context.movers,
                Event::Animation(event),
            );
            self.animate(context, crowd);
        }
    }

    pub fn make_room(
        &mut self,
        context: &TickContext,
        crowd: &mut Crowd,
        full_at: &mut Option<Aabb>,
    ) {
        if let Progress::Placed = self.progress {
            let scenery = scenery(context.level, context.movers, self.character);
            make_room(self.me.id, self.character, &scenery, crowd, full_at);
            self.me.core = self.character.body.core();
            self.progress = Progress::Animated;
            crowd.set(self.me);
        }
    }

    /// Moves it, if no other character can come near it in this tick.
    pub fn move_if_alone(&mut self, context: &TickContext, crowd: &Crowd, scratch: &mut Scratch) {
        if self.me.filter.is_ghost() {
            return self.advance(Company::Ghost, context, scratch);
        }
        let widen = |bounds: Aabb, by: DVec3| Aabb::new(bounds.min - by, bounds.max + by);
        let bounds = widen(self.me.core.swept(self.me.travel), ELBOW_ROOM);
        let mut is_alone = true;
        crowd.others(&self.me, &widen(bounds, ELBOW_ROOM + 0.01), |_| is_alone = false);
        if is_alone {
            self.advance(Company::Alone(bounds), context, scratch);
        }
    }

    pub fn advance(&mut self, company: Company, context: &TickContext, scratch: &mut Scratch) {
        let is_retry = matches!(self.progress, Progress::Strayed);
        let Self { dt, root_motion, .. } = *self;
        let plan = MovePlan { me: &self.me, dt, root_motion, company, is_retry };
        match (self.stages.advance)(self.character, &plan, context, scratch) {
            Ok(()) => {
                self.me = member(self.me.id, self.character);
                self.progress = Progress::Moved;
            }
            Err(Strayed) => self.progress = Progress::Strayed,
        }
    }

    /// Tells the crowd where it is, and where it is heading. Movers look for ghosts themselves.
    pub fn publish(&self, crowd: &mut Crowd) {
        if !self.me.filter.is_ghost() {
            crowd.set(self.me);
        }
    }
}
