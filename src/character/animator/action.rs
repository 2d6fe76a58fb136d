//! A clip that the game plays in place of locomotion.

use serde::{Deserialize, Serialize};

use super::warp::Warp;
use crate::Result;
use crate::animation::{ClipId, Play, PlayId, Rig, Transition};
use crate::base::check;

/// A clip that a character plays in place of locomotion. A [`ClipId`] converts to a one-shot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Action {
    pub(crate) play: Play,
    pub(crate) transition: Option<Transition>,
    pub(crate) locks_movement: Option<bool>,
    pub(crate) forced: bool,
    pub(crate) lowers_core: Option<bool>,
    pub(crate) faces_input: Option<bool>,
    pub(crate) turn_speed: Option<f64>,
    pub(crate) warp: Option<Warp>,
}

impl Action {
    /// An action that blends in quickly. It leaves the character free to move, unless it has root
    /// motion or the character file says otherwise.
    pub fn new(play: impl Into<Play>) -> Self {
        Self {
            play: play.into(),
            transition: None,
            locks_movement: None,
            forced: false,
            lowers_core: None,
            faces_input: None,
            turn_speed: None,
            warp: None,
        }
    }

    /// How it comes in.
    pub fn transition(self, transition: Transition) -> Self {
        Self { transition: Some(transition), ..self }
    }

    /// Whether the character ignores its wished velocity, and input begins no move, while this plays
    /// on the base layer.
    pub fn locks_movement(self, locks: bool) -> Self {
        Self { locks_movement: Some(locks), ..self }
    }

    /// Plays it even under a roof that it does not fit.
    pub fn forced(self) -> Self {
        Self { forced: true, ..self }
    }

    /// Whether the core's height follows its pose, in steps, so that a roll goes under what its tucked
    /// pose fits. The core rises again only where there is room. Default: no.
    pub fn lowers_core(self, lowers: bool) -> Self {
        Self { lowers_core: Some(lowers), ..self }
    }

    /// Whether the character turns at once toward its wished velocity as this starts, as for a dodge.
    /// Default: no.
    pub fn faces_input(self, faces: bool) -> Self {
        Self { faces_input: Some(faces), ..self }
    }

    /// Radians a second at which the character still turns while this locks its movement. Default: 0.
    pub fn turn_speed(self, speed: f64) -> Self {
        Self { turn_speed: Some(speed), ..self }
    }

    /// Stretches and turns the travel of a one-shot on the base layer, to arrive at a target.
    pub fn warp(self, warp: Warp) -> Self {
        Self { warp: Some(warp), ..self }
    }

    pub(crate) fn check(&self, rig: &Rig) -> Result<()> {
        rig.check_play(&self.play)?;
        self.play.check()?;
        self.transition.unwrap_or(Transition::CUT).check()?;
        check::in_range("turn_speed", self.turn_speed.unwrap_or(0.0), 0.0..=1e9)?;
        if let Some(warp) = self.warp {
            warp.check(rig, &self.play).map_err(|error| error.for_key("warp"))?;
        }
        Ok(())
    }
}

impl From<Play> for Action {
    fn from(play: Play) -> Self {
        Self::new(play)
    }
}

impl From<ClipId> for Action {
    fn from(clip: ClipId) -> Self {
        Self::new(clip)
    }
}

/// What has the base layer in place of locomotion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunningAction {
    pub id: PlayId,
    /// `None` for a blend space.
    pub clip: Option<ClipId>,
    pub locks_movement: bool,
    pub forced: bool,
    pub holds: bool,
    /// It loops, so any root motion in it is the way that the character travels.
    pub is_gait: bool,
    /// Its root motion takes the place of gravity.
    pub rises: bool,
    pub lowers_core: bool,
    pub turn_speed: f64,
}

impl RunningAction {
    /// One that another machine runs.
    pub fn shown(id: PlayId, clip: Option<ClipId>) -> Self {
        let (locks_movement, holds, is_gait, rises, lowers_core, turn_speed) = Default::default();
        Self {
            id,
            clip,
            locks_movement,
            forced: true,
            holds,
            is_gait,
            rises,
            lowers_core,
            turn_speed,
        }
    }
}
