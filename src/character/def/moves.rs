//! Gives a character its built-in moves, and clips for them.

use super::measure::{ClipFacts, Measurer};
use super::roles::{Role, RoleClips};
use crate::animation::{ClipId, Rig, RootMotion};
use crate::base::check::{self, MAX_SPEED};
use crate::body::{BodySettings, Moves, scale_for};
use crate::character::{CharacterSettings, Move};
use crate::moves::{
    AirJump, CrouchJump, Dash, Ladder, LedgeHang, Mantle, Slide, Swim, WallJump, WallSlide,
};
use crate::{Result, import};

/// Shares of its height at which a swimmer's head joint is drawn: just out of the water.
const TREADING_HEAD: f64 = 0.87;
const STROKING_HEAD: f64 = 0.83;
/// The shares of an arm's length by which it reaches above its shoulder: on a ladder, and hanging.
const CLIMBING_REACH: f64 = 0.62;
const HANGING_REACH: f64 = 0.9;
/// A level that has a ladder or water means it to be used, so these need no listing.
const UNLISTED: [Move; 2] = [Move::Ladder, Move::Swim];

impl Move {
    fn roles(self) -> &'static [Role] {
        match self {
            Self::Ladder => &[Role::Climb, Role::Mantle],
            Self::Mantle => &[Role::Mantle, Role::Vault],
            Self::Swim => &[Role::Swim, Role::SwimIdle, Role::Mantle, Role::Vault],
            Self::Slide => &[Role::Slide],
            Self::Dash => &[Role::Dash],
            Self::WallSlide | Self::WallJump => &[Role::WallSlide],
            Self::CrouchJump => &[],
            Self::LedgeHang => &[Role::Mantle],
            Self::Prone => &[Role::Crawl, Role::ProneIdle],
        }
    }
}

impl CharacterSettings {
    pub(crate) fn has_move(&self, asked: Move) -> bool {
        self.all_moves().any(|other| other == asked)
    }

    fn is_without(&self, asked: Move) -> bool {
        self.without_moves.iter().flatten().any(|&other| other == asked)
    }

    fn listed_moves(&self) -> impl Iterator<Item = Move> + Clone {
        self.moves.iter().flatten().copied().filter(|&listed| !self.is_without(listed))
    }

    pub(super) fn all_moves(&self) -> impl Iterator<Item = Move> + Clone {
        self.listed_moves().chain(UNLISTED.into_iter().filter(|&it| !self.is_without(it)))
    }
}

fn roles_of(moves: impl Iterator<Item = Move> + Clone) -> impl Iterator<Item = Role> {
    Role::of_moves().filter(move |role| moves.clone().any(|it| it.roles().contains(role)))
}

/// The clip for each role of its moves that the settings do not name: its own, or else a borrowed one.
pub(super) fn find_clips(
    rig: &mut Rig,
    settings: &CharacterSettings,
) -> Result<Vec<(Role, ClipId)>> {
    let own = RoleClips::of_moves(rig, &settings.roles);
    // A crawl of its own may be on hands and knees, which the borrowed rest would not meet.
    let crawls = own.clip(Role::Crawl).is_some() || settings.roles.contains_key(&Role::Crawl);
    let (mut found, mut listed, mut unlisted) = (Vec::new(), Vec::new(), Vec::new());
    let roles = roles_of(settings.all_moves()).chain([Role::Death]);
    for role in roles.filter(|role| !settings.roles.contains_key(role)) {
        let is_listed = roles_of(settings.listed_moves()).any(|other| other == role);
        // A mode of the game's own asks for a clip by its name, and must not get a borrowed one.
        let namesake = if !is_listed { rig.clip_named(&role.to_string()) } else { None };
        match own.clip(role).or(namesake) {
            Some(clip) => found.push((role, clip)),
            None if role == Role::ProneIdle && crawls => {}
            None if is_listed => listed.push(role),
            None => unlisted.push(role),
        }
    }
    found.extend(borrow_clips(rig, &listed)?);
    // Nobody asked for these, so a rig with no room for them goes without.
    found.extend(borrow_clips(rig, &unlisted).unwrap_or_default());
    Ok(found)
}

fn borrow_clips(rig: &mut Rig, roles: &[Role]) -> Result<Vec<(Role, ClipId)>> {
    if roles.is_empty() || !rig.is_humanoid() {
        return Ok(Vec::new());
    }
    let pack = import::move_clips();
    let theirs = RoleClips::of_moves(pack, &Default::default());
    let named = |&role: &Role| {
        let clip = theirs.clip(role)?;
        let is_taken = rig.clip_named(pack[clip].name()).is_some();
        Some((clip, if is_taken { format!("borrowed_{role}") } else { pack[clip].name().into() }))
    };
    let named: Vec<_> = roles.iter().filter_map(named).collect();
    Ok(roles.iter().copied().zip(rig.add_clips_from(pack, named)?).collect())
}

/// The mode lifts the body, so a climb of the rig's own must not lift the pose as well.
pub(super) fn take_out_rises(
    rig: &mut Rig,
    own: usize,
    role_clips: &RoleClips,
    settings: &CharacterSettings,
) -> Result<()> {
    let climbs = roles_of(settings.all_moves())
        .filter(|role| [Role::Climb, Role::Mantle, Role::Vault].contains(role));
    for clip in climbs.filter_map(|role| role_clips.clip(role)).filter(|clip| clip.index() < own) {
        let mut trial = rig.clone();
        trial.set_root_motion(clip, RootMotion::Use3d)?;
        // In one that was made in place, the hips end lower than they began: in a crouch.
        if trial.travel(clip).is_some_and(|travel| travel.rise > 0.0)
            && settings.clips.get(rig[clip].name()).is_none_or(|set| set.root_motion.is_none())
        {
            *rig = trial;
        }
    }
    Ok(())
}

