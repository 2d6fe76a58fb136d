//! Stands in for the `fbx` module when its feature is off.

use crate::animation::Rig;
use crate::collision::Mesh;
use crate::{Error, Result};

pub(super) fn read_rig(_: &[u8]) -> Result<Rig> {
    Err(Error::lacks_feature("fbx"))
}

pub(super) fn read_mesh(_: &[u8]) -> Result<Mesh> {
    Err(Error::lacks_feature("fbx"))
}
