#![no_main]

use std::sync::LazyLock;

use surefoot::collision::Object;
use surefoot::net::{PlayerInput, PlayerRules, StateReader, StateWriter, View};
use surefoot::{CharacterDef, CharacterId, Pose, World};
use surefoot_fuzz::digest;

const DT: f64 = 1.0 / 60.0;

/// One who walks, and a reader that has read its state at tick 1, which had this checksum.
static START: LazyLock<(World, CharacterId, StateReader, u32)> = LazyLock::new(|| {
    let (def, mut world) = (CharacterDef::mannequin(), <World>::default());
    world.level_mut().add_object(Object::cuboid([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]).unwrap());
    let id = world.spawn(&def, [0.0; 3]).unwrap();
    world[id].set_wished_velocity([1.0, 1.0]).unwrap();
    (0..40).for_each(|_| world.tick(DT).unwrap());
    let (bytes, mut reader) =
        (StateWriter::new(&def).write(1, &world[id], []), StateReader::new(&def));
    reader.read(&bytes).unwrap();
    (world, id, reader, u32::from_le_bytes(*bytes.last_chunk().unwrap()))
});

/// With a true checksum of so many bytes, or nothing would get past that.
fn sealed(seed: u32, bytes: &[u8], count: usize) -> Vec<u8> {
    [bytes, &digest([seed.into()], bytes).to_le_bytes()[..count]].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut world, id, mut reader, seed) = START.clone();
    let def = world[id].def().clone();
    match bytes.split_first().map(|(kind, bytes)| (kind % 3, bytes)) {
        Some((0, bytes)) => {
            let read = |sum| PlayerInput::from_bytes(&[bytes, &[sum]].concat()).ok();
            let Some(input) = (0..=u8::MAX).find_map(read) else { return };
            let _ = PlayerRules::new(&def).with_flight().apply(&input, &mut world[id]);
        }
        Some((1, bytes)) => {
            let Ok(view) = View::from_bytes(&sealed(0, bytes, 2), &def) else { return };
            let between = world.view(id).unwrap().toward(&view, 0.6, 0.05);
            world[id].show(between).unwrap();
            world.tick(DT).unwrap();
            world[id].show(view).unwrap();
        }
        Some((_, bytes)) => {
            // Tick 2, against the one before.
            let message = sealed(seed, &[&[2, 0, 0, 0, 1], bytes].concat(), 4);
            let Ok(state) = reader.read(&message) else { return };
            world.restore_character(id, state.character()).unwrap();
        }
        None => return,
    }
    (0..3).for_each(|_| world.tick(DT).unwrap());
    world[id].interpolated_pose(0.5, &mut Pose::default());
});
