//! A long stretch of capture, played in place: its poses, its footfalls, and the travel that was
//! taken out of it.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{DMat4, DVec2, DVec3, Mat4, Quat, Vec2};

use super::gait::{Phase, Plant};
use crate::animation::pose::kernels::{Group, LANES};
use crate::animation::{Channel, JointId, Limb, LocalPose, Rig, Skeleton};
use crate::base::math::rotation_by;

/// Frames a second.
pub(crate) const TAKE_RATE: f64 = 30.0;
/// A rotation's parts are stored in so many steps to one.
const STEPS: f32 = 32767.0;
/// Radians: the least that a knee is bent by, and where it is first held back from that.
const STRAIGHTEST: [f64; 2] = [0.04, 0.16];

/// What the performer does in one frame, in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TakeMotion {
    /// In m/s, m/s² and radians a second.
    pub velocity: Vec2,
    pub acceleration: Vec2,
    pub turning: f32,
    /// Left, then right.
    pub is_down: [bool; 2],
    /// A foot is in the air about now; and both are.
    pub is_stepping: bool,
    pub may_fly: bool,
}

impl TakeMotion {
    pub fn mirrored(self) -> Self {
        let flip = Vec2::new(-1.0, 1.0);
        Self {
            velocity: self.velocity * flip,
            acceleration: self.acceleration * flip,
            turning: -self.turning,
            is_down: [self.is_down[1], self.is_down[0]],
            ..self
        }
    }
}

/// The rows of a pose that a rig's takes store. They all have the same, so that they can be summed.
/// Grafts are stored attached, or a sum would leave a foot off its shin.
#[derive(Debug)]
pub(crate) struct TakeLayout {
    rows: Vec<StoredRow>,
    /// The groups whose rotations are among those.
    turning: Vec<usize>,
    /// What the other rows are, and which of a rotation's two quaternions is stored.
    under: LocalPose,
    knees: Vec<Knee>,
    skeleton: Skeleton,
}

/// A sum of poses can bend a knee backward, and a leg's IK would then bend it further that way.
#[derive(Debug)]
struct Knee {
    joint: JointId,
    /// In its parent's frame: the axis that it bends about, and the way that the shin goes as it begins to.
    hinge: DVec3,
    back: DVec3,
    /// In its own frame.
    shin: DVec3,
}

impl Knee {
    fn of(skeleton: &Skeleton, rest: &[Mat4], leg: Limb) -> Self {
        let ([hip, knee, ankle], joint) =
            (leg.joints().map(|it| rest[it.index()].as_dmat4()), leg.joints()[1]);
        let parent = skeleton.joints()[joint.index()].parent();
        let parent = parent.map_or(skeleton.frame(), |parent| rest[parent.index()]).as_dmat4();
        let seen_by =
            |frame: DMat4, way: DVec3| frame.inverse().transform_vector3(way).normalize_or_zero();
        let (thigh, shin) =
            ((knee.w_axis - hip.w_axis).truncate(), (ankle.w_axis - knee.w_axis).truncate());
        let back = seen_by(parent, DVec3::X.cross(thigh));
        Self { joint, hinge: seen_by(parent, thigh).cross(back), back, shin: seen_by(knee, shin) }
    }

    fn keep_bent(&self, pose: &mut LocalPose) {
        let rotation = Quat::from_array(pose.channel(self.joint, Channel::Rotation)).as_dquat();
        let shin = rotation * self.shin;
        let (lack, [least, free]) = (STRAIGHTEST[1] - shin.dot(self.back), STRAIGHTEST);
        // A shin that is folded right up is as little to the back as one that is straight.
        if lack > 0.0 && shin.dot(self.back.cross(self.hinge)) > 0.0 {
            let turn = lack * lack / (lack + free - least);
            pose.turn(self.joint, rotation_by(self.hinge * turn));
        }
    }
}

#[derive(Debug)]
struct StoredRow {
    group: usize,
    row: usize,
    /// A stored number stands for so many steps from the origin.
    origin: [f32; LANES],
    step: [f32; LANES],
}

