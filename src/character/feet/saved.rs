//! The feet in a snapshot.

use super::Feet;
use super::clearance::FootClearance;
use super::fit::FootFit;
use super::foothold::Foothold;
use crate::animation::MAX_FEET;
use crate::snapshot::v2;

impl Feet {
    pub fn save(&self) -> v2::Feet {
        let Foothold { base, levels, toes } = self.foothold;
        v2::Feet {
            offset: self.offset,
            hold: v2::Foothold { base, levels, toes },
            drag: v2::FootClearance { toes: self.clearance.toes, heights: self.clearance.heights },
            on_floor: self.on_floor,
            hung_for: self.hung_for,
        }
    }

    pub fn load(saved: &v2::Feet, fits: [FootFit; MAX_FEET]) -> Self {
        let v2::Foothold { base, levels, toes } = saved.hold;
        Self {
            offset: saved.offset,
            fits,
            foothold: Foothold { base, levels, toes },
            clearance: FootClearance { toes: saved.drag.toes, heights: saved.drag.heights },
            on_floor: saved.on_floor,
            hung_for: saved.hung_for,
        }
    }
}
