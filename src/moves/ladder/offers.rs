//! The climbs that a route finder should try, from a place near a ladder.

use super::super::measures::{flat, scale_of};
use super::rungs::STAND_OFF;
use crate::body::{Attempt, Offers};
use crate::collision::{Aabb, Zone, ZoneKind};
use crate::glam::{DVec3, Vec3Swizzles};

/// Metres from a ladder within which it is walked to, and above the feet within which it is jumped for.
const NEAR: f64 = 1.0;
const OVERHEAD: f64 = 2.6;
/// Metres up and down in which floors beside it are looked for, and the most of those.
const FURTHEST: f64 = 60.0;
const MAX_LANDINGS: usize = 8;

/// `speed` is a climber's, in m/s.
pub fn climbs(offers: &mut Offers, speed: f64) {
    let (feet, scale) = (offers.position(), scale_of(offers.settings()));
    let near = Aabb::around(feet, DVec3::splat(NEAR * scale));
    let region = Aabb::new(near.min, near.max.with_y(feet.y + OVERHEAD * scale));
    offers.geometry().zones(&region, &mut |zone| {
        if zone.kind() == ZoneKind::Ladder && zone.overlaps(&region) {
            offer_piece(offers, zone, speed * scale.sqrt());
        }
    });
}

fn offer_piece(offers: &mut Offers, zone: &Zone, speed: f64) {
    let (feet, scale) = (offers.position(), scale_of(offers.settings()));
    let Some(forward) = zone.direction().xz().try_normalize().map(flat) else { return };
    let (up, bounds) = (zone.up(), zone.bounds());
    let left = DVec3::Y.cross(forward);
    let middle = bounds.center() + up * ((feet.y - bounds.center().y) / up.y);
    let room = (zone.reach(left) - STAND_OFF * scale).max(0.0);
    let rungs = middle + left * (feet - middle).dot(left).clamp(-room, room);
    let perch = rungs - forward * (STAND_OFF * scale);
    let is_in_front = (rungs - feet).dot(forward) > 0.0;

    for way in [1.0, -1.0] {
        let goes_up = way > 0.0;
        let has_rungs =
            if goes_up { is_in_front && bounds.max.y > feet.y } else { bounds.min.y < feet.y };
        if !has_rungs {
            continue;
        }
        let start = Attempt::toward(if is_in_front { rungs } else { perch });
        let is_out_of_reach = bounds.min.y > feet.y + offers.settings().stand.height;
        let start = if is_out_of_reach { start.jumping() } else { start };
        let climb = start.wishing((forward + DVec3::Y) * (way * speed));
        offers.attempt(climb);
        for side in [left, -left] {
            let beside = perch + side * (zone.reach(left) + 0.5 * scale);
            for level in landings(offers, beside, way) {
                offers.attempt(climb.turning_off(level, side.xz() * speed));
            }
        }
    }
}

/// The heights of the floors that are over a point, or under it if `way` is -1.
fn landings(offers: &Offers, point: DVec3, way: f64) -> Vec<f64> {
    let scale = scale_of(offers.settings());
    let half = flat([0.1 * scale; 2].into());
    let (from, to) = (point + DVec3::Y * (way * scale), point + DVec3::Y * (way * FURTHEST));
    let column = Aabb::new(from.min(to) - half, from.max(to) + half);
    let mut levels = Vec::new();
    offers.geometry().solids(&column, &mut |solid| {
        let top = solid.bounds().max.y;
        if solid.bounds().overlaps(&column) && (column.min.y..column.max.y).contains(&top) {
            levels.push(top);
        }
    });
    levels.sort_by(|a, b| (a * way).total_cmp(&(b * way)));
    levels.dedup_by(|a, b| (*a - *b).abs() < 0.01);
    let has_room = |level: &f64| {
        let above = Aabb::around(point.with_y(level + 0.3 * scale), half.with_y(0.2 * scale));
        !offers.geometry().overlaps(&above)
    };
    levels.into_iter().filter(has_room).take(MAX_LANDINGS).collect()
}
