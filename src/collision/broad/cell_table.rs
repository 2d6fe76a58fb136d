//! Which slots are filed in each cell, in a table whose clones share what they have not edited.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::cells::{Cell, CellKey, key_of};
use crate::base::shared::{Pages, Shared};

/// The most slots that one cell has in a bucket, which is copied whole at each edit.
const MAX_IN_BUCKET: usize = 64;

/// A hash table that grows by splitting one bucket at a time (linear hashing), so that no edit
/// touches more than a few pages.
#[derive(Clone, Debug, Default)]
pub(super) struct CellTable {
    buckets: Pages<Bucket>,
    filings: usize,
    /// The slots of the cells that have had more than that. A bucket has just one filing for each.
    crowded: Shared<BTreeMap<CellKey, Shared<BTreeSet<u32>>>>,
}

/// In place of a slot, for a crowded cell.
const CROWDED: u32 = u32::MAX;

/// A slot, in one of its cells.
type Filing = (Cell, u32);

#[derive(Clone, Debug, Default)]
struct Bucket {
    /// The [`mark`] of each of its cells, which spares most empty cells a look at the filings.
    marks: u64,
    /// In the order of slots.
    filings: Option<Arc<[Filing]>>,
}

#[inline]
fn hash_of((at, tier): Cell) -> u64 {
    let pair = |low: i32, high: u32| u64::from(low as u32) | u64::from(high) << 32;
    FxBuildHasher.hash_one((pair(at.x, at.z as u32), pair(at.y, tier)))
}

/// One bit, chosen by a part of the hash that does not choose the bucket.
#[inline]
fn mark(hash: u64) -> u64 {
    1 << (hash >> 58)
}

impl Bucket {
    fn of(filings: &[Filing]) -> Self {
        let marks = filings.iter().fold(0, |marks, filing| marks | mark(hash_of(filing.0)));
        Self { marks, filings: (!filings.is_empty()).then(|| filings.into()) }
    }

    #[inline]
    fn filings(&self) -> &[Filing] {
        self.filings.as_deref().unwrap_or_default()
    }
}

impl CellTable {
    pub fn insert(&mut self, cell: Cell, slot: u32) {
        if let Some(slots) = self.crowd_mut(cell) {
            slots.insert(slot);
            return;
        }
        self.file(cell, slot);
        let mut count = 0;
        self.slots_in(cell, |_| count += 1);
        if count > MAX_IN_BUCKET {
            let mut slots = BTreeSet::new();
            self.slots_in(cell, |slot| _ = slots.insert(slot));
            self.unfile(cell, |_| true);
            self.file(cell, CROWDED);
            self.crowded.edit().insert(key_of(cell), Shared::new(slots));
        }
    }

    /// The slot must be filed there.
    pub fn remove(&mut self, cell: Cell, slot: u32) {
        let Some(slots) = self.crowd_mut(cell) else { return self.unfile(cell, |own| own == slot) };
        slots.remove(&slot);
        if slots.is_empty() {
            self.crowded.edit().remove(&key_of(cell));
            self.unfile(cell, |_| true);
        }
    }

    fn crowd_mut(&mut self, cell: Cell) -> Option<&mut BTreeSet<u32>> {
        // Looked for first, since an edit may copy the map.
        self.crowded.get(&key_of(cell))?;
        self.crowded.edit().get_mut(&key_of(cell)).map(Shared::edit)
    }

    fn file(&mut self, cell: Cell, slot: u32) {
        self.filings += 1;
        if self.filings > self.buckets.len() {
            self.add_bucket();
        }
        let hash = hash_of(cell);
        let bucket = self.buckets.edit(self.place_of(hash));
        let old = bucket.filings();
        let (before, after) = old.split_at(old.partition_point(|filing| filing.1 < slot));
        bucket.filings = Some([before, &[(cell, slot)], after].concat().into());
        bucket.marks |= mark(hash);
    }

    fn unfile(&mut self, cell: Cell, is_gone: impl Fn(u32) -> bool) {
        let bucket = self.buckets.edit(self.place_of(hash_of(cell)));
        let mut rest = bucket.filings().to_vec();
        rest.retain(|&(own, slot)| own != cell || !is_gone(slot));
        self.filings -= bucket.filings().len() - rest.len();
        *bucket = Bucket::of(&rest);
    }

    /// Visits the slots in a cell, in order. Something must have been inserted.
    #[inline]
    pub fn slots_in(&self, cell: Cell, mut visit: impl FnMut(u32)) {
        let hash = hash_of(cell);
        let bucket = self.buckets.at(self.place_of(hash));
        if bucket.marks & mark(hash) != 0 {
            for &(own, slot) in bucket.filings() {
                if own == cell && slot != CROWDED {
                    visit(slot);
                } else if own == cell {
                    self.slots_in_crowd(cell, &mut visit);
                }
            }
        }
    }

    #[cold]
    fn slots_in_crowd(&self, cell: Cell, visit: &mut dyn FnMut(u32)) {
        self.crowded[&key_of(cell)].iter().copied().for_each(visit);
    }

    #[inline]
    fn place_of(&self, hash: u64) -> usize {
        let mask = self.buckets.len().next_power_of_two() - 1;
        let place = hash as usize & mask;
        if place < self.buckets.len() { place } else { place & mask >> 1 }
    }

    fn add_bucket(&mut self) {
        let new = self.buckets.len();
        self.buckets.push(Bucket::default());
        let Some(top_bit) = new.checked_ilog2() else { return };
        let old = new - (1 << top_bit);
        let (moved, kept): (Vec<Filing>, Vec<Filing>) = (self.buckets.at(old).filings().iter())
            .partition(|filing| self.place_of(hash_of(filing.0)) == new);
        if !moved.is_empty() {
            *self.buckets.edit(old) = Bucket::of(&kept);
            *self.buckets.edit(new) = Bucket::of(&moved);
        }
    }
}
