//! Advances movers. Those that can reach one character go together, so that a lift or a car may be
//! made of any number of them, in any order.

use super::mover_pass::{MoverPass, PassBuffers};
use crate::base::slots::{MoverId, Slots};
use crate::character::Character;
use crate::collision::{Crowd, Geometry, Movers, Owner, SKIN};
use crate::world::CharacterId;

/// Kept between ticks, so that they allocate nothing.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct MoverBuffers {
    /// Those that move in this tick.
    moving: Vec<Moving>,
    /// Each character that one of them may reach, with that one's place among them.
    reached: Vec<(CharacterId, usize)>,
    /// Those whose modes hold a mover, which they need not touch; by mover.
    holders: Vec<(MoverId, CharacterId)>,
    pass: PassBuffers,
}

#[derive(Clone, Copy, Debug)]
struct Moving {
    id: MoverId,
    /// The place of an earlier one of its group, or its own if it is the first.
    group: usize,
    reaches_anyone: bool,
}

pub(in crate::world) fn advance(
    level: &dyn Geometry,
    movers: &mut Movers,
    characters: &mut Slots<CharacterId, Character>,
    crowd: &mut Crowd,
    buffers: &mut MoverBuffers,
    dt: f64,
) {
    if movers.is_empty() {
        return;
    }
    movers.refile_all();
    buffers.find_holders(characters);
    buffers.begin_tick(movers, crowd, dt);
    buffers.form_groups();

    let MoverBuffers { moving, holders, pass, .. } = buffers;
    for group in moving.chunk_by(|a, b| a.group == b.group) {
        let ids = group.iter().map(|mover| mover.id);
        MoverPass { level, movers, crowd, characters, holders, buffers: pass }.run(ids);
    }
    for Character { body, crushes, .. } in characters.values_mut() {
        let core = body.core().grown(SKIN);
        crushes.end_passes(|id| movers.get(id).is_none_or(|mover| !mover.object().overlaps(&core)));
    }
}

impl MoverBuffers {
    fn find_holders(&mut self, characters: &Slots<CharacterId, Character>) {
        self.holders.clear();
        self.holders.reserve(8);
        for (id, character) in characters.iter() {
            if let Some(Owner::Mover(mover)) = character.body.motor.anchor {
                self.holders.push((mover, id));
            }
        }
        self.holders.sort_unstable();
    }

    /// Lists the movers that move, and whom each may reach.
    fn begin_tick(&mut self, movers: &mut Movers, crowd: &Crowd, dt: f64) {
        let Self { moving, reached, holders, .. } = self;
        moving.clear();
        moving.reserve(movers.all.len());
        reached.clear();
        reached.reserve(16);
        for (id, mover) in movers.all.iter_mut() {
            mover.begin_tick(dt);
            if mover.most_travel() > 0.0 {
                let (place, known) = (moving.len(), reached.len());
                MoverPass::visit_reached(id, mover, crowd, holders, |it| reached.push((it, place)));
                moving.push(Moving { id, group: place, reaches_anyone: reached.len() > known });
            }
        }
    }

    /// Sorts the movers into groups. Those that reach nobody come first, to be out of the others' way.
    fn form_groups(&mut self) {
        let Self { moving, reached, .. } = self;
        reached.sort_unstable();
        for pair in reached.windows(2) {
            if pair[0].0 == pair[1].0 {
                let (a, b) = (first_of_group(moving, pair[0].1), first_of_group(moving, pair[1].1));
                moving[a.max(b)].group = a.min(b);
            }
        }
        for place in 0..moving.len() {
            moving[place].group = first_of_group(moving, place);
        }
        moving.sort_unstable_by_key(|mover| (mover.reaches_anyone, mover.group, mover.id));
    }
}

fn first_of_group(moving: &mut [Moving], mut place: usize) -> usize {
    while moving[place].group != place {
        // Skipping a link as it goes keeps the chains short.
        moving[place].group = moving[moving[place].group].group;
        place = moving[place].group;
    }
    place
}
