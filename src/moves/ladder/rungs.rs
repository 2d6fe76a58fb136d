//! A ladder as one body meets it. Pieces that touch are one ladder, and it may lean.

use super::super::measures::{core_reach, flat, scale};
use super::LAST_PULL;
use crate::body::Step;
use crate::collision::{Aabb, SKIN, Zone, ZoneKind};
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres from the core at which a ladder is within reach, and from the rungs to a climber's middle.
pub const REACH: f64 = 0.4;
pub const STAND_OFF: f64 = 0.36;
/// Metres from a climber's feet to its hips, about which it leans with the ladder.
pub const HIPS: f64 = 0.9;
/// Metres that a climber's middle keeps from the sides.
const SIDE_ROOM: f64 = 0.3;
/// Metres: pieces that are this near touch.
const SEAM: f64 = 0.05;
const MAX_PIECES: usize = 256;

pub struct Rungs {
    /// The piece that is nearest.
    pub piece: Zone,
    /// Unit vectors: the way that a climber faces, along the rails, and along the rungs to its left.
    pub forward: DVec2,
    pub up: DVec3,
    pub left: DVec3,
    /// At the bottom of the line that a climber keeps to, and the metres from there to the top.
    pub foot: DVec3,
    pub length: f64,
    /// Metres from that line to its left and its right side.
    pub sides: [f64; 2],
    /// Metres from the body to the rungs, which is negative from behind them.
    pub ahead: f64,
}

impl Rungs {
    pub fn find(step: &Step) -> Option<Self> {
        // Once it is on, it may still be closing up from where its limbs had kept it.
        let spare =
            if step.mode() == "ladder" { LAST_PULL * scale(step) } else { step.limb_push() };
        let (near, spare) = (step.core().grown(REACH * scale(step)), flat(DVec2::splat(spare)));
        let region = Aabb::new(near.min - spare, near.max + spare);
        let mut nearest: Option<Self> = None;
        step.geometry().zones(&region, &mut |zone| {
            let rank = |it: &Self| (it.ahead > 0.0, -it.ahead.abs());
            if zone.kind() == ZoneKind::Ladder
                && zone.overlaps(&region)
                && let Some(piece) = Self::of_piece(step, zone)
                && nearest.as_ref().is_none_or(|nearest| rank(&piece) > rank(nearest))
            {
                nearest = Some(piece);
            }
        });
        nearest.map(|piece| piece.whole(step))
    }

    /// With its line down its middle. `None` if the body is beside it or under it.
    fn of_piece(step: &Step, zone: &Zone) -> Option<Self> {
        let (forward, up) = (zone.direction().xz().try_normalize()?, zone.up());
        let left = up.cross(flat(forward)).try_normalize()?;
        let (half, length) = (zone.reach(left), 2.0 * zone.reach(up));
        let foot = zone.bounds().center() - up * (length / 2.0);
        let mut piece =
            Self { piece: *zone, forward, up, left, foot, length, sides: [half; 2], ahead: 0.0 };
        let to_rungs = piece.at(step.position().y.clamp(foot.y, piece.top())) - step.position();
        piece.ahead = to_rungs.dot(flat(forward));
        let is_before = to_rungs.dot(left).abs() < half + 0.15 * scale(step);
        (is_before && foot.y < step.core().max.y).then_some(piece)
    }

    /// With the pieces that touch it, and its line as near to the body as a climber keeps.
    fn whole(self, step: &Step) -> Self {
        let chest = (step.core().center() - self.foot).dot(self.up);
        let middle = self.foot + self.up * chest.clamp(0.0, self.length);
        let [left, right] = [self.left, -self.left].map(|way| self.extent(step, middle, way));
        let (least, most) = (SIDE_ROOM * scale(step) - right, left - SIDE_ROOM * scale(step));
        let aside = (step.position() - self.at(step.position().y)).dot(self.left);
        let aside = if least < most { aside.clamp(least, most) } else { least.midpoint(most) };
        let line = middle + self.left * aside;
        let [above, below] = [self.up, -self.up].map(|way| self.extent(step, line, way));
        let (foot, sides) = (line - self.up * below, [left - aside, right + aside]);
        Self { foot, length: above + below, sides, ..self }
    }

    /// Metres from a point of this piece to the ladder's end, along a unit vector.
    fn extent(&self, step: &Step, from: DVec3, way: DVec3) -> f64 {
        let end_of = |zone: &Zone| (zone.bounds().center() - from).dot(way) + zone.reach(way);
        let mut extent = end_of(&self.piece);
        for _ in 0..MAX_PIECES {
            let mut further = extent;
            self.pieces_at(step, from + way * extent, |zone| further = further.max(end_of(zone)));
            if further < extent + SKIN {
                break;
            }
            extent = further;
        }
        extent
    }

    fn pieces_at(&self, step: &Step, point: DVec3, mut visit: impl FnMut(&Zone)) {
        let around = Aabb::around(point, DVec3::splat(SEAM * scale(step)));
        step.geometry().zones(&around, &mut |zone| {
            let is_alike = zone.kind() == ZoneKind::Ladder
                && zone.direction().xz().normalize_or_zero().dot(self.forward) > 0.9
                && zone.up().dot(self.up) > 0.99;
            if is_alike && zone.overlaps(&around) {
                visit(zone);
            }
        });
    }

    /// The point of its line at a height.
    pub fn at(&self, height: f64) -> DVec3 {
        self.foot + self.up * ((height - self.foot.y) / self.up.y)
    }

    pub fn top(&self) -> f64 {
        self.foot.y + self.up.y * self.length
    }

    /// Metres from its line to its face.
    pub fn thickness(&self) -> f64 {
        self.piece.reach(self.left.cross(self.up))
    }

    /// Where a climber is, with its feet at a height.
    pub fn place(&self, step: &Step, height: f64) -> DVec3 {
        let clear = core_reach(step, self.forward) + self.thickness() + 2.0 * SKIN;
        let stand_off = clear.max(STAND_OFF * scale(step)) / self.up.y;
        (self.at(height + HIPS * scale(step)) - flat(self.forward * stand_off)).with_y(height)
    }

    /// Of the rung that is nearest to so many metres up from its foot. Each piece spaces its own.
    pub fn nearest_rung(&self, step: &Step, metres: f64) -> f64 {
        let (metres, mut nearest) = (metres.min(self.length), None::<f64>);
        self.pieces_at(step, self.foot + self.up * metres, |zone| {
            let (half, spacing) = (zone.reach(self.up), zone.rung_spacing());
            let start = (zone.bounds().center() - self.foot).dot(self.up) - half;
            let last = (2.0 * half / spacing + 1e-6).floor();
            let rung = start + spacing * ((metres - start) / spacing).round().max(1.0).min(last);
            if nearest.is_none_or(|other| (rung - metres).abs() < (other - metres).abs()) {
                nearest = Some(rung);
            }
        });
        nearest.filter(|_| metres > SKIN).unwrap_or(metres)
    }
}
