//! What the `surefoot` command has in common with films. It may change in any release.

pub mod colors;
pub mod draft;
pub mod skin;
pub mod text;
pub mod zones;
