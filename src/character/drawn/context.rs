//! What the drawn body reads, and the height at which each kind of support would have it rest.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::bed::Bed;
use super::ground::Ground;
use crate::animation::{Foot, JointId, Pose};
use crate::base::math::Yaw;
use crate::body::{Body, Stance};
use crate::character::animator::Animator;
use crate::character::def::Definition;
use crate::character::def::foot_tracks::LegsPose;
use crate::character::posture::{Posture, is_lying};
use crate::character::{FeetPolicy, HandTarget, Measured};
use crate::collision::{SKIN, Scene};

/// Bones this near the lowest, in metres for a 1.8 m person, may be the first to meet a slope.
const FOOT_BAND: f32 = 0.9;
/// A floor whose normal has less Y than this is a slope.
const LEVEL: f64 = 1.0 - 1e-9;
/// With less of the pose than this snapped to the floor, it may leave that.
const WALKING: f64 = 0.7;
/// In m/s, for a 1.8 m person: the slowest at which a take may leave the floor.
const JOG: f64 = 1.7;
/// In an action it is on its feet while each hip is over its ankle by this share of the leg.
const UPRIGHT: f64 = 0.3;

#[derive(Clone, Copy)]
pub(crate) struct DrawContext<'a> {
    pub def: &'a Definition,
    pub animator: &'a Animator,
    pub posture: &'a Posture,
    pub body: &'a Body,
    pub scenery: &'a Scene<'a>,
    /// The body's own move in this tick, without a tuck or what a mover carried it by.
    pub moved: DVec3,
    /// What a conveyor has moved it by, of that.
    pub conveyed: DVec2,
    /// The X and Z velocity that it wishes for.
    pub wish: DVec2,
    /// Where the game would have its left and its right hand.
    pub hands: Option<&'a [Option<HandTarget>; 2]>,
    /// Radians by which its aim has twisted its legs in this tick.
    pub twisted: f64,
    pub captured: Captured,
    /// From model space to the world's axes.
    pub facing: Yaw,
    /// It stands in a calm clip, and is asked for nothing.
    pub is_resting: bool,
    pub dt: f64,
}

/// What the takes that show do of themselves, which the drawn body need not add.
#[derive(Clone, Copy, Default)]
pub(crate) struct Captured {
    /// Their share of the pose, and the share that may have both feet off the ground.
    pub share: f64,
    pub flying: f64,
    /// In radians a second, and in m/s² in model space.
    pub turning: f64,
    pub acceleration: DVec2,
}

impl Captured {
    #[inline]
    pub fn playing(def: &Definition, animator: &Animator) -> Self {
        let mut captured = Self::default();
        if def.capture.is_some() {
            animator.controller.stack().base().for_each_take(&def.rig, |take, part| {
                let (motion, share) = (take.motion_at(part.time), f64::from(part.weight));
                captured.share += share;
                captured.flying += if motion.may_fly { share } else { 0.0 };
                captured.turning += f64::from(motion.turning) * part.rate * share;
                captured.acceleration += motion.acceleration.as_dvec2() * share;
            });
        }
        captured
    }

    /// Between what suits clips and what suits takes.
    #[inline]
    pub fn mix(&self, for_clips: f64, for_takes: f64) -> f64 {
        for_clips + (for_takes - for_clips) * self.share
    }
}

/// What the drawn body rests on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Support {
    /// Its feet, with legs that bend to the ground.
    Feet,
    /// Its lowest bone: in a roll, or with no legs to bend.
    Skin,
    /// The same, lying along the ground.
    Belly,
    Air,
    /// Nothing, but it keeps to its core as it does on the ground, so that a crouch stays under its top.
    Tuck,
    /// A bar, to which its arms are still on their way.
    Grab,
    Hands,
}

