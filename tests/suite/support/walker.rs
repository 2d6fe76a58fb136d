//! A rig of hips, a head and two feet, whose clips are exactly known.

use surefoot::animation::{Clip, ClipId, Interpolation, JointId, Rig, Skeleton, Track, Transform};
use surefoot::glam::{Quat, Vec3};

pub struct Walker {
    skeleton: Skeleton,
    pub root: JointId,
    pub hips: JointId,
    pub feet: [JointId; 2],
    clips: Vec<Clip>,
    /// From model space to that of the root's parent.
    inward: (Quat, f32),
}

const KEYS: u32 = 120;

impl Walker {
    pub fn new() -> Self {
        Self::under(Quat::IDENTITY, 1.0)
    }

    /// The same in model space, but modelled under a parent that is turned and scaled.
    pub fn under(rotation: Quat, scale: f32) -> Self {
        let (mut builder, back) = (Skeleton::builder(), rotation.inverse());
        let armature = Transform { translation: Vec3::ZERO, rotation, scale: Vec3::splat(scale) };
        let armature = builder.add("Armature", None, armature).unwrap();
        let mut add = |name: &str, parent, offset: [f32; 3]| {
            let rest = Transform::from_translation(back * Vec3::from(offset) / scale);
            builder.add(name, Some(parent), rest).unwrap()
        };
        let root = add("Root", armature, [0.0; 3]);
        let hips = add("Hips", root, [0.0, 1.0, 0.0]);
        add("Head", hips, [0.0, 0.7, 0.0]);
        let feet =
            [add("LeftFoot", hips, [0.1, -0.9, 0.0]), add("RightFoot", hips, [-0.1, -0.9, 0.0])];
        let mut walker = Self {
            skeleton: builder.build(),
            root,
            hips,
            feet,
            clips: Vec::new(),
            inward: (back, scale),
        };
        walker.clip("Idle", Vec::new());
        walker
    }

    fn keys<T>(seconds: f32, value: impl Fn(f32) -> T) -> (Vec<f32>, Vec<T>) {
        (0..=KEYS)
            .map(|key| key as f32 / KEYS as f32)
            .map(|share| (share * seconds, value(share)))
            .unzip()
    }

    /// `offset` takes a share of the clip, and gives metres from the joint's parent.
    pub fn slide(&self, joint: JointId, seconds: f32, offset: impl Fn(f32) -> Vec3) -> Track {
        let (times, values) =
            Self::keys(seconds, |share| self.inward.0 * offset(share) / self.inward.1);
        Track::translation(joint, Interpolation::Linear, &times, &values)
    }

    pub fn turn(&self, joint: JointId, seconds: f32, yaw: impl Fn(f32) -> f32) -> Track {
        let (times, values) =
            Self::keys(seconds, |share| Quat::from_axis_angle(self.inward.0 * Vec3::Y, yaw(share)));
        Track::rotation(joint, Interpolation::Linear, &times, &values)
    }

    /// Feet that are each down for half of the cycle, the left from the share `plant` of it.
    pub fn steps(&self, seconds: f32, velocity: Vec3, plant: f32) -> Vec<Track> {
        let foot = |side: usize| {
            self.slide(self.feet[side], seconds, |share| {
                let phase = (share - plant + 0.5 * side as f32).rem_euclid(1.0);
                let lift = (phase - 0.5).min(1.0 - phase).max(0.0) * 4.0;
                let ahead = velocity * seconds * ((phase - 0.5).abs() - 0.25);
                Vec3::new(0.1 - 0.2 * side as f32, lift.min(0.2) - 0.9, 0.0) + ahead
            })
        };
        vec![foot(0), foot(1)]
    }

    pub fn clip(&mut self, name: &str, tracks: Vec<Track>) {
        self.clips.push(Clip::new(name, &self.skeleton, tracks).unwrap());
    }

    /// The ids are of the clips after `Idle`.
    pub fn build<const N: usize>(self) -> (Rig, [ClipId; N]) {
        let rig = Rig::new(self.skeleton, self.clips).unwrap();
        let ids: Vec<_> = rig.clip_ids().skip(1).collect();
        (rig, ids.try_into().unwrap())
    }
}
