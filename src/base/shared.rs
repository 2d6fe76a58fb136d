//! Values that are cheap to clone, edit and hash again, which is what makes a snapshot cheap.

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::digest::Digest;

/// A value that clones share until one is edited, and whose hash is kept until then.
pub(crate) struct Shared<T>(Arc<Stamped<T>>);

#[derive(Clone)]
struct Stamped<T> {
    value: T,
    hash: OnceLock<u64>,
    stamp: u64,
}

/// A number that no other call gives. They are scattered, so that sums of them differ too.
pub(crate) fn new_stamp() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    Digest::default().word(COUNT.fetch_add(1, Ordering::Relaxed)).finish()
}

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(Stamped { value, hash: OnceLock::new(), stamp: new_stamp() }))
    }

    /// It is the same only for clones that have not been edited.
    #[inline]
    pub fn stamp(&self) -> u64 {
        self.0.stamp
    }

    pub fn hash_with(&self, hash: impl FnOnce(&T) -> u64) -> u64 {
        *self.0.hash.get_or_init(|| hash(&self.0.value))
    }
}

impl<T: Clone> Shared<T> {
    pub fn edit(&mut self) -> &mut T {
        let Stamped { value, hash, stamp } = Arc::make_mut(&mut self.0);
        hash.take();
        *stamp = new_stamp();
        value
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.value.fmt(f)
    }
}

impl<T: Default> Default for Shared<T> {
    fn default() -> Self {
        Self::new(T::default())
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
        &self.0.value
    }
}

/// Items in a page, and pages in a book.
const FAN: usize = 32;

type Page<T> = Shared<[T; FAN]>;
type Book<T> = Shared<[Page<T>; FAN]>;

/// A list whose clones share each page, and its hash, until they edit that page.
#[derive(Clone, Debug)]
pub(crate) struct Pages<T> {
    /// Items past the end are blank.
    books: Vec<Book<T>>,
    len: usize,
}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self { books: Vec::new(), len: 0 }
    }
}

impl<T> Pages<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.len).then(|| self.at(index))
    }

    /// `index` must be under its length.
    #[inline]
    pub fn at(&self, index: usize) -> &T {
        &self.books[index / (FAN * FAN)][index / FAN % FAN][index % FAN]
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len).map(|index| self.at(index))
    }

    /// `hash` must be the same each time, as its results are kept. It is given blank items too.
    pub fn hash_with(&self, hash: impl Fn(&T) -> u64) -> u64 {
        let of_page = |page: &Page<T>| page.hash_with(|items| digest(items.iter().map(&hash)));
        let of_book = |book: &Book<T>| book.hash_with(|pages| digest(pages.iter().map(of_page)));
        digest(self.books.iter().map(of_book))
    }
}

impl<T: Clone + Default> Pages<T> {
    /// `index` must be under its length.
    pub fn edit(&mut self, index: usize) -> &mut T {
        &mut self.books[index / (FAN * FAN)].edit()[index / FAN % FAN].edit()[index % FAN]
    }

    pub fn push(&mut self, item: T) {
        if self.len == self.books.len() * FAN * FAN {
            let blank = Page::new(std::array::from_fn(|_| T::default()));
            self.books.push(Book::new(std::array::from_fn(|_| blank.clone())));
        }
        self.len += 1;
        *self.edit(self.len - 1) = item;
    }
}

fn digest(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(Digest::default(), Digest::word).finish()
}

/// `Clone` for a struct, with a `clone_from` that goes field by field. A derived one allocates.
macro_rules! clone_in_place {
    ($type:ty: $($field:ident),+ $(,)?) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),+ }
            }

            #[inline]
            fn clone_from(&mut self, other: &Self) {
                $(self.$field.clone_from(&other.$field);)+
            }
        }
    };
}

pub(crate) use clone_in_place;
