//! Marks a character that is in the simulation.

use bevy::prelude::*;

/// The transform as the plugin last left it. Any other is the game's doing.
#[derive(Component, Clone)]
#[component(clone_behavior = Ignore)]
pub struct Placed(pub Transform);
