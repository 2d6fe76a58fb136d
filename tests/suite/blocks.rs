//! Block levels and their text maps.

use std::collections::HashMap;

use fastrand::Rng;
use surefoot::body::{Body, BodyInput, BodySettings, Outline};
use surefoot::collision::{Aabb, AsciiMap, Blocks, Geometry, SKIN, SurfaceId};
use surefoot::glam::{DVec2, DVec3, IVec3};

use crate::support::assert_error;

/// Every cell that the solids of a region cover, with its surface. No cell may come twice.
fn cells(blocks: &Blocks, region: &Aabb) -> HashMap<IVec3, SurfaceId> {
    let mut cells = HashMap::new();
    blocks.solids(region, &mut |solid| {
        let [min, max] = [solid.bounds().min, solid.bounds().max]
            .map(|corner| (corner / blocks.cell_size()).round().as_ivec3());
        for x in min.x..max.x {
            for y in min.y..max.y {
                (min.z..max.z).for_each(|z| {
                    assert!(cells.insert(IVec3::new(x, y, z), solid.surface()).is_none())
                });
            }
        }
    });
    cells
}

fn everywhere() -> Aabb {
    Aabb::new([-1e9; 3], [1e9; 3])
}

#[test]
fn random_edits_agree_with_a_plain_map_of_cells() {
    let mut rng = Rng::with_seed(1);
    let size = DVec3::new(0.3, 0.1, 2.0);
    let (mut blocks, mut plain) = (Blocks::with_cell_size(size).unwrap(), HashMap::new());
    for _ in 0..300 {
        let min = IVec3::new(rng.i32(-24..20), rng.i32(-50..40), rng.i32(-24..20));
        let max = min + IVec3::new(rng.i32(1..12), rng.i32(1..70), rng.i32(1..12));
        let content =
            rng.choice([None, Some(SurfaceId(0)), Some(SurfaceId(0)), Some(SurfaceId(7))]).unwrap();
        let (from, to) = ((min.as_dvec3() + 0.3) * size, (max.as_dvec3() + 0.3) * size);
        match content {
            Some(surface) => blocks.fill_rounded(from, to, surface).unwrap(),
            None => blocks.clear_rounded(from, to).unwrap(),
        }
        for (x, y, z) in (min.x..max.x)
            .flat_map(|x| (min.y..max.y).flat_map(move |y| (min.z..max.z).map(move |z| (x, y, z))))
        {
            match content {
                Some(surface) => plain.insert(IVec3::new(x, y, z), surface),
                None => plain.remove(&IVec3::new(x, y, z)),
            };
        }
    }
    assert!(cells(&blocks, &everywhere()) == plain);
    assert!(plain.iter().all(|(&cell, &surface)| blocks.get(cell) == Some(surface)));
    assert_eq!(blocks.get(IVec3::MAX), None);
}

#[test]
fn far_apart_blocks_cost_nothing_for_the_space_between() {
    let mut blocks = Blocks::new(0.25).unwrap();
    for x in [-4_000_000, 4_000_000] {
        blocks.set([x; 3], Some(SurfaceId(1))).unwrap();
    }
    assert_eq!(cells(&blocks, &everywhere()).len(), 2);
}

#[test]
fn bad_boxes_are_refused_and_change_nothing() {
    let mut blocks = Blocks::new(0.25).unwrap();
    assert_error(Blocks::new(0.0), &["`cell` is 0"]);
    assert_error(blocks.fill([0.0, f64::NAN, 0.0], [1.0; 3]), &["`min`", "NaN"]);
    assert_error(blocks.fill([1.0; 3], [0.0; 3]), &["inside out"]);
    assert_error(blocks.fill([-1e6; 3], [1e6; 3]), &["chunks", "larger cells"]);
    assert_error(blocks.draw(&AsciiMap::side("##\n#?", 1.0)), &["row 2, column 2", "'?'"]);
    assert_eq!(blocks.bounds(), None);
}

#[test]
fn a_box_that_the_cells_cannot_hold_is_refused_with_the_cure() {
    let mut blocks = Blocks::new(0.25).unwrap();
    blocks.fill([0.0; 3], [1.0; 3]).unwrap();
    let roof = blocks.fill([0.0, 1.13, 0.0], [4.0; 3]);
    assert_error(roof, &["0.25", "`min` y = 1.13", "1 or 1.25", "fill_rounded", "Object::cuboid"]);
    let wall = blocks.fill_with([0.0, 0.0, 2.0], [4.0, 3.0, 2.1], SurfaceId(1));
    assert_error(wall, &["`max` z = 2.1", "2 or 2.25"]);
    assert_error(blocks.clear([-0.1, 0.0, 0.0], [1.0; 3]), &["-0.25 or 0,", "clear_rounded"]);
    assert_error(blocks.fill([0.0; 3], [1.0, 1.0, 1e-6]), &["a whole cell thick"]);
    assert_error(blocks.fill([0.0; 3], [1.0, 1.0001, 1.0]), &["1.0001"]);
    assert_error(blocks.fill([1e6, 0.0, 0.0], [1e6 + 1.01, 1.0, 1.0]), &["1000001.01"]);
    let map = |width| AsciiMap::side("#", width);
    assert_error(blocks.draw(&map(1.0).at([0.0, 0.1, 0.0])), &["`at` y = 0.1", "0 or 0.25"]);
    assert_error(blocks.draw(&map(0.75)), &["`width` = 0.75", "0.5 or 1"]);
    assert_eq!(blocks.count(), 64);
}

