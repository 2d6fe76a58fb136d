//! The lines that Bevy is given to draw.

use bevy::color::palettes::css::{AQUA, LIME, RED, YELLOW};
use bevy::gizmos::GizmoPlugin;
use bevy::prelude::*;
use bevy_surefoot::SurefootGizmosPlugin;
use bevy_surefoot::prelude::*;

use crate::{floor, own, plugins, spawn_mannequin, start, steer};

/// The ends of all lines of a colour.
fn points(app: &App, color: Srgba) -> Vec<Vec3> {
    let mut points = Vec::new();
    for (_, gizmo) in app.world().resource::<Assets<GizmoAsset>>().iter() {
        let lines = gizmo.buffer().buffer();
        let ends = lines.list_positions.iter().zip(lines.list_colors);
        points.extend(ends.filter(|(_, own)| **own == color.into()).map(|(point, _)| *point));
    }
    points
}

#[test]
fn the_core_the_pose_box_and_the_contacts_are_drawn() {
    let mut app = plugins(App::new(), AssetPlugin::default());
    app.add_plugins((GizmoPlugin, SurefootGizmosPlugin));
    let mut app = start(app);
    app.world_mut().spawn(floor());
    let wall = LevelGeometry::Cuboid(Cuboid::new(9.0, 9.0, 1.0));
    app.world_mut().spawn((wall, Transform::from_xyz(0.0, 0.0, 2.0)));
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    steer(&mut app, hero, 200, |input| input.velocity = Vec3::Z * 2.0);

    let hero = own(&app, hero);
    for (aabb, color) in [(hero.body().core(), LIME), (hero.pose_box(), YELLOW)] {
        let top = points(&app, color).into_iter().reduce(Vec3::max).unwrap();
        assert!(top.distance(aabb.max.as_vec3().to_array().into()) < 0.01, "{top} for {aabb:?}");
    }
    for (color, normal) in [(AQUA, Vec3::Y), (RED, Vec3::NEG_Z)] {
        let shaft = points(&app, color);
        assert!((shaft[1] - shaft[0]).normalize().distance(normal) < 1e-4, "{shaft:?}");
    }
}
