//! A closed room with every kind of geometry in it.

use surefoot::collision::{Aabb, Solid};
use surefoot::glam::DVec3;

use super::dice::{Dice, list};

/// Metres from the middle of the room to a wall, up to its roof, and down to its lowest floor.
pub const HALF: f64 = 6.0;
pub const ROOF: f64 = 9.0;
pub const DEPTH: f64 = 1.5;

/// One table of `[level]`.
#[derive(Clone)]
pub struct Piece {
    pub key: &'static str,
    pub table: String,
}

pub fn piece(key: &'static str, table: String) -> Piece {
    Piece { key, table }
}

pub fn inside(dice: &mut Dice) -> DVec3 {
    dice.between([1.0 - HALF, 0.0, 1.0 - HALF], [HALF - 1.0, 3.0, HALF - 1.0])
}

/// Its floor, walls and roof. Those that are triangles have no thickness.
pub fn shell(dice: &mut Dice) -> Vec<Piece> {
    let (outer, room) = (HALF + 2.0, Aabb::new([-HALF, -99.0, -HALF], [HALF, ROOF, HALF]));
    let (tile, rough) = (dice.pick(&[0.5, 1.0, 2.0]), dice.pick(&[0.0, 0.3, DEPTH]));
    let side = (2.0 * outer / tile) as usize + 1;
    let heights: Vec<Vec<f64>> =
        (0..side).map(|_| (0..side).map(|_| dice.number(-rough..0.0)).collect()).collect();
    let floor = match dice.count(0..3) {
        0 => piece("blocks", dice.corners([-outer, -1.0, -outer], [outer, 0.0, outer])),
        1 => {
            let rows = list(heights.iter().map(|row| list(row.iter().map(|&y| dice.scaled(y)))));
            let (origin, tile) = (dice.point([-outer, 0.0, -outer]), dice.scaled(tile));
            piece("terrain", format!("origin = {origin}, tile = {tile}, heights = {rows}"))
        }
        _ => {
            let at = |x: usize, z: usize| {
                DVec3::new(x as f64 * 2.0 - outer, heights[z][x], z as f64 * 2.0 - outer)
            };
            let square = |(x, z): (usize, usize)| {
                [(0, 0), (0, 1), (1, 0), (1, 1), (1, 0), (0, 1)].map(|(u, v)| at(x + u, z + v))
            };
            let corners: Vec<DVec3> =
                (0..64).map(|index| (index % 8, index / 8)).flat_map(square).collect();
            piece("mesh", dice.mesh(&corners))
        }
    };
    if dice.one_in(2) {
        let mut corners = Vec::new();
        Solid::cuboid(room)
            .faces(|face| corners.extend([0, 1, 2, 0, 2, 3].map(|index| face[index])));
        return vec![floor, piece("mesh", dice.mesh(&corners))];
    }
    let wall = |(axis, is_far): (usize, bool)| {
        let Aabb { mut min, mut max } =
            Aabb::new([-outer, -3.0, -outer], [outer, ROOF + 2.0, outer]);
        if is_far {
            min[axis] = room.max[axis]
        } else {
            max[axis] = room.min[axis]
        }
        piece("blocks", dice.corners(min, max))
    };
    let walls = [(0, false), (0, true), (1, true), (2, false), (2, true)].map(wall);
    std::iter::once(floor).chain(walls).collect()
}

