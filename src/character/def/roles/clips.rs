//! Gives each role a clip: by its name, and then by how it moves.

use std::collections::BTreeMap;

use glam::DVec2;

use super::loose::ClipName;
use super::motion::{self, Bearing, STRAIGHT};
use super::names::{is_foreign, is_strafe, misfit, says_nothing, stems, without_way};
use super::{MARKS, MOVE_MARKS, Marks, Role};
use crate::Result;
use crate::animation::{ClipId, Forward, Rig};

/// Radians: a clip that turns further than this in a cycle walks a curve.
const CURVE: f64 = 0.2;
const MAX_STRAFES: usize = 24;

/// Which clip plays each role.
#[derive(Clone, Debug, Default)]
pub(crate) struct RoleClips([Option<ClipId>; MARKS.len() + MOVE_MARKS.len()]);

impl RoleClips {
    /// [`find`](Self::find) among the rig's first so many clips, which are its `own`; with any of
    /// those for a rig that would otherwise stand frozen. All that is `chosen` must be there by now.
    pub fn new(rig: &Rig, own: usize, chosen: &BTreeMap<Role, String>) -> Result<Self> {
        for (role, name) in chosen.iter().filter(|entry| !entry.1.is_empty()) {
            rig.find_clip(name)
                .map_err(|error| error.for_key(&role.to_string()).for_key("roles"))?;
        }
        let mut role_clips = Self::find_among(rig, own, chosen);
        if role_clips.performer(Role::Idle).is_none() && !chosen.contains_key(&Role::Idle) {
            role_clips.0[Role::Idle as usize] = rig.clip_ids().take(own).next();
        }
        Ok(role_clips)
    }

    /// Finds the roles that `chosen` does not name. It may name a clip that is yet to be borrowed.
    pub fn find(rig: &Rig, chosen: &BTreeMap<Role, String>) -> Self {
        Self::find_among(rig, rig.clips().len(), chosen)
    }

    /// The same, but only by plain names, and a walk that has no name.
    pub fn find_plain(rig: &Rig, chosen: &BTreeMap<Role, String>) -> Self {
        let mut role_clips = Self::find_by_plain_name(rig, chosen);
        role_clips.fill_unnamed_walk(rig, chosen);
        role_clips
    }

    /// The same, with names as packs write them: the roles that no borrowed clip takes the place of.
    pub fn find_certain(rig: &Rig, chosen: &BTreeMap<Role, String>) -> Self {
        let mut role_clips = Self::find_by_name(rig, rig.clips().len(), chosen);
        role_clips.fill_unnamed_walk(rig, chosen);
        role_clips
    }

    fn fill_unnamed_walk(&mut self, rig: &Rig, chosen: &BTreeMap<Role, String>) {
        if self.is_open(Role::Walk, chosen) {
            let is_walk =
                |&clip: &ClipId| says_nothing(rig[clip].name()) && motion::goes_ahead(rig, clip);
            let walk = self.free(rig, rig.clips().len()).find(is_walk);
            self.0[Role::Walk as usize] = walk;
        }
    }

    /// The roles that names give with no room for doubt.
    pub fn find_by_plain_name(rig: &Rig, chosen: &BTreeMap<Role, String>) -> Self {
        let mut role_clips = Self::of_chosen(rig, chosen);
        for marks in MARKS.iter().filter(|marks| !chosen.contains_key(&marks.0)) {
            role_clips.fill_by_plain_name(rig, marks);
        }
        role_clips
    }

    fn of_chosen(rig: &Rig, chosen: &BTreeMap<Role, String>) -> Self {
        let mut role_clips = Self::default();
        for (role, name) in chosen.iter().filter(|entry| !entry.1.is_empty()) {
            role_clips.0[*role as usize] = rig.clip_named(name);
        }
        role_clips
    }

