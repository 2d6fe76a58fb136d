//! What all the other modules use: errors, range checks, ids, hashes and the like.

pub(crate) mod check;
pub(crate) mod digest;
pub(crate) mod error;
pub(crate) mod fixed;
pub(crate) mod leaves;
pub(crate) mod math;
pub(crate) mod shared;
pub(crate) mod slots;
pub(crate) mod words;
