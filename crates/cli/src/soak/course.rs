//! What a room has for the moves: ladders, water, ledges and special floors.

use surefoot::glam::DVec3;

use super::dice::Dice;
use super::room::{HALF, Piece, inside, piece};

/// The surface that is slippery.
pub const ICE: u16 = 1;

/// Adds one of them, which may be several pieces.
pub fn add_feature(dice: &mut Dice, pieces: &mut Vec<Piece>) {
    let (ground, size) = (inside(dice).with_y(0.0), dice.between([0.5; 3], [5.0, 4.0, 5.0]));
    match dice.count(0..7) {
        // A ladder, which may have no wall behind it.
        0 | 1 => {
            let any = dice.number(-180.0..180.0);
            let yaw = dice.pick(&[0.0, 90.0, 180.0, any]);
            let place = format!("at = {}, rotation = [0, {yaw}, 0]", dice.point(ground));
            let rungs = dice.corners([0.0, 0.0, -0.1], size.with_z(0.0));
            pieces.push(piece("ladder", format!("{rungs}, {place}")));
            if !dice.one_in(4) {
                pieces.push(piece("mesh", format!("{}, {place}", dice.corners(DVec3::ZERO, size))));
            }
        }
        2 => {
            let from = if dice.one_in(3) { DVec3::splat(-HALF) } else { ground - size };
            let speed = dice.pick(&[0.0, 0.0, 2.0]);
            let (current, water) = (dice.around(speed), dice.corners(from, ground + size));
            pieces.push(piece("water", format!("{water}, current = {}", dice.point(current))));
        }
        3 => {
            let from = ground.with_y(dice.number(0.1..2.5));
            let thickness = dice.pick(&[0.02, 0.1, 0.6]);
            let floor = dice.corners(from, from + size.with_y(thickness));
            let tilt = dice.pick(&[0.0, 0.0, 8.0]);
            pieces.push(piece(
                "mesh",
                format!("{floor}, rotation = {}, one_way = true", dice.turn(tilt)),
            ));
        }
        4 => {
            let belt = dice.corners(ground, ground + size.with_y(0.1));
            let velocity = dice.around(4.0).with_y(0.0);
            pieces.push(piece("mesh", format!("{belt}, conveyor = {}", dice.point(velocity))));
        }
        // A ledge to mantle, or a fence to vault.
        _ => {
            let size = size.with_y(dice.number(0.5..2.3)).with_z(dice.pick(&[0.1, 0.3, size.z]));
            pieces.push(piece(dice.pick(&["mesh", "blocks"]), dice.corners(ground, ground + size)));
        }
    }
}

/// Adds one of the shapes at which moves go wrong, which may be several pieces.
pub fn add_odd_feature(dice: &mut Dice, pieces: &mut Vec<Piece>) {
    let (ground, size) = (inside(dice).with_y(0.0), dice.between([1.0; 3], [5.0, 4.0, 5.0]));
    let any = dice.number(-180.0..180.0);
    let yaw = dice.pick(&[0.0, 90.0, 180.0, any]);
    let at = dice.point(ground);
    let mut add = |key, shape: String, pitch: f64| {
        pieces.push(piece(key, format!("{shape}, at = {at}, rotation = [{pitch}, {yaw}, 0]")));
    };
    match dice.count(0..10) {
        0..3 => add_ladder(dice, size, &mut add),
        // Water that is tilted, or in the air, or runs.
        3..6 => {
            let from = -size.with_y(dice.pick(&[2.0, 2.0, -0.6]));
            let speed = dice.pick(&[0.0, 0.0, 1.0]);
            let current = dice.around(speed).with_y(0.0);
            let water = format!("{}, current = {}", dice.corners(from, size), dice.point(current));
            add("water", water, dice.pick(&[0.0, 0.0, 3.0, -12.0]));
        }
        // Steps, up to a landing.
        6 => {
            let step = dice.between([0.0, 0.1, 0.25], [0.0, 0.29, 0.4]);
            for top in (1..10).map(|index| step * f64::from(index)) {
                add("mesh", dice.corners(top.with_y(0.0), top.with_x(size.x).with_z(4.5)), 0.0);
            }
        }
        // A ledge, which may have a crawlway on it.
        7 | 8 => {
            add("mesh", dice.corners(DVec3::ZERO, size.with_y(size.y * 0.7)), 0.0);
            if dice.one_in(2) {
                let roof = size.y * 0.7 + dice.pick(&[0.6, 0.8, 1.3]);
                add("mesh", dice.corners([0.0, roof, 0.0], size.with_y(roof + 2.0)), 0.0);
            }
        }
        // A corridor, with ice in it.
        _ => {
            let half = dice.pick(&[0.35, 0.5, 0.8]);
            for x in [half, -half - 0.25] {
                add("mesh", dice.corners([x, 0.0, 0.0], [x + 0.25, 3.0, size.z]), 0.0);
            }
            let ice = dice.corners([-size.x, -1.0, -size.z], size.with_y(0.02));
            add("mesh", format!("{ice}, surface = {ICE}"), 0.0);
        }
    }
}

/// In pieces or leaning; short of its floor or far over it; at a wall, or through a one-way floor.
fn add_ladder(dice: &mut Dice, size: DVec3, add: &mut dyn FnMut(&'static str, String, f64)) {
    let top = size.y + dice.pick(&[-0.5, 0.0, 0.4, 1.0, 2.5]);
    let (half, lean) = (dice.pick(&[0.3, 0.3, 2.0]), dice.pick(&[0.0, 0.0, 0.0, 15.0]));
    let count = dice.pick(&[1, 1, 4]);
    for index in 0..count {
        let [from, to] = [index, index + 1].map(|end| top * f64::from(end) / f64::from(count));
        add("ladder", dice.corners([-half, from, -0.1], [half, to, 0.0]), lean);
    }
    if dice.one_in(3) {
        let floor = dice.corners([-size.x, size.y - 0.1, -2.0], size);
        add("mesh", format!("{floor}, one_way = true"), 0.0);
    } else {
        let face = size.y * f64::to_radians(lean).tan();
        add("mesh", dice.corners([-size.x, 0.0, face], size.with_z(face + size.z)), 0.0);
    }
}
