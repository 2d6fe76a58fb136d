//! The broad phase: finds what is near a region, among boxes of any size that may move.

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;
use slotmap::{Key, SecondaryMap};

use crate::collision::Aabb;
use crate::math::floor;

/// Metres across the smallest cells. Each tier's are four times those of the one below.
const SMALLEST_CELL: f64 = 4.0;
/// A corner of the cells. Much stands on y = 0, and it is best not to be on a border.
const ORIGIN: DVec3 = DVec3::new(0.0, -1.5, 0.0);
const TIERS: usize = 13;

/// Boxes in cubic cells. Each is in the tier whose cells are just larger than it is, so it touches
/// eight at most.
///
/// A cell's boxes are chained in the order of their keys, so a search does not depend on the order
/// of past changes. Moving a box allocates nothing.
#[derive(Clone, Debug)]
pub(crate) struct Grid<K: Key, V = ()> {
    entries: SecondaryMap<K, Entry<K, V>>,
    firsts: FxHashMap<Cell, K>,
    /// Boxes in each tier.
    counts: [u32; TIERS],
    /// A bit for each tier that has any.
    used_tiers: u32,
}

type Cell = (IVec3, u32);

#[derive(Clone, Debug)]
struct Entry<K, V> {
    bounds: Aabb,
    cells: Cells,
    /// The next box in each of its cells, by [`corner`].
    next: [K; 8],
    value: V,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cells {
    min: IVec3,
    max: IVec3,
    tier: u32,
}

/// Which of a box's eight cells this is.
fn corner(cell: IVec3) -> usize {
    ((cell.x & 1) + 2 * (cell.y & 1) + 4 * (cell.z & 1)) as usize
}

impl Cells {
    #[inline]
    fn under(bounds: &Aabb, tier: u32) -> Self {
        let per_metre = (1.0 / SMALLEST_CELL) / f64::from(1 << (2 * tier));
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| floor((corner - ORIGIN) * per_metre));
        Self { min, max, tier }
    }

    #[inline]
    fn holding(bounds: &Aabb) -> Self {
        let width = bounds.size().max_element() / SMALLEST_CELL;
        if width < 1.0 {
            return Self::under(bounds, 0);
        }
        let too_narrow = |tier: &u32| width >= f64::from(1 << (2 * tier));
        let cells =
            Self::under(bounds, (0..TIERS as u32 - 1).take_while(too_narrow).count() as u32);
        Self { max: cells.max.min(cells.min.saturating_add(IVec3::ONE)), ..cells }
    }

    fn count(&self) -> f64 {
        (self.max.as_dvec3() - self.min.as_dvec3() + 1.0).element_product()
    }

    #[inline]
    fn for_each(self, mut visit: impl FnMut(Cell)) {
        for y in self.min.y..=self.max.y {
            for z in self.min.z..=self.max.z {
                for x in self.min.x..=self.max.x {
                    visit((IVec3::new(x, y, z), self.tier));
                }
            }
        }
    }
}

impl<K: Key, V> Default for Grid<K, V> {
    fn default() -> Self {
        let (entries, firsts, counts, used_tiers) = Default::default();
        Self { entries, firsts, counts, used_tiers }
    }
}

impl<K: Key, V> Grid<K, V> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, key: K) -> Option<&V> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    /// Adds a box, or moves it.
    #[inline]
    pub fn set(&mut self, key: K, bounds: Aabb, value: V) {
        let cells = Cells::holding(&bounds);
        match self.entries.get_mut(key).filter(|entry| entry.cells == cells) {
            Some(entry) => (entry.bounds, entry.value) = (bounds, value),
            None => self.refile(key, bounds, cells, value),
        }
    }

    #[cold]
    fn refile(&mut self, key: K, bounds: Aabb, cells: Cells, value: V) {
        if self.remove(key).is_none() {
            // At under half full, the table tidies itself in place and never grows.
            self.firsts.reserve((17 * (self.len() + 1)).saturating_sub(self.firsts.len()));
        }
        let mut next = [K::null(); 8];
        cells.for_each(|cell| {
            next[corner(cell.0)] = std::mem::replace(self.link_toward(cell, key), key);
        });
        self.entries.insert(key, Entry { bounds, cells, next, value });
        self.counts[cells.tier as usize] += 1;
        self.used_tiers |= 1 << cells.tier;
    }

    pub fn remove(&mut self, key: K) -> Option<V> {
        let Entry { cells, next, .. } = *self.entries.get(key)?;
        cells.for_each(|cell| {
            *self.link_toward(cell, key) = next[corner(cell.0)];
            if self.firsts[&cell].is_null() {
                self.firsts.remove(&cell);
            }
        });
        self.counts[cells.tier as usize] -= 1;
        if self.counts[cells.tier as usize] == 0 {
            self.used_tiers &= !(1 << cells.tier);
        }
        self.entries.remove(key).map(|entry| entry.value)
    }

    /// The link of a cell's chain that leads to `key`, or would if it were there.
    fn link_toward(&mut self, cell: Cell, key: K) -> &mut K {
        let first = self.firsts.entry(cell).or_insert_with(K::null);
        let (mut before, mut current) = (None, *first);
        while !current.is_null() && current < key {
            (before, current) = (Some(current), self.entries[current].next[corner(cell.0)]);
        }
        before.map_or(first, |before| &mut self.entries[before].next[corner(cell.0)])
    }

    /// Visits each box that touches `region`, once.
    #[inline]
    pub fn search(&self, region: &Aabb, mut visit: impl FnMut(K, &V)) {
        let mut tiers = self.used_tiers;
        while tiers != 0 {
            let cells = Cells::under(region, tiers.trailing_zeros());
            tiers &= tiers - 1;
            if cells.count() * 2.0 > self.len() as f64 {
                for (key, entry) in &self.entries {
                    if entry.cells.tier == cells.tier && entry.bounds.touches(region) {
                        visit(key, &entry.value);
                    }
                }
                continue;
            }
            cells.for_each(|cell| {
                let mut key = self.firsts.get(&cell).copied().unwrap_or_else(K::null);
                while let Some(entry) = self.entries.get(key) {
                    let is_first_shared_cell = cell.0 == entry.cells.min.max(cells.min);
                    if is_first_shared_cell && entry.bounds.touches(region) {
                        visit(key, &entry.value);
                    }
                    key = entry.next[corner(cell.0)];
                }
            });
        }
    }
}
