//! Builds a definition from a rig and its settings.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, Vec3Swizzles};

use super::looks::Looks;
use super::measure::{ClipFacts, Measurer};
use super::roles::{Role, RoleClips};
use super::silhouette::Silhouette;
use super::stances::{self, rounded_up};
use super::{Definition, crouch, gaits, guess, identity, moves, rigging};
use crate::animation::{ClipId, Flesh, FleshOptions, JointId, Rig, RootMotion};
use crate::base::check::{self, MAX_SPEED};
use crate::body::{Stance, scale_for};
use crate::character::animator::machine::graph::StateGraph;
use crate::character::{CharacterDef, CharacterSettings, ClipSettings, FeetPolicy, Guess};
use crate::{Error, Result};

/// Metres: a foot this near its lowest is planted, on a 1.8 m person.
const PLANT_TOLERANCE: f64 = 0.03;
/// The share of a person's height from hip to ankle.
const LEG_SHARE: f64 = 0.467;

impl CharacterDef {
    /// The built-in [mannequin](crate::mannequin).
    pub fn mannequin() -> Self {
        static DEF: OnceLock<CharacterDef> = OnceLock::new();
        let measure = || Self::new(crate::mannequin()).expect("the tests measure the mannequin");
        DEF.get_or_init(measure).clone()
    }

