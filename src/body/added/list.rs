//! The modes and abilities that a kind of body has.

use std::fmt;
use std::sync::Arc;

use crate::body::{Ability, Mode, Name};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) enum Entry {
    Mode(Arc<dyn Mode>),
    Ability(Arc<dyn Ability>),
}

/// Modes and abilities, beside the walking, falling, hanging, flying and jumping that every body has.
/// They are asked in the order in which they were added. Clones share one list.
#[derive(Clone, Default)]
#[must_use]
pub struct Moves(pub(super) Arc<Vec<(Name, Entry)>>);

impl Moves {
    /// These, and then a mode.
    ///
    /// # Errors
    /// If its name is taken, empty, or longer than [`Name::MAX_BYTES`].
    pub fn with_mode(self, mode: impl Mode + 'static) -> Result<Self> {
        let name = self.check_name(mode.name())?;
        Ok(self.with(name, Entry::Mode(Arc::new(mode))))
    }

    /// These, and then an ability.
    ///
    /// # Errors
    /// As for [`with_mode`](Self::with_mode).
    pub fn with_ability(self, ability: impl Ability + 'static) -> Result<Self> {
        let name = self.check_name(ability.name())?;
        Ok(self.with(name, Entry::Ability(Arc::new(ability))))
    }

    /// Their names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> + Clone {
        self.0.iter().map(|entry| &entry.0)
    }

    /// The names of the modes that a body with these can be in.
    pub(crate) fn modes(&self) -> impl Iterator<Item = &Name> + Clone {
        let added = self.0.iter().filter(|entry| matches!(entry.1, Entry::Mode(_)));
        BASIC.iter().chain(added.map(|entry| &entry.0))
    }

    pub(crate) fn find(&self, name: &str) -> Result<usize> {
        let unknown = || Error::unknown("move", name, self.names().map(Name::as_str));
        self.names().position(|other| *other == name).ok_or_else(unknown)
    }

    pub(crate) fn then(self, others: &Self) -> Result<Self> {
        others.0.iter().try_fold(self, |all, (name, entry)| {
            all.check_name(name.as_str()).map(|name| all.with(name, entry.clone()))
        })
    }

    pub(crate) fn without(mut self, names: &[Name]) -> Self {
        Arc::make_mut(&mut self.0).retain(|entry| !names.contains(&entry.0));
        self
    }

    fn with(mut self, name: Name, entry: Entry) -> Self {
        Arc::make_mut(&mut self.0).push((name, entry));
        self
    }

    fn check_name(&self, text: &str) -> Result<Name> {
        let name = Name::new(text);
        if text.is_empty() || name != text {
            let cure = format!("give it a name of 1 to {} bytes", Name::MAX_BYTES);
            return Err(Error::invalid(format!("a move is named {text:?}"), cure));
        }
        if BASIC.iter().chain(self.names()).any(|other| *other == name) {
            let cure = "give each a name of its own";
            return Err(Error::invalid(format!("two moves are named {text:?}"), cure));
        }
        Ok(name)
    }
}

static BASIC: [Name; 4] = [Name::WALK, Name::FALL, Name::HANG, Name::FLY];

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

/// Lists are alike if their names are.
impl PartialEq for Moves {
    fn eq(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }
}
