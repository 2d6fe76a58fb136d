//! Turns a value into a type, with errors in a user's words.
//!
//! The `toml` crate's own deserializer gives its errors only as English text, takes a choice in just
//! one letter case, and lets an array with too many numbers pass.

use std::fmt;
use std::ops::Range;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};
use toml::Spanned;
use toml::de::{DeString, DeValue};

use crate::base::words;
use crate::{Error, ErrorKind};

pub(super) type Key<'a> = Spanned<DeString<'a>>;
pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// Why a value cannot be read, and the innermost value that it is about.
#[derive(Debug)]
pub(super) struct Mistake {
    pub span: Option<Range<usize>>,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Unknown { what: &'static str, name: String, known: &'static [&'static str] },
    Mismatch { found: String, expected: String },
    Other(String),
}

impl Mistake {
    /// `what` names the value.
    pub fn explain(self, what: &str) -> Error {
        let (cause, cure) = match self.cause {
            Cause::Unknown { what, name, known } => {
                return Error::unknown(what, &name, known.to_vec());
            }
            Cause::Mismatch { found, expected } => {
                (format!("{what} has {found}"), format!("give {expected}"))
            }
            Cause::Other(message) => (format!("{what}: {message}"), "correct the value".into()),
        };
        Error::new(ErrorKind::Malformed, cause, cure)
    }

    fn at(self, span: Range<usize>) -> Self {
        Self { span: self.span.or(Some(span)), ..self }
    }

    fn mismatch(found: impl fmt::Display, expected: impl fmt::Display) -> Self {
        let cause = Cause::Mismatch { found: found.to_string(), expected: expected.to_string() };
        Self { span: None, cause }
    }

    fn unknown(what: &'static str, name: &str, known: &'static [&'static str]) -> Self {
        Self { span: None, cause: Cause::Unknown { what, name: name.into(), known } }
    }
}

impl de::Error for Mistake {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { span: None, cause: Cause::Other(message.to_string()) }
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::mismatch(format_args!("an invalid type: {found}"), expected)
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::mismatch(format_args!("an invalid value: {found}"), expected)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("key", name, known)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("name", name, known)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.cause, f)
    }
}

impl std::error::Error for Mistake {}

pub(super) fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Mistake> {
    T::deserialize(Reader(value)).map_err(|mistake| mistake.at(value.span()))
}

/// Reads some entries of a table, as a struct or as the variant of an enum.
pub(super) fn read_entries<'a, T: DeserializeOwned>(
    entries: impl Iterator<Item = (&'a Key<'a>, &'a Value<'a>)>,
) -> Result<T, Mistake> {
    let entries = entries.map(|(key, value)| (KeyReader(key), Reader(value)));
    T::deserialize(MapAccessDeserializer::new(MapDeserializer::new(entries)))
}

/// The names by which `serde` knows an enum's variants, in their order.
pub(crate) fn variant_names<T: DeserializeOwned>() -> &'static [&'static str] {
    // It lists them when it is asked for one that it lacks.
    match T::deserialize("".into_deserializer()) {
        Err(Mistake { cause: Cause::Unknown { known, .. }, .. }) => known,
        _ => &[],
    }
}

/// The value itself, and all those within it.
pub(super) fn count(value: &Value) -> usize {
    1 + match value.get_ref() {
        DeValue::Array(items) => items.iter().map(count).sum(),
        DeValue::Table(entries) => entries.values().map(count).sum(),
        _ => 0,
    }
}

/// The choice that is meant: one in another letter case counts, if only one fits.
fn choose<'a>(written: &'a str, choices: &[&'a str]) -> &'a str {
    words::in_any_case(written, choices.iter().copied()).unwrap_or(written)
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Value<'a>);

impl Reader<'_> {
    /// Reads it as it is, but says what was `expected` in place of the name of a Rust type.
    fn expecting<'de, V: Visitor<'de>>(
        self,
        expected: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let result = de::Deserializer::deserialize_any(self, visitor);
        result.map_err(|mistake| match mistake.cause {
            Cause::Mismatch { found, .. } => Mistake::mismatch(found, expected).at(self.0.span()),
            _ => mistake,
        })
    }
}

macro_rules! numbers {
    ($($method:ident: $expected:literal,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
            self.expecting($expected, visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let too_large = || Mistake::mismatch("a number that is too large", "a smaller one");
        let result = match self.0.get_ref() {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Boolean(switch) => visitor.visit_bool(*switch),
            DeValue::Integer(whole) => match i64::from_str_radix(whole.as_str(), whole.radix()) {
                Ok(whole) => visitor.visit_i64(whole),
                Err(_) => Err(too_large()),
            },
            DeValue::Float(number) => match number.as_str().parse::<f64>() {
                Ok(value) if !value.is_infinite() || number.as_str().ends_with("inf") => {
                    visitor.visit_f64(value)
                }
                _ => Err(too_large()),
            },
            DeValue::Datetime(_) => {
                Err(de::Error::invalid_type(Unexpected::Other("date"), &visitor))
            }
            DeValue::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(Reader)))
            }
            DeValue::Table(entries) => {
                let entries = entries.iter().map(|(key, value)| (KeyReader(key), Reader(value)));
                visitor.visit_map(MapDeserializer::new(entries))
            }
        };
        result.map_err(|mistake: Mistake| mistake.at(self.0.span()))
    }

    numbers! {
        deserialize_f32: "a number",
        deserialize_f64: "a number",
        deserialize_i32: "a whole number",
        deserialize_u16: "a whole number up to 65535",
        deserialize_u32: "a whole number of 0 or more",
        deserialize_u64: "a whole number of 0 or more",
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let found = match self.0.get_ref() {
            DeValue::Array(items) if items.len() == length => return self.deserialize_any(visitor),
            DeValue::Array(items) => format!("an array of {} numbers", items.len()),
            other => format!("an invalid type: {}", other.type_str()),
        };
        Err(Mistake::mismatch(found, format_args!("{length} numbers in brackets"))
            .at(self.0.span()))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let DeValue::String(text) = self.0.get_ref() else {
            return self.expecting("a name in quotes", visitor);
        };
        let result = visitor.visit_enum(choose(text, choices).into_deserializer());
        result.map_err(|mistake: Mistake| mistake.at(self.0.span()))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i64 u8 char str string bytes byte_buf unit unit_struct seq map struct identifier
        ignored_any
    }
}

#[derive(Clone, Copy)]
struct KeyReader<'a>(&'a Key<'a>);

impl<'de> de::Deserializer<'de> for KeyReader<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_str(self.0.get_ref()).map_err(|mistake: Mistake| mistake.at(self.0.span()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let result = visitor.visit_enum(self.0.get_ref().as_ref().into_deserializer());
        result.map_err(|mistake: Mistake| mistake.at(self.0.span()))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Mistake> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl IntoDeserializer<'_, Mistake> for KeyReader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
