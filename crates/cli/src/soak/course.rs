//! What a room has for the moves: ladders, water, ledges and special floors.

use surefoot::glam::DVec3;

use super::dice::Dice;
use super::room::{HALF, Piece, inside, piece};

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