/// Where a support would have the model's origin, in metres over the body's position.
#[derive(Default)]
pub(crate) struct Rest {
    /// What the pose needs at once.
    pub exact: f64,
    /// What is eased toward, on top of that.
    pub eased: f64,
    /// The height at which the pose fits its core. Any higher, it may meet a roof.
    pub fitted: f64,
    /// Metres of rise for each metre along X and Z, of the ground that it goes over.
    pub gradient: DVec2,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Snap {
    /// Metres to raise the model by.
    pub raise: f64,
    /// Its clips may leave the floor.
    pub may_fly: bool,
}

impl Rest {
    fn at(height: f64) -> Self {
        Self { exact: height, fitted: height, ..Self::default() }
    }
}

impl DrawContext<'_> {
    pub(super) fn ground(&self) -> Ground<'_> {
        Ground { scenery: self.scenery, body: self.body }
    }

    /// With its legs, if they bend to the ground. `pose` is evaluated, unless they can be looked up
    /// and it stands on them.
    pub(super) fn support(
        &self,
        measured: Measured,
        pose: &mut Pose,
    ) -> (Support, Option<LegsPose>) {
        let Self { def, animator, posture, body, .. } = *self;
        if def.plants_feet
            && body.is_grounded()
            && !is_lying(animator, body)
            && let Some(legs) = posture.tracked_legs(def, animator)
        {
            return (Support::Feet, Some(legs));
        }
        if matches!(measured, Measured::Unposed) {
            posture.evaluate(animator, pose);
        }
        (self.support_in(pose), def.plants_feet.then(|| LegsPose::of(&def.rig, pose.matrices())))
    }

    /// Whether the body has been put somewhere, as when blocks bury it, by more than it could have gone.
    /// `last_speed` is that of the tick before, in m/s.
    pub(super) fn has_been_put(&self, last_speed: f64) -> bool {
        let (motor, settings) = (&self.body.motor, self.body.settings());
        let (far, moved) =
            (settings.stand.width + settings.step_height, self.moved.length_squared());
        // A grab takes the core as far as its new height does.
        if moved <= far * far || motor.grip().is_some() {
            return false;
        }
        let speed = last_speed.max(motor.velocity.total().length() + motor.lost.length());
        moved.sqrt() > far + 2.0 * speed * self.dt
    }

    fn support_in(&self, pose: &Pose) -> Support {
        let Self { def, animator, body, .. } = *self;
        if body.stance() == Stance::Hang {
            return if animator.controller.is_in_transition() {
                Support::Grab
            } else {
                Support::Hands
            };
        }
        if !body.is_grounded() {
            let is_free = body.stance() == Stance::Stand || body.mode_pose().is_some();
            return if is_free { Support::Air } else { Support::Tuck };
        }
        if is_lying(animator, body) {
            Support::Belly
        } else if def.plants_feet && self.is_on_its_feet(pose) {
            Support::Feet
        } else {
            Support::Skin
        }
    }

    /// A roll, a kneel or a death is left as it was made.
    fn is_on_its_feet(&self, pose: &Pose) -> bool {
        if self.animator.action.is_none()
            && self.animator.locomotion.shows_gaits()
            && !self.animator.controller.is_in_transition()
        {
            return true;
        }
        let (skeleton, anatomy) = (self.def.rig.skeleton(), self.def.rig.anatomy());
        let is_upright = |foot: &Foot| {
            let hip = foot.leg.map_or(foot.ankle, |leg| leg.joints()[0]);
            pose.point(hip).y - pose.point(foot.ankle).y > UPRIGHT * self.def.leg_length
        };
        // The box of a stout trunk may reach the floor though its skin does not.
        let is_foot_or_trunk = |bone: JointId| {
            let carries_leg =
                |foot: &Foot| skeleton.carriers(foot.ankle).skip(2).any(|it| it == bone);
            let is_in_foot = |foot: &Foot| skeleton.lineage(bone).any(|it| it == foot.ankle);
            anatomy.feet.iter().any(|foot| is_in_foot(foot) || carries_leg(foot))
        };
        let lowest = self.def.flesh.lowest_bone(pose.matrices());
        anatomy.feet.iter().any(is_upright) && lowest.is_some_and(|it| is_foot_or_trunk(it.bone))
    }

    /// Evaluates the rest of the pose, if the pose box did with its lowest bone alone.
    pub(super) fn complete(&self, measured: Measured, pose: &mut Pose) {
        if matches!(measured, Measured::Lowest(_)) {
            self.posture.evaluate(self.animator, pose);
        }
    }

    fn lowest(&self, measured: Measured, pose: &Pose) -> f32 {
        if let Measured::Lowest(lowest) = measured {
            return lowest;
        }
        let lowest = self.def.flesh.lowest_bone(pose.matrices()).map(|bone| bone.height);
        lowest.filter(|height| height.is_finite()).unwrap_or(0.0)
    }

    /// Metres that its clips are drawn higher by, on the ground or off it.
    #[inline]
    fn lift(&self) -> f64 {
        let mut lift = 0.0;
        if self.def.has_lifts {
            self.animator.controller.stack().for_each_share(&self.def.rig, |clip, share| {
                lift += share * self.def.clips[clip.index()].lift;
            });
        }
        lift
    }

    /// Metres: about the most that its pose can be tall, by the clips that show.
    pub(super) fn clips_height(&self) -> f64 {
        let mut height = 0.0;
        self.animator.controller.stack().for_each_share(&self.def.rig, |clip, share| {
            height += share * self.def.clips[clip.index()].height;
        });
        height
    }

    /// A swimmer that has found its feet is still afloat, until it has stood up. One that plays a
    /// stroke as an action is not.
    pub(super) fn is_afloat(&self, was_afloat: bool) -> bool {
        let clip = self.body.mode_pose().and_then(|pose| self.def.clip_named(pose.clip));
        if clip.is_some_and(|clip| self.def.clips[clip.index()].lift != 0.0) {
            self.animator.action.is_none()
        } else {
            was_afloat && self.lift() != 0.0
        }
    }

    /// What the lifts and policies of its clips make of a pose whose `lowest` bone is at a height.
    pub(super) fn snap(&self, lowest: f32, is_afloat: bool) -> Snap {
        let (mut lift, mut snapped, mut free) = (0.0, 0.0, 0.0);
        self.animator.controller.stack().for_each_share(&self.def.rig, |clip, share| {
            let facts = &self.def.clips[clip.index()];
            lift += share * facts.lift;
            match facts.feet {
                FeetPolicy::Snap if facts.lift != 0.0 && is_afloat => {}
                FeetPolicy::Snap => snapped += share,
                FeetPolicy::Lift => {}
                FeetPolicy::Free => free += share,
            }
        });
        // Takes were put on the floor at load. With no legs to bend, that is made exact.
        let Captured { share: captured, flying, .. } = self.captured;
        // A run's pivot may serve for a walk's, which keeps a foot down all the same.
        let is_running =
            self.body.motor.velocity.input.length().max(self.wish.length()) > JOG * self.def.pace;
        let walking = snapped + captured - if is_running { flying } else { 0.0 };
        if !self.def.plants_feet {
            (snapped, free) = (walking, free - captured);
        }
        // A pose that is off the floor is not pulled down until it has all but faded out.
        let lowest = f64::from(lowest) + lift;
        let share =
            if lowest < 0.0 { 1.0 - free } else { (snapped * snapped) * (snapped * snapped) };
        Snap { raise: lift - lowest * share, may_fly: walking < WALKING }
    }

    pub(super) fn floor_gradient(&self) -> DVec2 {
        self.body.ground().map_or(DVec2::ZERO, |floor| floor.gradient())
    }

    pub(super) fn rest_in_air(&self) -> Rest {
        Rest { eased: -self.sink(), ..Rest::at(self.lift()) }
    }

    /// Metres that its mode's clip is drawn lower by, unless an action plays in place of that.
    fn sink(&self) -> f64 {
        self.body.mode_pose().filter(|_| self.animator.action.is_none()).map_or(0.0, |it| it.sink)
    }

    pub(super) fn rest_tucked(&self, measured: Measured, pose: &Pose, is_afloat: bool) -> Rest {
        Rest::at(self.snap(self.lowest(measured, pose), is_afloat).raise - SKIN)
    }

    /// With no legs to bend, the whole model goes up or down on a slope: by as much as leaves its
    /// feet as near to that as they would be to a level floor.
    pub(super) fn rest_on_skin(&self, tucked: Rest, measured: Measured, pose: &mut Pose) -> Rest {
        let (ground, gradient) = (self.ground(), self.floor_gradient());
        let rest = Rest { gradient, ..tucked };
        let middle = ground.under(DVec2::ZERO);
        if gradient == DVec2::ZERO && middle.is_none_or(|spot| spot.contact.normal.y >= LEVEL) {
            return rest;
        }
        self.complete(measured, pose);
        let lowest = self.lowest(measured, pose);
        let band = lowest + FOOT_BAND * self.def.scale as f32;
        let soles = self.def.flesh.soles(pose.matrices()).filter(|sole| sole.y < band);
        let rises = soles.filter_map(|sole| {
            let spot = ground.under(self.facing.turn(sole.xz().into()))?;
            Some(spot.height - f64::from(sole.y - lowest))
        });
        // A bone that is high over the others says little of where the floor is.
        let deepest = self.body.settings().step_height + self.body.core().size().x;
        Rest { eased: rises.reduce(f64::max).unwrap_or(0.0).max(-deepest), ..rest }
    }

    pub(super) fn rest_on_belly(&self, tucked: Rest, bed: &Bed) -> Rest {
        Rest { eased: bed.height - self.sink(), gradient: self.floor_gradient(), ..tucked }
    }

    /// Its highest bone is pinned to the bar.
    pub(super) fn rest_under_hands(
        &self,
        support: Support,
        measured: Measured,
        pose: &mut Pose,
    ) -> Rest {
        self.complete(measured, pose);
        let highest = self.def.flesh.highest_bone(pose.matrices()).map(|bone| bone.height);
        let highest = highest.filter(|top| top.is_finite()).unwrap_or(0.0);
        let pinned = self.body.core().size().y + SKIN - f64::from(highest);
        // To pin the head while the arms go up would jerk the model up.
        let exact = if support == Support::Grab { self.def.hang_offset } else { pinned };
        Rest { exact, fitted: pinned, ..Rest::default() }
    }
}
