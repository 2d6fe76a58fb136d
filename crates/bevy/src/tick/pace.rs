//! Whether the ticks keep the fixed loop's time.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::TickedElsewhere;

/// The game has chosen a schedule that is not one of the fixed loop's.
#[derive(Resource)]
pub struct OutsideFixedLoop;

#[derive(SystemParam)]
pub struct Pace<'w> {
    time: Res<'w, Time<Fixed>>,
    outside: Option<Res<'w, OutsideFixedLoop>>,
    elsewhere: Option<Res<'w, TickedElsewhere>>,
}

impl Pace<'_> {
    pub fn is_fixed(&self) -> bool {
        self.outside.is_none() || self.elsewhere.is_some()
    }

    /// How far from the tick before last to the last one to draw. Only the fixed loop tells how
    /// near the next tick is.
    pub fn alpha(&self) -> f64 {
        if self.is_fixed() { self.time.overstep_fraction_f64() } else { 1.0 }
    }
}

pub fn is_fixed(pace: Pace) -> bool {
    pace.is_fixed()
}
