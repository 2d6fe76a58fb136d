//! How movers and crowds move a body. All of it is swept, and none of it adds velocity.

use glam::{DVec3, Vec3Swizzles};

use super::slide::along_wall;
use super::sweeper::{NEGLIGIBLE, Place};
use crate::base::math::flat;
use crate::base::slots::CharacterId;
use crate::body::{Contact, Motor};
use crate::collision::{Owner, SKIN, Scene};

/// The cosine of 45°, and a little slack. A wedge that is narrower holds a body, as friction
/// would; without that, a closing door would shoot it out along the wall.
const SLIPS: f64 = 0.7;
/// Surfaces that one push slides along.
const MAX_TURNS: usize = 3;
/// A demand that a body give way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PushRequest {
    /// A unit vector out of what pushes.
    pub normal: DVec3,
    /// Metres to go along it.
    pub depth: f64,
    /// The unit direction in which the mover goes here, or zero.
    pub heading: DVec3,
}

impl PushRequest {
    /// Whether a body can give way in this unit direction.
    fn slips_along(&self, way: DVec3) -> bool {
        let rate = way.dot(self.normal);
        rate > SLIPS || rate > 0.05 && way.dot(self.heading) > SLIPS
    }
}

/// Why a body did not give way in full.
pub(crate) enum PushBlocked {
    /// There is no way.
    Crushed,
    /// A character is in the way, and would have to take this push first.
    By(CharacterId, PushRequest),
}

/// All that a mover can change of a body, so that its step can be undone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checkpoint {
    place: Place,
    grip: Option<Contact>,
    pushed: DVec3,
}

impl Motor {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { place: self.place, grip: self.grip, pushed: self.pushed }
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) {
        Checkpoint { place: self.place, grip: self.grip, pushed: self.pushed } = checkpoint;
    }

    /// Moves by `offset` with its base, sliding along what else is there. Returns whether a
    /// character held it back.
    pub fn carry(&mut self, scene: &Scene, offset: DVec3) -> bool {
        let sweeper = self.sweeper(scene);
        let mut loose = Place { ground: None, ..self.place };
        let lift = |place: &mut Place, height: f64| {
            let hit =
                (height != 0.0).then(|| sweeper.shift(&mut place.position, DVec3::Y * height));
            hit.flatten().map(|hit| hit.owner)
        };
        let met = [
            lift(&mut loose, offset.y.max(0.0)),
            sweeper.walk(&mut loose, offset.xz()).map(|slide| slide.obstacle.contact.owner),
            lift(&mut loose, offset.y.min(0.0)),
        ];
        self.place.position = loose.position;
        met.iter().any(|owner| matches!(owner, Some(Owner::Character(_))))
    }

    /// Gives way as far as it can. `scene` lacks the mover, so one that `rides` it must not look
    /// for a floor there.
    pub fn give_way(
        &mut self,
        scene: &Scene,
        push: PushRequest,
        rides: bool,
    ) -> Result<(), PushBlocked> {
        let sweeper = self.sweeper(scene);
        let lifts = self.slope.allows(push.normal);
        let walks = self.is_grounded() && !lifts;
        let mut way = if lifts {
            DVec3::Y
        } else if walks {
            flat(push.normal.xz()).normalize_or_zero()
        } else {
            push.normal
        };
        let (start, mut last_met) = (self.place.position, None);
        for turn in 0..=MAX_TURNS {
            let left = push.depth - (self.place.position - start).dot(push.normal);
            if left < NEGLIGIBLE / 2.0 {
                return Ok(());
            }
            if turn == MAX_TURNS || !(push.slips_along(way) || lifts && turn == 0) {
                break;
            }
            let motion = way * (left / way.dot(push.normal));
            let before = self.place.position;
            let contact = if walks {
                let mut place =
                    Place { ground: self.place.ground.filter(|_| !rides), ..self.place };
                let obstacle = sweeper.walk_straight(&mut place, motion.xz());
                self.place =
                    if rides { Place { position: place.position, ..self.place } } else { place };
                // The floor may have led it up or down, so the mover must look again.
                let Some(obstacle) = obstacle else { return Ok(()) };
                way = flat(along_wall(way.xz(), obstacle.normal)).normalize_or_zero();
                obstacle.contact
            } else {
                let Some(hit) = sweeper.shift(&mut self.place.position, motion) else {
                    return Ok(());
                };
                way = way.reject_from_normalized(hit.normal).normalize_or_zero();
                if let Some(other) = last_met.filter(|&other| way.dot(other) < 0.0) {
                    way = motion.project_onto(hit.normal.cross(other)).normalize_or_zero();
                }
                Contact::of(&hit)
            };
            if let Owner::Character(id) = contact.owner {
                let depth = (before + motion - self.place.position).dot(-contact.normal);
                // A trace more, or rounding would stop it short and ask all of them again.
                let depth = depth.max(0.0) + SKIN / 1000.0;
                return Err(PushBlocked::By(
                    id,
                    PushRequest { normal: -contact.normal, depth, ..push },
                ));
            }
            last_met = Some(contact.normal);
        }
        Err(PushBlocked::Crushed)
    }

    /// Finds its floor or its hold again, after a step of a mover has moved it from `before`.
    pub fn settle(&mut self, scene: &Scene, before: Checkpoint) {
        if self.support().is_none() {
            self.pushed += self.place.position - before.place.position;
        }
        self.find_support(scene);
    }

    /// Finds what it stands on or hangs from now, or that this has gone.
    pub fn find_support(&mut self, scene: &Scene) {
        self.snap_to_ground(scene);
        self.keep_grip(scene);
    }
}
