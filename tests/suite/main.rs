//! The library's tests, in one binary so that they link once.

mod animation;
mod blocks;
mod character;
mod corpus;
mod crowds;
mod gltf;
mod hanging;
mod hits;
mod jumping;
mod limb_push;
mod movement;
mod movers;
mod random_rooms;
mod random_worlds;
mod scenario;
mod slopes;
mod stances;
mod support;
mod surfaces;
mod triggers;
