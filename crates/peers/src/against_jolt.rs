//! A thousand walkers with mixed input, beside Jolt's bare move.

use surefoot::CharacterDef;
use surefoot::body::{Body, BodyInput, BodySettings};
use surefoot::glam::{DVec2, DVec3, Vec3Swizzles};

use crate::Result;
use crate::crowd::{Crowd, ghosts};
use crate::input::Mixed;
use crate::jolt::JoltCrowd;
use crate::levels::{Course, DT};
use crate::race::{Outcome, Race, time};

const WALKERS: usize = 1000;
/// Ticks in a round. The first two seconds, in which they land and fall out of step, do not count.
const TICKS: usize = 10;
const WARM_UP: usize = 120 / TICKS;
const ROUNDS: usize = 3 * WARM_UP;
/// The share by which the two sides' distances may differ.
const ALIKE: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Move,
    Tick,
    /// A tick, and the interpolated pose.
    Drawn,
    /// A tick in which all stand.
    Idle,
}

pub fn race(work: Work, def: &CharacterDef, course: &Course) -> Result<Outcome> {
    let starts = course.starts(WALKERS);
    let body = |&start: &DVec3| Body::new(BodySettings::default(), start);
    let mut bodies = starts.iter().map(body).collect::<surefoot::Result<Vec<_>>>()?;
    let mut crowd = Crowd::new(&ghosts(def)?, course, &starts)?;
    let mut theirs = JoltCrowd::new(&course.shape, &starts);
    let (mut input, mut race) = (Mixed::new(WALKERS, 1), Race::default());
    let (mut places, mut metres) = ([starts.clone(), starts], [0.0; 2]);
    for round in 0..ROUNDS {
        let wishes = if work == Work::Idle { &[DVec2::ZERO; WALKERS] } else { input.next(TICKS) };
        crowd.steer(wishes);
        theirs.steer(wishes);
        let tick = |_| match work {
            Work::Move => step(&mut bodies, course, wishes),
            Work::Tick | Work::Idle => crowd.tick(),
            Work::Drawn => {
                crowd.tick();
                crowd.draw();
            }
        };
        let own = time(WALKERS * TICKS, || (0..TICKS).for_each(tick));
        let other = time(WALKERS * TICKS, || (0..TICKS).for_each(|_| theirs.step()));

        let ours = match work {
            Work::Move => bodies.iter().map(Body::position).collect(),
            _ => crowd.positions(),
        };
        let before = std::mem::replace(&mut places, [ours, theirs.positions()]);
        if round >= WARM_UP {
            race.round(own, other);
            for side in 0..2 {
                let ends = before[side].iter().zip(&places[side]);
                metres[side] += ends.map(|(from, to)| from.xz().distance(to.xz())).sum::<f64>();
            }
        }
    }
    let note = format!("{:.0} and {:.0} m walked", metres[0], metres[1]);
    if work != Work::Idle && (metres[0] / metres[1] - 1.0).abs() > ALIKE {
        return Err(format!("the two sides did not travel alike: {note}").into());
    }
    Ok(race.finish(note))
}

fn step(bodies: &mut [Body], course: &Course, wishes: &[DVec2]) {
    for (body, &wish) in bodies.iter_mut().zip(wishes) {
        body.step(&course.level, &BodyInput::moving(wish), DT).expect("the input is in range");
    }
}
