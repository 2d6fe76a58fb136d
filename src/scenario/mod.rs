//! Scenarios: a level, characters with timed input, and what should come of it.
//!
//! Read one from a file with [`Scenario::load`], or build one in a `#[test]`:
//!
//! ```
//! use surefoot::scenario::{Expect, Input, Scenario};
//! use surefoot::{EventKind, Stance, collision::Blocks};
//!
//! let mut level = Blocks::new(0.25)?;
//! level.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 12.0])?;
//! level.fill([-4.0, 1.25, 2.0], [4.0, 3.0, 5.0])?;
//! Scenario::new(level)
//!     .input(Input::at(0.0).moving([0.0, 1.5]).crouch(true))
//!     .input(Input::at(2.0).crouch(false))
//!     .expect(Expect::event(EventKind::StanceBlocked).count(1))
//!     .expect(Expect::at_end().z(5.0..).stance(Stance::Stand))
//!     .assert_passes();
//! # Ok::<(), surefoot::Error>(())
//! ```

mod actor;
mod blocks;
mod builder;
mod checks;
mod file;
mod limits;
mod names;
mod rollback;
mod run;
mod script;
mod warnings;

pub use actor::{Actor, Input, Timing};
pub use builder::Scenario;
pub use checks::expect::{Expect, Probe};
pub use checks::report::{Failure, Report};
pub use file::Loader;
pub use run::Run;

/// The text of the built-in scenario, in which a character ducks through a tunnel.
pub const CROUCH_TUNNEL: &str = include_str!("../../assets/scenarios/crouch_tunnel.toml");

/// The text of the built-in playground, which has every kind of geometry.
pub const PLAYGROUND: &str = include_str!("../../assets/scenarios/playground.toml");
