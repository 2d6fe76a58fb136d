//! Reads MessagePack that `rmp_serde` wrote with named fields.
//!
//! `rmp_serde`'s own reader compiles a branch for every kind of value into every type that it reads:
//! a third of this library's machine code, and of its build time. This one takes each type's word
//! for what comes next, and hands anything unusual on to that.

use rmp::{Marker, decode};
use serde::de::value::{Error, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};

/// Far more than our own types need. Bytes that nest deeper could overflow the stack.
const MAX_DEPTH: usize = 128;

type Read<T> = Result<T, Error>;

pub(super) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Read<T> {
    T::deserialize(&mut Reader { bytes, depth_left: MAX_DEPTH })
}

struct Reader<'a> {
    bytes: &'a [u8],
    depth_left: usize,
}

/// The rest of an array or a map.
struct Items<'a, 'b> {
    reader: &'b mut Reader<'a>,
    left: u32,
}

#[cold]
fn expected(what: &str) -> Error {
    Error::custom(format_args!("expected {what}"))
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Option<Marker> {
        self.bytes.first().copied().map(Marker::from_u8)
    }

    #[inline(never)]
    fn integer(&mut self) -> Read<i128> {
        decode::read_int(&mut self.bytes).map_err(|_| expected("a whole number"))
    }

    #[inline(never)]
    fn number(&mut self) -> Read<f64> {
        let number = match self.peek() {
            Some(Marker::F64) => decode::read_f64(&mut self.bytes).ok(),
            Some(Marker::F32) => decode::read_f32(&mut self.bytes).ok().map(f64::from),
            _ => self.integer().ok().map(|whole| whole as f64),
        };
        number.ok_or_else(|| expected("a number"))
    }

    #[inline(never)]
    fn text(&mut self) -> Read<&'a str> {
        let (text, rest) = decode::read_str_from_slice(self.bytes).map_err(|_| expected("text"))?;
        self.bytes = rest;
        Ok(text)
    }

    #[inline(never)]
    fn array(&mut self) -> Read<Items<'a, '_>> {
        let length = decode::read_array_len(&mut self.bytes).map_err(|_| expected("an array"))?;
        self.enter(length)
    }

    #[inline(never)]
    fn map(&mut self) -> Read<Items<'a, '_>> {
        let length = decode::read_map_len(&mut self.bytes).map_err(|_| expected("a map"))?;
        self.enter(length)
    }

    fn enter(&mut self, left: u32) -> Read<Items<'a, '_>> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or_else(|| expected("less depth"))?;
        Ok(Items { reader: self, left })
    }

    fn general(&mut self) -> rmp_serde::Deserializer<rmp_serde::decode::ReadReader<&mut &'a [u8]>> {
        let mut general = rmp_serde::Deserializer::new(&mut self.bytes);
        general.set_max_depth(self.depth_left.max(1));
        general
    }
}

impl Items<'_, '_> {
    #[inline(never)]
    fn end(self) -> Read<()> {
        self.reader.depth_left += 1;
        if self.left == 0 { Ok(()) } else { Err(expected("fewer items")) }
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident),*) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            visitor.$visit(self.integer()?.try_into().map_err(|_| expected("a number in range"))?)
        })*
    };
}

macro_rules! forward {
    ($($method:ident($($argument:ty),*) to $target:ident;)*) => {
        $(fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Read<V::Value> {
            self.$target(visitor)
        })*
    };
}

macro_rules! unusual {
    ($($method:ident($($name:ident)?)),*) => {
        $(fn $method<V: Visitor<'de>>(self, $($name: Name,)? visitor: V) -> Read<V::Value> {
            self.general().$method($($name,)? visitor).map_err(Error::custom)
        })*
    };
}

type Name = &'static str;

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = Error;

    integers!(deserialize_u8 visit_u8, deserialize_u16 visit_u16, deserialize_u32 visit_u32);
    integers!(deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32);
    integers!(deserialize_u64 visit_u64, deserialize_i64 visit_i64);
    unusual!(deserialize_any(), deserialize_ignored_any(), deserialize_char(), deserialize_bytes());
    unusual!(deserialize_byte_buf(), deserialize_i128(), deserialize_u128(), deserialize_unit());
    unusual!(deserialize_unit_struct(name));
    forward! {
        deserialize_string() to deserialize_str;
        deserialize_identifier() to deserialize_str;
        deserialize_tuple(usize) to deserialize_seq;
        deserialize_tuple_struct(Name, usize) to deserialize_seq;
        deserialize_struct(Name, &'static [Name]) to deserialize_map;
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_bool(decode::read_bool(&mut self.bytes).map_err(|_| expected("a boolean"))?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_f32(self.number()? as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.peek() != Some(Marker::Null) {
            return visitor.visit_some(self);
        }
        self.bytes = &self.bytes[1..];
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: Name, visitor: V) -> Read<V::Value> {
        if name == rmp_serde::MSGPACK_EXT_STRUCT_NAME {
            return self.general().deserialize_newtype_struct(name, visitor).map_err(Error::custom);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let mut items = self.array()?;
        let value = visitor.visit_seq(&mut items)?;
        items.end().map(|()| value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let mut items = self.map()?;
        let value = visitor.visit_map(&mut items)?;
        items.end().map(|()| value)
    }

    /// A variant is its name or, if it holds anything, a map from its name to that.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Read<V::Value> {
        let has_content = self.peek() == Some(Marker::FixMap(1));
        let mut items = if has_content { self.map()? } else { self.enter(0)? };
        let value = visitor.visit_enum(&mut items)?;
        items.end().map(|()| value)
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    #[inline(never)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.reader.bytes.len().min(self.left as usize))
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Items<'_, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::new(self.reader.text()?))?, self))
    }
}

impl<'a> Items<'a, '_> {
    fn content(&mut self) -> Read<&mut Reader<'a>> {
        self.left = self.left.checked_sub(1).ok_or_else(|| expected("a variant's content"))?;
        Ok(self.reader)
    }
}

impl<'de> de::VariantAccess<'de> for &mut Items<'_, '_> {
    type Error = Error;

    fn unit_variant(self) -> Read<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        seed.deserialize(self.content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.content()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &'static [Name], visitor: V) -> Read<V::Value> {
        self.content()?.deserialize_map(visitor)
    }
}
