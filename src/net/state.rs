//! A character's exact state, from the server to the client that predicts it.
//!
//! A message is its tick, how many ticks earlier its baseline is, the [difference](super::delta) from
//! that, and a checksum. With no baseline, the difference is from a character that has just been spawned.

use std::collections::VecDeque;

use glam::DVec3;
use rmpv::Value;
use serde::Deserialize;

use super::bits::BitWriter;
use super::mover_state::MoverState;
use super::{checksum, damaged, delta};
use crate::animation::Pose;
use crate::character::{Character, CharacterDef};
use crate::collision::{Mover, MoverId};
use crate::snapshot::ExactCharacter;
use crate::{Error, ErrorKind, Result};

/// Messages that each side keeps, for later ones to be written against.
const KEPT: usize = 64;
/// Of a message, and of all that it stands for. The first holds over a thousand movers.
const MAX_BYTES: [usize; 2] = [1 << 17, 1 << 20];
const CHECKSUM: usize = 4;

type Contents = (ExactCharacter, Vec<(MoverId, MoverState)>);

/// A character as the server had it after a tick, with any movers that were sent along.
#[derive(Clone, Debug)]
pub struct ServerState {
    tick: u32,
    character: Character,
    pub(super) movers: Vec<(MoverId, MoverState)>,
}

impl ServerState {
    /// The number of that tick.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// It has the same [hash](Character::state_hash) as on the server.
    pub fn character(&self) -> &Character {
        &self.character
    }
}

/// The contents of a message.
#[derive(Clone, Debug)]
struct Baseline {
    tick: u32,
    tree: Value,
    /// It goes into the checksum of a message against this one, which so cannot be read against another.
    seed: u64,
}

impl Baseline {
    fn spawned(def: &CharacterDef) -> Self {
        let character = Character::new(def, DVec3::ZERO, &mut Pose::default());
        let character =
            character.expect("the origin is in range, and a kind's settings are checked");
        let tree = tree_of(&(ExactCharacter::of(&character), Vec::new()));
        Self { tick: 0, tree, seed: def.table().digest }
    }
}

fn tree_of(contents: &Contents) -> Value {
    let bytes = rmp_serde::to_vec(contents).expect("our own state can always be written");
    rmpv::decode::read_value(&mut &bytes[..]).expect("that was MessagePack")
}

/// The server's end of the messages to one client.
#[derive(Clone, Debug)]
pub struct StateWriter {
    spawned: Baseline,
    /// Oldest first.
    sent: VecDeque<Baseline>,
    acknowledged: Option<u32>,
}

impl StateWriter {
    /// For a character of this kind.
    pub fn new(def: &CharacterDef) -> Self {
        Self { spawned: Baseline::spawned(def), sent: VecDeque::new(), acknowledged: None }
    }

    /// The message for a character after a `tick`. Send the `movers` that others may have held up or set
    /// off, or all of them; each adds about 60 bytes while it moves.
    ///
    /// It may be lost, doubled or overtaken. It is smaller once one has been [acknowledged](Self::acknowledge).
    pub fn write<'a>(
        &mut self,
        tick: u32,
        character: &Character,
        movers: impl IntoIterator<Item = (MoverId, &'a Mover)>,
    ) -> Vec<u8> {
        let movers = movers.into_iter().map(|(id, mover)| (id, MoverState::of(mover))).collect();
        let tree = tree_of(&(ExactCharacter::of(character), movers));
        if self.sent.back().is_some_and(|last| last.tick >= tick) {
            // Time has gone back, so the client may have another message of the same number.
            self.sent.clear();
            self.acknowledged = None;
        }
        let known = self.sent.iter().find(|sent| Some(sent.tick) == self.acknowledged);
        let known = known.and_then(|known| Some((known, u8::try_from(tick - known.tick).ok()?)));
        let (baseline, age) = known.unwrap_or((&self.spawned, 0));

        let header = [&tick.to_le_bytes()[..], &[age]].concat();
        let mut bytes = delta::write(&tree, &baseline.tree, BitWriter::after(header));
        let sum = checksum::<CHECKSUM>(baseline.seed, &bytes);
        bytes.extend(sum);
        if self.sent.len() == KEPT {
            self.sent.pop_front();
        }
        self.sent.push_back(Baseline { tick, tree, seed: u32::from_le_bytes(sum).into() });
        bytes
    }

