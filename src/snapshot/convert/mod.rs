//! The runtime's state to and from the newest version. What is read back is checked like any other input.

mod animation;
mod body;
mod character;
mod drawn;
mod level;
mod values;
mod world;

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, DVec4, Mat4, Vec2, Vec3, Vec4};

use crate::animation::{BlendSpaceId, ClipId, JointId, LayerId, MarkerId, PlayId};
use crate::base::slots::{CharacterId, MoverId, ObjectId, TriggerId};
use crate::body::Name;
use crate::character::StateId;
use crate::collision::{ExternalId, Layers, SurfaceId};

/// From a runtime value to its saved copy, or back. Unlike `From`, it reaches into options and lists.
pub(super) trait Convert<To> {
    fn convert(&self) -> To;
}

/// Both ways, between structs that have the same fields.
macro_rules! same_fields {
    ($runtime:ty, $saved:ty: $($field:ident),+) => {
        same_fields!($runtime => $saved: $($field),+);
        same_fields!($saved => $runtime: $($field),+);
    };
    ($from:ty => $to:ty: $($field:ident),+ $(; $($scratch:ident),+)?) => {
        impl Convert<$to> for $from {
            #[inline]
            fn convert(&self) -> $to {
                type To = $to;
                To { $($field: self.$field.convert(),)+ $($($scratch: Default::default()),+)? }
            }
        }
    };
}

/// Both ways, between enums that have the same variants.
macro_rules! same_variants {
    ($runtime:ty, $saved:ty: $($variants:tt)+) => {
        same_variants!($runtime => $saved: $($variants)+);
        same_variants!($saved => $runtime: $($variants)+);
    };
    ($from:ty => $to:ty: $($variant:ident $(($value:ident))? $({ $($field:ident),+ })?),+) => {
        impl Convert<$to> for $from {
            #[inline]
            fn convert(&self) -> $to {
                type To = $to;
                match self {
                    $(Self::$variant $(($value))? $({ $($field),+ })? =>
                        To::$variant $(($value.convert()))? $({ $($field: $field.convert()),+ })?,)+
                }
            }
        }
    };
}

use {same_fields, same_variants};

macro_rules! saved_as_they_are {
    ($($type:ty),+) => {
        $(impl Convert<Self> for $type {
            #[inline]
            fn convert(&self) -> Self {
                self.clone()
            }
        })+
    };
}

saved_as_they_are!(bool, i16, u16, u64, f32, f64, String, Name, Layers);
saved_as_they_are!(Vec2, Vec3, Vec4, Mat4, DVec2, DVec3, DVec4, glam::DQuat);
saved_as_they_are!(BlendSpaceId, ClipId, JointId, LayerId, MarkerId, PlayId, StateId);
saved_as_they_are!(CharacterId, ExternalId, MoverId, ObjectId, SurfaceId, TriggerId);

impl<A: Convert<B>, B> Convert<Option<B>> for Option<A> {
    fn convert(&self) -> Option<B> {
        self.as_ref().map(A::convert)
    }
}

impl<A: Convert<B>, B, const N: usize> Convert<[B; N]> for [A; N] {
    fn convert(&self) -> [B; N] {
        std::array::from_fn(|index| self[index].convert())
    }
}

impl<A: Convert<B>, B, const N: usize> Convert<ArrayVec<B, N>> for ArrayVec<A, N> {
    fn convert(&self) -> ArrayVec<B, N> {
        self.iter().map(A::convert).collect()
    }
}

impl<A: Convert<B>, B> Convert<Vec<B>> for [A] {
    fn convert(&self) -> Vec<B> {
        self.iter().map(A::convert).collect()
    }
}

impl<A: Convert<B>, B> Convert<BTreeMap<String, B>> for BTreeMap<String, A> {
    fn convert(&self) -> BTreeMap<String, B> {
        let mut map = BTreeMap::new();
        map.extend(self.iter().map(|(key, value)| (key.clone(), value.convert())));
        map
    }
}

impl<A: Convert<C>, B: Convert<D>, C, D> Convert<(C, D)> for (A, B) {
    fn convert(&self) -> (C, D) {
        (self.0.convert(), self.1.convert())
    }
}
