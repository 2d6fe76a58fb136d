//! Advances movers, which carry and push characters.
//!
//! A mover goes in steps that are short beside a core. Each is a trial: if it crushes anyone it is
//! undone and tried at half the length, which finds the point of contact.

use glam::DVec3;

use super::crowding::{depenetrate, member, scenery};
use crate::body::{Body, Checkpoint, Motor, PushBlocked, PushRequest};
use crate::character::Character;
use crate::collision::{
    Aabb, Crowd, Geometry, Movers, OnCrush, Owner, Placement, Push, SKIN, Scene,
};
use crate::ids::MoverId;
use crate::math::twist_of;
use crate::slots::Slots;
use crate::world::CharacterId;

/// Beyond this the steps of one tick get longer instead.
const MAX_STEPS: f64 = 4096.0;
/// Sides of a mover that one body gives way to in a step.
const MAX_PUSHES: usize = 8;
/// Bodies in a row that one push is passed on to, which bounds the stack that it takes.
const MAX_CHAIN: usize = 512;
/// Times that one push may ask each body to give way, on average.
const MAX_ASKS: usize = 16;

/// Kept between ticks, so that they allocate nothing.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct MoverBuffers {
    ids: Vec<MoverId>,
    holders: Vec<(MoverId, CharacterId)>,
    near: Vec<Near>,
    /// The bodies of the chain that was crushed.
    crushed: Vec<CharacterId>,
}

/// A character that the mover may reach.
#[derive(Clone, Copy, Debug)]
struct Near {
    id: CharacterId,
    /// As it was before this step.
    before: Checkpoint,
    rides: bool,
    /// Where this step carries it.
    goal: DVec3,
    moved: bool,
}

/// One mover's share of a tick.
struct MoverPass<'a> {
    id: MoverId,
    level: &'a dyn Geometry,
    movers: &'a mut Movers,
    crowd: &'a mut Crowd,
    characters: &'a mut Slots<CharacterId, Character>,
    /// Those whose modes hold a mover. They need not touch it.
    holders: &'a [(MoverId, CharacterId)],
    near: &'a mut Vec<Near>,
    crushed: &'a mut Vec<CharacterId>,
}

pub(in crate::world) fn advance(
    level: &dyn Geometry,
    movers: &mut Movers,
    characters: &mut Slots<CharacterId, Character>,
    crowd: &mut Crowd,
    MoverBuffers { ids, holders, near, crushed }: &mut MoverBuffers,
    dt: f64,
) {
    if movers.is_empty() {
        return;
    }
    movers.refile_all();
    ids.extend(movers.all.keys());
    near.reserve(8);
    holders.clear();
    holders.reserve(8);
    holders.extend(characters.iter().filter_map(
        |(id, character)| match character.body.motor.anchor {
            Some(Owner::Mover(mover)) => Some((mover, id)),
            _ => None,
        },
    ));
    for id in ids.drain(..) {
        movers.all[id].begin_tick(dt);
        if movers.all[id].most_travel() > 0.0 {
            MoverPass { id, level, movers, crowd, characters, holders, near, crushed }.run();
        }
    }
    for Character { body, crushes, .. } in characters.values_mut() {
        let core = body.core().grown(SKIN);
        crushes.end_passes(|id| movers.get(id).is_none_or(|mover| !mover.object().overlaps(&core)));
    }
}

