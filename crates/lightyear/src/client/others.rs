//! The other players, shown a little in the past from the server's views.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_surefoot::surefoot::glam::DVec3;
use bevy_surefoot::surefoot::net::{View, ViewBuffer};
use lightyear::prelude::SyncedLocalTimeline;

use crate::app::Outcome;
use crate::level::{Avatar, Game};
use crate::protocol::{DT, Player, TICKS_BETWEEN_UPDATES};

/// In seconds. Three updates outlast a lost one and a late one.
const DELAY: f64 = 3.0 * TICKS_BETWEEN_UPDATES as f64 * DT;

#[derive(Component)]
pub struct Other {
    views: ViewBuffer,
    last_seen_at: Option<DVec3>,
}

impl Other {
    pub fn new() -> Outcome<Self> {
        Ok(Self { views: ViewBuffer::new(DELAY)?, last_seen_at: None })
    }

    pub fn take_view(&mut self, tick: u32, bytes: &[u8], game: &Game) -> Outcome {
        match View::from_bytes(bytes, &game.def) {
            Ok(view) => self.views.push(f64::from(tick) * DT, view)?,
            Err(problem) => warn!("dropped a view: {problem}"),
        }
        Ok(())
    }
}

/// It waits for the timeline as the world's tick does, since only that puts a character where its view is.
pub fn show(
    _: SyncedLocalTimeline,
    mut others: Query<(&Avatar, &mut Other)>,
    mut game: ResMut<Game>,
) -> Outcome {
    for (avatar, mut other) in &mut others {
        if let Some(view) = other.views.advance(DT) {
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
}

/// Stands in for a renderer: it notes where the others are, and what they play.
pub fn watch(
    mut others: Query<(&Player, &Avatar, &mut Other)>,
    game: Res<Game>,
    mut sightings: ResMut<Sightings>,
) {
    for (player, avatar, mut other) in &mut others {
        let character = &game.world[avatar.0];
        if !character.is_remote() {
            continue;
        }
        let sighting = sightings.0.entry(player.0).or_default();
        if let Some(before) = other.last_seen_at.replace(character.position()) {
            sighting.travel += before.distance(character.position());
        }
        if let Some(clip) = character.controller().clip() {
            sighting.clips.insert(game.def.rig()[clip].name().to_owned());
        }
    }
}
