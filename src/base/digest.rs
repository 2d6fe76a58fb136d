//! A 64-bit hash that is the same on every machine.

use serde::Serialize;

use super::leaves::{self, Leaf};

/// Stored snapshots hold its results, so it must never change. It finds accidents, not forgeries.
#[derive(Clone, Copy, Default)]
pub(crate) struct Digest(u64);

impl Digest {
    pub fn of(value: &impl Serialize) -> u64 {
        Self::default().value(value).finish()
    }

    /// Several times as quick, for hashes that are compared but never stored.
    pub fn quick(value: &impl Serialize) -> u64 {
        let digest = leaves::fold(value, Self::default(), |digest, _, leaf| match leaf {
            Leaf::Whole(word) => digest.quick_word(word),
            Leaf::Number(number) => digest.quick_number(number),
        });
        digest.word(0).finish()
    }

    /// One to one, as [`word`](Self::word) is, but it mixes less.
    #[inline]
    fn quick_word(self, word: u64) -> Self {
        Self((self.0.rotate_left(29) ^ word ^ 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    #[inline]
    pub fn quick_number(self, number: f64) -> Self {
        self.quick_word((number + 0.0).to_bits())
    }

    /// The same as [`of`](Self::of), but fields that are `None`, false or empty leave no trace. So it outlasts the
    /// adding of more such fields.
    pub fn of_set_fields(value: &impl Serialize) -> u64 {
        let mut digest = Self::default();
        leaves::for_each(value, &mut |field, leaf| {
            if leaf != Leaf::Whole(0) {
                digest = digest.bytes(field.as_bytes()).leaf(leaf);
            }
        });
        digest.finish()
    }

    /// For the entries of a hash map, which come in any order.
    pub fn of_unordered(hashes: impl Iterator<Item = u64>) -> u64 {
        hashes.fold(0, u64::wrapping_add)
    }

    /// SplitMix64's step. It is one to one, so a change to any single word always shows.
    #[inline]
    pub fn word(self, word: u64) -> Self {
        let mixed = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ mixed >> 31)
    }

    pub fn bytes(self, bytes: &[u8]) -> Self {
        leaves::words(bytes).fold(self, Self::word)
    }

    /// Quicker than [`value`](Self::value), for a clip's keys.
    pub fn floats(self, numbers: &[f32]) -> Self {
        let join = |word: u64, number: &f32| word << 32 | u64::from((number + 0.0).to_bits());
        let words = numbers.chunks(2).map(|pair| pair.iter().fold(0, join));
        words.fold(self.word(numbers.len() as u64), Self::word)
    }

    pub fn value(mut self, value: &impl Serialize) -> Self {
        leaves::for_each(value, &mut |_, leaf| self = self.leaf(leaf));
        self
    }

    fn leaf(self, leaf: Leaf) -> Self {
        self.word(match leaf {
            Leaf::Whole(word) => word,
            // Processors disagree on the sign of the lesser of two zeros. Adding zero drops it.
            Leaf::Number(number) => (number + 0.0).to_bits(),
        })
    }

    pub fn finish(self) -> u64 {
        self.0
    }
}
