//! Bodies that move, and Avian's clock.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{Game, add, floor};
use crate::movers::{
    FRAME_RATES, assert_rides_evenly, assert_stands_on_the_lift, assert_stays_behind, drawn, glide,
    play,
};

fn on_a_deck(body: RigidBody, more: impl Bundle) -> (Game, Entity) {
    let mut deck = None;
    let game = Game::new(Vec3::ZERO, |world| {
        deck = Some(add(world, body, [20.0, 1.0, 20.0], [0.0, -0.5, 0.0], more));
    });
    (game, deck.unwrap())
}

#[test]
fn its_feet_are_on_a_lift_after_each_step() {
    let (mut game, lift) = on_a_deck(RigidBody::Kinematic, ());
    game.run(0.2);
    game.app.world_mut().entity_mut(lift).insert(LinearVelocity(Vec3::Y * 5.0));
    game.watch(1.0, |game| {
        let height = game.position().y - game.place_of(lift).translation.y - 0.5;
        assert!((0.0..0.002).contains(&height), "{height}");
    });
}

#[test]
fn it_is_drawn_on_a_lift() {
    let check = |(mut game, lift): (Game, Entity), lengths: &[f64]| {
        game.run(0.2);
        game.app.world_mut().entity_mut(lift).insert(LinearVelocity(Vec3::Y * 5.0));
        play(&mut game.app, lengths, 0.5, |_| ());
        play(&mut game.app, lengths, 0.5, |app| {
            let height = drawn(app, game.hero).y - drawn(app, lift).y - 0.5;
            assert!(height.abs() < 0.005, "{height} m in frames of {lengths:?}");
        });
    };
    for lengths in FRAME_RATES {
        check(on_a_deck(RigidBody::Kinematic, TransformInterpolation), lengths);
    }
    check(on_a_deck(RigidBody::Kinematic, ()), &[1.0 / 64.0]);
}

#[test]
fn a_body_that_is_placed_in_update_gives_its_rider_its_true_speed() {
    for lengths in FRAME_RATES {
        let (mut game, deck) = on_a_deck(RigidBody::Kinematic, ());
        game.app.add_systems(Update, glide);
        assert_rides_evenly(&mut game.app, deck, game.hero, lengths);

        let (mut game, deck) = on_a_deck(RigidBody::Kinematic, ());
        game.app.add_systems(Update, glide);
        assert_stands_on_the_lift(&mut game.app, deck, game.hero, lengths);
    }
}

#[test]
fn a_body_that_is_placed_in_the_fixed_loop_gives_its_rider_its_true_speed() {
    for lengths in FRAME_RATES {
        let (mut game, deck) = on_a_deck(RigidBody::Kinematic, TransformInterpolation);
        game.app.add_systems(FixedUpdate, glide);
        assert_rides_evenly(&mut game.app, deck, game.hero, lengths);
    }
}

#[test]
fn a_teleported_body_leaves_its_rider_behind() {
    for (by, jumps) in [(50.0, false), (50.0, true), (2.0, true)] {
        let (mut game, deck) = on_a_deck(RigidBody::Kinematic, ());
        assert_stays_behind(&mut game.app, deck, game.hero, by, jumps);
        let (mut game, deck) =
            on_a_deck(RigidBody::Dynamic, LockedAxes::new().lock_translation_y());
        assert_stays_behind(&mut game.app, deck, game.hero, by, jumps);
    }
}

#[test]
fn it_keeps_avians_time() {
    let mut game = Game::new(Vec3::ZERO, floor);
    game.input().velocity = Vec3::Z * 2.0;
    let start = game.run(1.0);
    game.app.world_mut().resource_mut::<Time<Physics>>().set_relative_speed(0.25);
    let slowed = game.run(1.0);
    assert!((slowed.z - start.z - 0.5).abs() < 1e-3, "{start} {slowed}");

    game.app.world_mut().resource_mut::<Time<Physics>>().pause();
    game.run(0.1);
    let (paused, shown) = (game.position(), drawn(&game.app, game.hero));
    play(&mut game.app, &[1.0 / 144.0], 0.5, |app| assert_eq!(drawn(app, game.hero), shown));
    assert_eq!(game.position(), paused);

    let mut time = game.app.world_mut().resource_mut::<Time<Physics>>();
    time.unpause();
    time.set_relative_speed(1.0);
    play(&mut game.app, &[1.0 / 64.0], 1.0, |_| ());
    assert!((game.position().z - paused.z - 2.0).abs() < 1e-3, "{}", game.position());
}
