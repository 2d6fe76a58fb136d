//! One-way floors, conveyors and masks, beyond their scenario.

use surefoot::World;
use surefoot::collision::{Aabb, Geometry, Layers, Level, Mover, Object};
use surefoot::glam::DVec3;
use surefoot::world::Targets;

use super::{FLOOR, hero, scenario};
use crate::support::RATES;

fn passes(level: &str, character: &str, expect: &str) {
    let text = format!(
        "seconds = 3\nrollback = 11\nexpect = [{{ invariants = true }}, {expect}]\n\
        [level]\nblocks = [{FLOOR}]\n{level}\n[[character]]\n{character}"
    );
    RATES.into_iter().for_each(|hz| scenario(&text).hz(hz).assert_passes());
}

#[test]
fn a_jump_that_only_gets_into_a_closed_one_way_mesh_falls_out_again() {
    let slab = "[[level.mesh]]\none_way = true\n\
        vertices = [[-2, 0.6, -2], [2, 0.6, -2], [0, 0.6, 2], [-2, 1, -2], [2, 1, -2], [0, 1, 2]]\n\
        triangles = [[0, 1, 2], [3, 5, 4]]";
    passes(slab, "input = [{ jump = true }]", "{ y = 0 }, { event = 'hit_ceiling', count = 0 }");
    passes(slab, "jump_speed = 5\ninput = [{ jump = true }]", "{ y = 1 }");
    passes(slab, "at = [0, 1, 0]", "{ always = true, y = 1, grounded = true }");
}

#[test]
fn a_sloped_one_way_floor_is_walked_up_and_dropped_through() {
    let ramp = "[[level.mesh]]\none_way = true\nvertices = [[-2, 0, 1], [2, 0, 1], [-2, 3, 7], [2, 3, 7]]\n\
        triangles = [[0, 2, 1], [1, 2, 3]]";
    let input =
        "input = [{ move = [0, 3] }, { time = 1.3, move = [0, 0] }, { time = 1.8, drop = true }]";
    passes(
        ramp,
        input,
        "{ at = 1.7, y = { min = 1.3 }, grounded = true }, { y = 0, grounded = true }",
    );
}

#[test]
fn a_one_way_lift_passes_down_through_a_body_and_takes_it_up() {
    let lift = "[[level.mover]]\nmin = [-1, -0.1, -1]\nmax = [1, 0, 1]\nat = [0, 2.2, 0]\none_way = true\n\
        velocity = [0, -2, 0]\ninput = [{ time = 1.3, velocity = [0, 1, 0] }]";
    passes(lift, "", "{ during = [0, 1.6], y = 0 }, { y = 1.3 }, { event = 'crushed', count = 0 }");
}

#[test]
fn a_masked_mover_pushes_only_its_layers() {
    let ram =
        "[[level.mover]]\nmin = [-1, 0, -2]\nmax = [1, 2, -1]\nmask = [2]\nvelocity = [0, 0, 1]";
    passes(ram, "", "{ z = 0 }");
    passes(ram, "collision_layers = [2]", "{ z = { min = 2.2 } }");
}

#[test]
fn a_jump_keeps_a_conveyors_speed_and_a_drop_needs_a_one_way_floor() {
    let belt = "[[level.mesh]]\nmin = [-7, 0, -1]\nmax = [7, 0.1, 1]\nconveyor = [2, 0, 0]";
    let input =
        "at = [0, 0.1, 0]\ninput = [{ time = 0.5, drop = true }, { time = 1, jump = true }]";
    passes(
        belt,
        input,
        "{ position = [6, 0.1, 0], within = 0.08 }, { event = 'landed', count = 1 }",
    );
}

#[test]
fn a_conveyor_that_runs_uphill_adds_nothing_to_the_height_of_a_jump() {
    let [level, uphill] = [0, 3].map(|rise| {
        let text = format!(
            "seconds = 0.7\nlevel.mesh = [{{ min = [-7, -1, -1], max = [7, 0, 1], conveyor = [2, {rise}, 0] }}]\n\
            [[character]]\ninput = [{{ time = 0.3, jump = true }}]"
        );
        let mut run = scenario(&text).start().unwrap();
        while run.step().unwrap() {}
        hero(&run).position()
    });
    assert!(level.y > 0.5 && level == uphill, "{level} {uphill}");
}

#[test]
fn a_cast_goes_through_a_fence_unless_it_is_on_the_layers_that_the_fence_stops() {
    let (guards, others) = (Layers::of([3]).unwrap(), Layers::of([0, 1]).unwrap());
    let slab = |z: f64| Object::cuboid([-2.0, 0.0, z], [2.0, 3.0, z + 0.1]).unwrap();
    let mut world = World::new(Level::default());
    world.level_mut().add_object(slab(1.0).with_mask(guards));
    world.add_mover(Mover::new(slab(2.0).with_mask(guards)));
    world.level_mut().add_object(slab(4.0));

    let (eye, way) = (DVec3::Y, DVec3::Z * 10.0);
    let lens = Aabb::around(eye, DVec3::splat(0.1));
    let cases = [
        (Targets::SCENERY, 4.0),
        (Targets::ALL.on_layers(guards), 4.0),
        (Targets::SCENERY.as_if_on(others), 4.0),
        (Targets::SCENERY.as_if_on(guards), 1.0),
    ];
    for (targets, z) in cases {
        let ray = world.cast_ray(eye, way, targets).unwrap().unwrap();
        let swept = world.cast_box(&lens, way, targets).unwrap().unwrap();
        assert!((ray.point.z - z).abs() < 1e-9 && (swept.point.z - z + 0.101).abs() < 1e-9);
    }
    assert_eq!(world.scenery().cast_ray(eye, way).unwrap().fraction, 0.4);
}
