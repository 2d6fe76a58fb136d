//! Character controllers that know the pose: skeletal animation and collision in one tick.
//!
//! ```
//! use surefoot::collision::Blocks;
//! use surefoot::{CharacterDef, Stance, World};
//!
//! let mut level = Blocks::new(0.25)?;
//! level.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 12.0])?; // a floor
//! level.fill([-4.0, 1.25, 2.0], [4.0, 3.0, 5.0])?; // a low roof
//!
//! let mut world = World::new(level);
//! let hero = world.spawn(&CharacterDef::mannequin(), [0.0, 0.0, 0.0])?;
//! world[hero].set_wished_velocity([0.0, 1.0])?;
//! world[hero].set_crouch(true);
//! for _ in 0..180 {
//!     world.tick(1.0 / 60.0)?;
//! }
//! assert_eq!(world[hero].stance(), Stance::Crouch);
//! assert!(!world.can_stand(hero));
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! Units are metres, seconds and radians. Y is up, and a character at yaw 0 faces +Z.
//!
//! [`animation`], [`collision`] and [`body`] each work alone. [`character`] joins them, [`world`]
//! ticks and saves many characters, [`moves`] has ladders, mantling and the like, [`route`] finds
//! ways through a level, [`net`] is for servers and their clients, and [`scenario`] turns a run into a test.

pub mod animation;
pub mod body;
pub mod character;
pub mod collision;
pub mod moves;
pub mod net;
pub mod route;
pub mod scenario;
pub mod world;

mod base;
mod import;
mod snapshot;
mod toml_file;

pub use animation::{Pose, Rig};
pub use base::error::{Error, ErrorKind, Result};
pub use base::words::Printable;
pub use body::Stance;
pub use character::{Character, CharacterDef, Event, EventKind};
pub use glam;
#[cfg(feature = "vox")]
pub use import::VoxOptions;
#[cfg(feature = "ozz")]
pub use import::ozz;
pub use import::{LoadOptions, MANNEQUIN_GLB, mannequin};
pub use world::{CharacterId, FixedStep, Snapshot, World};

/// Compiles and runs the Rust in the README and the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/animation.md")]
    struct Animation;
    #[doc = include_str!("../docs/characters.md")]
    struct Characters;
    #[doc = include_str!("../docs/control.md")]
    struct Control;
    #[doc = include_str!("../docs/getting-started.md")]
    struct GettingStarted;
    #[doc = include_str!("../docs/importing.md")]
    struct Importing;
    #[doc = include_str!("../docs/levels.md")]
    struct Levels;
    #[doc = include_str!("../docs/moves.md")]
    struct Moves;
    #[doc = include_str!("../docs/multiplayer.md")]
    struct Multiplayer;
    #[doc = include_str!("../docs/networking.md")]
    struct Networking;
    #[doc = include_str!("../docs/routes.md")]
    struct Routes;
    #[doc = include_str!("../docs/scenarios.md")]
    struct Scenarios;
    #[doc = include_str!("../docs/solver.md")]
    struct Solver;
    #[doc = include_str!("../docs/states.md")]
    struct States;
    #[doc = include_str!("../docs/world.md")]
    struct World;
}
