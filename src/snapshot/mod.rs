//! The formats of snapshots, and what state hashes are made of.
//!
//! A format version is a set of plain structs, which is frozen once released. Runtime types
//! `convert` to and from the newest, and each older version migrates to the next.
//! As a save is read, `pairing` finds a definition for each of its kinds, and `refit` fits its
//! characters to what has changed in that.

pub(crate) mod body_form;
mod checks;
mod convert;
mod envelope;
mod exact;
mod kinds;
mod migrate;
mod pairing;
mod refit;
mod v1;
pub(crate) mod v2;
pub(crate) mod v3;

pub(crate) use checks::{check_numbers, damaged};
pub(crate) use envelope::{read_character, read_world, write_character, write_world};
pub(crate) use exact::ExactCharacter;
pub(crate) use kinds::{KindTables, Kinds};
