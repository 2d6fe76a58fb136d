//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.
//!
//! The decoders are ours because the crates for it either need C++ or lack vertex codec 1.

mod filters;
mod indices;
mod vertices;

use gltf::json::{Index, buffer};
use serde::Deserialize;

use self::filters::Filter;
use super::container::malformed;
use crate::Result;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Where a view's bytes really are, and how they are packed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packing {
    pub buffer: Index<buffer::Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

impl Packing {
    pub fn of(view: &buffer::View) -> Result<Option<Self>> {
        let extensions = view.extensions.as_ref().map(|extensions| &extensions.others);
        let found = EXTENSIONS.iter().find_map(|&name| extensions?.get(name));
        let bad = |error| malformed(format!("its meshopt extension is wrong: {error}"));
        found.map(Self::deserialize).transpose().map_err(bad)
    }

    pub fn unpacked_length(&self) -> u64 {
        u64::from(self.count) * u64::from(self.byte_stride)
    }

    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let (count, stride) = (self.count as usize, usize::from(self.byte_stride));
        let narrow = |indices: Vec<u32>| {
            let bytes = |index: u32| index.to_le_bytes().into_iter().take(stride);
            matches!(stride, 2 | 4).then(|| indices.into_iter().flat_map(bytes).collect())
        };
        match self.mode {
            Mode::Attributes => vertices::decode(Stream(packed), count, stride)
                .and_then(|bytes| self.filter.undo(bytes, stride)),
            Mode::Triangles => indices::triangles(Stream(packed), count).and_then(narrow),
            Mode::Indices => indices::sequence(Stream(packed), count).and_then(narrow),
        }
        .ok_or_else(|| malformed("its meshopt data is damaged"))
    }
}

/// Bytes that are used up from either end. Each read is `None` past the end.
struct Stream<'a>(&'a [u8]);

impl<'a> Stream<'a> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn take_last(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(self.0.len().checked_sub(count)?..)
    }

    /// Seven bits to a byte, low bits first.
    fn varint(&mut self) -> Option<u32> {
        let mut value = 0;
        for shift in (0..35).step_by(7) {
            let byte = self.byte()?;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }
}

/// Adds a difference whose sign is in its lowest bit.
fn add_zigzag(base: u32, coded: u32) -> u32 {
    base.wrapping_add((coded >> 1) ^ (coded & 1).wrapping_neg())
}
