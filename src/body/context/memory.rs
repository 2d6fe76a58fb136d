//! What a move remembers between steps.

use std::ops::{Deref, DerefMut};

const NUMBERS: usize = 16;

/// All that a [mode](crate::body::Mode) or an [ability](crate::body::Ability) remembers of one body: a
/// slice of at least 16 numbers. It starts as zeros, and a teleport clears it. A number that is not
/// finite is put back to zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory(pub(crate) [f64; NUMBERS]);

impl Memory {
    /// Its first numbers, to give them names. To ask for too many is an error at build time.
    ///
    /// ```
    /// let mut memory = surefoot::body::Memory::default();
    /// let [_cooldown, fuel] = memory.numbers();
    /// *fuel = 3.0;
    /// assert_eq!(memory[1], 3.0);
    /// ```
    pub fn numbers<const N: usize>(&mut self) -> &mut [f64; N] {
        const { assert!(N <= NUMBERS, "a Memory does not hold so many numbers") };
        self.0.first_chunk_mut().expect("it holds so many")
    }
}

impl Deref for Memory {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl DerefMut for Memory {
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }
}

/// A new mode or a launch clears it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Jump {
    /// Seconds since an unused press, and since it walked off the ground.
    pub since_press: Option<f64>,
    pub since_ground: Option<f64>,
    pub is_released: bool,
    /// A release can still cut the rise short.
    pub is_rising: bool,
    /// The upward speed of the ground that it left. A jump is as high above that as above level ground.
    pub ground_speed: f64,
}

// Abilities change what a mode is asked for. Every body can jump; the rest are in
// [`moves`](crate::moves).
