//! Things with ids that never move, and can also be found by where they are.

use slotmap::Key;

use super::cell_table::CellTable;
use super::cells::{Cells, Tiers};
use super::grid::Bounded;
use crate::base::digest::Digest;
use crate::base::shared::Pages;
use crate::base::slots::{self, Slots};
use crate::collision::Aabb;

/// It gives the ids and the order of search that a [`Catalog`](super::catalog::Catalog) would.
/// Its clones share pages, so an edit copies and hashes again only the few that it touches.
#[derive(Clone, Debug)]
pub(crate) struct PagedCatalog<K, V> {
    slots: Pages<Slot<K, V>>,
    /// The id that is given out next, if a slot is free.
    first_free: Option<K>,
    len: usize,
    table: CellTable,
    tiers: Tiers,
}

#[derive(Clone, Debug, Default)]
enum Slot<K, V> {
    #[default]
    Blank,
    /// With the id that is given out after its own.
    Free(Option<K>),
    Taken(Entry<K, V>),
}

#[derive(Clone, Debug)]
struct Entry<K, V> {
    id: K,
    bounds: Aabb,
    cells: Cells,
    value: V,
}

impl<K, V> Slot<K, V> {
    #[inline]
    fn entry(&self) -> Option<&Entry<K, V>> {
        match self {
            Self::Taken(entry) => Some(entry),
            _ => None,
        }
    }
}

impl<K: Key, V: Bounded + Clone> PagedCatalog<K, V> {
    pub fn add(&mut self, value: V) -> K {
        let id = self.first_free.unwrap_or_else(|| slots::first_id(self.slots.len()));
        match self.first_free {
            Some(id) => self.first_free = self.free_after(id),
            None => self.slots.push(Slot::Blank),
        }
        self.fill(id, value);
        id
    }

    pub fn remove(&mut self, id: K) -> Option<V> {
        self.get(id)?;
        let index = slots::index_of(id);
        let freed = Slot::Free(self.first_free.replace(slots::next_id(id)));
        let Slot::Taken(entry) = std::mem::replace(self.slots.edit(index), freed) else {
            return None;
        };
        entry.cells.for_each(|cell| self.table.remove(cell, index as u32));
        self.tiers.remove(entry.cells.tier);
        self.len -= 1;
        Some(entry.value)
    }

    fn fill(&mut self, id: K, value: V) {
        let (index, bounds) = (slots::index_of(id), value.bounds());
        let cells = Cells::holding(&bounds);
        cells.for_each(|cell| self.table.insert(cell, index as u32));
        self.tiers.add(cells.tier);
        self.len += 1;
        *self.slots.edit(index) = Slot::Taken(Entry { id, bounds, cells, value });
    }
}

impl<K: Key, V> PagedCatalog<K, V> {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn get(&self, id: K) -> Option<&V> {
        let entry = self.slots.get(slots::index_of(id))?.entry()?;
        (entry.id == id).then_some(&entry.value)
    }

    /// In the order of ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (K, &V)> {
        let mut entries = self.slots.iter().filter_map(Slot::entry);
        (0..self.len).map(move |_| {
            let entry = entries.next().expect("`len` slots are taken");
            (entry.id, &entry.value)
        })
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    /// Visits each whose box touches `region`, once.
    #[inline]
    pub fn search(&self, region: &Aabb, mut visit: impl FnMut(K, &V)) {
        for cells in self.tiers.under(region) {
            if cells.outnumber(self.len) {
                for entry in self.slots.iter().filter_map(Slot::entry) {
                    if entry.cells.tier == cells.tier && entry.bounds.touches(region) {
                        visit(entry.id, &entry.value);
                    }
                }
                continue;
            }
            cells.for_each(|cell| {
                self.table.slots_in(cell, |slot| {
                    if let Some(entry) = self.slots.at(slot as usize).entry()
                        && cells.first_meet(&entry.cells, cell)
                        && entry.bounds.touches(region)
                    {
                        visit(entry.id, &entry.value);
                    }
                });
            });
        }
    }

    /// Their ids, in order.
    pub fn ids_in(&self, region: &Aabb) -> Vec<K> {
        let mut ids = Vec::new();
        self.search(region, |id, _| ids.push(id));
        ids.sort_unstable();
        ids
    }

    /// `hash` must be the same each time, as its results are kept.
    pub fn hash_with(&self, hash: impl Fn(&V) -> u64) -> u64 {
        let bits = |id: Option<K>| id.map_or(0, slots::bits_of);
        let all = self.slots.hash_with(|slot| match slot {
            Slot::Blank => 0,
            Slot::Free(next) => bits(*next),
            Slot::Taken(Entry { id, value, .. }) => {
                Digest::default().word(slots::bits_of(*id)).word(hash(value)).finish()
            }
        });
        self.first_free.map_or(all, |id| Digest::of(&[all, slots::bits_of(id)]))
    }

    /// The ids that it will give out, the last first.
    pub fn free_ids(&self) -> Vec<K> {
        let mut free: Vec<K> =
            std::iter::successors(self.first_free, |&id| self.free_after(id)).collect();
        free.reverse();
        free
    }

    fn free_after(&self, id: K) -> Option<K> {
        match self.slots.at(slots::index_of(id)) {
            Slot::Free(next) => *next,
            _ => None,
        }
    }
}

impl<K, V> Default for PagedCatalog<K, V> {
    fn default() -> Self {
        let (slots, first_free, len, table, tiers) = Default::default();
        Self { slots, first_free, len, table, tiers }
    }
}

impl<K: Key, V: Bounded + Clone> From<Slots<K, V>> for PagedCatalog<K, V> {
    fn from(all: Slots<K, V>) -> Self {
        let Slots { values, free } = all;
        let mut catalog = Self::default();
        for _ in 0..values.len() + free.len() {
            catalog.slots.push(Slot::Blank);
        }
        for (id, value) in values {
            catalog.fill(id, value);
        }
        for id in free {
            *catalog.slots.edit(slots::index_of(id)) = Slot::Free(catalog.first_free.replace(id));
        }
        catalog
    }
}
