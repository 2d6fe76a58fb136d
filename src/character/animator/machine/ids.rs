//! Handles to the parts of a state machine.

use serde::{Deserialize, Serialize};

/// A state of one [`CharacterDef`](crate::CharacterDef).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StateId(pub(crate) u32);

/// A parameter of one [`CharacterDef`](crate::CharacterDef).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ParameterId(pub(super) u32);
