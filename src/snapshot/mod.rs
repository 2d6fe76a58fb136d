//! The formats of snapshots, and what state hashes are made of.
//!
//! A format version is a set of plain structs, which is frozen once released. Runtime types convert
//! to and from the newest, in a `saved.rs` beside them, and each older version migrates to the next.

pub(crate) mod body_form;
mod checks;
mod envelope;
mod hash;
mod in_place;
mod leaves;
mod pages;
mod reader;
mod shared;
mod v1;
pub(crate) mod v2;

pub(crate) use checks::{check_numbers, damaged, ensure, refusal};
pub(crate) use envelope::{read_character, read_world, write_character, write_world};
pub(crate) use hash::Digest;
pub(crate) use in_place::clone_in_place;
pub(crate) use pages::Pages;
pub(crate) use shared::Shared;
