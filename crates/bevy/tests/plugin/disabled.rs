//! Bevy's `Disabled`.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_surefoot::CharacterAsset;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::collision::{Blocks, Path, Repeat};
use bevy_surefoot::surefoot::{CharacterDef, EventKind};

use super::{Heard, app_in, floor, frames, own, simulation, spawn_mannequin, steer};

fn set_disabled(app: &mut App, entity: Entity, is_disabled: bool) {
    let mut entity = app.world_mut().entity_mut(entity);
    if is_disabled {
        entity.insert(Disabled);
    } else {
        entity.remove::<Disabled>();
    }
}

#[test]
fn a_disabled_character_is_out_of_the_world_and_then_goes_on_as_it_was() {
    let mut app = app_in("assets");
    app.world_mut().spawn(floor());
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    steer(&mut app, hero, 30, |input| input.velocity = Vec3::Z);
    steer(&mut app, hero, 5, |input| input.play("Punch"));
    let (before, heard) = (own(&app, hero).position(), app.world().resource::<Heard>().0.len());
    set_disabled(&mut app, hero, true);
    frames(&mut app, 200);
    assert_eq!(simulation(&app).characters().len(), 0);
    assert_eq!(app.world().resource::<Heard>().0.len(), heard);

    set_disabled(&mut app, hero, false);
    app.update();
    assert!(own(&app, hero).position().distance(before) < 0.02);
    frames(&mut app, 200);
    let later = &app.world().resource::<Heard>().0[heard..];
    assert_eq!(later.iter().filter(|event| event.kind() == EventKind::ClipFinished).count(), 1);
}

#[test]
fn what_changes_while_it_is_disabled_holds_afterwards() {
    let mut app = app_in("assets");
    let ground = app.world_mut().spawn(floor()).id();
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    steer(&mut app, hero, 5, |input| input.play("Punch"));
    [ground, hero].into_iter().for_each(|entity| set_disabled(&mut app, entity, true));
    frames(&mut app, 3);
    let world = app.world_mut();
    let other = world.add_asset::<CharacterAsset>(CharacterAsset::from(CharacterDef::mannequin()));
    world.entity_mut(hero).insert((Character(other), Transform::from_xyz(0.0, 2.0, 0.0)));
    world.get_mut::<Transform>(ground).unwrap().translation.y = 1.5;
    frames(&mut app, 3);
    [ground, hero].into_iter().for_each(|entity| set_disabled(&mut app, entity, false));
    frames(&mut app, 200);
    assert!((own(&app, hero).position().y - 2.0).abs() < 0.01);
    let heard = &app.world().resource::<Heard>().0;
    assert!(heard.iter().all(|event| event.kind() != EventKind::ClipFinished));
}

#[test]
fn a_disabled_wall_is_not_solid() {
    let mut blocks = Blocks::new(0.25).unwrap();
    blocks.fill([-2.0, 0.0, 1.0], [2.0, 3.0, 1.5]).unwrap();
    for wall in [LevelGeometry::Cuboid(Cuboid::new(4.0, 6.0, 0.5)), LevelGeometry::Blocks(blocks)] {
        let mut app = app_in("assets");
        app.world_mut().spawn(floor());
        let wall = app.world_mut().spawn((wall, Transform::from_xyz(0.0, 0.0, 1.25))).id();
        let hero = spawn_mannequin(&mut app, Vec3::ZERO);
        steer(&mut app, hero, 64, |input| input.velocity = Vec3::Z * 3.0);
        assert!(own(&app, hero).position().z < 1.0);
        set_disabled(&mut app, wall, true);
        frames(&mut app, 64);
        assert!(own(&app, hero).position().z > 2.5);
        set_disabled(&mut app, wall, false);
        steer(&mut app, hero, 128, |input| input.velocity = Vec3::Z * -3.0);
        assert!(own(&app, hero).position().z > 1.5);
    }
}

#[test]
fn a_disabled_mover_waits_with_its_ladder() {
    let mut app = app_in("assets");
    let path = Path::new(Repeat::Once).key(0.0, [0.0; 3], [0.0; 3]);
    let mover = Mover::following(path.key(9.0, [9.0, 0.0, 0.0], [0.0; 3]));
    let ladder = children![LevelZone::ladder(Cuboid::default())];
    let ship = app.world_mut().spawn((floor(), mover, ladder)).id();
    frames(&mut app, 64);
    set_disabled(&mut app, ship, true);
    frames(&mut app, 64);
    assert_eq!(simulation(&app).movers().len() + simulation(&app).level().all_zones().len(), 0);
    set_disabled(&mut app, ship, false);
    frames(&mut app, 64);
    let (_, mover) = simulation(&app).movers().next().unwrap();
    assert!((mover.placement().translation.x - 2.0).abs() < 1e-6 && mover.zones().count() == 1);
}
