//! Puts each mutant in the source, as a copy of its function's body behind a switch.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// With no mutant switched on, it says which ones a test reaches. Tests count allocations, so it
/// allocates only on its first call.
const SWITCH: &str = r#"
extern crate self as surefoot;

pub fn is_mutant_on(id: usize) -> bool {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    static SEEN: [AtomicBool; 1 << 16] = [const { AtomicBool::new(false) }; 1 << 16];
    static ON: std::sync::LazyLock<Option<usize>> =
        std::sync::LazyLock::new(|| std::env::var("SUREFOOT_MUTANT").ok()?.parse().ok());
    if ON.is_none() && !SEEN[id].swap(true, Relaxed) {
        eprintln!("reached mutant {id}");
    }
    *ON == Some(id)
}
"#;
const MARK: &str = "// mutant ";

#[derive(Deserialize)]
pub struct Mutant {
    pub name: String,
    file: String,
    function: Option<Function>,
    genre: String,
    span: Span,
    replacement: String,
}

#[derive(Deserialize)]
struct Function {
    span: Span,
}

#[derive(Deserialize)]
struct Span {
    start: Place,
    end: Place,
}

/// Both count from 1, and the column in characters.
#[derive(Deserialize)]
struct Place {
    line: usize,
    column: usize,
}

impl Place {
    fn offset_in(&self, text: &str) -> usize {
        let line: usize = text.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        line + text[line..].chars().take(self.column - 1).map(char::len_utf8).sum::<usize>()
    }
}

impl Mutant {
    /// Its code, and the offset at which that goes. `None` if it is in no function.
    fn branch(&self, id: usize, text: &str) -> Option<(usize, String)> {
        let close = self.function.as_ref()?.span.end.offset_in(text) - 1;
        let body = opening_brace(&text[..close])? + 1;
        let before = &text[body..self.span.start.offset_in(text)];
        let mut after = &text[self.span.end.offset_in(text)..close];
        if self.genre == "StructField" {
            after = after.trim_start_matches(',');
        }
        let mutated = format!("{before}{}{after}", self.replacement);
        let code = format!("if surefoot::is_mutant_on({id}) {{ return {{ {mutated} }}; }}");
        Some((body, format!("\n{MARK}{id}\n{code}\n")))
    }
}

/// Of the block that is still open at the end of the `text`.
fn opening_brace(text: &str) -> Option<usize> {
    let mut depth = 1;
    for (offset, brace) in text.rmatch_indices(['{', '}']) {
        depth += if brace == "}" { 1 } else { -1 };
        if depth == 0 {
            return Some(offset);
        }
    }
    None
}

/// Leaves them in the source, and returns their indices.
pub fn those_that_compile(mutants: &[Mutant]) -> Result<BTreeSet<usize>> {
    let library = fs::read_to_string("src/lib.rs")?;
    fs::write("src/lib.rs", format!("#![allow(warnings)]\n{library}{SWITCH}"))?;
    let mut sources = BTreeMap::new();
    for mutant in mutants {
        sources.insert(mutant.file.as_str(), fs::read_to_string(&mutant.file)?);
    }
    let mut ids: BTreeSet<usize> = (0..mutants.len()).collect();
    loop {
        let mut broken = BTreeSet::new();
        for (&file, source) in &sources {
            let mut branches = Vec::new();
            for &id in ids.iter().filter(|&&id| mutants[id].file == file) {
                match mutants[id].branch(id, source) {
                    Some(branch) => branches.push(branch),
                    None => _ = broken.insert(id),
                }
            }
            branches.sort();
            let mut text = source.clone();
            for (offset, code) in branches.iter().rev() {
                text.insert_str(*offset, code);
            }
            fs::write(file, text)?;
        }
        broken.extend(those_with_errors()?);
        if broken.is_empty() {
            return Ok(ids);
        }
        for id in broken {
            eprintln!("{id}: {}: does not compile behind a switch", mutants[id].name);
            ids.remove(&id);
        }
    }
}

/// An error belongs to the last mutant before it.
fn those_with_errors() -> Result<BTreeSet<usize>> {
    let check = "check --quiet --locked --package surefoot --features rayon --message-format short";
    let output = Command::new("cargo").args(check.split(' ')).output()?;
    let errors = String::from_utf8(output.stderr)?;
    let mut ids = BTreeSet::new();
    for error in errors.lines() {
        let Some((place, _)) = error.split_once(": error") else { continue };
        let [file, line, _] = place.split(':').collect::<Vec<_>>()[..] else { continue };
        let text = fs::read_to_string(file)?;
        let marks = text.lines().take(line.parse()?).filter_map(|it| it.strip_prefix(MARK));
        ids.insert(marks.last().with_context(|| error.to_owned())?.parse()?);
    }
    ensure!(output.status.success() || !ids.is_empty(), "{errors}");
    Ok(ids)
}