    fn find_among(rig: &Rig, own: usize, chosen: &BTreeMap<Role, String>) -> Self {
        let mut role_clips = Self::find_by_name(rig, own, chosen);
        role_clips.fill_by_motion(rig, own, chosen);
        role_clips
    }

    fn find_by_name(rig: &Rig, own: usize, chosen: &BTreeMap<Role, String>) -> Self {
        let mut role_clips = Self::of_chosen(rig, chosen);
        let names = ClipName::of_all(rig.clips()[..own].iter().map(|clip| clip.name()));
        if role_clips.is_open(Role::Jump, chosen) && names_jumps_by_gait(&names) {
            role_clips.fill_by_name(rig, &names, Role::Jump);
        }
        for &(role, ..) in &MARKS {
            if role_clips.is_open(role, chosen) {
                role_clips.fill_by_name(rig, &names, role);
            }
        }
        role_clips
    }

    fn fill_by_name(&mut self, rig: &Rig, names: &[ClipName], role: Role) {
        let fit = |clip: ClipId| {
            let misfit = names[clip.index()].misfit(role)?;
            let suits = Bearing::of(rig, clip).suits(role);
            let goes_aside = !suits && stems(rig[clip].name()).iter().any(|word| is_strafe(word));
            let gets_up = role == Role::StandUp && motion::starts_lying(rig, clip);
            let is_unfit = goes_aside || gets_up || rig.roaming_speed(clip).is_some();
            (!is_unfit).then_some((!suits, misfit, clip))
        };
        let best = self.free(rig, names.len()).filter_map(fit).min();
        self.0[role as usize] = best.map(|best| best.2);
    }

    fn is_open(&self, role: Role, chosen: &BTreeMap<Role, String>) -> bool {
        self.clip(role).is_none() && !chosen.contains_key(&role)
    }

    /// Those of the first so many clips that have no role.
    pub(super) fn free(&self, rig: &Rig, own: usize) -> impl Iterator<Item = ClipId> {
        rig.clip_ids().take(own).filter(|&clip| !self.0.contains(&Some(clip)))
    }

    /// Where names give no gait, they are in another language, and say as little as none do.
    fn fill_by_motion(&mut self, rig: &Rig, own: usize, chosen: &BTreeMap<Role, String>) {
        let has_gait = |clips: &Self| clips.clip(Role::Walk).or(clips.clip(Role::Run)).is_some();
        let is_unnamed = if has_gait(self) { says_nothing } else { is_foreign };
        let unnamed = self.free(rig, own).filter(|&clip| is_unnamed(rig[clip].name()));
        let unnamed: Vec<_> =
            unnamed.filter_map(|clip| Some((motion::role_of(rig, clip)?, clip))).collect();
        let fill = |clips: &mut Self, role: Role, fits: &dyn Fn(Role) -> bool| {
            let found = unnamed.iter().find(|it| fits(it.0) && !clips.0.contains(&Some(it.1)));
            if let Some(&(_, clip)) = found
                && clips.is_open(role, chosen)
            {
                clips.set(role, clip);
            }
        };
        fill(self, Role::Walk, &|role| role == Role::Walk);
        fill(self, Role::Run, &|role| role == Role::Run);
        // Any gait that is left will do for a walk, unless a crouch needs it more.
        let may_hunch = !has_gait(self) || !self.is_open(Role::CrouchWalk, chosen);
        fill(self, Role::Walk, &|role| role == Role::Run || may_hunch && role == Role::CrouchWalk);
        fill(self, Role::Idle, &|role| role == Role::Idle);
        // A crouch is known only beside a gait: alone, it may be a seat.
        if has_gait(self) {
            for role in [Role::CrouchWalk, Role::CrouchIdle] {
                fill(self, role, &|other| other == role);
            }
        }
    }

    /// The roles of moves that the rig's own names fill, unless `chosen` names them.
    pub fn of_moves(rig: &Rig, chosen: &BTreeMap<Role, String>) -> Self {
        let mut role_clips = Self::default();
        for marks in MOVE_MARKS.iter().filter(|marks| !chosen.contains_key(&marks.0)) {
            role_clips.fill_by_plain_name(rig, marks);
        }
        role_clips
    }

