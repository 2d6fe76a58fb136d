//! Movers that the game places, at any frame rate.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::collision::{Path, Repeat};

use super::{app_in, floor, frames, own, simulation, spawn_mannequin, steer};

/// The lengths of frames in seconds, over and over.
pub const FRAME_RATES: [&[f64]; 5] = [
    &[1.0 / 30.0],
    &[1.0 / 60.0],
    &[1.0 / 64.0],
    &[1.0 / 144.0],
    &[0.011, 0.019, 0.007, 0.042, 0.016],
];

/// The game moves its transform at so many m/s.
#[derive(Component)]
pub struct Glide(pub Vec3);

pub fn glide(mut gliders: Query<(&Glide, &mut Transform)>, time: Res<Time>) {
    for (glide, mut transform) in &mut gliders {
        transform.translation += glide.0 * time.delta_secs();
    }
}

/// Runs frames for so many seconds, and calls `watch` after each.
pub fn play(app: &mut App, lengths: &[f64], seconds: f64, mut watch: impl FnMut(&App)) {
    let mut left = seconds;
    for &length in lengths.iter().cycle() {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(length)));
        app.update();
        watch(app);
        left -= length;
        if left <= 0.0 {
            return;
        }
    }
}

pub fn drawn(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

/// Has the deck glide at 4 m/s. Its rider must have that speed, and land where it jumped from.
pub fn assert_rides_evenly(app: &mut App, deck: Entity, hero: Entity, lengths: &[f64]) {
    play(app, lengths, 0.2, |_| ());
    app.world_mut().entity_mut(deck).insert(Glide(Vec3::X * 4.0));
    play(app, lengths, 0.5, |_| ());
    play(app, lengths, 1.0, |app| {
        let speed = own(app, hero).body().velocity().x;
        assert!((speed - 4.0).abs() < 0.01, "{speed} m/s in frames of {lengths:?}");
    });
    let aboard = |app: &App| drawn(app, hero).x - drawn(app, deck).x;
    let (before, mut has_jumped) = (aboard(app), false);
    app.world_mut().get_mut::<CharacterInput>(hero).unwrap().jump();
    play(app, lengths, 2.0, |app| has_jumped |= !own(app, hero).body().is_grounded());
    assert!(has_jumped && (aboard(app) - before).abs() < 0.01, "{} in {lengths:?}", aboard(app));
}

/// Has the deck, whose top is 0.5 m above its origin, rise at 5 m/s. Its rider must be drawn on it.
pub fn assert_stands_on_the_lift(app: &mut App, deck: Entity, hero: Entity, lengths: &[f64]) {
    play(app, lengths, 0.2, |_| ());
    app.world_mut().entity_mut(deck).insert(Glide(Vec3::Y * 5.0));
    play(app, lengths, 0.6, |_| ());
    play(app, lengths, 0.5, |app| {
        let height = drawn(app, hero).y - drawn(app, deck).y - 0.5;
        assert!(height.abs() < 0.005, "{height} m in frames of {lengths:?}");
    });
}

/// Puts the deck elsewhere as its rider jumps, or just stands. The rider must stay behind.
pub fn assert_stays_behind(app: &mut App, deck: Entity, hero: Entity, by: f32, jumps: bool) {
    frames(app, 10);
    app.world_mut().get_mut::<Transform>(deck).unwrap().translation.x += by;
    if jumps {
        app.world_mut().get_mut::<CharacterInput>(hero).unwrap().jump();
    }
    for _ in 0..30 {
        app.update();
        let body = own(app, hero).body();
        let (x, speed) = (body.position().x, body.velocity().x);
        assert!(x.abs() < 1e-3 && speed.abs() < 1e-3, "at {x} and {speed} m/s after {by} m");
    }
}

fn on_a_deck(mover: Mover) -> (App, Entity, Entity) {
    let mut app = app_in("assets");
    let deck = app.world_mut().spawn((floor(), mover)).id();
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    (app, deck, hero)
}

#[test]
fn a_mover_that_is_placed_in_update_gives_its_rider_its_true_speed() {
    for lengths in FRAME_RATES {
        let (mut app, deck, hero) = on_a_deck(Mover::default());
        app.add_systems(Update, glide);
        assert_rides_evenly(&mut app, deck, hero, lengths);
    }
}

#[test]
fn a_mover_that_is_placed_in_the_fixed_loop_gives_its_rider_its_true_speed() {
    for lengths in FRAME_RATES {
        for is_before in [true, false] {
            let (mut app, deck, hero) = on_a_deck(Mover::default());
            if is_before {
                app.add_systems(FixedUpdate, glide.before(SurefootSystems::Tick));
            } else {
                app.add_systems(FixedUpdate, glide.after(SurefootSystems::Tick));
            }
            frames(&mut app, 10);
            app.world_mut().entity_mut(deck).insert(Glide(Vec3::X * 4.0));
            play(&mut app, lengths, 0.2, |_| ());
            play(&mut app, lengths, 1.0, |app| {
                let body = own(app, hero).body();
                let behind = f64::from(drawn(app, deck).x) - body.position().x;
                let due = if is_before { 0.0 } else { 4.0 / 64.0 };
                assert!((body.velocity().x - 4.0).abs() < 0.01 && (behind - due).abs() < 1e-3);
            });
        }
    }
}

#[test]
fn a_rider_is_drawn_on_a_lift_that_is_placed_in_update() {
    for lengths in FRAME_RATES {
        let (mut app, deck, hero) = on_a_deck(Mover::default());
        app.add_systems(Update, glide);
        assert_stands_on_the_lift(&mut app, deck, hero, lengths);
    }
}

#[test]
fn a_mover_that_stops_dead_takes_its_rider_no_further() {
    for lengths in &FRAME_RATES[..4] {
        let (mut app, deck, hero) = on_a_deck(Mover::default());
        app.add_systems(Update, glide);
        play(&mut app, lengths, 0.2, |_| ());
        app.world_mut().entity_mut(deck).insert(Glide(Vec3::X * 4.0));
        play(&mut app, lengths, 1.0, |_| ());
        app.world_mut().entity_mut(deck).remove::<Glide>();
        let end = f64::from(drawn(&app, deck).x);
        play(&mut app, lengths, 0.5, |app| assert!(own(app, hero).position().x < end + 1e-4));
        assert!((own(&app, hero).position().x - end).abs() < 1e-4);
    }
}

#[test]
fn a_teleported_mover_leaves_its_rider_behind() {
    for (by, jumps) in [(50.0, false), (50.0, true), (2.0, true)] {
        let (mut app, deck, hero) = on_a_deck(Mover::default());
        assert_stays_behind(&mut app, deck, hero, by, jumps);
    }
}

#[test]
fn a_mover_keeps_to_its_path_when_its_surface_or_its_shape_changes() {
    let path = Path::new(Repeat::Once).key(0.0, [0.0, -0.5, 0.0], [0.0; 3]);
    let (mut app, deck, hero) =
        on_a_deck(Mover::following(path.key(9.0, [9.0, -0.5, 0.0], [0.0; 3])));
    frames(&mut app, 64);
    let id = simulation(&app).owner(deck);
    app.world_mut().entity_mut(deck).insert(LevelSurface::default().conveyor(Vec3::Z));
    frames(&mut app, 64);
    app.world_mut().entity_mut(deck).remove::<LevelSurface>();
    frames(&mut app, 64);
    app.world_mut().entity_mut(deck).insert(LevelGeometry::Cuboid(Cuboid::new(2.0, 1.0, 2.0)));
    steer(&mut app, hero, 64, |_| ());

    let (_, mover) = simulation(&app).movers().next().unwrap();
    assert!((mover.placement().translation.x - 4.0).abs() < 1e-6, "{:?}", mover.placement());
    assert_eq!((mover.object().bounds().size().z, simulation(&app).owner(deck)), (10.0, id));
    let at = own(&app, hero).position();
    assert!((at.x - 4.0).abs() < 0.05 && (at.z - 1.0).abs() < 0.05, "{at}");
}
