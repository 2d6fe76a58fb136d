//! One character's way through a tick.

use glam::DVec3;

use super::crowding::{make_room, member, scenery};
use super::triggers::Triggers;
use super::workers::Scratch;
use super::{CharacterId, WorldCallback};
use crate::animation::{AnimationEvent, Update};
use crate::character::{Character, Measured};
use crate::check::MAX_COORDINATE;
use crate::collision::{Aabb, Crowd, Geometry, Member, Movers, Nearby, Shortlist};
use crate::slots::Slots;

/// Metres around a core's path that it may be pushed into, and still count as moving alone.
const ELBOW_ROOM: f64 = 0.03;

/// What no turn changes.
pub(super) struct Stage<'a, G> {
    pub level: &'a G,
    pub movers: &'a Movers,
    pub triggers: &'a Triggers,
    pub dt: f64,
}

/// The passes that go one character at a time read this, and seldom the character itself.
pub(super) struct Turn<'a> {
    character: &'a mut Character,
    me: Member,
    progress: Progress,
}

enum Progress {
    /// Its animation has stopped at an event, for the callback.
    Waiting(Update, AnimationEvent),
    /// It may be inside another.
    New,
    Animated,
    /// It has turned and been measured, but its move left its own ground and was undone.
    Measured,
    Moved,
}

/// Room for the turns, kept between ticks.
#[derive(Default)]
pub(super) struct TurnBuffer(Vec<Turn<'static>>);

impl TurnBuffer {
    pub fn lend<'a>(&mut self, characters: &'a mut Slots<CharacterId, Character>) -> Vec<Turn<'a>> {
        let mut turns = std::mem::take(&mut self.0);
        let turn = |(id, character)| Turn {
            character,
            me: Member { id, ..Member::default() },
            progress: Progress::Animated,
        };
        turns.extend(characters.iter_mut().map(turn));
        turns
    }

    pub fn take_back(&mut self, turns: Vec<Turn>) {
        // Collecting in place keeps the allocation, and drops the borrows.
        self.0 = turns.into_iter().map_while(|_| None).collect();
    }
}

impl Clone for TurnBuffer {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for TurnBuffer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("TurnBuffer")
    }
}

