//! Refuses saved state that no run could have left.

use crate::base::leaves::{self, Leaf};
use crate::{Error, ErrorKind, Result};

/// Far beyond any input's range, as a body can fall out of that, yet safe to multiply.
const MAX_NUMBER: f64 = 1e15;
/// The fields that a game may set to more.
const UNBOUNDED: [&str; 3] = ["acceleration", "air_acceleration", "parameters"];

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = format!("the snapshot is damaged: {cause}");
    Error::new(ErrorKind::Malformed, cause, "use another copy of it")
}

/// Refuses a value that has a NaN or a huge number anywhere in it.
pub(crate) fn check_numbers(value: &impl serde::Serialize) -> Result<()> {
    let is_tame = |leaf| !matches!(leaf, Leaf::Number(number) if number.is_nan() || number.abs() > MAX_NUMBER);
    if leaves::fold(value, true, |all, _, leaf| all & is_tame(leaf)) {
        return Ok(());
    }
    let mut first_wild = None;
    leaves::for_each(value, &mut |field, leaf| {
        if let Leaf::Number(number) = leaf
            && (number.is_nan() || number.abs() > MAX_NUMBER && !UNBOUNDED.contains(&field))
        {
            first_wild.get_or_insert((field, number));
        }
    });
    first_wild.map_or(Ok(()), |(field, number)| {
        Err(Error::invalid(format!("`{field}` is {number:e}"), "use another copy"))
    })
}
