//! Tests the mutants that `cargo mutants --list --json` gives on standard input, and prints those
//! that survive. It rewrites the library in the current folder, so `.ci/mutants` runs it in a copy.
//!
//! `cargo-mutants` itself would build once for each, which takes hours.

mod suite;
mod weave;

use anyhow::Result;
use rayon::prelude::*;

use self::suite::Suite;
use self::weave::Mutant;

fn main() -> Result<()> {
    let mutants: Vec<Mutant> = serde_json::from_reader(std::io::stdin())?;
    let viable = weave::those_that_compile(&mutants)?;
    let suite = Suite::build_and_probe()?;
    viable.into_iter().par_bridge().try_for_each(|id| {
        match suite.test_that_catches(id)? {
            Some(test) => eprintln!("{id}: {}: caught by {test}", mutants[id].name),
            None => {
                eprintln!("{id}: {}: SURVIVES", mutants[id].name);
                println!("{}", mutants[id].name);
            }
        }
        Ok(())
    })
}
