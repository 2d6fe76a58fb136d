//! How much of each part of the drawn body a character has.

use crate::Result;
use crate::base::check;
use crate::character::CharacterSettings;

/// Each number is a share of the usual amount.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Looks {
    pub foot_planting: bool,
    pub stride_stretch: f64,
    pub turn_lag: f64,
    pub lean: f64,
    pub landing_dip: f64,
    pub inertia: f64,
}

impl Looks {
    pub(super) fn new(settings: &CharacterSettings) -> Result<Self> {
        let share = |key, given: Option<f64>| check::in_range(key, given.unwrap_or(1.0), 0.0..=1.5);
        Ok(Self {
            foot_planting: settings.foot_planting.unwrap_or(true),
            stride_stretch: share("stride_stretch", settings.stride_stretch)?,
            turn_lag: share("turn_lag", settings.turn_lag)?,
            lean: share("lean", settings.lean)?,
            landing_dip: share("landing_dip", settings.landing_dip)?,
            inertia: share("inertia", settings.inertia)?,
        })
    }
}