impl TakeLayout {
    /// For poses that differ from `under` in the joints that `turn`, and in those that `shift`.
    pub fn new(rig: &Rig, mut under: LocalPose, turn: &[JointId], shift: &[JointId]) -> Self {
        let groups_of = |joints: &[JointId]| {
            let mut groups = Vec::from_iter(joints.iter().map(|joint| joint.index() / LANES));
            groups.sort_unstable();
            groups.dedup();
            groups
        };
        let (turning, mut rows) = (groups_of(turn), Vec::new());
        for &group in &turning {
            let (origin, step) = ([0.0; LANES], [1.0 / STEPS; LANES]);
            rows.extend(Channel::Rotation.rows().map(|row| StoredRow { group, row, origin, step }));
        }
        let (skeleton, rest) = (rig.skeleton(), rig.skeleton().rest_matrices());
        skeleton.attach_grafts(&mut under);
        for group in groups_of(shift) {
            // A joint stays within twice the body's height of its rest, in its parent's units.
            let step = std::array::from_fn(|lane| {
                let parent = skeleton
                    .joints()
                    .get(group * LANES + lane)
                    .and_then(|it| skeleton.carriers(it.id()).nth(1));
                let frame = parent.map_or(skeleton.frame(), |parent| rest[parent.index()]);
                let step = 2.0 * rig.anatomy().height / frame.x_axis.truncate().length() / STEPS;
                if step.is_normal() { step } else { 1.0 }
            });
            for row in Channel::Translation.rows() {
                rows.push(StoredRow { group, row, origin: under.groups[group][row].0, step });
            }
        }
        let knees = rig.legs().map(|leg| Knee::of(skeleton, &rest, leg)).collect();
        Self { rows, turning, under, knees, skeleton: skeleton.clone() }
    }

    /// Adds a pose to `keys`, and leaves its grafts attached.
    pub fn store(&self, pose: &mut LocalPose, keys: &mut Vec<[i16; LANES]>) {
        self.skeleton.attach_grafts(pose);
        for stored in &self.rows {
            let (own, under) = (&pose.groups[stored.group], &self.under.groups[stored.group]);
            keys.push(std::array::from_fn(|lane| {
                let rotation = Channel::Rotation.rows();
                let is_far_side = rotation.contains(&stored.row)
                    && rotation.map(|row| own[row].0[lane] * under[row].0[lane]).sum::<f32>() < 0.0;
                let steps = (own[stored.row].0[lane] - stored.origin[lane]) / stored.step[lane];
                let steps = if is_far_side { -steps } else { steps };
                (steps + 0.5f32.copysign(steps)) as i16
            }));
        }
    }

    pub fn under(&self) -> &LocalPose {
        &self.under
    }

    /// Writes the sum of some stored poses, each with its weight. The weights add up to 1.
    pub fn write(&self, terms: &[Term], pose: &mut LocalPose) {
        pose.copy_from(&self.under);
        // For its wider vectors.
        dispatch!(Level::new(), _ => self.write_rows(terms, &mut pose.groups));
        for knee in &self.knees {
            knee.keep_bent(pose);
        }
        self.skeleton.detach_grafts(pose);
    }

    #[inline(always)]
    fn write_rows(&self, terms: &[Term], pose: &mut [Group]) {
        for (index, stored) in self.rows.iter().enumerate() {
            let mut sum = [0.0f32; LANES];
            for (keys, weight) in terms {
                for (sum, &key) in sum.iter_mut().zip(&keys[index]) {
                    *sum += f32::from(key) * weight;
                }
            }
            pose[stored.group][stored.row].0 =
                std::array::from_fn(|lane| stored.origin[lane] + sum[lane] * stored.step[lane]);
        }
        for &group in &self.turning {
            let [x, y, z, w, ..] = &mut pose[group];
            for lane in 0..LANES {
                let parts = [x.0[lane], y.0[lane], z.0[lane], w.0[lane]];
                let square = parts.iter().map(|part| part * part).sum::<f32>();
                let scale = 1.0 / square.max(1e-12).sqrt();
                [x.0[lane], y.0[lane], z.0[lane], w.0[lane]] = parts.map(|part| part * scale);
            }
        }
    }
}

/// A stored pose, and its weight.
pub(crate) type Term<'a> = (&'a [[i16; LANES]], f32);