    fn fill_by_plain_name(&mut self, rig: &Rig, (role, _, marks): &Marks) {
        let fit = |clip: ClipId| {
            let misfit = misfit(rig[clip].name(), marks)?;
            Some((Bearing::of(rig, clip).suits(*role), misfit, clip))
        };
        let best =
            self.free(rig, rig.clips().len()).filter_map(fit).min_by_key(|it| (!it.0, it.1, it.2));
        self.0[*role as usize] = best.map(|best| best.2);
    }

    pub fn set(&mut self, role: Role, clip: ClipId) {
        self.0[role as usize] = Some(clip);
    }

    pub fn unset(&mut self, role: Role) {
        self.0[role as usize] = None;
    }

    /// The clip of the role that files know by this name.
    pub fn named(&self, name: &str) -> Option<ClipId> {
        self.clip(MOVE_MARKS.iter().chain(&MARKS).find(|marks| marks.1 == name)?.0)
    }

    pub fn clip(&self, role: Role) -> Option<ClipId> {
        self.0[role as usize]
    }

    /// The role itself if it has a clip, or else its best stand-in that has.
    pub fn performer(&self, role: Role) -> Option<(Role, ClipId)> {
        let mut candidates = std::iter::once(&role).chain(role.stand_ins());
        candidates.find_map(|&role| Some((role, self.clip(role)?)))
    }

    /// A sentence for each long take among the rig's `own` clips that plays a role, or is named as if it did.
    pub fn long_takes(&self, rig: &Rig, own: usize) -> Vec<String> {
        let mut notes = Vec::new();
        for clip in rig.clip_ids().take(own) {
            let (name, is_used) = (rig[clip].name(), self.0.contains(&Some(clip)));
            let is_plain_for = |marks: &Marks| misfit(name, marks.2).is_some_and(|it| it.0 == 0);
            let is_meant = || is_used || says_nothing(name) || MARKS.iter().any(is_plain_for);
            if rig.roaming_speed(clip).is_some() && is_meant() {
                let outcome = if is_used { "its feet will skate" } else { "it plays no role" };
                notes.push(format!(
                    "{:?} is a long take that roams for {:.0} s, and no cycle, so {outcome}: \
                     export one cycle of it",
                    rig.clip_key(clip),
                    rig[clip].duration()
                ));
            }
        }
        notes
    }

    /// A sentence for each role that has no clip.
    pub fn gaps(&self, rig: &Rig) -> Vec<String> {
        let describe = |role: Role| match self.performer(role) {
            Some((_, clip)) => match rig[clip].name() {
                "" => format!("no `{role}` clip: \"#{}\" stands in", clip.index()),
                name => format!("no `{role}` clip: {name:?} stands in"),
            },
            None if role.loops() => format!("no `{role}` clip: the rest pose stands in"),
            None => format!("no `{role}` clip: a blend stands in"),
        };
        let roles = MARKS.iter().rev().map(|marks| marks.0).filter(|&role| role != Role::Sprint);
        roles.filter(|&role| self.clip(role).is_none()).map(describe).collect()
    }
}

/// Beside `Jump_Walking`, and with no jump that is just a jump, `Jump_Idle` is the jump from standing.
/// In other packs it is the loop in the air.
fn names_jumps_by_gait(names: &[ClipName]) -> bool {
    let jumps = || names.iter().filter_map(|name| Some((name, name.misfit(Role::Jump)?.detours)));
    let is_from_gait =
        |name: &ClipName| ["walk", "run", "jog", "sprint"].iter().any(|gait| name.has(gait));
    let plainest = jumps().min_by_key(|jump| jump.1);
    plainest.is_some_and(|(name, _)| name.has("idle") && !name.has("loop"))
        && jumps().any(|(name, _)| is_from_gait(name))
}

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
