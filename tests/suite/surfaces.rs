//! Meshes and terrain, as a game builds and asks them.

use approx::assert_abs_diff_eq;
use fastrand::Rng;
use surefoot::World;
use surefoot::collision::{
    Aabb, Frustum, Geometry, Level, Mesh, NodeId, Object, Owner, SurfaceId, Terrain, Trigger,
};
use surefoot::glam::{DVec2, DVec3, UVec2, dcamera};

use crate::random_rooms::between;
use crate::support::{Sim, assert_error, oracle};

fn point(rng: &mut Rng, half: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| between(rng, -half, half)))
}

fn hills(columns: usize, rows: usize) -> Terrain {
    let height = |x: usize, z: usize| (x as f64 * 0.7).sin() + (z as f64 * 0.4).cos();
    let rows: Vec<Vec<f64>> =
        (0..rows).map(|z| (0..columns).map(|x| height(x, z)).collect()).collect();
    Terrain::from_heights([-10.0, 5.0, -10.0], 2.0, &rows).unwrap()
}

#[test]
fn sweeps_and_rays_through_a_soup_agree_with_parry() {
    let rng = &mut Rng::with_seed(3);
    for count in [1, 4, 5, 17, 300] {
        let triangle = |_| {
            let center = point(rng, 5.0);
            [(); 3].map(|()| center + point(rng, 2.0))
        };
        let soup: Vec<[DVec3; 3]> = (0..count).map(triangle).collect();
        let indices: Vec<u32> = (0..3 * count).collect();
        let mesh = Mesh::new(soup.as_flattened(), indices.as_chunks().0).unwrap();
        let overlaps =
            |shape: Aabb| soup.iter().any(|&corners| oracle::overlaps_triangle(&shape, corners));
        for _ in 0..300 {
            let (start, motion) = (point(rng, 6.0), point(rng, 9.0));
            let crossings =
                soup.iter().filter_map(|&at| oracle::crossing(start, start + motion, at));
            let ray = mesh.cast_ray(start, motion).map_or(2.0, |hit| hit.fraction);
            assert_abs_diff_eq!(ray, crossings.fold(2.0, f64::min), epsilon = 1e-9);

            let shape = Aabb::around(start, point(rng, 0.5).abs());
            assert!(mesh.overlaps(&shape) || !overlaps(shape));
            if !mesh.overlaps(&shape) {
                let hit = mesh.sweep(&shape, motion);
                let free = motion * hit.map_or(1.0, |hit| hit.fraction);
                assert!(
                    (1..=40).all(|step| !overlaps(shape.translated(free * f64::from(step) / 40.0)))
                );
                assert!(hit.is_none() || overlaps(shape.translated(free).grown(0.01)));
            }
        }
    }
}

#[test]
fn degenerate_and_doubled_triangles_do_no_harm() {
    let vertices = [
        [-9.0, 0.0, -9.0],
        [9.0, 0.0, -9.0],
        [0.0, 0.0, 9.0],
        [-1.0, 1.0, 1.0],
        [0.0, 1.0, 1.0],
        [1.0, 1.0, 1.0],
    ];
    let triangles =
        [vec![[0, 1, 2]; 500], vec![[2, 1, 0], [3, 4, 5], [3, 3, 5], [4, 4, 4]]].concat();
    let mut level = Level::default();
    let id = level.add_object(
        Object::from(Mesh::new(&vertices, &triangles).unwrap()).with_surface(SurfaceId(7)),
    );
    let mut sim = Sim::in_world(World::new(level), 60.0, [0.0; 3]);
    sim.wish([0.0, 2.0]).run(1.0);
    let ground = sim.hero().body().ground().unwrap();
    assert_eq!((ground.owner, ground.surface), (Owner::Object(id), SurfaceId(7)));
    assert_abs_diff_eq!(sim.at().z, 2.0, epsilon = 1e-9);
    sim.world.level_mut().remove_object(id);
    sim.tick();
    assert!(!sim.grounded());
}

