//! What `surefoot run` gives a model that the usual tunnel does not suit.

use super::{Build, rounded};

/// In m/s, for a 1.8 m person.
const WALK: f64 = 1.3;
const CREEP: f64 = 1.0;

/// The text of a scenario, and what it is, for a person.
pub(super) fn for_build(build: &Build) -> (String, String) {
    let Build { stand, crouch, .. } = build;
    match build.roof {
        Some(roof) => (
            tunnel(build, roof),
            format!(
                "the tunnel is {roof} m high, between its crouch of {crouch:.2} and its stand of {stand:.2}"
            ),
        ),
        None => (
            step_and_wall(build),
            format!("{}: it takes a step, meets a wall and jumps instead", build.why_no_crouch()),
        ),
    }
}

/// The side of a block, and a function that rounds a length up to whole blocks.
fn cells(build: &Build) -> (f64, impl Fn(f64) -> f64) {
    let cell = rounded(0.25 * build.size);
    (cell, move |metres: f64| (metres / cell).ceil() * cell)
}

fn tunnel(build: &Build, roof: f64) -> String {
    let (size, reach, (cell, whole)) = (build.size, build.reach, cells(build));
    let (walk, creep, layer, top) = (WALK * size, CREEP * size, roof / 5.0, roof * 1.8);
    let (inner, entry) = (whole(reach + 0.75 * size), whole(reach + 2.0 * size));
    let (outer, exit) = (inner + 2.0 * cell, entry + whole(reach + 2.5 * size));
    let (back, end) = (whole(reach + size), exit + whole(2.0 * reach + 4.0 * size));

    // It is stopped anywhere from its reach to its core's edge before the entry.
    let stopped = 0.8 + entry / walk;
    let (halts, ducks) = (stopped + 0.1, stopped + 0.4);
    let enters = ducks + build.duck + 0.4;
    let rises = enters + (reach + 1.5 * size) / creep;
    let rests = enters + (exit - entry + reach + 2.0 * size) / creep;
    let seconds = rests + 1.0;
    format!(
        r#"seconds = {seconds:.1}

[level]
cell = [{cell}, {layer}, {cell}]
blocks = [
  {{ min = [-{outer}, -{layer}, -{back}], max = [{outer}, 0, {end}] }},
  {{ min = [-{outer}, 0, {entry}], max = [{outer}, {top}, {exit}] }},
  {{ min = [-{inner}, 0, {entry}], max = [{inner}, {roof}, {exit}], clear = true }},
]

[[character]]
name = "hero"
input = [
  {{ time = 0.3, move = [0, {walk}] }},
  {{ time = {halts:.1}, move = [0, 0] }},
  {{ time = {ducks:.1}, crouch = true }},
  {{ time = {enters:.1}, move = [0, {creep}] }},
  {{ time = {rises:.1}, crouch = false }},
  {{ time = {rests:.1}, move = [0, 0] }},
]

[[expect]]
at = {stopped:.1}
stance = "stand"
z = {{ min = {size}, max = {entry} }}
speed = 0

[[expect]]
during = [{enters:.1}, {rises:.1}]
stance = "crouch"

[[expect]]
event = "stance_blocked"
count = 1

[[expect]]
stance = "stand"
z = {{ min = {exit} }}

[[expect]]
always = true
grounded = true
x = 0
y = 0
within = 0.01
"#
    )
}

fn step_and_wall(build: &Build) -> String {
    let (size, reach, (cell, whole)) = (build.size, build.reach, cells(build));
    let (walk, rise) = (WALK * size, rounded((0.5 * build.step).max(0.01 * size)));
    let (side, step) = (whole(reach + size), whole(reach + size));
    let wall = step + whole(2.0 * reach + 2.0 * size);
    let (end, top) = (wall + 2.0 * cell, (1.5 * build.stand / rise).ceil() * rise);

    let stopped = 1.3 + wall / walk;
    let (halts, jumps) = (stopped + 0.1, stopped + 0.6);
    let seconds = jumps + 1.5 * size.sqrt().max(1.0);
    format!(
        r#"seconds = {seconds:.1}

[level]
cell = [{cell}, {rise}, {cell}]
blocks = [
  {{ min = [-{side}, -{rise}, -{side}], max = [{side}, 0, {end}] }},
  {{ min = [-{side}, 0, {step}], max = [{side}, {rise}, {end}] }},
  {{ min = [-{side}, 0, {wall}], max = [{side}, {top}, {end}] }},
]

[[character]]
name = "hero"
input = [
  {{ time = 0.3, move = [0, {walk}] }},
  {{ time = {halts:.1}, move = [0, 0] }},
  {{ time = {jumps:.1}, jump = true }},
]

[[expect]]
at = {stopped:.1}
y = {rise}
z = {{ min = {step}, max = {wall} }}
speed = 0

[[expect]]
event = "jumped"
count = 1

[[expect]]
grounded = true
y = {rise}
"#
    )
}
