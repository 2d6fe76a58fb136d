//! The joints that all humanoids have.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A joint that humanoids have, whatever a rig calls it. The names are VRM's and Unity's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HumanBone {
    /// Carries the whole body.
    Hips,
    /// Where the upper body starts.
    Spine,
    /// The top of the trunk, which carries the arms.
    Chest,
    /// The first joint between the chest and the head.
    Neck,
    /// The joint that turns the skull.
    Head,
    /// The left collar bone.
    LeftShoulder,
    /// From the left shoulder to the elbow.
    LeftUpperArm,
    /// From the left elbow to the wrist.
    LeftLowerArm,
    /// At the left wrist.
    LeftHand,
    /// The right collar bone.
    RightShoulder,
    /// From the right shoulder to the elbow.
    RightUpperArm,
    /// From the right elbow to the wrist.
    RightLowerArm,
    /// At the right wrist.
    RightHand,
    /// The left thigh.
    LeftUpperLeg,
    /// The left shin.
    LeftLowerLeg,
    /// At the left ankle.
    LeftFoot,
    /// At the ball of the left foot.
    LeftToes,
    /// The right thigh.
    RightUpperLeg,
    /// The right shin.
    RightLowerLeg,
    /// At the right ankle.
    RightFoot,
    /// At the ball of the right foot.
    RightToes,
}

const NAMES: [(HumanBone, &str); 21] = [
    (HumanBone::Hips, "hips"),
    (HumanBone::Spine, "spine"),
    (HumanBone::Chest, "chest"),
    (HumanBone::Neck, "neck"),
    (HumanBone::Head, "head"),
    (HumanBone::LeftShoulder, "left_shoulder"),
    (HumanBone::LeftUpperArm, "left_upper_arm"),
    (HumanBone::LeftLowerArm, "left_lower_arm"),
    (HumanBone::LeftHand, "left_hand"),
    (HumanBone::RightShoulder, "right_shoulder"),
    (HumanBone::RightUpperArm, "right_upper_arm"),
    (HumanBone::RightLowerArm, "right_lower_arm"),
    (HumanBone::RightHand, "right_hand"),
    (HumanBone::LeftUpperLeg, "left_upper_leg"),
    (HumanBone::LeftLowerLeg, "left_lower_leg"),
    (HumanBone::LeftFoot, "left_foot"),
    (HumanBone::LeftToes, "left_toes"),
    (HumanBone::RightUpperLeg, "right_upper_leg"),
    (HumanBone::RightLowerLeg, "right_lower_leg"),
    (HumanBone::RightFoot, "right_foot"),
    (HumanBone::RightToes, "right_toes"),
];

impl HumanBone {
    /// The left leg, the right leg, the left arm and the right arm, each from the trunk outward.
    pub(crate) const LIMBS: [[Self; 3]; 4] = [
        [Self::LeftUpperLeg, Self::LeftLowerLeg, Self::LeftFoot],
        [Self::RightUpperLeg, Self::RightLowerLeg, Self::RightFoot],
        [Self::LeftUpperArm, Self::LeftLowerArm, Self::LeftHand],
        [Self::RightUpperArm, Self::RightLowerArm, Self::RightHand],
    ];

    /// Every bone: the trunk from the hips up, then the arms, then the legs.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        NAMES.iter().map(|entry| entry.0)
    }

    /// Its key in a character file's `[bones]`, such as `left_upper_arm`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }
}

impl fmt::Display for HumanBone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
