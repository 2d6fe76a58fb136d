//! The library's tests, in one binary so that they link once.

mod animation;
mod blocks;
mod character;
mod corpus;
mod gltf;
mod jumping;
mod limb_push;
mod movement;
mod random_rooms;
mod scenario;
mod stances;
mod support;
