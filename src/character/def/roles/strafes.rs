//! Finds the clips that are a gait's own, but go sideways or backward.

use glam::DVec2;

use super::loose::ClipName;
use super::motion::{self, Bearing, STRAIGHT};
use super::names::{says_nothing, without_way};
use super::{Role, RoleClips};
use crate::animation::{ClipId, Forward, Rig};

/// Radians: a clip that turns further than this in a cycle walks a curve.
const CURVE: f64 = 0.2;
const MAX_STRAFES: usize = 24;

impl RoleClips {
    /// Those of these gaits, each with its X and Z velocity. `speed_of` gives that of a gait's clip.
    pub fn strafes(
        &self,
        rig: &Rig,
        gaits: &[Role],
        speed_of: impl Fn(ClipId) -> f64,
    ) -> Vec<(ClipId, DVec2)> {
        let as_strafe = |clip: ClipId, role: Role| {
            let ahead = self.clip(role).filter(|&ahead| Bearing::of(rig, ahead).suits(role))?;
            if !is_of_set(rig[clip].name(), rig[ahead].name(), role) {
                return None;
            }
            let velocity = match Bearing::of(rig, clip) {
                Bearing::Measured(_) => motion::velocity(rig, clip)?,
                // Where steps can be measured, a clip that has none is no gait.
                Bearing::Named(way) if motion::velocity(rig, ahead).is_none() => {
                    way * speed_of(ahead)
                }
                _ => return None,
            };
            (velocity.normalize().y < STRAIGHT).then_some((clip, velocity))
        };
        let faces_ahead = rig.anatomy().front.unwrap_or_default() == Forward::PlusZ;
        let is_straight = |&clip: &ClipId| rig.travel(clip).is_none_or(|it| it.yaw.abs() < CURVE);
        let free = self.free(rig, rig.clips().len()).filter(|_| faces_ahead).filter(is_straight);
        let strafes = free.filter_map(|clip| gaits.iter().find_map(|&role| as_strafe(clip, role)));
        strafes.take(MAX_STRAFES).collect()
    }
}

/// Whether a name is that of the clip that goes `ahead` in a role, but for its direction. So
/// `Rifle_Walk_Left` is no strafe of `Walk`.
fn is_of_set(name: &str, ahead: &str, role: Role) -> bool {
    let spare = |name: &str| {
        let name = ClipName::new(&without_way(name));
        // `Crouch_Left` and `Strafe_Left` name no gait.
        let crouch = (role == Role::CrouchWalk).then_some("crouch");
        let misfit = name.misfit(role).or_else(|| name.misfit_by(role, crouch.into_iter()))?;
        Some(misfit.spare_words + misfit.detours)
    };
    match spare(name) {
        Some(words) => words <= spare(ahead).unwrap_or(0),
        None => role == Role::Walk && says_nothing(&without_way(name)),
    }
}
