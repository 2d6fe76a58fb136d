//! A combo: when one clip ends, the callback starts the next, with no frame lost between them.
//!
//! `cargo run --example chained_one_shots`

use surefoot::animation::{AnimationEvent, Transition};
use surefoot::character::Action;
use surefoot::collision::Blocks;
use surefoot::{Character, CharacterDef, CharacterId, World};

fn main() -> surefoot::Result<()> {
    let def = CharacterDef::mannequin();
    let rig = def.rig();
    let (punch, kick) = (rig.find_clip("Punch")?, rig.find_clip("Kick")?);

    let mut level = Blocks::new(0.25)?;
    level.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0])?;
    let mut world = World::new(level);
    let hero = world.spawn(&def, [0.0, 0.0, 0.0])?;

    let mut combo = [punch, kick].into_iter();
    let mut playing = world[hero].play(punch)?;
    for tick in 1..=180 {
        world.tick_with(1.0 / 60.0, &mut |_: CharacterId, hero: &mut Character, event| {
            // Locomotion has one-shots of its own, such as landing; the id tells ours apart.
            if let AnimationEvent::Finished { clip, play, .. } = event
                && play == playing
            {
                println!("tick {tick}: {} finished", rig[clip].name());
                let Some(next) = combo.next() else { return };
                let next = Action::new(next).transition(Transition::freeze_and_blend(0.05));
                match hero.play(next.locks_movement(true)) {
                    Ok(play) => playing = play,
                    Err(refusal) => println!("{refusal}"),
                }
            }
        })?;
    }
    Ok(())
}