impl MoverPass<'_> {
    fn run(&mut self) {
        let mover = &self.movers.all[self.id];
        let (travel, rule) = (mover.most_travel(), mover.crush_rule());
        let longest = 1.0 / (travel / self.gather()).ceil().clamp(1.0, MAX_STEPS);
        let (mut done, mut step, mut is_blocked) = (0.0, longest, false);
        for _ in 0..4 * (1.0 / longest) as u32 + 1024 {
            let next = if done + step > 1.0 - 1e-12 { 1.0 } else { done + step };
            if self.try_step(done, next) {
                (done, step) = (next, (2.0 * step).min(longest));
            } else if step * travel > SKIN / 2.0 {
                step /= 2.0;
            } else {
                (is_blocked, step) = (!self.crush(rule == OnCrush::GoOn), longest);
            }
            if done == 1.0 || is_blocked {
                break;
            }
        }
        let mover = &mut self.movers.all[self.id];
        mover.end_tick(done);
        if is_blocked && rule == OnCrush::Reverse {
            mover.reverse();
        }
    }

    /// Finds who is within reach. Returns the longest step, in metres, that is short beside them.
    fn gather(&mut self) -> f64 {
        self.near.clear();
        let mut shortest = f64::INFINITY;
        let reach = self.movers.all[self.id].swept_bounds().grown(2.0 * SKIN);
        self.crowd.search(&reach, |member| {
            shortest = shortest.min(member.core.size().min_element() / 4.0);
            self.near.push(Near::new(member.id, self.characters[member.id].body()));
        });
        for &(_, id) in self.holders.iter().filter(|holder| holder.0 == self.id) {
            let body = self.characters[id].body();
            shortest = shortest.min(body.core().size().min_element() / 4.0);
            self.near.push(Near::new(id, body));
        }
        self.near.sort_unstable_by_key(|near| near.id);
        self.near.dedup_by_key(|near| near.id);
        let mut index = 0;
        while let Some(&near) = self.near.get(index) {
            index += 1;
            // One that was just put on a platform rides it from the first tick.
            let character = &mut self.characters[near.id];
            let scenery = scenery(self.level, self.movers, character);
            depenetrate(&mut character.body.motor, &scenery, &mut character.events);
            let me = member(near.id, character);
            self.crowd.set(me);

            // One that stands on its head rides with it.
            let head =
                Aabb::new(me.core.min.with_y(me.core.max.y), me.core.max + DVec3::Y * (2.0 * SKIN));
            self.crowd.others(&me, &head, |other| {
                let body = &self.characters[other.id].body;
                if body.motor.support() == Some(Owner::Character(me.id))
                    && self.near.iter().all(|near| near.id != other.id)
                {
                    self.near.push(Near::new(other.id, body));
                }
            });
        }
        shortest
    }

    /// Tells those who were crushed. Returns whether the mover may go on through them.
    fn crush(&mut self, goes_on: bool) -> bool {
        // Only the first is touched by the mover; the rest are behind it.
        let mut noted = goes_on;
        for (index, &id) in self.crushed.iter().enumerate() {
            let Character { crushes, events, .. } = &mut self.characters[id];
            noted &= crushes.note(self.id, goes_on && index == 0, events) || index > 0;
        }
        noted
    }

    fn try_step(&mut self, done: f64, next: f64) -> bool {
        let from = self.movers.all[self.id].placement();
        let to = self.go_to_share(next);
        for near in self.near.iter_mut() {
            let body = self.characters[near.id].body();
            *near = Near::new(near.id, body);
            near.rides = rides(self.characters, near.id, self.id);
            near.goal += from.carry(&to, body.position());
        }
        self.carry_riders();
        let is_clear = self.push_all_out(&from, &to);
        if is_clear {
            self.settle(twist_of(from.turn_to(&to)));
        } else {
            self.go_to_share(done);
            self.undo();
        }
        is_clear
    }

    fn go_to_share(&mut self, share: f64) -> Placement {
        self.movers.all[self.id].go_to_share(share);
        self.movers.refile(self.id);
        self.movers.all[self.id].placement()
    }

    /// A rider can be held back by one that has not been carried yet, and then goes again.
    fn carry_riders(&mut self) {
        for _ in 0..self.near.len() {
            let (mut was_held, mut has_gained) = (false, false);
            for index in 0..self.near.len() {
                let Near { id, rides, goal, .. } = self.near[index];
                let start = self.characters[id].position();
                if rides && goal.distance(start) > 1e-12 {
                    was_held |= self.displace(id, |motor, scene| motor.carry(scene, goal - start));
                    has_gained |= self.characters[id].position().distance(start) > 1e-9;
                }
            }
            if !(was_held && has_gained) {
                return;
            }
        }
    }

    /// Returns false if anyone is crushed.
    fn push_all_out(&mut self, from: &Placement, to: &Placement) -> bool {
        // A push adds to the list, and may move one that was seen to already.
        for _ in 0..MAX_PUSHES {
            let mut index = 0;
            while let Some(&near) = self.near.get(index) {
                if !self.push_out(near, from, to) {
                    return false;
                }
                index += 1;
            }
            let Some(near) = self.near.iter().find(|near| near.moved && self.holds(near.id)) else {
                return true;
            };
            self.crushed.clear();
            self.crushed.push(near.id);
        }
        false
    }

    /// Whether the mover is solid to a body, and can move it.
    fn can_push(&self, id: CharacterId) -> bool {
        let character = &self.characters[id];
        let filter = character.body.motor.solid_filter(character.filter.layers, false);
        filter.meets(self.movers.all[self.id].object().passage)
            && !character.body().is_stuck()
            && character.crushes.passing().all(|id| id != self.id)
    }

    /// Whether a body is inside the mover, and should not be.
    fn holds(&self, id: CharacterId) -> bool {
        let core = self.characters[id].body().core();
        self.can_push(id) && self.movers.all[self.id].object().overlaps(&core)
    }

    /// Moves a body to the leading side of the mover. Returns false if it is crushed.
    fn push_out(&mut self, near: Near, from: &Placement, to: &Placement) -> bool {
        if !self.can_push(near.id) {
            return true;
        }
        let center = self.characters[near.id].body().core().center();
        let heading = from.carry(to, center).normalize_or_zero();
        for _ in 0..MAX_PUSHES {
            let Some(Push { normal, depth, .. }) = self.first_push(near) else { return true };
            self.crushed.clear();
            let mut budget = MAX_ASKS * self.characters.len().max(16);
            if !self.push(near.id, PushRequest { normal, depth, heading }, &mut budget) {
                return false;
            }
        }
        // In a hollow of the mover each side passes it to the other, so it goes with the hollow.
        let rest = near.goal - self.characters[near.id].position();
        self.displace(near.id, |motor, scene| motor.carry(scene, rest));
        true
    }

    fn first_push(&self, near: Near) -> Option<Push> {
        let body = self.characters[near.id].body();
        let (core, carry) = (body.core(), near.goal - body.position());
        let mut first: Option<Push> = None;
        self.movers.all[self.id].object().solids(&core.grown(SKIN), &mut |solid| {
            let push = solid.push_on(&core, carry);
            first =
                push.filter(|push| first.is_none_or(|first| push.comes_before(&first))).or(first);
        });
        first
    }

    /// Makes a body give way, and those in its way before it. Those who cannot are left in
    /// `crushed`.
    fn push(&mut self, id: CharacterId, mut push: PushRequest, budget: &mut usize) -> bool {
        self.crushed.push(id);
        let rides = rides(self.characters, id, self.id);
        while *budget > 0 && self.crushed.len() <= MAX_CHAIN {
            *budget -= 1;
            let start = self.characters[id].position();
            let Err(resisted) =
                self.displace(id, |motor, scene| motor.give_way(scene, push, rides))
            else {
                self.crushed.pop();
                return true;
            };
            let PushBlocked::By(other, onward) = resisted else { break };
            if self.crushed.contains(&other) || !self.push(other, onward, budget) {
                break;
            }
            push.depth -= (self.characters[id].position() - start).dot(push.normal);
        }
        false
    }

    /// Moves a body among all but this mover, in a way that can be undone.
    fn displace<T>(&mut self, id: CharacterId, go: impl FnOnce(&mut Motor, &Scene) -> T) -> T {
        let character = &mut self.characters[id];
        match self.near.iter_mut().find(|near| near.id == id) {
            Some(near) => near.moved = true,
            None => self.near.push(Near { moved: true, ..Near::new(id, character.body()) }),
        }
        let me = member(id, character);
        let scene = scenery(self.level, self.movers, character).with_crowd(self.crowd, &me);
        let result = go(&mut character.body.motor, &scene.without_mover(self.id));
        self.crowd.set(member(id, character));
        result
    }

    fn settle(&mut self, twist: f64) {
        for near in self.near.iter().filter(|near| near.moved || near.rides) {
            let character = &mut self.characters[near.id];
            let me = member(near.id, character);
            let scene = scenery(self.level, self.movers, character).with_crowd(self.crowd, &me);
            character.body.motor.settle(&scene, near.before);
            character.figure.turn_by(if near.rides { twist } else { 0.0 });
            self.crowd.set(member(near.id, character));
        }
    }

    fn undo(&mut self) {
        for near in self.near.iter().filter(|near| near.moved) {
            let character = &mut self.characters[near.id];
            character.body.motor.restore(near.before);
            self.crowd.set(member(near.id, character));
        }
    }
}

impl Near {
    fn new(id: CharacterId, body: &Body) -> Self {
        Self {
            id,
            before: body.motor.checkpoint(),
            rides: false,
            goal: body.position(),
            moved: false,
        }
    }
}

/// Whether a character is on a mover, or on others who are.
fn rides(characters: &Slots<CharacterId, Character>, mut id: CharacterId, mover: MoverId) -> bool {
    for _ in 0..MAX_CHAIN {
        let body = characters.get(id).map(Character::body).filter(|body| !body.is_stuck());
        match body.and_then(|body| body.motor.support()) {
            Some(Owner::Character(below)) => id = below,
            support => return support == Some(Owner::Mover(mover)),
        }
    }
    false
}
