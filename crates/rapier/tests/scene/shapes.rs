//! How closely flat faces follow round shapes and skins.

use rapier3d::prelude::*;
use surefoot::collision::{Aabb, Geometry};
use surefoot_rapier::Scene;

use super::Game;

/// The corners of all the solids that a character meets of it.
fn corners_of(collider: ColliderBuilder) -> Vec<Vector> {
    let (mut game, mut corners) = (Game::without_floor(60.0, [0.0; 3]), Vec::new());
    game.fix(collider, [0.0; 3]);
    game.physics.step();
    let (scene, all) = (Scene::from(&mut game.physics), Aabb::new([-90.0; 3], [99.0; 3]));
    game.link.geometry(&scene).solids(&all, &mut |solid| {
        solid.faces(|face| corners.extend(face.iter().map(|corner| corner.as_vec3())));
    });
    corners
}

/// Evenly spread over a sphere.
fn directions() -> impl Iterator<Item = Vector> {
    (0..300).map(|index| {
        let (y, turn) = ((index as f32 + 0.5) / 150.0 - 1.0, index as f32 * 2.399_963);
        Vector::new(turn.cos(), 0.0, turn.sin()) * (1.0 - y * y).sqrt() + Vector::Y * y
    })
}

/// The shape inside a rounded one, and its border. Parry's distances to a curved surface are rough.
fn unrounded(shape: &SharedShape) -> (&dyn Shape, f32) {
    match shape.as_typed_shape() {
        TypedShape::RoundCone(round) => (&round.inner_shape, round.border_radius),
        TypedShape::RoundCuboid(round) => (&round.inner_shape, round.border_radius),
        TypedShape::RoundCylinder(round) => (&round.inner_shape, round.border_radius),
        TypedShape::RoundTriangle(round) => (&round.inner_shape, round.border_radius),
        TypedShape::RoundConvexPolyhedron(round) => (&round.inner_shape, round.border_radius),
        _ => (&*shape.0, 0.0),
    }
}

#[test]
fn round_shapes_stick_out_by_a_hundredth_of_their_radius_and_never_fall_short() {
    let wedge =
        [[-6.0, 0.0, -5.0], [6.0, 0.0, -4.0], [5.0, 0.0, 6.0], [-5.0, 1.3, 5.0], [1.0, 4.0, 0.0]];
    let wedge = wedge.map(Vector::from);
    let ball: Vec<Vector> = directions().step_by(5).map(|way| way * 4.0).collect();
    // Each with the greatest radius that it is round by.
    let shapes = [
        (ColliderBuilder::ball(3.0), 3.0),
        (ColliderBuilder::cone(5.0, 1.0), 1.0),
        (ColliderBuilder::cone(0.5, 10.0), 10.0),
        (ColliderBuilder::cone(4.0, 5.0), 5.0),
        (ColliderBuilder::cylinder(9.0, 0.5), 0.5),
        (ColliderBuilder::capsule_from_endpoints(wedge[0], wedge[2] + Vector::Y * 3.0, 0.3), 0.3),
        (ColliderBuilder::round_cone(5.0, 1.0, 0.2), 1.2),
        (ColliderBuilder::round_cylinder(5.0, 1.0, 0.2), 1.2),
        (ColliderBuilder::round_cuboid(9.0, 0.1, 4.0, 0.2), 0.2),
        (ColliderBuilder::round_triangle(wedge[0], wedge[1], wedge[3], 0.05), 0.05),
        (ColliderBuilder::round_convex_hull(&wedge, 0.1).unwrap(), 0.1),
        (ColliderBuilder::round_convex_hull(&ball, 0.5).unwrap(), 0.5),
        (ColliderBuilder::convex_hull(&wedge).unwrap().contact_skin(0.1), 0.1),
        (ColliderBuilder::cone(2.0, 1.0).contact_skin(0.1), 1.1),
    ];
    let mut faults = Vec::new();
    for (collider, radius) in shapes {
        let (shape, skin) = (collider.shape.clone(), collider.contact_skin);
        let (corners, round) = (corners_of(collider), shape.as_support_map().unwrap());
        let (inner, border) = unrounded(&shape);
        let out = corners.iter().map(|&corner| inner.distance_to_local_point(corner, true));
        let out = out.fold(0.0, f32::max) - border - skin;
        let short = directions().map(|way| {
            let reach = corners.iter().map(|corner| corner.dot(way)).fold(f32::MIN, f32::max);
            round.local_support_point(way).dot(way) + skin - reach
        });
        let (kind, short) = (shape.shape_type(), short.fold(0.0, f32::max));
        if out > 0.0101 * radius || short > 1e-4 {
            faults.push(format!("{kind:?} is {out} m out and {short} m short"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn it_stands_on_a_contact_skin_and_walks_over_its_seams() {
    let heights = Array2::new(9, 9, vec![0.0; 81]);
    let cells: Vec<IVector> =
        (0..100).map(|at| IVector::new(at % 10 - 5, -1, at / 10 - 5)).collect();
    let slab = (Pose::from_translation(Vector::Y * -0.5), SharedShape::cuboid(5.0, 0.5, 5.0));
    let (vertices, triangles) = Cuboid::new(Vector::new(5.0, 0.5, 5.0)).to_trimesh();
    let floors = [
        (ColliderBuilder::cuboid(5.0, 0.5, 5.0), -0.5),
        (ColliderBuilder::cylinder(0.5, 5.0), -0.5),
        (ColliderBuilder::trimesh(vertices, triangles).unwrap(), -0.5),
        (ColliderBuilder::heightfield(heights, Vector::new(10.0, 1.0, 10.0)), 0.0),
        (ColliderBuilder::voxels(Vector::ONE, &cells), 0.0),
        (ColliderBuilder::compound(vec![slab]), 0.0),
        (ColliderBuilder::new(SharedShape::halfspace(Vector::Y)), 0.0),
    ];
    for (floor, y) in floors {
        let kind = floor.shape.shape_type();
        let mut game = Game::without_floor(60.0, [0.3, 0.5, -3.0]);
        game.fix(floor.contact_skin(0.2), [0.0, y, 0.0]);
        game.walk([0.0, 2.0]);
        game.run(1.0);
        game.watch(2.0, |game| {
            let body = game.hero().body();
            let (height, speed) = (body.position().y, body.velocity().z);
            assert!((0.2..0.202).contains(&height) && speed > 1.999, "{kind:?}: {height} {speed}");
        });
    }
}

#[test]
fn it_keeps_its_pace_over_hills_that_have_a_skin() {
    let walk = |skin: f32| {
        let heights =
            (0..441).map(|at| ((at % 21) as f32).sin() * 0.3 + ((at / 21) as f32).cos() * 0.3);
        let hills = Array2::new(21, 21, heights.collect());
        let hills = ColliderBuilder::heightfield(hills, Vector::new(20.0, 1.0, 20.0));
        let mut game = Game::without_floor(60.0, [-5.0, 1.0, -8.0]);
        game.fix(hills.contact_skin(skin), [0.0; 3]);
        game.walk([1.0, 2.0]);
        game.run(7.0).with_y(0.0)
    };
    for skin in [0.01, 0.05, 0.2] {
        assert!(walk(skin).distance(walk(0.0)) < 0.05, "{skin}: {} {}", walk(skin), walk(0.0));
    }
}
