//! Lines that show what each character collides with.

use bevy::color::palettes::css::{AQUA, FUCHSIA, LIME, RED, YELLOW};
use bevy::prelude::*;
use surefoot::collision::{Aabb, Owner};
use surefoot::glam::DVec3;

use crate::Simulation;
use crate::convert::{narrow, wide};
use crate::ride::Ride;
use crate::tick::pace::Pace;

/// In metres.
const NORMAL_LENGTH: f64 = 0.4;

/// Draws each character's core in green and its pose box in yellow, and the normals of its ground in
/// cyan, its wall in red and its ceiling in magenta.
#[derive(Clone, Debug, Default)]
pub struct SurefootGizmosPlugin;

/// The group of those lines in Bevy's `GizmoConfigStore`, to hide or style them by.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug, Default)]
#[reflect(no_auto_register)]
pub struct SurefootGizmos;

impl Plugin for SurefootGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<SurefootGizmos>().add_systems(PostUpdate, draw);
    }
}

fn draw(
    mut gizmos: Gizmos<SurefootGizmos>,
    simulation: Res<Simulation>,
    rides: Query<&Ride>,
    pace: Pace,
) {
    for (id, character) in simulation.characters() {
        // The model is drawn between two ticks, and the lines stay with it.
        let drawn = character.interpolated_transform(pace.alpha());
        let ride =
            simulation.entity(Owner::Character(id)).and_then(|entity| rides.get(entity).ok());
        let offset = ride.map_or(DVec3::ZERO, |ride| wide(ride.offset));
        let lag = drawn.translation + offset - character.position();
        let centre = |aabb: Aabb| aabb.min.midpoint(aabb.max) + lag;
        let body = character.body();
        let core = body.core();
        for (aabb, color) in [(character.pose_box(), YELLOW), (core, LIME)] {
            let place = Transform::from_translation(narrow(centre(aabb)));
            gizmos.cube(place.with_scale(narrow(aabb.max - aabb.min)), color);
        }
        let contacts = [(body.ground(), AQUA), (body.wall(), RED), (body.ceiling(), FUCHSIA)];
        for (contact, color) in contacts {
            let Some(contact) = contact else { continue };
            let start = centre(core) + to_surface(core, -contact.normal);
            gizmos.arrow(narrow(start), narrow(start + contact.normal * NORMAL_LENGTH), color);
        }
    }
}

/// From a box's centre to its surface, along a direction.
fn to_surface(aabb: Aabb, direction: DVec3) -> DVec3 {
    let half = (aabb.max - aabb.min) / 2.0;
    direction * (half / direction.abs()).min_element()
}
