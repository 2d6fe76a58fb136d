//! The codecs for triangle lists and for other indices.

use super::{Stream, add_zigzag};

/// The last sixteen items, newest first.
#[derive(Default)]
struct Recent<T>([T; 16]);

impl<T: Copy> Recent<T> {
    fn push(&mut self, item: T) {
        self.0.rotate_right(1);
        self.0[0] = item;
    }
}

/// What a triangle's corners are coded against.
struct Corners<'a> {
    extra: Stream<'a>,
    recent: Recent<u32>,
    /// The first vertex that has not been used yet.
    fresh: u32,
    /// The last one that was spelled out.
    spelled: u32,
}

impl Corners<'_> {
    fn take_fresh(&mut self) -> u32 {
        self.fresh = self.fresh.wrapping_add(1);
        self.fresh.wrapping_sub(1)
    }

    fn spell(&mut self, coded: u32) -> u32 {
        self.spelled = add_zigzag(self.spelled, coded);
        self.spelled
    }

    fn read_spelled(&mut self) -> Option<u32> {
        self.extra.varint().map(|coded| self.spell(coded))
    }

    /// The corner across from an edge that an earlier triangle has.
    fn third(&mut self, code: u8) -> Option<u32> {
        let corner = match code {
            0 => self.take_fresh(),
            1..=12 => return Some(self.recent.0[usize::from(code)]),
            13 | 14 => self.spell(u32::from(code) - 12),
            _ => self.read_spelled()?,
        };
        self.recent.push(corner);
        Some(corner)
    }

    /// A triangle that shares no recent edge.
    fn all(&mut self, code: u8, table: &[u8]) -> Option<[u32; 3]> {
        let others = if code < 14 { table[usize::from(code)] } else { self.extra.byte()? };
        if code >= 14 && others == 0 {
            self.fresh = 0;
        }
        let codes = [if code == 15 { 15 } else { 0 }, others >> 4, others & 15];
        let mut corners = [0; 3];
        for (corner, code) in corners.iter_mut().zip(codes) {
            *corner = match code {
                0 => self.take_fresh(),
                15 => self.read_spelled()?,
                _ => self.recent.0[usize::from(code) - 1],
            };
        }
        let new = corners.into_iter().zip(codes).filter(|corner| matches!(corner.1, 0 | 15));
        for (corner, _) in new {
            self.recent.push(corner);
        }
        Some(corners)
    }
}

pub(super) fn triangles(mut stream: Stream, count: usize) -> Option<Vec<u32>> {
    stream.byte().filter(|&header| header == 0xe1 && count.is_multiple_of(3))?;
    let (codes, table) = (stream.take(count / 3)?, stream.take_last(16)?);
    let mut corners = Corners { extra: stream, recent: Recent::default(), fresh: 0, spelled: 0 };
    let (mut edges, mut indices) = (Recent::<[u32; 2]>::default(), Vec::with_capacity(count));
    for &code in codes {
        let [a, b, c] = if code < 0xf0 {
            let [a, b] = edges.0[usize::from(code >> 4)];
            [a, b, corners.third(code & 15)?]
        } else {
            let [a, b, c] = corners.all(code & 15, table)?;
            edges.push([b, a]);
            [a, b, c]
        };
        edges.push([c, b]);
        edges.push([a, c]);
        indices.extend([a, b, c]);
    }
    Some(indices)
}

/// Each index is a difference from one of two earlier ones; its lowest bit says which.
pub(super) fn sequence(mut stream: Stream, count: usize) -> Option<Vec<u32>> {
    stream.byte().filter(|&header| header == 0xd1)?;
    let mut bases = [0; 2];
    let next = |_| {
        let coded = stream.varint()?;
        let base = &mut bases[coded as usize & 1];
        *base = add_zigzag(*base, coded >> 1);
        Some(*base)
    };
    (0..count).map(next).collect()
}
