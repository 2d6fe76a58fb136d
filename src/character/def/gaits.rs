//! The blend spaces of locomotion: for each stance, its still pose and its gaits by their speeds.

use glam::{DVec2, Vec2, Vec2Swizzles};

use super::measure::ClipFacts;
use super::roles::{Role, RoleClips};
use crate::animation::{BlendSpace, BlendSpaceId, ClipId, Rig, nearest_ray};
use crate::base::check;
use crate::body::Stance;
use crate::character::CharacterSettings;
use crate::{Error, Result};

/// A gait plays alone from this share of its speed to that: a mix costs twice as much, and a
/// quicker or slower step looks as right.
const ALONE: [f32; 2] = [0.8, 1.55];
/// Under this share of its speed, the slowest gait shortens its step instead of slowing further.
const SLOWEST: f32 = 0.55;
/// Cosines: a strafe within 60° of sideways serves for that way, and one within 21° of backward.
const ASIDE: f64 = 0.5;
const BACK: f64 = 0.93;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gaits {
    pub space: BlendSpaceId,
    pub position: Position,
    /// Of its tallest clip, in metres.
    pub height: f64,
}

/// What a position in the space stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Position {
    /// Its X is a speed, which is negative backward.
    Speed,
    /// The same, and its Y is the speed to the left. So what is saved of a line holds here too.
    AheadAndAside,
    /// An X and Z velocity, among the gaits that the settings list.
    Velocity,
}

/// By stance.
pub(crate) type StanceGaits = [Option<Gaits>; Stance::BUILT_IN.len() + Stance::CUSTOM.len()];

/// There are none for a rig with no clips. Returns the strafes that it found, too.
pub(super) fn build(
    rig: &mut Rig,
    role_clips: &RoleClips,
    clips: &[ClipFacts],
    settings: &CharacterSettings,
) -> Result<(StanceGaits, Vec<ClipId>)> {
    let smoothing = check::seconds("smoothing", settings.smoothing.unwrap_or(0.15))?;
    let stances: [(_, &[_], _); 4] = [
        (Role::Idle, &[Role::Walk, Role::Run, Role::Sprint], ("gaits", &settings.gaits)),
        (Role::CrouchIdle, &[Role::CrouchWalk], ("crouch_gaits", &settings.crouch_gaits)),
        (Role::Hang, &[Role::HangMove], ("", &None)),
        (Role::ProneIdle, &[Role::Crawl], ("", &None)),
    ];
    let (mut all, mut found) = (StanceGaits::default(), Vec::new());
    for (slot, (still, moving, (key, extra))) in all.iter_mut().zip(stances) {
        let is_gait = |performer: &(Role, ClipId)| performer.0.usual_speed().is_some();
        let roles = moving.iter().filter_map(|&role| role_clips.performer(role)).filter(is_gait);
        let mut gaits: Vec<ClipId> = roles.map(|(_, clip)| clip).collect();
        gaits.extend(
            find_gaits(rig, clips, extra.iter().flatten()).map_err(|error| error.for_key(key))?,
        );
        // A gait that stands in for the still pose just stops.
        let still = role_clips.performer(still).filter(|performer| !is_gait(performer));
        let speed_of = |clip: ClipId| clips[clip.index()].velocity.map_or(1.0, DVec2::length);
        let mut strafes = role_clips.strafes(rig, moving, speed_of);
        strafes.retain(|_| extra.is_none() && !key.is_empty());
        // With a strafe to only one side, the legs turn toward both instead.
        let goes = |side: f64| strafes.iter().any(|strafe| strafe.1.normalize().x * side > ASIDE);
        if !(goes(1.0) && goes(-1.0)) {
            strafes.retain(|strafe| strafe.1.normalize().y < -BACK);
        }
        found.extend(strafes.iter().map(|strafe| strafe.0));
        *slot = Gaits::new(rig, clips, still.map(|still| still.1), &gaits, &strafes, smoothing)?;
    }
    for ((name, own), &stance) in settings.stances.iter().flatten().zip(Stance::CUSTOM) {
        let place = |error: Error| error.for_key("gaits").for_key(name).for_key("stances");
        let gaits = find_gaits(rig, clips, own.gaits.iter()).map_err(place)?;
        let still = own.idle.as_deref().map(|name| rig.find_clip(name)).transpose()?;
        all[stance as usize] = Gaits::new(rig, clips, still, &gaits, &[], smoothing)?;
    }
    Ok((all, found))
}

