//! Poses, to draw.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use surefoot::Pose;

use crate::boundary::error::{Error, SfStatus, returning};
use crate::boundary::handles::{self, Handle, handle};
use crate::boundary::pointers::{Loan, lending};
use crate::boundary::values::SfVec3;
use crate::character::SfCharacterId;
use crate::def::SfDef;
use crate::world::SfWorld;

/// The memory for a pose. One can serve any number of characters in turn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfPose {
    /// 0 for none.
    pub bits: u64,
}

handle!(SfPose, Mutex<Pose>, "pose");

/// A character as it is drawn.
#[repr(C)]
pub struct SfPoseView {
    /// Where its model goes.
    pub position: SfVec3,
    /// The radians about Y that its model is turned by.
    pub yaw: f64,
    /// Sixteen numbers for each joint, column by column: from the joint's space to the model's. They are
    /// the pose's own memory, and last until that is written again or freed.
    pub matrices: *const f32,
    /// How many joints it has.
    pub joint_count: usize,
}

/// A joint, in the space of its parent.
#[repr(C)]
pub struct SfTransform {
    /// X, Y and Z.
    pub translation: [f32; 3],
    /// A quaternion's X, Y, Z and W.
    pub rotation: [f32; 4],
    /// X, Y and Z.
    pub scale: [f32; 3],
}

/// Where a planted foot is, in the world.
#[repr(C)]
pub struct SfFootprint {
    /// On the ground under its heel.
    pub heel: SfVec3,
    /// The same under its ball.
    pub ball: SfVec3,
}

/// One that holds nothing yet.
#[unsafe(no_mangle)]
pub extern "C" fn sf_pose_new(pose: Option<&mut MaybeUninit<SfPose>>) -> SfStatus {
    returning(pose, || Ok(SfPose::new(Mutex::default())))
}

/// Its views end with it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_pose_free(pose: SfPose) -> SfStatus {
    pose.free()
}

/// Writes a character's `pose`, a share `alpha` of the way from the tick before its last to its last.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_pose(
    world: SfWorld,
    character: SfCharacterId,
    alpha: f64,
    pose: SfPose,
    view: Option<&mut MaybeUninit<SfPoseView>>,
) -> SfStatus {
    returning(view, || {
        handles::with(pose, |pose| {
            let transform = world.read_character(character, |it| {
                it.interpolated_pose(alpha, pose);
                Ok(it.interpolated_transform(alpha))
            })?;
            Ok(SfPoseView {
                position: transform.translation.into(),
                yaw: transform.yaw,
                matrices: pose.matrices().as_ptr().cast(),
                joint_count: pose.matrices().len(),
            })
        })
    })
}

/// Lends the local transforms of the `pose` that was written for a `def`, for an engine with bones of its own.
#[unsafe(no_mangle)]
pub extern "C" fn sf_pose_locals(
    pose: SfPose,
    def: SfDef,
    transforms: Option<&mut MaybeUninit<*const SfTransform>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfTransform>> = const { Loan::cell() });
    lending(&LOAN, transforms, count, |loan| {
        let def = def.get()?;
        let joints = def.rig().skeleton().joints();
        handles::with(pose, |pose| {
            if pose.matrices().len() != joints.len() {
                let cure = "write that of one of its characters first";
                return Err(Error::invalid(format!("the pose is not of this definition; {cure}")));
            }
            for local in joints.iter().filter_map(|joint| pose.local().get(joint.id())) {
                loan.items.push(SfTransform {
                    translation: local.translation.into(),
                    rotation: local.rotation.into(),
                    scale: local.scale.into(),
                });
            }
            Ok(())
        })
    })
}

/// Lends those of a character's feet that are planted.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_footprints(
    world: SfWorld,
    character: SfCharacterId,
    footprints: Option<&mut MaybeUninit<*const SfFootprint>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfFootprint>> = const { Loan::cell() });
    lending(&LOAN, footprints, count, |loan| {
        world.read_character(character, |character| {
            for it in character.footprints() {
                loan.items.push(SfFootprint { heel: it.heel.into(), ball: it.ball.into() });
            }
            Ok(())
        })
    })
}
