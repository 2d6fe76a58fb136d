//! The parts of a world that seldom change.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// A value that clones share until one is edited, and whose hash is kept until then.
#[derive(Debug, Default)]
pub(crate) struct Shared<T>(Arc<(T, OnceLock<u64>)>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new((value, OnceLock::new())))
    }

    pub fn hash_with(&self, hash: impl FnOnce(&T) -> u64) -> u64 {
        *self.0.1.get_or_init(|| hash(&self.0.0))
    }
}

impl<T: Clone> Shared<T> {
    pub fn edit(&mut self) -> &mut T {
        let (value, hash) = Arc::make_mut(&mut self.0);
        hash.take();
        value
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.0
    }
}
