//! Version 3, which 0.2.0 writes: what a game can see, or what changes the future, and no scratch or cache.
//!
//! It is frozen: change nothing here, and begin a version 4 instead. Its fields go by their order. Of
//! the runtime's types it holds only ids, names and layers, which are plain numbers and text.
//!
//! Version 2 is [carried over](super::migrate) by the names of its fields, so those that it lacked have
//! defaults. A field that holds an id of a clip, a layer or the like is [refitted](super::refit).

mod animation;
mod body;
mod character;
mod drawn;
mod level;
mod values;

pub(crate) use super::v1::values::{
    Aabb, Core, DrawTransform, Easing, Key, LocalPose, OnCrush, Outline, Path, Placement, Repeat,
    RootMotion, Stance, Style, Transition, Travel, ZoneKind,
};
pub(crate) use super::v1::world::{Mesh, Meshes, Slots};
pub(crate) use animation::*;
pub(crate) use body::*;
pub(crate) use character::*;
pub(crate) use drawn::*;
pub(crate) use level::*;
pub(crate) use values::*;
