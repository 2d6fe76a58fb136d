//! Tests four boxes at once, in `f32`.

use glam::{DVec3, Vec3, Vec4};

use crate::collision::Aabb;

/// By axis, then by box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FourBoxes {
    min: [Vec4; 3],
    max: [Vec4; 3],
}

/// A region, ready to test many boxes against.
pub(crate) struct Probe(FourBoxes);

impl FourBoxes {
    /// They touch nothing.
    pub const EMPTY: Self = Self { min: [Vec4::NAN; 3], max: [Vec4::NAN; 3] };

    #[inline(always)]
    pub fn set(&mut self, slot: usize, min: Vec3, max: Vec3) {
        for axis in 0..3 {
            self.min[axis].as_mut()[slot] = min[axis];
            self.max[axis].as_mut()[slot] = max[axis];
        }
    }

    /// Each box holds all that are in four of `all`, which are at most sixteen.
    pub fn around_fours(all: &[Self]) -> Self {
        let mut around = Self::EMPTY;
        for (slot, fours) in all.chunks(4).enumerate() {
            let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
            for axis in 0..3 {
                let (mut least, mut most) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
                // No comparison picks the NaN of an empty box.
                for Self { min, max } in fours {
                    least = Vec4::select(min[axis].cmplt(least), min[axis], least);
                    most = Vec4::select(max[axis].cmpgt(most), max[axis], most);
                }
                (min[axis], max[axis]) = (least.min_element(), most.max_element());
            }
            around.set(slot, min, max);
        }
        around
    }

    /// A bit for each box that touches the probe.
    #[inline(always)]
    pub fn touching(&self, Probe(probe): &Probe) -> u32 {
        let touch = |axis: usize| {
            self.min[axis].cmple(probe.max[axis]) & probe.min[axis].cmple(self.max[axis])
        };
        (touch(0) & touch(1) & touch(2)).bitmask()
    }
}

impl Probe {
    /// For boxes that were [narrowed](Aabb::narrowed) with the same origin.
    #[inline(always)]
    pub fn new(region: &Aabb, origin: DVec3) -> Self {
        let (min, max) = region.narrowed(origin);
        let spread = |at: Vec3| [Vec4::splat(at.x), Vec4::splat(at.y), Vec4::splat(at.z)];
        Self(FourBoxes { min: spread(min), max: spread(max) })
    }
}

impl Aabb {
    /// Its corners from `origin`. Rounding keeps order, so boxes that touch in `f64` still do.
    #[inline(always)]
    pub(crate) fn narrowed(&self, origin: DVec3) -> (Vec3, Vec3) {
        ((self.min - origin).as_vec3(), (self.max - origin).as_vec3())
    }
}
