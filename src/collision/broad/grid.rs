//! The broad phase: finds what is near a region, among boxes of any size that may move.

use std::collections::BTreeSet;

use glam::IVec3;
use rustc_hash::FxHashMap;
use slotmap::{Key, SecondaryMap};

use super::cells::{Cell, CellKey, Cells, Tiers, key_of};
use crate::base::slots::Slots;
use crate::collision::Aabb;

/// Links of a chain that are followed before a shortcut is made.
const LONGEST_WALK: usize = 128;

/// Boxes in cubic cells. Each is in the tier whose cells are just larger than it is, so it touches
/// eight at most.
///
/// A cell's boxes are chained in the order of their keys, so a search does not depend on the order
/// of past changes. Moving a box allocates nothing, unless over a hundred share a cell.
#[derive(Clone, Debug)]
pub(crate) struct Grid<K: Key, V = ()> {
    entries: SecondaryMap<K, Entry<K, V>>,
    firsts: FxHashMap<Cell, K>,
    /// Some of the boxes in crowded cells, from which to start along their chains.
    shortcuts: BTreeSet<(CellKey, K)>,
    tiers: Tiers,
}

#[derive(Clone, Debug)]
struct Entry<K, V> {
    bounds: Aabb,
    cells: Cells,
    /// The next box in each of its cells, by [`corner`].
    next: [K; 8],
    value: V,
}

/// Which of a box's eight cells this is.
fn corner(cell: IVec3) -> usize {
    ((cell.x & 1) + 2 * (cell.y & 1) + 4 * (cell.z & 1)) as usize
}

impl<K: Key, V> Default for Grid<K, V> {
    fn default() -> Self {
        let (entries, firsts, shortcuts, tiers) = Default::default();
        Self { entries, firsts, shortcuts, tiers }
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
        self.tiers.add(cells.tier);
    }

    pub fn remove(&mut self, key: K) -> Option<V> {
        let Entry { cells, next, .. } = *self.entries.get(key)?;
        cells.for_each(|cell| {
            *self.link_toward(cell, key) = next[corner(cell.0)];
            self.shortcuts.remove(&(key_of(cell), key));
            if self.firsts[&cell].is_null() {
                self.firsts.remove(&cell);
            }
        });
        self.tiers.remove(cells.tier);
        self.entries.remove(key).map(|entry| entry.value)
    }

    /// The link of a cell's chain that leads to `key`, or would if it were there.
    fn link_toward(&mut self, cell: Cell, key: K) -> &mut K {
        let first = self.firsts.entry(cell).or_insert_with(K::null);
        let (own, link) = (key_of(cell), corner(cell.0));
        let shortcut = self.shortcuts.range(..(own, key)).next_back();
        let mut before = shortcut.filter(|it| it.0 == own).map(|it| it.1);
        let mut current = before.map_or(*first, |before| self.entries[before].next[link]);
        let mut walked = 0;
        while !current.is_null() && current < key {
            walked += 1;
            if walked % LONGEST_WALK == 0 {
                self.shortcuts.insert((own, current));
            }
            (before, current) = (Some(current), self.entries[current].next[link]);
        }
        before.map_or(first, |before| &mut self.entries[before].next[link])
    }

    /// Visits each box that touches `region`, once.
    #[inline]
    pub fn search(&self, region: &Aabb, mut visit: impl FnMut(K, &V)) {
        for cells in self.tiers.under(region) {
            if cells.outnumber(self.len()) {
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
                    if cells.first_meet(&entry.cells, cell) && entry.bounds.touches(region) {
                        visit(key, &entry.value);
                    }
                    key = entry.next[corner(cell.0)];
                }
            });
        }
    }
}

pub(crate) trait Bounded {
    fn bounds(&self) -> Aabb;
}

#[derive(Clone, Debug)]
pub(crate) struct Catalog<K: Key, V> {
    /// One that is moved through this must be [refiled](Self::refile).
    pub all: Slots<K, V>,
    grid: Grid<K>,
}

impl<K: Key, V: Bounded> Catalog<K, V> {
    pub fn add(&mut self, value: V) -> K {
        let id = self.all.insert(value);
        self.refile(id);
        id
    }

    pub fn remove(&mut self, id: K) -> Option<V> {
        self.grid.remove(id);
        self.all.remove(id)
    }

    pub fn refile(&mut self, id: K) {
        self.grid.set(id, self.all[id].bounds(), ());
    }

    pub fn refile_all(&mut self) {
        self.all.iter().for_each(|(id, value)| self.grid.set(id, value.bounds(), ()));
    }

    pub fn restore(&mut self, saved: &Slots<K, V>)
    where
        V: Clone,
    {
        for id in self.all.keys().filter(|&id| !saved.contains_key(id)) {
            self.grid.remove(id);
        }
        self.all.clone_from(saved);
        self.refile_all();
    }

    /// Visits each whose box touches `region`.
    #[inline]
    pub fn search(&self, region: &Aabb, mut visit: impl FnMut(K, &V)) {
        self.grid.search(region, |id, ()| visit(id, &self.all[id]));
    }
}

impl<K: Key, V> Default for Catalog<K, V> {
    fn default() -> Self {
        Self { all: Slots::default(), grid: Grid::default() }
    }
}
