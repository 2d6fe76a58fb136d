//! What a rig's body is, how it lies in its file, and corrections to both.

use glam::{DVec2, Mat4, Vec3};

use super::anatomy::Anatomy;
use crate::animation::{Flesh, Forward, HumanBone, JointId, Limb, Rig};
use crate::base::{check, words};
use crate::{Error, Result};

/// Words for a gait that does not go the way that the model faces.
const ASTRAY: [&str; 8] =
    ["back", "backward", "backwards", "bwd", "left", "right", "strafe", "side"];

impl Rig {
    /// The same rig for a file that is not in metres, or does not face +Z. `scale` is the metres
    /// in one of the file's units. This replaces any earlier orientation.
    ///
    /// # Errors
    /// If the scale is not from 0.000001 to 1,000,000.
    pub fn oriented(self, scale: f64, forward: Forward) -> Result<Self> {
        self.placed(scale, forward, 0.0)
    }

    /// The same for a file in which it stands at the height `floor`, in the file's units.
    pub(crate) fn placed(mut self, scale: f64, forward: Forward, floor: f64) -> Result<Self> {
        let mut frame: Mat4 = forward.frame(check::in_range("scale", scale, 1e-6..=1e6)? as f32);
        if check::in_range("floor", floor, -1e6..=1e6)? != 0.0 {
            frame.w_axis.y = (-floor * scale) as f32;
        }
        self.set_frame(frame);
        self.is_placed = true;
        Ok(self)
    }

    /// The way that its format says it faces in its file, as VRM does. A character is turned by
    /// that, unless its settings or [`oriented`](Self::oriented) say otherwise.
    pub fn declared_forward(&self) -> Option<Forward> {
        self.skeleton.declared_forward
    }

    /// The same rig turned by that, unless it has been placed.
    pub(crate) fn facing_as_declared(mut self) -> Self {
        if let Some(forward) = self.declared_forward()
            && !self.is_placed
        {
            self.set_frame(forward.frame(1.0));
        }
        self
    }

    fn set_frame(&mut self, frame: Mat4) {
        if frame != self.skeleton.frame {
            self.skeleton.frame = frame;
            self.survey(&Self::measure_again);
        }
    }

    /// The same rig with these joints as those bones, whatever was found. The rest are found again.
    ///
    /// # Errors
    /// If a joint is not this rig's, or cannot be that bone beside the others.
    pub fn with_bones(
        mut self,
        bones: impl IntoIterator<Item = (HumanBone, JointId)>,
    ) -> Result<Self> {
        let bones: Vec<_> = bones.into_iter().collect();
        if bones.iter().all(|bone| self.skeleton.declared.contains(bone)) {
            return Ok(self);
        }
        for &(bone, joint) in &bones {
            self.skeleton.joint(joint)?;
            self.skeleton.declared.retain(|other| other.0 != bone);
            self.skeleton.declared.push((bone, joint));
        }
        self.survey(&Self::measure_again);
        let is_refused = |it: &&(_, _)| self.is_humanoid() && self.bone(it.0) != Some(it.1);
        let Some(&(bone, joint)) = bones.iter().find(is_refused) else { return Ok(self) };
        let cause = format!("joint {:?} cannot be `{bone}`", self.skeleton.joint(joint)?.name());
        let cure = "name the bones next to it too, each carried by the one before; \
            left and right are the character's own";
        Err(Error::invalid(cause, cure).for_key(bone.name()))
    }

    /// Whether it is upright, with two knees and two elbows, so that it can take any other
    /// humanoid's clips.
    pub fn is_humanoid(&self) -> bool {
        self.anatomy.humanoid.is_some()
    }

    /// The joint that is that bone, if it is a humanoid and has one.
    pub fn bone(&self, bone: HumanBone) -> Option<JointId> {
        self.anatomy.humanoid.as_ref()?.bone(bone)
    }

    /// A humanoid's arms, left before right.
    pub fn arms(&self) -> Option<[Limb; 2]> {
        Some(self.anatomy.humanoid.as_ref()?.arms.map(|arm| arm.limb))
    }

    /// Its legs, left before right, found from its shape and its joints' names.
    pub fn legs(&self) -> impl Iterator<Item = Limb> {
        self.anatomy.feet.iter().filter_map(|foot| foot.leg)
    }

    /// Finds its anatomy. Its steps can show its front, but are measured from its feet.
    pub(super) fn survey(&mut self, measure_clips: &dyn Fn(&mut Self)) {
        let flesh = Flesh::new(self);
        self.anatomy = Anatomy::new(&self.skeleton, &flesh, None);
        measure_clips(self);
        if let Some(steps) = self.way_of_steps().filter(|&way| Some(way) != self.anatomy.front) {
            self.anatomy = Anatomy::new(&self.skeleton, &flesh, Some(steps));
        }
        self.skeleton.grafts = std::mem::take(&mut self.anatomy.grafts);
    }

    fn measure_again(&mut self) {
        for clip in self.clip_ids() {
            self.measure(clip, self.root_track(clip).is_some());
        }
    }

    /// The way that most of its gaits travel.
    fn way_of_steps(&self) -> Option<Forward> {
        let ahead = self.clip_ids().filter(|&clip| !words::has_any(self[clip].name(), &ASTRAY));
        let gaits = ahead.filter_map(|clip| self.gait(clip)).map(|gait| gait.velocity());
        let (sum, most) =
            gaits.fold((DVec2::ZERO, 0.0), |all, it| (all.0 + it, all.1 + it.length()));
        (sum.length() > 0.5 * most)
            .then(|| Forward::nearest(Vec3::new(sum.x as f32, 0.0, sum.y as f32)))
    }
}
