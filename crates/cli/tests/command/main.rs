//! The command, as a user runs it.

#[path = "../../../../tests/suite/support/pages.rs"]
mod pages;

mod bare_model;
mod check;
mod film;
mod inspect;
mod manual;
mod outputs;
mod running;
mod support;
mod trace;
