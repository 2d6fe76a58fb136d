//! A game that owns the velocity.

use super::{FLOOR, scenario};
use crate::support::RATES;

fn passes(input: &str, expect: &str) {
    let text = format!(
        "seconds = 2\nrollback = 11\nlevel.blocks = [{FLOOR}, {{ min = [3, 0, -8], max = [3.25, 9, 14] }}]\n\
        expect = [{{ invariants = true }}, {expect}]\n[[character]]\ninput = [{input}]"
    );
    RATES.into_iter().for_each(|hz| scenario(&text).hz(hz).assert_passes());
}

#[test]
fn a_velocity_that_is_set_is_steered_and_never_added_to() {
    let input =
        "{ move = [0, 3] }, { time = 0.5, velocity = [0, 4, 3] }, { time = 1, vertical_speed = 4 }";
    passes(input, "{ always = true, speed = { max = 3.001 } }, { at = 1.4, y = 1.59 }");
}

#[test]
fn a_gravity_scale_slows_a_fall() {
    passes("{ teleport = [0, 5, 0], gravity_scale = 0.1 }", "{ y = 3.038, within = 0.001 }");
}

#[test]
fn a_teleport_keeps_flight_and_the_gravity_scale() {
    for held in ["fly = true", "gravity_scale = 0"] {
        passes(&format!("{{ {held} }}, {{ time = 0.5, teleport = [0, 5, 0] }}"), "{ y = 5 }");
    }
}

#[test]
fn a_move_is_swept_and_adds_no_velocity() {
    let input = "{ time = 0.5, move_by = [50, 0, 2] }";
    passes(
        input,
        "{ x = { min = 2.3, max = 2.75 }, z = 2 }, { always = true, speed = 0, grounded = true }",
    );
}

#[test]
fn an_upward_impulse_leaves_the_ground_and_a_wall_ends_a_sideways_one() {
    passes(
        "{ impulse = [30, 4, 0] }",
        "{ at = 0.4, y = 0.815, speed = 0, x = { max = 2.75 } }, { y = 0 }",
    );
}

#[test]
fn flight_ends_in_a_fall() {
    let input = "{ fly = true, vertical = 3, move = [5, 0] }, { time = 1, fly = false }";
    passes(
        input,
        "{ at = 0.9, mode = 'fly', y = { min = 2.3 }, x = { max = 2.75 } }, { at = 1.2, mode = 'fall' }, { event = 'mode_left', name = 'fly' }",
    );
}
