//! Rests the lowest bone on the floor, or pins the highest to a bar. This moves what is drawn,
//! never the body.

pub(super) mod context;
pub(crate) mod fit;
pub(crate) mod foothold;
pub(crate) mod ik_targets;

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use self::context::{FeetContext, Footing};
use self::fit::FootFit;
use self::foothold::{FootClearance, Foothold};
use self::ik_targets::IkTargets;
use super::Measured;
use crate::animation::{MAX_FEET, Pose};
use crate::base::math::yaw_rotation;
use crate::body::{Body, Stance};
use crate::collision::SKIN;

/// How fast the drawn model eases to a new height, in m/s for a 1.8 m person.
const EASE_SPEED: f64 = 1.0;
/// The same after its core has drawn its feet up: about as fast as the pose follows.
const TUCK_SPEED: f64 = 3.0;
/// Bones this near the lowest, in metres for a 1.8 m person, may be the first to meet a slope.
const FOOT_BAND: f32 = 0.9;
/// A floor whose normal has less Y than this is a slope.
const LEVEL: f64 = 1.0 - 1e-9;

#[derive(Clone, Debug, Default)]
pub(crate) struct Feet {
    /// Metres from the body's position up to the model's origin.
    pub offset: f64,
    /// What the lifts of its clips add to that.
    pub lift: f64,
    /// Metres that it is drawn lower by, as its core has been tucked.
    pub sink: f64,
    pub fits: [FootFit; MAX_FEET],
    pub ik_targets: Option<IkTargets>,
    pub foothold: Foothold,
    pub clearance: FootClearance,
    pub on_floor: bool,
    /// Seconds since it took hold, up to the length of a blend. `None` unless it hangs.
    pub hung_for: Option<f64>,
}

impl Feet {
    /// Where the model's origin is drawn.
    #[inline]
    pub fn origin(&self, body: &Body) -> DVec3 {
        body.position() + DVec3::Y * (self.offset - self.sink)
    }

    /// After a teleport: the feet take the next ground at once, with no easing.
    pub fn leave_floor(&mut self) {
        self.on_floor = false;
    }

    pub fn snap(&mut self, context: &FeetContext, measured: Measured, pose: &mut Pose) {
        let FeetContext { def, body, dt, .. } = *context;
        let slope = if body.is_grounded() && context.is_lying() {
            self.lie_down(context, measured, pose)
        } else {
            self.stand(context, measured, pose);
            Vec2::ZERO
        };
        let desired = body.mode_pose().map_or(0.0, |pose| pose.sink);
        let (sink, most) = (self.sink + body.motor.tucked, TUCK_SPEED * def.scale * dt);
        self.sink = sink + (desired - sink).clamp(-most, most);
        if body.mode_pose().is_some() || slope != Vec2::ZERO || self.ik_targets.is_some() {
            let mut ik_targets = self.ik_targets.unwrap_or_default();
            ik_targets.follow(context, self.origin(body), slope);
            self.ik_targets =
                Some(ik_targets).filter(|ik_targets| *ik_targets != IkTargets::default());
        }
    }

    /// Returns the tilt of the ground.
    fn lie_down(&mut self, context: &FeetContext, measured: Measured, pose: &mut Pose) -> Vec2 {
        let FeetContext { def, dt, .. } = *context;
        let mut base = if self.on_floor { self.foothold.base } else { context.moved.y };
        let slope = context.lie(&mut base);
        self.foothold.release(&mut self.fits, EASE_SPEED * def.scale * dt, dt);
        self.foothold = Foothold { base, ..Foothold::default() };
        self.clearance = FootClearance::default();
        self.on_floor = true;
        context.complete(measured, pose);
        self.lift = context.lift();
        self.offset = base + context.raise(context.lowest(pose).into()) - SKIN;
        slope
    }

