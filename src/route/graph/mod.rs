//! The spots and links that have been found, and which of them an edit of the level undoes.
//!
//! It is only a cache. Cells and links are made when a search first asks for them. After an edit, each
//! tile compares its fingerprint when it is next used, and only what looked at a changed cell is made again.

mod jumps;
mod leaps;
pub(super) mod links;
pub(super) mod spots;

use std::ops::Range;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use self::spots::{BAND, BAND_OFFSET, Spot, cell_bounds, surroundings};
use super::agent::Agent;
use super::layout::Scenery;
use super::stunt::{Stunt, Trial};
use crate::base::digest::Digest;
use crate::body::Stance;
use crate::collision::{Aabb, SolidCache};

/// Cells along each side of a tile.
const TILE: i32 = 8;
/// So many spots and links may lie unused, before all is made afresh.
const MAX_GARBAGE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SpotId(u32);

impl SpotId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Way {
    Walk,
    Swim,
    Ride,
    Stunt,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub to: SpotId,
    /// In [units](links::UNIT).
    pub cost: u16,
    pub stance: Stance,
    pub way: Way,
}

/// All that leads from one spot.
#[derive(Default)]
pub(super) struct Exits {
    pub links: Vec<(Link, Option<Stunt>)>,
    /// The first eight lead straight to the lattice points around it, in [order](links::AROUND).
    pub is_open: bool,
    pub may_jump: bool,
    /// To walk toward this is to fall out of the world.
    pub leak: Option<DVec3>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    spot: Spot,
    tile: u32,
    links: Option<LinkRange>,
}

#[derive(Clone, Copy, Debug)]
struct LinkRange {
    first: u32,
    count: u8,
    is_open: bool,
    may_jump: bool,
    /// The least and greatest cells that were looked at to find them, from the spot's own.
    seen: [[i16; 3]; 2],
}

impl LinkRange {
    #[inline]
    fn indices(self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    first: u32,
    count: u8,
    /// Half of one will do for a cell, and there are millions.
    fingerprint: u32,
}

#[derive(Clone, Debug)]
struct Tile {
    key: IVec3,
    fingerprint: u64,
    /// Empty until one is asked for.
    cells: Vec<Option<Cell>>,
    /// The least and greatest cells that the links of its spots have looked at.
    seen: [IVec3; 2],
    /// The editions in which its fingerprint was last compared, and those of all that it has seen.
    checked: u32,
    seen_checked: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    tiles: Vec<Tile>,
    tile_at: FxHashMap<IVec3, u32>,
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// Those of the spots that have been asked for them.
    jumps: FxHashMap<SpotId, LinkRange>,
    /// By the index of their link.
    stunts: FxHashMap<usize, Stunt>,
    leaks: FxHashMap<SpotId, DVec3>,
    /// By the hash of their stunt, each with the region that it looked at. A spot's jumps look far
    /// and wide, so these outlast them.
    trials: FxHashMap<u64, (Trial, Aabb)>,
    /// It goes up whenever the level may have changed.
    edition: u32,
    garbage: usize,
    solids: SolidCache,
}

impl Graph {
    pub fn doubt(&mut self) {
        self.edition += 1;
        if self.garbage > MAX_GARBAGE.max((self.nodes.len() + self.links.len()) / 2) {
            *self = Self::default();
        }
    }

    /// One more than the greatest index of an id.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn spot(&self, id: SpotId) -> &Spot {
        &self.nodes[id.index()].spot
    }

    #[inline]
    pub fn link(&self, index: usize) -> Link {
        self.links[index]
    }

    pub fn stunt(&self, link: usize) -> Option<&Stunt> {
        self.stunts.get(&link)
    }

    /// These are known once its links are.
    pub fn is_open(&self, id: SpotId) -> bool {
        self.nodes[id.index()].links.is_some_and(|links| links.is_open)
    }

    #[inline]
    pub fn may_jump(&self, id: SpotId) -> bool {
        self.nodes[id.index()].links.is_some_and(|links| links.may_jump)
    }

    pub fn leak(&self, id: SpotId) -> Option<DVec3> {
        self.leaks.get(&id).copied()
    }
}

/// A graph, with all that it takes to make more of it.
pub(super) struct Explorer<'a> {
    pub graph: &'a mut Graph,
    pub agent: &'a Agent,
    pub scenery: &'a Scenery<'a>,
}

