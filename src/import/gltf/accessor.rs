//! Typed arrays of any component type, strided or sparse.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::{Index, buffer};

use super::container::{item, malformed, valid};
use super::document::{Document, skip};
use crate::{Error, ErrorKind, Result};

/// The indices of the largest mesh that collides.
const MAX_ELEMENTS: u64 = 3 << 23;
/// Of an accessor that is all zeros but for its sparse values.
const MAX_ZEROS: u64 = 1 << 20;

/// How the bytes of one component become a number.
#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    normalized: bool,
}

impl Format {
    /// An `f64` holds every component type exactly.
    fn decode(self, bytes: &[u8]) -> f64 {
        let two = || [bytes[0], bytes[1]];
        let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
        let (value, one) = match self.component {
            ComponentType::F32 => return f32::from_le_bytes(four()).into(),
            ComponentType::U32 => return u32::from_le_bytes(four()).into(),
            ComponentType::I8 => (f64::from(bytes[0] as i8), 127.0),
            ComponentType::U8 => (f64::from(bytes[0]), 255.0),
            ComponentType::I16 => (f64::from(i16::from_le_bytes(two())), 32767.0),
            ComponentType::U16 => (f64::from(u16::from_le_bytes(two())), 65535.0),
        };
        if self.normalized { (value / one).max(-1.0) } else { value }
    }
}

impl Document<'_> {
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let values = self.read(index, |value| value as f32)?;
        if !values.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(malformed(format!("accessors[{index}] holds NaN or infinity")));
        }
        Ok(values)
    }

    pub fn integers<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[u32; N]>> {
        self.read(index, |value| value as u32)
    }

    fn read<T: Copy, const N: usize>(
        &self,
        index: Index<Accessor>,
        convert: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<[T; N]>> {
        let accessor = item(&self.json.accessors, index, "accessors")?;
        if accessor.count.0 > MAX_ELEMENTS {
            let cause = format!("accessors[{index}] has more than {MAX_ELEMENTS} elements");
            return Err(Error::new(ErrorKind::TooLarge, cause, "export fewer keys or vertices"));
        }
        let read = || {
            let width = valid(&accessor.type_, "type")?.multiplicity();
            if width != N {
                return Err(malformed(format!("its elements have {width} numbers, not {N}")));
            }
            let component = valid(&accessor.component_type, "componentType")?.0;
            let format = Format { component, normalized: accessor.normalized };
            let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
            let mut values = match accessor.buffer_view {
                Some(view) => self.elements(view, offset, accessor.count.0, format, convert)?,
                None if accessor.count.0 > MAX_ZEROS => {
                    let cause = format!("it has more than {MAX_ZEROS} elements and no data");
                    return Err(Error::new(ErrorKind::TooLarge, cause, "give it a buffer view"));
                }
                None => {
                    vec![[convert(0.0); N]; self.reserve(accessor.count.0, size_of::<[T; N]>())?]
                }
            };
            if let Some(sparse) = &accessor.sparse {
                self.substitute(sparse, format, convert, &mut values)?;
            }
            Ok(values)
        };
        read().map_err(|error| error.within(format!("accessors[{index}]")))
    }

    fn substitute<T, const N: usize>(
        &self,
        Sparse { count, indices, values, .. }: &Sparse,
        format: Format,
        convert: impl Fn(f64) -> T,
        dense: &mut [[T; N]],
    ) -> Result<()> {
        let component = valid(&indices.component_type, "componentType")?.0;
        let plain = Format { component, normalized: false };
        let (view, offset) = (indices.buffer_view, indices.byte_offset.0);
        let places = self.elements(view, offset, count.0, plain, |place| place as usize)?;
        let values =
            self.elements(values.buffer_view, values.byte_offset.0, count.0, format, convert)?;
        for ([place], value) in places.into_iter().zip(values) {
            let outside = || malformed(format!("sparse index {place} is past its end"));
            *dense.get_mut(place).ok_or_else(outside)? = value;
        }
        Ok(())
    }

    fn elements<T, const N: usize>(
        &self,
        view: Index<buffer::View>,
        offset: u64,
        count: u64,
        format: Format,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let (bytes, stride) = self.view(view)?;
        let size = format.component.size();
        let stride = stride.unwrap_or(size * N);
        if stride < size * N {
            return Err(malformed(format!("a stride of {stride} is shorter than an element")));
        }
        let room = |bytes: &[u8]| bytes.len().checked_sub(size * N).map_or(0, |n| n / stride + 1);
        let bytes = skip(bytes, offset)
            .filter(|bytes| count <= room(bytes) as u64)
            .ok_or_else(|| malformed(format!("{count} elements do not fit bufferViews[{view}]")))?;
        let element = |bytes: &[u8]| {
            std::array::from_fn(|component| convert(format.decode(&bytes[component * size..])))
        };
        Ok(bytes
            .chunks(stride)
            .take(self.reserve(count, size_of::<[T; N]>())?)
            .map(element)
            .collect())
    }
}