    fn stand(&mut self, context: &FeetContext, measured: Measured, pose: &mut Pose) {
        let FeetContext { def, body, moved, dt, .. } = *context;
        let ease = EASE_SPEED * def.scale * dt;
        let was_on_floor = std::mem::replace(&mut self.on_floor, body.is_grounded());
        if !self.on_floor {
            self.foothold.release(&mut self.fits, ease, dt);
        }
        if body.stance() == Stance::Hang {
            context.complete(measured, pose);
            return self.pin_highest_bone(context, pose);
        }
        self.hung_for = None;
        // Crouched, it keeps its pose in the air, and must keep under the core's top as well.
        let last_lift = std::mem::replace(&mut self.lift, context.lift());
        if !self.on_floor && (body.stance() == Stance::Stand || body.mode_pose().is_some()) {
            let rest = self.offset - last_lift;
            self.offset = self.lift + (rest - rest.clamp(-ease, ease));
            return;
        }

        let is_level = self.on_floor && context.ground().is_level(&context.posture.outline);
        let is_settled = is_level && self.has_settled(moved);
        if let Measured::Lowest(lowest) = measured
            && is_settled
            && self.clearance == FootClearance::default()
        {
            self.offset = context.raise(lowest.into()) - SKIN;
            self.fits = Default::default();
            return;
        }

        context.complete(measured, pose);
        let lowest = context.lowest(pose);
        let footing = Footing { pose, raise: context.raise(lowest.into()), is_level };
        if self.on_floor && def.plants_feet {
            if is_settled {
                self.fits = Default::default();
            } else {
                self.foothold.plant(&mut self.fits, context, &footing, was_on_floor);
            }
            self.clearance.lift(&mut self.fits, context, &footing);
        } else if self.on_floor {
            let desired = slope_offset(context, pose, lowest).unwrap_or(0.0);
            // A swinging foot passes over a slope at up to twice the body's speed, and may meet it.
            let most =
                if was_on_floor { 2.0 * (ease + moved.xz().length()) } else { f64::INFINITY };
            self.foothold.base += (desired - self.foothold.base).clamp(-most, most);
        }
        self.offset = self.foothold.base + footing.raise - SKIN;
    }

    /// Whether nothing is left of any step or slope that it has been on.
    fn has_settled(&self, moved: DVec3) -> bool {
        moved.y.abs() < 1e-9
            && self.foothold == Foothold::default()
            && self.fits.iter().all(|fit| fit.tilt == Vec2::ZERO)
    }

    fn pin_highest_bone(&mut self, context: &FeetContext, pose: &Pose) {
        let FeetContext { def, body, dt, .. } = *context;
        let core = body.core();
        let highest = def.flesh.highest_bone(pose.matrices()).map(|bone| f64::from(bone.height));
        let pinned = core.size().y + SKIN - highest.filter(|top| top.is_finite()).unwrap_or(0.0);
        let drawn_before = context.drawn_before.y - core.min.y;
        let hung_for = self.hung_for.map_or(0.0, |seconds| seconds + dt);
        // The arms take a blend to go up. To pin the head until then would jerk the model up.
        let share = dt / (def.blend_time + dt - hung_for);
        let offset = if (0.0..1.0).contains(&share) {
            let rest = def.hang_offset.min(pinned);
            (drawn_before + (rest - drawn_before) * share).min(pinned)
        } else {
            pinned
        };
        let hung_for = Some(hung_for.min(def.blend_time));
        *self = Self {
            offset,
            hung_for,
            sink: self.sink,
            fits: self.fits,
            ik_targets: self.ik_targets,
            ..Self::default()
        };
    }
}

/// With no legs to bend, the whole model goes up or down on a slope: by as much as leaves its
/// feet as near to that as they would be to a level floor.
fn slope_offset(context: &FeetContext, pose: &Pose, lowest: f32) -> Option<f64> {
    let FeetContext { def, body, posture, .. } = *context;
    let ground = context.ground();
    let is_on_slope = body.ground()?.normal.y < LEVEL || ground.under(DVec2::ZERO)?.1.y < LEVEL;
    let facing = is_on_slope.then(|| yaw_rotation(posture.facing))?;
    let band = lowest + FOOT_BAND * def.scale as f32;
    let feet = def.flesh.soles(pose.matrices()).filter(|sole| sole.y < band);
    let rises = feet.filter_map(|sole| {
        Some(ground.under((facing * sole.as_dvec3()).xz())?.0 - f64::from(sole.y - lowest))
    });
    rises.reduce(f64::max)
}
