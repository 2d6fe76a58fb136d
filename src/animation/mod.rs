//! Skeletons, clips, poses and the animation controller. Nothing here knows of collision.
//!
//! Times are in seconds. Model space is in metres with Y up, and the model faces +Z.
//!
//! Most games need only a [`Rig`], an [`AnimationController`] and a [`Pose`]:
//!
//! ```
//! use surefoot::animation::{AnimationController, Play, Pose, Transition};
//!
//! let rig = surefoot::mannequin();
//! let mut controller = AnimationController::new(rig.clone());
//! controller.play(Play::looped(rig.find_clip("Walk")?), Transition::blend(0.2))?;
//! controller.update(1.0 / 60.0, &mut ())?;
//!
//! let mut pose = Pose::default();
//! controller.evaluate(&mut pose);
//! assert_eq!(pose.matrices().len(), rig.skeleton().joints().len());
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! The stages are public too, as pure functions over the caller's buffers: [`Clip::sample`],
//! [`LocalPose::blend`], [`Skeleton::local_to_model`] and [`SkinnedMesh::skinning_matrices`].

mod anatomy;
mod blend;
mod blend_space;
mod callback;
mod clip;
mod constant;
mod controller;
mod cues;
mod flesh;
mod forward;
mod frames;
mod gait;
mod ik;
mod inertia;
mod kernels;
mod layer;
mod local_pose;
mod mesh;
mod mixer;
mod play;
mod pose;
mod rig;
mod rig_extras;
mod root_motion;
mod saved;
mod shrink;
mod skeleton;
mod stack;
mod track;
mod transfer;
mod transition;
mod update;
mod voice;
mod voices;

pub(crate) use anatomy::{Foot, MAX_FEET};
pub use blend_space::{BlendSpace, BlendSpaceId};
pub use callback::{AnimationControllerCallback, AnimationEvent};
pub use clip::{Clip, ClipId};
pub use controller::AnimationController;
pub(crate) use controller::State as ControllerState;
pub use cues::MarkerId;
pub(crate) use flesh::FleshOptions;
pub use flesh::{BoneHeight, Flesh};
pub use forward::Forward;
pub use gait::{Gait, Plant};
pub use ik::Limb;
pub use layer::{Layer, LayerId};
pub use local_pose::{LocalPose, Transform};
pub use mesh::{Binding, MeshPart, SkinnedMesh, Vertex};
pub use play::{Play, PlayId};
pub use pose::Pose;
pub use rig::Rig;
pub use root_motion::{RootMotion, Travel};
pub(crate) use saved::RigIdentity;
pub use skeleton::{Joint, JointId, Skeleton, SkeletonBuilder};
pub(crate) use stack::Stack;
pub(crate) use track::Channel;
pub use track::{Interpolation, Track};
pub(crate) use transition::Style;
pub use transition::{Easing, Transition};
pub(crate) use update::Update;
pub(crate) use voice::TIME_SLACK;
