//! What a performer does in one take: where it goes, which way it faces, and which feet are down.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::performer::{Landmarks, Performer};
use super::series::{erase_short_runs, quantile, rates, smoothed, widened};
use crate::animation::{Clip, LocalPose, TAKE_RATE, TakeMotion};
use crate::base::math::{Yaw, flat, wrap_angle, yaw_of};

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
/// Frames for which a walker has both feet down, at least.
const OVERLAP: usize = 2;
/// In m/s: the slowest run, and the fastest walk.
const RUNNING: [f64; 2] = [0.7, 2.2];
/// Frames to either side that tell a run from a walk; and those beside a swing that count as stepping.
const RUN_SPAN: usize = 7;
const STEP_SPAN: usize = 8;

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
            performer.landmarks(&matrices)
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
    let mut downs = [0, 1].map(|side| find_plants(landmarks, side, floor, motions));
    let runs = find_runs(landmarks, motions);
    // A walker keeps the foot that it has down, until the other has been for a moment.
    let settled = downs.clone();
    for frame in (OVERLAP..landmarks.len()).filter(|&frame| !runs[frame]) {
        for (side, other) in [(0, 1), (1, 0)] {
            let is_relieved = !settled[other][frame - OVERLAP..=frame].contains(&false);
            let is_near_floor = landmarks[frame].sole_height(side) < floor + NEAR_FLOOR;
            let bears =
                settled[side][frame - OVERLAP..frame].contains(&true) || !downs[other][frame];
            downs[side][frame] |= downs[side][frame - 1] && !is_relieved && is_near_floor && bears;
        }
    }
    let swings =
        Vec::from_iter(downs[0].iter().zip(&downs[1]).map(|(left, right)| !left || !right));
    let steps = widened(&swings, STEP_SPAN);
    for (frame, motion) in motions.iter_mut().enumerate() {
        motion.is_down = [downs[0][frame], downs[1][frame]];
        (motion.may_fly, motion.is_stepping) = (runs[frame], steps[frame]);
    }
}

/// Whether one foot is down, by frame.
fn find_plants(
    landmarks: &[Landmarks],
    side: usize,
    floor: f64,
    motions: &[TakeMotion],
) -> Vec<bool> {
    let [heels, balls] =
        [0, 1].map(|end| rates(&Vec::from_iter(landmarks.iter().map(|it| it.soles[side][end]))));
    let height = |frame: usize| landmarks[frame].sole_height(side);
    let mut is_down = Vec::from_iter((0..landmarks.len()).map(|frame| {
        let slow = RESTING[0] + RESTING[1] * f64::from(motions[frame].velocity.length());
        heels[frame].length().min(balls[frame].length()) < slow
            && height(frame) < floor + NEAR_FLOOR
    }));
    erase_short_runs(&mut is_down, false, FLICKER);
    erase_short_runs(&mut is_down, true, FLICKER - 1);
    is_down
}

/// A walker's hips are lowest when its feet are furthest apart, and a runner's are highest then. That
/// tells a slow jog too, which hardly leaves the floor.
fn find_runs(landmarks: &[Landmarks], motions: &[TakeMotion]) -> Vec<bool> {
    let swing_of = |values: Vec<f64>| {
        let means = smoothed(values.clone(), RUN_SPAN);
        Vec::from_iter(values.iter().zip(means).map(|(value, mean)| value - mean))
    };
    let bobs = swing_of(landmarks.iter().map(|it| it.pelvis().y).collect());
    let gaps = swing_of(
        landmarks.iter().map(|it| it.soles[0][0].xz().distance(it.soles[1][0].xz())).collect(),
    );
    let together = smoothed(bobs.iter().zip(gaps).map(|(bob, gap)| bob * gap).collect(), RUN_SPAN);
    let runs = |(together, motion): (&f64, &TakeMotion)| {
        let speed = f64::from(motion.velocity.length());
        speed > RUNNING[1] || speed > RUNNING[0] && *together > 0.0
    };
    let mut runs = Vec::from_iter(together.iter().zip(motions).map(runs));
    erase_short_runs(&mut runs, false, 2 * RUN_SPAN);
    erase_short_runs(&mut runs, true, 2 * RUN_SPAN);
    runs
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
