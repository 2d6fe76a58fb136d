//! Takes a group of movers through a tick, and has them carry and push characters.
//!
//! They go in steps that are short beside a core. Each is a trial: if it crushes anyone it is
//! undone and tried at half the length, which finds the point of contact.

use glam::DVec3;

use super::crowding::{depenetrate, member, scenery};
use crate::base::math::twist_of;
use crate::base::slots::{MoverId, Slots};
use crate::body::{Body, Checkpoint, Motor, PushBlocked, PushRequest};
use crate::character::Character;
use crate::collision::{
    Aabb, Crowd, Geometry, Mover, Movers, OnCrush, Owner, Placement, Push, SKIN, Scene,
};
use crate::world::CharacterId;

/// Beyond this the steps of one tick get longer instead.
const MAX_STEPS: f64 = 4096.0;
/// Trials for each mover to find its points of contact in.
const MAX_RETRIES: usize = 1024;
/// Sides of a mover that one body gives way to in a step.
const MAX_PUSHES: usize = 8;
/// Bodies in a row that one push is passed on to, which bounds the stack that it takes.
const MAX_CHAIN: usize = 512;
/// Times that one push may ask each body to give way, on average.
const MAX_ASKS: usize = 16;
/// Movers whose travel at a body differs by less than this share are parts of one thing.
const ALIKE: f64 = 0.01;

/// Kept between ticks, so that they allocate nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct PassBuffers {
    /// The movers of the group that nothing has stopped yet.
    parts: Vec<Part>,
    near: Vec<Near>,
    /// The movers that are carrying or pushing a body: one, and those that go as it does.
    acting: Vec<MoverId>,
    /// The bodies of the chain that was crushed.
    crushed: Vec<CharacterId>,
}

/// A mover, and the ends of its step.
#[derive(Clone, Copy, Debug)]
struct Part {
    id: MoverId,
    from: Placement,
    to: Placement,
}

/// A character that the movers may reach.
#[derive(Clone, Copy, Debug)]
struct Near {
    id: CharacterId,
    /// As it was before this step.
    before: Checkpoint,
    start: DVec3,
    /// The place among the parts of the one that it rides.
    rides: Option<usize>,
    moved: bool,
}

/// The mover that left a body no room.
struct CrushedBy(MoverId);

/// One group's share of a tick.
pub(super) struct MoverPass<'a> {
    pub level: &'a dyn Geometry,
    pub movers: &'a mut Movers,
    pub crowd: &'a mut Crowd,
    pub characters: &'a mut Slots<CharacterId, Character>,
    /// Those whose modes hold a mover; by mover.
    pub holders: &'a [(MoverId, CharacterId)],
    pub buffers: &'a mut PassBuffers,
}

