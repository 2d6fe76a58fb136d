//! Remote characters, which are drawn from views.

use approx::assert_abs_diff_eq;
use surefoot::character::Action;
use surefoot::collision::Owner;
use surefoot::glam::DVec3;
use surefoot::net::{View, ViewBuffer};
use surefoot::scenario::Run;
use surefoot::world::Targets;
use surefoot::{Character, CharacterId, EventKind, Pose, World};

use super::{DT, damaged, field, forged, shipped_runs};

/// Ticks between two views.
const EVERY: usize = 3;

/// Of the head, the hands, and the feet with their toes.
fn joints(character: &Character) -> [DVec3; 7] {
    let names = ["Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot", "LeftToes", "RightToes"];
    let (skeleton, mut pose) = (character.def().rig().skeleton(), Pose::default());
    names.map(|name| {
        character.socket(skeleton.find_joint(name).unwrap(), &mut pose).unwrap().translation
    })
}

/// Metres that the stillest part of its feet has gone, while its toes are on a floor that stands still.
fn slip(world: &World, before: &[DVec3; 7], now: &[DVec3; 7]) -> f64 {
    let is_down = |&toes: &DVec3| {
        let floor = world.cast_ray(toes, DVec3::NEG_Y * 0.04, Targets::SCENERY).unwrap();
        floor.is_some_and(|floor| !matches!(floor.owner, Owner::Mover(_)))
    };
    let gone = (3..7).map(|joint| (now[joint] - before[joint]).with_y(0.0).length());
    if now[5..].iter().any(is_down) { gone.fold(f64::MAX, f64::min) } else { 0.0 }
}

fn count(character: &Character, kind: EventKind) -> usize {
    character.events().iter().filter(|event| event.kind() == kind).count()
}

/// Of a remote character, beside the true one.
#[derive(Debug, Default)]
struct Likeness {
    /// In each tick, the metres by which the head or a hand is off. Sorted.
    errors: Vec<f64>,
    /// The true and the remote. The first is a mean, in m/s.
    slips: [f64; 2],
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
    let mut before = [joints(&onlooker[id]); 2];

    for (tick, truth) in worlds.iter().enumerate().take((views.len() - 1) * EVERY) {
        for (mover, there) in truth.movers() {
            onlooker.mover_mut(mover).unwrap().move_to(there.placement()).unwrap();
        }
        let share = (tick % EVERY) as f64 / EVERY as f64;
        let view = views[tick / EVERY].toward(&views[tick / EVERY + 1], share, EVERY as f64 * dt);
        onlooker[id].show(view).unwrap();
        onlooker.tick(dt).unwrap();
        let both = [&truth[id], &onlooker[id]];
        let now = both.map(joints);
        let errors = (0..3).map(|joint| now[0][joint].distance(now[1][joint]));
        likeness.errors.push(errors.fold(0.0, f64::max));
        let before = std::mem::replace(&mut before, now);
        for (side, character) in both.into_iter().enumerate() {
            likeness.slips[side] +=
                slip(truth, &before[side], &now[side]) / (worlds.len() as f64 * dt);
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
        let Likeness { errors, slips, footsteps, modes, bytes } = watch(run, id);
        let [median, most, worst] =
            [0.5, 0.9, 1.0].map(|share| errors[((errors.len() - 1) as f64 * share) as usize]);
        println!(
            "{name}: {median:.3} {most:.3} {worst:.3} m, slips {slips:.3?}, steps {footsteps:?}, modes {modes:?}, bytes {bytes:?}"
        );
        // Its steps are its own, and its hips follow those. A mode that is between two views is missed.
        let looks_like = median < 0.05 && most < 0.2 && slips[1] < slips[0] + 0.02;
        let has_modes = (modes[0].min(1)..=modes[0]).contains(&modes[1]);
        if !looks_like || !has_modes || footsteps[0] != footsteps[1] || bytes[0] > 64 {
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

#[test]
fn a_forged_view_is_refused_or_does_no_harm() {
    let (mut dice, mut accepted) = (fastrand::Rng::with_seed(2), 0);
    for (_, mut run) in shipped_runs() {
        let (_, id) = run.actors().next().unwrap();
        while run.step().unwrap() {
            let Some(real) = run.world().view(id).filter(|_| run.tick().is_multiple_of(20)) else {
                continue;
            };
            let mut world = run.world().clone();
            for _ in 0..12 {
                let bytes = forged(&real.to_bytes(), 0, 2, &mut dice);
                let Ok(view) = View::from_bytes(&bytes, world[id].def()) else { continue };
                for view in [real.toward(&view, dice.f64(), 0.05), view] {
                    world[id].show(view).unwrap();
                    world.tick(DT).unwrap();
                    assert!(
                        world[id].bone_solids(&mut Pose::default()).all(|it| it
                            .1
                            .bounds()
                            .center()
                            .is_finite())
                    );
                }
                accepted += 1;
            }
        }
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn a_remote_jump_is_in_the_air_between_its_views_and_lands_once() {
    let (mut server, id) = field();
    server.tick(DT).unwrap();
    let (mut client, mut earlier) = (server.clone(), server.view(id).unwrap());
    client[id].show(earlier.clone()).unwrap();
    client.tick(DT).unwrap();
    let mut heard = [0; 2];
    server[id].jump();
    for round in 0..30 {
        (0..EVERY).for_each(|_| server.tick(DT).unwrap());
        let later = server.view(id).unwrap();
        for tick in 1..=EVERY {
            let share = tick as f64 / EVERY as f64;
            client[id].show(earlier.toward(&later, share, EVERY as f64 * DT)).unwrap();
            client.tick(DT).unwrap();
            assert!(round > 0 || !client[id].body().is_grounded());
            heard[0] += count(&client[id], EventKind::Jumped);
            heard[1] += count(&client[id], EventKind::Landed);
        }
        earlier = later;
    }
    assert_eq!(heard, [1, 1]);
}

#[test]
fn a_one_shot_that_began_between_two_views_begins_then() {
    let (mut server, id) = field();
    server.tick(DT).unwrap();
    let (mut client, earlier) = (server.clone(), server.view(id).unwrap());
    let kick = server[id].def().rig().find_clip("Kick").unwrap();
    let mut truths = Vec::new();
    for tick in 0..6 {
        if tick == 2 {
            server[id].play(Action::new(kick)).unwrap();
        }
        server.tick(DT).unwrap();
        truths.push(server[id].action().map(|_| server[id].controller().time()));
    }
    let later = server.view(id).unwrap();
    // The kick begins as the second tick ends, so rounding may show it in that one or not.
    for tick in [0, 2, 3, 4, 5] {
        client[id].show(earlier.toward(&later, (tick + 1) as f64 / 6.0, 6.0 * DT)).unwrap();
        client.tick(DT).unwrap();
        let controller = client[id].controller();
        assert_eq!(controller.clip() == Some(kick), truths[tick].is_some(), "tick {tick}");
        if let Some(time) = truths[tick] {
            assert_abs_diff_eq!(controller.time(), time, epsilon = 1e-3);
        }
    }
}
