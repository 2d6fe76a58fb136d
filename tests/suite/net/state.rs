//! A character's exact state, as messages.

use surefoot::animation::Transition;
use surefoot::character::Action;
use surefoot::net::{StateReader, StateWriter};

use super::{DT, damaged, field, forged, shipped_runs};

#[test]
fn every_state_of_the_shipped_scenarios_is_exact_and_small() {
    let mut too_large = Vec::new();
    for (name, mut run) in shipped_runs() {
        let (_, id) = run.actors().next().unwrap();
        let def = run.world()[id].def().clone();
        let ends = || (StateWriter::new(&def), StateReader::new(&def));
        let (mut alone, mut acknowledged) = (ends(), ends());
        let (mut largest, mut totals) = (0, [0; 2]);
        while run.step().unwrap() {
            let tick = run.tick() as u32;
            let Some(hero) = run.world().character(id).filter(|_| tick.is_multiple_of(3)) else {
                continue;
            };
            for ((writer, reader), total) in
                [&mut alone, &mut acknowledged].into_iter().zip(&mut totals)
            {
                let bytes = writer.write(tick, hero, []);
                let state =
                    reader.read(&bytes).unwrap_or_else(|error| panic!("{name}, {tick}: {error}"));
                assert_eq!(state.character().state_hash(), hero.state_hash(), "{name}, {tick}");
                (largest, *total) = (largest.max(bytes.len()), *total + bytes.len());
            }
            // As after a round trip of 0.1 s.
            acknowledged.0.acknowledge(tick.saturating_sub(6));
        }
        println!(
            "{name}: at most {largest} bytes; means {:?}",
            totals.map(|it| it * 3 / run.tick() as usize)
        );
        if largest > 1000 || totals[1] >= totals[0] {
            too_large.push((name, largest, totals));
        }
    }
    assert_eq!(too_large, []);
}

#[test]
fn a_character_that_is_read_goes_on_as_the_one_that_was_written() {
    let (mut world, id) = field();
    let def = world[id].def().clone();
    let (mut writer, mut reader) = (StateWriter::new(&def), StateReader::new(&def));
    let mut largest = 0;
    for tick in 1..200 {
        world[id].set_wished_velocity([f64::from(tick / 25 % 3), 1.0]).unwrap();
        world[id].set_crouch(tick % 50 > 35);
        // Some of these begin within the transition of the last.
        if [10, 14, 18].contains(&(tick % 100)) {
            let clip =
                def.rig().find_clip(if tick % 100 == 14 { "Kick" } else { "Punch" }).unwrap();
            world[id].play(Action::new(clip).transition(Transition::inertial(0.2))).unwrap();
        }
        let bytes = writer.write(tick, &world[id], []);
        largest = largest.max(bytes.len());
        let mut copy = world.clone();
        copy.restore_character(id, reader.read(&bytes).unwrap().character()).unwrap();
        world.tick(DT).and(copy.tick(DT)).unwrap();
        assert_eq!(copy[id].state_hash(), world[id].state_hash(), "tick {tick}");
    }
    assert!(largest <= 1000, "{largest} bytes");
}

#[test]
fn a_damaged_state_is_refused_and_changes_nothing() {
    let (mut world, id) = field();
    world[id].set_wished_velocity([1.0, 2.0]).unwrap();
    (0..40).for_each(|_| world.tick(DT).unwrap());
    let def = world[id].def();
    let (mut writer, mut reader) = (StateWriter::new(def), StateReader::new(def));
    let bytes = writer.write(40, &world[id], []);
    assert!(damaged(&bytes).all(|bytes| reader.read(&bytes).is_err()));
    assert_eq!(reader.latest(), None);
    assert_eq!(reader.read(&bytes).unwrap().tick(), 40);

    writer.acknowledge(40);
    let later = writer.write(41, &world[id], []);
    assert!(StateReader::new(def).read(&later).is_err(), "it lacks the baseline");
    assert!(reader.read(&later).is_ok() && later.len() < 20);
}

#[test]
fn a_forged_state_is_refused_or_does_no_harm() {
    let (mut world, id) = field();
    let (mut writer, mut reader) =
        (StateWriter::new(world[id].def()), StateReader::new(world[id].def()));
    let first = writer.write(1, &world[id], []);
    reader.read(&first).unwrap();
    writer.acknowledge(1);
    world[id].set_wished_velocity([1.0, 2.0]).unwrap();
    (0..40).for_each(|_| world.tick(DT).unwrap());
    let (second, seed) =
        (writer.write(2, &world[id], []), u32::from_le_bytes(*first.last_chunk().unwrap()));

    let (mut dice, mut accepted) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..3000 {
        let Ok(state) = reader.clone().read(&forged(&second, seed, 4, &mut dice)) else { continue };
        world.restore_character(id, state.character()).unwrap();
        (0..3).for_each(|_| world.tick(DT).unwrap());
        assert!(world[id].transform().translation.is_finite());
        accepted += 1;
    }
    assert!(accepted > 10, "{accepted}");
}
