//! What a performer does in one take: where it goes, which way it faces, and which feet are down.

use std::ops::{Add, Mul};

use glam::{DVec2, DVec3, Mat4, Vec3Swizzles};

use crate::animation::{Clip, Humanoid, JointId, LocalPose, Rig, TAKE_RATE, TakeMotion};
use crate::base::math::{Yaw, flat, wrap_angle, yaw_of};

/// Metres from hip to ankle of a 1.8 m person.
pub(super) const LEG: f64 = 0.84;
/// Frames to either side over which its course, its facing and its floor are smoothed. That takes
/// the sway of each step out of them, and leaves it in the pose.
const COURSE_SPAN: usize = 4;
const FACING_SPAN: usize = 5;
const FLOOR_SPAN: usize = 4;
/// The share of a take in which its lower sole is under what is taken as the floor.
const UNDER_FLOOR: f64 = 0.25;
/// A foot is down if it is under so many metres, and slower than so many m/s and a share of the body's.
const NEAR_FLOOR: f64 = 0.06;
const RESTING: [f64; 2] = [0.25, 0.2];
/// Frames: a foot that is down or up for fewer has only flickered.
const FLICKER: usize = 3;
/// Metres by which both soles are off the floor, in a run.
const FLIGHT: f64 = 0.015;
/// Frames to either side of a flight that count as running, and of a swing that count as stepping.
const RUN_SPAN: usize = 10;
const STEP_SPAN: usize = 8;

/// The joints that tell what it does, in one frame. Pairs have the left first.
#[derive(Clone, Copy)]
pub(super) struct Landmarks {
    pub hips: [DVec3; 2],
    pub shoulders: [DVec3; 2],
    pub hands: [DVec3; 2],
    pub head: DVec3,
    /// Of each foot: the ankle and the toe, each less its height at rest.
    pub soles: [[DVec3; 2]; 2],
}

impl Landmarks {
    fn of(bones: &Humanoid, matrices: &[Mat4], rest: &[Mat4], scale: f64) -> Self {
        let at = |joint: JointId| matrices[joint.index()].w_axis.truncate().as_dvec3() * scale;
        let sole =
            |joint: JointId| at(joint) - DVec3::Y * f64::from(rest[joint.index()].w_axis.y) * scale;
        let shoulders = bones.arms.map(|arm| at(arm.limb.joints()[0]));
        Self {
            hips: bones.legs.map(|leg| at(leg.limb.joints()[0])),
            hands: bones.arms.map(|arm| at(arm.limb.joints()[2])),
            head: bones.neck.last().map_or(shoulders[0].midpoint(shoulders[1]), |&head| at(head)),
            shoulders,
            soles: bones.legs.map(|leg| {
                let ankle = leg.limb.joints()[2];
                [sole(ankle), sole(leg.toe.unwrap_or(ankle))]
            }),
        }
    }

    pub fn pelvis(&self) -> DVec3 {
        self.hips[0].midpoint(self.hips[1])
    }

    pub fn chest(&self) -> DVec3 {
        self.shoulders[0].midpoint(self.shoulders[1])
    }

    pub fn sole_height(&self, side: usize) -> f64 {
        self.soles[side][0].y.min(self.soles[side][1].y)
    }

    pub fn lowest(&self) -> f64 {
        self.sole_height(0).min(self.sole_height(1))
    }
}

/// A rig whose clips are takes.
pub(super) struct Performer<'a> {
    pub rig: &'a Rig,
    bones: &'a Humanoid,
    rest: Vec<Mat4>,
    /// From its own units to metres of a 1.8 m person.
    pub scale: f64,
}

impl<'a> Performer<'a> {
    /// `None` unless it is a humanoid.
    pub fn of(rig: &'a Rig) -> Option<Self> {
        let (bones, rest) = (rig.anatomy().humanoid.as_ref()?, rig.skeleton().rest_matrices());
        let [hip, knee, ankle] = bones.legs[0]
            .limb
            .joints()
            .map(|joint| rest[joint.index()].w_axis.truncate().as_dvec3());
        let scale = LEG / (hip.distance(knee) + knee.distance(ankle));
        scale.is_normal().then_some(Self { rig, bones, rest, scale })
    }

