//! Remote characters, which are drawn from views.

use surefoot::glam::DVec3;
use surefoot::net::{View, ViewBuffer};
use surefoot::scenario::Run;
use surefoot::{Character, CharacterId, EventKind, Pose};

use super::{DT, damaged, field, shipped_runs};

/// Ticks between two views.
const EVERY: usize = 3;

fn bones(character: &Character) -> Vec<DVec3> {
    character.bone_solids(&mut Pose::default()).map(|(_, solid)| solid.bounds().center()).collect()
}

fn count(character: &Character, kind: EventKind) -> usize {
    character.events().iter().filter(|event| event.kind() == kind).count()
}

/// Of a remote character, beside the true one.
#[derive(Debug, Default)]
struct Likeness {
    /// In each tick, the metres by which the worst bone is off. Sorted.
    errors: Vec<f64>,
    /// The true and the remote.
    footsteps: [usize; 2],
    modes: [usize; 2],
    /// The mean and the most.
    bytes: [usize; 2],
}

fn watch(mut run: Run, id: CharacterId) -> Likeness {
    let (mut onlooker, dt) = (run.world().clone(), 1.0 / run.hz());
    let mut worlds = Vec::new();
    while run.step().unwrap() && run.world().character(id).is_some() {
        worlds.push(run.world().clone());
    }
    let def = onlooker[id].def().clone();
    let sent: Vec<_> =
        worlds.iter().step_by(EVERY).map(|world| world.view(id).unwrap().to_bytes()).collect();
    let views: Vec<_> = sent.iter().map(|bytes| View::from_bytes(bytes, &def).unwrap()).collect();
    let bytes = [sent.concat().len() / sent.len(), sent.iter().map(Vec::len).max().unwrap()];
    let mut likeness = Likeness { bytes, ..Likeness::default() };

    for (tick, truth) in worlds.iter().enumerate().take((views.len() - 1) * EVERY) {
        for (mover, there) in truth.movers() {
            onlooker.mover_mut(mover).unwrap().move_to(there.placement()).unwrap();
        }
        let share = (tick % EVERY) as f64 / EVERY as f64;
        let view = views[tick / EVERY].toward(&views[tick / EVERY + 1], share, EVERY as f64 * dt);
        onlooker[id].show(view).unwrap();
        onlooker.tick(dt).unwrap();
        let both = [&truth[id], &onlooker[id]];
        let [here, there] = both.map(bones);
        likeness
            .errors
            .push(here.iter().zip(there).map(|(a, b)| a.distance(b)).fold(0.0, f64::max));
        for (side, character) in both.into_iter().enumerate() {
            likeness.footsteps[side] += count(character, EventKind::Footstep);
            likeness.modes[side] += count(character, EventKind::ModeEntered);
        }
    }
    likeness.errors.sort_by(f64::total_cmp);
    likeness
}

#[test]
fn a_remote_character_looks_and_sounds_like_the_true_one() {
    let mut unlike = Vec::new();
    for (name, run) in shipped_runs() {
        let (_, id) = run.actors().next().unwrap();
        let Likeness { errors, footsteps, modes, bytes } = watch(run, id);
        let [median, most, worst] =
            [0.5, 0.9, 1.0].map(|share| errors[((errors.len() - 1) as f64 * share) as usize]);
        println!(
            "{name}: {median:.3} {most:.3} {worst:.3} m, steps {footsteps:?}, modes {modes:?}, bytes {bytes:?}"
        );
        let is_like = median < 0.05 && most < 0.2 && footsteps[0].abs_diff(footsteps[1]) <= 2;
        if !is_like || modes[0] != modes[1] || bytes[0] > 80 {
            unlike.push(name);
        }
    }
    assert_eq!(unlike, [""; 0]);
}

#[test]
fn views_that_are_late_lost_and_out_of_order_play_smoothly() {
    let (mut server, id) = field();
    let mut client = server.clone();
    let (mut buffer, mut in_flight) = (ViewBuffer::new(0.15).unwrap(), Vec::new());
    let mut dice = fastrand::Rng::with_seed(1);
    server[id].set_wished_velocity([0.0, 3.0]).unwrap();
    for tick in 0..600 {
        server.tick(DT).unwrap();
        if tick % 3 == 0 && tick % 24 != 0 {
            in_flight.push((tick + dice.u32(4..9), f64::from(tick) * DT, server.view(id).unwrap()));
        }
        for (_, time, view) in in_flight.extract_if(.., |message| message.0 <= tick) {
            buffer.push(time, view).unwrap();
        }
        let before = client[id].position().z;
        if let Some(view) = buffer.advance(DT) {
            client[id].show(view).unwrap();
        }
        client.tick(DT).unwrap();
        let speed = (client[id].position().z - before) / DT;
        assert!(tick < 90 || (speed - 3.0).abs() < 0.2, "{speed} m/s in tick {tick}");
    }
}

#[test]
fn a_damaged_view_is_refused() {
    let (world, id) = field();
    let bytes = world.view(id).unwrap().to_bytes();
    assert!(damaged(&bytes).all(|bytes| View::from_bytes(&bytes, world[id].def()).is_err()));
}
