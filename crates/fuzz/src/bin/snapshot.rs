#![no_main]

use std::sync::LazyLock;

use surefoot::{CharacterDef, Pose, Snapshot, World};

static DEF: LazyLock<CharacterDef> = LazyLock::new(CharacterDef::mannequin);

/// The checksum is made true, or nothing would get past it.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let bytes = &bytes[..bytes.len().saturating_sub(8)];
    [bytes, &surefoot_fuzz::digest([], bytes).to_le_bytes()].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(snapshot) = Snapshot::from_bytes(&sealed(bytes), [&*DEF]) {
        let mut world = <World>::default();
        world.restore(&snapshot);
        (0..3).for_each(|_| world.tick(1.0 / 60.0).unwrap());
        world.characters().for_each(|(_, one)| one.interpolated_pose(0.5, &mut Pose::default()));
    }
});
