//! What a server and its clients need, with no transport. See `docs/multiplayer.md`.
//!
//! | From | To | Message | Made by | Used by |
//! | --- | --- | --- | --- | --- |
//! | A client | The server | [`PlayerInput`] | The game | [`PlayerRules`] |
//! | The server | Its owner | [`ServerState`] | [`StateWriter`] | [`StateReader`], [`Prediction`] |
//! | The server | Onlookers | [`View`] | [`World::view`](crate::World::view) | [`ViewBuffer`] |
//!
//! Both sides must run one release of Surefoot, with the same level, movers and kinds of character.
//! None of these messages is for storing.

mod bits;
mod delta;
mod input;
mod mover_state;
mod prediction;
mod rules;
mod state;
mod views;

pub use crate::character::View;
pub use crate::world::{History, Past};
pub use input::PlayerInput;
pub use prediction::Prediction;
pub use rules::PlayerRules;
pub use state::{ServerState, StateReader, StateWriter};
pub use views::ViewBuffer;

use crate::base::digest::Digest;
use crate::{Error, ErrorKind};

/// `message` is what the bytes should have been.
fn damaged(message: &str, cause: impl std::fmt::Display) -> Error {
    let cure =
        "drop it; if all are refused, see that both sides have one release and the same characters";
    Error::new(ErrorKind::Malformed, format!("the {message} is damaged: {cause}"), cure)
}

/// So many bytes of a hash, which also takes in a `seed` that both sides know.
fn checksum<const BYTES: usize>(seed: u64, bytes: &[u8]) -> [u8; BYTES] {
    let hash = Digest::default().word(seed).bytes(bytes).finish().to_le_bytes();
    std::array::from_fn(|index| hash[index])
}
