//! Lag compensation: the bones of characters as they were a moment ago.

use std::collections::VecDeque;

use glam::DVec3;
use slotmap::SecondaryMap;

use super::queries::Bones;
use super::{Blade, BoneHit, CharacterId, Impact, Targets, World};
use crate::animation::{JointId, Pose};
use crate::base::check;
use crate::base::math::{twist_of, wrap_angle};
use crate::character::drawn::adjustments::PreviousTick;
use crate::character::{Character, DrawTransform};
use crate::collision::{Aabb, Geometry, MoverId, Owner, Placement, Solid};
use crate::{Error, Result};

/// What the characters of a world have lately looked like, so that a server can judge a shot by what
/// the shooter saw.
///
/// ```
/// use surefoot::world::{History, Targets};
/// use surefoot::{CharacterDef, World, collision::Object};
///
/// let mut world = World::new(Object::cuboid([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])?);
/// let runner = world.spawn(&CharacterDef::mannequin(), [0.0, 0.0, 0.0])?;
/// world[runner].set_wished_velocity([0.0, 4.0])?;
/// let mut history = History::new(1.0)?;
/// for tick in 1..=60 {
///     world.tick(1.0 / 60.0)?;
///     history.record(&world, f64::from(tick) / 60.0)?;
/// }
/// let (muzzle, shot) = ([-5.0, 1.2, 0.0], [10.0, 0.0, 0.0]);
/// assert!(world.cast_ray(muzzle, shot, Targets::ALL)?.is_none());
/// assert!(history.at(&world, 0.02)?.cast_ray(muzzle, shot, Targets::ALL)?.is_some());
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct History {
    /// Seconds.
    span: f64,
    /// Oldest first.
    frames: VecDeque<Frame>,
}

#[derive(Clone, Debug, Default)]
struct Frame {
    time: f64,
    records: SecondaryMap<CharacterId, Record>,
}

#[derive(Clone, Debug)]
struct Record {
    drawn: PreviousTick,
    /// Of the box around its bones.
    half: DVec3,
    /// Where it was drawn as its tick began. That is where the tick before left it, but for a teleport.
    came_from: DVec3,
    ride: Option<(MoverId, Placement)>,
    /// The digest of its kind. After a restore, an id may be another's.
    kind: u64,
}

impl Record {
    fn is_of(&self, character: &Character) -> bool {
        self.kind == character.def.table().digest
    }
}

impl History {
    /// One that goes back by so many seconds, which is the most lag that a player is forgiven.
    ///
    /// # Errors
    /// If that is not from 0 to 60.
    pub fn new(seconds: f64) -> Result<Self> {
        let span = check::in_range("seconds", seconds, 0.0..=60.0)?;
        Ok(Self { span, frames: VecDeque::new() })
    }

    /// Notes all characters after a tick. `time` is in seconds, on the clock by which their views are sent.
    /// It forgets any moment from that time on, as after a restore.
    ///
    /// # Errors
    /// If the time is NaN or infinite.
    pub fn record<G: Geometry>(&mut self, world: &World<G>, time: f64) -> Result<()> {
        check::finite("time", time)?;
        let mut spare = None;
        while self.frames.back().is_some_and(|frame| frame.time >= time) {
            spare = self.frames.pop_back();
        }
        while self.frames.get(1).is_some_and(|frame| frame.time <= time - self.span) {
            spare = self.frames.pop_front();
        }
        let mut records = spare.unwrap_or_default().records;
        records.retain(|id, _| world.character(id).is_some());
        for (id, character) in world.characters() {
            if !records.contains_key(id) {
                let (half, came_from, ride, kind) = Default::default();
                records.insert(
                    id,
                    Record { drawn: character.previous.clone(), half, came_from, ride, kind },
                );
            }
            let Record { drawn, half, came_from, ride, kind } = &mut records[id];
            drawn.stack.clone_from(character.controller().stack());
            (drawn.transform, drawn.adjustments) =
                (character.true_transform(), character.adjustments());
            *half = character.hitbox_bounds().size() / 2.0;
            *came_from = character.previous.transform.translation;
            (*ride, *kind) = (world.ride_of(character), character.def.table().digest);
        }
        self.frames.push_back(Frame { time, records });
        Ok(())
    }

