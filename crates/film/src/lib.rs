//! Draws a [Surefoot](surefoot) world or scenario as an animated GIF, with no GPU or display.
//!
//! ```
//! use surefoot::{CharacterDef, World, collision::Level};
//! use surefoot_film::Film;
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let mut world = World::new(Level::default());
//! world.spawn(&CharacterDef::mannequin(), [0.0, 0.0, 0.0])?;
//! let (mut film, dt) = (Film::new(), 1.0 / 60.0);
//! for _ in 0..6 {
//!     world.tick(dt)?;
//!     film.record(&world, dt);
//! }
//! film.save("run.gif")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It draws in software, which is slow unless optimised. For debug builds, put
//! `surefoot-film.opt-level = 2` under `[profile.dev.package]`.

mod camera;
mod canvas;
mod caption;
mod director;
mod encoder;
mod figure;
mod film;
mod markers;
mod plan;
mod scenery;
#[doc(hidden)]
pub mod shared;
mod zones;

pub use director::View;
pub use film::Film;
pub use plan::Plan;