#[test]
fn decimals_and_f32_values_count_as_held() {
    for size in [0.1, f64::from(0.1f32)] {
        let mut blocks = Blocks::new(size).unwrap();
        for cell in (-100_000..100_000).step_by(997).chain([3, 7]) {
            let decimal = |cell: i32| f64::from(cell) / 10.0;
            blocks.fill([decimal(cell), 0.3, 0.6], [decimal(cell + 1), 0.4, 0.7]).unwrap();
            assert_eq!((blocks.count(), blocks.get([cell, 3, 6])), (1, Some(SurfaceId(0))));
            let narrow = |x: i32, y: f32, z: f32| [x as f32 * 0.1, y, z].map(f64::from);
            blocks.clear(narrow(cell, 0.3, 0.6), narrow(cell + 1, 0.4, 0.7)).unwrap();
            assert_eq!(blocks.count(), 0);
        }
        let (center, half) = (50.1f32, 50.0f32);
        blocks
            .fill([(center - half).into(), 0.0, 0.0], [(center + half).into(), 0.1, 0.1])
            .unwrap();
        assert_eq!(blocks.count(), 1000);
    }
}

#[test]
fn maps_put_their_cells_where_they_say() {
    let drawn = |map: AsciiMap| {
        let mut blocks = Blocks::new(1.0).unwrap();
        blocks.draw(&map).unwrap();
        let mut cells: Vec<_> = cells(&blocks, &everywhere())
            .into_iter()
            .map(|(cell, id)| (cell.to_array(), id.0))
            .collect();
        cells.sort_unstable();
        cells
    };
    let side = [([-1, -1, 0], 0), ([-1, 0, 2], 3), ([0, -1, 0], 0), ([0, 0, 2], 3)];
    assert_eq!(drawn(AsciiMap::side("..3\n#..", 2.0)), side);
    assert_eq!(drawn(AsciiMap::side("\r\n\t   @ 3\r\n\t  .#\r\n  ", 2.0)), side);
    let layers = AsciiMap::layers(["#.\n..", "..\n.2"]).at([10.0, 0.0, 0.0]);
    assert_eq!(drawn(layers), [([10, -1, 0], 0), ([11, 0, 1], 2)]);
}

#[test]
fn a_body_reports_the_surface_under_its_middle() {
    let mut blocks = Blocks::new(0.25).unwrap();
    blocks.fill_with([-2.0, -1.0, -2.0], [2.0, 0.0, 1.0], SurfaceId(1)).unwrap();
    blocks.fill_with([-2.0, -1.0, 1.0], [2.0, 0.0, 3.0], SurfaceId(2)).unwrap();
    let mut body = Body::new(BodySettings::default(), [0.0; 3]).unwrap();
    for _ in 0..100 {
        body.step(&blocks, &BodyInput::moving([0.0, 1.1]), 1.0 / 60.0).unwrap();
        let ground = body.ground().unwrap();
        assert_eq!(
            (ground.surface.0, ground.normal),
            (if body.position().z < 1.0 { 1 } else { 2 }, DVec3::Y)
        );
    }
}

#[test]
fn a_body_alone_is_pushed_by_a_box_of_the_callers() {
    let mut blocks = Blocks::new(0.25).unwrap();
    blocks.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]).unwrap();
    blocks.fill([-4.0, 0.0, 0.5], [4.0, 3.0, 1.0]).unwrap();
    let (mut body, mut input) =
        (Body::new(BodySettings::default(), [0.0; 3]).unwrap(), BodyInput::default());
    for reach in [0.3, 0.9] {
        input.limbs = Some(Outline::of_box([-0.3, -0.3], [0.3, reach]).unwrap());
        body.step(&blocks, &input, 1.0 / 60.0).unwrap();
    }
    approx::assert_abs_diff_eq!(body.position().z, -0.4 - SKIN, epsilon = 1e-6);

    let before = body.clone();
    assert_error(body.step(&blocks, &input, -0.1), &["time step", "-0.1"]);
    assert_error(
        body.step(&blocks, &BodyInput::moving([f64::NAN, 0.0]), 0.1),
        &["velocity", "NaN"],
    );
    assert_eq!(body, before);
}

#[test]
fn an_outline_never_falls_short_of_its_points() {
    let mut rng = Rng::with_seed(2);
    let points = [(); 6].map(|()| DVec2::new(rng.f64(), rng.f64()) * 2.0 - 1.0);
    let outline = Outline::of_points(points).unwrap();
    for step in 0..160 {
        let direction = DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 160.0);
        let excess = outline.reach(direction)
            - points.iter().map(|point| point.dot(direction)).fold(0.0, f64::max);
        assert!(
            excess > -1e-6 && excess < if step % 10 == 0 { 1e-6 } else { 0.2 },
            "{step}: {excess}"
        );
    }
}
