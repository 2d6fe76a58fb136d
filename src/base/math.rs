//! Angles, through `libm`: the platform's own trigonometry differs in its last bits.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec2, DVec3, DVec4, IVec2, IVec3, Vec2};

/// The same angle, within (-π, π].
pub(crate) fn wrap_angle(radians: f64) -> f64 {
    if -PI < radians && radians <= PI {
        return radians;
    }
    PI - (PI - radians).rem_euclid(TAU)
}

/// The yaw that faces along an X/Z direction; 0 is +Z.
pub(crate) fn yaw_of(direction: DVec2) -> f64 {
    libm::atan2(direction.x, direction.y)
}

pub(crate) fn yaw_rotation(yaw: f64) -> DQuat {
    let (sin, cos) = libm::sincos(yaw / 2.0);
    DQuat::from_xyzw(0.0, sin, 0.0, cos)
}

/// An X/Z vector in three dimensions.
pub(crate) fn flat(xz: DVec2) -> DVec3 {
    DVec3::new(xz.x, 0.0, xz.y)
}

/// The rotation about `vector` by its length, in radians.
pub(crate) fn rotation_by(vector: DVec3) -> DQuat {
    let angle = vector.length();
    if angle == 0.0 {
        return DQuat::IDENTITY;
    }
    let (sin, cos) = libm::sincos(angle / 2.0);
    DQuat::from_vec4((vector * (sin / angle)).extend(cos))
}

/// The axis of a rotation, as long as its angle the short way round.
pub(crate) fn rotation_vector(rotation: DQuat) -> DVec3 {
    let (axis, sin) = rotation.xyz().normalize_and_length();
    axis * wrap_angle(2.0 * libm::atan2(sin, rotation.w))
}

/// The rotation vector of the shortest turn from one direction to another.
pub(crate) fn turn_between(from: DVec3, to: DVec3) -> DVec3 {
    let (axis, sin) = from.cross(to).normalize_and_length();
    let axis = if sin > 0.0 { axis } else { from.normalize_or(DVec3::Z).any_orthonormal_vector() };
    Some(axis * libm::atan2(sin, from.dot(to))).filter(|turn| turn.is_finite()).unwrap_or_default()
}

/// The part of a rotation that is about Y, in radians.
pub(crate) fn twist_of(rotation: DQuat) -> f64 {
    wrap_angle(2.0 * libm::atan2(rotation.y, rotation.w))
}

/// `f64::floor` is a library call on the default x86-64 target.
#[inline]
pub(crate) fn floor_xz(value: DVec2) -> IVec2 {
    let toward_zero = value.as_ivec2();
    toward_zero.saturating_sub(IVec2::from(toward_zero.as_dvec2().cmpgt(value)))
}

/// Parts of a metre, a radian or a second that state is rounded to, where that makes it small to send.
pub(crate) const GRID: f64 = 65536.0;

/// Rounds to the nearest multiple of one over [`GRID`].
pub(crate) trait OnGrid {
    fn round_to_grid(&mut self);
}

impl OnGrid for f64 {
    #[inline]
    fn round_to_grid(&mut self) {
        // A sum of this size has no finer bits.
        const SHIFT: f64 = 1.5 / f64::EPSILON / GRID;
        *self = (*self + SHIFT) - SHIFT;
    }
}

impl OnGrid for f32 {
    #[inline]
    fn round_to_grid(&mut self) {
        const SHIFT: f32 = 1.5 / f32::EPSILON / GRID as f32;
        *self = (*self + SHIFT) - SHIFT;
    }
}

/// Implements [`OnGrid`] for a struct, by some of its fields.
macro_rules! on_grid {
    ($type:ty: $($field:ident),+ $(,)?) => {
        impl $crate::base::math::OnGrid for $type {
            #[inline]
            fn round_to_grid(&mut self) {
                $($crate::base::math::OnGrid::round_to_grid(&mut self.$field);)+
            }
        }
    };
}

pub(crate) use on_grid;

on_grid!(Vec2: x, y);
on_grid!(DVec2: x, y);
on_grid!(DVec3: x, y, z);
on_grid!(DVec4: x, y, z, w);

impl<T: OnGrid> OnGrid for Option<T> {
    #[inline]
    fn round_to_grid(&mut self) {
        if let Some(value) = self {
            value.round_to_grid();
        }
    }
}

impl<T: OnGrid> OnGrid for [T] {
    #[inline]
    fn round_to_grid(&mut self) {
        self.iter_mut().for_each(T::round_to_grid);
    }
}

impl<T: OnGrid, const N: usize> OnGrid for [T; N] {
    #[inline]
    fn round_to_grid(&mut self) {
        self.as_mut_slice().round_to_grid();
    }
}

/// The share of the way that something with this `lag` goes in `dt`.
pub(crate) fn catch_up(lag: f64, dt: f64) -> f64 {
    dt / (lag + dt / 2.0).max(dt)
}

/// `f64::floor` is a library call on the default x86-64 target.
#[inline]
pub(crate) fn floor(value: DVec3) -> IVec3 {
    let toward_zero = value.as_ivec3();
    toward_zero.saturating_sub(IVec3::from(toward_zero.as_dvec3().cmpgt(value)))
}

/// A turn about +Y, for when many points are turned by one angle.
#[derive(Clone, Copy)]
pub(crate) struct Yaw(DVec2);

impl Yaw {
    pub const NONE: Self = Self(DVec2::X);

    /// This turn, and so many radians more.
    #[inline]
    pub fn and(self, radians: f64) -> Self {
        if radians == 0.0 {
            return self;
        }
        let (sin, cos) = libm::sincos(radians);
        Self(self.turn(DVec2::new(cos, -sin)))
    }

    /// Of an X/Z vector.
    #[inline]
    pub fn turn(self, xz: DVec2) -> DVec2 {
        self.0.rotate(xz)
    }

    #[inline]
    pub fn undo(self, xz: DVec2) -> DVec2 {
        DVec2::new(self.0.x, -self.0.y).rotate(xz)
    }

    #[inline]
    pub fn turn_3d(self, point: DVec3) -> DVec3 {
        flat(self.turn(DVec2::new(point.x, point.z))).with_y(point.y)
    }

    #[inline]
    pub fn undo_3d(self, point: DVec3) -> DVec3 {
        flat(self.undo(DVec2::new(point.x, point.z))).with_y(point.y)
    }
}
