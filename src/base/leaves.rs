//! Visits every number in a value through `serde`, so that no field is ever forgotten.

use std::fmt;

use serde::{Serialize, Serializer, ser};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leaf {
    /// An integer, a switch, a length, a variant or eight bytes of text.
    Whole(u64),
    Number(f64),
}

/// `visit` also takes the name of the nearest field.
pub(crate) fn for_each(value: &impl Serialize, visit: &mut dyn FnMut(Name, Leaf)) {
    fold(value, (), |(), field, leaf| visit(field, leaf));
}

/// The same with no call through a pointer, for what is done in every tick. Each use is compiled apart.
pub(crate) fn fold<T: Copy>(
    value: &impl Serialize,
    start: T,
    step: impl FnMut(T, Name, Leaf) -> T,
) -> T {
    let mut walker = Walker { field: "", so_far: start, step };
    // Only a `Serialize` that refuses its own value could fail, and none of ours does.
    let _ = value.serialize(&mut walker);
    walker.so_far
}

/// Their number, and then the bytes, eight at a time.
pub(crate) fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    let word = |part: &[u8]| part.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let (whole, rest) = bytes.as_chunks();
    let words = whole.iter().map(|&eight| u64::from_le_bytes(eight));
    std::iter::once(bytes.len() as u64).chain(words).chain(rest.chunks(8).map(word))
}

struct Walker<T, F> {
    field: Name,
    so_far: T,
    step: F,
}

type Name = &'static str;

impl<S: Copy, F: FnMut(S, Name, Leaf) -> S> Walker<S, F> {
    #[inline]
    fn give(&mut self, leaf: Leaf) -> fmt::Result {
        self.so_far = (self.step)(self.so_far, self.field, leaf);
        Ok(())
    }

    /// Gives a variant or a length, and goes on to the parts.
    fn enter(&mut self, whole: u64) -> Result<&mut Self, fmt::Error> {
        self.give(Leaf::Whole(whole)).map(|()| self)
    }

    #[inline]
    fn in_field(&mut self, field: Name, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        let outer = std::mem::replace(&mut self.field, field);
        value.serialize(&mut *self).map(|()| self.field = outer)
    }
}

macro_rules! wholes {
    ($($method:ident: $type:ty),*) => {
        $(fn $method(self, value: $type) -> fmt::Result {
            self.give(Leaf::Whole(value as u64))
        })*
    };
}

impl<S: Copy, F: FnMut(S, Name, Leaf) -> S> Serializer for &mut Walker<S, F> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    wholes!(serialize_bool: bool, serialize_char: char);
    wholes!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    wholes!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_f32(self, value: f32) -> fmt::Result {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> fmt::Result {
        self.give(Leaf::Number(value))
    }

    fn serialize_str(self, text: &str) -> fmt::Result {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> fmt::Result {
        words(bytes).try_for_each(|word| self.give(Leaf::Whole(word)))
    }

    fn serialize_none(self) -> fmt::Result {
        self.serialize_bool(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self.enter(1)?)
    }

    fn serialize_unit(self) -> fmt::Result {
        Ok(())
    }

    fn serialize_unit_struct(self, _: Name) -> fmt::Result {
        Ok(())
    }

    fn serialize_unit_variant(self, _: Name, index: u32, _: Name) -> fmt::Result {
        self.serialize_u32(index)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        index: u32,
        _: Name,
        value: &T,
    ) -> fmt::Result {
        value.serialize(self.enter(index.into())?)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Self, fmt::Error> {
        self.enter(length.unwrap_or(0) as u64)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Self, fmt::Error> {
        self.serialize_seq(length)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        index: u32,
        _: Name,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.enter(index.into())
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        index: u32,
        _: Name,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.enter(index.into())
    }
}

macro_rules! compounds {
    ($($trait:ident { $($method:ident($($name:ident)?)),+ })*) => {
        $(impl<S: Copy, F: FnMut(S, Name, Leaf) -> S> ser::$trait for &mut Walker<S, F> {
            type Ok = ();
            type Error = fmt::Error;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> fmt::Result {
                self.in_field([$($name,)? self.field][0], value)
            })+

            fn end(self) -> fmt::Result {
                Ok(())
            }
        })*
    };
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(field) }
    SerializeStructVariant { serialize_field(field) }
}
