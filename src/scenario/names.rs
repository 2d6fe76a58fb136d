//! Checks on the names in a scenario.

use crate::{Error, Result};

pub(super) fn check_unique<'a>(
    what: &str,
    name: &str,
    mut taken: impl Iterator<Item = &'a str>,
) -> Result<()> {
    if taken.all(|other| other != name) {
        return Ok(());
    }
    let cause = format!("two {what}s are named {name:?}");
    Err(Error::invalid(cause, "give each a `name` of its own").for_key("name"))
}

pub(super) fn check_known<'a>(
    what: &str,
    name: Option<&str>,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<()> {
    match name.filter(|&name| known.clone().all(|other| other != name)) {
        Some(name) => Err(Error::unknown(what, name, known).for_key(what)),
        None => Ok(()),
    }
}