#[test]
fn heights_normals_and_triangles_are_those_that_collide() {
    let (terrain, rng) = (hills(20, 11), &mut Rng::with_seed(1));
    let triangles: Vec<_> = terrain.nodes().into_iter().flat_map(|node| node.triangles()).collect();
    assert_eq!(triangles.len(), 2 * 19 * 10);
    for _ in 0..300 {
        let at = DVec2::new(between(rng, -10.0, 28.0), between(rng, -10.0, 10.0));
        let (top, down) = (DVec3::new(at.x, 10.0, at.y), DVec3::NEG_Y * 10.0);
        let met = triangles.iter().find_map(|&corners| oracle::crossing(top, top + down, corners));
        let (height, hit) = (terrain.height_at(at).unwrap(), terrain.cast_ray(top, down).unwrap());
        assert_abs_diff_eq!(height, 10.0 - 10.0 * met.unwrap(), epsilon = 1e-9);
        assert_abs_diff_eq!(height, 10.0 - 10.0 * hit.fraction, epsilon = 1e-9);
        assert_abs_diff_eq!(terrain.normal_at(at).unwrap(), hit.normal, epsilon = 1e-9);
        let node = terrain.node_at(at).unwrap();
        assert_eq!(node.id(), terrain.node_id_at(at));
        assert!(node.sphere().0.distance(top.with_y(height)) <= node.sphere().1);
    }
    assert_eq!(terrain.node_at([28.0, 10.0]).unwrap().tiles(), UVec2::new(3, 2));
    for outside in [[28.01, 0.0], [0.0, -10.01], [f64::NAN, 0.0], [1e300, 0.0]] {
        assert_eq!(terrain.height_at(outside), None);
    }
}

#[test]
fn a_sweep_visits_only_the_tiles_that_it_touches() {
    let mut count = 0;
    hills(200, 200).solids(&Aabb::new([5.5, -9.0, 5.5], [6.5, 9.0, 6.5]), &mut |_| count += 1);
    assert_eq!(count, 8);
}

#[test]
fn nodes_come_and_go_under_a_running_world() {
    let mut terrain = Terrain::new([0.0; 3], 1.0).unwrap();
    let [first, second] = [0, -1].map(|x| NodeId { x, z: 0 });
    terrain.set_node(first, &[[0.0; 9]; 9]).unwrap();
    let mut sim = Sim::in_world(World::new(terrain.into()), 60.0, [4.0, 0.0, 4.0]);
    sim.world.level_mut().terrain_mut().set_node(second, &[[0.5; 9]; 9]).unwrap();
    assert_eq!(
        sim.world.level().terrain().node(first).unwrap().heights().next().unwrap()[..2],
        [0.5, 0.0]
    );
    sim.wish([-4.0, 0.0]).watch(2.0, |sim| assert!(sim.grounded()));
    assert_abs_diff_eq!(sim.at().y, 0.5, epsilon = 0.002);
    assert!(sim.world.level_mut().terrain_mut().remove_node(second));
    sim.tick();
    assert!(!sim.grounded());
}

#[test]
fn nodes_objects_and_triggers_are_found_by_place() {
    let mut level = Level::from(hills(41, 41));
    let rock =
        |x: f64, z: f64| Object::cuboid([-1.0; 3], [1.0; 3]).unwrap().placed([x, 5.0, z]).unwrap();
    let [near, astride, far] =
        [rock(0.0, 0.0), rock(6.0, 0.0), rock(60.0, 60.0)].map(|rock| level.add_object(rock));
    let ids = |nodes: Vec<&surefoot::collision::TerrainNode>| -> Vec<_> {
        nodes.iter().map(|node| (node.id().x, node.id().z)).collect()
    };
    assert_eq!(
        ids(level.terrain().nodes_in_sphere([0.0, 5.0, 0.0], 7.0)),
        [(0, 0), (0, 1), (1, 0)]
    );
    assert_eq!(level.terrain().nodes_in_sphere([0.0; 3], f64::INFINITY).len(), 25);
    assert_eq!(level.objects_in_sphere([0.0, 5.0, 0.0], 5.5), [near, astride]);
    assert_eq!(level.objects_in_node(NodeId { x: 1, z: 0 }), [astride]);

    let view = dcamera::rh::view::look_at_mat4(
        DVec3::new(62.0, 6.0, 40.0),
        DVec3::new(62.0, 6.0, 70.0),
        DVec3::Y,
    );
    let frustum = Frustum::new(dcamera::rh::proj::directx::perspective(0.4, 1.0, 0.1, 99.0) * view);
    assert_eq!(ids(level.terrain().nodes_in_frustum(&frustum)), [(4, 3), (4, 4)]);
    assert_eq!(level.objects_in_frustum(&frustum), [far]);

    let mut world = World::new(level);
    let zone = world.add_trigger(Trigger::sphere([14.0, 99.0, 0.0], 1.0).unwrap());
    let in_node = |x| world.triggers_in_node(NodeId { x, z: 0 });
    assert_eq!([in_node(0), in_node(1)], [vec![], vec![zone]]);
}

