//! Which colliders are solid, and what a proxy meets.

use std::sync::mpsc::channel;

use rapier3d::prelude::*;
use surefoot::CharacterDef;

use super::{Game, crate_of};

fn passes(body: RigidBodyBuilder, gate: impl FnOnce(ColliderBuilder) -> ColliderBuilder) -> bool {
    let mut game = Game::new(60.0, [0.0; 3]);
    let body = body.translation(Vector::new(0.0, 2.0, 2.0)).lock_translations().lock_rotations();
    game.physics.insert(body, gate(ColliderBuilder::cuboid(3.0, 2.0, 0.1)));
    game.walk([0.0, 4.0]);
    game.run(1.0).z > 3.0
}

#[test]
fn solver_groups_choose_what_stops_it() {
    let all = InteractionGroups::all();
    for body in [RigidBodyBuilder::fixed(), RigidBodyBuilder::dynamic()] {
        let with = |groups| passes(body.clone(), |gate| gate.solver_groups(groups));
        assert!(!with(all) && !with(all.with_memberships(Group::GROUP_2)));
        assert!(with(InteractionGroups::none()) && with(all.with_filter(Group::GROUP_2)));
    }
}

#[test]
fn a_disabled_body_or_collider_is_no_wall() {
    for body in [RigidBodyBuilder::fixed(), RigidBodyBuilder::dynamic()] {
        assert!(passes(body.clone().enabled(false), |gate| gate));
        assert!(passes(body, |gate| gate.enabled(false)));
    }
}

#[test]
fn a_hurtbox_on_its_proxy_leaves_it_alone_and_goes_when_it_does() {
    let mut game = Game::new(60.0, [0.0; 3]);
    game.run(0.1);
    let hurtbox = ColliderBuilder::ball(0.2).translation(Vector::new(0.1, 0.5, 0.0));
    let hurtbox = game.physics.insert_collider(hurtbox, game.link.body_of(game.hero));
    assert!(game.run(2.0).length() < 0.01, "{}", game.hero().position());

    game.world.despawn(game.hero);
    game.hero = game.world.spawn(&CharacterDef::mannequin(), [5.0, 0.0, 0.0]).unwrap();
    game.run(0.1);
    assert!(!game.physics.colliders[hurtbox].is_enabled());
}

#[test]
fn a_floors_friction_does_not_hold_it_back() {
    use CoefficientCombineRule::{Average, ClampedSum, Max};
    let pushed_on = |rule, friction| {
        let mut game = Game::without_floor(60.0, [0.0; 3]);
        let floor = ColliderBuilder::cuboid(50.0, 0.5, 50.0).friction(0.7);
        game.fix(floor.friction_combine_rule(rule), [0.0, -0.5, 0.0]);
        let pushed = game.add(crate_of(60.0).friction(friction), [0.0, 0.5, 1.5]);
        game.walk([0.0, 1.4]);
        game.run(4.0);
        game.physics.bodies[pushed].translation().z
    };
    let usual = pushed_on(Average, 0.7);
    for rough in [pushed_on(Max, 0.7), pushed_on(ClampedSum, 0.0)] {
        assert!(usual > 4.0 && (rough - usual).abs() < 0.01, "{rough} for {usual}");
    }
}

#[test]
fn it_pushes_a_crate_by_its_contact_skin() {
    let mut game = Game::new(60.0, [0.0; 3]);
    let pushed = game.add(crate_of(20.0).contact_skin(0.1), [0.0, 0.6, 1.5]);
    game.walk([0.0, 1.4]);
    game.run(2.5);
    game.watch(1.0, |game| {
        let back = f64::from(game.physics.bodies[pushed].translation().z) - 0.5;
        let gap = back - game.hero().body().core().max.z;
        assert!((0.1..0.11).contains(&gap) && game.hero().body().velocity().z > 1.2, "{gap}");
    });
}

#[test]
fn a_sensors_exit_names_the_character_that_was_in_it() {
    let (mut game, def) = (Game::new(60.0, [0.0; 3]), CharacterDef::mannequin());
    let sensor = ColliderBuilder::cuboid(1.0, 1.0, 1.0).sensor(true);
    let sensor = game.fix(sensor.active_events(ActiveEvents::COLLISION_EVENTS), [0.0, 1.0, 0.0]);
    let (sender, events) = channel();
    let collector = ChannelEventCollector::new(sender, channel().0, channel().0);
    // A game may take several steps before it reads their events.
    let frame = |game: &mut Game| {
        for _ in 0..10 {
            game.physics.step_with_events(&(), &collector);
            game.link.tick(&mut game.world, &mut game.physics).unwrap();
        }
        let heard = events.try_iter().map(|event| {
            let other =
                if event.collider1() == sensor { event.collider2() } else { event.collider1() };
            (game.link.character_of(other).unwrap(), event.started())
        });
        heard.collect::<Vec<_>>()
    };
    assert_eq!(frame(&mut game), [(game.hero, true)]);
    // Each takes the proxy of the one before: inside the sensor, and at last outside it.
    for x in [0.0; 9].into_iter().chain([9.0]) {
        let gone = game.hero;
        game.world.despawn(gone);
        game.hero = game.world.spawn(&def, [x, 0.0, 0.0]).unwrap();
        let due = [(gone, false), (game.hero, true)];
        assert_eq!(frame(&mut game), due[..if x == 0.0 { 2 } else { 1 }]);
    }
}

#[test]
fn characters_who_come_and_go_do_not_fill_the_scene() {
    let (mut game, def) = (Game::new(60.0, [0.0; 3]), CharacterDef::mannequin());
    let counts = game.watch(6.0, |game| {
        game.world.despawn(game.hero);
        game.hero = game.world.spawn(&def, [0.0; 3]).unwrap();
        (game.physics.bodies.len(), game.physics.colliders.len())
    });
    assert_eq!(counts[180], counts[359]);
}