    /// Notes that the client has read the message of a tick. A number that was never sent, or is older than
    /// the last, does nothing.
    pub fn acknowledge(&mut self, tick: u32) {
        if let Some(place) = self.sent.iter().position(|sent| sent.tick == tick) {
            self.sent.drain(..place);
            self.acknowledged = Some(tick);
        }
    }
}

/// The client's end of those messages.
#[derive(Clone, Debug)]
pub struct StateReader {
    def: CharacterDef,
    spawned: Baseline,
    /// In the order in which they came.
    read: VecDeque<Baseline>,
}

impl StateReader {
    /// For a character of this kind.
    pub fn new(def: &CharacterDef) -> Self {
        Self { def: def.clone(), spawned: Baseline::spawned(def), read: VecDeque::new() }
    }

    /// The latest tick that it has read, for the server to [acknowledge](StateWriter::acknowledge).
    pub fn latest(&self) -> Option<u32> {
        self.read.iter().map(|read| read.tick).max()
    }

    /// Reads a message.
    ///
    /// # Errors
    /// If it is damaged, over 128 KiB, for another kind of character, or written against one that this
    /// has not read or has forgotten.
    pub fn read(&mut self, bytes: &[u8]) -> Result<ServerState> {
        let refuse = |cause: &str| damaged("state", cause);
        if bytes.len() > MAX_BYTES[0] {
            let cause =
                format!("the state has {} bytes; the limit is {}", bytes.len(), MAX_BYTES[0]);
            return Err(Error::new(ErrorKind::TooLarge, cause, "send fewer movers with it"));
        }
        let short = || refuse("it is cut short");
        let (sealed, sum) = bytes.split_last_chunk::<CHECKSUM>().ok_or_else(short)?;
        let (&[a, b, c, d, age], difference) = sealed.split_first_chunk().ok_or_else(short)?;
        let tick = u32::from_le_bytes([a, b, c, d]);

        let known = self.read.iter().rfind(|read| Some(read.tick) == tick.checked_sub(age.into()));
        let baseline = if age == 0 { Some(&self.spawned) } else { known };
        let baseline = baseline.ok_or_else(|| refuse("it builds on one that is not at hand"))?;
        if checksum(baseline.seed, sealed) != *sum {
            return Err(refuse("it has been changed, or is for another kind of character"));
        }
        let tree =
            delta::read(difference, &baseline.tree).ok_or_else(|| refuse("it is no state"))?;
        let state = self.load(tick, &tree).map_err(|cause| refuse(&cause))?;

        self.read.retain(|read| read.tick != tick);
        if self.read.len() == 2 * KEPT {
            self.read.pop_front();
        }
        self.read.push_back(Baseline { tick, tree, seed: u32::from_le_bytes(*sum).into() });
        Ok(state)
    }

    /// An error is the cause.
    fn load(&self, tick: u32, tree: &Value) -> Result<ServerState, String> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, tree).map_err(|error| error.to_string())?;
        if bytes.len() > MAX_BYTES[1] {
            return Err("it has grown past a mebibyte".into());
        }
        let mut decoder = rmp_serde::Deserializer::from_read_ref(&bytes[..]);
        decoder.set_max_depth(delta::MAX_DEPTH);
        let (character, movers) =
            Contents::deserialize(&mut decoder).map_err(|it| it.to_string())?;
        let checked = movers.iter().try_for_each(|mover| mover.1.check());
        let character = checked.and_then(|()| character.load(&self.def));
        Ok(ServerState {
            tick,
            character: character.map_err(|it| it.problem().to_owned())?,
            movers,
        })
    }
}
