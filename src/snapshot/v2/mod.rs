//! Version 2: what a game can see, or what changes the future, and no scratch or cache.
//!
//! It is frozen, since the second release wrote it. What is as it was in version 1 is taken from there.

mod animation;
mod animator;
mod body;
mod character;
mod level;

pub(crate) use animation::{Blend, Controller, Mixer, Playback, Source, Stack};
pub(crate) use animator::{Action, Animator, Locomotion, Part, Warp};
pub(crate) use body::{AddedMoves, Body, BodyState, Jump, Lead, Limbs, ModePose, Motor, MoveState};
pub(crate) use character::{Character, Feet, Holds, Input, PreviousTick, World};
pub(crate) use level::{Level, Mover, Object, Zone};

pub(crate) use super::v1::animation::{Baked, Inertia, Lane as LayerQueue};
pub(crate) use super::v1::character::{
    ActiveState, Drag as FootClearance, FootFit, Foothold, Kind, Machine, Pinch as Crush, Posture,
    RigIdentity,
};
pub(crate) use super::v1::level::{
    Blocks, CellRange, Chunk, Form, Mesh, Meshes, Runs, Slots, Surfaces, Terrain, TerrainNode,
};
pub(crate) use super::v1::world::{Drive, Shape, Trigger, Volume};
