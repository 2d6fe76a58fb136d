//! Visits all that can be reached: all that plain moves lead to, before any that is less plain.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{Patch, Survey, area_of};
use crate::body::Name;
use crate::route::agent::{DROP, JUMP, RIDE, SWIM};
use crate::route::graph::{Explorer, SpotId, Way};

/// Spots: for a person, a square kilometre and a quarter.
const LIMIT: usize = 5_000_000;
/// Turns between two reports of progress.
const REPORT_EVERY: usize = 64;
/// A move that comes later is less plain. Any other is less plain than all of these.
const PLAINEST: [Name; 7] =
    [Name::WALK, Name::new("crouch"), DROP, SWIM, Name::new("prone"), RIDE, JUMP];

/// The spots of a survey.
#[derive(Default)]
pub(super) struct Reach {
    /// In the order of its patches.
    pub spots: Vec<SpotId>,
    /// By the index of an id: one more than its place among those, or 0.
    places: Vec<u32>,
}

impl Reach {
    pub fn place_of(&self, id: SpotId) -> Option<usize> {
        self.places.get(id.index()).and_then(|&place| (place as usize).checked_sub(1))
    }
}

/// What is to be done at a spot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Visit,
    Jump,
}

struct Flood {
    /// A move's rank is its place in this.
    moves: Vec<Name>,
    /// By rank, task and age.
    queue: BinaryHeap<Reverse<(u8, Task, u32, SpotId)>>,
    age: u32,
    /// By the index of an id: one more than the least rank at which it is in the queue, or 0.
    queued: Vec<u8>,
}

pub(super) fn flood(
    explorer: &mut Explorer,
    start: SpotId,
    survey: &mut Survey,
    progress: &mut dyn FnMut(usize, usize),
) -> Reach {
    let queue = BinaryHeap::from([Reverse((0, Task::Visit, 0, start))]);
    let mut flood = Flood { moves: PLAINEST.to_vec(), queue, age: 0, queued: Vec::new() };
    let (mut reach, mut turns) = (Reach::default(), 0usize);
    while let Some(Reverse((rank, task, age, id))) = flood.queue.pop() {
        turns += 1;
        if turns.is_multiple_of(REPORT_EVERY) {
            progress(turns, turns + flood.queue.len());
        }
        if task == Task::Jump {
            // Most jumps lead to floor that is known, and need no proof.
            let is_new = |id: SpotId| flood.queued.get(id.index()).is_none_or(|&rank| rank == 0);
            if explorer.find_jumps(id, &is_new).links.iter().any(|(link, _)| is_new(link.to)) {
                let jumps = explorer.jumps(id);
                flood.follow(explorer, rank, jumps);
            }
        } else if reach.spots.len() == LIMIT {
            survey.is_whole = false;
            break;
        } else if reach.place_of(id).is_none() {
            let links = explorer.links(id);
            flood.follow(explorer, rank, links);
            if explorer.graph.may_jump(id) {
                let rank = rank.max(flood.rank_of(JUMP));
                flood.queue.push(Reverse((rank, Task::Jump, age, id)));
            }
            reach.spots.push(id);
            reach.places.resize(explorer.graph.len(), 0);
            reach.places[id.index()] = reach.spots.len() as u32;

            // Patches come in the order of their ranks.
            let name = flood.moves[usize::from(rank)];
            if survey.moves.last() != Some(&name) {
                survey.moves.push(name);
            }
            let (spot, area) = (explorer.graph.spot(id), area_of(explorer, id) as f32);
            let needs = survey.moves.len() as u8 - 1;
            survey.patches.push(Patch {
                position: spot.position,
                area,
                stance: spot.stance,
                needs,
                is_trapped: false,
            });
        }
    }
    reach
}

impl Flood {
    fn rank_of(&mut self, name: Name) -> u8 {
        let known = self.moves.iter().position(|&known| known == name);
        let rank = known.unwrap_or_else(|| {
            self.moves.push(name);
            self.moves.len() - 1
        });
        rank.min(254) as u8
    }

    /// Queues what some links lead to, from a spot of a `rank`.
    fn follow(&mut self, explorer: &Explorer, rank: u8, links: Range<usize>) {
        self.queued.resize(explorer.graph.len(), 0);
        for index in links {
            let link = explorer.graph.link(index);
            let name = match link.way {
                Way::Walk => explorer.agent.name_of(link.stance),
                Way::Swim => SWIM,
                Way::Ride => RIDE,
                Way::Stunt => explorer.graph.stunt(index).map_or(JUMP, |stunt| stunt.label),
            };
            let (rank, known) = (rank.max(self.rank_of(name)), &mut self.queued[link.to.index()]);
            if *known == 0 || rank + 1 < *known {
                (*known, self.age) = (rank + 1, self.age + 1);
                self.queue.push(Reverse((rank, Task::Visit, self.age, link.to)));
            }
        }
    }
}
