//! Bodies that the game places.

use rapier3d::prelude::*;

use super::{Game, RATES};

fn on_a_deck(hz: f32, body: RigidBodyBuilder) -> (Game, RigidBodyHandle) {
    let mut game = Game::without_floor(hz, [0.0; 3]);
    let body = body.translation(Vector::Y * -0.5).gravity_scale(0.0);
    let deck = game.physics.insert(body, ColliderBuilder::cuboid(10.0, 0.5, 10.0).mass(1e6)).0;
    game.run(0.2);
    (game, deck)
}

#[test]
fn a_teleported_body_leaves_its_rider_behind() {
    type Put = fn(&mut RigidBody, Vector);
    let set: Put = |body, to| body.set_translation(to, true);
    let ways = [
        (
            RigidBodyBuilder::kinematic_position_based(),
            RigidBody::set_next_kinematic_translation as Put,
        ),
        (RigidBodyBuilder::kinematic_position_based(), set),
        (RigidBodyBuilder::kinematic_velocity_based(), set),
        (RigidBodyBuilder::dynamic(), set),
    ];
    for (way, (body, put)) in ways.into_iter().enumerate() {
        for (hz, by) in RATES.into_iter().flat_map(|hz| [(hz, 50.0), (hz, 2.0)]) {
            let (mut game, deck) = on_a_deck(hz, body.clone());
            let deck = &mut game.physics.bodies[deck];
            put(deck, deck.translation() + Vector::X * by);
            game.hero().jump();
            game.watch(0.5, |game| {
                let body = game.hero().body();
                let (x, speed) = (body.position().x, body.velocity().x);
                assert!(x.abs() < 1e-3 && speed.abs() < 1e-3, "way {way}: at {x}, {speed} m/s");
            });
        }
    }
}

#[test]
fn a_body_that_is_placed_at_each_step_gives_its_rider_its_speed() {
    type Put = fn(&mut RigidBody, Vector);
    let ways: [Put; 2] =
        [RigidBody::set_next_kinematic_translation, |body, to| body.set_translation(to, true)];
    for (hz, put) in RATES.into_iter().flat_map(|hz| ways.map(|put| (hz, put))) {
        for speed in [4.0, 60.0] {
            let (mut game, deck) = on_a_deck(hz, RigidBodyBuilder::kinematic_position_based());
            let ride = |game: &mut Game, seconds| {
                let steps = game.watch(seconds, |game| {
                    let deck = &mut game.physics.bodies[deck];
                    let aboard = game.world[game.hero].position().x as f32 - deck.translation().x;
                    put(deck, deck.translation() + Vector::X * speed / hz);
                    aboard
                });
                *steps.last().unwrap()
            };
            let before = ride(&mut game, 0.5);
            game.hero().jump();
            let after = ride(&mut game, 2.0);
            assert!(game.hero().body().is_grounded(), "{speed} m/s at {hz} Hz");
            assert!((after - before).abs() < 0.01, "{speed} m/s at {hz} Hz: {before} {after}");
        }
    }
}
