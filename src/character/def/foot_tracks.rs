//! The points of a pose that its feet are planted by. For a loop of locomotion they are worked out
//! at load, so that a tick in which it plays alone evaluates no joint.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::animation::{Foot, JointId, MAX_FEET, Rig};

/// In model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LegPoints {
    pub hip: Vec3,
    pub knee: Vec3,
    pub ankle: Vec3,
    pub toe: Vec3,
    /// The points of the sole under the ankle and under the toe.
    pub heel: Vec3,
    pub ball: Vec3,
    /// Metres from hip to ankle: as it is, and if it were straight.
    pub extension: f32,
    pub length: f32,
    /// The X and Z of the way that its foot would point if it were flat; zero if nothing tells.
    pub heading: Vec2,
}

impl LegPoints {
    fn of(foot: &Foot, matrices: &[Mat4]) -> Self {
        let at = |joint: JointId| matrices[joint.index()].w_axis.truncate();
        let [hip, knee, ankle] = foot.leg.map_or([foot.ankle; 3], |leg| leg.joints()).map(at);
        let heel = matrices[foot.ankle.index()].as_dmat4().transform_point3(foot.heel.into());
        let (heel, toe) = (heel.as_vec3().with_y(ankle.y - foot.rest_heights[0]), at(foot.toe));
        let across = matrices[foot.ankle.index()].as_dmat4().transform_vector3(foot.across.into());
        Self {
            heading: across.xz().perp().normalize_or_zero().as_vec2(),
            hip,
            knee,
            ankle,
            toe,
            heel,
            ball: if foot.toe == foot.ankle { heel } else { toe - Vec3::Y * foot.rest_heights[1] },
            extension: hip.distance(ankle),
            length: hip.distance(knee) + knee.distance(ankle),
        }
    }

    #[inline]
    fn lerp(&self, other: &Self, share: f32) -> Self {
        let between = |from: Vec3, to: Vec3| from + (to - from) * share;
        Self {
            hip: between(self.hip, other.hip),
            knee: self.knee,
            ankle: between(self.ankle, other.ankle),
            toe: between(self.toe, other.toe),
            heel: between(self.heel, other.heel),
            ball: between(self.ball, other.ball),
            extension: self.extension + (other.extension - self.extension) * share,
            length: self.length,
            heading: self.heading.lerp(other.heading, share),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LegsPose {
    /// The joint that carries the rest.
    pub pelvis: Vec3,
    pub legs: [LegPoints; MAX_FEET],
}

impl LegsPose {
    pub fn of(rig: &Rig, matrices: &[Mat4]) -> Self {
        let (anatomy, mut pose) = (rig.anatomy(), Self::default());
        pose.pelvis =
            anatomy.hips.map_or(Vec3::ZERO, |hips| matrices[hips.index()].w_axis.truncate());
        for (leg, foot) in pose.legs.iter_mut().zip(&anatomy.feet) {
            *leg = LegPoints::of(foot, matrices);
        }
        pose
    }

    /// The height of the lowest sole of its first so many legs.
    #[inline]
    pub fn lowest_sole(&self, legs: usize) -> f32 {
        self.legs[..legs].iter().map(|leg| leg.heel.y.min(leg.ball.y)).fold(f32::MAX, f32::min)
    }
}

/// Poses at even times from a clip's start to its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct FootTracks {
    pelvises: Vec<Vec3>,
    /// Those of one time are together.
    legs: Vec<LegPoints>,
}

impl FootTracks {
    pub fn push(&mut self, rig: &Rig, matrices: &[Mat4]) {
        let pose = LegsPose::of(rig, matrices);
        self.pelvises.push(pose.pelvis);
        self.legs.extend(&pose.legs[..rig.anatomy().feet.len()]);
    }

    /// A `share` of the way from the pose of an `index` to the next.
    #[inline]
    pub fn at(&self, index: usize, share: f32, legs: usize) -> LegsPose {
        let mut pose = LegsPose {
            pelvis: self.pelvises[index].lerp(self.pelvises[index + 1], share),
            ..LegsPose::default()
        };
        let (from, to) = self.legs[index * legs..][..2 * legs].split_at(legs);
        for leg in 0..legs {
            pose.legs[leg] = from[leg].lerp(&to[leg], share);
        }
        pose
    }
}
