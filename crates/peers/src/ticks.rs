//! Whole ticks of a crowd on blocks.

use rayon::ThreadPoolBuilder;
use surefoot::character::CharacterSettings;
use surefoot::collision::Layers;
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, World};

use crate::Result;
use crate::levels::{Course, DT, wishes};
use crate::moves::Tally;
use crate::poses::{Archives, OzzCrowd};
use crate::race::{Outcome, Race, time};
use crate::rapier::RapierCrowd;

const CROWD: usize = 10_000;
/// Ticks in a round. The first second, in which they land, does not count.
const TICKS: usize = 5;
const WARM_UP: usize = 60 / TICKS;
const ROUNDS: usize = 2 * WARM_UP;

#[derive(Clone)]
struct Crowd(World);

impl Crowd {
    fn new(def: &CharacterDef, course: &Course, count: usize) -> Result<Self> {
        let mut world = World::new(course.level.clone());
        course.starts(count).into_iter().try_for_each(|start| world.spawn(def, start).map(drop))?;
        Ok(Self(world))
    }

    /// Microseconds for each character and tick.
    fn round(&mut self, round: usize, tick: fn(&mut World, f64) -> surefoot::Result<()>) -> f64 {
        let wishes = wishes(self.0.characters().len(), round * TICKS / 60);
        for ((_, character), &wish) in self.0.characters_mut().zip(&wishes) {
            character.set_wished_velocity(wish).expect("the wish is in range");
        }
        time(wishes.len() * TICKS, || {
            (0..TICKS).try_for_each(|_| tick(&mut self.0, DT)).expect("so is the time")
        })
    }

    fn positions(&self) -> Vec<DVec3> {
        self.0.characters().map(|(_, character)| character.position()).collect()
    }
}

/// Characters that pass through each other, as the peers' do.
fn ghosts(def: &CharacterDef) -> Result<CharacterDef> {
    let mut settings = CharacterSettings::default();
    settings.collision_mask = Some(Layers::NONE);
    Ok(CharacterDef::with_settings(def.rig().clone(), &settings)?)
}

pub fn against_peers(def: &CharacterDef, archives: &Archives) -> Result<Outcome> {
    let course = Course::blocks(64)?;
    let (mut ours, mut race) = (Crowd::new(&ghosts(def)?, &course, CROWD)?, Race::default());
    let (mut bodies, mut poses) =
        (RapierCrowd::new(&course, &course.starts(CROWD)), OzzCrowd::new(archives, CROWD));
    let mut tallies = [(); 2].map(|()| Tally::new(Vec::new()));
    for round in 0..ROUNDS {
        let (own, wishes) = (ours.round(round, World::tick), wishes(CROWD, round * TICKS / 60));
        let other = time(CROWD * TICKS, || {
            for tick in round * TICKS..(round + 1) * TICKS {
                poses.evaluate(tick);
                bodies.step(&wishes);
            }
        });
        if round >= WARM_UP {
            race.round(own, other);
            tallies[0].add(ours.positions(), TICKS, &bodies);
            tallies[1].add(bodies.positions(), TICKS, &bodies);
        }
    }
    Ok(race.finish(tallies[0].compare(&tallies[1])?))
}

pub fn two_threads(def: &CharacterDef) -> Result<Outcome> {
    let mut one = Crowd::new(&ghosts(def)?, &Course::blocks(64)?, CROWD)?;
    let (mut two, mut race) = (one.clone(), Race::default());
    let pool = ThreadPoolBuilder::new().num_threads(2).build()?;
    for round in 0..3 * ROUNDS {
        let times =
            (pool.install(|| two.round(round, World::par_tick)), one.round(round, World::tick));
        if round >= WARM_UP {
            race.round(times.0, times.1);
        }
    }
    if one.positions() != two.positions() {
        return Err("two threads gave other positions than one".into());
    }
    Ok(race.finish("against one thread; the same bits".into()))
}

/// Characters that collide, one to about 9 m².
pub fn growth(def: &CharacterDef) -> Result<Outcome> {
    let mut small = Crowd::new(def, &Course::blocks(304)?, CROWD)?;
    let (mut large, mut race) =
        (Crowd::new(def, &Course::blocks(960)?, 10 * CROWD)?, Race::default());
    for round in 0..ROUNDS {
        let times = (small.round(round, World::tick), large.round(round, World::tick));
        if round >= WARM_UP {
            race.round(times.0, times.1);
        }
    }
    Ok(race.finish("10,000 who collide, against 100,000; lower is better".into()))
}
