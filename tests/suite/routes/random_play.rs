//! Routes against random play: wherever a player gets to, a route leads; and routes are followed.

use fastrand::Rng;
use surefoot::collision::{Aabb, Geometry, Level, Mesh, Object, Placement};
use surefoot::glam::{DVec2, DVec3};
use surefoot::route::Follower;
use surefoot::{CharacterDef, World};

use super::{DT, EVERY_MOVE, Trial};
use crate::random_rooms::between;
use crate::support::{character, corpus, rounds};

/// Where a player who runs, ducks and jumps at random from a start has stood, now and then.
fn places_played(
    level: &Level,
    def: &CharacterDef,
    start: DVec3,
    rng: &mut Rng,
    seconds: u32,
) -> Vec<DVec3> {
    let mut world = World::new(level.clone());
    let (hero, mut places) = (world.spawn(def, start).unwrap(), Vec::new());
    for tick in 0..seconds * 60 {
        let player = &mut world[hero];
        if rng.u32(..50) == 0 {
            let speed = [1.5, 4.0, 4.0][rng.usize(..3)];
            player.set_wished_velocity(DVec2::from_angle(between(rng, -3.2, 3.2)) * speed).unwrap();
            player.set_crouch(rng.u32(..6) == 0);
        }
        if rng.u32(..70) == 0 {
            player.jump();
        }
        if player.position().y < start.y - 100.0 {
            player.teleport(start).unwrap();
        }
        world.tick(DT).unwrap();
        if tick % 30 == 29 && world[hero].mode() == "walk" {
            places.push(world[hero].position());
        }
    }
    places
}

/// Places that were played and have no route, and routes that were not followed; each of so many.
#[derive(Debug, Default)]
struct Tally {
    unrouted: [usize; 2],
    unfollowed: [usize; 2],
}

impl Tally {
    fn add(
        &mut self,
        level: &Level,
        def: &CharacterDef,
        start: DVec3,
        rng: &mut Rng,
        [seconds, routes]: [u32; 2],
    ) {
        let mut trial = Trial::in_world(World::new(level.clone()), def, start);
        let places = places_played(level, def, start, rng, seconds);
        for &place in &places {
            self.unrouted[1] += 1;
            if let Err(reason) = trial.navigator.route(level, start, place) {
                println!("no route from {start} to {place}: {reason}");
                self.unrouted[0] += 1;
            }
        }
        for _ in 0..routes {
            let [from, to] = [(); 2].map(|()| places[rng.usize(..places.len())]);
            let speed = [1.4, 3.0, 5.0][rng.usize(..3)];
            // It may be under a roof.
            let fits = !level.overlaps(&def.body_settings().stand.at(from));
            let Some(route) = trial.navigator.route(level, from, to).ok().filter(|_| fits) else {
                continue;
            };
            trial.world.despawn(trial.hero);
            trial.hero = trial.world.spawn(def, from).unwrap();
            self.unfollowed[1] += 1;
            let follower = Follower::new(to).at_speed(speed).unwrap();
            if trial.follow(follower, DT, 30.0 + 2.0 * route.length()).is_none() {
                println!(
                    "not followed from {from} to {to} at {speed} m/s: it ends at {}",
                    trial.at()
                );
                self.unfollowed[0] += 1;
            }
        }
    }

    #[track_caller]
    fn assert_within(&self, [unrouted, unfollowed]: [f64; 2]) {
        println!("{self:?}");
        let share = |[part, whole]: [usize; 2]| part as f64 / whole as f64;
        assert!(
            share(self.unrouted) <= unrouted && share(self.unfollowed) <= unfollowed,
            "{self:?}"
        );
    }
}

fn cluttered_room(rng: &mut Rng) -> Level {
    let mut level = Level::default();
    level.add_object(Object::cuboid([-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]).unwrap());
    while level.objects().len() < 25 {
        let half =
            DVec3::new(between(rng, 0.1, 1.5), between(rng, 0.1, 0.8), between(rng, 0.1, 1.5));
        let at =
            DVec3::new(between(rng, -7.0, 7.0), between(rng, 0.0, 1.8), between(rng, -7.0, 7.0));
        let tilt = if rng.u32(..3) == 0 { between(rng, -0.6, 0.6) } else { 0.0 };
        let placement = Placement::turned(at, [tilt, between(rng, -1.0, 1.0), 0.0]);
        let object = Object::cuboid(-half, half).unwrap().placed(placement).unwrap();
        if !object.bounds().overlaps(&Aabb::new([-0.5, 0.0, -0.5], [0.5, 2.0, 0.5])) {
            level.add_object(object);
        }
    }
    level
}

#[test]
fn in_cluttered_rooms() {
    let mut tally = Tally::default();
    // It takes over a thousand routes to measure one miss in a thousand.
    for seed in 0..rounds(2, 42) {
        println!("seed {seed}");
        let (rng, settings) =
            (&mut Rng::with_seed(seed), if seed % 2 == 0 { "" } else { EVERY_MOVE });
        tally.add(&cluttered_room(rng), &character(settings).unwrap(), DVec3::ZERO, rng, [200, 50]);
    }
    tally.assert_within([0.0, 0.001]);
}

#[test]
#[ignore = "needs the corpus"]
fn on_real_maps() {
    let mut tally = Tally::default();
    for (file, start) in
        [("zdm2.glb", [-6.9, -2.3, -25.4]), ("ecctrl_test_map.glb", [-6.67, 0.0, 143.33])]
    {
        let level = Level::from(Mesh::load(corpus(&format!("levels/{file}"))).unwrap());
        for settings in ["", EVERY_MOVE] {
            println!("{file} with {settings:?}");
            tally.add(
                &level,
                &character(settings).unwrap(),
                start.into(),
                &mut Rng::with_seed(25),
                [1500, 300],
            );
        }
    }
    tally.assert_within([0.0, 0.001]);
}