fn find_gaits<'a>(
    rig: &Rig,
    clips: &[ClipFacts],
    names: impl Iterator<Item = &'a String>,
) -> Result<Vec<ClipId>> {
    let find = |name: &String| {
        let clip = rig.find_clip(name)?;
        let cause = || format!("no travel was found in clip {name:?}");
        let cure = "list only clips that take steps, or give it a `travel_speed`";
        clips[clip.index()].velocity.map(|_| clip).ok_or_else(|| Error::invalid(cause(), cure))
    };
    names.map(find).collect()
}

impl Gaits {
    fn new(
        rig: &mut Rig,
        clips: &[ClipFacts],
        still: Option<ClipId>,
        gaits: &[ClipId],
        strafes: &[(ClipId, DVec2)],
        smoothing: f64,
    ) -> Result<Option<Self>> {
        let velocity = |clip: ClipId| clips[clip.index()].velocity.unwrap_or(DVec2::Y).as_vec2();
        let mut kept = distinct(gaits.iter().map(|&clip| (clip, velocity(clip))).collect());
        let still = still.filter(|&still| kept.iter().all(|gait| gait.0 != still));
        let is_plane = kept.iter().any(|gait| gait.1.normalize().dot(kept[0].1.normalize()) < 0.8);
        let (space, position) = if is_plane {
            let points = still.map(|clip| (clip, Vec2::ZERO)).into_iter().chain(kept.clone());
            (BlendSpace::plane(points), Position::Velocity)
        } else {
            let line = still.map(|clip| (clip, 0.0)).into_iter().chain(line_points(&kept));
            with_strafes(line.collect(), strafes)
        };
        kept.extend(strafes.iter().map(|&(clip, velocity)| (clip, velocity.as_vec2())));
        let heights = still.iter().chain(kept.iter().map(|gait| &gait.0));
        let Some(height) = heights.map(|clip| clips[clip.index()].height).reduce(f64::max) else {
            return Ok(None);
        };
        let space = space
            .smoothing(smoothing)
            .paced(|clip| Some(kept.iter().find(|gait| gait.0 == clip)?.1));
        Ok(Some(Self { space: rig.add_unnamed_blend_space(space)?, position, height }))
    }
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

/// Each strafe goes on the nearest of eight directions. The gaits for going ahead are reversed,
/// unless one for going back is about as fast.
fn with_strafes(line: Vec<(ClipId, f32)>, strafes: &[(ClipId, DVec2)]) -> (BlendSpace, Position) {
    if strafes.is_empty() {
        return (BlendSpace::line(line), Position::Speed);
    }
    let along = |way: Vec2, line: &[(ClipId, f32)]| -> Vec<_> {
        line.iter().map(|&(clip, speed)| (clip, way.normalize() * speed)).collect()
    };
    let mut points = along(Vec2::X, &line);
    for way in (0..9).map(|index| Vec2::new((index % 3 - 1) as f32, (index / 3 - 1) as f32)) {
        let own =
            strafes.iter().filter(|it| way != Vec2::X && nearest_ray(it.1.as_vec2().yx()) == way);
        let gaits = own.map(|&(clip, velocity)| (clip, Vec2::X * velocity.length() as f32));
        points.extend(along(way, &line_points(&distinct(gaits.collect()))));
    }
    let goes_aside = points.iter().any(|point| point.1.y != 0.0);
    let mut reversed = along(Vec2::NEG_X, &line);
    reversed.retain(|point| point.1.x < 0.0);
    let backs = strafes.iter().filter(|it| nearest_ray(it.1.as_vec2().yx()) == Vec2::NEG_X);
    if let Some(&(clip, velocity)) = backs.max_by(|a, b| a.1.length().total_cmp(&b.1.length())) {
        let limit = velocity.length() as f32 * ALONE[1];
        let is_slower = |clip| line.iter().any(|point| point.0 == clip && point.1 < 1.2 * limit);
        reversed.retain(|point| !is_slower(point.0));
        if !reversed.is_empty() {
            points.push((clip, Vec2::NEG_X * limit));
        }
    }
    let position = if goes_aside { Position::AheadAndAside } else { Position::Speed };
    (BlendSpace::star(points, reversed), position)
}

/// Slowest first, and only one of those that are alike.
fn distinct(mut gaits: Vec<(ClipId, Vec2)>) -> Vec<(ClipId, Vec2)> {
    gaits.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let mut kept: Vec<(ClipId, Vec2)> = Vec::new();
    for gait in gaits {
        let is_like = |other: &(ClipId, Vec2)| other.1.distance(gait.1) < 0.05 * gait.1.length();
        kept.extend(Some(gait).filter(|_| !kept.iter().any(is_like)));
    }
    kept
}
