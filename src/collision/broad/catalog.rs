//! Things with ids that move, and can also be found by where they are.

use slotmap::Key;

use super::grid::Grid;
use crate::base::slots::Slots;
use crate::collision::Aabb;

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
