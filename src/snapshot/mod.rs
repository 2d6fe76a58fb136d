//! The formats of snapshots, and what state hashes are made of.
//!
//! A format version is a set of plain structs, which is frozen once released. Runtime types convert
//! to and from the newest, in a `saved.rs` beside them, and each older version migrates to the next.
//! As a save is read, `pairing` finds a definition for each of its kinds, and `refit` fits its
//! characters to what has changed in that.

pub(crate) mod body_form;
mod checks;
mod envelope;
mod hash;
mod in_place;
mod kinds;
mod leaves;
mod migrate;
mod pages;
mod pairing;
mod refit;
mod shared;
mod v1;
pub(crate) mod v2;
pub(crate) mod v3;

pub(crate) use checks::{check_numbers, damaged, ensure, refusal};
pub(crate) use envelope::{read_character, read_world, write_character, write_world};
pub(crate) use hash::Digest;
pub(crate) use in_place::clone_in_place;
pub(crate) use kinds::{KindTables, Kinds};
pub(crate) use pages::Pages;
pub(crate) use shared::Shared;
