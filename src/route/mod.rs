//! Routes that are proved by the real solver and the real moves, a follower that turns one into
//! input, and a survey of a whole level.
//!
//! ```
//! use surefoot::collision::Blocks;
//! use surefoot::route::{Follower, Navigator, Status};
//! use surefoot::{CharacterDef, World};
//!
//! let mut level = Blocks::new(0.25)?;
//! level.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 12.0])?; // a floor
//! level.fill([-4.0, 1.25, 2.0], [4.0, 3.0, 5.0])?; // a low roof
//!
//! let def = CharacterDef::mannequin();
//! let mut world = World::new(level);
//! let guard = world.spawn(&def, [0.0, 0.0, 0.0])?;
//! let (mut navigator, mut follower) = (Navigator::new(&def), Follower::new([2.0, 0.0, 8.0]));
//! while follower.status() == Status::Going {
//!     let input = follower.steer(&mut navigator, &world, guard, 1.0 / 60.0);
//!     world[guard].apply(&input)?;
//!     world.tick(1.0 / 60.0)?;
//! }
//! assert_eq!(follower.status(), Status::Arrived);
//! # Ok::<(), surefoot::Error>(())
//! ```

mod agent;
mod costs;
mod follower;
mod graph;
mod layout;
mod navigator;
mod search;
mod standing;
mod stunt;
mod survey;
mod waypoints;

pub use costs::Costs;
pub use follower::{Follower, Status};
pub use layout::Layout;
pub use navigator::{Navigator, Navigators};
pub use standing::{find_standing_place, standing_places};
pub use survey::{Finding, FindingKind, Patch, Survey};
pub use waypoints::{NoRoute, Route, Waypoint};
