//! Rests the lowest bone on the floor, or pins the highest to a bar. This moves what is drawn,
//! never the body.

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Character;
use super::roles::stems;
use crate::animation::Pose;
use crate::body::Stance;
use crate::collision::{Geometry, SKIN};

/// How fast the drawn model eases to a new height, in m/s for a 1.8 m person.
const EASE_SPEED: f64 = 1.0;
/// Bones this near the lowest, in metres for a 1.8 m person, may be the first to meet a slope.
const FOOT_BAND: f32 = 0.3;
/// A floor whose normal has less Y than this is a slope.
const LEVEL: f64 = 1.0 - 1e-9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Feet {
    /// Metres from the body's position up to the model's origin.
    pub offset: f64,
    /// The part of that which a slope adds.
    slope_offset: f64,
    on_floor: bool,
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
    pub(super) fn snap_feet(&mut self, scenery: &impl Geometry, pose: &Pose, dt: f64) {
        let ease = EASE_SPEED * self.def.0.scale * dt;
        let is_on_floor = self.body().is_grounded();
        let was_on_floor = std::mem::replace(&mut self.state.feet.on_floor, is_on_floor);
        if self.stance() == Stance::Hang {
            return self.pin_highest_bone(pose, dt);
        }
        self.state.feet.hung_for = None;
        // Crouched, it keeps its pose in the air, and must keep under the core's top as well.
        if !is_on_floor && self.stance() == Stance::Stand {
            let feet = &mut self.state.feet;
            feet.offset -= feet.offset.clamp(-ease, ease);
            feet.slope_offset -= feet.slope_offset.clamp(-ease, ease);
            return;
        }
        let lowest = self.def.flesh().lowest_bone(pose.matrices()).map(|bone| bone.height);
        let lowest = lowest.filter(|height| height.is_finite()).unwrap_or(0.0);
        let due = self.slope_offset(scenery, pose, lowest).unwrap_or(0.0);
        // A swinging foot passes over a slope at up to twice the body's speed, and may meet it.
        let most = match (is_on_floor, was_on_floor) {
            (false, _) => ease,
            (true, false) => f64::INFINITY,
            (true, true) => 2.0 * (ease + self.displacement().xz().length()),
        };

        let (def, feet) = (&*self.def.0, &mut self.state.feet);
        feet.slope_offset += (due - feet.slope_offset).clamp(-most, most);
        feet.offset = feet.slope_offset - SKIN;
        self.controller.mixer().for_each_share(|clip, share| {
            feet.offset += share * def.clips[clip.index()].feet.offset(lowest.into());
        });
    }

    /// On a slope the core stands on a corner, and the ground differs under each foot. This is the
    /// rise that leaves the feet as near to that as they would be to a level floor.
    fn slope_offset(&self, scenery: &impl Geometry, pose: &Pose, lowest: f32) -> Option<f64> {
        let (body, transform) = (self.body(), self.transform());
        let floor = self.position().y - SKIN;
        let range = body.settings().stand.height / 2.0;
        let ground_under = |point: DVec3| {
            let hit =
                scenery.cast_ray(point.with_y(floor + range / 2.0), DVec3::Y * range * -2.0)?;
            body.could_stand_on(hit.normal).then_some((range * (0.5 - 2.0 * hit.fraction), hit))
        };
        let is_on_slope =
            body.ground()?.normal.y < LEVEL || ground_under(self.position())?.1.normal.y < LEVEL;
        let band = lowest + FOOT_BAND * self.def.0.scale as f32;
        let feet =
            self.def.flesh().soles(pose.matrices()).filter(|sole| is_on_slope && sole.y < band);
        let rises = feet.filter_map(|sole| {
            let (height, _) = ground_under(transform.transform_point(sole))?;
            Some(height - f64::from(sole.y - lowest))
        });
        rises.reduce(f64::max)
    }

    fn pin_highest_bone(&mut self, pose: &Pose, dt: f64) {
        let (def, core) = (&*self.def.0, self.body().core());
        let highest = def.flesh.highest_bone(pose.matrices()).map(|bone| f64::from(bone.height));
        let pinned = core.size().y + SKIN - highest.filter(|top| top.is_finite()).unwrap_or(0.0);
        let drawn_before = self.state.previous.0.translation.y - core.min.y;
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
