#![doc = include_str!("../README.md")]

mod geometry;
mod link;
mod proxies;
mod scene;

use surefoot_parry::v0_31::shapes;
pub use {rapier3d, surefoot};

pub use self::geometry::{SceneGeometry, collider_of};
pub use self::link::Link;
pub use self::scene::Scene;
