//! Skeletons as other people's tools build them, from one figure.

use surefoot::Rig;
use surefoot::animation::{HumanBone, JointId, Skeleton, Transform};
use surefoot::glam::{Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    TwistsInLimbs,
    /// Correctives around the hips and ankles, and a heel that comes before the toe.
    Correctives,
    LongSkirt,
    LegsOnSpine,
    LimbsAsRoots,
    FeetUnderControls,
    Fingers,
    TailAndPigtails,
}

pub const QUIRKS: [Quirk; 8] = [
    Quirk::TwistsInLimbs,
    Quirk::Correctives,
    Quirk::LongSkirt,
    Quirk::LegsOnSpine,
    Quirk::LimbsAsRoots,
    Quirk::FeetUnderControls,
    Quirk::Fingers,
    Quirk::TailAndPigtails,
];

/// Each joint's name, parent and place. The bones of a humanoid go by their keys.
#[derive(Default)]
pub struct Figure(Vec<(String, Option<usize>, Vec3)>);

impl Figure {
    pub fn new(quirks: &[Quirk]) -> Self {
        let (mut figure, has) = (Self::default(), |quirk| quirks.contains(&quirk));
        let root = figure.add("root", None, [0.0; 3]);
        let hips = figure.add("hips", Some(root), [0.0, 0.96, 0.0]);
        let low_back = (has(Quirk::LegsOnSpine) && !has(Quirk::LimbsAsRoots))
            .then(|| figure.add("seat", Some(hips), [0.0, 1.0, 0.0]));
        let seat = low_back.unwrap_or(hips);
        let spine = figure.add("spine", Some(seat), [0.0, 1.1, 0.0]);
        let chest = figure.add("chest", Some(spine), [0.0, 1.3, 0.0]);
        let neck = figure.add("neck", Some(chest), [0.0, 1.53, 0.0]);
        let head = figure.add("head", Some(neck), [0.0, 1.62, 0.0]);
        for (side, x) in [("left", 1.0), ("right", -1.0)] {
            let mut add = |name: &str, parent, [a, b, c]: [f32; 3]| {
                figure.add(&format!("{side}_{name}"), Some(parent), [a * x, b, c])
            };
            let carrier = |joint| if has(Quirk::LimbsAsRoots) { root } else { joint };
            let collar = add("shoulder", chest, [0.04, 1.42, 0.0]);
            let mut arm = add("upper_arm", carrier(collar), [0.19, 1.42, 0.0]);
            let mut leg = add("upper_leg", carrier(seat), [0.1, 0.93, 0.0]);
            let thigh = leg;
            for (arm_bone, reach, leg_bone, height, lead) in [
                ("twist_1", 0.33, "twist_2", 0.7, 0.01),
                ("lower_arm", 0.46, "lower_leg", 0.51, 0.02),
                ("twist_3", 0.59, "twist_4", 0.3, 0.005),
            ] {
                if has(Quirk::TwistsInLimbs) || !arm_bone.starts_with("twist") {
                    arm = add(arm_bone, arm, [reach, 1.42, 0.0]);
                    leg = add(leg_bone, leg, [0.1, height, lead]);
                }
            }
            let hand = add("hand", arm, [0.72, 1.42, 0.0]);
            if has(Quirk::FeetUnderControls) {
                add("calf_end", leg, [0.1, 0.1, -0.01]);
                leg = root;
            }
            let foot = add("foot", leg, [0.1, 0.08, -0.01]);
            if has(Quirk::Correctives) {
                add("heel", foot, [0.1, 0.02, -0.06]);
                for z in [-0.08, 0.07] {
                    let fix = add("corrective", thigh, [0.1, 0.9, z]);
                    add("corrective", fix, [0.1, 0.8, z]);
                }
            }
            add("toes", foot, [0.1, 0.02, 0.14]);

            let mut chain = |is_wanted, name, parent, from: [f32; 3], step: [f32; 3], count| {
                (0..count).filter(|_| is_wanted).fold(parent, |parent, link| {
                    add(name, parent, (Vec3::from(from) + Vec3::from(step) * link as f32).into())
                })
            };
            chain(has(Quirk::LongSkirt), "skirt", hips, [0.2, 0.9, 0.05], [0.02, -0.18, 0.0], 5);
            chain(
                has(Quirk::TailAndPigtails),
                "hair",
                head,
                [0.1, 1.66, -0.05],
                [0.03, -0.15, -0.02],
                4,
            );
            chain(
                has(Quirk::TailAndPigtails) && x > 0.0,
                "tail",
                hips,
                [0.0, 0.9, -0.15],
                [0.0, -0.27, -0.1],
                4,
            );
            for z in [-0.03, 0.0, 0.03] {
                chain(has(Quirk::Fingers), "finger", hand, [0.8, 1.42, z], [0.04, 0.0, 0.0], 3);
            }
        }
        figure
    }

    fn add(&mut self, name: &str, parent: Option<usize>, at: [f32; 3]) -> usize {
        self.0.push((name.to_owned(), parent, at.into()));
        self.0.len() - 1
    }

    /// Turned by `yaw`. With no `names`, they are numbers in another script.
    pub fn rig(&self, names: bool, yaw: f32) -> Rig {
        let (mut builder, mut ids) = (Skeleton::builder(), Vec::new());
        for (index, (name, parent, at)) in self.0.iter().enumerate() {
            let offset = *at - parent.map_or(Vec3::ZERO, |parent| self.0[parent].2);
            let name = if names { name.clone() } else { format!("骨{index}") };
            let rest = Transform::from_translation(Quat::from_rotation_y(yaw) * offset);
            ids.push(builder.add(name, parent.map(|parent| ids[parent]), rest).unwrap());
        }
        Rig::new(builder.build(), Vec::new()).unwrap()
    }

    pub fn joint(&self, rig: &Rig, bone: HumanBone) -> JointId {
        rig.skeleton().joints()[self.0.iter().position(|it| it.0 == bone.name()).unwrap()].id()
    }
}
