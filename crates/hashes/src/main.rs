//! Prints a hash of the whole run of each shipped scenario, or of each scenario that is named.
//! Run it in the repository's root.

mod record;

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    eprintln!("SIMD level: {:?}", fearless_simd::Level::new());
    let named: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    print!("{}", if named.is_empty() { record::shipped()? } else { record::lines(&named)? });
    Ok(())
}
