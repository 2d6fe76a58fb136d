//! Version 3: what a game can see, or what changes the future, and no scratch or cache.
//!
//! It is the version that is written. It has not been released, so it may change, and it holds the
//! public types themselves. Version 2 is [carried over](super::migrate) by the names of its fields, so
//! a field that is added here needs a `#[serde(default)]`: the value that older saves take.
//!
//! A field that holds an id of a clip, a layer or the like must also be [refitted](super::refit).

mod animation;
mod body;
mod character;
mod level;

pub(crate) use super::v1::world::{Mesh, Meshes, Slots};
pub(crate) use crate::character::def::kind::{Kind, Setting, Space};
pub(crate) use animation::{
    Action, ActiveState, Animator, Baked, Blend, Controller, Inertia, LayerQueue, Locomotion,
    Machine, Matcher, Mixer, Part, Playback, Seam, Source, Stack, Warp,
};
pub(crate) use body::{AddedMoves, Body, BodyState, Jump, Lead, Limbs, ModePose, Motor, MoveState};
pub(crate) use character::{Character, Crush, Input, LoneCharacter, PreviousTick, World};
pub(crate) use level::{
    Blocks, CellRange, Chunk, Drive, Form, Level, Mover, Object, Runs, Shape, Surfaces, Terrain,
    TerrainNode, Trigger, Volume, Zone,
};
