//! The level and the kind of character, which both sides build alike.

use std::f64::consts::TAU;

use bevy::prelude::*;
use bevy_surefoot::surefoot::collision::{Level, Mover, Object};
use bevy_surefoot::surefoot::glam::{DVec2, DVec3};
use bevy_surefoot::surefoot::net::PlayerRules;
use bevy_surefoot::surefoot::{self, CharacterDef, CharacterId};

use crate::protocol::Player;

/// Players start at so many places on a circle around the turntable, of this radius in metres.
const STARTS: u64 = 5;
const START_RADIUS: f64 = 8.0;

#[derive(Resource)]
pub struct Game {
    pub world: surefoot::World<Level>,
    pub def: CharacterDef,
    pub rules: PlayerRules,
}

/// A player's character in [`Game::world`]. Each process has its own ids.
#[derive(Component)]
pub struct Avatar(pub CharacterId);

impl Game {
    /// A floor, with a turntable that is one low step above it.
    pub fn new() -> surefoot::Result<Self> {
        let mut level = Level::default();
        level.add_object(Object::cuboid([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0])?);
        let mut turntable = Mover::new(Object::cuboid([-4.0, 0.0, -4.0], [4.0, 0.15, 4.0])?);
        turntable.set_velocity([0.0; 3], [0.0, 0.25, 0.0])?;

        let mut world = surefoot::World::new(level);
        world.add_mover(turntable);
        let def = CharacterDef::mannequin();
        Ok(Self { world, rules: PlayerRules::new(&def), def })
    }

    pub fn spawn(&mut self, player: Player) -> surefoot::Result<Avatar> {
        let angle = TAU * (player.0 % STARTS) as f64 / STARTS as f64;
        let start = DVec2::from_angle(angle) * START_RADIUS;
        self.world.spawn(&self.def, DVec3::new(start.x, 0.0, start.y)).map(Avatar)
    }
}
