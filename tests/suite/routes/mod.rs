//! Routes, followers and surveys.

mod edits;
mod following;
mod random_play;
mod surveys;
mod ways;

use surefoot::glam::DVec3;
use surefoot::route::{Follower, Navigator, Route, Status};
use surefoot::scenario::{Loader, Scenario};
use surefoot::{CharacterDef, CharacterId, World};

const DT: f64 = 1.0 / 60.0;
const EVERY_MOVE: &str = "air_jumps = 1
    moves = ['mantle', 'prone', 'slide', 'dash', 'wall_jump', 'crouch_jump', 'ledge_hang']";

/// A box as a scenario writes one.
fn solid(min: [f64; 3], max: [f64; 3]) -> String {
    format!("[[level.mesh]]\nmin = {min:?}\nmax = {max:?}\n")
}

/// A floor from -4 to 4 along X and from -2 to 12 along Z, between walls.
fn hall() -> String {
    solid([-5.0, -1.0, -3.0], [5.0, 0.0, 13.0]) + &walls()
}

fn walls() -> String {
    [
        solid([-5.0, -6.0, -3.0], [-4.0, 9.0, 13.0]),
        solid([4.0, -6.0, -3.0], [5.0, 9.0, 13.0]),
        solid([-5.0, -6.0, -3.0], [5.0, 9.0, -2.0]),
        solid([-5.0, -6.0, 12.0], [5.0, 9.0, 13.0]),
    ]
    .concat()
}

/// A wall across that at Z = 5, with an opening from one X to another.
fn wall_with_door([left, right]: [f64; 2], height: f64) -> String {
    solid([-4.0, 0.0, 5.0], [left, 9.0, 5.25])
        + &solid([right, 0.0, 5.0], [4.0, 9.0, 5.25])
        + &solid([left, height, 5.0], [right, 9.0, 5.25])
}

fn scenario(text: &str) -> Scenario {
    Loader::default().parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// One character in a level, with its navigator.
struct Trial {
    world: World,
    hero: CharacterId,
    navigator: Navigator,
}

impl Trial {
    /// `settings` are those of a scenario's character.
    fn new(level: &str, settings: &str) -> Self {
        let run = scenario(&format!("{level}\n[[character]]\n{settings}")).start().unwrap();
        let (world, hero) = (run.world().clone(), run.actors().next().unwrap().1);
        Self { navigator: Navigator::new(world[hero].def()), world, hero }
    }

    fn in_world(mut world: World, def: &CharacterDef, at: impl Into<DVec3>) -> Self {
        let hero = world.spawn(def, at).unwrap();
        Self { world, hero, navigator: Navigator::new(def) }
    }

    fn at(&self) -> DVec3 {
        self.world[self.hero].position()
    }

    fn route(&mut self, to: impl Into<DVec3>) -> Option<Route> {
        self.navigator.route(&self.world, self.at(), to).ok()
    }

    fn tick(&mut self, follower: &mut Follower, dt: f64) {
        let input = follower.steer(&mut self.navigator, &self.world, self.hero, dt);
        self.world[self.hero].apply(&input).unwrap();
        self.world.tick(dt).unwrap();
    }

    /// Returns the seconds that it took, if it arrives within so many.
    fn follow(&mut self, mut follower: Follower, dt: f64, seconds: f64) -> Option<f64> {
        for tick in 0..(seconds / dt) as u32 {
            self.tick(&mut follower, dt);
            if follower.status() != Status::Going {
                return (follower.status() == Status::Arrived).then_some(f64::from(tick) * dt);
            }
        }
        None
    }

    /// A route leads there, and is followed at a walk and at a run, at three tick rates.
    #[track_caller]
    fn assert_gets_to(&mut self, to: [f64; 3]) -> Route {
        let route = self
            .navigator
            .route(&self.world, self.at(), to)
            .unwrap_or_else(|reason| panic!("{reason}"));
        let start = self.world.clone();
        for (speed, hz) in [(4.0, 30.0), (4.0, 144.0), (1.4, 60.0)] {
            self.world = start.clone();
            let took = self.follow(Follower::new(to).at_speed(speed).unwrap(), 1.0 / hz, 60.0);
            let (at, end) = (self.at(), route.waypoints().last().unwrap().position);
            assert!(
                took.is_some() && at.distance(end) < 0.4,
                "at {at}, at {speed} m/s and {hz} Hz, on {route:#?}"
            );
        }
        route
    }
}
