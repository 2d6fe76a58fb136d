//! Names as people write them, and as a terminal may be shown them.

use std::fmt::{self, Write};

/// The lower-case words of a name: `Crouch_FwdLoop2` is `crouch`, `fwd`, `loop`, `2`.
pub(crate) fn split(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_alphanumeric() {
            let continues = previous.is_alphanumeric()
                && previous.is_numeric() == c.is_numeric()
                && !(previous.is_lowercase() && c.is_uppercase());
            match words.last_mut().filter(|_| continues) {
                Some(word) => word.extend(c.to_lowercase()),
                None => words.push(c.to_lowercase().collect()),
            }
        }
        previous = c;
    }
    words
}

/// The name and the number in `name#7`.
pub(crate) fn numbered(text: &str) -> Option<(&str, usize)> {
    let (name, number) = text.rsplit_once('#')?;
    Some((name, number.parse().ok()?))
}

/// Whether any word of a name is one of these.
pub(crate) fn has_any(name: &str, marks: &[&str]) -> bool {
    split(name).iter().any(|word| marks.contains(&word.as_str()))
}

/// What a character is called, if it looks like a space or like nothing, and is neither. Such
/// characters come with text that is pasted from a web page or a word processor.
pub(crate) fn odd_space(c: char) -> Option<String> {
    let name = match c {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        '\u{200b}' | '\u{2060}' | '\u{feff}' => "a zero-width space",
        _ if c.is_whitespace() && !c.is_ascii() => "an unusual space",
        _ => return None,
    };
    Some(format!("{name} (U+{:04X})", u32::from(c)))
}

/// The one of `known` that is `name`, or else the only one that is in another letter case.
pub(crate) fn in_any_case<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    let mut alike = known.clone().filter(|other| other.eq_ignore_ascii_case(name));
    known
        .clone()
        .find(|&other| other == name)
        .or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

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

/// Two numbers as text, with one more decimal if they would look the same.
pub(crate) fn apart(a: f64, b: f64, decimals: usize) -> [String; 2] {
    let show = |decimals: usize| [a, b].map(|number| format!("{number:.decimals$}"));
    Some(show(decimals)).filter(|[a, b]| a != b).unwrap_or_else(|| show(decimals + 1))
}
