//! Two peers, each with a `ggrs` session, on a channel that delays and drops messages. A game on a
//! network gives the session a real socket instead, and calls `play_frame` by its own clock.
//!
//! `cargo run --example rollback`

#[path = "rollback/channel.rs"]
mod channel;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;
use std::rc::Rc;
use std::time::Duration;

use channel::{Channel, Socket};
use ggrs::{
    DesyncDetection, Frame, GgrsEvent, GgrsRequest, P2PSession, PlayerHandle, PlayerType,
    SessionBuilder, SessionState,
};
use serde::{Deserialize, Serialize};
use surefoot::animation::{AnimationEvent, ClipId};
use surefoot::scenario::{Loader, PLAYGROUND};
use surefoot::{
    Character, CharacterDef, CharacterId, ErrorKind, Event, EventKind, Snapshot, World,
};

const DT: f64 = 1.0 / 60.0;

/// What goes over the network. Whole numbers mean the same on every machine.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Pad {
    stick: [i8; 2],
    crouch: bool,
    jump: bool,
    punch: bool,
}

/// A stick or a held button probably stays as it is. A press lasts one frame, and must not be repeated.
struct HeldOnly;

impl ggrs::InputPredictor<Pad> for HeldOnly {
    fn predict(previous: Pad) -> Pad {
        Pad { jump: false, punch: false, ..previous }
    }
}

struct Netcode;

impl ggrs::Config for Netcode {
    type Input = Pad;
    type InputPredictor = HeldOnly;
    type State = (Snapshot, Rules);
    type Address = PlayerHandle;
}

/// The game's own state. Callbacks change it, so it is rolled back with the world.
#[derive(Clone, Copy, Default)]
struct Rules {
    /// The next one to play.
    frame: Frame,
    combos: u32,
}

struct Game {
    world: World,
    rules: Rules,
    players: [CharacterId; 2],
    punch: ClipId,
    kick: ClipId,
    /// By frame, until no rollback can reach it. A replay replaces its frame's.
    unconfirmed: BTreeMap<Frame, Vec<Event>>,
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
        self.unconfirmed
            .insert(self.rules.frame, self.world.events().map(|(_, event)| event).collect());
        self.rules.frame += 1;
        Ok(())
    }

    /// The events up to a frame that is final, each just once: for sounds, scores and the like.
    fn confirm(&mut self, last: Frame) -> impl Iterator<Item = Event> {
        self.unconfirmed.extract_if(..=last, |_, _| true).flat_map(|(_, events)| events)
    }
}

/// Stands in for two people.
fn pad(frame: Frame, player: PlayerHandle) -> Pad {
    let stick = [[0, 2], [1, 0], [0, -2], [-1, 0]][(frame as usize / 100 + player) % 4];
    let beat = (frame as usize + 110 * player) % 180;
    Pad { stick, crouch: beat > 140, jump: beat == 110, punch: beat == 10 }
}

/// One player's machine.
struct Peer {
    player: PlayerHandle,
    session: P2PSession<Netcode>,
    game: Game,
    confirmed: Vec<Event>,
    /// It is ahead of the other peer, and sits out so many.
    frames_to_skip: u32,
}

