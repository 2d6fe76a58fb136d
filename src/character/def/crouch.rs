//! Gives a rig a crouch of its own making, where no clip serves.

use super::measure::{FeetPolicy, Measurer};
use super::roles::{Role, RoleClips};
use crate::animation::{ClipId, Crouch, Flesh, Pose, Rig};
use crate::character::CharacterSettings;

/// The share of its standing height that a borrowed crouch must be under.
const SERVES: f64 = 0.8;
/// The share that one that is made aims for, and the radians of stoop that are tried for that.
const LOW_ENOUGH: f64 = 0.68;
const STOOPS: [f64; 5] = [0.3, 0.55, 0.8, 1.05, 1.3];

/// A clip that was made, and the one that it was made from.
pub(super) type Made = (ClipId, ClipId);

pub(super) fn fit(
    rig: &mut Rig,
    flesh: &Flesh,
    role_clips: &mut RoleClips,
    settings: &CharacterSettings,
) -> Vec<Made> {
    let made =
        if settings.guess == Some(false) { None } else { make(rig, flesh, role_clips, settings) };
    // A borrowed duck ends in the lender's crouch. A plain blend ends in the rig's own.
    if !is_borrowed(rig, role_clips, Role::CrouchIdle) {
        for role in [Role::Duck, Role::StandUp] {
            if is_borrowed(rig, role_clips, role) && role_clips.clip(Role::CrouchIdle).is_some() {
                role_clips.unset(role);
            }
        }
    }
    made.unwrap_or_default()
}

fn is_borrowed(rig: &Rig, role_clips: &RoleClips, role: Role) -> bool {
    let lender = crate::mannequin();
    let is_lent =
        |clip: ClipId| lender.clips().iter().any(|lent| lent.keys_hash() == rig[clip].keys_hash());
    role_clips.clip(role).is_some_and(is_lent)
}

fn make(
    rig: &mut Rig,
    flesh: &Flesh,
    role_clips: &mut RoleClips,
    settings: &CharacterSettings,
) -> Option<Vec<Made>> {
    let roles = [Role::CrouchIdle, Role::CrouchWalk];
    let is_own = |role| role_clips.clip(role).is_some() && !is_borrowed(rig, role_clips, role);
    let is_declined = settings.roles.get(&Role::CrouchIdle).is_some_and(String::is_empty);
    if roles.into_iter().any(is_own) || is_declined || settings.crouch_gaits.is_some() {
        return None;
    }
    let (measurer, (idle_role, idle)) =
        (Measurer::new(rig, flesh), role_clips.performer(Role::Idle)?);
    let stand = measurer.first_height(&rig[idle], FeetPolicy::Snap);
    let borrowed = role_clips
        .clip(Role::CrouchIdle)
        .map_or(stand, |clip| measurer.first_height(&rig[clip], FeetPolicy::Snap));
    if borrowed < SERVES * stand {
        return None;
    }

    // It stoops as little as gets it low enough, or else as gets it lowest.
    let (crouch, mut pose) = (Crouch::of(rig, flesh)?, Pose::default());
    let (mut stoop, mut lowest) = (0.0, f64::INFINITY);
    for trial in STOOPS {
        rig.crouched(&crouch, trial, idle, 0.0, &mut pose);
        let height = measurer.pose_height(pose.matrices());
        if lowest > LOW_ENOUGH * stand && height < lowest - 0.01 * stand {
            (stoop, lowest) = (trial, height);
        }
    }
    if lowest >= borrowed {
        return None;
    }

    let walk = role_clips.performer(Role::Walk).filter(|walk| walk.0.usual_speed().is_some());
    let sources = [(idle_role == Role::Idle).then_some(idle), walk.map(|walk| walk.1)];
    let mut made = Vec::new();
    for (role, source) in roles.into_iter().zip(sources) {
        // Nobody asked for it, so a rig with no room for it goes without.
        let name = format!("made_{role}");
        match source
            .and_then(|source| rig.add_crouched(&crouch, stoop, source, &name).ok())
            .zip(source)
        {
            Some((clip, source)) => {
                role_clips.set(role, clip);
                made.push((clip, source));
            }
            None if !made.is_empty() || source.is_none() => role_clips.unset(role),
            None => return None,
        }
    }
    Some(made)
}
