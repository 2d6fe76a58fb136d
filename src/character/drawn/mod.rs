//! The drawn body. It follows the simulated one, and never moves it.
//!
//! The tick keeps only plants and offsets. Legs are bent when a pose is asked for.

pub(crate) mod adjustments;
mod bed;
pub(crate) mod context;
pub(super) mod correction;
pub(crate) mod feet;
mod ground;
mod head;
pub(crate) mod holds;
pub(crate) mod root;
pub(crate) mod spring;
pub(crate) mod stillness;
pub(crate) mod sway;
pub(crate) mod transform;

use glam::DVec3;

use self::adjustments::Adjustments;
use self::bed::Bed;
use self::context::{DrawContext, Snap, Support};
use self::feet::{DrawnFoot, Feet, Footing};
use self::ground::Survey;
use self::holds::Holds;
use self::root::Root;
use self::stillness::Stillness;
use self::sway::Sway;
use super::Measured;
use super::aim::Aim;
use super::def::Definition;
use crate::animation::Pose;
use crate::base::math::OnGrid;
use crate::body::Body;

#[derive(Clone, Debug, Default)]
pub(crate) struct DrawnBody {
    pub root: Root,
    pub sway: Sway,
    pub feet: Feet,
    pub holds: Holds,
    pub is_afloat: bool,
    pub stillness: Stillness,
}

impl DrawnBody {
    /// One that shows so, at a height over its body, until its first tick.
    pub fn showing(height: f64, adjustments: &Adjustments) -> Self {
        Self {
            root: Root::at(height),
            sway: Sway::default(),
            feet: Feet::showing(adjustments.foot_fits),
            holds: Holds::showing(adjustments.ik_targets),
            is_afloat: false,
            stillness: Stillness::default(),
        }
    }

    /// Where the model's origin is drawn.
    #[inline]
    pub fn origin(&self, body: &Body) -> DVec3 {
        body.position() + self.offset()
    }

    /// From the body's position to there.
    #[inline]
    pub fn offset(&self) -> DVec3 {
        self.root.offset()
    }

    #[inline]
    pub fn adjustments(&self, aim: Aim) -> Adjustments {
        Adjustments {
            aim,
            trunk: self.sway.trunk,
            foot_fits: self.feet.fits,
            ik_targets: self.holds.targets,
        }
    }

    /// Radians by which its legs are behind the way that it faces.
    pub fn stride_lag(&self) -> f64 {
        self.sway.stride.value
    }

    pub fn feet(&self) -> Option<[DrawnFoot; 2]> {
        self.feet.pair()
    }

    /// After a teleport: it takes its place in the next tick at once, with no easing.
    pub fn start_again(&mut self) {
        self.root.support = None;
        self.stillness.restart();
    }

    /// After it has been set to face another way.
    pub fn lift_feet(&mut self) {
        self.feet.forget_plants();
        self.stillness.restart();
    }

    /// Whether it stays as it is, for as long as the body rests and nothing near it changes.
    #[inline]
    pub fn is_settled(&self, def: &Definition) -> bool {
        self.stillness.is_settled(def)
    }

    /// Follows the body's move of this tick. `pose` holds what was `measured`.
    pub fn follow(&mut self, context: &DrawContext, measured: Measured, pose: &mut Pose) {
        if self.stillness.holds(context) {
            return;
        }
        let (support, legs) = context.support(measured, pose);
        let last_speed = self.root.velocity.abs().element_sum() + self.root.climb.abs();
        let before = if context.has_been_put(last_speed) { None } else { self.root.support };
        if before.is_none() {
            *self = Self::default();
        }
        self.is_afloat = context.is_afloat(self.is_afloat);
        let survey = match support {
            Support::Feet => context.ground().survey(self.feet.bounds(context)),
            // No limb push keeps a climber's feet out of its wall.
            Support::Air if context.body.motor.anchor.is_some() => {
                Survey { has_wall: true, ..Survey::default() }
            }
            _ => Survey::default(),
        };

        self.root.glide(context, survey);
        self.sway.follow(context, support, &self.root, survey);

        let mut bed = Bed::default();
        if let Some(legs) = &legs
            && support == Support::Feet
        {
            let lowest = legs.lowest_sole(context.def.rig.anatomy().feet.len());
            let snap = context.snap(lowest, self.is_afloat);
            let footing = Footing::new(context, &self.sway, &self.root, snap, survey, legs);
            let (rest, legs) = self.feet.plant(&footing, before);
            self.root.rise(context, support, &rest);
            self.feet.fit(&footing, &legs, self.root.offset().y);
        } else {
            let tucked = || context.rest_tucked(measured, pose, self.is_afloat);
            let rest = match support {
                Support::Skin => context.rest_on_skin(tucked(), measured, pose),
                Support::Belly => {
                    let (rest, hips) = (tucked(), context.def.rig.anatomy().hips);
                    context.complete(measured, pose);
                    bed = context.bed(hips.map_or(DVec3::ZERO, |hips| pose.point(hips)));
                    context.rest_on_belly(rest, &bed)
                }
                Support::Tuck => tucked(),
                Support::Grab | Support::Hands => context.rest_under_hands(support, measured, pose),
                Support::Air | Support::Feet => context.rest_in_air(),
            };
            self.root.rise(context, support, &rest);
            if let Some(legs) = &legs {
                let snap = Snap::default();
                self.feet
                    .release(&Footing::new(context, &self.sway, &self.root, snap, survey, legs));
            }
        }

        let mut clearance = DVec3::ZERO;
        if context.must_mind_head(support, survey) || self.root.is_nudged() {
            if support == Support::Feet || matches!(measured, Measured::Lowest(_)) {
                context.posture.evaluate(context.animator, pose);
            }
            if let Some(targets) = &self.holds.targets {
                targets.apply_to_trunk(context.def, pose);
            }
            clearance = context.head_room(context.body.position() + self.root.unnudged(), pose);
        }
        match before {
            Some(_) => self.root.nudge(context, clearance),
            None => self.root.set_nudge(clearance),
        }
        self.holds.follow(context, self.origin(context.body), bed.tilt);
        if context.is_resting && (self.feet.are_stepping() || self.holds.targets.is_some()) {
            self.stillness.restart();
        }
        self.round_to_grid(context.def);
    }

    /// No eye can tell, and a server has fewer bits to send.
    fn round_to_grid(&mut self, def: &Definition) {
        self.root.round_to_grid();
        self.sway.round_to_grid();
        self.feet.round_to_grid(def.rig.anatomy().feet.len());
        if self.holds.targets.is_some() {
            self.holds.round_to_grid();
        }
    }
}
