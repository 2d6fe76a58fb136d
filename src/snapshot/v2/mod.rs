//! Version 2, which the second release wrote. It is frozen: change nothing here.
//!
//! What is as it was in version 1 is taken from there.

mod animation;
mod animator;
mod body;
mod character;

pub(super) use animation::{Blend, Controller, Mixer, Playback, Source, Stack};
pub(super) use animator::{Action, Animator, Locomotion, Part};
pub(super) use body::{Body, BodyState, Jump, Limbs, Motor};
pub(super) use character::{Character, Feet, Input, PreviousTick, World};

use super::v1::animation::{Baked, Inertia, Lane as LayerQueue};
pub(super) use super::v1::character::Kind;
use super::v1::character::{Drag as FootClearance, Foothold, Machine, Pinch as Crush, Posture};
pub(crate) use super::v1::world::Slots;
use super::v1::world::{Meshes, Mover, Trigger};
