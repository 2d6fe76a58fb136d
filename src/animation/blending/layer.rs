//! Layers: clips that play over others, on some joints.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::animation::pose::kernels::product;
use crate::animation::{ClipId, JointId, LocalPose, Skeleton, Transform};
use crate::base::check;
use crate::base::digest::Digest;

/// A [`Layer`] of one [`Rig`](crate::Rig). Later layers go over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LayerId(pub(crate) u8);

impl LayerId {
    /// The layer that every rig has, under all others and on every joint.
    pub const BASE: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// How clips go over those below. [Add it](crate::Rig::add_layer) to a rig, and [play on it](crate::animation::Play::on).
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    name: String,
    /// Joints, each with the weight that it and all below it get. Later ones override.
    branches: Vec<(JointId, f32)>,
    mode: Mode,
    /// By joint, once it is in a rig.
    weights: Vec<f32>,
    reference: LocalPose,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Mode {
    Override { in_model_space: bool },
    Additive { reference: Option<ClipId> },
}

impl Layer {
    /// A layer whose clips replace those below, on every joint.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            branches: Vec::new(),
            mode: Mode::Override { in_model_space: false },
            weights: Vec::new(),
            reference: LocalPose::default(),
        }
    }

    /// Gives a joint and all that it carries a weight from 0 to 1. If the first such call gives any
    /// weight, the layer leaves all other joints alone.
    pub fn branch(mut self, joint: JointId, weight: f32) -> Self {
        self.branches.push((joint, weight));
        self
    }

    /// Its clips add their difference from the first frame of `reference`, or from the rest pose.
    pub fn additive(self, reference: Option<ClipId>) -> Self {
        Self { mode: Mode::Additive { reference }, ..self }
    }

    /// Its branches point as they do in its clips, however the joints that carry them lean. So an
    /// aim stays level over a crouch.
    pub fn in_model_space(self) -> Self {
        Self { mode: Mode::Override { in_model_space: true }, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Old saves hold it, so it must not change.
    pub(crate) fn tuning_hash(&self) -> u64 {
        Digest::of(&(&self.branches, self.mode))
    }

    pub(crate) fn prepare(
        &mut self,
        skeleton: &Skeleton,
        first_frame: impl Fn(ClipId) -> Result<LocalPose>,
    ) -> Result<()> {
        let joints = skeleton.joints();
        let elsewhere =
            if self.branches.first().is_some_and(|first| first.1 > 0.0) { 0.0 } else { 1.0 };
        self.weights = vec![elsewhere; joints.len()];
        for &(root, weight) in &self.branches {
            check::in_range("weight", weight.into(), 0.0..=1.0).and(skeleton.joint(root))?;
            for joint in skeleton.branch(root) {
                self.weights[joint.index()] = weight;
            }
        }
        match self.mode {
            Mode::Additive { reference: Some(clip) } => self.reference = first_frame(clip)?,
            Mode::Additive { reference: None } => self.reference.copy_from(skeleton.rest_pose()),
            Mode::Override { .. } => {}
        }
        Ok(())
    }

    /// Puts the layer's own pose over `pose`.
    pub(super) fn apply(
        &self,
        skeleton: &Skeleton,
        own: &LocalPose,
        weight: f32,
        pose: &mut LocalPose,
    ) {
        let get = |pose: &LocalPose, joint| pose.get(joint).unwrap_or(Transform::IDENTITY);
        // Grafted pieces are mixed as children of what they are grafted onto.
        let is_additive = matches!(self.mode, Mode::Additive { .. });
        let grafts = if is_additive { &[][..] } else { &skeleton.grafts };
        if !is_additive {
            skeleton.attach_grafts(pose);
        }
        for (joint, &share) in
            skeleton.joints().iter().zip(&self.weights).filter(|entry| *entry.1 > 0.0)
        {
            let (under, mut over) = (get(pose, joint.id()), get(own, joint.id()));
            let graft = grafts.iter().find(|graft| graft.joint == joint.id());
            match self.mode {
                Mode::Additive { .. } => {
                    let reference = get(&self.reference, joint.id());
                    let growth =
                        Some(over.scale / reference.scale).filter(|growth| growth.is_finite());
                    over = Transform {
                        translation: under.translation + (over.translation - reference.translation),
                        rotation: product(
                            under.rotation,
                            product(reference.rotation.conjugate(), over.rotation),
                        ),
                        scale: under.scale * growth.unwrap_or(Vec3::ONE),
                    };
                }
                _ if graft.is_some() => {
                    over = graft.map_or(over, |graft| over.moved_by(&graft.link(skeleton, own)));
                }
                Mode::Override { in_model_space } => {
                    let carrier = joint
                        .parent()
                        .filter(|at| in_model_space && self.weights[at.index()] == 0.0);
                    let lean = |pose: &LocalPose| {
                        let above =
                            carrier.into_iter().flat_map(|carrier| skeleton.lineage(carrier));
                        above.fold(Quat::IDENTITY, |all, joint| {
                            product(get(pose, joint).rotation, all)
                        })
                    };
                    if carrier.is_some() {
                        over.rotation =
                            product(product(lean(pose).conjugate(), lean(own)), over.rotation);
                    }
                }
            }
            pose.set(joint.id(), under.toward(&over, share * weight));
        }
        if !is_additive {
            skeleton.detach_grafts(pose);
        }
    }
}
