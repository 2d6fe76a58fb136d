//! How the clips that are playing become one pose: cross-fades, layers and blend spaces.

pub(crate) mod blend;
pub(crate) mod blend_space;
pub(crate) mod layer;
pub(crate) mod mixer;
pub(crate) mod stack;
