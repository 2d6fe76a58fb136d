//! Surefoot's C interface. These functions are the one definition of it: `crates/c/generate` writes the
//! header from them, and the declarations for C# and TypeScript. `docs/c.md` is the manual.
//!
//! Each export is `#[unsafe(no_mangle)]`, which is sound as its name begins with `sf_`. Each runs inside
//! `error::guarded`, so that no panic crosses the boundary.

pub mod boundary;
pub mod cast;
pub mod character;
pub mod def;
pub mod event;
pub mod level;
pub mod mover;
pub mod pose;
pub mod route;
pub mod snapshot;
pub mod survey;
pub mod world;
