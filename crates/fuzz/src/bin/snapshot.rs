#![no_main]

use std::sync::LazyLock;

use surefoot::{CharacterDef, Pose, Snapshot, World};

static DEF: LazyLock<CharacterDef> = LazyLock::new(CharacterDef::mannequin);

/// The checksum is made true, or nothing would get past it.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let bytes = &bytes[..bytes.len().saturating_sub(8)];
    let word = |part: &[u8]| part.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = std::iter::once(bytes.len() as u64).chain(bytes.chunks(8).map(word));
    let sum = words.fold(0, |sum: u64, word| {
        let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
        let mixed = (sum ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        rounds
            .into_iter()
            .fold(mixed, |mixed, (shift, by)| (mixed ^ mixed >> shift).wrapping_mul(by))
    });
    [bytes, &sum.to_le_bytes()].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(snapshot) = Snapshot::from_bytes(&sealed(bytes), [&*DEF]) {
        let mut world = <World>::default();
        world.restore(&snapshot);
        (0..3).for_each(|_| world.tick(1.0 / 60.0).unwrap());
        world.characters().for_each(|(_, one)| one.interpolated_pose(0.5, &mut Pose::default()));
    }
});
