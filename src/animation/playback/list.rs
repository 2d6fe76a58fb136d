//! The playbacks of a mixer, oldest first.

use super::instance::Playback;

/// Bounds the cost of a pose, however often transitions interrupt each other.
pub(crate) const MAX_PLAYBACKS: usize = 4;

/// There is mostly just one, so the others are kept out of its way: a crowd's tick is bound by
/// the memory that it spans.
#[derive(Debug, PartialEq)]
pub(crate) struct Playbacks {
    older: Vec<Playback>,
    newest: Option<Playback>,
}

impl Default for Playbacks {
    fn default() -> Self {
        // Room up front, so that an ordinary transition never allocates.
        Self { older: Vec::with_capacity(MAX_PLAYBACKS - 1), newest: None }
    }
}

/// By hand, so that keeping the last tick's allocates nothing.
impl Clone for Playbacks {
    fn clone(&self) -> Self {
        let mut playbacks = Self::default();
        playbacks.clone_from(self);
        playbacks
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

impl Playbacks {
    pub fn len(&self) -> usize {
        self.older.len() + usize::from(self.newest.is_some())
    }

    pub fn is_full(&self) -> bool {
        self.len() >= MAX_PLAYBACKS
    }

    pub fn oldest(&self) -> Option<&Playback> {
        self.iter().next()
    }

    pub fn newest(&self) -> Option<&Playback> {
        self.newest.as_ref()
    }

    pub fn newest_mut(&mut self) -> Option<&mut Playback> {
        self.newest.as_mut()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Playback> {
        self.older.iter().chain(&self.newest)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Playback> {
        self.older.iter_mut().chain(&mut self.newest)
    }

    pub fn push(&mut self, playback: Playback) {
        self.older.extend(self.newest.replace(playback));
    }

    pub fn pop(&mut self) {
        self.newest = self.older.pop();
    }

    pub fn clear(&mut self) {
        self.older.clear();
        self.newest = None;
    }

    /// Takes out the oldest, if it is not the only one.
    pub fn take_oldest(&mut self) -> Option<Playback> {
        (!self.older.is_empty()).then(|| self.older.remove(0))
    }
}

impl FromIterator<Playback> for Playbacks {
    fn from_iter<I: IntoIterator<Item = Playback>>(all: I) -> Self {
        let mut playbacks = Self::default();
        all.into_iter().for_each(|playback| playbacks.push(playback));
        playbacks
    }
}
