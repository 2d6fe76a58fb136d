//! A restore, and what it does to entities.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::{Respawned, SavedSimulation};

use super::{app_in, floor, frames, own, simulation, spawn_mannequin, steer};

#[derive(Resource, Default)]
struct Returns(Vec<Respawned>);

/// A hero in mid-stride.
fn scene() -> (App, Entity) {
    let mut app = app_in("assets");
    app.init_resource::<Returns>()
        .add_observer(|back: On<Respawned>, mut returns: ResMut<Returns>| returns.0.push(*back));
    app.world_mut().spawn(floor());
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    steer(&mut app, hero, 20, |input| input.velocity = Vec3::Z);
    (app, hero)
}

fn save(app: &mut App) -> SavedSimulation {
    SavedSimulation::new(app.world_mut()).unwrap()
}

fn next_hashes(app: &mut App) -> Vec<u64> {
    let next = |_| {
        app.update();
        simulation(app).state_hash()
    };
    (0..20).map(next).collect()
}

fn returns(app: &App) -> &[Respawned] {
    &app.world().resource::<Returns>().0
}

#[test]
fn what_was_spawned_since_goes() {
    let (mut app, hero) = scene();
    let sign = app.world_mut().spawn(LevelSurface::default()).id();
    let saved = save(&mut app);
    let wall = app.world_mut().spawn((floor(), Mover::default(), Disabled)).id();
    let first = next_hashes(&mut app);
    let guest = spawn_mannequin(&mut app, Vec3::X * 2.0);
    let pool = app.world_mut().spawn(LevelZone::water(Cuboid::default())).id();
    app.world_mut().entity_mut(sign).insert((floor(), Mover::default()));
    steer(&mut app, hero, 10, |input| input.velocity = Vec3::X);

    saved.restore(app.world_mut());
    assert!([wall, guest, pool].iter().all(|&entity| app.world().get_entity(entity).is_err()));
    let sign = app.world().entity(sign);
    assert!(!sign.contains::<LevelGeometry>() && !sign.contains::<Mover>());
    assert!(sign.contains::<LevelSurface>());
    assert_eq!(app.world().get::<CharacterInput>(hero).unwrap().velocity, Vec3::Z);
    assert_eq!(next_hashes(&mut app), first);
    assert!(returns(&app).is_empty());
}

#[test]
fn what_was_despawned_since_comes_back_once() {
    let (mut app, hero) = scene();
    let ladder = (LevelZone::ladder(Cuboid::default()), Transform::from_xyz(1.0, 0.0, 0.0));
    let deck = (Transform::from_xyz(0.0, 1.0, 0.0), children![ladder]);
    let hull = (LevelGeometry::Cuboid(Cuboid::default()), Transform::from_xyz(5.0, 1.0, 0.0));
    let mover = Mover::moving(Vec3::X, Vec3::ZERO);
    let ship = app.world_mut().spawn((hull, mover, children![deck])).id();
    steer(&mut app, hero, 5, |input| input.play("Punch"));
    let (saved, position) = (save(&mut app), own(&app, hero).position());
    let first = next_hashes(&mut app);
    app.world_mut().despawn(hero);
    app.world_mut().despawn(ship);
    frames(&mut app, 5);

    for _ in 0..2 {
        saved.restore(app.world_mut());
        let [new_hero, new_ship, new_ladder] = returns(&app) else { panic!("not three") };
        assert_eq!((new_hero.was, new_ship.was), (hero, ship));
        assert_eq!(own(&app, new_hero.entity).position(), position);
        assert_eq!(app.world().get(new_ladder.entity), Some(&ChildOf(new_ship.entity)));
        assert_eq!(next_hashes(&mut app), first);
    }
}

#[test]
fn what_waited_for_the_next_tick_waits_again() {
    let (mut app, hero) = scene();
    steer(&mut app, hero, 0, CharacterInput::jump);
    app.world_mut().get_mut::<Transform>(hero).unwrap().translation.x = -2.0;
    let guest = spawn_mannequin(&mut app, Vec3::X * 2.0);
    let saved = save(&mut app);
    let first = next_hashes(&mut app);

    saved.restore(app.world_mut());
    assert!(simulation(&app).character(guest).is_none());
    assert_eq!(next_hashes(&mut app), first);
    assert!(own(&app, hero).position().y > 0.2 && own(&app, hero).position().x < -1.9);
}

#[test]
fn held_input_does_not_undo_an_order_that_came_after_it() {
    let (mut app, hero) = scene();
    let mut world = app.world_mut().resource_mut::<Simulation>();
    world.character_mut(hero).unwrap().set_wished_velocity([-1.0, 0.0]).unwrap();
    let saved = save(&mut app);
    let first = next_hashes(&mut app);
    steer(&mut app, hero, 0, CharacterInput::jump);

    saved.restore(app.world_mut());
    assert_eq!(next_hashes(&mut app), first);
}

#[test]
fn it_undoes_disabling_and_enabling() {
    let (mut app, hero) = scene();
    let guest = spawn_mannequin(&mut app, Vec3::X * 2.0);
    steer(&mut app, guest, 5, |input| input.play("Punch"));
    app.world_mut().entity_mut(guest).insert(Disabled);
    app.update();
    let saved = save(&mut app);
    let play = |app: &mut App| {
        let before = next_hashes(app);
        app.world_mut().entity_mut(guest).remove::<Disabled>();
        app.world_mut().entity_mut(hero).insert(Disabled);
        (before, next_hashes(app))
    };
    let first = play(&mut app);

    saved.restore(app.world_mut());
    assert_eq!(play(&mut app), first);
}

#[test]
fn ids_follow_the_order_of_spawns_whatever_else_entities_have() {
    let (mut app, _) = scene();
    let guests = [2.0, 4.0, 6.0].map(|x| spawn_mannequin(&mut app, Vec3::X * x));
    app.world_mut().entity_mut(guests[0]).insert(Name::new("first"));
    app.update();
    assert!(guests.map(|guest| simulation(&app).character_id(guest).unwrap()).is_sorted());
}

#[test]
fn an_app_without_the_plugin_has_nothing_to_save() {
    assert!(SavedSimulation::new(&mut World::new()).is_none());
}
