//! Two guards patrol a yard. When the thief comes near they give chase, and follow through a duct.

use surefoot::collision::{Blocks, Level};
use surefoot::glam::DVec3;
use surefoot::route::{Follower, Navigator, Status};
use surefoot::{CharacterDef, CharacterId, Event, Result, World};

const DT: f64 = 1.0 / 60.0;
/// Metres within which a guard notices the thief, and catches it.
const SIGHT: f64 = 3.5;
const REACH: f64 = 1.0;
const HIDEOUT: [f64; 3] = [4.0, 0.0, 14.0];

struct Guard {
    id: CharacterId,
    /// The corners of its round. It makes for the first.
    posts: Vec<DVec3>,
    follower: Follower,
    is_chasing: bool,
}

impl Guard {
    fn new(world: &mut World, def: &CharacterDef, posts: &[[f64; 3]]) -> Result<Self> {
        let posts: Vec<DVec3> = posts.iter().map(|&post| post.into()).collect();
        let (id, follower) = (world.spawn(def, posts[0])?, Follower::new(posts[0]));
        Ok(Self { id, posts, follower, is_chasing: false })
    }

    fn think(&mut self, world: &mut World, thief: DVec3) -> Result<()> {
        if !self.is_chasing && world[self.id].position().distance(thief) < SIGHT {
            world[self.id].apply(&self.follower.stop())?;
            self.follower = Follower::new(thief).at_speed(2.2)?.within(REACH)?;
            self.is_chasing = true;
        }
        if self.is_chasing {
            self.follower.set_goal(thief);
        } else if self.follower.status() == Status::Arrived {
            self.posts.rotate_left(1);
            self.follower.set_goal(self.posts[0]);
        }
        Ok(())
    }
}

/// A yard and a cellar, with a duct between them that is 0.75 m wide and 1.25 m high.
fn level() -> Result<Level> {
    let mut blocks = Blocks::new(0.25)?;
    blocks.fill([-7.0, -1.0, -7.0], [7.0, 0.0, 16.0])?;
    blocks.fill([-7.0, 0.0, 6.0], [7.0, 4.0, 10.0])?;
    blocks.clear([-0.25, 0.0, 6.0], [0.5, 1.25, 10.0])?;
    blocks.fill([-2.0, 0.0, -2.0], [2.0, 3.0, 0.0])?;
    Ok(blocks.into())
}

/// Returns where the thief is caught.
fn play() -> Result<Option<DVec3>> {
    let (def, mut world) = (CharacterDef::mannequin(), World::new(level()?));
    // All three are of one kind, so they share what it has explored.
    let mut navigator = Navigator::new(&def);
    let thief = world.spawn(&def, [-6.0, 0.0, -6.0])?;
    let mut escape = Follower::new(HIDEOUT).at_speed(2.6)?;
    let mut guards = [
        Guard::new(&mut world, &def, &[[5.0, 0.0, 4.0], [-5.0, 0.0, 4.0]])?,
        Guard::new(&mut world, &def, &[[5.0, 0.0, -5.0], [4.0, 0.0, 2.0]])?,
    ];

    for tick in 0..40 * 60 {
        let input = escape.steer(&mut navigator, &world, thief, DT);
        world[thief].apply(&input)?;
        let seen_at = world[thief].position();
        for guard in &mut guards {
            guard.think(&mut world, seen_at)?;
            let input = guard.follower.steer(&mut navigator, &world, guard.id, DT);
            world[guard.id].apply(&input)?;
        }
        world.tick(DT)?;

        for (number, guard) in (1..).zip(&guards) {
            let (time, at) = (f64::from(tick) * DT, world[guard.id].position());
            for event in world[guard.id].events() {
                if let Some(stance) = event.stance() {
                    println!("{time:5.1} s  guard {number} at {at:.1}: {} {stance}", event.kind());
                } else if *event == Event::Arrived
                    && guard.is_chasing
                    && escape.status() == Status::Arrived
                {
                    println!("{time:5.1} s  guard {number} has the thief, at {seen_at:.1}");
                    return Ok(Some(seen_at));
                } else if *event == Event::Arrived && !guard.is_chasing {
                    println!("{time:5.1} s  guard {number} is at its post, {at:.1}");
                }
            }
        }
    }
    Ok(None)
}

fn main() -> Result<()> {
    play().map(|_| ())
}

#[test]
fn the_thief_is_caught_beyond_the_duct() {
    assert!(play().unwrap().is_some_and(|at| at.distance(HIDEOUT.into()) < 0.1));
}
