//! The voices of a mixer, oldest first.

use serde::{Deserialize, Serialize};

use super::Rig;
use super::voice::Voice;
use crate::Result;
use crate::saving::ensure;

/// Bounds the cost of a pose, however often transitions interrupt each other.
const MAX_VOICES: usize = 4;

/// There is mostly just one, so the others are kept out of its way: a crowd's tick is bound by
/// the memory that it spans.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Voices {
    older: Vec<Voice>,
    newest: Option<Voice>,
}

impl Default for Voices {
    fn default() -> Self {
        // Room up front, so that an ordinary transition never allocates.
        Self { older: Vec::with_capacity(MAX_VOICES - 1), newest: None }
    }
}

/// By hand, so that keeping the last tick's allocates nothing.
impl Clone for Voices {
    fn clone(&self) -> Self {
        let mut voices = Self::default();
        voices.clone_from(self);
        voices
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.older.clear();
        if !other.older.is_empty() {
            self.older.extend_from_slice(&other.older);
        }
        self.newest.clone_from(&other.newest);
    }
}

impl Voices {
    pub fn check(&self, rig: &Rig) -> Result<()> {
        let most = if self.newest.is_some() { MAX_VOICES - 1 } else { 0 };
        ensure(self.older.len() <= most, "older")?;
        self.iter().try_for_each(|voice| voice.check(rig))
    }

    pub fn len(&self) -> usize {
        self.older.len() + usize::from(self.newest.is_some())
    }

    pub fn is_full(&self) -> bool {
        self.len() >= MAX_VOICES
    }

    pub fn oldest(&self) -> Option<&Voice> {
        self.iter().next()
    }

    pub fn newest(&self) -> Option<&Voice> {
        self.newest.as_ref()
    }

    pub fn newest_mut(&mut self) -> Option<&mut Voice> {
        self.newest.as_mut()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Voice> {
        self.older.iter().chain(&self.newest)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Voice> {
        self.older.iter_mut().chain(&mut self.newest)
    }

    pub fn push(&mut self, voice: Voice) {
        self.older.extend(self.newest.replace(voice));
    }

    pub fn pop(&mut self) {
        self.newest = self.older.pop();
    }

    pub fn clear(&mut self) {
        self.older.clear();
        self.newest = None;
    }

    /// Takes out the oldest, if it is not the only one.
    pub fn take_oldest(&mut self) -> Option<Voice> {
        (!self.older.is_empty()).then(|| self.older.remove(0))
    }
}

impl FromIterator<Voice> for Voices {
    fn from_iter<I: IntoIterator<Item = Voice>>(all: I) -> Self {
        let mut voices = Self::default();
        all.into_iter().for_each(|voice| voices.push(voice));
        voices
    }
}
