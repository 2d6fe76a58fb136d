//! The stances beside standing, crouching and hanging: prone, and a game's own.

use super::measure::ClipFacts;
use crate::animation::{ClipId, Rig};
use crate::base::check;
use crate::body::{BodySettings, Core, Stance};
use crate::character::{CharacterSettings, Move, StanceSettings};
use crate::{Error, ErrorKind, Result};

/// The share of its standing height that it lies under, if no clip says.
const PRONE: f64 = 0.35;

/// Whole millimetres, so that a stated size is one that a person can type.
pub(super) fn rounded_up(metres: f64) -> f64 {
    (metres * 1e3).ceil() / 1e3
}

impl StanceSettings {
    pub(super) fn clips(&self, rig: &Rig) -> Result<Vec<ClipId>> {
        let idle =
            self.idle.iter().map(|name| rig.find_clip(name).map_err(|error| error.for_key("idle")));
        let gaits = self
            .gaits
            .iter()
            .map(|name| rig.find_clip(name).map_err(|error| error.for_key("gaits")));
        idle.chain(gaits).collect()
    }

    fn core(&self, rig: &Rig, clips: &[ClipFacts], body: &BodySettings) -> Result<Core> {
        let measured =
            self.clips(rig)?.iter().map(|clip| clips[clip.index()].height).reduce(f64::max);
        let height = self.height.or(measured.map(rounded_up)).ok_or_else(|| {
            Error::invalid(
                "the stance has no size",
                "give it a `height`, or an `idle` clip to measure",
            )
        })?;
        let width =
            check::in_range("width", self.width.unwrap_or(body.stand.width), 0.01..=1000.0)?;
        Ok(Core::new(width, check::in_range("height", height, 0.01..=1000.0)?))
    }
}

/// `prone_height` is that of its prone clips.
pub(super) fn add_cores(
    body: &mut BodySettings,
    rig: &Rig,
    clips: &[ClipFacts],
    prone_height: Option<f64>,
    settings: &CharacterSettings,
) -> Result<()> {
    if settings.has_move(Move::Prone) {
        let measured = prone_height.unwrap_or(PRONE * body.stand.height).min(body.crouch.height);
        body.prone = Some(Core::new(body.crouch.width, settings.prone_height.unwrap_or(measured)));
    }
    for (index, (name, stance)) in settings.stances.iter().flatten().enumerate() {
        let place = |error: Error| error.for_key(name).for_key("stances");
        if Stance::BUILT_IN.iter().any(|stance| stance.name() == name) {
            return Err(place(Error::invalid(
                format!("the stance {name:?} is built in"),
                "choose another name",
            )));
        }
        let core = stance.core(rig, clips, body).map_err(place)?;
        let Some(slot) = body.custom_stances.get_mut(index) else {
            let cause = format!("there are over {} stances of your own", Stance::CUSTOM.len());
            return Err(place(Error::new(ErrorKind::TooLarge, cause, "make this one a state")));
        };
        *slot = Some(core);
    }
    Ok(())
}
