//! The vector arithmetic of the pose pipeline.
//!
//! Only sums and products appear, so every SIMD level gives the same bits.
//! All of it is `inline(always)`, which compiles it with the dispatched level's instructions.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f32x8, i32x4, i32x8};
use glam::{DQuat, DVec3, Mat4, Quat, Vec4};
use serde::{Deserialize, Serialize};

/// In a parent table, the entry of a root.
pub(crate) const NO_PARENT: u16 = u16::MAX;
/// Joints to a group: one 256-bit vector.
pub(crate) const LANES: usize = 8;

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> f32x8<S> {
    f32x8::load_array_ref(simd, &row.0)
}

#[inline(always)]
fn load_rotation<S: Simd>(simd: S, rows: &[Row]) -> [f32x8<S>; 4] {
    [load(simd, &rows[0]), load(simd, &rows[1]), load(simd, &rows[2]), load(simd, &rows[3])]
}

#[inline(always)]
fn dot<S: Simd>(a: [f32x8<S>; 4], b: [f32x8<S>; 4]) -> f32x8<S> {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

/// Slerp's weight `sin(tθ) / sin θ` as a power series in `1 - cos θ`.
///
/// It is within 1e-4 rad of slerp for rotations up to 150° apart, and 3e-3 rad at 180°.
/// A plain normalised lerp is off by centimetres at the end of a limb.
#[derive(Clone, Copy)]
struct SlerpWeight([f32; 5]);

impl SlerpWeight {
    /// Stands in for the terms that are left out.
    const TAIL: f32 = 1.5;

    #[inline(always)]
    fn new(t: f32) -> Self {
        let square = t * t;
        let first = t * ((1.0 - square) * (1.0 / 3.0));
        let second = first * ((4.0 - square) * (1.0 / 10.0));
        let third = second * ((9.0 - square) * (1.0 / 21.0));
        let fourth = third * ((16.0 - square) * (Self::TAIL / 36.0));
        Self([t, first, second, third, fourth])
    }

    /// For quaternions of that length, to give one of unit length.
    #[inline(always)]
    fn over(self, length: f32) -> Self {
        Self(self.0.map(|term| term * (1.0 / length)))
    }

    #[inline(always)]
    fn at<S: Simd>(self, x: f32x8<S>) -> f32x8<S> {
        let [c0, c1, c2, c3, c4] = self.0;
        (x * c1 + c0) + (x * x) * ((x * c3 + c2) + (x * x) * c4)
    }
}

/// The rotation between `a` and `b`, of unit length but for the series' error.
#[inline(always)]
fn slerp<S: Simd>(
    a: [f32x8<S>; 4],
    b: [f32x8<S>; 4],
    cos: f32x8<S>,
    weights: [SlerpWeight; 2],
) -> [f32x8<S>; 4] {
    let x = f32x8::splat(cos.simd, 1.0) - cos.abs();
    let (of_a, of_b) = (weights[0].at(x), weights[1].at(x).copysign(cos));
    [
        a[0] * of_a + b[0] * of_b,
        a[1] * of_a + b[1] * of_b,
        a[2] * of_a + b[2] * of_b,
        a[3] * of_a + b[3] * of_b,
    ]
}

/// The same for a single joint.
pub(super) fn slerp_one(a: Quat, b: Quat, t: f32) -> Quat {
    let (a, b) = (a.as_dquat(), b.as_dquat());
    let (cos, weight) = (a.dot(b), |t: f32| SlerpWeight::new(t).0.map(f64::from));
    let at = |terms: [f64; 5]| terms.iter().rfold(0.0, |sum, term| sum * (1.0 - cos.abs()) + term);
    (a * at(weight(1.0 - t)) + b * at(weight(t)).copysign(cos)).normalize().as_quat()
}

/// It is nearly of unit length already, so one Newton step does for a root and a division.
#[inline(always)]
fn store_normalized<S: Simd>(simd: S, rotation: [f32x8<S>; 4], rows: &mut [Row]) {
    let factor = f32x8::splat(simd, 1.5) - dot(rotation, rotation) * 0.5;
    for component in 0..4 {
        rows[component] = Row((rotation[component] * factor).to_array());
    }
}

#[inline(always)]
fn lerp<S: Simd>(simd: S, a: &Row, b: &Row, t: f32) -> Row {
    let a = load(simd, a);
    Row((a + (load(simd, b) - a) * t).to_array())
}

/// The rotations of a group.
pub(crate) type Rotations = [Row; 4];

/// The same in half the room: two 16-bit components to a word.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Packed([[i32; LANES]; 2]);

impl Packed {
    pub fn new(rows: &Rotations) -> Self {
        let part = |row: usize, lane: usize| libm::roundf(rows[row].0[lane] * 32767.0) as i32;
        Self([0, 2].map(|row| {
            std::array::from_fn(|lane| part(row, lane) << 16 | part(row + 1, lane) & 0xffff)
        }))
    }
}

/// In three quarters of that again, and half as fine: the axis, times the tangent of a quarter of the angle.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(crate) struct Tight {
    xy: [i32; LANES],
    /// Of the first four lanes in the high halves, and of the last four in the low.
    z: [i32; LANES / 2],
}

