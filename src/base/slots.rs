//! Ids, and things by their ids. An id finds one thing for as long as that exists, and never another,
//! unless the world is restored to a time before it was made.

use std::ops::{Deref, Index, IndexMut};

use slotmap::{Key, KeyData, SecondaryMap};

use super::digest::Digest;

slotmap::new_key_type! {
    /// A character of one [`World`](crate::World).
    pub struct CharacterId;
    /// A [`Mover`](crate::collision::Mover) of one [`World`](crate::World).
    pub struct MoverId;
    /// An [`Object`](crate::collision::Object) of one [`Level`](crate::collision::Level).
    pub struct ObjectId;
    /// A [`Trigger`](crate::collision::Trigger) of one [`World`](crate::World).
    pub struct TriggerId;
    /// A [`Zone`](crate::collision::Zone) of one [`Level`](crate::collision::Level).
    pub struct ZoneId;
}

/// Like a `SlotMap`, but the ids that it will give out next are saved and restored with it.
#[derive(Debug)]
pub(crate) struct Slots<K: Key, V> {
    pub values: SecondaryMap<K, V>,
    /// For each empty slot, the id that it will have. The last is used first.
    pub free: Vec<K>,
}

/// An id's bits are its version over the number of its slot. Versions are odd, and slots count from 1.
pub(crate) const VERSION: u64 = 1 << 32;

pub(crate) fn bits_of(id: impl Key) -> u64 {
    id.data().as_ffi()
}

/// Of its slot, from 0.
pub(crate) fn index_of(id: impl Key) -> usize {
    (bits_of(id) as u32).wrapping_sub(1) as usize
}

/// The first id that the slot at an index has.
pub(crate) fn first_id<K: Key>(index: usize) -> K {
    KeyData::from_ffi(VERSION + index as u64 + 1).into()
}

/// The id that its slot has after it.
pub(crate) fn next_id<K: Key>(id: K) -> K {
    KeyData::from_ffi(bits_of(id).wrapping_add(2 * VERSION)).into()
}

impl<K: Key, V> Slots<K, V> {
    pub fn insert(&mut self, value: V) -> K {
        let id = self.free.pop().unwrap_or_else(|| first_id(self.values.len()));
        self.values.insert(id, value);
        id
    }

    pub fn remove(&mut self, id: K) -> Option<V> {
        let value = self.values.remove(id)?;
        self.free.push(next_id(id));
        Some(value)
    }

    pub fn get_mut(&mut self, id: K) -> Option<&mut V> {
        self.values.get_mut(id)
    }

    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (K, &mut V)> {
        self.values.iter_mut()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.values.values_mut()
    }

    pub fn hash_with(&self, hash: impl Fn(&V) -> u64) -> u64 {
        let all = self.values.iter().flat_map(|(id, value)| [bits_of(id), hash(value)]);
        let all = all.chain(self.free.iter().map(|&id| bits_of(id)));
        all.fold(Digest::default(), Digest::word).finish()
    }
}

impl<K: Key, V> Default for Slots<K, V> {
    fn default() -> Self {
        Self { values: SecondaryMap::new(), free: Vec::new() }
    }
}

impl<K: Key, V: Clone> Clone for Slots<K, V> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), free: self.free.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.values.retain(|id, _| other.contains_key(id));
        for (id, value) in &other.values {
            match self.values.get_mut(id) {
                Some(own) => own.clone_from(value),
                None => drop(self.values.insert(id, value.clone())),
            }
        }
        self.free.clone_from(&other.free);
    }
}

impl<K: Key, V> Deref for Slots<K, V> {
    type Target = SecondaryMap<K, V>;

    fn deref(&self) -> &Self::Target {
        &self.values
    }
}

impl<K: Key, V> Index<K> for Slots<K, V> {
    type Output = V;

    fn index(&self, id: K) -> &V {
        &self.values[id]
    }
}

impl<K: Key, V> IndexMut<K> for Slots<K, V> {
    fn index_mut(&mut self, id: K) -> &mut V {
        &mut self.values[id]
    }
}
