//! Skeletons, clips, poses and the animation controller. Nothing here knows of collision.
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

mod callback;
mod clip;
mod controller;
mod flesh;
mod frames;
mod kernels;
mod local_pose;
mod mesh;
mod mixer;
mod play;
mod pose;
mod rig;
mod skeleton;
mod track;

pub use callback::{AnimationControllerCallback, AnimationEvent};
pub use clip::{Clip, ClipId};
pub use controller::AnimationController;
pub(crate) use flesh::FleshOptions;
pub use flesh::{BoneHeight, Flesh};
pub use local_pose::{LocalPose, Transform};
pub use mesh::{Binding, MeshPart, SkinnedMesh, Vertex};
pub(crate) use mixer::{Mixer, TIME_SLACK};
pub use play::{Play, PlayId, Transition};
pub use pose::Pose;
pub use rig::Rig;
pub use skeleton::{Joint, JointId, Skeleton, SkeletonBuilder};
pub(crate) use track::Channel;
pub use track::{Interpolation, Track};
