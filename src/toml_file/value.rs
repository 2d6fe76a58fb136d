//! Turns a value into a type, with errors in a user's words.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

use crate::{Error, ErrorKind, words};

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// `copy` gives the value afresh, as each try uses one up. A choice that is written in another
/// letter case is put right, where only one fits. An error comes with its place.
pub(super) fn deserialize<'a, T: DeserializeOwned>(
    copy: impl Fn() -> Value<'a>,
    what: &str,
) -> Result<T, (Range<usize>, Error)> {
    let mut respellings: Vec<Respelling> = Vec::new();
    loop {
        let mut value = copy();
        respellings.iter().for_each(|respelling| respelling.apply("", &mut value));
        let whole = value.span();
        let error = match T::deserialize(ValueDeserializer::from(value)) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let span = error.span().unwrap_or(whole);
        let respelling = unknown_in(error.message(), "variant").and_then(|(name, known)| {
            let meant = words::in_any_case(name, known)?.to_owned();
            Some(Respelling { key: key_at("", &copy(), &span)?, written: name.to_owned(), meant })
        });
        match respelling.filter(|new| !respellings.contains(new)) {
            Some(respelling) => respellings.push(respelling),
            None => return Err((span, explain(error.message(), what))),
        }
    }
}

/// It holds wherever that key has that string, so that one try mends a whole list.
#[derive(PartialEq)]
struct Respelling {
    key: String,
    written: String,
    meant: String,
}

impl Respelling {
    fn apply(&self, key: &str, value: &mut Value) {
        match value.get_mut() {
            DeValue::String(text) if key == self.key && *text == self.written => {
                *text = self.meant.clone().into();
            }
            DeValue::Array(items) => items.iter_mut().for_each(|item| self.apply(key, item)),
            DeValue::Table(entries) => {
                entries.iter_mut().for_each(|(key, value)| self.apply(key.get_ref(), value));
            }
            _ => {}
        }
    }
}

/// The key of the string at a span. `key` is that of `value`.
fn key_at(key: &str, value: &Value, span: &Range<usize>) -> Option<String> {
    match value.get_ref() {
        DeValue::String(_) if value.span() == *span => Some(key.to_owned()),
        DeValue::Array(items) => items.iter().find_map(|item| key_at(key, item, span)),
        DeValue::Table(entries) => {
            entries.iter().find_map(|(key, value)| key_at(key.get_ref(), value, span))
        }
        _ => None,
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

/// Serde lists the valid names in backticks after an unknown `field` or `variant`.
fn unknown_in<'a>(
    message: &'a str,
    kind: &str,
) -> Option<(&'a str, impl Iterator<Item = &'a str> + Clone + use<'a>)> {
    let rest = message.strip_prefix("unknown ")?.strip_prefix(kind)?.strip_prefix(" `")?;
    let (name, known) = rest.rsplit_once("`, expected")?;
    Some((name, known.split('`').skip(1).step_by(2)))
}

fn explain(message: &str, what: &str) -> Error {
    for (kind, noun) in [("field", "key"), ("variant", "name")] {
        if let Some((name, known)) = unknown_in(message, kind) {
            return Error::unknown(noun, name, known);
        }
    }
    let plain = [
        ("f64", "a number"),
        ("f32", "a number"),
        ("u32", "a whole number of 0 or more"),
        ("i32", "a whole number"),
        ("u16", "a whole number up to 65535"),
        ("usize", "a whole number"),
    ];
    let message = plain.iter().fold(message.to_owned(), |message, (from, to)| {
        message.replace(&format!("expected {from}"), &format!("expected {to}"))
    });
    match message.rsplit_once(", expected ") {
        Some((found, expected)) => Error::new(
            ErrorKind::Malformed,
            format!("{what} has an {found}"),
            format!("give {expected}"),
        ),
        None => Error::new(ErrorKind::Malformed, format!("{what}: {message}"), "correct the value"),
    }
}
