#![doc = include_str!("../README.md")]

mod geometry;
mod link;
mod proxies;
mod scene;
mod shapes;

use rapier3d::parry;
pub use {rapier3d, surefoot};

pub use self::geometry::{SceneGeometry, collider_of};
pub use self::link::Link;
pub use self::scene::Scene;
