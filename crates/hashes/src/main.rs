//! Prints a hash of the whole run of each shipped scenario, or of each scenario that is named.
//! Run it in the repository's root.

mod record;

use std::error::Error;
use std::path::PathBuf;

use surefoot::scenario::Loader;

fn main() -> Result<(), Box<dyn Error>> {
    eprintln!("SIMD level: {:?}", fearless_simd::Level::new());
    let named: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let loader = Loader::default();
    let lines = if named.is_empty() { record::shipped() } else { record::lines(&loader, &named) };
    print!("{}", lines?);
    Ok(())
}
