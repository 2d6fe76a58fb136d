//! A bare body's move beside Rapier's, with steps and snapping.

use surefoot::body::{Body, BodyInput, BodySettings};
use surefoot::glam::{DVec3, Vec3Swizzles};

use crate::Result;
use crate::input::{SPEED, steady};
use crate::levels::{Course, DT};
use crate::race::{Outcome, Race, time};
use crate::rapier::RapierCrowd;

const WALKERS: usize = 1000;
/// Ticks in a round, and rounds. The first second, in which they land, does not count.
const TICKS: usize = 10;
const ROUNDS: usize = 30;

/// What one side's walkers have done, looked at once a round.
pub struct Tally {
    positions: Vec<DVec3>,
    metres: f64,
    overlaps: usize,
    /// Rounds in the open at under 80% of the wished speed.
    slowed: usize,
}

impl Tally {
    pub fn new(positions: Vec<DVec3>) -> Self {
        Self { positions, metres: 0.0, overlaps: 0, slowed: 0 }
    }

    pub fn add(&mut self, positions: Vec<DVec3>, ticks: usize, judge: &RapierCrowd) {
        for (&before, &now) in self.positions.iter().zip(&positions) {
            let metres = before.xz().distance(now.xz());
            let is_open =
                || [before, before.midpoint(now), now].into_iter().all(|at| judge.is_open(at));
            self.metres += metres;
            self.overlaps += usize::from(judge.overlaps(now));
            self.slowed += usize::from(metres < 0.8 * SPEED * DT * ticks as f64 && is_open());
        }
        self.positions = positions;
    }

    /// Fails unless the two went about as far.
    pub fn compare(&self, theirs: &Self) -> Result<String> {
        let note = format!(
            "{:.0} and {:.0} m walked; {} and {} overlaps",
            self.metres, theirs.metres, self.overlaps, theirs.overlaps
        );
        if (0.75..1.33).contains(&(self.metres / theirs.metres)) {
            Ok(note)
        } else {
            Err(note.into())
        }
    }
}

pub fn race(course: &Course) -> Result<Outcome> {
    let starts = course.starts(WALKERS);
    // Rapier's controller has no inertia.
    let mut settings = BodySettings::default();
    (settings.acceleration, settings.air_acceleration) = (f64::INFINITY, f64::INFINITY);
    let mut ours = starts
        .iter()
        .map(|&start| Body::new(settings, start))
        .collect::<surefoot::Result<Vec<_>>>()?;
    let (mut theirs, mut race) = (RapierCrowd::new(course, &starts), Race::default());
    let mut tallies = [(); 2].map(|()| Tally::new(Vec::new()));
    for round in 0..ROUNDS {
        let wishes = steady(WALKERS, round * TICKS / 60);
        let own = time(WALKERS * TICKS, || {
            for _ in 0..TICKS {
                for (body, &wish) in ours.iter_mut().zip(&wishes) {
                    body.step(&course.level, &BodyInput::moving(wish), DT)
                        .expect("the input is in range");
                }
            }
        });
        let other = time(WALKERS * TICKS, || (0..TICKS).for_each(|_| theirs.step(&wishes)));
        if round * TICKS >= 60 {
            race.round(own, other);
            tallies[0].add(ours.iter().map(Body::position).collect(), TICKS, &theirs);
            tallies[1].add(theirs.positions(), TICKS, &theirs);
        }
    }
    let [own, other] = &tallies;
    Ok(race.finish(format!("{}; {} and {} slowed", own.compare(other)?, own.slowed, other.slowed)))
}
