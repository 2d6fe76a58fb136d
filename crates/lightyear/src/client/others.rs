//! The other players, shown a little in the past from the server's views.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_surefoot::surefoot::glam::DVec3;
use bevy_surefoot::surefoot::net::{View, ViewBuffer};

use crate::app::Outcome;
use crate::level::{Avatar, Game};
use crate::protocol::{DT, Player, TICKS_BETWEEN_UPDATES};

/// In seconds. Three updates outlast a lost one and a late one.
const DELAY: f64 = 3.0 * TICKS_BETWEEN_UPDATES as f64 * DT;

#[derive(Component)]
pub struct Other(ViewBuffer);

impl Other {
    pub fn new() -> Outcome<Self> {
        Ok(Self(ViewBuffer::new(DELAY)?))
    }

    pub fn take_view(&mut self, tick: u32, bytes: &[u8], game: &Game) -> Outcome {
        match View::from_bytes(bytes, &game.def) {
            Ok(view) => self.0.push(f64::from(tick) * DT, view)?,
            Err(problem) => warn!("dropped a view: {problem}"),
        }
        Ok(())
    }
}

pub fn show(mut others: Query<(&Avatar, &mut Other)>, mut game: ResMut<Game>) -> Outcome {
    for (avatar, mut other) in &mut others {
        if let Some(view) = other.0.advance(DT) {
            game.world[avatar.0].show(view)?;
        }
    }
    Ok(())
}

/// What was seen of each other player, by number. It outlasts their leaving, for the report.
#[derive(Resource, Default)]
pub struct Sightings(pub BTreeMap<u64, Sighting>);

#[derive(Default)]
pub struct Sighting {
    /// In metres.
    pub travel: f64,
    pub clips: BTreeSet<String>,
    position: Option<DVec3>,
}

/// Stands in for a renderer: it notes where the others are, and what they play.
pub fn watch(others: Query<(&Player, &Avatar)>, game: Res<Game>, mut sightings: ResMut<Sightings>) {
    for (player, avatar) in &others {
        let character = &game.world[avatar.0];
        if !character.is_remote() {
            continue;
        }
        let sighting = sightings.0.entry(player.0).or_default();
        if let Some(before) = sighting.position.replace(character.position()) {
            sighting.travel += before.distance(character.position());
        }
        if let Some(clip) = character.controller().clip() {
            sighting.clips.insert(game.def.rig()[clip].name().to_owned());
        }
    }
}
