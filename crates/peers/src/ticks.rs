//! Whole ticks of large crowds on blocks.

use rayon::ThreadPoolBuilder;
use surefoot::CharacterDef;
use surefoot::glam::DVec2;

use crate::Result;
use crate::crowd::{Crowd, ghosts};
use crate::input::{Mixed, steady};
use crate::levels::Course;
use crate::moves::Tally;
use crate::poses::{Archives, OzzCrowd};
use crate::race::{Outcome, Race, time};
use crate::rapier::RapierCrowd;

const CROWD: usize = 10_000;
/// Metres along the side of a level that gives each of them about 9 m².
const SIDE: i32 = 304;
/// Ticks in a round. The first second, in which they land, does not count.
const TICKS: usize = 5;
const WARM_UP: usize = 60 / TICKS;
const ROUNDS: usize = 2 * WARM_UP;

fn crowd(def: &CharacterDef, side: i32, count: usize) -> Result<Crowd> {
    let course = Course::blocks(side)?;
    Crowd::new(def, &course, &course.starts(count))
}

/// Microseconds for each character and tick.
fn round(crowd: &mut Crowd, wishes: &[DVec2], tick: fn(&mut Crowd)) -> f64 {
    crowd.steer(wishes);
    time(wishes.len() * TICKS, || (0..TICKS).for_each(|_| tick(crowd)))
}

pub fn against_peers(def: &CharacterDef, archives: &Archives) -> Result<Outcome> {
    let course = Course::blocks(64)?;
    let starts = course.starts(CROWD);
    let (mut ours, mut race) = (Crowd::new(&ghosts(def)?, &course, &starts)?, Race::default());
    let (mut bodies, mut poses) =
        (RapierCrowd::new(&course, &starts), OzzCrowd::new(archives, CROWD));
    let mut tallies = [(); 2].map(|()| Tally::new(Vec::new()));
    for index in 0..ROUNDS {
        let wishes = steady(CROWD, index * TICKS / 60);
        let own = round(&mut ours, &wishes, Crowd::tick);
        let other = time(CROWD * TICKS, || {
            for tick in index * TICKS..(index + 1) * TICKS {
                poses.evaluate(tick);
                bodies.step(&wishes);
            }
        });
        if index >= WARM_UP {
            race.round(own, other);
            tallies[0].add(ours.positions(), TICKS, &bodies);
            tallies[1].add(bodies.positions(), TICKS, &bodies);
        }
    }
    Ok(race.finish(tallies[0].compare(&tallies[1])?))
}

/// Runs so many rounds of mixed input. `both` gives the times of the two sides.
fn in_turns(rounds: usize, mut both: impl FnMut(&[DVec2]) -> [f64; 2]) -> Race {
    let (mut input, mut race) = (Mixed::new(CROWD, 1), Race::default());
    for index in 0..rounds {
        let [ours, theirs] = both(input.next(TICKS));
        if index >= WARM_UP {
            race.round(ours, theirs);
        }
    }
    race
}

pub fn colliding(def: &CharacterDef) -> Result<Outcome> {
    let mut crowds = [crowd(&ghosts(def)?, SIDE, CROWD)?, crowd(def, SIDE, CROWD)?];
    let both = |wishes: &[DVec2]| crowds.each_mut().map(|crowd| round(crowd, wishes, Crowd::tick));
    let race = in_turns(2 * ROUNDS, both);
    Ok(race.finish("10,000 who pass through each other, against 10,000 who collide".into()))
}

pub fn two_threads(def: &CharacterDef) -> Result<Outcome> {
    let mut one = crowd(def, SIDE, CROWD)?;
    let (mut two, pool) = (one.clone(), ThreadPoolBuilder::new().num_threads(2).build()?);
    let race = in_turns(3 * ROUNDS, |wishes| {
        let shared = pool.install(|| round(&mut two, wishes, Crowd::par_tick));
        [shared, round(&mut one, wishes, Crowd::tick)]
    });
    if one.positions() != two.positions() {
        return Err("two threads gave other positions than one".into());
    }
    Ok(race.finish("10,000 who collide, against one thread; the same bits".into()))
}

pub fn growth(def: &CharacterDef) -> Result<Outcome> {
    let (mut small, mut large) = (crowd(def, SIDE, CROWD)?, crowd(def, 960, 10 * CROWD)?);
    let mut race = Race::default();
    for index in 0..ROUNDS {
        let wishes = steady(10 * CROWD, index * TICKS / 60);
        let few = round(&mut small, &wishes[..CROWD], Crowd::tick);
        let many = round(&mut large, &wishes, Crowd::tick);
        if index >= WARM_UP {
            race.round(few, many);
        }
    }
    Ok(race.finish("10,000 who collide, against 100,000; lower is better".into()))
}

/// 100 characters with mixed input. Callgrind counts only inside [`counted_tick`], which ticks
/// them 30,000 times in all.
pub fn for_counting(def: &CharacterDef, course: &Course) -> Result<()> {
    let (mut crowd, mut input) =
        (Crowd::new(def, course, &course.starts(100))?, Mixed::new(100, 1));
    for tick in 0..360 {
        crowd.steer(input.next(1));
        if tick < 60 { crowd.tick() } else { counted_tick(&mut crowd) }
    }
    Ok(())
}

#[inline(never)]
fn counted_tick(crowd: &mut Crowd) {
    crowd.tick();
    // Keeps this from being a jump, or merged with its like.
    std::hint::black_box(crowd);
}
