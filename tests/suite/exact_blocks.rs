//! A scenario's blocks are solid exactly as they are written, whatever its cell.

use fastrand::Rng;
use surefoot::collision::{Aabb, Geometry, Level, SKIN};
use surefoot::glam::DVec3;
use surefoot::scenario::{Expect, Loader, Run, Scenario};

const CELLS: [&str; 5] = ["0.25", "0.1", "0.001", "3", "[0.7, 0.05, 1]"];
const FLOOR: &str = "{ min = [-8, -1, -8], max = [8, 0, 14] }";

fn parse(text: &str) -> Scenario {
    Loader::default().parse(text).unwrap()
}

/// Those of all the solids that a point is in.
fn surfaces_at(level: &Level, point: DVec3) -> Vec<u16> {
    let (speck, mut surfaces) = (Aabb::around(point, DVec3::splat(1e-9)), Vec::new());
    level.solids(&speck, &mut |solid| {
        if solid.bounds().overlaps(&speck) {
            surfaces.push(solid.surface().0);
        }
    });
    surfaces
}

fn path(mut run: Run) -> Vec<DVec3> {
    let mut path = Vec::new();
    while run.step().unwrap() {
        path.extend(run.world().characters().map(|(_, character)| character.position()));
    }
    path
}

#[test]
fn a_low_roof_and_a_thin_wall_stop_a_walk_and_are_named() {
    for cell in CELLS {
        for (block, cause) in [
            ("min = [-8, 1.13, 2], max = [8, 3, 5]", "the opening is 1.13 high and its crouch"),
            ("min = [-8, 0, 2], max = [8, 3, 2.1]", "a wall is in the way"),
            ("min = [-8, 0, 2], max = [8, 3, 2]", "a wall is in the way"),
            ("min = [-8, 0, 2], max = [8, 0.37, 5]", "the step is 0.37 high"),
            (
                "min = [-8, 0, 2], max = [8, 3, 5] }, \
                 { min = [-0.21, 0, 1], max = [0.21, 2, 6], clear = true",
                "the opening is 0.42 wide",
            ),
        ] {
            let scenario = parse(&format!(
                "seconds = 4\n[level]\ncell = {cell}\nblocks = [{FLOOR}, {{ {block} }}]\n\
                 [[character]]\ninput = [{{ move = [0, 1], crouch = true }}]"
            ));
            assert!(scenario.warnings().is_empty());
            scenario.clone().expect(Expect::always().z(..2.0)).assert_passes();
            let report = scenario.expect(Expect::at_end().z(3.0..)).run().unwrap().to_string();
            assert!(report.contains(cause), "in cells of {cell}: {report}");
        }
    }
}

#[test]
fn random_fills_and_clears_agree_with_the_last_box_at_each_point() {
    for (seed, cell) in (0..).zip(["0.25", "0.1", "3", "[0.7, 0.05, 1]"]) {
        let (mut random, mut boxes, mut text) = (Rng::with_seed(seed), Vec::new(), String::new());
        for index in 0..150 {
            let steps = [4.0, 10.0, 1000.0][random.usize(..3)];
            let mut corner = |from: f64, size: f64| {
                DVec3::from([(); 3].map(|()| ((from + size * random.f64()) * steps).ceil()))
            };
            let min = corner(-4.0, 6.0);
            let (min, max) = (min / steps, (min + corner(0.01, 3.0)) / steps);
            let surface = random.choice([None, Some(0), Some(1), Some(2)]).unwrap();
            // Timed ones are listed in any order, and several share a tick.
            let tick = (index % 2 == 0).then(|| random.u64(..20));
            let time = tick.map_or(String::new(), |tick| format!(", time = {tick}"));
            let content = surface.map_or("clear = true".into(), |id| format!("surface = {id}"));
            text += &format!("{{ min = {min}, max = {max}, {content}{time} }},\n");
            boxes.push((tick, Aabb { min, max }, surface));
        }
        boxes.sort_by_key(|entry| entry.0);
        let text = format!(
            "hz = 1\nseconds = 20\nrollback = 2\n[level]\ncell = {cell}\nblocks = [{text}]\n\
             [[character]]\nat = [50, 0, 0]"
        );
        let mut run = parse(&text).start().unwrap();
        loop {
            let made = boxes.iter().filter(|entry| entry.0.is_none_or(|tick| tick < run.tick()));
            for _ in 0..1000 {
                // A tenth of a millimetre to one side of some face.
                let (bounds, axis) = (boxes[random.usize(..150)].1, random.usize(..3));
                let shares = DVec3::from([(); 3].map(|()| random.f64()));
                let mut point = bounds.min + bounds.size() * shares;
                point[axis] = [bounds.min, bounds.max][random.usize(..2)][axis]
                    + [-1e-4, 1e-4][random.usize(..2)];
                let last = made.clone().rfind(|entry| entry.1.nearest_point(point) == point);
                let expected = Vec::from_iter(last.and_then(|entry| entry.2));
                assert_eq!(surfaces_at(run.world().level(), point), expected, "{cell}: {point}");
            }
            if !run.step().unwrap() {
                break;
            }
        }
        assert!(run.finish().unwrap().passed());
    }
}