impl Tight {
    /// What 1 is, in the high half of a word.
    const UNIT: f32 = 32767.0 * 65536.0;

    pub fn new(rows: &Rotations) -> Self {
        let part = |row: usize, lane: usize| {
            let w = rows[3].0[lane];
            libm::roundf(rows[row].0[lane] / (1.0 + w.abs()).copysign(w) * 32767.0) as i32
        };
        let join = |high: i32, low: i32| high << 16 | low & 0xffff;
        Self {
            xy: std::array::from_fn(|lane| join(part(0, lane), part(1, lane))),
            z: std::array::from_fn(|lane| join(part(2, lane), part(2, lane + LANES / 2))),
        }
    }
}

/// A group's rotations in one frame of a clip.
pub(crate) trait Key {
    /// The length of the quaternions that it gives.
    const LENGTH: f32;

    fn load<S: Simd>(&self, simd: S) -> [f32x8<S>; 4];
}

impl Key for Rotations {
    const LENGTH: f32 = 1.0;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [f32x8<S>; 4] {
        load_rotation(simd, self)
    }
}

impl Key for Packed {
    const LENGTH: f32 = 32767.0 * 65536.0;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [f32x8<S>; 4] {
        let (xy, zw) =
            (i32x8::load_array_ref(simd, &self.0[0]), i32x8::load_array_ref(simd, &self.0[1]));
        [
            (xy & !0xffff).to_float(),
            (xy << 16).to_float(),
            (zw & !0xffff).to_float(),
            (zw << 16).to_float(),
        ]
    }
}

impl Key for Tight {
    const LENGTH: f32 = 1.0;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [f32x8<S>; 4] {
        let (xy, z) = (i32x8::load_array_ref(simd, &self.xy), i32x4::load_array_ref(simd, &self.z));
        let (x, y): (f32x8<S>, f32x8<S>) = ((xy & !0xffff).to_float(), (xy << 16).to_float());
        let z: f32x8<S> = (z & !0xffff).combine(z << 16).to_float();
        let square = (x * x + y * y) + (z * z + Self::UNIT * Self::UNIT);
        let scale = f32x8::splat(simd, 2.0 * Self::UNIT) / square;
        [x * scale, y * scale, z * scale, scale * Self::UNIT - 1.0]
    }
}

/// Writes the rotations of these `groups`, which are in order, as far as `pose` goes.
#[inline(always)]
pub(crate) fn interpolate<S: Simd, K: Key>(
    simd: S,
    groups: &[u16],
    [before, after]: [&[K]; 2],
    t: f32,
    pose: &mut [Group],
) {
    let weights = [SlerpWeight::new(1.0 - t).over(K::LENGTH), SlerpWeight::new(t).over(K::LENGTH)];
    for (&group, (a, b)) in groups.iter().zip(before.iter().zip(after)) {
        let Some(group) = pose.get_mut(usize::from(group)) else { break };
        let (a, b) = (a.load(simd), b.load(simd));
        let rotation = slerp(a, b, dot(a, b) * (1.0 / (K::LENGTH * K::LENGTH)), weights);
        store_normalized(simd, rotation, group);
    }
}

#[inline(always)]
pub(super) fn blend<S: Simd>(simd: S, pose: &mut [Group], other: &[Group], t: f32) {
    let weights = [SlerpWeight::new(1.0 - t), SlerpWeight::new(t)];
    for (a, b) in pose.iter_mut().zip(other) {
        let (from, to) = (load_rotation(simd, a), load_rotation(simd, b));
        let rotation = slerp(from, to, dot(from, to), weights);
        store_normalized(simd, rotation, a);
        for row in 4..10 {
            a[row] = lerp(simd, &a[row], &b[row], t);
        }
    }
}