impl Turn<'_> {
    /// The crowd need not know where such a one is. Movers look for themselves.
    fn is_ghost(&self) -> bool {
        self.me.filter.is_ghost()
    }

    pub fn has_moved(&self) -> bool {
        matches!(self.progress, Progress::Moved)
    }

    /// Advances its animation as far as its first event.
    pub fn animate<G: Geometry>(&mut self, stage: &Stage<G>, crowd: &Crowd, scratch: &mut Scratch) {
        let character = &mut *self.character;
        // With movers, this came before them.
        if stage.movers.is_empty() {
            character.begin_tick(stage.dt);
        }
        let may_duck = character.wishes_to_duck() && {
            let (scenery, me) =
                (scenery(stage.level, stage.movers, character), member(self.me.id, character));
            character.body().fits(&scenery.with_crowd(crowd, &me), crate::Stance::Crouch)
        };
        let mut update = character.begin_animation(may_duck, stage.dt);
        match character.next_event(&mut update) {
            Some(event) => self.progress = Progress::Waiting(update, event),
            None => self.end_animation(stage.dt),
        }
        // A ghost need not wait, and is then fetched from memory only once.
        if matches!(self.progress, Progress::Animated) && self.is_ghost() {
            self.move_alone(stage, crowd, scratch);
        }
    }

    /// Advances the rest of the way, through the callback, and tells the crowd where it is heading.
    pub fn call_back<G>(
        &mut self,
        stage: &Stage<G>,
        crowd: &mut Crowd,
        callback: &mut (impl WorldCallback + ?Sized),
    ) {
        if let Progress::Waiting(update, first) = &mut self.progress {
            let mut next = Some(*first);
            while let Some(event) = next {
                callback.on_animation(self.me.id, self.character, event);
                self.character.after_event();
                next = self.character.next_event(update);
            }
            self.end_animation(stage.dt);
        }
        if !self.is_ghost() {
            crowd.set(self.me);
        }
    }

    fn end_animation(&mut self, dt: f64) {
        self.me =
            Member { travel: self.character.free_travel(dt), ..member(self.me.id, self.character) };
        self.progress =
            if self.character.body().may_intrude { Progress::New } else { Progress::Animated };
    }

    pub fn make_room<G: Geometry>(&mut self, stage: &Stage<G>, crowd: &mut Crowd) {
        if let Progress::New = self.progress {
            make_room(
                self.me.id,
                self.character,
                scenery(stage.level, stage.movers, self.character),
                crowd,
            );
            (self.me.core, self.progress) = (self.character.body().core(), Progress::Animated);
            crowd.set(self.me);
        }
    }

    /// Moves it, if no other character can come near it in this tick.
    pub fn move_alone<G: Geometry>(
        &mut self,
        stage: &Stage<G>,
        crowd: &Crowd,
        scratch: &mut Scratch,
    ) {
        let is_ghost = self.is_ghost();
        let own_ground = column(&self.me.core.swept(self.me.travel), ELBOW_ROOM);
        let mut is_alone = true;
        crowd.others(&self.me, &column(&own_ground, ELBOW_ROOM + 0.01), |_| is_alone = false);
        if !is_alone {
            return;
        }
        let (character, mut lists) = (&mut *self.character, [Shortlist::new(), Shortlist::new()]);
        let (measured, region) = (
            character.turn_and_measure(&mut scratch.pose, stage.dt),
            character.body().surroundings(self.me.travel.length()),
        );
        let [fixed, moving] = &mut lists;
        let level = Nearby::new(stage.level, &region, fixed);
        let scene = scenery(&level, stage.movers, character).knowing(&region, moving);

        let before = (!is_ghost).then(|| character.body().clone());
        let step = character.step_body(&scene, stage.dt);
        if let Some(body) = before.filter(|_| !own_ground.holds(&character.body().core())) {
            (*character.body_mut(), self.progress) = (body, Progress::Measured);
            return;
        }
        character.finish_move(&scene, &step, measured, &mut scratch.pose, stage.dt);
        self.finish(stage, scratch);
    }

    /// Tells the crowd where it has gone, if it has.
    pub fn publish(&self, crowd: &mut Crowd) {
        if self.has_moved() && !self.is_ghost() {
            crowd.set(self.me);
        }
    }

    pub fn move_among_others<G: Geometry>(
        &mut self,
        stage: &Stage<G>,
        crowd: &mut Crowd,
        scratch: &mut Scratch,
    ) {
        let character = &mut *self.character;
        let measured = match self.progress {
            Progress::Moved => return,
            Progress::Measured => Measured::Unposed,
            _ => character.turn_and_measure(&mut scratch.pose, stage.dt),
        };
        let (region, mut lists) = (
            character.body().surroundings(self.me.travel.length()),
            [Shortlist::new(), Shortlist::new()],
        );
        let [fixed, moving] = &mut lists;
        let level = Nearby::new(stage.level, &region, fixed);
        let scene = scenery(&level, stage.movers, character).with_crowd(crowd, &self.me);
        // Limbs and feet look for movers, but only the core meets other characters.
        let path = column(&self.me.core.swept(self.me.travel), 0.02 * self.me.core.size().x);
        let path = Aabb::new(path.min.with_y(region.min.y), path.max.with_y(region.max.y));
        let scene = scene.knowing(if scene.has_movers() { &region } else { &path }, moving);

        let step = character.step_body(&scene, stage.dt);
        character.finish_move(&scene, &step, measured, &mut scratch.pose, stage.dt);
        self.finish(stage, scratch);
        self.publish(crowd);
    }

    fn finish<G>(&mut self, stage: &Stage<G>, scratch: &mut Scratch) {
        stage.triggers.fire(self.character, &mut scratch.changes);
        self.character.report_events();
        (self.me, self.progress) = (member(self.me.id, self.character), Progress::Moved);
    }
}

/// All that is over or under a box, or within `margin` metres of that.
fn column(bounds: &Aabb, margin: f64) -> Aabb {
    let out = DVec3::new(margin, 4.0 * MAX_COORDINATE, margin);
    Aabb::new(bounds.min - out, bounds.max + out)
}
