//! The stances, directions and speeds that capture keeps up for long enough to play on and on.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::DVec2;

use super::sift::STILL;
use crate::animation::{TAKE_RATE, TakeMotion};
use crate::base::math::{wrap_angle, yaw_of};
use crate::body::Stance;

pub(super) const STANCES: [Stance; 2] = [Stance::Stand, Stance::Crouch];
const DIRECTIONS: usize = 8;
/// Speeds are told apart in bands of so many m/s.
const BAND: f64 = 0.25;
const BANDS: usize = 48;
/// Frames for which a motion must last to be steady, and the share by which its velocity may change.
pub(super) const STEADY: usize = 15;
const WANDER: f32 = 0.25;
/// Seconds of steady motion that cover a band, mirrors included.
const ENOUGH: f64 = 2.5;
/// The least and greatest wished speed that a captured one serves for, as shares of it.
const HURRY: [f64; 2] = [0.6, 1.15];
/// Radians by which its legs may turn from its facing, to go ahead.
const MAX_TWIST: f64 = 0.85;
/// What those are wider by, for one that shows a take. It must not flicker between the two sources.
const LOYALTY: f64 = 1.1;

/// A range of speeds that a kind's takes have, in one stance and direction. See
/// [`CharacterDef::coverage`](crate::CharacterDef::coverage).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// [`Stance::Stand`] or [`Stance::Crouch`].
    pub stance: Stance,
    /// Radians to the left of the way that it faces: one of eight. `None` for standing still.
    pub direction: Option<f64>,
    /// The least and the greatest, in m/s.
    pub speeds: [f64; 2],
    /// Of such capture, mirrors included.
    pub seconds: f64,
}

/// Seconds of steady motion, by stance.
#[derive(Debug)]
pub(super) struct Speeds {
    still: [f64; 2],
    moving: [[[f64; BANDS]; DIRECTIONS]; 2],
}

/// How a wish is served.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    /// The captured speed over the wished one.
    pub share: f64,
    /// Radians by which the legs must turn, for the captured direction to be the wished one.
    pub twist: f64,
}

pub(super) fn stance_index(stance: Stance) -> usize {
    usize::from(stance == Stance::Crouch)
}

fn direction_of(velocity: DVec2) -> usize {
    ((yaw_of(velocity) + 2.0 * PI) / FRAC_PI_4 + 0.5) as usize % DIRECTIONS
}

impl Speeds {
    pub fn new() -> Self {
        Self { still: [0.0; 2], moving: [[[0.0; BANDS]; DIRECTIONS]; 2] }
    }

    /// Counts the first of some `frames` of a character of a `size`, if they are steady.
    pub fn count(&mut self, stance: Stance, frames: &[TakeMotion], size: f64) {
        let (stance, velocity) = (stance_index(stance), frames[0].velocity);
        let speed = f64::from(velocity.length()) / size;
        if frames.iter().all(|it| f64::from(it.velocity.length()) < STILL * size) {
            self.still[stance] += 1.0 / TAKE_RATE;
        } else if frames
            .iter()
            .all(|it| it.velocity.distance(velocity) < WANDER * velocity.length())
        {
            let bands = &mut self.moving[stance][direction_of(velocity.into())];
            bands[((speed / BAND) as usize).min(BANDS - 1)] += 1.0 / TAKE_RATE;
        }
    }

    pub fn has_travel(&self) -> bool {
        self.moving.as_flattened().as_flattened().iter().any(|&seconds| seconds >= ENOUGH)
    }

    /// For a `velocity` in model space. `None` if nothing is near it.
    pub fn cover(&self, stance: Stance, velocity: DVec2, shows_a_take: bool) -> Option<Cover> {
        let (stance, speed) = (stance_index(stance), velocity.length());
        let loyalty = if shows_a_take { LOYALTY } else { 1.0 };
        if speed < STILL * loyalty {
            return (self.still[stance] >= ENOUGH).then_some(Cover { share: 1.0, twist: 0.0 });
        }
        let along = |direction: usize, most_twist: f64| {
            let twist = wrap_angle(yaw_of(velocity) - direction as f64 * FRAC_PI_4);
            // What rounding has left would cost a turn of the waist in every pose.
            let twist = if twist.abs() < 1e-3 { 0.0 } else { twist };
            let bands = (0..BANDS).filter(|&band| self.moving[stance][direction][band] >= ENOUGH);
            let nearest = bands
                .map(|band| speed.clamp(band as f64 * BAND, (band + 1) as f64 * BAND))
                .min_by(|a, b| (a - speed).abs().total_cmp(&(b - speed).abs()))?;
            let serves = (HURRY[0] / loyalty..=HURRY[1] * loyalty).contains(&(speed / nearest));
            (serves && twist.abs() <= most_twist).then_some(Cover { share: nearest / speed, twist })
        };
        // Capture has far more of going ahead than of any other way, so that is tried first.
        along(0, MAX_TWIST * loyalty).or_else(|| along(direction_of(velocity), FRAC_PI_4))
    }

    /// For a character of a `size`.
    pub fn list(&self, size: f64) -> Vec<Coverage> {
        let mut list = Vec::new();
        for (index, stance) in STANCES.into_iter().enumerate() {
            if self.still[index] >= ENOUGH {
                list.push(Coverage {
                    stance,
                    direction: None,
                    speeds: [0.0; 2],
                    seconds: self.still[index],
                });
            }
            for (direction, bands) in self.moving[index].iter().enumerate() {
                let (direction, mut first) = (Some(wrap_angle(direction as f64 * FRAC_PI_4)), 0);
                for run in bands.chunk_by(|a, b| (*a >= ENOUGH) == (*b >= ENOUGH)) {
                    if run[0] >= ENOUGH {
                        let speeds =
                            [first, first + run.len()].map(|band| band as f64 * BAND * size);
                        list.push(Coverage {
                            stance,
                            direction,
                            speeds,
                            seconds: run.iter().sum(),
                        });
                    }
                    first += run.len();
                }
            }
        }
        list
    }
}
