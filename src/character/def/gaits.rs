//! The blend spaces of locomotion: for each stance, its still pose and its gaits by their speeds.

use glam::{DVec2, Vec2};

use super::clip_facts::ClipFacts;
use super::roles::{Role, RoleClips};
use crate::animation::{BlendSpace, BlendSpaceId, ClipId, Rig};
use crate::body::Stance;
use crate::character::CharacterSettings;
use crate::{Result, check, sort};

/// A gait plays alone from this share of its speed to that: a mix costs twice as much, and a
/// quicker or slower step looks as right.
const ALONE: [f32; 2] = [0.8, 1.55];
/// Under this share of its speed, the slowest gait shortens its step instead of slowing further.
const SLOWEST: f32 = 0.55;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gaits {
    pub space: BlendSpaceId,
    /// It has gaits for several directions, so its position is a velocity and not a speed.
    pub is_plane: bool,
}

pub(crate) fn index_of(stance: Stance) -> usize {
    match stance {
        Stance::Stand => 0,
        Stance::Crouch => 1,
        Stance::Hang => 2,
    }
}

/// By [`index_of`]. There are none for a rig with no clips.
pub(super) fn build(
    rig: &mut Rig,
    role_clips: &RoleClips,
    clips: &[ClipFacts],
    settings: &CharacterSettings,
) -> Result<[Option<Gaits>; 3]> {
    let smoothing = check::seconds("smoothing", settings.smoothing.unwrap_or(0.15))?;
    let stances: [(_, &[_], _); 3] = [
        (Role::Idle, &[Role::Walk, Role::Run, Role::Sprint], ("gaits", &settings.gaits)),
        (Role::CrouchIdle, &[Role::CrouchWalk], ("crouch_gaits", &settings.crouch_gaits)),
        (Role::Hang, &[Role::HangMove], ("", &None)),
    ];
    let mut all = [None; 3];
    for (slot, (still, moving, (key, extra))) in all.iter_mut().zip(stances) {
        let is_gait = |performer: &(Role, ClipId)| performer.0.usual_speed().is_some();
        let velocity = |clip: ClipId| clips[clip.index()].velocity.unwrap_or(DVec2::Y).as_vec2();
        let roles = moving.iter().filter_map(|&role| role_clips.performer(role)).filter(is_gait);
        let mut gaits: Vec<(ClipId, Vec2)> =
            roles.map(|(_, clip)| (clip, velocity(clip))).collect();
        for name in extra.iter().flatten() {
            let clip = rig.find_clip(name).map_err(|error| error.for_key(key))?;
            if clips[clip.index()].velocity.is_none() {
                let cause = format!("no travel was found in clip {name:?}");
                return Err(
                    crate::Error::invalid(cause, "list only clips that take steps").for_key(key)
                );
            }
            gaits.push((clip, velocity(clip)));
        }
        sort::by_number(&mut gaits, |gait| gait.1.length().into());
        let mut kept: Vec<(ClipId, Vec2)> = Vec::new();
        for gait in gaits {
            let is_like =
                |other: &(ClipId, Vec2)| other.1.distance(gait.1) < 0.05 * gait.1.length();
            kept.extend(Some(gait).filter(|_| !kept.iter().any(is_like)));
        }

        // A gait that stands in for the still pose just stops.
        let still = role_clips
            .performer(still)
            .filter(|performer| !is_gait(performer))
            .map(|still| still.1);
        let still = still.filter(|&still| kept.iter().all(|gait| gait.0 != still));
        let is_plane = kept.iter().any(|gait| gait.1.normalize().dot(kept[0].1.normalize()) < 0.8);
        let space = if is_plane {
            BlendSpace::plane(still.map(|clip| (clip, Vec2::ZERO)).into_iter().chain(kept.clone()))
        } else {
            BlendSpace::line(still.map(|clip| (clip, 0.0)).into_iter().chain(line_points(&kept)))
        };
        if still.is_some() || !kept.is_empty() {
            let space = space
                .smoothing(smoothing)
                .paced(|clip| Some(kept.iter().find(|gait| gait.0 == clip)?.1));
            *slot = Some(Gaits { space: rig.add_unnamed_blend_space(space)?, is_plane });
        }
    }
    Ok(all)
}

/// Two points for each gait, between which it plays alone.
fn line_points(gaits: &[(ClipId, Vec2)]) -> Vec<(ClipId, f32)> {
    let speed = |index: usize| gaits.get(index).map(|gait| gait.1.length());
    let mut points = Vec::new();
    for (index, &(clip, velocity)) in gaits.iter().enumerate() {
        let own = velocity.length();
        // A third of the way between two gaits is always left for their mix.
        let from = match index.checked_sub(1).and_then(speed) {
            Some(slower) => (own * ALONE[0]).max(own - (own - slower) / 3.0),
            None => own * SLOWEST,
        };
        let to = speed(index + 1).map(|faster| (own * ALONE[1]).min(own + (faster - own) / 3.0));
        points.extend([Some(from), to].into_iter().flatten().map(|at| (clip, at)));
    }
    points
}