    /// Writes its `matrices` in a frame of a take. `pose` is a buffer.
    pub fn pose(&self, take: &Clip, frame: usize, pose: &mut LocalPose, matrices: &mut Vec<Mat4>) {
        take.sample(frame as f64 / TAKE_RATE, pose);
        self.rig.skeleton().local_to_model(pose, matrices);
    }

    /// As it stands at rest, with its soles at a height of 0.
    pub fn standing(&self) -> Landmarks {
        Landmarks::of(self.bones, &self.rest, &self.rest, self.scale)
    }
}

/// Each list is by frame.
pub(super) struct Performance {
    pub landmarks: Vec<Landmarks>,
    /// The point of the floor that it stands over, and its yaw, which is not wrapped.
    pub roots: Vec<DVec3>,
    pub yaws: Vec<f64>,
    /// The height of the floor of the whole take.
    pub floor: f64,
    pub motions: Vec<TakeMotion>,
}

pub(super) fn frame_count(take: &Clip) -> usize {
    (take.duration() * TAKE_RATE + 1e-3) as usize + 1
}

impl Performance {
    pub fn of(performer: &Performer, take: &Clip) -> Self {
        let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
        let landmarks = Vec::from_iter((0..frame_count(take)).map(|frame| {
            performer.pose(take, frame, &mut pose, &mut matrices);
            Landmarks::of(performer.bones, &matrices, &performer.rest, performer.scale)
        }));
        let floor = quantile(landmarks.iter().map(Landmarks::lowest).collect(), UNDER_FLOOR);
        let course = smoothed(landmarks.iter().map(|it| it.pelvis().xz()).collect(), COURSE_SPAN);
        let yaws = smoothed(find_yaws(&landmarks), FACING_SPAN);

        let velocities = rates(&course);
        let (accelerations, turnings) = (rates(&velocities), rates(&yaws));
        let mut motions = Vec::from_iter((0..landmarks.len()).map(|frame| {
            let facing = Yaw::NONE.and(yaws[frame]);
            TakeMotion {
                velocity: facing.undo(velocities[frame]).as_vec2(),
                acceleration: facing.undo(accelerations[frame]).as_vec2(),
                turning: turnings[frame] as f32,
                ..TakeMotion::default()
            }
        }));
        find_contacts(&landmarks, floor, &mut motions);

        let floors = follow_floor(&landmarks, floor, &motions);
        let roots = course.iter().zip(floors).map(|(&at, floor)| flat(at).with_y(floor)).collect();
        Self { landmarks, roots, yaws, floor, motions }
    }

    pub fn len(&self) -> usize {
        self.motions.len()
    }

    /// A point as its root sees it in a frame.
    pub fn seen_from(&self, frame: usize, point: DVec3) -> DVec3 {
        Yaw::NONE.and(self.yaws[frame]).undo_3d(point - self.roots[frame])
    }

    /// Where it is so many frames after another, as seen from there, and the radians that it has
    /// turned by. Past its end it goes on as it was going.
    pub fn ahead(&self, frame: usize, frames: usize) -> (DVec2, f64) {
        let last = (frame + frames).min(self.len() - 1);
        let velocity = Yaw::NONE.and(self.yaws[last]).turn(self.motions[last].velocity.into());
        let beyond = flat(velocity) * ((frame + frames - last) as f64 / TAKE_RATE);
        (self.seen_from(frame, self.roots[last] + beyond).xz(), self.yaws[last] - self.yaws[frame])
    }
}

/// Hips and shoulders twist against each other, so both together tell which way it faces.
fn find_yaws(landmarks: &[Landmarks]) -> Vec<f64> {
    let mut yaw = 0.0;
    let turn_to = |it: &Landmarks| {
        let across = |[left, right]: [DVec3; 2]| (left - right).xz().normalize_or_zero();
        yaw += wrap_angle(yaw_of((across(it.hips) + across(it.shoulders)).perp()) - yaw);
        yaw
    };
    landmarks.iter().map(turn_to).collect()
}

