//! Motion warping: a clip's travel, stretched and turned so that one moment of it meets a target.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::animation::{
    ClipId, JointId, LayerId, LocalPose, MarkerId, Play, PlayId, Rig, RootMotion, Travel,
};
use crate::base::check;
use crate::base::math::{flat, wrap_angle, yaw_of, yaw_rotation};
use crate::character::def::Definition;
use crate::{Error, Result};

/// In m/s. A stretch goes where the clip travels, so that planted feet stay put; with this much
/// added throughout, a clip that stays in place is stretched evenly.
const CREEP: f64 = 0.02;
/// How much sooner than the travel the turn is mostly made.
const TURN_LEAD: f64 = 3.0;
/// For a 1.8 m person: the metres and the m/s that a warp may add to a clip's own travel.
const MAX_DISTANCE: f64 = 5.0;
const MAX_SPEED: f64 = 10.0;
/// Metres by which a warp may miss, and still have arrived.
const ARRIVED: f64 = 0.05;

/// One tick's root motion, in the world's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RootStep {
    pub translation: DVec2,
    /// In place of gravity.
    pub rise: Option<f64>,
    pub yaw: f64,
}

/// Where a moment of an [action](super::action::Action::warp) should be. All of the way there is swept,
/// so a wall still stops it. Its height is met only by a clip with [`RootMotion::Use3d`].
///
/// A target that is out of reach is followed as far as the limits allow, and the character then gets
/// [`Event::WarpFellShort`](crate::Event::WarpFellShort).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Warp {
    pub(crate) target: DVec3,
    pub(crate) marker: Option<MarkerId>,
    pub(crate) joint: Option<JointId>,
    pub(crate) facing: Option<f64>,
    pub(crate) max_distance: Option<f64>,
    pub(crate) max_speed: Option<f64>,
}

