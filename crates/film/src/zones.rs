//! Paints ladders, water and a game's own zones.

use surefoot::collision::{Solid, Zone, ZoneKind};
use surefoot::glam::DVec3;

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::markers::paint_box_edges;
use crate::scenery::kept_faces;
use crate::shared::colors::{LADDER, TRIGGER, WATER};
use crate::shared::zones;

/// The least brightness of water, so that it shows against the sky.
const MURK: f32 = 0.32;

/// It comes after the level, which water tints, and before the characters, which stay clear.
pub fn paint(zone: &Zone, camera: &Camera, canvas: &mut Canvas) {
    match zone.kind() {
        ZoneKind::Ladder if is_in_foreground(zone, camera) => {}
        ZoneKind::Ladder => {
            for [from, to] in zones::ladder(zone) {
                canvas.line(camera.project(from), camera.project(to), 2.0, LADDER);
            }
        }
        ZoneKind::Water => paint_water(&zone.solid(), camera, canvas),
        _ => paint_box_edges(&zone.solid(), TRIGGER, camera, canvas),
    }
}

/// A ladder hides little, so it is cut away only where it is too far before the cut to be climbed.
fn is_in_foreground(zone: &Zone, camera: &Camera) -> bool {
    let (bounds, axis) = (zone.bounds(), camera.depth_axis);
    let nearer = (camera.cut - bounds.center())[axis] * camera.away - bounds.size()[axis] / 2.0;
    nearer > camera.radius / 4.0 && bounds.center().y > camera.cut.y
}

fn paint_water(water: &Solid, camera: &Camera, canvas: &mut Canvas) {
    let top = water.bounds().max.y;
    let mut surface = Vec::new();
    kept_faces(water, camera, |corners| {
        for pair in corners.windows(2).skip(1) {
            let triangle = [corners[0], pair[0], pair[1]].map(|corner| camera.project(corner));
            // Blue is kept as it is, so a second coat changes nothing.
            canvas.wash(triangle, |color| WATER * color.z.max(MURK));
        }
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let is_on_top = |corner: &DVec3| top - corner.y < 1e-6;
        surface.extend(edges.filter(|(a, b)| is_on_top(a) && is_on_top(b)).map(|(a, b)| [*a, *b]));
    });
    for [from, to] in surface {
        canvas.line(camera.project(from), camera.project(to), 1.5, WATER);
    }
}
