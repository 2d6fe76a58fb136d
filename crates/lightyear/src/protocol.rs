//! What the server and its clients say to each other.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy_surefoot::surefoot::net::PlayerInput;
use lightyear::prelude::input::InputConfig;
use lightyear::prelude::input::native::InputPlugin;
use lightyear::prelude::*;
use serde::{Deserialize, Serialize};

/// Seconds in a tick. Surefoot gets this very number on both sides, whatever their clocks do.
pub const DT: f64 = 1.0 / 60.0;
pub const TICK: Duration = Duration::from_nanos((DT * 1e9) as u64);
/// States and views go out 20 times a second.
pub const TICKS_BETWEEN_UPDATES: u32 = 3;

pub const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"surefoot");
/// A real game keeps its key secret, and has a web service hand out connect tokens.
pub const KEY: [u8; 32] = [0; 32];
pub const TIMEOUT_SECONDS: i32 = 10;

pub fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

/// A player's number. It is the only component of ours that is replicated.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player(pub u64);

/// Surefoot's input, with the traits that lightyear asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, no_auto_register)]
pub struct Input(pub PlayerInput);

impl MapEntities for Input {
    fn map_entities<M: EntityMapper>(&mut self, _: &mut M) {}
}

/// From the server to one client, after a tick.
#[derive(Serialize, Deserialize)]
pub struct WorldUpdate {
    pub tick: u32,
    /// The exact state of the client's own character and of the movers, from a `StateWriter`.
    pub state: Vec<u8>,
    /// The bytes of a `View` of each other player.
    pub views: Vec<(Player, Vec<u8>)>,
}

/// The tick of the latest state that a client has read. Later ones are written against it.
#[derive(Serialize, Deserialize)]
pub struct Acknowledgement(pub u32);

/// Nothing is sent again, since the next message makes up for a lost one.
pub struct Unreliable;

/// Add it after lightyear's plugins, and before any link is spawned.
pub fn plugin(app: &mut App) {
    // A slow frame makes up to a quarter second of ticks, and its one message must hold them all.
    let config = InputConfig::<Input> { packet_redundancy: 16, ..default() };
    app.add_plugins(InputPlugin { config });
    app.component::<Player>().replicate();

    let settings = ChannelSettings { mode: ChannelMode::UnorderedUnreliable, ..default() };
    app.add_channel::<Unreliable>(settings).add_direction(NetworkDirection::Bidirectional);
    app.register_message::<WorldUpdate>().add_direction(NetworkDirection::ServerToClient);
    app.register_message::<Acknowledgement>().add_direction(NetworkDirection::ClientToServer);
}
