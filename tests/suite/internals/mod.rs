//! Tests of private code. They compile its files here, since a unit test would compile the whole
//! library a second time.

#![allow(dead_code, reason = "the library uses the rest of these files")]

#[path = "../../../src/animation/pose/kernels.rs"]
mod kernels;
#[path = "../../../src/animation/pose/layout.rs"]
mod layout;
mod limbs;
#[path = "../../../src/scenario/rollback.rs"]
mod rollback;
#[path = "../../../src/sort.rs"]
mod sort;

use fearless_simd::{Level, dispatch};
use surefoot::animation::LocalPose;
use surefoot::glam::Mat4;
use surefoot::{CharacterDef, World};

use self::kernels::{NO_PARENT, Packed, blend, interpolate, local_to_model};
use self::layout::Group;
use self::rollback::{Game, Rollback};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    [Level::baseline(), best].into_iter().chain(between.into_iter().flatten()).collect()
}

#[test]
fn every_simd_level_gives_the_same_bits() {
    let rig = surefoot::mannequin();
    let [a, b] = ["Run", "Kick"].map(|name| {
        let mut pose = LocalPose::default();
        rig[rig.find_clip(name).unwrap()].sample(0.31, &mut pose);
        serde_json::from_value::<Vec<Group>>(serde_json::json!(pose)["groups"].take()).unwrap()
    });
    let exact = [&a, &b].map(|pose| [[0, 1, 2, 3].map(|row| pose[0][row])]);
    let packed = exact.map(|[rows]| [Packed::new(&rows)]);
    let parents = rig.skeleton().joints().iter().map(|joint| joint.parent());
    let parents: Vec<_> = parents.map(|at| at.map_or(NO_PARENT, |at| at.index() as u16)).collect();
    let bits_at = |level: Level| {
        let mut pose = a.clone();
        let mut model = vec![Mat4::IDENTITY; parents.len()];
        dispatch!(level, simd => interpolate(simd, &[0], [&exact[0], &exact[1]], 0.7, &mut pose));
        dispatch!(level, simd => interpolate(simd, &[1], [&packed[0], &packed[1]], 0.2, &mut pose));
        dispatch!(level, simd => blend(simd, &mut pose, &b, 0.37));
        dispatch!(level, simd => local_to_model(simd, &pose, &parents, &Mat4::IDENTITY, &mut model));
        model.iter().flat_map(Mat4::to_cols_array).map(f32::to_bits).collect::<Vec<_>>()
    };
    for level in levels() {
        assert_eq!(bits_at(level), bits_at(Level::baseline()), "{level:?}");
    }
}

struct Idle(World, CharacterDef);

impl Game for Idle {
    fn world(&mut self) -> &mut World {
        &mut self.0
    }

    fn defs(&self) -> Vec<&CharacterDef> {
        vec![&self.1]
    }

    fn set_bookmark(&mut self) {}

    fn return_to_bookmark(&mut self) {}

    fn step(&mut self) -> surefoot::Result<()> {
        self.0.tick(1.0 / 60.0)
    }
}

#[test]
fn a_round_that_the_runs_end_cuts_short_is_replayed() {
    let mut game = Idle(World::default(), CharacterDef::mannequin());
    let hero = game.0.spawn(&game.1, [0.0; 3]).unwrap();
    let mut rollback = Rollback::new(1000, &mut game);
    // No step does this, so the replay goes without it.
    game.0[hero].launch([1.0, 0.0, 0.0]).unwrap();
    for tick in 1..=3 {
        game.step().unwrap();
        assert_eq!(rollback.after_tick(&mut game, tick, 3).unwrap().is_some(), tick == 3);
    }
}

#[test]
fn the_shared_sort_is_stable() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut items: Vec<(i8, usize)> = (0..500).map(|index| (random.i8(-9..9), index)).collect();
    let mut due = items.clone();
    due.sort_by_key(|item| item.0);
    sort::by_number(&mut items, |item| item.0.into());
    assert_eq!(items, due);
}