/// The scaled axes and the translations of a group's joints, column by column.
#[inline(always)]
fn columns<S: Simd>(simd: S, group: &Group) -> [[f32x8<S>; 3]; 4] {
    let [x, y, z, w] = load_rotation(simd, group);
    let (sx, sy, sz) = (load(simd, &group[7]), load(simd, &group[8]), load(simd, &group[9]));
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let one = f32x8::splat(simd, 1.0);
    [
        [(one - (yy + zz)) * sx, (xy + wz) * sx, (xz - wy) * sx],
        [(xy - wz) * sy, (one - (xx + zz)) * sy, (yz + wx) * sy],
        [(xz + wy) * sz, (yz - wx) * sz, (one - (xx + yy)) * sz],
        [load(simd, &group[4]), load(simd, &group[5]), load(simd, &group[6])],
    ]
}

/// One part of two columns, for four joints: the first column's in the low half.
type Pairs<S> = [[f32x8<S>; 3]; 2];

/// Those of a group's first four joints, and of its last four.
#[inline(always)]
fn paired<S: Simd>(simd: S, [x, y, z, w]: [[f32x8<S>; 3]; 4]) -> [Pairs<S>; 2] {
    let mut pairs = [[[f32x8::splat(simd, 0.0); 3]; 2]; 2];
    for part in 0..3 {
        let (x, y, z, w) = (x[part].split(), y[part].split(), z[part].split(), w[part].split());
        (pairs[0][0][part], pairs[0][1][part]) = (x.0.combine(y.0), z.0.combine(w.0));
        (pairs[1][0][part], pairs[1][1][part]) = (x.1.combine(y.1), z.1.combine(w.1));
    }
    pairs
}

/// Each half filled with one of its own four numbers.
#[inline(always)]
fn spread<S: Simd, const LANE: usize>(pair: f32x8<S>) -> f32x8<S> {
    let bytes = const {
        let (mut bytes, mut index) = ([0; 32], 0);
        while index < 32 {
            (bytes[index], index) = ((4 * LANE + index % 4) as u8, index + 1);
        }
        bytes
    };
    pair.swizzle_dyn_within_blocks(bytes)
}

#[inline(always)]
fn twice<S: Simd>(simd: S, column: Vec4) -> f32x8<S> {
    f32x8::block_splat(f32x4::load_array(simd, column.to_array()))
}

/// Writes the matrix of joint `first + LANE`, if there is one, two columns at a time.
#[inline(always)]
fn place<S: Simd, const LANE: usize>(
    simd: S,
    [near, far]: &Pairs<S>,
    first: usize,
    parents: &[u16],
    frame: &Mat4,
    model: &mut [Mat4],
) {
    let Some(&parent) = parents.get(first + LANE) else { return };
    let parent = model.get(usize::from(parent)).unwrap_or(frame);
    let (x, y, z) =
        (twice(simd, parent.x_axis), twice(simd, parent.y_axis), twice(simd, parent.z_axis));
    let origin = f32x4::splat(simd, 0.0).combine(f32x4::load_array(simd, parent.w_axis.to_array()));
    let near = (x * spread::<S, LANE>(near[0]) + y * spread::<S, LANE>(near[1]))
        + z * spread::<S, LANE>(near[2]);
    let far = (x * spread::<S, LANE>(far[0]) + y * spread::<S, LANE>(far[1]))
        + (z * spread::<S, LANE>(far[2]) + origin);
    let matrix: &mut [f32; 16] = model[first + LANE].as_mut();
    near.store_slice(&mut matrix[..8]);
    far.store_slice(&mut matrix[8..]);
}

#[inline(always)]
fn place_four<S: Simd>(
    simd: S,
    pairs: &Pairs<S>,
    first: usize,
    parents: &[u16],
    frame: &Mat4,
    model: &mut [Mat4],
) {
    place::<S, 0>(simd, pairs, first, parents, frame, model);
    place::<S, 1>(simd, pairs, first, parents, frame, model);
    place::<S, 2>(simd, pairs, first, parents, frame, model);
    place::<S, 3>(simd, pairs, first, parents, frame, model);
}

/// `parent` times a direction, with the sums in a fixed order on every target.
#[inline(always)]
fn turn(parent: &Mat4, x: f32, y: f32, z: f32) -> Vec4 {
    parent.x_axis * x + parent.y_axis * y + parent.z_axis * z
}

