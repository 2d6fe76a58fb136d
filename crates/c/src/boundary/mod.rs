//! What every export needs: errors, handles, pointers, files and plain values.

pub mod error;
pub mod files;
pub mod handles;
pub mod pointers;
pub mod values;
/// cbindgen:ignore
#[cfg(target_arch = "wasm32")]
pub mod wasm;