/// Adds one thing to meet, which may be several pieces.
pub fn add_obstacle(dice: &mut Dice, pieces: &mut Vec<Piece>) {
    let (at, size) = (inside(dice), dice.between([0.2; 3], [3.0, 2.0, 3.0]));
    let ground = at.with_y(0.0);
    match dice.count(0..8) {
        0 => pieces.push(piece("blocks", dice.corners(ground, ground + size))),
        // A low roof.
        1 => {
            let roof = ground.with_y(dice.number(1.0..2.6));
            pieces.push(piece("blocks", dice.corners(roof, roof + size)));
        }
        // Stairs.
        2 => {
            let step = dice.between([0.0, 0.1, 0.12], [0.0, 0.35, 0.5]);
            for from in (0..6).map(|index| ground + step * f64::from(index)) {
                pieces.push(piece("mesh", dice.corners(from, from + step.with_x(size.x))));
            }
        }
        // A ramp, or a box at any angle.
        3 | 4 => {
            let (corners, turn) = (dice.corners(-size / 2.0, size / 2.0), dice.turn(60.0));
            let at = dice.point(at * DVec3::new(1.0, 0.5, 1.0));
            pieces.push(piece("mesh", format!("{corners}, at = {at}, rotation = {turn}")));
        }
        5 => pieces.push(piece("mesh", format!("{}, at = {}", soup(dice), dice.point(at)))),
        6 => {
            let [from, to] = [at, inside(dice)].map(|end| end.with_y(dice.number(2.0..2.9)));
            let [from, to] = [from, to + DVec3::X].map(|end| dice.point(end));
            pieces.push(piece("bar", format!("from = {from}, to = {to}")));
        }
        _ => {
            let shape = if dice.one_in(2) {
                format!("radius = {}", dice.scaled(size.x))
            } else {
                format!("{}, rotation = {}", dice.corners(DVec3::ZERO, size), dice.turn(90.0))
            };
            pieces.push(piece("trigger", format!("{shape}, at = {}", dice.point(at))));
        }
    }
}

/// Loose triangles around the origin.
fn soup(dice: &mut Dice) -> String {
    let triangle = |_| {
        let (center, size) = (dice.around(1.0), dice.pick(&[0.2, 1.0, 2.0]));
        [(); 3].map(|()| center + dice.around(size))
    };
    let corners: Vec<DVec3> = (0..6).flat_map(triangle).collect();
    dice.mesh(&corners)
}

/// It starts under the floor and tumbles up through the room, or else turns where it is.
pub fn mover(dice: &mut Dice) -> Piece {
    let (corner, size) = (dice.around(1.0), dice.around(1.7));
    let shape =
        if dice.one_in(3) { soup(dice) } else { dice.corners(corner, corner + size * size + 0.02) };
    let (pace, turn) = (dice.pick(&[0.3, 2.0, 5.0]), dice.pick(&[0.0, 60.0, 280.0]));
    let (rule, place) = (dice.pick(&["stop", "stop", "reverse", "go_on"]), inside(dice));
    let drive = if dice.one_in(3) {
        format!("at = {}, spin = {}", dice.point(place), dice.turn(turn / 2.0 + 10.0))
    } else {
        let key = |index: u32| {
            let (time, at, rotation) =
                (0.5 + f64::from(index) * pace, inside(dice), dice.turn(turn));
            format!("{{ time = {time}, at = {}, rotation = {rotation} }}", dice.point(at))
        };
        let (path, smooth) = (list((0..6).map(key)), dice.one_in(2));
        let start = dice.point(DVec3::NEG_Y * 12.0);
        format!("at = {start}, path = {path}, repeat = \"ping_pong\", smooth = {smooth}")
    };
    let rungs =
        dice.corners(corner - DVec3::new(0.0, 1.0, 0.1), corner + DVec3::new(1.0, 2.0, 0.0));
    let ladder = if dice.one_in(3) { format!(", ladder = [{{ {rungs} }}]") } else { String::new() };
    piece("mover", format!("{shape}, on_crush = \"{rule}\", {drive}{ladder}"))
}

/// Fills or clears blocks at a time, and leaves the shell whole.
pub fn edit(dice: &mut Dice, time: f64) -> Piece {
    let (min, size) = (inside(dice) - DVec3::Y, dice.between([0.3; 3], [3.0; 3]));
    let (min, max) = (
        min.max(DVec3::new(-HALF, 0.0, -HALF)),
        (min + size).clamp(min.with_y(0.3), DVec3::splat(HALF)),
    );
    let clear = dice.one_in(2);
    piece("blocks", format!("time = {time}, {}, clear = {clear}", dice.corners(min, max)))
}