fn find_contacts(landmarks: &[Landmarks], floor: f64, motions: &mut [TakeMotion]) {
    let downs = [0, 1].map(|side| {
        let [heels, balls] = [0, 1]
            .map(|end| rates(&Vec::from_iter(landmarks.iter().map(|it| it.soles[side][end]))));
        let mut is_down = Vec::from_iter((0..landmarks.len()).map(|frame| {
            let slow = RESTING[0] + RESTING[1] * f64::from(motions[frame].velocity.length());
            let speed = heels[frame].length().min(balls[frame].length());
            speed < slow && landmarks[frame].sole_height(side) < floor + NEAR_FLOOR
        }));
        erase_short_runs(&mut is_down, false, FLICKER);
        erase_short_runs(&mut is_down, true, FLICKER - 1);
        is_down
    });
    let flies = |frame: usize| {
        !downs[0][frame] && !downs[1][frame] && landmarks[frame].lowest() > floor + FLIGHT
    };
    let mut flights = Vec::from_iter((0..landmarks.len()).map(flies));
    erase_short_runs(&mut flights, true, FLICKER - 1);
    let runs = widened(&flights, RUN_SPAN);
    let swings =
        Vec::from_iter(downs[0].iter().zip(&downs[1]).map(|(left, right)| !left || !right));
    let steps = widened(&swings, STEP_SPAN);

    let mut last = [true; 2];
    for (frame, motion) in motions.iter_mut().enumerate() {
        motion.is_down = [downs[0][frame], downs[1][frame]];
        // A walker keeps the foot that it has down, until the other is.
        if motion.is_down == [false; 2] && !runs[frame] {
            motion.is_down = last;
        }
        (motion.may_fly, motion.is_stepping, last) = (runs[frame], steps[frame], motion.is_down);
    }
}

/// The floor of a studio is seldom quite level, nor are a performer's shoes like those of its skeleton.
fn follow_floor(landmarks: &[Landmarks], floor: f64, motions: &[TakeMotion]) -> Vec<f64> {
    let weighed = landmarks.iter().zip(motions).map(|(it, motion)| {
        if motion.is_down.contains(&true) {
            DVec2::new(it.lowest(), 1.0)
        } else {
            DVec2::new(floor, 1.0) * 1e-3
        }
    });
    smoothed(weighed.collect(), FLOOR_SPAN).iter().map(|sum| sum.x / sum.y).collect()
}

/// Three passes of a moving mean, which is near enough to a bell curve. Ends keep their slopes.
pub(super) fn smoothed<T>(mut values: Vec<T>, span: usize) -> Vec<T>
where
    T: Copy + Add<Output = T> + Mul<f64, Output = T>,
{
    for _ in 0..3 {
        let mean = |at: usize| {
            let span = span.min(at).min(values.len() - 1 - at);
            let near = values[at - span + 1..=at + span].iter();
            near.fold(values[at - span], |sum, &value| sum + value) * (1.0 / (2 * span + 1) as f64)
        };
        values = (0..values.len()).map(mean).collect();
    }
    values
}

/// The change of each in a second.
pub(super) fn rates<T>(values: &[T]) -> Vec<T>
where
    T: Copy + Add<Output = T> + Mul<f64, Output = T>,
{
    let rate = |at: usize| {
        let (before, after) = (at.saturating_sub(1), (at + 1).min(values.len() - 1));
        (values[after] + values[before] * -1.0) * (TAKE_RATE / (after - before).max(1) as f64)
    };
    (0..values.len()).map(rate).collect()
}

/// The value that a `share` of them are under. There must be one.
pub(super) fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let place = (values.len() as f64 * share) as usize;
    *values.select_nth_unstable_by(place, f64::total_cmp).1
}

/// Inverts each run of a `value` that is shorter than `least`.
pub(super) fn erase_short_runs(flags: &mut [bool], value: bool, least: usize) {
    for run in flags.chunk_by_mut(|a, b| a == b) {
        if run[0] == value && run.len() < least {
            run.fill(!value);
        }
    }
}

/// Set wherever one is within a `span`.
pub(super) fn widened(flags: &[bool], span: usize) -> Vec<bool> {
    let near = |at: usize| &flags[at.saturating_sub(span)..(at + span + 1).min(flags.len())];
    (0..flags.len()).map(|at| near(at).contains(&true)).collect()
}