impl Explorer<'_> {
    pub fn cell_of(&self, point: DVec3) -> IVec3 {
        // A lattice point is in the cell that it begins, however it was rounded.
        let cells = point / self.agent.spacing + 1e-6;
        cells.with_y((cells.y + BAND_OFFSET) / BAND).floor().as_ivec3()
    }

    /// The spots in a region, in an order that depends on nothing else.
    pub fn spots_in(&mut self, region: &Aabb) -> Vec<SpotId> {
        let (min, max, mut found) =
            (self.cell_of(region.min), self.cell_of(region.max), Vec::new());
        let seen = self.scenery.seen.take();
        for key in between(tile_of(min), tile_of(max)) {
            let tile = self.tile(key);
            if self.graph.tiles[tile].fingerprint == 0 {
                continue;
            }
            let [first, last] = cells_of(key);
            for cell in between(first.max(min), last.min(max)) {
                let ids = self.cell(tile, cell).map(SpotId);
                let is_inside = |&id: &SpotId| {
                    let position = self.graph.spot(id).position;
                    region.nearest_point(position) == position
                };
                found.extend(ids.filter(is_inside));
            }
        }
        // What the cells themselves looked at is in their fingerprints.
        self.scenery.seen.set(seen);
        self.scenery.note(region);
        found
    }

    /// The indices of a spot's links, but for its jumps.
    #[inline]
    pub fn links(&mut self, id: SpotId) -> Range<usize> {
        let tile = self.graph.nodes[id.index()].tile as usize;
        if self.graph.tiles[tile].seen_checked != self.graph.edition {
            self.graph.tiles[tile].seen_checked = self.graph.edition;
            self.check_tiles(self.graph.tiles[tile].seen);
        }
        self.graph.nodes[id.index()].links.unwrap_or_else(|| self.make_links(id)).indices()
    }

    /// Those of its jumps.
    pub fn jumps(&mut self, id: SpotId) -> Range<usize> {
        self.links(id);
        if !self.graph.may_jump(id) {
            return 0..0;
        }
        let known = self.graph.jumps.get(&id).copied();
        let jumps =
            known.unwrap_or_else(|| self.store(id, |explorer| explorer.find_jumps(id, &|_| true)));
        self.graph.jumps.insert(id, jumps);
        jumps.indices()
    }

    /// How a stunt ends.
    pub fn trial(&mut self, stunt: &Stunt) -> Trial {
        let (key, seen) = (Digest::of(stunt), self.scenery.seen.take());
        if let Some(&(_, region)) = self.graph.trials.get(&key) {
            self.check_tiles(self.cells_in(&region));
        }
        let (trial, region) = self.graph.trials.get(&key).copied().unwrap_or_else(|| {
            self.scenery.seen.set(None);
            let trial = self.agent.try_out(self.scenery, stunt);
            let region = self.scenery.seen.take().unwrap_or(Aabb::new(stunt.start, stunt.start));
            self.check_tiles(self.cells_in(&region));
            self.graph.trials.insert(key, (trial, region));
            (trial, region)
        });
        self.scenery.seen.set(seen);
        self.scenery.note(&region);
        trial
    }

    fn cells_in(&self, region: &Aabb) -> [IVec3; 2] {
        [region.min, region.max].map(|corner| self.cell_of(corner))
    }

    #[inline(never)]
    fn make_links(&mut self, id: SpotId) -> LinkRange {
        self.graph.leaks.remove(&id);
        self.graph.jumps.remove(&id);
        let links = self.store(id, |explorer| explorer.find_exits(id));
        *self.graph.nodes[id.index()].links.insert(links)
    }

    /// Keeps the links that are found, with what was looked at to find them.
    fn store(&mut self, id: SpotId, find: impl FnOnce(&mut Self) -> Exits) -> LinkRange {
        let position = self.graph.spot(id).position;
        self.scenery.seen.set(None);
        let mut exits = find(self);
        let seen = self.scenery.seen.take().unwrap_or(Aabb::new(position, position));
        let (own, far) = (self.cell_of(position), IVec3::splat(i16::MAX.into()));
        let seen =
            [seen.min, seen.max].map(|corner| self.cell_of(corner).clamp(own - far, own + far));
        self.check_tiles(seen);

        let graph = &mut *self.graph;
        exits.links.truncate(u8::MAX.into());
        let links = LinkRange {
            first: graph.links.len() as u32,
            count: exits.links.len() as u8,
            is_open: exits.is_open,
            may_jump: exits.may_jump,
            seen: seen.map(|cell| (cell - own).as_i16vec3().to_array()),
        };
        for (link, stunt) in exits.links {
            graph.stunts.extend(stunt.map(|stunt| (graph.links.len(), stunt)));
            graph.links.push(link);
        }
        graph.leaks.extend(exits.leak.map(|toward| (id, toward)));
        let all = &mut graph.tiles[graph.nodes[id.index()].tile as usize].seen;
        *all = [all[0].min(seen[0]), all[1].max(seen[1])];
        links
    }

    fn check_tiles(&mut self, [min, max]: [IVec3; 2]) {
        for key in between(tile_of(min), tile_of(max)) {
            self.tile(key);
        }
    }

    /// Its index, once it is up to date.
    fn tile(&mut self, key: IVec3) -> usize {
        let edition = self.graph.edition;
        let known = self.graph.tile_at.get(&key).map(|&index| index as usize);
        if let Some(index) = known.filter(|&index| self.graph.tiles[index].checked == edition) {
            return index;
        }
        let [first, last] = cells_of(key).map(|cell| cell_bounds(self.agent, cell));
        let fingerprint = self.fingerprint(&first.union(&last));
        let Some(index) = known else {
            let (cells, seen, index) = (Vec::new(), cells_of(key), self.graph.tiles.len());
            let tile =
                Tile { key, fingerprint, cells, seen, checked: edition, seen_checked: edition };
            self.graph.tile_at.insert(key, index as u32);
            self.graph.tiles.push(tile);
            return index;
        };
        let tile = &mut self.graph.tiles[index];
        tile.checked = edition;
        if std::mem::replace(&mut tile.fingerprint, fingerprint) != fingerprint {
            self.forget_changed_cells(index);
        }
        index
    }

    fn fingerprint(&self, bounds: &Aabb) -> u64 {
        self.scenery.fingerprint(&surroundings(self.agent, bounds))
    }

    fn cell(&mut self, tile: usize, cell: IVec3) -> Range<u32> {
        self.graph.tiles[tile].cells.resize((TILE * TILE) as usize, None);
        let made = self.graph.tiles[tile].cells[slot(cell)].unwrap_or_else(|| {
            let fingerprint = self.fingerprint(&cell_bounds(self.agent, cell));
            let graph = &mut *self.graph;
            let first = graph.nodes.len();
            if fingerprint != 0 {
                let spots = spots::find(self.agent, self.scenery, cell, &mut graph.solids);
                let node = |spot| Node { spot, tile: tile as u32, links: None };
                graph.nodes.extend(spots.into_iter().map(node));
            }
            let made = Cell {
                first: first as u32,
                count: (graph.nodes.len() - first) as u8,
                fingerprint: fingerprint as u32,
            };
            graph.tiles[tile].cells[slot(cell)] = Some(made);
            made
        });
        made.first..made.first + u32::from(made.count)
    }

    fn forget_changed_cells(&mut self, tile: usize) {
        let [first, last] = cells_of(self.graph.tiles[tile].key);
        let mut changed: Option<[IVec3; 2]> = None;
        for cell in between(first, last) {
            // Of one that was never made, nothing is known; a jump may have gone through it.
            if let Some(made) = self.graph.tiles[tile].cells.get(slot(cell)).copied().flatten() {
                if made.fingerprint == self.fingerprint(&cell_bounds(self.agent, cell)) as u32 {
                    continue;
                }
                self.graph.tiles[tile].cells[slot(cell)] = None;
                self.graph.garbage += 8 * usize::from(made.count);
            }
            changed = Some(changed.map_or([cell; 2], |[min, max]| [min.min(cell), max.max(cell)]));
        }
        if let Some(changed) = changed {
            self.forget_links_that_saw(changed);
        }
    }

    fn forget_links_that_saw(&mut self, changed: [IVec3; 2]) {
        let meets =
            |[min, max]: [IVec3; 2]| min.cmple(changed[1]).all() && max.cmpge(changed[0]).all();
        let [first, last] = changed.map(|cell| cell_bounds(self.agent, cell));
        let Graph { tiles, nodes, jumps, garbage, trials, .. } = &mut *self.graph;
        trials.retain(|_, (_, region)| !region.overlaps(&first.union(&last)));
        for tile in tiles.iter().filter(|tile| meets(tile.seen)) {
            let [first, last] = cells_of(tile.key);
            for cell in between(first, last) {
                let Some(Some(made)) = tile.cells.get(slot(cell)) else { continue };
                let saw = |links: &LinkRange| {
                    meets(links.seen.map(|it| cell + IVec3::from(it.map(i32::from))))
                };
                for id in (made.first..).take(made.count.into()).map(SpotId) {
                    let links = nodes[id.index()].links.take_if(|links| saw(links));
                    let jumps =
                        jumps.get(&id).is_some_and(saw).then(|| jumps.remove(&id)).flatten();
                    *garbage += links
                        .into_iter()
                        .chain(jumps)
                        .map(|it| usize::from(it.count))
                        .sum::<usize>();
                }
            }
        }
    }
}

fn tile_of(cell: IVec3) -> IVec3 {
    cell.div_euclid(IVec3::new(TILE, 1, TILE))
}

/// A tile's least and greatest.
fn cells_of(tile: IVec3) -> [IVec3; 2] {
    let size = IVec3::new(TILE, 1, TILE);
    [tile * size, tile * size + size - 1]
}

/// A cell's place in its tile.
fn slot(cell: IVec3) -> usize {
    (cell.z.rem_euclid(TILE) * TILE + cell.x.rem_euclid(TILE)) as usize
}

/// Both are included.
fn between(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    (min.y..=max.y).flat_map(move |y| {
        (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| IVec3::new(x, y, z)))
    })
}