#[derive(Debug)]
pub(crate) struct Take {
    /// What its file calls it.
    pub name: String,
    pub is_mirrored: bool,
    pub layout: Arc<TakeLayout>,
    /// The rows of its stored poses.
    pub keys: Vec<[i16; LANES]>,
    /// For each frame, the pose that it shows. Those that are left out hold an earlier one.
    pub poses: Vec<u32>,
    /// By frame.
    pub motions: Vec<TakeMotion>,
    /// Of the left foot and of the right, in the order of time.
    pub plants: [Vec<Plant>; 2],
}

impl Take {
    pub fn duration(&self) -> f64 {
        (self.poses.len() - 1) as f64 / TAKE_RATE
    }

    /// The nearest frame. A footfall, which is halfway between two, belongs to the later.
    #[inline]
    pub fn frame_at(&self, time: f64) -> usize {
        ((time * TAKE_RATE + 0.500_001) as usize).min(self.poses.len() - 1)
    }

    /// Its pose at a time, times a `weight`. Straight lines between frames would have the speed of
    /// each joint jump thirty times a second, so this is a quadratic spline.
    #[inline]
    pub fn terms(&self, time: f64, weight: f32) -> [Term<'_>; 3] {
        let (frame, rows) = (self.frame_at(time), self.layout.rows.len());
        let past = (time * TAKE_RATE - frame as f64).clamp(-0.5, 0.5) as f32;
        let pose = |frame: usize| &self.keys[self.poses[frame] as usize * rows..][..rows];
        let (before, after) =
            ((0.5 - past) * (0.5 - past) / 2.0, (0.5 + past) * (0.5 + past) / 2.0);
        [
            (pose(frame.saturating_sub(1)), before * weight),
            (pose(frame), (1.0 - before - after) * weight),
            (pose((frame + 1).min(self.poses.len() - 1)), after * weight),
        ]
    }

    #[inline]
    pub fn motion_at(&self, time: f64) -> TakeMotion {
        self.motions[self.frame_at(time)]
    }

    /// The plant of a foot that began last, and the one after that.
    #[inline]
    pub fn plants_around(&self, side: usize, time: f64) -> [Option<&Plant>; 2] {
        let plants = &self.plants[side];
        let next = plants.partition_point(|plant| plant.start <= time);
        [plants[..next].last(), plants.get(next)]
    }

    /// What a foot is doing at a time.
    #[inline]
    pub fn phase(&self, side: usize, time: f64) -> Phase {
        match self.plants_around(side, time) {
            [Some(last), _] if time < last.start + last.length => {
                Phase::Plant { seconds: last.start + last.length - time }
            }
            [_, Some(next)] => Phase::Swing { seconds: next.start - time, ankle: next.ends[0] },
            [_, None] => Phase::Plant { seconds: f64::INFINITY },
        }
    }

    /// The foot that came down last, and the share of the time until the other does that has passed.
    pub fn step_at(&self, time: f64) -> Option<(usize, f64)> {
        let [left, right] = [0, 1].map(|side| self.plants_around(side, time));
        let side = usize::from(right[0]?.start > left[0]?.start);
        let (from, to) = ([left, right][side][0]?.start, [right, left][side][1]?.start);
        Some((side, (time - from) / (to - from)))
    }

    /// `ankles` are the X and Z of each foot's, by frame.
    pub fn find_plants(&mut self, feet: [JointId; 2], ankles: impl Fn(usize, usize) -> DVec2) {
        for (side, plants) in self.plants.iter_mut().enumerate() {
            let mut first = 0;
            for run in self.motions.chunk_by(|a, b| a.is_down[side] == b.is_down[side]) {
                if run[0].is_down[side] {
                    let last = first + run.len() - 1;
                    plants.push(Plant {
                        foot: feet[side],
                        start: (first as f64 - 0.5) / TAKE_RATE,
                        length: run.len() as f64 / TAKE_RATE,
                        ends: [first, last].map(|frame| ankles(side, frame).as_vec2()),
                    });
                }
                first += run.len();
            }
        }
    }

    pub fn memory_size(&self) -> usize {
        let plants: usize = self.plants.iter().map(|plants| size_of_val(&**plants)).sum();
        size_of_val(&*self.keys) + size_of_val(&*self.poses) + size_of_val(&*self.motions) + plants
    }
}
