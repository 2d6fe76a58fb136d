//! A small picture in text of a character and what is around it.

use glam::DVec3;

use crate::character::Character;
use crate::collision::{Aabb, Geometry, SKIN};

const COLUMNS_EACH_SIDE: i32 = 20;
const ROWS_BELOW: i32 = 2;
const ROWS_ABOVE: i32 = 10;
/// Rows in a standing character's height. A column is half as wide, as a letter is.
const ROWS_TALL: f64 = 7.2;

/// A slice as thick as the core, along the axis that the character most nearly faces.
pub(crate) fn side_view(level: &impl Geometry, character: &Character) -> String {
    let faces_x = libm::sin(character.facing()).abs() > std::f64::consts::FRAC_1_SQRT_2;
    let (along, axis_name) = if faces_x { (DVec3::X, 'X') } else { (DVec3::Z, 'Z') };
    let (core, pose_box, position) =
        (character.body().core(), character.pose_box(), character.position());
    let row_height = character.body().settings().stand.height / ROWS_TALL;
    let thickness = (DVec3::new(1.0, 0.0, 1.0) - along) * core.size() / 2.0;

    let mut view = String::new();
    for row in (-ROWS_BELOW..ROWS_ABOVE).rev() {
        for column in -COLUMNS_EACH_SIDE..=COLUMNS_EACH_SIDE {
            let offset = along * f64::from(column) / 2.0 + DVec3::Y * (f64::from(row) + 0.5);
            let middle = Aabb::around(position + offset * row_height, thickness);
            let cell = Aabb::around(
                middle.center(),
                thickness + (along / 2.0 + DVec3::Y) * (row_height / 2.0 - 4.0 * SKIN).max(0.0),
            );
            view.push(match () {
                () if core.overlaps(&middle) => '@',
                () if level.overlaps(&cell) => '#',
                () if pose_box.overlaps(&middle) => ':',
                () => '.',
            });
        }
        view.push('\n');
    }
    let DVec3 { x, y, z } = position;
    view + &format!(
        "@ core at [{x:.3}, {y:.3}, {z:.3}]   : pose box   # solid   +{axis_name} is right"
    )
}
