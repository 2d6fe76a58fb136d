//! The words of a BVH file, and the line that each is on.

use crate::{Error, ErrorKind, Result};

pub(super) const EXPORT: &str = "export it again as BVH";
/// Far more than any length or angle, and small enough to square.
const LARGEST: f32 = 1e9;

pub(super) struct Words<'a> {
    lines: std::str::Lines<'a>,
    number: usize,
    line: &'a str,
    /// What is left of that line.
    rest: &'a str,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { lines: text.lines(), number: 0, line: "", rest: "" }
    }

    /// Goes on to the next line that has a word, unless this one has. False at the end of the file.
    pub fn has_more(&mut self) -> bool {
        while self.is_at_line_end() {
            let Some(line) = self.lines.next() else { return false };
            (self.number, self.line, self.rest) = (self.number + 1, line, line);
        }
        true
    }

    pub fn is_at_line_end(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty()
    }

    /// The next word. `due` says what that should be.
    pub fn word(&mut self, due: &str) -> Result<&'a str> {
        if !self.has_more() {
            return Err(self.fault(format!("the BVH file ends where {due} is due")));
        }
        // A brace or a colon is a word by itself.
        let is_mark = |letter: char| "{}:".contains(letter);
        let end = self.rest.find(|letter: char| letter.is_whitespace() || is_mark(letter));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()).max(1));
        Ok(word)
    }

    /// Passes over these words, in any letter case.
    pub fn expect(&mut self, phrase: &str) -> Result<()> {
        for due in phrase.split(' ') {
            let word = self.word(&format!("`{due}`"))?;
            if !word.eq_ignore_ascii_case(due) {
                return Err(self.stray(word, &format!("`{due}`")));
            }
        }
        Ok(())
    }

    /// All up to the end of the line or a brace, as a name may have spaces.
    pub fn name(&mut self) -> &'a str {
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.find('{').unwrap_or(self.rest.len()));
        name.trim()
    }

    pub fn count(&mut self) -> Result<usize> {
        let word = self.word("a whole number")?;
        word.parse().map_err(|_| self.stray(word, "a whole number"))
    }

    pub fn number(&mut self) -> Result<f64> {
        let word = self.word("a number")?;
        match word.parse::<f64>() {
            Ok(number) if number.abs() <= LARGEST.into() => Ok(number),
            _ if word.contains(',') => {
                let cure = "export it with points as decimal marks, and spaces between numbers";
                Err(self.here(Error::new(ErrorKind::Malformed, "a number has a comma", cure)))
            }
            _ => Err(self.stray(word, "a number of up to 10⁹")),
        }
    }

    pub fn stray(&self, word: &str, due: &str) -> Error {
        let word: String = word.chars().take(40).collect();
        self.fault(format!("the BVH file has {word:?} where {due} is due"))
    }

    pub fn fault(&self, cause: String) -> Error {
        self.here(Error::new(ErrorKind::Malformed, cause, EXPORT))
    }

    pub fn here(&self, error: Error) -> Error {
        error.on_line(self.number.max(1), self.line)
    }
}
