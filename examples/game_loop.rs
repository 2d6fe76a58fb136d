//! Drives a character from a game loop: input in, a fixed tick, and an interpolated pose out.
//!
//! `cargo run --example game_loop [MODEL]`

use surefoot::collision::Blocks;
use surefoot::{CharacterDef, FixedStep, Pose, World};

fn main() -> surefoot::Result<()> {
    let def = match std::env::args().nth(1) {
        Some(path) => CharacterDef::load(path)?,
        None => CharacterDef::mannequin(),
    };
    let mut level = Blocks::new(0.25)?;
    level.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 20.0])?;
    level.fill([-4.0, 0.0, 4.0], [4.0, 0.5, 6.0])?;
    let mut world = World::new(level);
    let hero = world.spawn(&def, [0.0, 0.0, 0.0])?;

    let mut clock = FixedStep::new(60.0)?;
    let (mut pose, mut skinning) = (Pose::default(), Vec::new());
    // Stands in for an engine that draws 144 frames a second.
    for frame in 0..144 * 3 {
        world[hero].set_wished_velocity([0.0, 3.0])?;
        if frame == 120 {
            world[hero].jump();
        }

        for _ in 0..clock.advance(1.0 / 144.0)? {
            world.tick(clock.dt())?;
            for event in world[hero].events() {
                println!("frame {frame}: {}", event.kind());
            }
        }

        // A renderer takes this model matrix and these skinning matrices.
        let model = world[hero].interpolated_transform(clock.alpha()).matrix();
        world[hero].interpolated_pose(clock.alpha(), &mut pose);
        def.rig().mesh().skinning_matrices(pose.matrices(), &mut skinning);
        if frame % 72 == 0 {
            println!(
                "frame {frame}: {} matrices at {:.2}",
                skinning.len(),
                model.w_axis.truncate()
            );
        }
    }
    Ok(())
}
