//! Meshes whose vertices the renderer takes away.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::{app_in, simulation, spawn_mannequin};

fn render_only_cube(length: f32) -> Mesh {
    let mut mesh = Mesh::from(Cuboid::from_length(length));
    mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
    mesh
}

/// A frame with so many ticks, and then what Bevy's renderer does to such a mesh.
fn rendered_frame(app: &mut App, ticks: u32) {
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(crate::TICK * ticks));
    app.update();
    let mut meshes = app.world_mut().resource_mut::<Assets<Mesh>>();
    for id in meshes.ids().collect::<Vec<_>>() {
        _ = meshes.get_mut_untracked(id).unwrap().take_gpu_data();
    }
}

fn top(app: &App) -> Option<f64> {
    simulation(app).level().bounds().map(|bounds| bounds.max.y)
}

#[test]
fn a_render_only_mesh_is_solid_whether_or_not_its_frame_has_a_tick() {
    for ticks in [1, 0] {
        let mut app = app_in("assets");
        let mesh = app.world_mut().add_asset::<Mesh>(render_only_cube(2.0));
        let cube = app.world_mut().spawn(LevelGeometry::Mesh(mesh.clone())).id();
        let run = |app: &mut App| [ticks, 1, 1].map(|ticks| rendered_frame(app, ticks));
        run(&mut app);
        assert_eq!(top(&app), Some(1.0), "{ticks} ticks");

        app.world_mut().get_mut::<Transform>(cube).unwrap().translation.y = 3.0;
        run(&mut app);
        assert_eq!(top(&app), Some(4.0), "moved");

        let mut meshes = app.world_mut().resource_mut::<Assets<Mesh>>();
        meshes.insert(&mesh, render_only_cube(4.0)).unwrap();
        run(&mut app);
        assert_eq!(top(&app), Some(5.0), "replaced");

        app.world_mut().spawn((LevelGeometry::Mesh(mesh), Transform::from_xyz(0.0, 10.0, 0.0)));
        run(&mut app);
        assert_eq!(top(&app), Some(12.0), "used again");
    }
}

#[test]
fn a_mesh_that_was_taken_before_it_was_used_keeps_nobody_waiting() {
    let mut app = app_in("assets");
    let mesh = app.world_mut().add_asset::<Mesh>(render_only_cube(2.0));
    rendered_frame(&mut app, 1);
    app.world_mut().spawn(LevelGeometry::Mesh(mesh));
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    rendered_frame(&mut app, 1);
    assert!(top(&app).is_none() && simulation(&app).character(hero).is_some());
}
