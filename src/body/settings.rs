//! A body's stances with their cores, and its other settings.

use std::f64::consts::FRAC_PI_4;
use std::fmt;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::base::check::{self, MAX_SPEED};
use crate::collision::Aabb;
use crate::{Error, Result};

/// Metres: the height of the person that the defaults describe.
const REFERENCE_HEIGHT: f64 = 1.8;

/// How a body moves. Start from `default()` or [`for_height`](Self::for_height) and change fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodySettings {
    /// The standing core. Default: 0.5 by 1.8 m.
    pub stand: Core,
    /// The crouching core. Default: 0.5 by 1.2 m.
    pub crouch: Core,
    /// From the hands to the toes when it hangs, in metres; the standing height if that is more.
    /// Default: 2.2.
    pub hang_height: f64,
    /// How far above its hanging height it still takes hold of something. Default: 0.15 m.
    pub grab_reach: f64,
    /// The tallest step that it walks up, or down without falling. Default: 0.3 m.
    pub step_height: f64,
    /// The steepest slope that it stands on, in radians. Default: 45°.
    pub max_slope: f64,
    /// Whether it climbs more slowly the steeper the slope. Default: off.
    pub slopes_slow: bool,
    /// Whether gravity slides it down even gentle slopes, as on ice. Default: off.
    pub slopes_slide: bool,
    /// Downward, in m/s². Default: 9.81.
    pub gravity: f64,
    /// Upward, in m/s, at the start of a jump. Default: 4.
    pub jump_speed: f64,
    /// The share of the upward speed that is kept when a jump is released early. Default: 0.5.
    pub jump_release: f64,
    /// Seconds after walking off an edge in which a jump still works. Default: 0.1.
    pub coyote_time: f64,
    /// Seconds for which a jump in mid-air waits for a landing. Default: 0.1.
    pub jump_buffer: f64,
    /// Toward the wished velocity on the ground, in m/s²; may be infinite. Default: 30.
    pub acceleration: f64,
    /// The same in the air, in m/s²; 0 is no air control. Default: 10.
    pub air_acceleration: f64,
    /// Whether limbs keep the body off walls. Default: on.
    pub limb_push: bool,
    /// Whether they do so in the air too. Default: on.
    pub limb_push_in_air: bool,
    /// How fast an overlap that no limb caused eases out, and the body closes up to a wall, in m/s. Default: 1.
    pub ease_speed: f64,
    /// The furthest that limbs keep the core from a wall, in metres. Default: no limit.
    #[serde(default)]
    pub max_limb_push: Option<f64>,
    /// Seconds in which an [impulse](super::Body::add_impulse) loses two thirds of its speed. It takes
    /// a body as far as it would go in this time. Default: 0.25.
    #[serde(default = "impulse_time")]
    pub impulse_time: f64,
    /// The prone core. Default: none, and it cannot lie down.
    #[serde(default)]
    pub prone: Option<Core>,
    #[serde(default)]
    pub(crate) custom_stances: [Option<Core>; Stance::CUSTOM.len()],
    /// How far it steps aside, in metres, for a corner or a character that its core catches on; at most
    /// 0.4 of its width. Default: 0.15, scaled with its height.
    #[serde(default)]
    pub corner_slip: Option<f64>,
}

fn impulse_time() -> f64 {
    0.25
}

impl Default for BodySettings {
    fn default() -> Self {
        Self::for_height(REFERENCE_HEIGHT)
    }
}

/// What the defaults are multiplied by. Everyone near the reference height gets round numbers.
pub(crate) fn scale_for(height: f64) -> f64 {
    let scale = height / REFERENCE_HEIGHT;
    if (scale - 1.0).abs() < 0.05 { 1.0 } else { scale }
}

impl BodySettings {
    /// The defaults, scaled for a body that stands `height` metres tall.
    pub fn for_height(height: f64) -> Self {
        let scale = scale_for(height);
        Self {
            stand: Core::new(0.5 * scale, height),
            crouch: Core::new(0.5 * scale, 1.2 * scale),
            hang_height: 2.2 * scale,
            grab_reach: 0.15 * scale,
            step_height: 0.3 * scale,
            max_slope: FRAC_PI_4,
            slopes_slow: false,
            slopes_slide: false,
            gravity: 9.81,
            // A jump's height goes with the square of its speed.
            jump_speed: 4.0 * scale.sqrt(),
            jump_release: 0.5,
            coyote_time: 0.1,
            jump_buffer: 0.1,
            acceleration: 30.0 * scale,
            air_acceleration: 10.0 * scale,
            limb_push: true,
            limb_push_in_air: true,
            ease_speed: scale,
            max_limb_push: None,
            impulse_time: impulse_time(),
            prone: None,
            custom_stances: [None; _],
            corner_slip: None,
        }
    }

    /// The core of a stance, or that of the crouch for one that it lacks.
    #[inline]
    pub fn core(&self, stance: Stance) -> Core {
        match stance {
            Stance::Stand => self.stand,
            Stance::Crouch => self.crouch,
            Stance::Hang => Core::new(self.stand.width, self.hang_height.max(self.stand.height)),
            _ => self.added_core(stance).unwrap_or(self.crouch),
        }
    }

