//! JSON in which users' text cannot drive a terminal.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use surefoot::Printable;

/// JSON asks only that the controls under a space be escaped. Terminals obey others too.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut start = 0;
        for (at, control) in text.char_indices().filter(|(_, c)| Printable::escapes(*c)) {
            write!(out, "{}\\u{:04x}", &text[start..at], u32::from(control))?;
            start = at + control.len_utf8();
        }
        out.write_all(&text.as_bytes()[start..])
    }
}

/// On one line, with no line break after it.
pub fn write(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, Escaping))?)
}
