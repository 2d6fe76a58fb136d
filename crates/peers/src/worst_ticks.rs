//! How much longer than usual one character's slowest ticks take.

use surefoot::CharacterDef;

use crate::Result;
use crate::crowd::Crowd;
use crate::input::Mixed;
use crate::levels::Course;
use crate::race::{Outcome, Times, time};

const WALKERS: usize = 200;
const TICKS: usize = 600;
/// Each tick counts at its quickest of so many like runs, which leaves out the system's own pauses.
const RUNS: usize = 3;

pub fn race(def: &CharacterDef, course: &Course) -> Result<Outcome> {
    let mut times = vec![f64::INFINITY; WALKERS * TICKS];
    for _ in 0..RUNS {
        let walks = course.starts(WALKERS).into_iter().zip(times.chunks_mut(TICKS));
        for (seed, (start, times)) in (0..).zip(walks) {
            let (mut alone, mut input) = (Crowd::new(def, course, &[start])?, Mixed::new(1, seed));
            for least in times {
                alone.steer(input.next(1));
                *least = least.min(time(1, || alone.tick()));
            }
        }
    }
    times.sort_by(f64::total_cmp);
    let [median, slow, worst] = [500, 999, 1000].map(|rank| times[(times.len() - 1) * rank / 1000]);
    Ok(Outcome {
        times: Times { ours: median, theirs: slow, ratio: slow / median },
        note: format!("the median, against the 99.9th percentile; the worst took {worst:.0}"),
    })
}
