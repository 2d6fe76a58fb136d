//! The feet in a snapshot.

use super::Feet;
use super::clearance::FootClearance;
use super::fit::FootFit;
use super::foothold::Foothold;
use super::holds::Holds;
use crate::animation::MAX_FEET;
use crate::snapshot::v3;

impl Feet {
    pub fn save(&self) -> v3::Feet {
        let Foothold { base, levels, toes } = self.foothold;
        v3::Feet {
            offset: self.offset,
            lift: self.lift,
            sink: self.sink,
            holds: self.holds.as_ref().map(Holds::save),
            foothold: v3::Foothold { base, levels, toes },
            clearance: v3::FootClearance {
                toes: self.clearance.toes,
                heights: self.clearance.heights,
            },
            on_floor: self.on_floor,
            hung_for: self.hung_for,
        }
    }

    pub fn load(saved: &v3::Feet, fits: [FootFit; MAX_FEET]) -> Self {
        let v3::Foothold { base, levels, toes } = saved.foothold;
        Self {
            offset: saved.offset,
            lift: saved.lift,
            sink: saved.sink,
            fits,
            holds: saved.holds.as_ref().map(Holds::load),
            foothold: Foothold { base, levels, toes },
            clearance: FootClearance {
                toes: saved.clearance.toes,
                heights: saved.clearance.heights,
            },
            on_floor: saved.on_floor,
            hung_for: saved.hung_for,
        }
    }
}
