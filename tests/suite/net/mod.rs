//! A server and its clients. `examples/prediction.rs` tests them together, on a bad channel.

mod history;
mod input;
mod prediction;
mod state;
mod views;

use std::path::Path;

use surefoot::collision::Object;
use surefoot::net::PlayerInput;
use surefoot::scenario::{Loader, Run};
use surefoot::{CharacterDef, CharacterId, World};

const DT: f64 = 1.0 / 60.0;

/// Each with its name.
fn shipped_runs() -> Vec<(String, Run)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/scenarios");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let loader = Loader::default();
    let start = |path: &std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        (name, loader.load(path).unwrap().start().unwrap())
    };
    paths.iter().map(start).collect()
}

/// One mannequin, on a wide floor.
fn field() -> (World, CharacterId) {
    let mut world = <World>::default();
    world.level_mut().add_object(Object::cuboid([-90.0, -1.0, -90.0], [90.0, 0.0, 90.0]).unwrap());
    let id = world.spawn(&CharacterDef::mannequin(), [0.0; 3]).unwrap();
    (world, id)
}

fn walk(x: f64, z: f64) -> PlayerInput {
    let mut input = PlayerInput::default();
    input.velocity = [x, z].into();
    input
}

/// With a few of its bytes changed, and a checksum of `count` bytes that is true, as a cheat would make it.
fn forged(bytes: &[u8], seed: u32, count: usize, dice: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes[..bytes.len() - count].to_vec();
    for _ in 0..dice.u32(1..3) {
        let at = dice.usize(..bytes.len());
        bytes[at] = [dice.u8(..), bytes[at] ^ 1 << dice.u8(..8), 0xff][dice.usize(..3)];
    }
    let word = |part: &[u8]| part.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = [seed.into(), bytes.len() as u64].into_iter().chain(bytes.chunks(8).map(word));
    let sum = words.fold(0, |sum: u64, word| {
        let mixed = (sum ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    });
    [&bytes, &sum.to_le_bytes()[..count]].concat()
}

/// Every change of one bit, every cut, and one that is far too long.
fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flipped = (0..8 * bytes.len()).map(|bit| {
        let mut bytes = bytes.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    let cut = (0..bytes.len()).map(|length| bytes[..length].to_vec());
    flipped.chain(cut).chain([bytes.repeat(1 << 14)])
}