impl Warp {
    /// The character ends the clip at a point of the world, facing the way that it came.
    pub fn to(target: impl Into<DVec3>) -> Self {
        Self {
            target: target.into(),
            marker: None,
            joint: None,
            facing: None,
            max_distance: None,
            max_speed: None,
        }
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

    /// The most metres that it adds to the clip's own travel. Default: 5 for a 1.8 m person.
    pub fn max_distance(self, metres: f64) -> Self {
        Self { max_distance: Some(metres), ..self }
    }

    /// The most m/s that it adds to the clip's own speed. Default: 10 for a 1.8 m person.
    pub fn max_speed(self, speed: f64) -> Self {
        Self { max_speed: Some(speed), ..self }
    }

    /// Returns the clip, and the time in it of the moment.
    pub(crate) fn check(&self, rig: &Rig, play: &Play) -> Result<(ClipId, f64)> {
        check::point("to", self.target).and(check::finite("facing", self.facing.unwrap_or(0.0)))?;
        check_limits(self.max_distance, self.max_speed)?;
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
pub(crate) struct Warping {
    pub play: PlayId,
    pub clip: ClipId,
    pub target: DVec3,
    /// Of the joint at the moment, in model space.
    pub offset: DVec3,
    pub facing: Option<f64>,
    pub rises: bool,
    /// Times in the clip: of the moment, and as far as the body has followed it.
    pub moment: f64,
    pub reached: f64,
    pub has_finished: bool,
    /// Those that the game has set.
    pub max_distance: Option<f64>,
    pub max_speed: Option<f64>,
    /// What it has added to the clip's own travel so far.
    pub added: DVec3,
}

impl Warping {
    pub fn new(def: &Definition, warp: &Warp, play: &Play, id: PlayId) -> Option<Self> {
        let rig = &def.rig;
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
            // A snapshot holds only finite numbers.
            max_distance: warp.max_distance.map(|metres| metres.min(check::MAX_COORDINATE)),
            max_speed: warp.max_speed.map(|speed| speed.min(check::MAX_SPEED)),
            added: DVec3::ZERO,
        })
    }

    fn max_distance(&self, def: &Definition) -> f64 {
        self.max_distance.unwrap_or(MAX_DISTANCE * def.scale)
    }

    fn max_speed(&self, def: &Definition) -> f64 {
        self.max_speed.unwrap_or(MAX_SPEED * def.scale)
    }

    pub fn is_over(&self) -> bool {
        self.reached >= self.moment || self.has_finished
    }

    /// Whether the character is off its target, now that the warp is over.
    pub fn has_missed(&self, def: &Definition, position: DVec3, facing: f64) -> bool {
        let (rig, time) = (&def.rig, self.reached);
        // The clip has gone on since the moment, or has that last part of a tick still to go.
        let between = rig.travel_between(self.clip, time.min(self.moment), time.max(self.moment));
        let slack = between.translation.length()
            + between.rise.abs()
            + between.yaw.abs() * self.offset.length()
            + self.max_speed(def) * (self.moment - time).max(0.0);
        let miss = self.target - position - yaw_rotation(facing) * self.offset;
        let miss = if self.rises { miss } else { miss.with_y(0.0) };
        miss.length() > ARRIVED + slack
    }

    /// Adds to the clip's `own` step its share of what the clip would miss by. `time` is in the clip.
    pub fn stretch(
        &mut self,
        def: &Definition,
        own: RootStep,
        time: f64,
        position: DVec3,
        facing: f64,
        dt: f64,
    ) -> RootStep {
        let until = time.min(self.moment);
        if until <= self.reached {
            return own;
        }
        let [now, left] =
            [until, self.moment].map(|to| def.rig.travel_between(self.clip, self.reached, to));
        let seconds = [until, self.moment].map(|to| to - self.reached);
        let share = |length: fn(&Travel, &Travel) -> f64| {
            let (done, to_come) = (length(&now, &Travel::default()), length(&left, &now));
            (done + CREEP * seconds[0]) / (done + to_come + CREEP * seconds[1])
        };

        // Near the target, the way to it swings about with every small miss.
        let toward = (self.target - position).xz();
        let is_far = toward.length() > self.offset.xz().length() / 2.0 + 0.05;
        let unturned = facing + left.yaw;
        // A joint that is off to one side reaches the target from a line that passes as far beside it.
        let ahead =
            || yaw_of(toward) - libm::asin((self.offset.x / toward.length()).clamp(-1.0, 1.0));
        let yaw = self.facing.unwrap_or_else(|| if is_far { ahead() } else { unturned });
        let turn = wrap_angle(yaw - unturned) * (TURN_LEAD * seconds[0] / seconds[1]).min(1.0);

        let goal = self.target - yaw_rotation(yaw) * self.offset;
        let miss =
            goal - position - yaw_rotation(facing) * flat(left.translation).with_y(left.rise);
        let miss = if self.rises { miss } else { miss.with_y(0.0) };
        let miss = (self.added + miss).clamp_length_max(self.max_distance(def)) - self.added;
        // It leaves no more for later than its speed can then make up.
        let later = self.max_speed(def) * dt * (seconds[1] / seconds[0] - 1.0);
        let least = 1.0 - later / miss.length().max(later).max(1e-9);
        let across = miss.xz() * share(|a, b| a.translation.distance(b.translation)).max(least);
        let up = miss.y * share(|a, b| (a.rise - b.rise).abs()).max(least);
        let extra = flat(across).with_y(up).clamp_length_max(self.max_speed(def) * dt);
        self.added += extra;
        RootStep {
            translation: own.translation + extra.xz(),
            rise: self.rises.then_some(own.rise.unwrap_or(0.0) + extra.y),
            yaw: own.yaw + turn,
        }
    }
}

pub(crate) fn check_limits(max_distance: Option<f64>, max_speed: Option<f64>) -> Result<()> {
    check::in_range("max_distance", max_distance.unwrap_or(0.0), 0.0..=f64::INFINITY)?;
    check::in_range("max_speed", max_speed.unwrap_or(0.0), 0.0..=f64::INFINITY)?;
    Ok(())
}
