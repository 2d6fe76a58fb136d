//! A route as plain data, and why there may be none.

use std::fmt;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::stunt::Stunt;
use crate::body::{Name, Stance};
use crate::collision::{MoverId, Placement};

/// A way from one point to another that a kind of character can take.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub(super) waypoints: Vec<Waypoint>,
}

impl Route {
    /// Its start, each turn and change of move, and its end.
    pub fn waypoints(&self) -> &[Waypoint] {
        &self.waypoints
    }

    /// Metres, in straight lines between its waypoints.
    pub fn length(&self) -> f64 {
        self.waypoints.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum()
    }

    /// Whether any leg is by the move of that [name](Waypoint::reached_by).
    pub fn uses(&self, name: &str) -> bool {
        self.waypoints.iter().any(|waypoint| waypoint.reached_by == name)
    }
}

/// The end of one leg of a [`Route`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// Of the character's feet, in metres.
    pub position: DVec3,
    /// The stance in which it goes there.
    pub stance: Stance,
    /// How: `walk`, the name of a low stance, `swim`, `drop`, `jump`, `ride`, or the name of a mode or
    /// an ability, such as `ladder` or `mantle`.
    pub reached_by: Name,
    pub(super) room: Room,
    pub(super) stunt: Option<Box<Stunt>>,
    /// The lift that it is on, and the stop at which that has it here.
    pub(super) lift: Option<(MoverId, Placement)>,
}

/// What is around a waypoint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Room {
    Open,
    Walls,
    Brink,
    /// It is under water.
    Depths,
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NoRoute {
    /// The start is inside something solid, or has no room for the character.
    StartBlocked,
    /// The start has no floor or water under it, or is not a number.
    StartOffLevel,
    /// The same for the goal.
    GoalBlocked,
    /// The same for the goal.
    GoalOffLevel,
    /// All that can be reached has been searched.
    #[non_exhaustive]
    Unreachable {
        /// The point of that which is nearest to the goal.
        nearest: DVec3,
    },
    /// The search came to its [limit](super::Navigator::with_search_limit), so there may yet be a route.
    #[non_exhaustive]
    TooFar {
        /// The nearest point that it found.
        nearest: DVec3,
    },
}

impl fmt::Display for NoRoute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StartBlocked => write!(f, "the start is in something solid, or has no room"),
            Self::StartOffLevel => write!(f, "the start has no floor under it"),
            Self::GoalBlocked => write!(f, "the goal is in something solid, or has no room"),
            Self::GoalOffLevel => write!(f, "the goal has no floor under it"),
            Self::Unreachable { nearest } => write!(f, "no way leads nearer than {nearest:.2}"),
            Self::TooFar { nearest } => {
                write!(f, "the search came to its limit, and got no nearer than {nearest:.2}")
            }
        }
    }
}

impl std::error::Error for NoRoute {}
