//! The joint hierarchy.

use fearless_simd::{Level, dispatch};
use glam::{DMat4, Mat4, Quat};

use super::forward::Forward;
use super::human_bone::HumanBone;
use super::joint::{Graft, JointId};
use crate::animation::clip::track::unit_rotation;
use crate::animation::pose::kernels::{self, NO_PARENT, Offsets};
use crate::animation::pose::local::offsets_of;
use crate::animation::{LocalPose, Transform};
use crate::base::words;
use crate::{Error, ErrorKind, Result};

const MAX_JOINTS: usize = 16_384;
const MAX_DEPTH: u16 = 512;

/// One transform of a skeleton.
#[derive(Clone, Debug)]
pub struct Joint {
    id: JointId,
    name: String,
    parent: Option<JointId>,
    node: Option<usize>,
    is_bone: bool,
}

impl Joint {
    /// Its id.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// Its name, which may be empty or shared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its parent, which always comes before it.
    pub fn parent(&self) -> Option<JointId> {
        self.parent
    }

    /// The index of the glTF node that it came from.
    pub fn node(&self) -> Option<usize> {
        self.node
    }

    /// False for a plain node above or between the bones, such as an `Armature`.
    /// The bones of a glTF are the joints of its skins or, with no skin, its animated nodes.
    pub fn is_bone(&self) -> bool {
        self.is_bone
    }
}

/// Joints, parents first, and their rest pose.
#[derive(Clone, Debug)]
pub struct Skeleton {
    joints: Vec<Joint>,
    parents: Vec<u16>,
    rest: LocalPose,
    /// Those of the rest pose, for clips to share.
    pub(crate) offsets: Offsets,
    pub(super) frame: Mat4,
    /// The bones that its file or its user has named, which outrank any guess.
    pub(crate) declared: Vec<(HumanBone, JointId)>,
    /// The way that its format says it faces.
    pub(crate) declared_forward: Option<Forward>,
    /// Those of its rig's anatomy.
    pub(crate) grafts: Vec<Graft>,
    /// How many of its joints its skins need, or with no skin its clips. They come first, and only they
    /// count in a clip's hash, so that it outlasts the joints that carry rigid parts.
    pub(crate) skin_joints: usize,
}

impl Skeleton {
    /// Starts a skeleton that is made in code.
    pub fn builder() -> SkeletonBuilder {
        SkeletonBuilder::default()
    }

    /// Every joint, parents first.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The first joint of that name. One whose name is missing or shared is `name#7`, by its glTF
    /// node or else its index.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_joint(&self, name: &str) -> Result<JointId> {
        let is_numbered = |joint: &&Joint| {
            words::numbered(name) == Some((&joint.name, joint.node.unwrap_or(joint.id.index())))
        };
        let found = self.joints.iter().find(|joint| joint.name == name);
        let unknown = || Error::unknown("joint", name, self.joints.iter().map(Joint::name));
        found.or_else(|| self.joints.iter().find(is_numbered)).map(Joint::id).ok_or_else(unknown)
    }

    /// The joint with that id.
    ///
    /// # Errors
    /// If the id is another skeleton's, and past the end of this one's joints.
    pub fn joint(&self, id: JointId) -> Result<&Joint> {
        self.joints.get(id.index()).ok_or_else(|| {
            let cause = format!("the skeleton has no joint {}", id.index());
            Error::new(ErrorKind::UnknownName, cause, "take joint ids from this skeleton")
        })
    }

    /// A joint, its parent, and so on up.
    pub(crate) fn lineage(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        std::iter::successors(Some(joint), |joint| self.joints[joint.index()].parent)
    }

    /// One joint's transform in model space, without the others'.
    pub(crate) fn model_matrix(&self, pose: &LocalPose, joint: JointId) -> Mat4 {
        let locals = self.lineage(joint).filter_map(|joint| pose.get(joint));
        let all = locals.fold(DMat4::IDENTITY, |below, local| local.matrix() * below);
        (self.frame.as_dmat4() * all).as_mat4()
    }

    /// The transform above its roots, from the file's space to model space. It is the identity
    /// unless the rig is [oriented](crate::animation::Rig::oriented).
    pub fn frame(&self) -> Mat4 {
        self.frame
    }

    /// The pose that a joint takes when no clip moves it.
    pub fn rest_pose(&self) -> &LocalPose {
        &self.rest
    }

    pub(super) fn parents(&self) -> &[u16] {
        &self.parents
    }

    /// Fills `matrices` with each joint's transform in model space.
    /// A pose that is not of this skeleton's size, such as an empty one, gives the rest pose.
    pub fn local_to_model(&self, pose: &LocalPose, matrices: &mut Vec<Mat4>) {
        let pose = if pose.groups.len() == self.rest.groups.len() { pose } else { &self.rest };
        matrices.resize(self.joints.len(), Mat4::IDENTITY);
        self.place_first(pose, matrices);
    }

    /// The same for as many joints as there are `matrices`.
    pub(super) fn place_first(&self, pose: &LocalPose, matrices: &mut [Mat4]) {
        let (frame, parents) = (&self.frame, self.parents());
        dispatch!(Level::new(), simd => kernels::local_to_model(simd, &pose.groups, parents, frame, matrices));
    }

    pub(crate) fn rest_matrices(&self) -> Vec<Mat4> {
        let mut matrices = Vec::new();
        self.local_to_model(&self.rest, &mut matrices);
        matrices
    }
}

