//! Copies that reuse their target's memory.

/// `Clone` for a struct, with a `clone_from` that goes field by field. A derived one allocates.
macro_rules! clone_in_place {
    ($type:ty: $($field:ident),+ $(,)?) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),+ }
            }

            #[inline]
            fn clone_from(&mut self, other: &Self) {
                $(self.$field.clone_from(&other.$field);)+
            }
        }
    };
}

pub(crate) use clone_in_place;
