//! Rests the lowest bone on the floor, or pins the highest to a bar. This moves what is drawn,
//! never the body.

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::drag::Drag;
use super::foothold::{Foothold, Ground};
use super::roles::stems;
use super::{Character, Measured};
use crate::animation::Pose;
use crate::body::Stance;
use crate::collision::{Geometry, SKIN};
use crate::math::yaw_rotation;

/// How fast the drawn model eases to a new height, in m/s for a 1.8 m person.
const EASE_SPEED: f64 = 1.0;
/// Bones this near the lowest, in metres for a 1.8 m person, may be the first to meet a slope.
const FOOT_BAND: f32 = 0.9;
/// A floor whose normal has less Y than this is a slope.
const LEVEL: f64 = 1.0 - 1e-9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Feet {
    /// Metres from the body's position up to the model's origin.
    pub offset: f64,
    pub hold: Foothold,
    pub drag: Drag,
    pub on_floor: bool,
    /// Seconds since it took hold, up to the length of a blend. `None` unless it hangs.
    hung_for: Option<f64>,
}

/// How a clip's lowest bone meets the floor while the body is on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FeetPolicy {
    /// It rests on the floor.
    #[default]
    Snap,
    /// It never goes below the floor, but may leave it. The default for runs and rolls.
    Lift,
    /// It stays where the clip has it.
    Free,
}

impl FeetPolicy {
    pub(super) fn for_name(name: &str) -> Self {
        let leaves_ground = |word: &String| {
            ["run", "jog", "sprint", "gallop", "roll", "flip"].contains(&word.as_str())
        };
        if stems(name).iter().any(leaves_ground) { Self::Lift } else { Self::Snap }
    }

    /// Metres to raise the model by when its lowest bone is at `lowest`.
    pub(super) fn offset(self, lowest: f64) -> f64 {
        match self {
            Self::Snap => -lowest,
            Self::Lift => (-lowest).max(0.0),
            Self::Free => 0.0,
        }
    }
}

impl Character {
    /// `moved` is the body's own move in this tick.
    pub(super) fn snap_feet(
        &mut self,
        scenery: &impl Geometry,
        measured: Measured,
        pose: &mut Pose,
        moved: DVec3,
        dt: f64,
    ) {
        let (ease, is_on_floor) = (EASE_SPEED * self.def.0.scale * dt, self.body().is_grounded());
        let (stance, state) = (self.stance(), &mut self.state);
        let was_on_floor = std::mem::replace(&mut state.feet.on_floor, is_on_floor);
        if !is_on_floor {
            state.feet.hold.release(&mut state.posture.feet, ease, dt);
        }
        if stance == Stance::Hang {
            self.complete(measured, pose);
            return self.pin_highest_bone(pose, dt);
        }
        state.feet.hung_for = None;
        // Crouched, it keeps its pose in the air, and must keep under the core's top as well.
        if !is_on_floor && stance == Stance::Stand {
            state.feet.offset -= state.feet.offset.clamp(-ease, ease);
            return;
        }

        let ground = Ground { scenery, body: &self.state.body };
        let is_level = is_on_floor && ground.is_level(self.state.outline.radius());
        if let Measured::Lowest(lowest) = measured
            && is_level
            && self.has_settled(moved)
            && self.state.feet.drag == Drag::default()
        {
            (self.state.feet.offset, self.state.posture.feet) =
                (self.raise(lowest.into()) - SKIN, Default::default());
            return;
        }

        self.complete(measured, pose);
        let def = &*self.def.0;
        let lowest = def.flesh.lowest_bone(pose.matrices()).map(|bone| bone.height);
        let lowest = lowest.filter(|height| height.is_finite()).unwrap_or(0.0);
        let raise = self.raise(lowest.into());
        if is_on_floor && def.plants_feet {
            (self.state.feet.hold, self.state.posture.feet) =
                self.plant_feet((&ground, is_level), pose, raise, (moved, was_on_floor), dt);
            self.clear_dragging_feet(pose, raise, dt);
        } else if is_on_floor {
            let due = self.slope_offset(&ground, pose, lowest).unwrap_or(0.0);
            // A swinging foot passes over a slope at up to twice the body's speed, and may meet it.
            let most =
                if was_on_floor { 2.0 * (ease + moved.xz().length()) } else { f64::INFINITY };
            let base = &mut self.state.feet.hold.base;
            *base += (due - *base).clamp(-most, most);
        }
        self.state.feet.offset = self.state.feet.hold.base + raise - SKIN;
    }

    /// Evaluates the pose, if the pose box did without it.
    fn complete(&self, measured: Measured, pose: &mut Pose) {
        if !matches!(measured, Measured::Posed) {
            self.controller.evaluate(pose);
            self.state.posture.apply_aim(self.def.rig(), pose);
        }
    }

    /// Metres to raise the model by, from the policies of its clips.
    fn raise(&self, lowest: f64) -> f64 {
        let (def, mut raise) = (&*self.def.0, 0.0);
        self.controller.stack().for_each_share(&def.rig, |clip, share| {
            raise += share * def.clips[clip.index()].feet.offset(lowest);
        });
        raise
    }

    /// With no legs to bend, the whole model goes up or down on a slope: by as much as leaves its
    /// feet as near to that as they would be to a level floor.
    fn slope_offset(
        &self,
        ground: &Ground<impl Geometry>,
        pose: &Pose,
        lowest: f32,
    ) -> Option<f64> {
        let is_on_slope =
            self.body().ground()?.normal.y < LEVEL || ground.under(Default::default())?.1.y < LEVEL;
        let (band, facing) = (
            lowest + FOOT_BAND * self.def.0.scale as f32,
            is_on_slope.then(|| yaw_rotation(self.facing()))?,
        );
        let feet = self.def.flesh().soles(pose.matrices()).filter(|sole| sole.y < band);
        let rises = feet.filter_map(|sole| {
            Some(ground.under((facing * sole.as_dvec3()).xz())?.0 - f64::from(sole.y - lowest))
        });
        rises.reduce(f64::max)
    }

    fn pin_highest_bone(&mut self, pose: &Pose, dt: f64) {
        let (def, core) = (&*self.def.0, self.body().core());
        let highest = def.flesh.highest_bone(pose.matrices()).map(|bone| f64::from(bone.height));
        let pinned = core.size().y + SKIN - highest.filter(|top| top.is_finite()).unwrap_or(0.0);
        let drawn_before = self.state.previous.transform.translation.y - core.min.y;
        let feet = &mut self.state.feet;
        let hung_for = feet.hung_for.map_or(0.0, |seconds| seconds + dt);
        // The arms take a blend to go up. To pin the head until then would jerk the model up.
        let share = dt / (def.blend_time + dt - hung_for);
        let offset = match (0.0..1.0).contains(&share) {
            true => {
                let rest = def.hang_offset.min(pinned);
                (drawn_before + (rest - drawn_before) * share).min(pinned)
            }
            false => pinned,
        };
        *feet = Feet { offset, hung_for: Some(hung_for.min(def.blend_time)), ..Feet::default() };
    }
}
