//! Chooses where a swinging foot comes down: whole on a tread, and clear of its risers.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::base::math::{flat, on_grid};
use crate::character::drawn::ground::{Ground, Spot};

/// In lengths from ankle to toe joint: how far a foot reaches behind its ankle and ahead of it, with
/// a little to spare.
const BACK: f64 = 0.6;
const TIP: f64 = 1.8;
/// Places that are tried for the foot on each side of where it would come down, and their spacing in
/// those lengths.
const TRIES: usize = 6;
const SPACING: f64 = 0.2;
/// The same lengths, in spacings.
const BACK_SAMPLES: usize = 3;
const BALL_SAMPLES: usize = 5;
const TIP_SAMPLES: usize = 9;
/// What it costs for the heel or the ball to have nothing under it, in spacings of shift.
const OVERHANG_COSTS: [f64; 2] = [4.0, 12.0];
/// Likewise, for a tread that is too far above or below the other foot's.
const LUNGE_COST: f64 = 10.0;
/// Points at which the way there is felt.
const WAY_SAMPLES: u32 = 6;

/// Offsets are from the body's position, and heights from the core's floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Foothold {
    /// Where the ankle would have come down, when this was chosen. `None` if that was too far off to feel.
    pub foreseen: Option<DVec2>,
    /// The ground under the place that was chosen for it.
    pub place: DVec3,
    /// Whether that is to be met exactly, as it is near an edge.
    pub is_tight: bool,
    /// The tallest riser on the way, in metres.
    pub riser: f64,
}

on_grid!(Foothold: foreseen, place, riser);

impl Foothold {
    /// For a foot at `from` whose ankle would come down at `foreseen`. `foot` is from ankle to toe joint.
    /// It would rather keep within a range of `heights`.
    pub fn choose(
        ground: &Ground,
        from: DVec2,
        foreseen: DVec2,
        foot: DVec2,
        heights: &RangeInclusive<f64>,
    ) -> Self {
        let open =
            Self { foreseen: Some(foreseen), place: flat(foreseen), is_tight: false, riser: 0.0 };
        let margin = TIP * foot.length();
        let area = [foreseen.min(from) - margin, foreseen.max(from) + margin];
        if ground.survey(area).is_level {
            return open;
        }
        // Over a ledge or in a wall, it keeps to the core's floor.
        let Some(spot) = ground.under(foreseen) else { return open };
        let riser = tallest_riser(ground, from, foreseen);
        let is_in_plane = |offset: DVec2| {
            ground
                .cast(foreseen + offset)
                .is_none_or(|other| unexplained(spot, other, offset) < margin / 20.0)
        };
        if (riser == 0.0 || heights.contains(&spot.height))
            && is_in_plane(foot * TIP)
            && is_in_plane(foot * -BACK)
        {
            return Self {
                place: open.place.with_y(spot.height),
                is_tight: riser > 0.0,
                riser,
                ..open
            };
        }
        let place = best_tread(ground, foreseen, spot, foot * SPACING, heights);
        Self { foreseen: Some(foreseen), place, is_tight: true, riser }
    }

    /// Just the ground at an offset. Its riser counts for so many metres at most.
    pub fn ahead(ground: &Ground, offset: DVec2, most: f64) -> Option<Self> {
        let spot = ground.under(offset)?;
        let riser = if spot.is_flat() { spot.height.abs().min(most) } else { 0.0 };
        Some(Self {
            foreseen: None,
            place: flat(offset).with_y(spot.height),
            is_tight: false,
            riser,
        })
    }

    /// Whether it was chosen for a landing more than so many metres from this one.
    pub fn is_stale(&self, foreseen: DVec2, metres: f64) -> bool {
        self.foreseen.is_none_or(|then| then.distance(foreseen) > metres)
    }

    /// What an ankle that would come down at `foreseen` must be moved by.
    pub fn shift_from(&self, foreseen: DVec2) -> DVec2 {
        if self.is_tight { self.place.xz() - foreseen } else { DVec2::ZERO }
    }

    /// The body has moved.
    pub fn leave_behind(&mut self, moved: DVec3) {
        self.foreseen = self.foreseen.map(|foreseen| foreseen - moved.xz());
        self.place -= moved;
    }
}

/// Metres between the heights of two spots that their slopes do not explain.
fn unexplained(from: Spot, to: Spot, way: DVec2) -> f64 {
    let rise = to.height - from.height;
    let [first, second] = [from, to].map(|spot| spot.contact.gradient().dot(way));
    (rise - rise.clamp(first.min(second), first.max(second))).abs()
}

fn tallest_riser(ground: &Ground, from: DVec2, to: DVec2) -> f64 {
    let way = (to - from) / f64::from(WAY_SAMPLES);
    let (mut tallest, mut last) = (0.0, None);
    for sample in 0..=WAY_SAMPLES {
        let spot = ground.cast(from + way * f64::from(sample));
        if let (Some(last), Some(spot)) = (last, spot) {
            tallest = unexplained(last, spot, way).max(tallest);
        }
        last = spot;
    }
    if tallest < 1e-3 { 0.0 } else { tallest.min(ground.body.settings().step_height) }
}

/// Of the places along the foot's line, the nearest to `foreseen` at which most of its sole rests.
fn best_tread(
    ground: &Ground,
    foreseen: DVec2,
    spot: Spot,
    spacing: DVec2,
    easy: &RangeInclusive<f64>,
) -> DVec3 {
    let along = |index: usize| spacing * (index as f64 - (TRIES + BACK_SAMPLES) as f64);
    let heights: [f64; 2 * TRIES + BACK_SAMPLES + TIP_SAMPLES + 1] = std::array::from_fn(|index| {
        let found = ground.cast(foreseen + along(index));
        found.map_or(f64::NEG_INFINITY, |it| it.height - spot.contact.gradient().dot(along(index)))
    });
    let (mut best, mut least) = (flat(foreseen).with_y(spot.height), f64::INFINITY);
    for (index, sole) in heights.windows(BACK_SAMPLES + TIP_SAMPLES + 1).enumerate() {
        let top = sole.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let mut cost = index.abs_diff(TRIES) as f64;
        for (sample, overhang) in
            [BACK_SAMPLES, BACK_SAMPLES + BALL_SAMPLES].into_iter().zip(OVERHANG_COSTS)
        {
            // An edge may be anywhere between two samples.
            if sole[sample - 1..=sample + 1].iter().any(|&height| height < top - spacing.length()) {
                cost += overhang;
            }
        }
        if !easy.contains(&top) {
            cost += LUNGE_COST;
        }
        let is_in_reach = (top - spot.height).abs() <= ground.body.settings().step_height + 1e-3;
        if cost < least && is_in_reach {
            let shift = along(index + BACK_SAMPLES);
            best = flat(foreseen + shift).with_y(top + spot.contact.gradient().dot(shift));
            least = cost;
        }
    }
    best
}
