//! A camera that circles the character and keeps out of walls.

use macroquad::prelude::{
    KeyCode, MouseButton, is_mouse_button_down, mouse_delta_position, mouse_wheel,
};
use surefoot::Character;
use surefoot::collision::{Aabb, Geometry};
use surefoot::glam::DVec3;

use super::controls::axis;

/// The lens's half size, as a share of the character's height. It holds the near plane.
const LENS: f64 = 0.06;
/// Seconds in which it mostly recovers from being pushed in or down.
const EASE: f64 = 0.25;

pub struct Camera {
    /// Radians: the way that it looks, and how far down.
    yaw: f64,
    pitch: f64,
    /// Heights of the character, with nothing in the way.
    distance: f64,
    /// Shares of that distance and pitch that walls leave, and of its height that it looks at.
    reach: f64,
    tilt: f64,
    aim: f64,
}

pub struct Shot {
    pub eye: DVec3,
    pub target: DVec3,
    /// Metres to the near plane.
    pub near: f64,
}

impl Camera {
    pub fn behind(hero: &Character) -> Self {
        Self { yaw: hero.facing(), pitch: 0.3, distance: 2.2, reach: 1.0, tilt: 1.0, aim: 0.7 }
    }

    pub fn yaw(&self) -> f64 {
        self.yaw
    }

    pub fn steer(&mut self, seconds: f64) {
        let is_dragged =
            [MouseButton::Left, MouseButton::Right].into_iter().any(is_mouse_button_down);
        let drag = mouse_delta_position() * if is_dragged { 2.0 } else { 0.0 };
        self.yaw += f64::from(drag.x) + axis(KeyCode::Left, KeyCode::Right) * 2.0 * seconds;
        let pitch =
            self.pitch - f64::from(drag.y) / 2.0 + axis(KeyCode::Down, KeyCode::Up) * seconds;
        self.pitch = pitch.clamp(-0.6, 1.4);
        self.distance = (self.distance * (1.0 - 0.1 * f64::from(mouse_wheel().1.clamp(-1.0, 1.0))))
            .clamp(0.6, 12.0);
    }

    /// `feet` is where the character is drawn.
    pub fn follow(
        &mut self,
        hero: &Character,
        feet: DVec3,
        scenery: &impl Geometry,
        seconds: f64,
    ) -> Shot {
        let (core, height) = (hero.body().core(), hero.body().settings().stand.height);
        let ease = |from: f64, to: f64| to + (from - to) * (-seconds / EASE * 2.0).exp();
        self.aim = ease(self.aim, 0.7 * core.size().y / height);
        // The core is the one place that is sure to be free.
        let half = DVec3::splat(LENS * height).min(core.size() / 2.01);
        let target = (feet + DVec3::Y * self.aim * height).clamp(core.min + half, core.max - half);

        let back = |tilt: f64| {
            let (up, level) = (self.pitch * tilt).sin_cos();
            DVec3::new(-self.yaw.sin() * level, up, -self.yaw.cos() * level)
                * self.distance
                * height
        };
        let free = |tilt| {
            scenery.sweep(&Aabb::around(target, half), back(tilt)).map_or(1.0, |hit| hit.fraction)
        };
        // Under a roof it sees more from lower down.
        let tilt = ease(self.tilt, if free(0.0) > 1.5 * free(1.0) { 0.0 } else { 1.0 });
        let reach = ease(self.reach, 1.0).min(free(tilt));
        let eye = target + back(tilt) * reach.max(1e-3);
        (self.tilt, self.reach) = (tilt, reach);
        Shot { eye, target, near: 0.6 * half.min_element() }
    }
}