    /// Finds a rig's locomotion clips from their names, and its sizes from their poses. It
    /// [guesses](CharacterSettings::guess) what else the rig needs.
    ///
    /// # Errors
    /// If the rig has no height to measure.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Result<Self> {
        Self::with_settings(rig, &CharacterSettings::default())
    }

    /// [`new`](Self::new), with overrides.
    ///
    /// # Errors
    /// If a setting is out of range, or names a clip or joint that the rig lacks.
    pub fn with_settings(rig: impl Into<Arc<Rig>>, settings: &CharacterSettings) -> Result<Self> {
        let mut rig = Arc::unwrap_or_clone(rig.into());
        rig.drop_takes();
        let rig = settings.orient(rig)?;
        let given_clips = rig.clips().len();
        if settings.guess == Some(false) {
            return Self::build(rig, given_clips, settings, Vec::new());
        }
        let mut settings = settings.clone();
        let (rig, guesses) = settings.make_guesses(rig)?;
        Self::build(rig, given_clips, &settings, guesses)
    }

    fn build(
        mut rig: Rig,
        given_clips: usize,
        settings: &CharacterSettings,
        guesses: Vec<Guess>,
    ) -> Result<Self> {
        let own_clips = rig.clips().len();
        let move_clips = moves::find_clips(&mut rig, settings)?;
        rigging::apply(&mut rig, settings)?;
        let flesh = Flesh::with_options(&rig, &flesh_options(&rig, settings)?);
        let mut role_clips = RoleClips::new(&rig, own_clips, &settings.roles)?;
        for (role, clip) in move_clips {
            role_clips.set(role, clip);
        }
        moves::take_out_rises(&mut rig, own_clips, &role_clips, settings)?;
        let made = crouch::fit(&mut rig, &flesh, &mut role_clips, settings);
        let measurer = Measurer::new(&rig, &flesh);
        let mut clips = clip_facts(&rig, &role_clips, &measurer, settings)?;
        let plants_feet = settings.foot_ik.unwrap_or(true) && guess::can_plant_feet(&rig);
        for &(clip, source) in &made {
            // Its feet are where its source has them, whatever else is as low.
            if plants_feet {
                let shift = clips[source.index()].height
                    - measurer.clip_height(&rig[source], FeetPolicy::Free);
                clips[clip.index()].height =
                    measurer.clip_height(&rig[clip], FeetPolicy::Free) + shift;
            }
        }

        let measured = |roles: [Role; 2]| {
            let performers = roles.into_iter().filter_map(|role| role_clips.performer(role));
            performers.map(|(_, clip)| clips[clip.index()].height).reduce(f64::max).map(rounded_up)
        };
        let height_in =
            |roles| measured(roles).unwrap_or_else(|| rounded_up(measurer.rest_height()));
        let stand = height_in([Role::Idle, Role::Walk]);
        if settings.height.is_none() && !(0.01..=1000.0).contains(&stand) {
            let cure = "use a model that stands on y = 0, and set `scale` if it is not in metres";
            return Err(Error::invalid(format!("the model measures {stand} m tall"), cure));
        }
        let crouch =
            Some(height_in([Role::CrouchIdle, Role::CrouchWalk])).filter(|&height| height >= 0.01);
        let hang = height_in([Role::Hang, Role::HangMove]).min(2.0 * stand);
        let [prone, slide] = [[Role::ProneIdle, Role::Crawl], [Role::Slide; 2]]
            .map(|roles| measured(roles).filter(|height| (0.01..=1000.0).contains(height)));
        // An upright body's limbs fold in, but a spider's legs are its width.
        let idle = role_clips.performer(Role::Idle).map(|(_, clip)| clip);
        let footprint = if rig.is_humanoid() { 0.0 } else { rounded_up(measurer.footprint(idle)) };
        let mut body = settings.body(stand, crouch.unwrap_or(f64::INFINITY), hang, footprint);
        body.check()?;
        stances::add_cores(&mut body, &rig, &clips, prone, settings)?;
        body.check()?;
        let moves = moves::build(&rig, &body, slide, settings)?;
        moves::float_swimmers(&role_clips, &measurer, &body, settings, &mut clips);

        let scale = scale_for(body.stand.height);
        measure_gaits(&rig, own_clips, &role_clips, &measurer, scale, &mut clips);
        for (clip, source) in made {
            clips[clip.index()].velocity = clips[source.index()].velocity;
        }
        let loops =
            [Role::Idle, Role::Walk, Role::Run, Role::Sprint, Role::CrouchIdle, Role::CrouchWalk];
        for clip in loops.into_iter().filter_map(|role| role_clips.clip(role)) {
            clips[clip.index()].silhouette = Silhouette::new(&rig, &flesh, clip, scale as f32);
        }
        let hang_top =
            role_clips.performer(Role::Hang).map(|(_, clip)| measurer.top_at_start(&rig[clip]));
        let (gaits, strafes) = gaits::build(&mut rig, &role_clips, &clips, settings)?;
        let gaps = [
            role_clips.long_takes(&rig, own_clips),
            role_clips.gaps(&rig),
            moves::gaps(&role_clips, settings),
        ]
        .concat();
        let blend_time = check::seconds("blend_time", settings.blend_time.unwrap_or(0.2))?;
        let turn_speed = settings.turn_speed.unwrap_or(720.0);
        let graph = StateGraph::new(&rig, settings, blend_time)?;
        let hints = guess::hints(&rig, &body, settings);
        let notes = [rig.warnings(), &hints, &gaps, &graph.lacking_modes(&moves)].concat();
        let leg_length = leg_length(&rig).unwrap_or(stand / 2.0);
        Ok(Self(Arc::new(Definition {
            turn_speed: check::in_range("turn_speed", turn_speed, 0.0..=f64::INFINITY)?
                .to_radians(),
            blend_time,
            tallest: clips.iter().map(|clip| clip.height).fold(0.0, f64::max),
            filter: settings.filter(),
            hang_offset: hang_top.map_or(0.0, |top| body.core(Stance::Hang).height - top),
            identity: identity::Identity::new(settings),
            graph,
            built_in_moves: settings.all_moves().collect(),
            moves,
            given_clips,
            capture: None,
            first_take: clips.len(),
            stance_names: settings
                .stances
                .iter()
                .flatten()
                .map(|stance| stance.0.clone())
                .collect(),
            has_lifts: clips.iter().any(|clip| clip.lift != 0.0),
            walks_on_the_spot: settings.walk_on_the_spot.unwrap_or(false),
            caps_limb_push: clips.iter().any(|clip| clip.max_limb_push.is_some()),
            plants_feet,
            looks: Looks::new(settings)?,
            leg_length,
            pace: scale_for(leg_length / LEG_SHARE).sqrt(),
            gaits,
            strafes,
            guesses,
            rig: Arc::new(rig),
            flesh,
            role_clips,
            clips,
            body,
            scale,
            notes,
        })))
    }
}

fn leg_length(rig: &Rig) -> Option<f64> {
    let (rest, mut sum) = (rig.skeleton().rest_matrices(), 0.0);
    for leg in rig.legs() {
        let [hip, knee, ankle] =
            leg.joints().map(|joint| rest[joint.index()].w_axis.truncate().as_dvec3());
        sum += hip.distance(knee) + knee.distance(ankle);
    }
    Some(sum / rig.legs().count() as f64).filter(|length| length.is_normal())
}

fn flesh_options(rig: &Rig, settings: &CharacterSettings) -> Result<FleshOptions> {
    let joints = |key: &str, names: &Option<Vec<String>>| -> Result<Vec<JointId>> {
        let find =
            |name: &String| rig.skeleton().find_joint(name).map_err(|error| error.for_key(key));
        names.iter().flatten().map(find).collect()
    };
    let padding = settings.padding.map(|padding| check::in_range("padding", padding, 0.0..=100.0));
    Ok(FleshOptions {
        include: joints("include_joints", &settings.include_joints)?,
        exclude: joints("exclude_joints", &settings.exclude_joints)?,
        padding: padding.transpose()?.map(|padding| padding as f32),
    })
}

