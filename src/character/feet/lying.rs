//! Lays a prone or sliding model along the ground.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::context::FeetContext;
use crate::base::math::{catch_up, yaw_rotation};
use crate::body::Stance;

/// The share of its standing height under which a stance of the game's own is lying down.
const LOW: f64 = 0.45;
/// Metres from its middle at which it feels the ground, ahead and aside, for a 1.8 m person.
const SPANS: [f64; 2] = [0.45, 0.2];
/// Seconds in which it goes two thirds of the way to a new height.
const LAG: f64 = 0.08;

impl FeetContext<'_> {
    #[inline]
    pub(super) fn is_lying(&self) -> bool {
        let (stance, settings) = (self.body.stance(), self.body.settings());
        let is_low = || settings.core(stance).height < LOW * settings.stand.height;
        stance == Stance::Prone
            || stance.custom_index().is_some() && is_low()
            || self.body.mode_pose().is_some_and(|pose| pose.is_lying)
    }

    /// Eases the height that the model lies at, and returns the tilt of the ground under it.
    pub(super) fn lie(&self, base: &mut f64) -> Vec2 {
        let (ground, facing) = (self.ground(), yaw_rotation(self.figure.facing));
        let gradient = self.body.ground().map_or(DVec2::ZERO, |floor| floor.gradient());
        let rise_along = |way: DVec3, span: f64| {
            let offset = (facing * way).xz() * span * self.def.scale;
            let felt = ground.under(offset).zip(ground.under(-offset));
            felt.map_or(gradient.dot(offset), |(ahead, behind)| (ahead.0 - behind.0) / 2.0)
                / offset.length()
        };
        let due = ground.under(DVec2::ZERO).map_or(0.0, |middle| middle.0.min(0.0));
        let before = *base - (self.moved.y - gradient.dot(self.moved.xz()));
        *base = before + (due - before) * catch_up(LAG, self.dt);
        let [ahead, left] =
            [(DVec3::Z, SPANS[0]), (DVec3::X, SPANS[1])].map(|(way, span)| rise_along(way, span));
        DVec2::new(-libm::atan(ahead), libm::atan(left)).as_vec2()
    }
}
