//! What a route would rather avoid.

use crate::base::check;
use crate::body::Name;
use crate::collision::{SurfaceId, ZoneKind};
use crate::{Error, Result};

const MAX_FACTOR: f64 = 1000.0;

/// Factors on the length of a route's parts, from 1 to 1,000. Infinity forbids a part.
///
/// By default `crouch` costs 2, `prone` 4 and `swim` 2.5. A drop counts for a metre besides its
/// length, and any other stunt for four.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Costs {
    moves: Vec<(Name, f64)>,
    surfaces: Vec<(SurfaceId, f64)>,
    pub(super) zones: Vec<(ZoneKind, f64)>,
}

impl Default for Costs {
    fn default() -> Self {
        let moves = [("crouch", 2.0), ("prone", 4.0), ("swim", 2.5)];
        let moves = moves.map(|(name, factor)| (Name::new(name), factor)).into();
        Self { moves, surfaces: Vec::new(), zones: Vec::new() }
    }
}

impl Costs {
    /// Sets that of a stance, a mode or an ability by its name, or of `jump`, `drop` or `ride`.
    ///
    /// # Errors
    /// If the factor is out of range.
    pub fn with_move(mut self, name: &str, factor: f64) -> Result<Self> {
        set(&mut self.moves, Name::new(name), factor).map(|()| self)
    }

    /// Sets that of walking on a surface.
    ///
    /// # Errors
    /// If the factor is out of range.
    pub fn with_surface(mut self, surface: SurfaceId, factor: f64) -> Result<Self> {
        set(&mut self.surfaces, surface, factor).map(|()| self)
    }

    /// Sets that of going through zones of a kind, such as a game's own for danger.
    ///
    /// # Errors
    /// If the factor is out of range.
    pub fn with_zone(mut self, kind: ZoneKind, factor: f64) -> Result<Self> {
        set(&mut self.zones, kind, factor).map(|()| self)
    }

    pub(super) fn of_move(&self, name: Name) -> f64 {
        get(&self.moves, name)
    }

    pub(super) fn of_surface(&self, surface: SurfaceId) -> f64 {
        get(&self.surfaces, surface)
    }

    pub(super) fn of_zone(&self, kind: ZoneKind) -> f64 {
        get(&self.zones, kind)
    }

    /// Refuses a name that is none of these.
    pub(super) fn check_names(&self, known: &[Name]) -> Result<()> {
        let usual = Self::default();
        let is_unknown =
            |entry: &&(Name, f64)| !known.contains(&entry.0) && usual.of_move(entry.0) == 1.0;
        match self.moves.iter().find(is_unknown) {
            Some((name, _)) => {
                Err(Error::unknown("move", name.as_str(), known.iter().map(Name::as_str)))
            }
            None => Ok(()),
        }
    }
}

fn set<K: PartialEq>(factors: &mut Vec<(K, f64)>, key: K, factor: f64) -> Result<()> {
    if factor != f64::INFINITY {
        check::in_range("factor", factor, 1.0..=MAX_FACTOR)?;
    }
    factors.retain(|entry| entry.0 != key);
    factors.push((key, factor));
    Ok(())
}

fn get<K: PartialEq>(factors: &[(K, f64)], key: K) -> f64 {
    factors.iter().find(|entry| entry.0 == key).map_or(1.0, |entry| entry.1)
}