    /// Whether it has a core for a stance.
    #[inline]
    pub fn has_stance(&self, stance: Stance) -> bool {
        matches!(stance, Stance::Stand | Stance::Crouch | Stance::Hang)
            || self.added_core(stance).is_some()
    }

    /// Gives it a core for one of [`Stance::CUSTOM`], or takes that away. By default it has none.
    ///
    /// # Errors
    /// If the stance is built in.
    pub fn set_custom_core(&mut self, stance: Stance, core: Option<Core>) -> Result<()> {
        let index = stance.custom_index().ok_or_else(|| {
            Error::invalid(format!("the stance \"{stance}\" is built in"), "set its own field")
        })?;
        self.custom_stances[index] = core;
        Ok(())
    }

    pub(super) fn corner_slip(&self) -> f64 {
        self.corner_slip.unwrap_or(0.15 * scale_for(self.stand.height))
    }

    fn added_core(&self, stance: Stance) -> Option<Core> {
        stance.custom_index().map_or(self.prone, |index| self.custom_stances[index])
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (size, unbounded) = (0.01..=1000.0, 0.0..=f64::INFINITY);
        let ranges = [
            ("height", self.stand.height, size.clone()),
            ("width", self.stand.width, size.clone()),
            ("crouch_height", self.crouch.height, size.clone()),
            ("crouch_width", self.crouch.width, size.clone()),
            ("prone_height", self.core(Stance::Prone).height, size.clone()),
            ("width", self.core(Stance::Prone).width, size.clone()),
            ("impulse_time", self.impulse_time, 1e-3..=60.0),
            ("hang_height", self.hang_height, 0.0..=2000.0),
            ("grab_reach", self.grab_reach, 0.0..=1000.0),
            ("step_height", self.step_height, 0.0..=1000.0),
            ("gravity", self.gravity, 0.0..=1e6),
            ("jump_speed", self.jump_speed, 0.0..=MAX_SPEED),
            ("jump_release", self.jump_release, 0.0..=1.0),
            ("coyote_time", self.coyote_time, 0.0..=60.0),
            ("jump_buffer", self.jump_buffer, 0.0..=60.0),
            ("acceleration", self.acceleration, unbounded.clone()),
            ("air_acceleration", self.air_acceleration, unbounded),
            ("ease_speed", self.ease_speed, 0.0..=MAX_SPEED),
            ("corner_slip", self.corner_slip(), 0.0..=1000.0),
            ("max_limb_push", self.max_limb_push.unwrap_or(0.0), 0.0..=1000.0),
        ];
        for (key, value, range) in ranges {
            check::in_range(key, value, range)?;
        }
        for core in self.custom_stances.iter().flatten() {
            check::in_range("height", core.height, size.clone()).and(check::in_range(
                "width",
                core.width,
                size.clone(),
            ))?;
        }
        if !(0.0..=89f64.to_radians()).contains(&self.max_slope) {
            let cause = format!("`max_slope` is {:.1}°", self.max_slope.to_degrees());
            return Err(Error::invalid(cause, "give an angle from 0° to 89°").for_key("max_slope"));
        }
        if self.crouch.height > self.stand.height {
            let (crouch, stand) = (self.crouch.height, self.stand.height);
            let cause = format!("`crouch_height` is {crouch}, above the `height` of {stand}");
            return Err(
                Error::invalid(cause, "make the crouch the lower one").for_key("crouch_height")
            );
        }
        Ok(())
    }
}

/// Which core is in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// Upright.
    #[default]
    Stand,
    /// Ducked.
    Crouch,
    /// Holding on to a bar or a ceiling.
    Hang,
    /// Lying on its front.
    Prone,
    /// The first of a game's own. [`CharacterDef::find_stance`](crate::CharacterDef::find_stance)
    /// finds one by its name.
    Custom1,
    /// The second.
    Custom2,
    /// The third.
    Custom3,
    /// The fourth.
    Custom4,
}

impl Stance {
    /// Those that are a game's own. A later release may have more.
    pub const CUSTOM: &[Self] = &[Self::Custom1, Self::Custom2, Self::Custom3, Self::Custom4];
    pub(crate) const BUILT_IN: [Self; 4] = [Self::Stand, Self::Crouch, Self::Hang, Self::Prone];

    pub(crate) fn name(self) -> &'static str {
        ["stand", "crouch", "hang", "prone", "custom1", "custom2", "custom3", "custom4"]
            [self as usize]
    }

    /// Its place in [`CUSTOM`](Self::CUSTOM).
    pub(crate) fn custom_index(self) -> Option<usize> {
        (self as usize).checked_sub(Self::BUILT_IN.len())
    }
}

impl fmt::Display for Stance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The hard part of a body: a square column that stands on its position and never turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Core {
    /// Metres along X and along Z.
    pub width: f64,
    /// Metres.
    pub height: f64,
}

impl Core {
    /// A core of this width and height, in metres.
    pub const fn new(width: f64, height: f64) -> Self {
        Self { width, height }
    }

    /// No larger than either.
    pub(crate) fn within(self, other: Self) -> Self {
        Self::new(self.width.min(other.width), self.height.min(other.height))
    }

    /// The space that it takes at a position.
    #[inline]
    pub fn at(&self, position: DVec3) -> Aabb {
        let half = self.width / 2.0;
        Aabb::new(
            position - DVec3::new(half, 0.0, half),
            position + DVec3::new(half, self.height, half),
        )
    }
}
