//! Keeps the memory that a file takes to parse within bounds.
//!
//! The parser takes about 100 bytes for a token, 250 for an array and 1,100 for a table, which can
//! be 500 times the text. So those are counted first. A recording is mostly one list of small
//! tables: they are left out of that parse, and each is parsed alone when it is read.

use std::ops::Range;

use toml::de::DeValue;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use crate::{Error, ErrorKind, Result};

/// The keys of the lists that may be long. Only [`each_table`](super::Table::each_table) reads them.
const LONG_LISTS: [&str; 2] = ["input", "blocks"];
/// Bytes. A larger table in such a list is parsed with the rest of the file.
const MAX_ENTRY: usize = 512;
/// Deeper than the parser goes.
const MAX_DEPTH: u32 = 100;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub bytes: usize,
    tokens: usize,
    arrays: usize,
    tables: usize,
    /// Tables in the long lists.
    entries: usize,
}

impl Limits {
    pub const SCENARIO: Self = Self {
        bytes: 32 << 20,
        tokens: 1 << 23,
        arrays: 1 << 19,
        tables: 1 << 18,
        entries: 1 << 20,
    };
    /// It may be parsed while a scenario is.
    pub const CHARACTER: Self = Self {
        bytes: 4 << 20,
        tokens: 1 << 20,
        arrays: 1 << 16,
        tables: 1 << 15,
        entries: 1 << 15,
    };
}

/// A file's text, with an empty array in place of each table that is left out.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub text: String,
    /// Where those are, in order.
    pub left_out: Vec<Range<usize>>,
}

impl Outline {
    pub fn of(text: &str, limits: &Limits) -> Result<Self> {
        let mut left_out = find_entries(text, limits.entries)?;
        // The first with a mistake stays in, so that it is reported as any other mistake is.
        let is_bad = |entry: &Range<usize>| DeValue::parse(&text[entry.clone()]).is_err();
        if let Some(index) = left_out.iter().position(is_bad) {
            left_out.remove(index);
        }
        let (mut outline, mut copied) = (String::with_capacity(text.len()), 0);
        for entry in &left_out {
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            outline.push_str(&text[copied..entry.start]);
            outline.push('[');
            outline.extend(text[entry.start + 1..entry.end - 1].bytes().map(blank));
            outline.push(']');
            copied = entry.end;
        }
        outline.push_str(&text[copied..]);
        check_counts(&outline, limits, left_out.len())?;
        Ok(Self { text: outline, left_out })
    }
}

/// The small inline tables that are items of the long lists.
fn find_entries(text: &str, most: usize) -> Result<Vec<Range<usize>>> {
    use TokenKind::*;
    let mut entries = Vec::new();
    // The last two tokens, and the depth of brackets within a long list.
    let (mut before, mut depth, mut start) = (["", ""], 0_usize, None);
    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        match token.kind() {
            Whitespace => continue,
            LeftSquareBracket if depth == 0 => {
                depth = usize::from(before[1] == "=" && LONG_LISTS.contains(&before[0]));
            }
            kind @ (LeftSquareBracket | LeftCurlyBracket) if depth > 0 => {
                if depth == 1 {
                    start = (kind == LeftCurlyBracket).then_some(span.start);
                }
                depth += 1;
            }
            RightSquareBracket | RightCurlyBracket if depth > 0 => {
                depth -= 1;
                if let Some(start) = start.take_if(|_| depth == 1)
                    && span.end - start <= MAX_ENTRY
                {
                    entries.push(start..span.end);
                    check_count(entries.len(), most, "entries of `input` and `blocks`")?;
                }
            }
            _ => {}
        }
        before = [before[1], &text[span]];
    }
    Ok(entries)
}

/// So many of its arrays stand in for tables, and take no memory.
fn check_counts(text: &str, limits: &Limits, stand_ins: usize) -> Result<()> {
    let source = Source::new(text);
    let count = source.lex().take(limits.tokens + 1).count();
    check_count(count, limits.tokens, "tokens (words, numbers, marks and gaps)")?;
    let mut tokens = Vec::with_capacity(count);
    tokens.extend(source.lex());

    let (mut arrays, mut tables) = (0_usize, 0);
    let mut count = |event: Event| match event.kind() {
        EventKind::ArrayOpen => arrays += 1,
        EventKind::InlineTableOpen
        | EventKind::StdTableOpen
        | EventKind::ArrayTableOpen
        | EventKind::KeySep => tables += 1,
        _ => {}
    };
    parse_document(&tokens, &mut RecursionGuard::new(&mut count, MAX_DEPTH), &mut ());
    check_count(arrays.saturating_sub(stand_ins), limits.arrays, "arrays")?;
    check_count(tables, limits.tables, "tables, counting each dot in a key")
}

fn check_count(count: usize, most: usize, what: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    let cause = format!("the file has over {most} {what}");
    let cure = "split it up, and keep large meshes and terrain in files of their own";
    Err(Error::new(ErrorKind::TooLarge, cause, cure))
}