#[test]
fn objects_of_every_size_are_found_once_as_they_come_and_go() {
    let (mut level, rng) = (Level::default(), &mut Rng::with_seed(9));
    for _ in 0..2000 {
        let half = point(rng, 1.0).abs() * rng.choice([0.5, 3.0, 40.0, 2000.0]).unwrap();
        level.add_object(Object::cuboid(-half, half).unwrap().placed(point(rng, 60.0)).unwrap());
        let chosen = level.objects().nth(rng.usize(..600)).map(|(id, _)| id);
        chosen.map(|id| level.remove_object(id));
        let (center, radius) = (point(rng, 60.0), between(rng, 0.0, 9.0));
        let is_near =
            |object: &Object| object.bounds().nearest_point(center).distance(center) <= radius;
        let due: Vec<_> =
            level.objects().filter(|entry| is_near(entry.1)).map(|entry| entry.0).collect();
        assert_eq!(level.objects_in_sphere(center, radius), due);
    }
}

#[test]
fn bad_meshes_and_terrain_are_refused() {
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    assert_error(
        Mesh::new(&corners, &[[0, 1, 2], [0, 3, 1]]),
        &["triangle 1", "index 3", "3 vertices"],
    );
    assert_error(Mesh::new(&[[0.0; 3], [0.0, f64::NAN, 0.0]], &[]), &["vertex 1", "NaN"]);
    let terrain = |tile, rows: &[&[f64]]| Terrain::from_heights([0.0; 3], tile, rows);
    assert_error(terrain(1.0, &[&[0.0, 0.0], &[0.0]]), &["row 1", "has 1", "same number"]);
    assert_error(terrain(0.0, &[&[0.0; 2], &[0.0; 2]]), &["`tile` is 0"]);
    assert_error(terrain(1.0, &[&[0.0; 2], &[0.0, f64::NAN]]), &["NaN in row 1, column 1"]);
    assert_error(terrain(1.0, &[&[0.0; 2]]), &["two rows"]);
    assert_error(
        Terrain::default().set_node(NodeId { x: 0, z: 0 }, &[[0.0; 10]; 9]),
        &["9 rows of 9"],
    );
    assert_error(Object::bar([1.0; 3], [1.0; 3], 0.1), &["no length"]);
}

#[test]
fn heightmaps_read_alike_in_each_kind_of_png() {
    use png::{BitDepth, ColorType};
    let png = |color, depth, pixel: &dyn Fn(u8) -> Vec<u8>| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
        encoder.set_color(color);
        encoder.set_depth(depth);
        let data: Vec<u8> = [0, 10, 20, 30, 40, 250].into_iter().flat_map(pixel).collect();
        encoder.write_header().unwrap().write_image_data(&data).unwrap();
        bytes
    };
    for (bytes, scale) in [
        (png(ColorType::Grayscale, BitDepth::Eight, &|grey| vec![grey]), 0.1),
        (png(ColorType::GrayscaleAlpha, BitDepth::Eight, &|grey| vec![grey, 9]), 0.1),
        (png(ColorType::Rgba, BitDepth::Eight, &|grey| vec![grey, grey, grey, 255]), 0.1),
        (png(ColorType::Grayscale, BitDepth::Sixteen, &|grey| vec![grey, 0]), 0.1 / 256.0),
    ] {
        let terrain = Terrain::from_png(&bytes, [0.0, 1.0, 0.0], 2.0, scale).unwrap();
        for (at, height) in [([2.0, 0.0], 2.0), ([0.0, 2.0], 4.0), ([4.0, 2.0], 26.0)] {
            assert_abs_diff_eq!(terrain.height_at(at).unwrap(), height, epsilon = 1e-9);
        }
        assert_error(Terrain::from_png(&bytes[..50], [0.0; 3], 1.0, 1.0), &["PNG"]);
    }
}
