//! Motion warping: a clip's travel, stretched and turned so that one moment of it meets a target.

use glam::{DVec3, Vec3Swizzles};

use super::root_motion::RootStep;
use crate::animation::{
    ClipId, JointId, LayerId, LocalPose, MarkerId, Play, PlayId, Rig, RootMotion, Travel,
};
use crate::math::{flat, wrap_angle, yaw_of, yaw_rotation};
use crate::snapshot::v3;
use crate::{Error, Result, check};

/// In m/s. A stretch goes where the clip travels, so that planted feet stay put; with this much
/// added throughout, a clip that stays in place is stretched evenly.
const CREEP: f64 = 0.02;
/// How much sooner than the travel the turn is mostly made.
const TURN_LEAD: f64 = 3.0;

/// Where a moment of an [action](super::action::Action::warp) should be. All of the way there is swept,
/// so a wall still stops it. Its height is met only by a clip with [`RootMotion::Use3d`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Warp {
    target: DVec3,
    marker: Option<MarkerId>,
    joint: Option<JointId>,
    facing: Option<f64>,
}

impl Warp {
    /// The character ends the clip at a point of the world, facing the way that it came.
    pub fn to(target: impl Into<DVec3>) -> Self {
        Self { target: target.into(), marker: None, joint: None, facing: None }
    }

    /// It is there at the first marker of this name, and goes on from that as the clip does.
    pub fn at_marker(self, marker: MarkerId) -> Self {
        Self { marker: Some(marker), ..self }
    }

    /// What is there is a joint, such as a fist.
    pub fn joint(self, joint: JointId) -> Self {
        Self { joint: Some(joint), ..self }
    }

    /// It faces this yaw by then, in radians.
    pub fn facing(self, yaw: f64) -> Self {
        Self { facing: Some(yaw), ..self }
    }

    /// Returns the clip, and the time in it of the moment.
    pub(crate) fn check(&self, rig: &Rig, play: &Play) -> Result<(ClipId, f64)> {
        check::point("to", self.target).and(check::finite("facing", self.facing.unwrap_or(0.0)))?;
        self.joint.map(|joint| rig.skeleton().joint(joint)).transpose()?;
        let clip = play
            .clip()
            .filter(|_| !play.looping && play.layer == LayerId::BASE)
            .ok_or_else(|| {
                Error::invalid(
                    "only a one-shot on the base layer can be warped",
                    "play it so, or without the warp",
                )
            })?;
        let Some(marker) = self.marker else { return Ok((clip, rig[clip].duration())) };
        let start = play.start.unwrap_or(0.0);
        let moment = rig.markers(clip).iter().find(|&&(time, id)| id == marker && time > start);
        moment.map(|moment| (clip, moment.0)).ok_or_else(|| {
            let cause = format!("clip {:?} has no such marker after its start", rig[clip].name());
            Error::invalid(cause, "add the marker to the clip").for_key("marker")
        })
    }
}

/// A warp that is under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Warping {
    pub play: PlayId,
    pub clip: ClipId,
    pub target: DVec3,
    /// Of the joint at the moment, in model space.
    offset: DVec3,
    facing: Option<f64>,
    rises: bool,
    /// Times in the clip: of the moment, and as far as the body has followed it.
    moment: f64,
    pub reached: f64,
    pub has_finished: bool,
}

impl Warping {
    pub fn new(rig: &Rig, warp: &Warp, play: &Play, id: PlayId) -> Option<Self> {
        let (clip, moment) = warp.check(rig, play).ok()?;
        let (how, mut pose) = (play.root_motion.unwrap_or_default(), LocalPose::default());
        let offset = warp.joint.map(|joint| {
            rig.sample(clip, how, moment, &mut pose);
            rig.skeleton().model_matrix(&pose, joint).w_axis.truncate().as_dvec3()
        });
        Some(Self {
            play: id,
            clip,
            target: warp.target,
            offset: offset.filter(|offset| offset.is_finite()).unwrap_or_default(),
            facing: warp.facing.map(wrap_angle),
            rises: how == RootMotion::Use3d,
            moment,
            reached: play.start.unwrap_or(0.0),
            has_finished: false,
        })
    }

    pub fn is_over(&self) -> bool {
        self.reached >= self.moment || self.has_finished
    }

    /// Adds to the clip's `own` step its share of what the clip would miss by. `time` is in the clip.
    pub fn stretch(
        &self,
        rig: &Rig,
        own: RootStep,
        time: f64,
        position: DVec3,
        facing: f64,
    ) -> RootStep {
        let until = time.min(self.moment);
        if until <= self.reached {
            return own;
        }
        let [now, left] =
            [until, self.moment].map(|to| rig.travel_between(self.clip, self.reached, to));
        let seconds = [until, self.moment].map(|to| to - self.reached);
        let share = |length: fn(&Travel, &Travel) -> f64| {
            let (done, to_come) = (length(&now, &Travel::default()), length(&left, &now));
            (done + CREEP * seconds[0]) / (done + to_come + CREEP * seconds[1])
        };

        // Near the target, the way to it swings about with every small miss.
        let toward = (self.target - position).xz();
        let is_far = toward.length() > self.offset.xz().length() / 2.0 + 0.05;
        let unturned = facing + left.yaw;
        let yaw = self.facing.unwrap_or(if is_far { yaw_of(toward) } else { unturned });
        let turn = wrap_angle(yaw - unturned) * (TURN_LEAD * seconds[0] / seconds[1]).min(1.0);

        let goal = self.target - yaw_rotation(yaw) * self.offset;
        let miss =
            goal - position - yaw_rotation(facing) * flat(left.translation).with_y(left.rise);
        let rise = own.rise.unwrap_or(0.0) + miss.y * share(|a, b| (a.rise - b.rise).abs());
        RootStep {
            translation: own.translation
                + miss.xz() * share(|a, b| a.translation.distance(b.translation)),
            rise: self.rises.then_some(rise),
            yaw: own.yaw + turn,
        }
    }

    pub fn save(&self) -> v3::Warp {
        let Self { play, clip, target, offset, facing, rises, moment, reached, has_finished } =
            *self;
        v3::Warp { play, clip, target, offset, facing, rises, moment, reached, has_finished }
    }

    pub fn load(rig: &Rig, saved: &v3::Warp) -> Result<Self> {
        let v3::Warp { play, clip, target, offset, facing, rises, moment, reached, has_finished } =
            *saved;
        check::in_range("moment", moment, 0.0..=rig.clip(clip)?.duration())?;
        check::seconds("reached", reached)?;
        Ok(Self { play, clip, target, offset, facing, rises, moment, reached, has_finished })
    }
}
