//! What a weapon hit between two ticks.

use glam::{DVec3, Vec3};

use super::{BoneHit, CharacterId, Targets, World};
use crate::animation::{JointId, Pose};
use crate::base::check;
use crate::character::Character;
use crate::collision::{Aabb, Geometry, Solid};
use crate::{Error, ErrorKind, Result};

/// Metres that a blade goes between two tests, if it is thinner: less than any bone's hitbox.
const FINEST: f64 = 0.02;
/// Poses between two ticks. The blade goes in a straight line from each to the next.
const POSES: usize = 8;
const MAX_TESTS: f64 = 64.0;

/// A weapon or a limb that hits: a line on a joint, with a thickness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blade {
    joint: JointId,
    ends: [Vec3; 2],
    radius: f64,
}

impl Blade {
    /// From `base` to `tip`, in metres in the frame of the joint's [socket](Character::socket).
    pub fn new(joint: JointId, base: impl Into<Vec3>, tip: impl Into<Vec3>, radius: f64) -> Self {
        Self { joint, ends: [base.into(), tip.into()], radius }
    }

    fn at(&self, wielder: &Character, alpha: f64, pose: &mut Pose) -> Option<[DVec3; 2]> {
        wielder.interpolated_pose(alpha, pose);
        let socket = wielder.interpolated_transform(alpha).socket(pose, self.joint)?.affine();
        Some(self.ends.map(|end| socket.transform_point3(end.into())))
            .filter(|ends| ends.iter().all(|end| end.is_finite()))
    }
}

impl<G: Geometry> World<G> {
    /// The bones of others that a character's blade went through in the last tick, however fast, in
    /// the order in which it met them. It follows the arc of the pose; the others are taken as they
    /// are now, and walls do not stop it.
    ///
    /// # Errors
    /// If the character is gone or lacks the joint, or a number is NaN or out of range.
    pub fn bones_in_swing(
        &self,
        id: CharacterId,
        blade: &Blade,
        targets: Targets,
    ) -> Result<Vec<BoneHit>> {
        let wielder = self.character(id).ok_or_else(|| {
            Error::new(
                ErrorKind::UnknownName,
                "the world has no such character",
                "give one that is there",
            )
        })?;
        wielder.def().rig().skeleton().joint(blade.joint)?;
        blade.ends.iter().try_for_each(|&end| check::point("blade", end.into()).map(drop))?;
        let radius = check::radius(blade.radius)?;

        let mut pose = Pose::default();
        let keys: Vec<_> = (0..=POSES)
            .filter_map(|key| blade.at(wielder, key as f64 / POSES as f64, &mut pose))
            .collect();
        let mut places: Vec<[DVec3; 2]> = keys.first().copied().into_iter().collect();
        for pair in keys.windows(2) {
            let travel = pair[0][0].distance(pair[1][0]).max(pair[0][1].distance(pair[1][1]));
            let tests = (travel / (2.0 * radius).max(FINEST)).ceil().min(MAX_TESTS);
            let place = |test: u32| {
                [0, 1].map(|end| pair[0][end].lerp(pair[1][end], f64::from(test) / tests))
            };
            places.extend((1..=tests as u32).map(place));
        }
        let points =
            places.iter().flatten().map(|&point| Aabb::around(point, DVec3::splat(radius)));
        let Some(bounds) = points.reduce(|a, b| a.union(&b)) else { return Ok(Vec::new()) };

        let mut hits = Vec::new();
        let in_reach = |solid: &Solid| solid.bounds().touches(&bounds);
        self.visit_bones(&bounds, DVec3::ZERO, targets, in_reach, |character, bone, solid| {
            let meets = |(order, &[base, tip]): (usize, &[DVec3; 2])| {
                let hit =
                    solid.first_overlap(&Aabb::around(base, DVec3::splat(radius)), tip - base)?;
                Some((
                    order,
                    BoneHit {
                        character,
                        bone,
                        point: solid.nearest_point(base.lerp(tip, hit.fraction)),
                    },
                ))
            };
            if character != id && in_reach(solid) {
                hits.extend(places.iter().enumerate().find_map(meets));
            }
        });
        hits.sort_by_key(|hit| hit.0);
        Ok(hits.into_iter().map(|hit| hit.1).collect())
    }
}
