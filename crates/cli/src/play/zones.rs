//! Ladders, water and a game's own zones, in the window.

use macroquad::prelude::{self as mq, draw_affine_parallelogram, draw_line_3d};
use surefoot::World;
use surefoot::collision::{Aabb, Solid, Zone, ZoneKind};
use surefoot::glam::{DAffine3, DQuat, DVec3};
use surefoot_film::shared::colors::{TRIGGER, WATER};
use surefoot_film::shared::zones;

use super::triangles::{narrow, paint};

/// Of a ladder's rung spacing.
const ROD_RADIUS: f64 = 0.08;
/// A swimmer shows through it.
const WATER_OPACITY: f32 = 0.4;

/// Each zone, and the transform to where it is drawn between two ticks.
pub fn all(world: &World, alpha: f64) -> impl Iterator<Item = (Zone, DAffine3)> {
    let carried = world.movers().flat_map(move |(_, mover)| {
        let drawn = mover.interpolated_placement(alpha).affine();
        let back = drawn * mover.placement().affine().inverse();
        mover.zones().map(move |zone| (zone, back))
    });
    world.level().all_zones().map(|(_, zone)| (*zone, DAffine3::IDENTITY)).chain(carried)
}

/// The rails and rungs of a ladder.
pub fn rods(zone: &Zone) -> impl Iterator<Item = Solid> {
    let radius = ROD_RADIUS * zone.rung_spacing();
    zones::ladder(zone).map(move |[from, to]| {
        let rod = Aabb::new([-radius, 0.0, -radius], [radius, from.distance(to), radius]);
        let turn = DQuat::from_rotation_arc(DVec3::Y, (to - from).normalize_or(DVec3::Y));
        Solid::cuboid(rod).transformed(&DAffine3::from_rotation_translation(turn, from))
    })
}

/// Outlines all but ladders, and tints the surface of water. It comes after all that is opaque.
pub fn draw_clear(world: &World, alpha: f64, origin: DVec3) {
    for (zone, back) in all(world, alpha).filter(|(zone, _)| zone.kind() != ZoneKind::Ladder) {
        let (solid, is_water) = (zone.solid().transformed(&back), zone.kind() == ZoneKind::Water);
        let color = paint(if is_water { WATER } else { TRIGGER });
        let (top, place) = (solid.bounds().max.y, |corner: DVec3| narrow(corner - origin));
        solid.faces(|corners| {
            corners.windows(2).for_each(|pair| draw_line_3d(place(pair[0]), place(pair[1]), color));
            if let &[a, b, _, d] = corners
                && is_water
                && corners.iter().all(|corner| top - corner.y < 1e-6)
            {
                let tint = mq::Color { a: WATER_OPACITY, ..color };
                draw_affine_parallelogram(place(a), narrow(b - a), narrow(d - a), None, tint);
            }
        });
    }
}
