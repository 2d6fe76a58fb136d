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
