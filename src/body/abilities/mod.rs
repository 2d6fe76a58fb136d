//! Abilities change what a mode is asked for. Every body can jump; the rest are in
//! [`moves`](crate::moves).

pub(super) mod ability;
pub(crate) mod jump;