#[test]
fn a_map_is_where_it_says_and_a_clear_leaves_no_sliver_of_it() {
    let level = |cell: f64, rest: &str| {
        let text = format!("[level]\ncell = {cell}\n{rest}");
        parse(&text).start().unwrap().world().level().clone()
    };
    let side = level(0.5, "map = { at = [0.03, 0.13, 0.07], width = 0.3, side = '@.22' }");
    let bounds = side.bounds().unwrap();
    assert!(bounds.min.abs_diff_eq(DVec3::new(-0.12, 0.13, 1.07), 1e-12), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(DVec3::new(0.18, 0.63, 2.07), 1e-12), "{bounds:?}");
    assert_eq!(surfaces_at(&side, bounds.center()), [2]);

    // Neither 0.07 + 0.1 * 3 nor 0.1 * 3 is what a person would write for it.
    for (at, end) in [(0.07, 0.37), (0.0, 0.3)] {
        let map = format!("map = {{ at = [{at}, 0, 0], layers = ['###'] }}");
        let clear =
            format!("blocks = {{ min = [{at}, -1, -1], max = [{end}, 1, 1], clear = true }}");
        assert!(level(0.1, &map).bounds().is_some());
        assert_eq!(level(0.1, &format!("{map}\n{clear}")).bounds(), None);
    }
}

#[test]
fn nothing_catches_on_the_seams_of_a_floor_a_wall_or_a_roof() {
    let room = [
        ([-8.0, -1.0, -8.0], [8.0, 0.0, 14.0]),
        ([1.0, 0.0, -8.0], [2.0, 3.0, 14.0]),
        ([-8.0, 2.0, -8.0], [1.0, 3.0, 14.0]),
    ];
    let block = |min: DVec3, max: DVec3| format!("{{ min = {min}, max = {max} }},");
    let whole: String = room.iter().map(|part| block(part.0.into(), part.1.into())).collect();
    // The same room, with boxes within its solids that cut them up.
    let (mut random, mut cut) = (Rng::with_seed(1), whole.clone());
    for (min, max) in room.into_iter().cycle().take(300) {
        let at = DVec3::new(2.0 * random.f64() - 0.5, 4.0 * random.f64() - 1.0, 9.0 * random.f64());
        let at = at.clamp(min.into(), max.into());
        let half = DVec3::from([(); 3].map(|()| 0.4 * random.f64() * random.f64() + 1e-4));
        cut += &block((at - half).max(min.into()), (at + half).min(max.into()));
    }
    for (hz, limbs) in [(30, true), (60, false), (60, true), (360, true)] {
        let walk = |blocks: &str| {
            let text = format!(
                "hz = {hz}\nseconds = 4\nlevel.blocks = [{blocks}]\n[[character]]\n\
                 limb_push = {limbs}\ninput = [{{ move = [1, 2] }}, {{ time = 2, jump = true }}]"
            );
            path(parse(&text).start().unwrap())
        };
        let (smooth, seamed) = (walk(&whole), walk(&cut));
        assert!(smooth[smooth.len() - 1].z > 7.0);
        for (a, b) in smooth.into_iter().zip(seamed) {
            assert!(a.distance(b) < SKIN, "{a} and {b} at {hz} Hz");
        }
    }
}

#[test]
fn a_vox_scene_is_where_it_says() {
    let chunk = |id: &[u8], content: &[u8], children: &[u8]| {
        let sizes = [content.len(), children.len()].map(|size| (size as u32).to_le_bytes());
        [id, sizes.as_flattened(), content, children].concat()
    };
    let size = chunk(b"SIZE", [1u32.to_le_bytes(); 3].as_flattened(), &[]);
    let voxel = chunk(b"XYZI", &[1, 0, 0, 0, 0, 0, 0, 1], &[]);
    let file = [b"VOX \x96\0\0\0", &*chunk(b"MAIN", &[], &[size, voxel].concat())].concat();
    let loader = Loader::default().options(crate::support::files(&[("a.vox", &file)]));
    let corner = |at: DVec3| {
        let scenario = loader.parse(&format!("level.vox = {{ file = 'a.vox', at = {at} }}"));
        scenario.unwrap().start().unwrap().world().level().bounds().unwrap().min
    };
    let at = DVec3::new(0.1, 1.13, -0.07);
    assert!((corner(at) - corner(DVec3::ZERO)).abs_diff_eq(at, 1e-12));
}
