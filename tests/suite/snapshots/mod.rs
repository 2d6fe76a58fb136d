//! Snapshots: a restored world goes on as the saved one did.

pub mod damage;
mod kinds;
mod patches;
mod retuning;
mod show;
mod single;

use std::collections::HashSet;
use std::process::Command;

use surefoot::collision::{
    Aabb, Blocks, Geometry, Level, Mover, Object, Solid, SurfaceId, Trigger,
};
use surefoot::{CharacterDef, Snapshot, World};

use self::show::{TICKS, defs};

/// For each tick, the world with its input given, and what was seen after it.
fn record() -> Vec<(Snapshot, u64)> {
    let (mut world, mut kinds) = (show::start().unwrap(), HashSet::new());
    let record = |tick| {
        show::direct(&mut world, tick).unwrap();
        let entry = (world.snapshot(), show::tick(&mut world));
        kinds.extend(world.events().map(|(_, event)| event.kind().to_string()));
        entry
    };
    let history = (0..TICKS).map(record).collect();
    assert_eq!(kinds.len(), 17, "each kind of event should come; these did: {kinds:?}");
    history
}

/// What is seen from a snapshot on: for a few ticks, or from some ticks to the end.
fn replay(world: &mut World, snapshot: &Snapshot, from: u32) -> Vec<u64> {
    world.restore(snapshot);
    let end = if from.is_multiple_of(200) { TICKS } else { TICKS.min(from + 4) };
    let tick = |tick| {
        if tick > from {
            show::direct(world, tick).unwrap();
        }
        show::tick(world)
    };
    (from..end).map(tick).collect()
}

#[track_caller]
fn assert_repeats(history: &[(Snapshot, u64)], from: u32, seen: &[u64]) {
    let due = history[from as usize..].iter().map(|entry| entry.1);
    let first_wrong = seen.iter().zip(due).position(|(seen, due)| *seen != due);
    assert!(!seen.is_empty() && first_wrong.is_none(), "restored at {from}: {first_wrong:?} later");
}

#[test]
fn a_world_restored_at_any_tick_repeats_to_the_bit() {
    let (history, mut used) = (record(), World::default());
    for (from, (snapshot, _)) in (0..TICKS).zip(&history) {
        assert_repeats(&history, from, &replay(&mut World::default(), snapshot, from));
        // A world that has been at another time, earlier or later.
        let from = from * 37 % TICKS;
        assert_repeats(&history, from, &replay(&mut used, &history[from as usize].0, from));
    }
}

