//! The library's tests, in one binary so that they link once.

mod animation;
mod blend_spaces;
mod blocks;
mod causes;
mod character;
mod compatibility;
mod continuity;
mod corpus;
mod crowds;
mod determinism;
mod draco;
mod exact_blocks;
mod exports;
mod external;
#[cfg(feature = "fbx")]
mod fbx;
mod footing;
mod gltf;
mod growth;
mod hand_written;
mod hanging;
mod hits;
mod humanoids;
mod internals;
mod jumping;
mod layer_fit;
mod layers;
mod limb_push;
mod limb_rooms;
mod limits;
mod manual;
mod markers;
mod movement;
mod movers;
mod moves;
mod pockets;
mod random_requests;
mod random_rooms;
mod random_worlds;
mod reach;
mod rigid_parts;
mod root_motion;
mod scenario;
mod slopes;
mod snapshots;
mod solver_faults;
mod stances;
mod states;
mod support;
mod surfaces;
#[cfg(feature = "rayon")]
mod threads;
mod transfer;
mod transitions;
mod triggers;
mod vehicles;
#[cfg(feature = "vox")]
mod vox;
mod vrm;

// The library's files that are compiled here look for these.
use surefoot::{CharacterDef, Result, Snapshot, World, body, collision, glam};
