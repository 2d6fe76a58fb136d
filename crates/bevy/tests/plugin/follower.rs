//! A character that finds its own way.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{Event, Stance};

use super::{Heard, app_in, floor, frames, simulation, spawn_mannequin};

#[test]
fn it_ducks_through_a_tunnel_says_that_it_has_arrived_and_stops_when_removed() {
    let mut app = app_in("assets");
    app.world_mut().spawn(floor());
    let roof = LevelGeometry::Cuboid(Cuboid::new(30.0, 2.0, 2.0));
    app.world_mut().spawn((roof, Transform::from_xyz(0.0, 2.25, 3.0)));
    let guard = spawn_mannequin(&mut app, Vec3::ZERO);
    let place = |app: &App| simulation(app).character(guard).unwrap().position();
    app.world_mut().entity_mut(guard).insert(Follower::to(Vec3::new(1.0, 0.0, 6.0)));
    frames(&mut app, 500);
    let heard = &app.world().resource::<Heard>().0;
    assert_eq!(heard.iter().filter(|&&event| event == Event::Arrived).count(), 1);
    assert!(heard.iter().any(|event| event.stance() == Some(Stance::Crouch)));
    assert!(place(&app).distance([1.0, 0.0, 6.0].into()) < 0.05);

    app.world_mut().get_mut::<Follower>(guard).unwrap().set_goal(Vec3::new(9.0, 0.0, 6.0));
    frames(&mut app, 80);
    app.world_mut().entity_mut(guard).remove::<Follower>();
    frames(&mut app, 300);
    assert!((2.0..3.0).contains(&place(&app).x), "{}", place(&app));
}
