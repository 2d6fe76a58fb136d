//! Which boxes the cells can hold.

use glam::{DVec3, IVec3};

use super::MAX_CELL;
use super::chunk::CellRange;
use crate::base::math::floor;
use crate::collision::{Aabb, Blocks, SKIN};
use crate::{Error, Result};

/// Metres by which any number may miss a border of cells, and still mean it.
const ROUNDING: f64 = 1e-5;
/// What a few sums of `f32` values add to that, for each metre of the largest.
const F32_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
const AXES: [&str; 3] = ["x", "y", "z"];

/// The border between cells of `size` that `value` means, if it means one. It was worked out from
/// numbers as large as `reach`.
fn border(value: f64, size: f64, reach: f64) -> Option<f64> {
    let slack = (ROUNDING + reach * F32_ROUNDING).min(SKIN).min(size / 10.0);
    let nearest = (value / size).round() * size;
    ((value - nearest).abs() <= slack).then_some(nearest)
}

/// The two multiples of `size` around a value, for a cure.
fn neighbours(value: f64, size: f64) -> String {
    // To the nanometre, and with no negative zero.
    let show = |cells: f64| (cells * size * 1e9).round() / 1e9 + 0.0;
    let below = (value / size).floor();
    format!("{} or {}", show(below), show(below + 1.0))
}

impl Blocks {
    /// The cells that make up exactly this box.
    pub(crate) fn cells_of(&self, bounds: &Aabb) -> Result<CellRange> {
        bounds.check()?;
        for (axis, name) in AXES.into_iter().enumerate() {
            let (min, max, size) = (bounds.min[axis], bounds.max[axis], self.cell_size[axis]);
            let reach = min.abs().max(max.abs());
            let face = |key: &str, value: f64| {
                border(value, size, reach).ok_or_else(|| {
                    let cause = format!("cells of {size} cannot hold `{key}` {name} = {value}");
                    misfit(cause, &format!("make it {}", neighbours(value, size))).for_key(key)
                })
            };
            if face("min", min)? == face("max", max)? && min < max {
                let cause = format!("cells of {size} cannot hold {name} from {min} to {max}");
                return Err(misfit(cause, "make it a whole cell thick"));
            }
        }
        self.cells_centred_in(bounds)
    }

    pub(crate) fn cells_centred_in(&self, bounds: &Aabb) -> Result<CellRange> {
        bounds.check()?;
        // A face that runs through cell centres takes them in, whichever way the division rounds.
        let slack = 1e-7;
        let first = (bounds.min / self.cell_size - (0.5 + slack)).ceil().as_ivec3();
        Ok(CellRange { min: first, max: floor(bounds.max / self.cell_size - (0.5 - slack)) })
    }

    /// The box, with each face that means a border of cells exactly on it.
    pub(crate) fn snapped(&self, mut bounds: Aabb) -> Aabb {
        for axis in 0..3 {
            let snap =
                |value: f64| border(value, self.cell_size[axis], value.abs()).unwrap_or(value);
            let (min, max) = (snap(bounds.min[axis]), snap(bounds.max[axis]));
            if min < max {
                (bounds.min[axis], bounds.max[axis]) = (min, max);
            }
        }
        bounds
    }

    /// The cells that are wholly in a [snapped](Self::snapped) box, and those that are partly.
    pub(crate) fn cells_inside_and_touched(&self, bounds: &Aabb) -> (CellRange, CellRange) {
        // The borders at or below a corner, and at or above it.
        let borders = |corner: DVec3| {
            let limit = DVec3::splat(MAX_CELL.into());
            let nearest = (corner / self.cell_size).round().clamp(-limit, limit);
            let (index, place) = (nearest.as_ivec3(), nearest * self.cell_size);
            (index - IVec3::from(place.cmpgt(corner)), index + IVec3::from(place.cmplt(corner)))
        };
        let ((below_min, above_min), (below_max, above_max)) =
            (borders(bounds.min), borders(bounds.max));
        (
            CellRange { min: above_min, max: below_max - 1 },
            CellRange { min: below_min, max: above_max - 1 },
        )
    }

    /// Refuses an origin for a map or a scene that is not on a corner of cells.
    pub(crate) fn check_origin(&self, origin: DVec3) -> Result<()> {
        for (axis, name) in AXES.into_iter().enumerate() {
            let (value, size) = (origin[axis], self.cell_size[axis]);
            if border(value, size, value.abs()).is_none() {
                let cause = format!("cells of {size} cannot hold `at` {name} = {value}");
                let cure = format!("make it {}", neighbours(value, size));
                return Err(Error::invalid(cause, cure).for_key("at"));
            }
        }
        Ok(())
    }

    /// Refuses a width for a side view that is not whole cells to each side.
    pub(super) fn check_width(&self, width: f64) -> Result<()> {
        let size = self.cell_size.x;
        if border(width / 2.0, size, width).is_some() {
            return Ok(());
        }
        let cause = format!("cells of {size} cannot hold half of `width` = {width} to each side");
        let cure = format!("make it {}", neighbours(width, 2.0 * size));
        Err(Error::invalid(cause, cure).for_key("width"))
    }
}

fn misfit(cause: String, first_cure: &str) -> Error {
    let cure = format!(
        "{first_cure}, use a cell size that divides it, or add an `Object::cuboid` to a `Level`; \
         to round it to cells, call `fill_rounded` or `clear_rounded`"
    );
    Error::invalid(cause, cure)
}
