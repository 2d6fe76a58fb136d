//! Users' text, made safe to show.

use std::fmt::{self, Write};

/// Shows text so that it cannot drive a terminal, or reorder or break the line that it is in.
///
/// Names and notes are given as their files have them. Errors, failures and warnings show through
/// this already.
///
/// ```
/// assert_eq!(surefoot::Printable("\u{1b}[31mrød").to_string(), r"\u{1b}[31mrød");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl Printable<'_> {
    /// Whether a character is shown as an escape: a control code, a direction mark, or a separator
    /// of lines.
    pub fn escapes(c: char) -> bool {
        let is_mark = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}');
        c.is_control() || is_mark || ('\u{2066}'..='\u{206f}').contains(&c)
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut start = 0;
        for (at, found) in self.0.match_indices(Self::escapes) {
            f.write_str(&self.0[start..at])?;
            found.escape_default().try_for_each(|c| f.write_char(c))?;
            start = at + found.len();
        }
        f.write_str(&self.0[start..])
    }
}
