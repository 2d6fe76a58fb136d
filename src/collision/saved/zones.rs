//! Zones.

use super::objects::check_placement;
use crate::Result;
use crate::collision::Zone;
use crate::snapshot::v3;

impl Zone {
    pub(in crate::collision) fn save(&self) -> v3::Zone {
        let Self { kind, shape, direction, rung_spacing, placement, .. } = *self;
        v3::Zone { kind, shape, direction, rung_spacing, placement }
    }

    pub(super) fn load(saved: v3::Zone) -> Result<Self> {
        let zone = Self::new(saved.kind, saved.shape.min, saved.shape.max)?
            .with_direction(saved.direction)?
            .with_rung_spacing(saved.rung_spacing)?;
        Ok(Self { placement: check_placement(saved.placement)?, ..zone })
    }
}