/// Swimming clips are made about any water line, so each is hung from its head.
pub(super) fn float_swimmers(
    role_clips: &RoleClips,
    measurer: &Measurer,
    body: &BodySettings,
    settings: &CharacterSettings,
    clips: &mut [ClipFacts],
) {
    for (role, head) in [(Role::SwimIdle, TREADING_HEAD), (Role::Swim, STROKING_HEAD)] {
        if let Some(clip) = role_clips.clip(role)
            && settings.has_move(Move::Swim)
        {
            clips[clip.index()].lift = head * body.stand.height - measurer.head_height(clip);
        }
    }
}

/// A sentence for each role of its listed moves that has no clip.
pub(super) fn gaps(role_clips: &RoleClips, settings: &CharacterSettings) -> Vec<String> {
    let lacking =
        roles_of(settings.listed_moves()).filter(|&role| role_clips.performer(role).is_none());
    lacking.map(|role| format!("no `{role}` clip: locomotion stands in")).collect()
}

/// `slide_height` is that of its slide clip, in metres.
pub(super) fn build(
    rig: &Rig,
    body: &BodySettings,
    slide_height: Option<f64>,
    settings: &CharacterSettings,
) -> Result<Moves> {
    // Settings are in metres, and the moves' own fields are for a 1.8 m body.
    let scale = scale_for(body.stand.height);
    let number = |key, given: Option<f64>, unit: f64, usual: f64| {
        given.map_or(Ok(usual), |value| {
            Ok::<_, crate::Error>(check::in_range(key, value, 0.0..=MAX_SPEED)? / unit)
        })
    };
    let pace = scale.sqrt();
    let has = |asked| settings.has_move(asked);

    let mut ladder = Ladder::default();
    ladder.speed = number("climb_speed", settings.climb_speed, pace, ladder.speed)?;
    ladder.holds_rungs = settings.ladder_ik.unwrap_or(true);
    let mut mantle = Mantle { only_from_water: !has(Move::Mantle), ..Mantle::default() };
    mantle.min_height =
        number("mantle_min_height", settings.mantle_min_height, scale, mantle.min_height)?;
    mantle.max_height = number("mantle_height", settings.mantle_height, scale, mantle.max_height)?;
    mantle.vault_height =
        number("vault_height", settings.vault_height, scale, mantle.vault_height)?;
    let mut swim = Swim::default();
    swim.speed = number("swim_speed", settings.swim_speed, pace, swim.speed)?;
    swim.float_speed = number("float_speed", settings.float_speed, pace, swim.float_speed)?;
    let mut slide = Slide::default();
    slide.height =
        number("slide_height", settings.slide_height.or(slide_height), scale, slide.height)?;
    slide.min_speed = number("slide_speed", settings.slide_speed, pace, slide.min_speed)?;
    slide.boost = number("slide_boost", settings.slide_boost, 1.0, slide.boost)?;
    slide.friction = number("slide_friction", settings.slide_friction, 1.0, slide.friction)?;
    let mut dash = Dash::default();
    dash.speed = number("dash_speed", settings.dash_speed, pace, dash.speed)?;
    dash.time = number("dash_time", settings.dash_time, pace, dash.time)?;
    dash.cooldown = number("dash_cooldown", settings.dash_cooldown, 1.0, dash.cooldown)?;
    let (mut wall_slide, mut wall_jump) = (WallSlide::default(), WallJump::default());
    wall_slide.speed =
        number("wall_slide_speed", settings.wall_slide_speed, pace, wall_slide.speed)?;
    wall_jump.speed = number("wall_jump_speed", settings.wall_jump_speed, pace, wall_jump.speed)?;

    let mut moves = Moves::default();
    if has(Move::Ladder) {
        let measured = hand_height(rig, CLIMBING_REACH).map_or(ladder.hand_height, |it| it / scale);
        ladder.hand_height = number("ladder_reach", settings.ladder_reach, scale, measured)?;
        moves = moves.with_mode(ladder)?;
    }
    if has(Move::LedgeHang) {
        let mut hang = LedgeHang::default();
        hang.speed = number("shimmy_speed", settings.shimmy_speed, pace, hang.speed)?;
        hang.depth = hand_height(rig, HANGING_REACH).map_or(hang.depth, |it| it / scale);
        moves = moves.with_mode(hang)?;
    }
    if has(Move::Mantle) || has(Move::Swim) {
        moves = moves.with_mode(mantle)?;
    }
    if has(Move::Swim) {
        moves = moves.with_mode(swim)?;
    }
    if has(Move::Dash) {
        moves = moves.with_mode(dash)?;
    }
    if has(Move::Slide) {
        moves = moves.with_mode(slide)?;
    }
    if has(Move::WallSlide) || has(Move::WallJump) {
        moves = moves.with_mode(wall_slide)?;
    }
    if has(Move::WallJump) {
        moves = moves.with_ability(wall_jump)?;
    }
    if let Some(count) = settings.air_jumps.filter(|&count| count > 0) {
        moves = moves.with_ability(AirJump { count })?;
    }
    if has(Move::CrouchJump) {
        moves = moves.with_ability(CrouchJump::default())?;
    }
    Ok(moves)
}

fn hand_height(rig: &Rig, share_of_arm: f64) -> Option<f64> {
    let rest = rig.skeleton().rest_matrices();
    let [shoulder, elbow, wrist] =
        rig.arms()?[0].joints().map(|joint| rest[joint.index()].w_axis.truncate());
    let length =
        shoulder.as_dvec3().distance(elbow.into()) + elbow.as_dvec3().distance(wrist.into());
    Some(f64::from(shoulder.y) + share_of_arm * length)
}