fn clip_facts(
    rig: &Rig,
    role_clips: &RoleClips,
    measurer: &Measurer,
    settings: &CharacterSettings,
) -> Result<Vec<ClipFacts>> {
    let mut by_id = BTreeMap::new();
    for (name, clip) in &settings.clips {
        by_id.insert(rig.find_clip(name)?, clip.clone());
        let speed = clip.travel_speed.unwrap_or(1.0);
        check::in_range("travel_speed", speed, 1e-3..=MAX_SPEED)
            .and(check::in_range("max_limb_push", clip.max_limb_push.unwrap_or(0.0), 0.0..=1000.0))
            .and(check::in_range("turn_speed", clip.turn_speed.unwrap_or(0.0), 0.0..=1e9))
            .map_err(|error| error.for_key(name).for_key("clips"))?;
    }
    let facts = |id: ClipId| {
        let clip = &rig[id];
        let ClipSettings {
            feet,
            locks_movement,
            travel_speed,
            root_motion,
            limb_push,
            max_limb_push,
            lowers_core,
            faces_input,
            turn_speed,
            ..
        } = by_id.get(&id).cloned().unwrap_or_default();
        let is_run = role_clips.clip(Role::Run) == Some(id);
        let feet = feet.unwrap_or(if is_run {
            FeetPolicy::Lift
        } else {
            FeetPolicy::for_name(clip.name())
        });
        let steps = rig.gait(id).map(|gait| gait.velocity());
        let roaming = rig.roaming_speed(id).map(|speed| DVec2::Y * speed);
        let overall = rig.travel(id).map(|travel| travel.translation / clip.duration());
        let measured = steps.or(roaming).or(overall);
        let measured = measured.filter(|velocity| velocity.length().is_normal());
        let given = travel_speed.map(|speed| measured.map_or(DVec2::Y, DVec2::normalize) * speed);
        let height = if rig.root_motion(id) == RootMotion::Use3d {
            measurer.clip_heights(id, feet).into_iter().fold(0.0, f64::max)
        } else {
            measurer.clip_height(clip, feet)
        };
        ClipFacts {
            feet,
            locks_movement,
            root_motion,
            max_limb_push: if limb_push == Some(false) { Some(0.0) } else { max_limb_push },
            height,
            heights: OnceLock::new(),
            lift: 0.0,
            lowers_core: lowers_core.unwrap_or(false),
            faces_input: faces_input.unwrap_or(false),
            turn_speed: turn_speed.unwrap_or(0.0).to_radians(),
            velocity: given.or(measured),
            takes_steps: steps.is_some() && role_clips.clip(Role::Fall) != Some(id),
            silhouette: None,
        }
    };
    Ok(rig.clip_ids().map(facts).collect())
}

fn measure_gaits(
    rig: &Rig,
    own_clips: usize,
    role_clips: &RoleClips,
    measurer: &Measurer,
    scale: f64,
    clips: &mut [ClipFacts],
) {
    for gait in [Role::Walk, Role::Run, Role::Sprint, Role::CrouchWalk, Role::HangMove, Role::Crawl]
    {
        let (Some(clip), Some(usual)) = (role_clips.clip(gait), gait.usual_speed()) else {
            continue;
        };
        // The borrowed crawl goes on elbows and knees, so its feet do not tell its speed.
        if clip.index() >= own_clips {
            clips[clip.index()].velocity = Some(DVec2::Y * usual * scale);
        }
        // Legs that swing like a pendulum measure as a crawl in any direction.
        let front = rig.anatomy().front.unwrap_or_default().direction().xz().as_dvec2();
        let velocity = &mut clips[clip.index()].velocity;
        if velocity.is_some_and(|it| it.dot(front) < 0.0 && it.length() < 0.2 * usual * scale) {
            *velocity = Some(front * usual * scale);
        }
        if velocity.is_some() {
            continue;
        }
        // It has no feet that are known as such, so its lowest bones stand in for them.
        let tolerance = (PLANT_TOLERANCE * scale) as f32;
        let measured = measurer.travel_speed(&rig[clip], gait == Role::HangMove, tolerance);
        // Feet that hardly slide belong to a clip that is not in place, or has no real steps.
        let speed = measured.filter(|&speed| speed > 0.2 * usual * scale).unwrap_or(usual * scale);
        clips[clip.index()].velocity = Some(DVec2::Y * speed);
    }
}
