//! The codec for attributes and keys: blocks of elements, stored byte plane by byte plane as
//! differences from the element before.

use super::{Stream, add_zigzag};

const GROUP: usize = 16;
const MAX_BLOCK: usize = 256;

/// One byte of each element of a block.
type Plane = [u8; MAX_BLOCK];

pub(super) fn decode(mut stream: Stream, count: usize, stride: usize) -> Option<Vec<u8>> {
    let version = stream.byte()?.checked_sub(0xa0).filter(|&version| version <= 1)?;
    if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) {
        return None;
    }
    let words = stride / 4;
    let codings = if version == 1 { stream.take_last(words)? } else { &[0; 64][..words] };
    let first = stream.take_last(stride)?.as_chunks().0;
    let mut previous: Vec<u32> = first.iter().copied().map(u32::from_le_bytes).collect();

    // It grows as the data bears the count out.
    let mut bytes = Vec::new();
    let block = (8192 / stride / GROUP * GROUP).min(MAX_BLOCK);
    for start in (0..count).step_by(block) {
        let length = block.min(count - start);
        let controls = if version == 1 { Some(stream.take(words)?) } else { None };
        bytes.resize((start + length) * stride, 0);
        for (word, value) in previous.iter_mut().enumerate() {
            let mut planes = [[0; MAX_BLOCK]; 4];
            for (byte, plane) in planes.iter_mut().enumerate() {
                let control = controls.map(|controls| controls[word] >> (2 * byte) & 3);
                read_plane(&mut stream, control, length, plane)?;
            }
            for (index, element) in bytes[start * stride..].chunks_mut(stride).enumerate() {
                let coded = u32::from_le_bytes([0, 1, 2, 3].map(|byte| planes[byte][index]));
                *value = advance(*value, coded, codings[word])?;
                element[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
            }
        }
    }
    Some(bytes)
}

fn read_plane(
    stream: &mut Stream,
    control: Option<u8>,
    length: usize,
    plane: &mut Plane,
) -> Option<()> {
    let widths = match control {
        None => [0, 2, 4, 8],
        Some(0) => [0, 1, 2, 4],
        Some(1) => [1, 2, 4, 8],
        Some(2) => return Some(()),
        Some(_) => return stream.take(length).map(|raw| plane[..length].copy_from_slice(raw)),
    };
    let groups = length.div_ceil(GROUP);
    let header = stream.take(groups.div_ceil(4))?;
    for (index, group) in plane.chunks_mut(GROUP).take(groups).enumerate() {
        let width: usize = widths[usize::from(header[index / 4] >> (index % 4 * 2) & 3)];
        let packed = stream.take(width * GROUP / 8)?;
        for (place, slot) in group.iter_mut().enumerate().filter(|_| width > 0) {
            let (bit, ones) = (place * width, u8::MAX >> (8 - width));
            // Single bits run from a byte's low end, and wider fields from its high end.
            let shift = if width == 1 { bit % 8 } else { 8 - width - bit % 8 };
            let value = packed[bit / 8] >> shift & ones;
            *slot = if value == ones && width < 8 { stream.byte()? } else { value };
        }
    }
    Some(())
}

/// The next value of a four-byte word: by differences of bytes or of halves, or by flipped bits.
fn advance(word: u32, coded: u32, coding: u8) -> Option<u32> {
    let in_lanes = |bits: u32| {
        let mask = u32::MAX >> (32 - bits);
        let lane = |shift: u32| (add_zigzag(word >> shift, coded >> shift & mask) & mask) << shift;
        (0..32 / bits).map(|index| lane(index * bits)).sum()
    };
    match coding & 3 {
        0 => Some(in_lanes(8)),
        1 => Some(in_lanes(16)),
        2 => Some(word ^ coded.rotate_right(u32::from(coding >> 4))),
        _ => None,
    }
}