/// Collects the joints of a [`Skeleton`].
#[derive(Clone, Debug, Default)]
pub struct SkeletonBuilder {
    joints: Vec<Joint>,
    rest: Vec<Transform>,
    depths: Vec<u16>,
}

impl SkeletonBuilder {
    /// Adds a joint under one that is already added.
    ///
    /// # Errors
    /// If the parent is unknown, the transform is not finite, or there are over 16,384 joints or
    /// 512 in a chain.
    pub fn add(
        &mut self,
        name: impl Into<String>,
        parent: Option<JointId>,
        mut rest: Transform,
    ) -> Result<JointId> {
        let name = name.into();
        if self.joints.len() == MAX_JOINTS {
            let cause = format!("the skeleton has more than {MAX_JOINTS} joints");
            return Err(Error::new(ErrorKind::TooLarge, cause, "export one character to a file"));
        }
        if parent.is_some_and(|parent| parent.index() >= self.joints.len()) {
            let cause = format!("the parent of joint {name:?} is not in this skeleton");
            return Err(Error::new(ErrorKind::UnknownName, cause, "add parents first"));
        }
        let depth = parent.map_or(1, |parent| self.depths[parent.index()] + 1);
        if depth > MAX_DEPTH {
            let cause = format!("joint {name:?} is nested more than {MAX_DEPTH} deep");
            return Err(Error::new(ErrorKind::TooLarge, cause, "shorten the chain"));
        }
        let finite = rest.translation.is_finite() && rest.scale.is_finite();
        let Some(rotation) = unit_rotation(rest.rotation.into()).filter(|_| finite) else {
            let cause = format!("joint {name:?} has the rest transform {rest:?}");
            return Err(Error::invalid(
                cause,
                "give finite numbers and a rotation that is not zero",
            ));
        };
        rest.rotation = Quat::from_array(rotation);
        let id = JointId::new(self.joints.len());
        self.joints.push(Joint { id, name, parent, node: None, is_bone: true });
        self.rest.push(rest);
        self.depths.push(depth);
        Ok(id)
    }

    pub(crate) fn set_origin(&mut self, joint: JointId, node: usize, is_bone: bool) {
        let joint = &mut self.joints[joint.index()];
        (joint.node, joint.is_bone) = (Some(node), is_bone);
    }

    /// The finished skeleton.
    pub fn build(self) -> Skeleton {
        let parent = |joint: &Joint| joint.parent.map_or(NO_PARENT, |parent| parent.0);
        let rest = LocalPose::from_transforms(&self.rest);
        Skeleton {
            parents: self.joints.iter().map(parent).collect(),
            offsets: offsets_of(&rest),
            rest,
            skin_joints: self.joints.len(),
            joints: self.joints,
            frame: Mat4::IDENTITY,
            declared: Vec::new(),
            declared_forward: None,
            grafts: Vec::new(),
        }
    }
}