impl Peer {
    fn new(socket: Socket, max_prediction: usize) -> Result<Self, Box<dyn Error>> {
        let (player, other) = (socket.player, 1 - socket.player);
        let session = SessionBuilder::new()
            .with_max_prediction_window(max_prediction)
            .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
            .with_disconnect_timeout(Duration::from_secs(5))
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), other)?
            .start_p2p_session(socket)?;
        Ok(Self { player, session, game: Game::new()?, confirmed: Vec::new(), frames_to_skip: 0 })
    }

    fn play_frame(&mut self) -> Result<(), Box<dyn Error>> {
        if self.frames_to_skip > 0 {
            self.frames_to_skip -= 1;
            self.session.poll_remote_clients();
        } else {
            self.advance()?;
        }
        for event in self.session.events() {
            match event {
                GgrsEvent::WaitRecommendation { skip_frames } => self.frames_to_skip = skip_frames,
                GgrsEvent::Disconnected { addr } => {
                    return Err(format!("player {addr} has gone").into());
                }
                GgrsEvent::DesyncDetected { frame, .. } => {
                    return Err(format!("the peers differ at frame {frame}").into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The session stalls when the other's input is long overdue, so keep a real press until the frame moves on.
    fn advance(&mut self) -> Result<(), Box<dyn Error>> {
        self.session
            .add_local_input(self.player, pad(self.session.current_frame(), self.player))?;
        for request in self.session.advance_frame()? {
            self.game.handle(request)?;
        }
        // Ask now. After another poll, it would count input that has not been replayed yet.
        self.confirmed.extend(self.game.confirm(self.session.confirmed_frame()));
        Ok(())
    }
}

/// Plays until both peers have confirmed a frame. `delay` and `max_prediction` are in frames.
fn play(last: Frame, delay: u32, max_prediction: usize) -> Result<[Peer; 2], Box<dyn Error>> {
    let channel = Rc::new(RefCell::new(Channel::default()));
    let peer = |player| Peer::new(Socket { channel: channel.clone(), player }, max_prediction);
    let mut peers = [peer(0)?, peer(1)?];
    // A lost greeting is sent again only by the real clock, so the channel is good until they have met.
    while peers.iter().any(|peer| peer.session.current_state() != SessionState::Running) {
        peers.iter_mut().for_each(|peer| peer.session.poll_remote_clients());
        channel.borrow_mut().next_frame();
    }
    channel.borrow_mut().delay = delay;
    channel.borrow_mut().is_lossy = true;
    while peers.iter().any(|peer| peer.session.confirmed_frame() < last) {
        peers.iter_mut().try_for_each(Peer::play_frame)?;
        channel.borrow_mut().next_frame();
    }
    Ok(peers)
}

fn main() -> Result<(), Box<dyn Error>> {
    for Peer { player, session, game, confirmed, .. } in play(600, 4, 8)? {
        let jumps = confirmed.iter().filter(|event| event.kind() == EventKind::Jumped).count();
        let (last, combos) = (session.confirmed_frame(), game.rules.combos);
        println!("player {player} is in sync to frame {last}: {combos} combos, {jumps} jumps");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_rollback(frames: Frame) -> surefoot::Result<Game> {
        let mut game = Game::new()?;
        (0..frames).try_for_each(|frame| game.advance([pad(frame, 0), pad(frame, 1)]))?;
        Ok(game)
    }

    /// Plays the last eight frames again on every frame, and compares hashes. `meddle` is called
    /// before each request.
    fn sync_test(frames: Frame, mut meddle: impl FnMut(&mut Game)) -> Result<Game, Box<dyn Error>> {
        let session = SessionBuilder::<Netcode>::new().with_max_prediction_window(9);
        let mut session = session.with_check_distance(8).start_synctest_session()?;
        let mut game = Game::new()?;
        for frame in 0..frames {
            session.add_local_input(0, pad(frame, 0))?;
            session.add_local_input(1, pad(frame, 1))?;
            for request in session.advance_frame()? {
                meddle(&mut game);
                game.handle(request)?;
            }
        }
        Ok(game)
    }

    #[test]
    fn peers_confirm_just_the_events_of_a_game_with_no_rollback() -> Result<(), Box<dyn Error>> {
        for (delay, max_prediction) in [(12, 9), (12, 20), (2, 8)] {
            for peer in play(400, delay, max_prediction)? {
                let last = peer.session.confirmed_frame();
                let events: Vec<_> = without_rollback(last + 1)?.confirm(last).collect();
                let jumps = events.iter().filter(|event| event.kind() == EventKind::Jumped);
                assert!(jumps.count() >= 4);
                assert_eq!(peer.confirmed, events, "delay {delay}, prediction {max_prediction}");
            }
        }
        Ok(())
    }

    #[test]
    fn it_ends_as_a_game_with_no_rollback_does() -> Result<(), Box<dyn Error>> {
        let (rolled, plain) = (sync_test(600, |_| {})?, without_rollback(600)?);
        assert_eq!(rolled.world.state_hash(), plain.world.state_hash());
        assert!(rolled.rules.combos == plain.rules.combos && plain.rules.combos > 4);
        assert_eq!(rolled.unconfirmed, plain.unconfirmed);
        Ok(())
    }

    #[test]
    fn state_that_is_not_rolled_back_shows_as_a_desync() {
        let mut requests = 0;
        let result = sync_test(600, |game| {
            requests += 1;
            game.world[game.players[0]].set_hang(requests % 7 == 0);
        });
        let error = result.err().and_then(|error| error.downcast::<ggrs::GgrsError>().ok());
        assert!(matches!(error.as_deref(), Some(ggrs::GgrsError::MismatchedChecksum { .. })));
    }
}
