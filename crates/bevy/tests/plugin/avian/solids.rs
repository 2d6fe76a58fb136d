//! Which colliders are solid, and how.

use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_surefoot::ProxyOf;

use super::{Game, add, floor};
use crate::{frames, own, spawn_mannequin};

fn gate() -> impl Bundle {
    (Collider::cuboid(6.0, 4.0, 0.2), Transform::from_xyz(0.0, 2.0, 2.0))
}

fn passes(scene: impl FnOnce(&mut World)) -> bool {
    let mut game = Game::new(Vec3::ZERO, |world| {
        floor(world);
        scene(world);
    });
    game.input().velocity = Vec3::Z * 4.0;
    frames(&mut game.app, 64);
    game.position().z > 3.0
}

#[test]
fn a_collider_with_no_body_is_no_wall() {
    assert!(!passes(|world| _ = world.spawn((RigidBody::Static, gate()))));
    assert!(passes(|world| _ = world.spawn(gate())));
}

#[test]
fn a_collider_on_a_disabled_body_is_no_wall() {
    for body in [RigidBody::Static, RigidBody::Kinematic, RigidBody::Dynamic] {
        assert!(passes(|world| _ = world.spawn((body, gate())).insert(RigidBodyDisabled)));
        assert!(passes(|world| {
            world.spawn((body, Transform::default(), children![gate()])).insert(Disabled);
        }));
    }
}

#[test]
fn a_hurtbox_on_a_bone_leaves_its_owner_alone() {
    for body in [None, Some(RigidBody::Kinematic), Some(RigidBody::Static)] {
        let mut pushed = None;
        let mut game = Game::new(Vec3::ZERO, |world| {
            floor(world);
            let heavy = ColliderDensity(20.0);
            pushed = Some(add(world, RigidBody::Dynamic, [1.0; 3], [0.0, 0.5, 1.5], heavy));
        });
        let world = game.app.world_mut();
        let bone = world.spawn((Transform::from_xyz(0.05, 1.4, 0.0), ChildOf(game.hero))).id();
        let mut hurtbox = world.spawn((Collider::sphere(0.2), Transform::default(), ChildOf(bone)));
        if let Some(body) = body {
            hurtbox.insert(body);
        }
        frames(&mut game.app, 128);
        assert!(game.position().length() < 0.01, "{body:?}: {}", game.position());

        game.input().velocity = Vec3::Z * 1.4;
        frames(&mut game.app, 192);
        let (at, pushed) = (game.position(), game.place_of(pushed.unwrap()).translation);
        assert!(at.x.abs() < 0.05 && at.z > 3.5 && pushed.z > 4.0, "{body:?}: {at} {pushed}");
    }
}

#[test]
fn a_floors_friction_does_not_hold_it_back() {
    let pushed_on = |friction: Friction| {
        let mut pushed = None;
        let mut game = Game::new(Vec3::ZERO, |world| {
            add(world, RigidBody::Static, [100.0, 1.0, 100.0], [0.0, -0.5, 0.0], friction);
            let heavy = (ColliderDensity(60.0), Friction::new(0.7));
            pushed = Some(add(world, RigidBody::Dynamic, [1.0; 3], [0.0, 0.5, 1.5], heavy));
        });
        game.input().velocity = Vec3::Z * 1.4;
        game.run(4.0);
        game.place_of(pushed.unwrap()).translation.z
    };
    let usual = pushed_on(Friction::new(0.7));
    let rough = pushed_on(Friction::new(0.7).with_combine_rule(CoefficientCombine::Max));
    assert!(usual > 4.0 && (rough - usual).abs() < 0.01, "{rough} for {usual}");
}

#[test]
fn it_keeps_outside_a_collision_margin() {
    let corners = [[-9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, -9.0]].map(Vec3::from);
    let shapes = [
        (Collider::cuboid(9.0, 1.0, 9.0), -0.5),
        (Collider::cylinder(5.0, 1.0), -0.5),
        (Collider::trimesh(corners.into(), vec![[0, 1, 2]]), 0.0),
    ];
    for (shape, y) in shapes {
        for is_child in [false, true] {
            let mut game = Game::new(Vec3::Y * 0.5, |world| {
                let part = (shape.clone(), Transform::from_xyz(0.0, y, 0.0));
                let body = (RigidBody::Static, CollisionMargin(0.2));
                if is_child {
                    world.spawn((body, Transform::default(), children![part]));
                } else {
                    world.spawn((body, part));
                }
            });
            let height = game.run(1.0).y;
            assert!((0.2..0.202).contains(&height), "{height} on {shape:?}");
        }
    }
}

#[test]
fn one_who_runs_into_another_on_a_raft_does_not_shove_it() {
    let mut game = Game::new(Vec3::ZERO, |world| {
        let afloat = (ColliderDensity(500.0), LockedAxes::ALL_LOCKED);
        add(world, RigidBody::Dynamic, [9.0, 1.0, 9.0], [0.0, -0.5, 0.0], afloat);
    });
    let other = spawn_mannequin(&mut game.app, Vec3::Z * 1.5);
    game.run(0.2);
    game.input().velocity = Vec3::Z * 4.0;
    game.run(1.0);
    assert!((own(&game.app, other).position().z - 1.5).abs() < 0.01);
}

#[test]
fn a_disabled_character_has_no_proxy() {
    let mut game = Game::new(Vec3::ZERO, floor);
    let proxies = |game: &mut Game| {
        frames(&mut game.app, 3);
        let world = game.app.world_mut();
        world.query::<&ProxyOf>().iter(world).count()
    };
    assert_eq!(proxies(&mut game), 1);
    game.app.world_mut().entity_mut(game.hero).insert(Disabled);
    assert_eq!(proxies(&mut game), 0);
    game.app.world_mut().entity_mut(game.hero).remove::<Disabled>();
    assert_eq!(proxies(&mut game), 1);
}
