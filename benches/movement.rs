//! A bare body's step, a character's whole tick and snapshots, for a crowd that wanders among walls.

mod subject;

use divan::Bencher;
use divan::counter::ItemsCount;
use surefoot::body::{Body, BodyInput, BodySettings};
use surefoot::collision::Blocks;
use surefoot::glam::{DVec2, DVec3};
use surefoot::{Snapshot, World};

const CROWD: usize = 1000;
const DT: f64 = 1.0 / 60.0;

fn main() {
    divan::main();
}

/// A floor 128 m square, with a wall and a step in every 8 m.
fn level() -> surefoot::Result<Blocks> {
    let mut blocks = Blocks::new(0.25)?;
    blocks.fill([-64.0, -1.0, -64.0], [64.0, 0.0, 64.0])?;
    for corner in (0..256)
        .map(|plot| DVec3::new(f64::from(plot % 16 - 8), 0.0, f64::from(plot / 16 - 8)) * 8.0)
    {
        blocks.fill(corner, corner + DVec3::new(4.0, 3.0, 0.5))?;
        blocks.fill(corner + DVec3::new(5.0, 0.0, 2.0), corner + DVec3::new(7.0, 0.25, 4.0))?;
    }
    Ok(blocks)
}

fn start(index: usize) -> DVec3 {
    DVec3::new((index % 32) as f64 * 3.0 - 48.0, 0.5, (index / 32) as f64 * 3.0 - 46.5)
}

/// Each walks round a circle of its own.
fn wish(index: usize, tick: u32) -> DVec2 {
    DVec2::from_angle(index as f64 + f64::from(tick / 60) * 0.7) * 1.5
}

#[divan::bench(sample_count = 600)]
fn body_step(bencher: Bencher) {
    let level = level().unwrap();
    let mut bodies: Vec<_> =
        (0..CROWD).map(|index| Body::new(BodySettings::default(), start(index)).unwrap()).collect();
    let mut inputs = vec![BodyInput::default(); CROWD];
    let mut tick = 0;
    bencher.counter(ItemsCount::new(CROWD)).bench_local(|| {
        for (index, (body, input)) in bodies.iter_mut().zip(&mut inputs).enumerate() {
            if tick % 60 == 0 {
                input.velocity = wish(index, tick);
            }
            body.step(&level, input, DT).unwrap();
        }
        tick += 1;
    });
}

#[divan::bench(args = ["walking", "idle"], sample_count = 600)]
fn whole_tick(bencher: Bencher, doing: &str) {
    let (def, mut world) = (subject::def(), World::new(level().unwrap()));
    let ids: Vec<_> = (0..CROWD).map(|index| world.spawn(&def, start(index)).unwrap()).collect();
    let mut tick = 0;
    bencher.counter(ItemsCount::new(CROWD)).bench_local(|| {
        for (index, &id) in ids.iter().enumerate().filter(|_| tick % 60 == 0 && doing != "idle") {
            world[id].set_wished_velocity(wish(index, tick)).unwrap();
        }
        world.tick(DT).unwrap();
        tick += 1;
    });
}

/// A hundred characters in mid-stride.
#[divan::bench_group(sample_count = 2000)]
mod rollback {
    use std::hint::black_box;

    use super::*;

    fn walkers() -> World<Blocks> {
        let (def, mut world) = (subject::def(), World::new(level().unwrap()));
        for index in 0..100 {
            let id = world.spawn(&def, start(index)).unwrap();
            world[id].set_wished_velocity(wish(index, 0)).unwrap();
        }
        (0..60).for_each(|_| world.tick(DT).unwrap());
        world
    }

    #[divan::bench]
    fn tick(bencher: Bencher) {
        let (mut world, mut tick) = (walkers(), 0);
        bencher.bench_local(|| {
            for (index, (_, character)) in
                world.characters_mut().enumerate().filter(|_| tick % 60 == 0)
            {
                character.set_wished_velocity(wish(index, tick)).unwrap();
            }
            world.tick(DT).unwrap();
            tick += 1;
        });
    }

    /// Into a ring of eight, and from the oldest of those.
    #[divan::bench]
    fn save_and_restore(bencher: Bencher) {
        let (mut world, mut turn) = (walkers(), 0);
        let mut ring = vec![world.snapshot(); 8];
        bencher.bench_local(|| {
            world.snapshot_into(&mut ring[turn % 8]);
            turn += 1;
            world.restore(&ring[turn % 8]);
        });
    }

    #[divan::bench]
    fn save_anew_and_restore(bencher: Bencher) {
        let mut world = walkers();
        bencher.bench_local(|| world.restore(&black_box(world.snapshot())));
    }

    #[divan::bench]
    fn state_hash(bencher: Bencher) {
        let world = walkers();
        bencher.bench_local(|| world.state_hash());
    }

    #[divan::bench(sample_count = 100)]
    fn through_bytes(bencher: Bencher) {
        let (snapshot, def) = (walkers().snapshot().with_level(()), subject::def());
        bencher.bench_local(|| {
            Snapshot::<()>::from_bytes(&snapshot.to_bytes().unwrap(), [&def]).unwrap()
        });
    }
}
