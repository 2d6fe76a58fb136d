//! Two players under `ggrs`'s sync test, which plays the last eight frames again on every frame
//! and compares hashes. A game on a network starts a `P2PSession` instead; the rest stays the same.
//!
//! `cargo run --example rollback`

use std::collections::BTreeMap;
use std::error::Error;

use ggrs::{GgrsRequest, SessionBuilder};
use serde::{Deserialize, Serialize};
use surefoot::animation::{AnimationEvent, ClipId};
use surefoot::scenario::{Loader, PLAYGROUND};
use surefoot::{
    Character, CharacterDef, CharacterId, ErrorKind, Event, EventKind, Snapshot, World,
};

const ROLLBACK: usize = 8;
const DT: f64 = 1.0 / 60.0;

/// What goes over the network. Whole numbers mean the same on every machine.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Pad {
    stick: [i8; 2],
    crouch: bool,
    jump: bool,
    punch: bool,
}

struct Netcode;

impl ggrs::Config for Netcode {
    type Input = Pad;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = (Snapshot, Rules);
    type Address = std::net::SocketAddr;
}

/// The game's own state. Callbacks change it, so it is rolled back with the world.
#[derive(Clone, Copy, Default)]
struct Rules {
    frame: u32,
    combos: u32,
}

struct Game {
    world: World,
    rules: Rules,
    players: [CharacterId; 2],
    punch: ClipId,
    kick: ClipId,
    /// By frame, until no rollback can reach it. A replay replaces its frame's.
    unconfirmed: BTreeMap<u32, Vec<Event>>,
}

impl Game {
    fn new() -> surefoot::Result<Self> {
        let (def, mut world) = (
            CharacterDef::mannequin(),
            Loader::default().parse(PLAYGROUND)?.start()?.world().clone(),
        );
        let players = [world.spawn(&def, [5.0, 0.0, 0.0])?, world.spawn(&def, [-10.0, 0.3, 0.0])?];
        let (punch, kick) = (def.rig().find_clip("Punch")?, def.rig().find_clip("Kick")?);
        Ok(Self {
            world,
            rules: Rules::default(),
            players,
            punch,
            kick,
            unconfirmed: BTreeMap::new(),
        })
    }

    fn handle(&mut self, request: GgrsRequest<Netcode>) -> Result<(), Box<dyn Error>> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let hash =
                    u128::from(self.rules.combos) << 64 | u128::from(self.world.state_hash());
                cell.save(frame, Some((self.world.snapshot(), self.rules)), Some(hash));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let saved = cell.data().ok_or("the frame was never saved")?;
                self.world.restore(&saved.0);
                self.rules = saved.1;
            }
            GgrsRequest::AdvanceFrame { inputs } => self.advance([inputs[0].0, inputs[1].0])?,
        }
        Ok(())
    }

    fn advance(&mut self, pads: [Pad; 2]) -> surefoot::Result<()> {
        for (id, pad) in self.players.into_iter().zip(pads) {
            let player = &mut self.world[id];
            player.set_wished_velocity(pad.stick.map(f64::from))?;
            player.set_crouch(pad.crouch);
            if pad.jump {
                player.jump();
            }
            match pad.punch.then(|| player.play(self.punch)) {
                Some(Err(error)) if error.kind() != ErrorKind::NoHeadroom => return Err(error),
                _ => {}
            }
        }
        // This is called again in each replay, so it changes nothing that is not rolled back.
        self.world.tick_with(DT, &mut |_: CharacterId, player: &mut Character, event| {
            if matches!(event, AnimationEvent::Finished { clip, .. } if clip == self.punch) {
                self.rules.combos += u32::from(player.play(self.kick).is_ok());
            }
        })?;
        self.rules.frame += 1;
        self.unconfirmed
            .insert(self.rules.frame, self.world.events().map(|(_, event)| event).collect());
        Ok(())
    }

    /// The events that are final, each just once: for sounds, scores and the like.
    fn confirm(&mut self) -> impl Iterator<Item = Event> {
        let last = self.rules.frame.saturating_sub(ROLLBACK as u32);
        self.unconfirmed.extract_if(..=last, |_, _| true).flat_map(|(_, events)| events)
    }
}

/// Stands in for two people.
fn pad(frame: u32, player: u32) -> Pad {
    let stick = [[0, 2], [1, 0], [0, -2], [-1, 0]][((frame / 100 + player) % 4) as usize];
    let beat = (frame + 45 * player) % 180;
    Pad { stick, crouch: beat > 140, jump: beat == 110, punch: beat == 10 }
}

/// Returns the game, and its confirmed events. `meddle` is called before each request.
fn play(
    frames: u32,
    mut meddle: impl FnMut(&mut Game),
) -> Result<(Game, Vec<Event>), Box<dyn Error>> {
    let session = SessionBuilder::<Netcode>::new().with_max_prediction_window(ROLLBACK + 1);
    let mut session = session.with_check_distance(ROLLBACK).start_synctest_session()?;
    let (mut game, mut confirmed) = (Game::new()?, Vec::new());
    for frame in 0..frames {
        session.add_local_input(0, pad(frame, 0))?;
        session.add_local_input(1, pad(frame, 1))?;
        for request in session.advance_frame()? {
            meddle(&mut game);
            game.handle(request)?;
        }
        confirmed.extend(game.confirm());
    }
    Ok((game, confirmed))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (Game { world, rules, .. }, confirmed) = play(600, |_| {})?;
    let jumps = confirmed.iter().filter(|event| event.kind() == EventKind::Jumped).count();
    println!("{} frames in sync: {} combos, {jumps} jumps", rules.frame, rules.combos);
    println!("state hash {:016x}", world.state_hash());
    Ok(())
}

#[test]
fn it_ends_as_a_game_with_no_rollback_does() -> Result<(), Box<dyn Error>> {
    let ((rolled, confirmed), mut plain) = (play(600, |_| {})?, Game::new()?);
    (0..600).try_for_each(|frame| plain.advance([pad(frame, 0), pad(frame, 1)]))?;
    assert_eq!(rolled.world.state_hash(), plain.world.state_hash());
    assert!(rolled.rules.combos == plain.rules.combos && plain.rules.combos > 4);
    assert_eq!(confirmed, plain.confirm().collect::<Vec<_>>());
    Ok(())
}

#[test]
fn state_that_is_not_rolled_back_shows_as_a_desync() {
    let mut requests = 0;
    let result = play(600, |game| {
        requests += 1;
        game.world[game.players[0]].set_hang(requests % 7 == 0);
    });
    let error = result.err().and_then(|error| error.downcast::<ggrs::GgrsError>().ok());
    assert!(matches!(error.as_deref(), Some(ggrs::GgrsError::MismatchedChecksum { .. })));
}
