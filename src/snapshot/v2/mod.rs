//! Version 2: what a game can see, or what changes the future, and no scratch or cache.
//!
//! What is as it was in version 1 is taken from there. To change such a struct, copy it here first.

mod animation;
mod body;
mod character;

pub(crate) use animation::{Blend, Controller, Mixer, Playback, Source, Stack};
pub(crate) use body::{Body, BodyState, Lead, Limbs, Motor};
pub(crate) use character::{Animator, Character, Input, PreviousTick, World};

pub(crate) use super::v1::animation::{Baked, Inertia, Lane as LayerQueue};
pub(crate) use super::v1::character::{
    Action, ActiveState, Drag as FootClearance, Feet, FootFit, Foothold, Kind, Locomotion, Machine,
    Pinch as Crush, Posture, RigIdentity,
};
pub(crate) use super::v1::level::{
    Blocks, CellRange, Chunk, Form, Level, Mesh, Meshes, Object, Runs, Slots, Surfaces, Terrain,
    TerrainNode,
};
pub(crate) use super::v1::world::{Drive, Mover, Shape, Trigger, Volume};
