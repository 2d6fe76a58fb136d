//! What a weapon hit between two ticks.

use glam::DVec3;

use super::hitbox_index::HitboxIndex;
use super::queries::Bones;
use super::{BoneHit, CharacterId, Targets, World};
use crate::animation::{AnimationEvent, Pose};
use crate::base::slots::Slots;
use crate::character::{Blade, Character, Event, Strike};
use crate::collision::{Aabb, Geometry, Solid};
use crate::{Error, ErrorKind, Result};

/// Metres that a blade goes between two tests, if it is thinner: less than any bone's hitbox.
const FINEST: f64 = 0.02;
/// Poses between two ticks. The blade goes in a straight line from each to the next.
const POSES: usize = 8;
const MAX_TESTS: f64 = 64.0;

impl<G: Geometry> World<G> {
    /// The bones of others that a character's blade went through in the last tick, however fast, in
    /// the order in which it met them. It follows the arc of the pose; the others are taken as they
    /// are now, and walls do not stop it. To hear of each victim only once, see
    /// [`Character::set_blade`].
    ///
    /// # Errors
    /// If the character is gone or lacks the joint, or a number is NaN or out of range.
    pub fn bones_in_swing(
        &self,
        id: CharacterId,
        blade: &Blade,
        targets: Targets,
    ) -> Result<Vec<BoneHit>> {
        self.swing_through(&self.bones(), id, blade, targets)
    }

    pub(super) fn swing_through(
        &self,
        bones: &dyn Bones,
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
        blade.check(wielder.def().rig())?;
        Ok(in_swing(bones, wielder, blade, targets, id))
    }
}

/// Once all have moved, tells each character whom its blades have newly met.
pub(super) fn strike(
    characters: &mut Slots<CharacterId, Character>,
    index: &HitboxIndex,
    wielders: &mut Vec<CharacterId>,
) {
    let is_armed = |character: &Character| character.gear.iter().any(|it| !it.swings.is_empty());
    wielders.clear();
    wielders.extend(characters.iter().filter(|entry| is_armed(entry.1)).map(|entry| entry.0));
    for &id in wielders.iter() {
        let Some(mut gear) = characters[id].gear.take() else { continue };
        for swing in &mut gear.swings {
            let wielder = &characters[id];
            let mut is_live = wielder.controller().is_open(swing.window);
            for event in wielder.events().iter().filter(|it| it.marker() == Some(swing.window)) {
                match event {
                    Event::Animation(AnimationEvent::WindowOpened(_)) => swing.victims.clear(),
                    Event::Animation(AnimationEvent::WindowClosed(_)) => is_live = true,
                    _ => {}
                }
            }
            if !is_live {
                continue;
            }
            let hits =
                in_swing(&index.of(characters), wielder, &swing.blade, Targets::CHARACTERS, id);
            for BoneHit { character: victim, bone, point } in hits {
                if !swing.victims.contains(&victim) {
                    swing.victims.push(victim);
                    let strike = Strike { window: swing.window, victim, bone, point };
                    characters[id].events.push(Event::Struck(strike));
                    characters[id].events.publish();
                }
            }
        }
        characters[id].gear = Some(gear);
    }
}

fn ends_at(blade: &Blade, wielder: &Character, alpha: f64, pose: &mut Pose) -> Option<[DVec3; 2]> {
    wielder.interpolated_pose(alpha, pose);
    let socket = wielder.interpolated_transform(alpha).socket(pose, blade.joint)?.affine();
    Some(blade.ends.map(|end| socket.transform_point3(end.into())))
        .filter(|ends| ends.iter().all(|end| end.is_finite()))
}

/// The wielder has that `id`.
fn in_swing(
    bones: &dyn Bones,
    wielder: &Character,
    blade: &Blade,
    targets: Targets,
    id: CharacterId,
) -> Vec<BoneHit> {
    let (radius, mut pose) = (blade.radius, Pose::default());
    let keys: Vec<_> = (0..=POSES)
        .filter_map(|key| ends_at(blade, wielder, key as f64 / POSES as f64, &mut pose))
        .collect();
    let mut places: Vec<[DVec3; 2]> = keys.first().copied().into_iter().collect();
    for pair in keys.windows(2) {
        let travel = pair[0][0].distance(pair[1][0]).max(pair[0][1].distance(pair[1][1]));
        let tests = (travel / (2.0 * radius).max(FINEST)).ceil().min(MAX_TESTS);
        let place =
            |test: u32| [0, 1].map(|end| pair[0][end].lerp(pair[1][end], f64::from(test) / tests));
        places.extend((1..=tests as u32).map(place));
    }
    let points = places.iter().flatten().map(|&point| Aabb::around(point, DVec3::splat(radius)));
    let Some(bounds) = points.reduce(|a, b| a.union(&b)) else { return Vec::new() };

    let mut hits = Vec::new();
    let in_reach = |solid: &Solid| solid.bounds().touches(&bounds);
    bones.visit(&bounds, DVec3::ZERO, targets, &in_reach, &mut |character, bone, solid| {
        let meets = |(order, &[base, tip]): (usize, &[DVec3; 2])| {
            let hit = solid.first_overlap(&Aabb::around(base, DVec3::splat(radius)), tip - base)?;
            let point = solid.nearest_point(base.lerp(tip, hit.fraction));
            Some((order, BoneHit { character, bone, point }))
        };
        if character != id && in_reach(solid) {
            hits.extend(places.iter().enumerate().find_map(meets));
        }
    });
    hits.sort_by_key(|hit| hit.0);
    hits.into_iter().map(|hit| hit.1).collect()
}
