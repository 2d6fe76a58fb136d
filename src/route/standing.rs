//! Finds places in a level for the default character to stand.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::body::{BodySettings, Core};
use crate::collision::level::object::Form;
use crate::collision::{Aabb, Geometry, Level, SKIN, Solid};
use crate::{CharacterDef, World};

/// Columns along each side of the level. A finer grid is tried only if the last found nothing.
const GRIDS: [u32; 3] = [33, 129, 385];
/// A mesh's floors can be too small for any grid, so this many of its largest are tried too.
const LARGEST_FLOORS: usize = 256;
/// Of one column, from the bottom up.
const MAX_FLOORS: usize = 32;
/// The best places of a grid, on which a character is tried.
const MAX_TRIALS: usize = 64;
/// Metres within which a wall or a roof encloses a place.
const SIGHT: f64 = 30.0;
/// Room is measured by so many strides each way, of so many metres.
const STRIDES: u32 = 8;
const STRIDE: f64 = 0.5;
const HEADINGS: [[f64; 2]; 8] =
    [[1., 0.], [1., 1.], [0., 1.], [-1., 1.], [-1., 0.], [-1., -1.], [0., -1.], [1., -1.]];

/// A place for the mannequin on a large floor, indoors and near the middle if there is one, in whole
/// centimetres.
pub fn find_standing_place(level: &Level) -> Option<DVec3> {
    let def = CharacterDef::mannequin();
    let search = Search { level, bounds: level.bounds()?, body: def.body_settings() };
    let mut floors = largest_floors(level);
    GRIDS.into_iter().find_map(|side| {
        let columns = search.grid(side).chain(floors.drain(..));
        let places = columns.flat_map(|column| search.places_in(column));
        let mut rated: Vec<(f64, DVec3)> = places.map(|at| (search.merit(at), at)).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        rated.iter().take(MAX_TRIALS).map(|place| place.1).find(|&at| stays(level, &def, at))
    })
}

/// Places all over a level where the mannequin has the room to stand.
pub fn standing_places(level: &Level) -> Vec<DVec3> {
    let def = CharacterDef::mannequin();
    let Some(bounds) = level.bounds() else { return Vec::new() };
    let search = Search { level, bounds, body: def.body_settings() };
    search.grid(GRIDS[1]).flat_map(|column| search.places_in(column)).collect()
}

/// Their middles, if its only object is a mesh.
fn largest_floors(level: &Level) -> Vec<DVec2> {
    let mut objects = level.objects();
    let (Some((_, object)), None) = (objects.next(), objects.next()) else { return Vec::new() };
    let Form::Mesh(mesh) = &object.form else { return Vec::new() };
    let frame = object.placement().affine();
    let placed = |corners: [DVec3; 3]| corners.map(|corner| frame.transform_point3(corner));
    let from_above = |[a, b, c]: [DVec3; 3]| ((b - a).cross(c - a).y.abs(), (a + b + c).xz() / 3.0);
    let mut floors: Vec<(f64, DVec2)> = mesh.triangles().map(placed).map(from_above).collect();
    floors.sort_by(|a, b| b.0.total_cmp(&a.0));
    floors.iter().take(LARGEST_FLOORS).map(|floor| floor.1).collect()
}

/// Whether a character that is put there is still there, and on its feet, half a second later.
fn stays(level: &Level, def: &CharacterDef, at: DVec3) -> bool {
    let mut world = World::new(level);
    let Ok(id) = world.spawn(def, at) else { return false };
    (0..30).all(|_| world.tick(1.0 / 60.0).is_ok())
        && world[id].body().is_grounded()
        && world[id].position().distance(at) < 0.02
}

struct Search<'a> {
    level: &'a Level,
    bounds: Aabb,
    body: &'a BodySettings,
}

