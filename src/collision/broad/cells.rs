//! Cubic cells, in tiers of sizes.

use glam::{DVec3, IVec3};

use crate::base::math::floor;
use crate::collision::Aabb;

/// Metres across the smallest cells. Each tier's are four times those of the one below.
pub(crate) const SMALLEST_CELL: f64 = 4.0;
/// A corner of the cells. Much stands on y = 0, and it is best not to be on a border.
const ORIGIN: DVec3 = DVec3::new(0.0, -1.25, 0.0);
const TIERS: usize = 13;

/// Its place and its tier.
pub(super) type Cell = (IVec3, u32);

/// A cell, in a form that has an order.
pub(super) type CellKey = ([i32; 3], u32);

pub(super) fn key_of((at, tier): Cell) -> CellKey {
    (at.to_array(), tier)
}

/// A block of cells in one tier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cells {
    min: IVec3,
    max: IVec3,
    pub tier: u32,
}

impl Cells {
    #[inline]
    fn under(bounds: &Aabb, tier: u32) -> Self {
        let per_metre = (1.0 / SMALLEST_CELL) / f64::from(1 << (2 * tier));
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| floor((corner - ORIGIN) * per_metre));
        Self { min, max, tier }
    }

    #[inline]
    pub fn holding(bounds: &Aabb) -> Self {
        let width = bounds.size().max_element() / SMALLEST_CELL;
        if width < 1.0 {
            return Self::under(bounds, 0);
        }
        let too_narrow = |tier: &u32| width >= f64::from(1 << (2 * tier));
        let cells =
            Self::under(bounds, (0..TIERS as u32 - 1).take_while(too_narrow).count() as u32);
        Self { max: cells.max.min(cells.min.saturating_add(IVec3::ONE)), ..cells }
    }

    /// Whether it is quicker to look at so many boxes than in these cells.
    #[inline]
    pub fn outnumber(&self, boxes: usize) -> bool {
        (self.max.as_dvec3() - self.min.as_dvec3() + 1.0).element_product() * 2.0 > boxes as f64
    }

    /// Whether `cell` is the first that both have.
    #[inline]
    pub fn first_meet(&self, other: &Self, cell: Cell) -> bool {
        cell.0 == other.min.max(self.min)
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(Cell)) {
        for y in self.min.y..=self.max.y {
            for z in self.min.z..=self.max.z {
                for x in self.min.x..=self.max.x {
                    visit((IVec3::new(x, y, z), self.tier));
                }
            }
        }
    }
}

/// The tiers that have boxes in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiers {
    /// Boxes in each.
    counts: [u32; TIERS],
    /// A bit for each that has any.
    used: u32,
}

impl Tiers {
    pub fn add(&mut self, tier: u32) {
        self.counts[tier as usize] += 1;
        self.used |= 1 << tier;
    }

    pub fn remove(&mut self, tier: u32) {
        self.counts[tier as usize] -= 1;
        if self.counts[tier as usize] == 0 {
            self.used &= !(1 << tier);
        }
    }

    /// The cells of each that `region` touches, the smallest first.
    #[inline]
    pub fn under(&self, region: &Aabb) -> impl Iterator<Item = Cells> {
        let mut left = self.used;
        std::iter::from_fn(move || {
            let tier = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some(Cells::under(region, tier))
        })
    }
}