    /// The world with its characters as they were at a `time`, or as near to that as it goes back.
    /// The level and the movers are as they are now, and riders on those, as a client shows them.
    ///
    /// # Errors
    /// If the time is NaN or infinite, or nothing has been recorded.
    pub fn at<'a, G: Geometry>(&'a self, world: &'a World<G>, time: f64) -> Result<Past<'a, G>> {
        let Some(newest) = self.frames.back() else {
            return Err(Error::invalid("the history is empty", "call `record` after each tick"));
        };
        let time = check::finite("time", time)?.max(newest.time - self.span);
        let next = self.frames.partition_point(|frame| frame.time < time);
        let (earlier, later) =
            (&self.frames[next.saturating_sub(1)], self.frames.get(next).unwrap_or(newest));
        let seconds = later.time - earlier.time;
        let share = if seconds > 0.0 { (time - earlier.time) / seconds } else { 1.0 };
        Ok(Past { world, earlier, later, share })
    }
}

/// A world with its characters as they were, from [`History::at`]. Each query is as that of
/// [`World`], with the same errors.
pub struct Past<'a, G> {
    world: &'a World<G>,
    earlier: &'a Frame,
    later: &'a Frame,
    share: f64,
}

impl<G: Geometry> Past<'_, G> {
    /// See [`World::cast_ray`].
    pub fn cast_ray(
        &self,
        origin: impl Into<DVec3>,
        motion: impl Into<DVec3>,
        targets: Targets,
    ) -> Result<Option<Impact>> {
        self.world.query(self).cast_ray(origin.into(), motion.into(), targets)
    }

    /// See [`World::cast_box`].
    pub fn cast_box(
        &self,
        shape: &Aabb,
        motion: impl Into<DVec3>,
        targets: Targets,
    ) -> Result<Option<Impact>> {
        self.world.query(self).cast_box(shape, motion.into(), targets)
    }

    /// See [`World::bones_in_sphere`].
    pub fn bones_in_sphere(
        &self,
        center: impl Into<DVec3>,
        radius: f64,
        targets: Targets,
    ) -> Result<Vec<BoneHit>> {
        self.world.query(self).bones_in_sphere(center.into(), radius, targets)
    }

    /// See [`World::bones_in_box`].
    pub fn bones_in_box(&self, shape: &Aabb, targets: Targets) -> Result<Vec<BoneHit>> {
        self.world.query(self).bones_in_box(shape, targets)
    }

    /// See [`World::bones_in_swing`]. The swing is the one that its wielder has just made.
    pub fn bones_in_swing(
        &self,
        id: CharacterId,
        blade: &Blade,
        targets: Targets,
    ) -> Result<Vec<BoneHit>> {
        self.world.swing_through(self, id, blade, targets)
    }

    /// The records on either side of the moment, if it was there. It is never between two places of a teleport.
    fn records(&self, id: CharacterId) -> Option<[&Record; 2]> {
        let later = self.later.records.get(id)?;
        let Some(earlier) = self.earlier.records.get(id) else { return Some([later; 2]) };
        let jump = later.came_from.distance(earlier.drawn.transform.translation);
        Some(if jump < later.half.y {
            [earlier, later]
        } else {
            [if self.share < 0.5 { earlier } else { later }; 2]
        })
    }

    fn transform(&self, record: &Record) -> DrawTransform {
        let DrawTransform { mut translation, mut yaw } = record.drawn.transform;
        if let Some((id, then)) = record.ride
            && let Some(now) = self.world.mover(id).map(|mover| mover.placement())
        {
            translation += then.carry(&now, translation);
            yaw = wrap_angle(yaw + twist_of(then.turn_to(&now)));
        }
        DrawTransform { translation, yaw }
    }
}

impl<G: Geometry> Bones for Past<'_, G> {
    fn visit(
        &self,
        _: &Aabb,
        _: DVec3,
        targets: Targets,
        in_reach: &dyn Fn(&Solid) -> bool,
        visit: &mut dyn FnMut(CharacterId, JointId, &Solid),
    ) {
        let mut pose = Pose::default();
        let is_target = |&(id, character): &(_, &Character)| targets.has(id, character);
        for (id, character) in self.world.characters().filter(is_target) {
            let Some([earlier, later]) = self.records(id) else { continue };
            let drawn = self.transform(earlier).lerp(&self.transform(later), self.share);
            let bounds = Aabb::around(drawn.translation, earlier.half.max(later.half));
            if [earlier, later].iter().all(|it| it.is_of(character))
                && in_reach(&Solid::cuboid(bounds))
            {
                let PreviousTick { stack, adjustments, .. } = &later.drawn;
                let share = self.share as f32;
                earlier.drawn.pose_toward(stack, adjustments, share, &character.def.0, &mut pose);
                for (bone, solid) in character.bone_solids_at(drawn, &pose) {
                    visit(id, bone, &solid.owned_by(Owner::Character(id)));
                }
            }
        }
    }
}
