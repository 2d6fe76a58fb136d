//! A body's step on each kind of geometry, in a level and in one of ten times the area.
//! The same crowd walks the same ground in both.

use divan::Bencher;
use divan::counter::ItemsCount;
use surefoot::body::{Body, BodyInput, BodySettings};
use surefoot::collision::{Level, Mesh, Object, Terrain};
use surefoot::glam::{DVec2, DVec3};

const CROWD: usize = 1000;
/// Metres from the origin to the edge.
const SIZES: [i32; 2] = [112, 354];

fn main() {
    divan::main();
}

fn height(x: f64, z: f64) -> f64 {
    (x * 0.3).sin() + (z * 0.23).cos()
}

fn hills(half: i32) -> Terrain {
    let row = |z: i32| (-half..=half).map(|x| height(x.into(), z.into())).collect::<Vec<_>>();
    let rows: Vec<_> = (-half..=half).map(row).collect();
    Terrain::from_heights(DVec3::new(-1.0, 0.0, -1.0) * f64::from(half), 1.0, &rows).unwrap()
}

/// A corner in every 8 m square.
fn plots(half: i32) -> impl Iterator<Item = DVec3> {
    let along = move || (-half / 8..half / 8).map(|plot| f64::from(plot) * 8.0);
    along().flat_map(move |x| along().map(move |z| DVec3::new(x, 0.0, z)))
}

fn walk(bencher: Bencher, level: &Level) {
    let body = |index: usize| {
        let (x, z) = ((index % 32) as f64 * 4.0 - 62.0, (index / 32) as f64 * 4.0 - 62.0);
        Body::new(BodySettings::default(), [x, 2.5, z]).unwrap()
    };
    let mut crowd: Vec<_> = (0..CROWD).map(|index| (body(index), BodyInput::default())).collect();
    let mut tick = 0;
    let mut step = || {
        for (index, (body, input)) in crowd.iter_mut().enumerate() {
            if tick % 60 == 0 {
                input.velocity = DVec2::from_angle(index as f64 + f64::from(tick / 60) * 0.7) * 1.5;
            }
            body.step(level, input, 1.0 / 60.0).unwrap();
        }
        tick += 1;
    };
    (0..90).for_each(|_| step());
    bencher.counter(ItemsCount::new(CROWD)).bench_local(step);
}

#[divan::bench(args = SIZES, sample_count = 600)]
fn blocks(bencher: Bencher, half: i32) {
    let (mut level, edge) = (Level::default(), f64::from(half));
    level.blocks_mut().fill([-edge, -1.0, -edge], [edge, 0.0, edge]).unwrap();
    for corner in plots(half) {
        level.blocks_mut().fill(corner, corner + DVec3::new(4.0, 3.0, 0.5)).unwrap();
    }
    walk(bencher, &level);
}

#[divan::bench(args = SIZES, sample_count = 600)]
fn terrain(bencher: Bencher, half: i32) {
    walk(bencher, &hills(half).into());
}

#[divan::bench(args = SIZES, sample_count = 600)]
fn terrain_with_objects(bencher: Bencher, half: i32) {
    let mut level = Level::from(hills(half));
    for corner in plots(half) {
        level.add_object(
            Object::cuboid([0.0, -2.0, 0.0], [4.0, 4.0, 0.5]).unwrap().placed(corner).unwrap(),
        );
    }
    walk(bencher, &level);
}

/// 100,000 and a million triangles.
#[divan::bench(args = SIZES, sample_count = 600)]
fn mesh(bencher: Bencher, half: i32) {
    let terrain = hills(half);
    let vertices: Vec<DVec3> =
        terrain.nodes().iter().flat_map(|node| node.triangles()).flatten().collect();
    let indices: Vec<u32> = (0..vertices.len() as u32).collect();
    walk(bencher, &Mesh::new(&vertices, indices.as_chunks().0).unwrap().into());
}
