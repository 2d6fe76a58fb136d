//! The joints that move a vertex.

use crate::animation::Vertex;
use crate::{Error, ErrorKind, Result};

/// The four largest weights so far, largest first, each with its joint's place in its skin.
#[derive(Clone, Copy, Default)]
pub(super) struct Influences([(f32, u32); 4]);

impl Influences {
    pub fn add(&mut self, joint: u32, weight: f32) {
        if let Some(rank) = self.0.iter().position(|entry| weight > entry.0) {
            self.0[rank..].rotate_right(1);
            self.0[rank] = (weight, joint);
        }
    }

    pub fn joints(self) -> [u32; 4] {
        self.0.map(|entry| entry.1)
    }

    /// `first` is the binding of the skin's first joint. With no weight, it changes nothing.
    pub fn apply(self, first: usize, vertex: &mut Vertex) {
        let total: f32 = self.0.iter().map(|entry| entry.0).sum();
        if total > 0.0 {
            vertex.weights = self.0.map(|entry| entry.0 / total);
            vertex.bindings = self.joints().map(|joint| (first + joint as usize) as u16);
        }
    }
}

/// A vertex names its bindings in 16 bits.
pub(super) fn check_bindings(count: usize) -> Result<()> {
    if count > usize::from(u16::MAX) {
        let cause = "the skins and rigid parts need more than 65,535 matrices";
        return Err(Error::new(ErrorKind::TooLarge, cause, "export one character to a file"));
    }
    Ok(())
}
