//! The lines that show a zone.

use surefoot::collision::Zone;
use surefoot::glam::DVec3;

/// More would be too slow to draw.
const MAX_RUNGS: usize = 2000;

/// The two ends of each rail and rung of a ladder. Other zones have none.
pub fn ladder(zone: &Zone) -> impl Iterator<Item = [DVec3; 2]> + use<> {
    let (up, spacing) = (zone.up(), zone.rung_spacing());
    let length = 2.0 * zone.reach(up);
    let rail = move |first: DVec3| [first - up * spacing, first + up * (length - spacing)];
    zone.rungs().next().into_iter().flatten().map(rail).chain(zone.rungs().take(MAX_RUNGS))
}
