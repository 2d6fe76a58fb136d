//! A character whose locomotion is matched from capture. It walks, turns, crouches through a tunnel, runs,
//! and sprints faster than its performer ever did.

#[path = "motion_matching/studio.rs"]
mod studio;

use surefoot::character::Takes;
use surefoot::collision::Blocks;
use surefoot::{CharacterDef, Result, World};

/// For two seconds each: what it does, its wished velocity, and whether it crouches.
const ORDERS: [(&str, [f64; 2], bool); 6] = [
    ("stands", [0.0, 0.0], false),
    ("walks", [1.4, 0.0], false),
    ("turns", [0.0, 1.4], false),
    ("crouches", [0.0, 1.0], true),
    ("runs", [0.0, 3.4], false),
    ("sprints", [0.0, 7.0], false),
];

fn main() -> Result<()> {
    // With real capture, this is `Rig::load("takes.glb")?`, or a line in a character file.
    let takes = Takes::new("studio", studio::takes()?);
    let def = CharacterDef::mannequin().with_motion_matching(&[takes])?;

    let mut level = Blocks::new(0.25)?;
    level.fill([-4.0, -1.0, -4.0], [8.0, 0.0, 32.0])?;
    level.fill([-4.0, 1.25, 3.75], [8.0, 3.0, 4.5])?;
    let mut world = World::new(level);
    let hero = world.spawn(&def, [0.0; 3])?;

    for (doing, velocity, crouches) in ORDERS {
        world[hero].set_wished_velocity(velocity)?;
        world[hero].set_crouch(crouches);
        for _ in 0..120 {
            world.tick(1.0 / 60.0)?;
        }
        match world[hero].take() {
            Some(take) => println!("It {doing} as in {:?}, at {:.1} s.", take.name, take.time),
            None => println!("It {doing} by its own gaits."),
        }
    }
    Ok(())
}
