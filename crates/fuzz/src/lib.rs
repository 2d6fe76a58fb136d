//! What the fuzz targets share.

use surefoot::character::CharacterSettings;
use surefoot::collision::Geometry;
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, Pose, Rig, World};

/// Borrows for a rig, and walks it.
pub fn use_rig(mut rig: Rig) {
    let mut settings = CharacterSettings::default();
    if rig.is_humanoid() {
        let _ = settings.borrow_roles(&mut rig, &surefoot::mannequin());
    }
    if let Ok(def) = CharacterDef::with_settings(rig, &settings) {
        let mut world = World::new(surefoot::collision::Level::default());
        let Ok(id) = world.spawn(&def, [0.0; 3]) else { return };
        world[id].set_wished_velocity([0.0, 1.0]).unwrap();
        (0..3).for_each(|_| world.tick(0.1).unwrap());
        world[id].pose(&mut Pose::default());
    }
}

/// Casts a ray through a level.
pub fn use_level(level: &impl Geometry) {
    std::hint::black_box(level.cast_ray(DVec3::new(0.5, 9.0, 0.5), DVec3::NEG_Y * 18.0));
}

/// The library's checksum, of some words and then some bytes.
pub fn digest(first: impl IntoIterator<Item = u64>, bytes: &[u8]) -> u64 {
    let word = |part: &[u8]| part.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = first.into_iter().chain([bytes.len() as u64]).chain(bytes.chunks(8).map(word));
    words.fold(0, |sum: u64, word| {
        let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
        let mixed = (sum ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        rounds
            .into_iter()
            .fold(mixed, |mixed, (shift, by)| (mixed ^ mixed >> shift).wrapping_mul(by))
    })
}
