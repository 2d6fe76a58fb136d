//! The broad phase of queries: finds the characters whose bones may be near a path.

use std::sync::{PoisonError, RwLock};

use glam::DVec3;

use super::CharacterId;
use crate::base::slots::Slots;
use crate::character::Character;
use crate::collision::{Aabb, Grid, SMALLEST_CELL};

/// Fewer characters than this are as quick to scan.
const LEAST_INDEXED: usize = 32;
/// Metres that a character is filed with to spare, so that most ticks do not refile it.
const SPARE: f64 = 0.5;
/// Metres by which a path is widened: far more than any test's rounding or skin.
const MARGIN: f64 = 0.01;

type Characters = Slots<CharacterId, Character>;

/// It must be told of each change to a character. The first query files them all. From then on the
/// tick keeps it fresh, so a game with no queries never pays for it. It changes no result.
#[derive(Debug, Default)]
pub(super) struct HitboxIndex {
    filed: RwLock<Filed>,
}

#[derive(Debug, Default)]
struct Filed {
    /// Of [`footprint`]s. With their height, boxes would be in a tier of much wider cells.
    grid: Grid<CharacterId, Aabb>,
    is_fresh: bool,
    /// The last that the game could change, which may be anywhere by now.
    lent: Option<CharacterId>,
}

fn footprint(bounds: &Aabb) -> Aabb {
    Aabb { min: bounds.min.with_y(0.0), max: bounds.max.with_y(0.0) }
}

impl Filed {
    fn refile(&mut self, id: CharacterId, character: &Character) {
        let bounds = footprint(&character.hitbox_bounds());
        if !self.grid.get(id).is_some_and(|filed| filed.holds(&bounds)) {
            let roomy = footprint(&bounds.grown(SPARE));
            self.grid.set(id, roomy, roomy);
        }
    }

    fn refile_all(&mut self, characters: &Characters) {
        if !self.is_fresh {
            for (id, character) in characters.iter() {
                self.refile(id, character);
            }
            (self.is_fresh, self.lent) = (true, None);
        }
    }
}

/// An index, with the characters that it is of.
pub(super) struct Hitboxes<'a> {
    pub index: &'a HitboxIndex,
    pub characters: &'a Characters,
}

impl HitboxIndex {
    pub fn of<'a>(&'a self, characters: &'a Characters) -> Hitboxes<'a> {
        Hitboxes { index: self, characters }
    }

    /// Any character may change.
    #[inline]
    pub fn lend_all(&mut self) {
        self.filed_mut().is_fresh = false;
    }

    /// At the end of a tick.
    pub fn keep_fresh(&mut self, characters: &Characters) {
        let filed = self.filed_mut();
        if filed.grid.len() > 0 {
            filed.refile_all(characters);
        }
    }

    /// This character is new, or may change. So the one before can change no more, and is refiled.
    #[inline]
    pub fn lend(&mut self, id: CharacterId, characters: &Characters) {
        let filed = self.filed_mut();
        if filed.is_fresh
            && let Some(before) = filed.lent.replace(id).filter(|&before| before != id)
            && let Some(character) = characters.get(before)
        {
            filed.refile(before, character);
        }
    }

    pub fn remove(&mut self, id: CharacterId) {
        self.filed_mut().grid.remove(id);
    }

    #[inline]
    fn filed_mut(&mut self) -> &mut Filed {
        self.filed.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The characters that are `wanted`, in the order of ids. The hitbox bounds of any that is
    /// must touch `shape` somewhere along `motion`.
    pub fn find(
        &self,
        characters: &Characters,
        shape: &Aabb,
        motion: DVec3,
        wanted: impl Fn(CharacterId, &Character) -> bool,
    ) -> Vec<CharacterId> {
        let (shape, motion) = (footprint(&shape.grown(MARGIN)), motion.with_y(0.0));
        let pieces = (motion.length() / SMALLEST_CELL.max(shape.size().max_element())) as u32 + 1;
        let piece = motion / f64::from(pieces);
        let first = shape.swept(piece);
        let cells = f64::from(pieces) * (first.size() / SMALLEST_CELL + 1.0).element_product();
        let count = characters.len();
        if count < LEAST_INDEXED || 2.0 * cells > count as f64 || !self.freshen(characters) {
            let found = characters.iter().filter(|&(id, character)| wanted(id, character));
            return found.map(|(id, _)| id).collect();
        }

        let filed = self.filed.read().unwrap_or_else(PoisonError::into_inner);
        let mut ids = Vec::new();
        let mut consider = |id| {
            if characters.get(id).is_some_and(|character| wanted(id, character)) {
                ids.push(id);
            }
        };
        filed.lent.into_iter().for_each(&mut consider);
        for done in 0..pieces {
            filed.grid.search(&first.translated(piece * f64::from(done)), |id, _| consider(id));
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Returns whether the grid can be used.
    fn freshen(&self, characters: &Characters) -> bool {
        self.filed.read().is_ok_and(|filed| filed.is_fresh)
            || self.filed.write().map(|mut filed| filed.refile_all(characters)).is_ok()
    }
}

/// A clone files its own characters, if it is ever queried.
impl Clone for HitboxIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}