#[test]
fn a_world_that_goes_through_bytes_to_another_process_repeats_to_the_bit() {
    const FOLDER: &str = "SUREFOOT_TEST_SNAPSHOTS";
    if let Some(folder) = std::env::var_os(FOLDER).map(std::path::PathBuf::from) {
        let replay = |from: u32| {
            let bytes = std::fs::read(folder.join(from.to_string())).unwrap();
            let snapshot = Snapshot::from_bytes(&bytes, defs().iter().rev()).unwrap();
            assert!(snapshot.to_bytes().unwrap() == bytes);
            replay(&mut World::default(), &snapshot, from)
        };
        let seen: Vec<_> = (0..TICKS).map(replay).collect();
        return std::fs::write(folder.join("seen"), serde_json::to_vec(&seen).unwrap()).unwrap();
    }
    let (history, folder) = (record(), tempfile::tempdir().unwrap());
    for (tick, (snapshot, _)) in history.iter().enumerate() {
        std::fs::write(folder.path().join(tick.to_string()), snapshot.to_bytes().unwrap()).unwrap();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output =
        child.arg("a_world_that_goes_through_bytes").env(FOLDER, folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    let seen: Vec<Vec<u64>> =
        serde_json::from_slice(&std::fs::read(folder.path().join("seen")).unwrap()).unwrap();
    (0..TICKS).for_each(|from| assert_repeats(&history, from, &seen[from as usize]));
}

#[test]
fn the_hash_sees_each_kind_of_change_and_its_undoing() {
    let mut world = show::before_tick(300);
    let (saved, mut hashes) = (world.snapshot(), HashSet::from([world.state_hash()]));
    let (hero, lift) = (world.characters().next().unwrap().0, world.movers().next().unwrap().0);
    let node = world.level().terrain().nodes()[0].id();
    let changes: [&dyn Fn(&mut World); 9] = [
        &|world| world[hero].set_crouch(true),
        &|world| world[hero].set_wished_velocity([1e-300, 0.0]).unwrap(),
        &|world| world.mover_mut(lift).unwrap().set_path_rate(0.5).unwrap(),
        &|world| world.level_mut().blocks_mut().set([0, -1, 0], None).unwrap(),
        &|world| world.level_mut().blocks_mut().set([0, -1, 0], Some(SurfaceId(1))).unwrap(),
        &|world| world.level_mut().terrain_mut().set_node(node, &[[0.0; 2]; 2]).unwrap(),
        &|world| _ = world.level_mut().add_object(Object::cuboid([0.0; 3], [1.0; 3]).unwrap()),
        &|world| _ = world.add_trigger(Trigger::sphere([0.0; 3], 1.0).unwrap()),
        // It leaves no trace but the id that the next will get.
        &|world| {
            let id = world.spawn(&defs()[0], [0.0; 3]).unwrap();
            world.despawn(id);
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let before = world.state_hash();
        change(&mut world);
        assert!(hashes.insert(world.state_hash()), "change {index}");
        world.restore(&saved);
        assert_eq!(world.state_hash(), before, "change {index}");
    }
}

#[test]
fn rolling_back_allocates_nothing_and_shares_the_level() {
    let mut world = show::before_tick(200);
    world.level_mut().blocks_mut().fill([-300.0, -9.0, -300.0], [300.0, -8.0, 300.0]).unwrap();
    let mut saved = Snapshot::default();
    assert!(allocation_counter::measure(|| saved = world.snapshot()).bytes_total < 64 << 10);
    let mut round = || {
        (0..8).for_each(|_| world.tick(1.0 / 60.0).unwrap());
        world.restore(&saved);
        world.snapshot_into(&mut saved);
    };
    round();
    assert_eq!(allocation_counter::measure(round).count_total, 0);
}

#[test]
fn a_level_of_the_games_own_can_be_left_out_of_the_bytes() {
    let floor = vec![Solid::cuboid(Aabb::new([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]))];
    let level: std::sync::Arc<dyn Geometry> = std::sync::Arc::new(floor);
    let mut world = World::new(level.clone());
    let hero = world.spawn(&defs()[0], [0.0, 1.0, 0.0]).unwrap();
    world.tick(0.2).unwrap();
    let bytes = world.snapshot().with_level(()).to_bytes().unwrap();

    let mut other = World::new(level.clone());
    other.restore(&Snapshot::<()>::from_bytes(&bytes, defs()).unwrap().with_level(level));
    [&mut world, &mut other].into_iter().for_each(|world| world.tick(0.5).unwrap());
    assert!(other[hero].body().is_grounded() && other.state_hash() == world.state_hash());
}

#[test]
fn a_mesh_is_stored_once_however_many_objects_have_it() {
    let mesh = crate::support::mesh_of(&[(Aabb::new([0.0; 3], [1.0; 3]), Default::default())]);
    let size = |copies| {
        let mut level = Level::default();
        (0..copies).for_each(|_| _ = level.add_object(mesh.clone()));
        World::new(level).snapshot().to_bytes().unwrap().len()
    };
    assert!(size(2) - size(1) < (size(1) - size(0)) / 4);
}

#[test]
fn a_mover_that_the_game_replaces_is_solid_where_it_now_is() {
    let deck =
        |x: f64| Mover::new(Object::cuboid([x - 1.0, -1.0, -1.0], [x + 1.0, 0.0, 1.0]).unwrap());
    let mut world = World::new(Blocks::default());
    let (id, hero) =
        (world.add_mover(deck(50.0)), world.spawn(&CharacterDef::mannequin(), [0.0; 3]).unwrap());
    *world.mover_mut(id).unwrap() = deck(0.0);
    world.tick(0.5).unwrap();
    assert!(world[hero].body().is_grounded());
}
