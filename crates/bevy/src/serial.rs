//! The order in which entities joined.
//!
//! The world gives out ids in the order that things are put in it. That must be the same in a replay
//! and on another machine, and neither a query's order nor that of `Entity` is.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::prelude::*;

/// Higher for each entity that joins. None is given twice, so it also tells which saved entity this
/// one stands for. Only the order counts, so the numbers may differ between machines.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(clone_behavior = Ignore)]
pub struct Serial(u64);

impl Default for Serial {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A query's items, from the one that joined first.
pub fn in_order<'a, T>(
    items: impl IntoIterator<Item = (&'a Serial, T)>,
) -> impl Iterator<Item = T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_by_key(|item| item.0);
    items.into_iter().map(|item| item.1)
}
