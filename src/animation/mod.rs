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

pub(crate) mod blending;
mod clip;
pub(crate) mod playback;
pub(crate) mod pose;
mod retarget;
mod rig;

pub(crate) use blending::blend_space::nearest_ray;
pub use blending::blend_space::{BlendSpace, BlendSpaceId};
pub use blending::layer::{Layer, LayerId};
pub(crate) use blending::stack::Stack;
pub(crate) use clip::gait::Phase;
pub use clip::gait::{Gait, Plant};
pub use clip::root_motion::{RootMotion, Travel};
pub(crate) use clip::take::{TAKE_RATE, Take, TakeLayout, TakeMotion};
pub(crate) use clip::track::Channel;
pub use clip::track::{Interpolation, Track};
pub use clip::{Clip, ClipId, MarkerId};
pub use playback::controller::{AnimationController, AnimationControllerCallback};
pub use playback::event::AnimationEvent;
pub(crate) use playback::instance::TIME_SLACK;
pub use playback::play::{Easing, Play, PlayId, Transition};
pub(crate) use playback::play::{Source, Style};
pub(crate) use playback::update::Update;
pub use playback::windows::Window;
pub use pose::Pose;
pub use pose::local::{LocalPose, Transform};
pub(crate) use retarget::crouch::Crouch;
pub(crate) use retarget::mimic::Mimic;
pub use rig::Rig;
pub(crate) use rig::anatomy::{Foot, Humanoid, Leg, MAX_FEET};
pub use rig::flesh::{BoneHeight, Flesh};
pub use rig::forward::Forward;
pub use rig::human_bone::HumanBone;
pub use rig::joint::{JointId, Limb};
pub(crate) use rig::measure_bones::FleshOptions;
pub use rig::skeleton::{Joint, Skeleton, SkeletonBuilder};
pub use rig::skin::{Binding, MeshPart, SkinnedMesh, Vertex};
