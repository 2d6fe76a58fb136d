//! A matched character in snapshots, saves and messages.

use surefoot::animation::HumanBone;
use surefoot::character::View;
use surefoot::net::{StateReader, StateWriter};
use surefoot::{CharacterDef, Pose, Snapshot};

use super::{fidget, in_field, matched};
use crate::support::Sim;

fn play(sim: &mut Sim, seed: u64, ticks: u32) -> (u64, Vec<surefoot::glam::DVec3>) {
    let mut dice = fastrand::Rng::with_seed(seed);
    for _ in 0..ticks {
        fidget(sim.hero_mut(), &mut dice);
        sim.tick();
    }
    (sim.world.state_hash(), sim.joints())
}

#[test]
fn a_save_or_a_servers_state_from_any_moment_plays_on_to_the_bit() {
    let mut sim = in_field(matched());
    let (mut writer, mut reader) = (StateWriter::new(matched()), StateReader::new(matched()));
    for round in 0..120 {
        play(&mut sim, round, 13);
        let (mut saved, mut sent) = (sim.clone(), sim.clone());
        let bytes = sim.world.snapshot().to_bytes().unwrap();
        saved.world.restore(&Snapshot::from_bytes(&bytes, [matched()]).unwrap());
        let message = writer.write(round as u32, sim.hero(), []);
        assert!(message.len() < 1000, "{} bytes", message.len());
        sent.world.restore_character(sent.id, reader.read(&message).unwrap().character()).unwrap();

        let expected = play(&mut sim.clone(), 1000 + round, 30);
        assert_eq!(play(&mut saved, 1000 + round, 30), expected);
        assert_eq!(play(&mut sent, 1000 + round, 30), expected);
    }
}

/// This holds at every SIMD level and in every build. It changes when what is played does.
#[test]
fn its_bits_are_pinned() {
    assert_eq!(play(&mut in_field(matched()), 3, 600).0, 14_289_259_285_445_828_518);
}

#[test]
fn a_save_outlives_a_patch_that_adds_or_removes_the_takes() {
    let plain = CharacterDef::mannequin();
    for (before, after) in [(matched(), &plain), (&plain, matched())] {
        let mut sim = in_field(before);
        sim.wish([0.0, 1.4]).run(1.0);
        sim.wish([1.4, 0.0]).run(0.1);
        let bytes = sim.world.snapshot().to_bytes().unwrap();
        sim.world.restore(&Snapshot::from_bytes(&bytes, [after]).unwrap());
        sim.run(1.0);
        assert_eq!(sim.hero().take().is_some(), !after.coverage().is_empty());
        let strides = sim.record(1.0, |sim| sim.joint("LeftFoot").x - sim.joint("RightFoot").x);
        assert!(crate::support::spread(strides) > 0.8);
    }
}

#[test]
fn a_remote_character_shows_the_same_frames() {
    let (mut server, mut client) = (in_field(matched()), in_field(matched()));
    let (mut dice, mut pose, mut worst) = (fastrand::Rng::with_seed(5), Pose::default(), 0.0f32);
    let hand = matched().rig().bone(HumanBone::RightHand).unwrap();
    for tick in 0..900 {
        if tick % 45 == 0 {
            server.wish(
                surefoot::glam::DVec2::from_angle(dice.f64() * 6.3)
                    * [1.4, 3.4, 0.0][dice.usize(..3)],
            );
        }
        server.tick();
        let bytes = server.world.view(server.id).unwrap().to_bytes();
        client.hero_mut().show(View::from_bytes(&bytes, matched()).unwrap()).unwrap();
        client.tick();
        let [own, shown] = [&server, &client].map(|sim| sim.hero().take().unwrap());
        assert!(
            (own.name, own.is_mirrored) == (shown.name, shown.is_mirrored)
                && (own.time - shown.time).abs() < 1e-3
        );
        // As it is animated: each plants its own feet, and sinks its hips to reach them.
        let [own, shown] = [&server, &client].map(|sim| {
            sim.hero().controller().evaluate(&mut pose);
            pose.matrices()[hand.index()].w_axis
        });
        worst = worst.max(own.distance(shown));
    }
    assert!(worst < 0.005, "{worst}");
}