impl MoverPass<'_> {
    pub fn run(&mut self, group: impl ExactSizeIterator<Item = MoverId>) {
        let retries = MAX_RETRIES * group.len();
        let travel = self.begin(group);
        let longest = 1.0 / (travel / self.gather()).ceil().clamp(1.0, MAX_STEPS);
        let (mut done, mut step) = (0.0, longest);
        for _ in 0..4 * (1.0 / longest) as usize + retries {
            let next = if done + step > 1.0 - 1e-12 { 1.0 } else { done + step };
            match self.try_step(done, next) {
                Ok(()) => (done, step) = (next, (2.0 * step).min(longest)),
                Err(_) if step * travel > SKIN / 2.0 => step /= 2.0,
                Err(CrushedBy(id)) => {
                    self.crush(id, done);
                    step = longest;
                }
            }
            if done == 1.0 || self.buffers.parts.is_empty() {
                break;
            }
        }
        for part in self.buffers.parts.drain(..) {
            self.movers.all[part.id].end_tick(done);
        }
    }

    /// Visits the characters that a mover may touch in this tick, and those who hold it.
    pub fn visit_reached(
        id: MoverId,
        mover: &Mover,
        crowd: &Crowd,
        holders: &[(MoverId, CharacterId)],
        mut visit: impl FnMut(CharacterId),
    ) {
        crowd.search(&mover.swept_bounds().grown(2.0 * SKIN), |member| visit(member.id));
        let first = holders.partition_point(|holder| holder.0 < id);
        for holder in holders[first..].iter().take_while(|holder| holder.0 == id) {
            visit(holder.1);
        }
    }

    /// Returns the most metres that any of the movers may travel.
    fn begin(&mut self, group: impl Iterator<Item = MoverId>) -> f64 {
        let PassBuffers { parts, near, acting, .. } = self.buffers;
        near.clear();
        near.reserve(8);
        acting.reserve(8);
        let mut travel = 0.0f64;
        for id in group {
            let mover = &self.movers.all[id];
            parts.push(Part { id, from: mover.placement(), to: mover.placement() });
            travel = travel.max(mover.most_travel());
        }
        travel
    }

    /// Finds who is within reach. Returns the longest step, in metres, that is short beside them.
    fn gather(&mut self) -> f64 {
        let PassBuffers { parts, near, .. } = self.buffers;
        let mut shortest = f64::INFINITY;
        for part in parts {
            Self::visit_reached(
                part.id,
                &self.movers.all[part.id],
                self.crowd,
                self.holders,
                |id| {
                    let body = self.characters[id].body();
                    shortest = shortest.min(body.core().size().min_element() / 4.0);
                    near.push(Near::new(id, body));
                },
            );
        }
        near.sort_unstable_by_key(|near| near.id);
        near.dedup_by_key(|near| near.id);
        let mut index = 0;
        while let Some(&Near { id, .. }) = near.get(index) {
            index += 1;
            // One that was just put on a platform rides it from the first tick.
            let character = &mut self.characters[id];
            let scenery = scenery(self.level, self.movers, character);
            depenetrate(&mut character.body.motor, &scenery, &mut character.events);
            let me = member(id, character);
            self.crowd.set(me);

            // One that stands on its head rides with it.
            let head =
                Aabb::new(me.core.min.with_y(me.core.max.y), me.core.max + DVec3::Y * (2.0 * SKIN));
            self.crowd.others(&me, &head, |other| {
                let body = &self.characters[other.id].body;
                if body.motor.support() == Some(Owner::Character(id))
                    && near.iter().all(|near| near.id != other.id)
                {
                    near.push(Near::new(other.id, body));
                }
            });
        }
        shortest
    }

    /// Tells those who were crushed. Unless the mover goes on through them, its tick ends at `done`.
    fn crush(&mut self, id: MoverId, done: f64) {
        let mover = &mut self.movers.all[id];
        let rule = mover.crush_rule();
        let mut goes_on = rule == OnCrush::GoOn;
        for (index, &victim) in self.buffers.crushed.iter().enumerate() {
            let Character { crushes, events, .. } = &mut self.characters[victim];
            // Only the first is touched by the mover; the rest are behind it.
            goes_on &= crushes.note(id, goes_on && index == 0, events) || index > 0;
        }
        if !goes_on {
            self.buffers.parts.retain(|part| part.id != id);
            mover.end_tick(done);
            if rule == OnCrush::Reverse {
                mover.reverse();
            }
        }
    }

    fn try_step(&mut self, done: f64, next: f64) -> Result<(), CrushedBy> {
        self.go_to_share(next);
        let PassBuffers { parts, near, .. } = self.buffers;
        for near in near {
            *near = Near::new(near.id, self.characters[near.id].body());
            let base = mover_under(self.characters, near.id);
            near.rides = parts.iter().position(|part| Some(part.id) == base);
        }
        self.carry_riders();
        let result = self.push_all_out();
        if result.is_ok() {
            self.settle();
        } else {
            self.go_to_share(done);
            self.undo();
        }
        result
    }

    fn go_to_share(&mut self, share: f64) {
        for part in &mut self.buffers.parts {
            let mover = &mut self.movers.all[part.id];
            part.from = mover.placement();
            mover.go_to_share(share);
            part.to = mover.placement();
            self.movers.refile(part.id);
        }
    }

    /// Makes a part the one that acts on a body, with all that go as it does there. Returns where
    /// they would carry the body.
    fn act_with(&mut self, part: Part, near: Near) -> DVec3 {
        let carry = part.carry(near.start);
        let PassBuffers { parts, acting, .. } = self.buffers;
        acting.clear();
        for other in parts {
            if other.carry(near.start).distance(carry) <= ALIKE * carry.length() {
                acting.push(other.id);
            }
        }
        near.start + carry
    }

    /// A rider can be held back by one that has not been carried yet, and then goes again.
    fn carry_riders(&mut self) {
        for _ in 0..self.buffers.near.len() {
            let (mut was_held, mut has_gained) = (false, false);
            for index in 0..self.buffers.near.len() {
                let near = self.buffers.near[index];
                let Some(base) = near.rides else { continue };
                let goal = self.act_with(self.buffers.parts[base], near);
                let start = self.characters[near.id].position();
                if goal.distance(start) > 1e-12 {
                    was_held |=
                        self.displace(near.id, |motor, scene| motor.carry(scene, goal - start));
                    has_gained |= self.characters[near.id].position().distance(start) > 1e-9;
                }
            }
            if !(was_held && has_gained) {
                return;
            }
        }
    }

    fn push_all_out(&mut self) -> Result<(), CrushedBy> {
        // A push adds to the list, and may move one that was seen to already.
        let mut result = Ok(());
        for _ in 0..MAX_PUSHES {
            let mut index = 0;
            while let Some(&near) = self.buffers.near.get(index) {
                for part in 0..self.buffers.parts.len() {
                    self.push_out(near, self.buffers.parts[part])?;
                }
                index += 1;
            }
            let Some((victim, mover)) = self.first_overlap() else { return Ok(()) };
            self.buffers.crushed.clear();
            self.buffers.crushed.push(victim);
            result = Err(CrushedBy(mover));
        }
        result
    }

    /// Whether a mover is solid to a body, and can move it.
    fn can_push(&self, mover: MoverId, id: CharacterId) -> bool {
        let character = &self.characters[id];
        let filter = character.body.motor.solid_filter(character.filter.layers, false);
        filter.meets(self.movers.all[mover].object().passage)
            && !character.body().is_stuck()
            && character.crushes.passing().all(|id| id != mover)
    }

    /// A body that has been moved and is inside a mover, and that mover.
    fn first_overlap(&self) -> Option<(CharacterId, MoverId)> {
        for near in self.buffers.near.iter().filter(|near| near.moved) {
            let core = self.characters[near.id].body().core();
            for &Part { id, .. } in &self.buffers.parts {
                if self.can_push(id, near.id) && self.movers.all[id].object().overlaps(&core) {
                    return Some((near.id, id));
                }
            }
        }
        None
    }

    /// Moves a body to the leading side of a part.
    fn push_out(&mut self, near: Near, part: Part) -> Result<(), CrushedBy> {
        let core = self.characters[near.id].body().core();
        if !self.movers.all[part.id].object().bounds().touches(&core.grown(SKIN)) {
            return Ok(());
        }
        let goal = self.act_with(part, near);
        let heading = part.carry(core.center()).normalize_or_zero();
        for _ in 0..MAX_PUSHES {
            let Some((Push { normal, depth, .. }, mover)) = self.first_push(near.id, goal) else {
                return Ok(());
            };
            self.buffers.crushed.clear();
            let mut budget = MAX_ASKS * self.characters.len().max(16);
            if !self.push(near.id, PushRequest { normal, depth, heading }, &mut budget) {
                return Err(CrushedBy(mover));
            }
        }
        // In a hollow each side passes it to the other, so it goes with the hollow.
        let rest = goal - self.characters[near.id].position();
        self.displace(near.id, |motor, scene| motor.carry(scene, rest));
        Ok(())
    }

    /// Of the movers that act on a body, and would have carried it to `goal`.
    fn first_push(&self, id: CharacterId, goal: DVec3) -> Option<(Push, MoverId)> {
        let body = self.characters[id].body();
        let (core, carry) = (body.core(), goal - body.position());
        let mut first: Option<(Push, MoverId)> = None;
        for &mover in self.buffers.acting.iter().filter(|&&mover| self.can_push(mover, id)) {
            self.movers.all[mover].object().solids(&core.grown(SKIN), &mut |solid| {
                if let Some(push) = solid.push_on(&core, carry)
                    && first.is_none_or(|first| push.comes_before(&first.0))
                {
                    first = Some((push, mover));
                }
            });
        }
        first
    }

    /// Makes a body give way, and those in its way before it. Those who cannot are left in
    /// `crushed`.
    fn push(&mut self, id: CharacterId, mut push: PushRequest, budget: &mut usize) -> bool {
        self.buffers.crushed.push(id);
        let base = mover_under(self.characters, id);
        let rides = base.is_some_and(|base| self.buffers.acting.contains(&base));
        while *budget > 0 && self.buffers.crushed.len() <= MAX_CHAIN {
            *budget -= 1;
            let start = self.characters[id].position();
            let Err(resisted) =
                self.displace(id, |motor, scene| motor.give_way(scene, push, rides))
            else {
                self.buffers.crushed.pop();
                return true;
            };
            let PushBlocked::By(other, onward) = resisted else { break };
            if self.buffers.crushed.contains(&other) || !self.push(other, onward, budget) {
                break;
            }
            push.depth -= (self.characters[id].position() - start).dot(push.normal);
        }
        false
    }

    /// Moves a body among all but the movers that act on it, in a way that can be undone.
    fn displace<T>(&mut self, id: CharacterId, go: impl FnOnce(&mut Motor, &Scene) -> T) -> T {
        let PassBuffers { near, acting, .. } = self.buffers;
        let character = &mut self.characters[id];
        match near.iter_mut().find(|near| near.id == id) {
            Some(near) => near.moved = true,
            None => near.push(Near { moved: true, ..Near::new(id, character.body()) }),
        }
        let me = member(id, character);
        let scene = scenery(self.level, self.movers, character).with_crowd(self.crowd, &me);
        let result = go(&mut character.body.motor, &scene.without_movers(acting));
        self.crowd.set(member(id, character));
        result
    }

    fn settle(&mut self) {
        let PassBuffers { parts, near, .. } = self.buffers;
        for near in near.iter().filter(|near| near.moved || near.rides.is_some()) {
            let character = &mut self.characters[near.id];
            let me = member(near.id, character);
            let scene = scenery(self.level, self.movers, character).with_crowd(self.crowd, &me);
            character.body.motor.settle(&scene, near.before);
            if let Some(Part { from, to, .. }) = near.rides.map(|base| parts[base]) {
                character.posture.turn_by(twist_of(from.turn_to(&to)));
            }
            self.crowd.set(member(near.id, character));
        }
    }

    fn undo(&mut self) {
        for near in self.buffers.near.iter().filter(|near| near.moved) {
            let character = &mut self.characters[near.id];
            character.body.motor.restore(near.before);
            self.crowd.set(member(near.id, character));
        }
    }
}

impl Part {
    /// How far its step takes a point.
    fn carry(&self, point: DVec3) -> DVec3 {
        self.from.carry(&self.to, point)
    }
}

impl Near {
    fn new(id: CharacterId, body: &Body) -> Self {
        let (before, start) = (body.motor.checkpoint(), body.position());
        Self { id, before, start, rides: None, moved: false }
    }
}

/// The mover that a character is on, or that those under it are on.
fn mover_under(characters: &Slots<CharacterId, Character>, mut id: CharacterId) -> Option<MoverId> {
    for _ in 0..MAX_CHAIN {
        let body = characters.get(id).map(Character::body).filter(|body| !body.is_stuck())?;
        match body.motor.support()? {
            Owner::Character(below) => id = below,
            Owner::Mover(mover) => return Some(mover),
            _ => return None,
        }
    }
    None
}
