//! The runtime's state to and from the newest version. What is read back is checked like any other input.

mod animation;
mod body;
mod character;
mod level;
mod world;

/// `From` both ways, between a runtime struct and a saved one that have the same fields.
macro_rules! same_fields {
    ($runtime:ty, $saved:ty: $($field:ident),+) => {
        impl From<$runtime> for $saved {
            fn from(from: $runtime) -> Self {
                Self { $($field: from.$field),+ }
            }
        }

        impl From<$saved> for $runtime {
            fn from(from: $saved) -> Self {
                Self { $($field: from.$field),+ }
            }
        }
    };
}

use same_fields;