impl Search<'_> {
    fn grid(&self, side: u32) -> impl Iterator<Item = DVec2> {
        let (corner, cell) = (self.bounds.min.xz(), self.bounds.size().xz() / f64::from(side));
        (0..side * side).map(move |index| {
            corner + cell * (DVec2::new((index % side).into(), (index / side).into()) + 0.5)
        })
    }

    /// Where a standing core rests on each walkable floor that a vertical line crosses.
    fn places_in(&self, column: DVec2) -> Vec<DVec3> {
        // Adding zero turns -0 into 0.
        let column = (column * 100.0).round() / 100.0 + 0.0;
        let at = |y: f64| DVec3::new(column.x, y, column.y);
        let (top, bottom) = (at(self.bounds.max.y + 1.0), at(self.bounds.min.y - 1.0));
        let mut heights = Vec::new();
        self.level.solids(&Aabb::new(bottom, top), &mut |solid| {
            let hit = std::slice::from_ref(solid).cast_ray(top, bottom - top);
            let floor = hit.filter(|hit| self.is_walkable(hit.normal));
            heights.extend(floor.map(|hit| top.lerp(bottom, hit.fraction).y));
        });
        heights.sort_by(|a, b| b.total_cmp(a));
        heights.dedup_by(|lower, upper| *upper - *lower < 0.01);
        let rest = |&height: &f64| {
            // On a slope, the core rests on its edge, above the floor under its middle.
            let (start, fall) = (at(height + self.body.stand.width), self.body.stand.width + 0.01);
            let feet = Core::new(self.body.stand.width, 0.01).at(start);
            let hit = self.level.sweep(&feet, DVec3::NEG_Y * fall)?;
            let rest = start.y - fall * hit.fraction;
            let is_free = !self.level.overlaps(&self.body.stand.at(at(rest)));
            is_free.then(|| at(((rest - 2.0 * SKIN) * 100.0).ceil() / 100.0 + 0.0))
        };
        heights.iter().rev().filter_map(rest).take(MAX_FLOORS).collect()
    }

    fn is_walkable(&self, normal: DVec3) -> bool {
        normal.y >= libm::cos(self.body.max_slope)
    }

    /// Room to walk counts most, then being indoors and near the middle.
    fn merit(&self, at: DVec3) -> f64 {
        let eyes = at + DVec3::Y * (0.9 * self.body.stand.height);
        let headings = HEADINGS.map(|[x, z]| DVec3::new(x, 0.0, z).normalize());
        let mean = |of: &dyn Fn(DVec3) -> f64| headings.map(of).iter().sum::<f64>() / 8.0;
        let is_enclosed = |way: DVec3| f64::from(self.level.cast_ray(eyes, way * SIGHT).is_some());
        let room = mean(&|heading| self.room(at, heading));
        let indoors = (is_enclosed(DVec3::Y) + mean(&is_enclosed)) / 2.0;
        let off_centre =
            (at - self.bounds.center()).xz().length() / self.bounds.size().xz().length();
        // A mesh is hollow, so a character also fits inside a wall. There it sees faces from behind.
        let backs =
            [DVec3::Y, DVec3::NEG_Y].map(|way| f64::from(self.sees_back(eyes, way * SIGHT)));
        room + 0.4 * indoors - 0.5 * off_centre - backs.iter().sum::<f64>()
    }

    /// The share of [`STRIDES`] that is clear and has a floor. Slopes count for less.
    fn room(&self, from: DVec3, heading: DVec3) -> f64 {
        let (knee, mut at, mut room) = (DVec3::Y * STRIDE, from, 0.0);
        for _ in 0..STRIDES {
            let ahead = at + knee + heading * STRIDE;
            let is_clear = [knee, DVec3::Y * self.body.stand.height]
                .iter()
                .all(|&height| self.level.cast_ray(at + height, heading * STRIDE).is_none());
            let floor = self.level.cast_ray(ahead, -2.0 * knee);
            let Some(floor) = floor.filter(|hit| is_clear && self.is_walkable(hit.normal)) else {
                break;
            };
            at = ahead - 2.0 * knee * floor.fraction;
            room += floor.normal.y;
        }
        room / f64::from(STRIDES)
    }

    /// Whether the first thing along a ray is a triangle that faces away.
    fn sees_back(&self, origin: DVec3, motion: DVec3) -> bool {
        let Some(first) = self.level.cast_ray(origin, motion) else { return false };
        let point = origin + motion * first.fraction;
        let (mut has_front, mut has_back) = (false, false);
        self.level.solids(&Aabb::new(point, point).grown(1e-3), &mut |solid: &Solid| {
            let hit = std::slice::from_ref(solid).cast_ray(origin, motion);
            if hit.is_some_and(|hit| hit.fraction - first.fraction < 1e-6) {
                solid.faces(|corners| match *corners {
                    [a, b, c] if (b - a).cross(c - a).dot(motion) > 0.0 => has_back = true,
                    _ => has_front = true,
                });
            }
        });
        has_back && !has_front
    }
}
