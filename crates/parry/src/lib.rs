//! Parry's shapes as solids, for `surefoot-rapier` and `bevy_surefoot`. It is no part of Surefoot's
//! API, and may change in any release.

#![allow(clippy::duplicate_mod, reason = "one source is compiled for each version of Parry")]

#[cfg(feature = "v0_27")]
#[path = "."]
pub mod v0_27 {
    use parry_0_27 as parry;
    pub mod shapes;
}

#[cfg(feature = "v0_31")]
#[path = "."]
pub mod v0_31 {
    use parry_0_31 as parry;
    pub mod shapes;
}
