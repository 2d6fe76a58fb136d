//! Errors for a file that breaks the format, and look-ups that give them.

use gltf::json::Index;
use gltf::json::validation::Checked;

use crate::{Error, ErrorKind, Result};

pub(super) fn malformed(cause: impl Into<String>) -> Error {
    let cure = "export the model again as glTF 2.0; the Khronos glTF validator lists its faults";
    Error::new(ErrorKind::Malformed, cause, cure)
}

pub(super) fn item<'a, T>(items: &'a [T], index: Index<T>, array: &str) -> Result<&'a T> {
    let missing =
        || malformed(format!("{array}[{index}] does not exist; there are {}", items.len()));
    items.get(index.value()).ok_or_else(missing)
}

pub(super) fn valid<T: Copy>(value: &Checked<T>, field: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => {
            Err(malformed(format!("`{field}` has a value that glTF does not define")))
        }
    }
}