/// Fills `model`, which may be for only the first joints.
#[inline(always)]
pub(crate) fn local_to_model<S: Simd>(
    simd: S,
    pose: &[Group],
    parents: &[u16],
    frame: &Mat4,
    model: &mut [Mat4],
) {
    let parents = &parents[..model.len()];
    for (group, start) in pose.iter().zip((0..model.len()).step_by(LANES)) {
        let [low, high] = paired(simd, columns(simd, group));
        place_four(simd, &low, start, parents, frame, model);
        place_four(simd, &high, start + 4, parents, frame, model);
    }
}

/// The product of two affine matrices.
#[inline(always)]
pub(crate) fn affine_product(a: &Mat4, b: &Mat4) -> Mat4 {
    Mat4::from_cols(
        turn(a, b.x_axis.x, b.x_axis.y, b.x_axis.z),
        turn(a, b.y_axis.x, b.y_axis.y, b.y_axis.z),
        turn(a, b.z_axis.x, b.z_axis.y, b.z_axis.z),
        turn(a, b.w_axis.x, b.w_axis.y, b.w_axis.z) + a.w_axis,
    )
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::animation::LocalPose;

    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let between = [None];
        [Level::baseline(), best].into_iter().chain(between.into_iter().flatten()).collect()
    }

    #[test]
    fn every_simd_level_gives_the_same_bits() {
        let rig = crate::mannequin();
        let [a, b] = ["Run", "Kick"].map(|name| {
            let mut pose = LocalPose::default();
            rig[rig.find_clip(name).unwrap()].sample(0.31, &mut pose);
            pose.groups
        });
        let exact = [&a, &b].map(|pose| [[0, 1, 2, 3].map(|row| pose[0][row])]);
        let packed = exact.map(|[rows]| [Packed::new(&rows)]);
        let tight = exact.map(|[rows]| [Tight::new(&rows)]);
        let parents = rig.skeleton().joints().iter().map(|joint| joint.parent());
        let parents: Vec<_> =
            parents.map(|at| at.map_or(NO_PARENT, |at| at.index() as u16)).collect();
        let bits_at = |level: Level| {
            let mut pose = a.clone();
            let mut model = vec![Mat4::IDENTITY; parents.len()];
            dispatch!(level, simd => interpolate(simd, &[0], [&exact[0], &exact[1]], 0.7, &mut pose));
            dispatch!(level, simd => interpolate(simd, &[1], [&packed[0], &packed[1]], 0.2, &mut pose));
            dispatch!(level, simd => interpolate(simd, &[2], [&tight[0], &tight[1]], 0.4, &mut pose));
            dispatch!(level, simd => blend(simd, &mut pose, &b, 0.37));
            dispatch!(level, simd => local_to_model(simd, &pose, &parents, &Mat4::IDENTITY, &mut model));
            model.iter().flat_map(Mat4::to_cols_array).map(f32::to_bits).collect::<Vec<_>>()
        };
        for level in levels() {
            assert_eq!(bits_at(level), bits_at(Level::baseline()), "{level:?}");
        }
    }
}

/// One number for each joint of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(32))]
pub(crate) struct Row(pub [f32; LANES]);

/// Rotation, translation and scale of a group, at the rows that [`Channel::rows`] gives.
pub(crate) type Group = [Row; 10];

/// The translations and scales of each group.
pub(crate) type Offsets = Arc<[[Row; 6]]>;

pub(crate) fn product(a: Quat, b: Quat) -> Quat {
    (a.as_dquat() * b.as_dquat()).as_quat()
}

/// A turn in model space, as a joint whose parent is there sees it.
#[inline]
pub(crate) fn in_frame_of(parent: &Mat4, turn: DQuat) -> DQuat {
    let [x, y, z] =
        [parent.x_axis, parent.y_axis, parent.z_axis].map(|it| it.truncate().as_dvec3());
    // The inverse times the determinant, whose sign is that of a turn in a mirrored frame.
    let own = turn.xyz();
    let axis = DVec3::new(y.cross(z).dot(own), z.cross(x).dot(own), x.cross(y).dot(own));
    let scale = (own.length_squared() / axis.length_squared()).sqrt();
    DQuat::from_vec4((axis * if scale.is_finite() { scale } else { 0.0 }).extend(turn.w))
}
