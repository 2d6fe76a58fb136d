//! A kind of character: a rig, with all that is measured from it or set for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::gaits::{self, Gaits};
use super::identity::Identity;
use super::machine::Chart;
use super::measure::Ruler;
use super::roles::Cast;
use super::silhouette::Silhouette;
use super::{
    CharacterSettings, ClipSettings, FeetPolicy, ParameterId, Role, StateId, hints, rigging,
};
use crate::animation::{ClipId, Flesh, FleshOptions, JointId, Rig, RootMotion};
use crate::body::{BodySettings, Stance, scale_for};
use crate::check::{self, MAX_SPEED};
use crate::collision::CollisionFilter;
use crate::{Error, Result};

/// Metres: a foot this near its lowest is planted, on a 1.8 m person.
const PLANT_TOLERANCE: f64 = 0.03;

/// A kind of character: a rig, its locomotion clips, and the sizes measured from its poses.
///
/// It never changes, and clones share one copy.
#[derive(Clone, Debug)]
pub struct CharacterDef(pub(super) Arc<Definition>);

#[derive(Debug)]
pub(super) struct Definition {
    pub rig: Arc<Rig>,
    pub flesh: Flesh,
    pub cast: Cast,
    /// For each stance.
    pub gaits: [Option<Gaits>; 3],
    pub chart: Chart,
    /// Its legs bend to the ground.
    pub plants_feet: bool,
    /// By [`ClipId::index`].
    pub clips: Vec<ClipFacts>,
    pub body: BodySettings,
    pub filter: CollisionFilter,
    /// Metres from the body's position up to the model's origin, as its hanging clip starts.
    pub hang_offset: f64,
    /// Its size, where a 1.8 m person's is 1.
    pub scale: f64,
    /// Radians a second.
    pub turn_speed: f64,
    pub blend_time: f64,
    /// The height of its tallest clip, in metres.
    pub tallest: f64,
    pub identity: Identity,
    notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct ClipFacts {
    pub feet: FeetPolicy,
    pub locks_movement: Option<bool>,
    pub root_motion: Option<RootMotion>,
    /// Metres from the floor to the top of the skin, at most.
    pub height: f64,
    /// For a gait, X and Z in m/s at normal playback speed.
    pub velocity: Option<DVec2>,
    /// For the loops of locomotion.
    pub silhouette: Option<Silhouette>,
}

impl CharacterDef {
    /// The built-in [mannequin](crate::mannequin).
    pub fn mannequin() -> Self {
        Self::new(crate::mannequin()).expect("the tests measure the built-in mannequin")
    }

    /// Finds a rig's locomotion clips from their names, and its sizes from their poses.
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
        let mut rig = settings.orient(Arc::unwrap_or_clone(rig.into()))?;
        rigging::apply(&mut rig, settings)?;
        let flesh = Flesh::with_options(&rig, &flesh_options(&rig, settings)?);
        let cast = Cast::new(&rig, &settings.roles)?;
        let ruler = Ruler::new(&rig, &flesh);
        let mut clips = clip_facts(&rig, &cast, &ruler, settings)?;

        let height_in = |roles: [Role; 2]| {
            let performers = roles.into_iter().filter_map(|role| cast.performer(role));
            let heights = performers.map(|(_, clip)| clips[clip.index()].height);
            // Whole millimetres, so that a stated size is one that a person can type.
            (heights.reduce(f64::max).unwrap_or_else(|| ruler.rest_height()) * 1e3).ceil() / 1e3
        };
        let stand = height_in([Role::Idle, Role::Walk]);
        if settings.height.is_none() && !(0.01..=1000.0).contains(&stand) {
            let cure = "use a model that stands on y = 0, and set `scale` if it is not in metres";
            return Err(Error::invalid(format!("the model measures {stand} m tall"), cure));
        }
        let crouch =
            Some(height_in([Role::CrouchIdle, Role::CrouchWalk])).filter(|&height| height >= 0.01);
        let hang = height_in([Role::Hang, Role::HangMove]).min(2.0 * stand);
        let body = settings.body(stand, crouch.unwrap_or(f64::INFINITY), hang);
        body.check()?;

        let scale = scale_for(body.stand.height);
        measure_gaits(&rig, &cast, &ruler, scale, &mut clips);
        let loops =
            [Role::Idle, Role::Walk, Role::Run, Role::Sprint, Role::CrouchIdle, Role::CrouchWalk];
        for clip in loops.into_iter().filter_map(|role| cast.clip(role)) {
            clips[clip.index()].silhouette = Silhouette::new(&rig, &flesh, clip, scale as f32);
        }
        let hang_top = cast.performer(Role::Hang).map(|(_, clip)| ruler.top_at_start(&rig[clip]));
        let gaits = gaits::build(&mut rig, &cast, &clips, settings)?;
        let notes =
            [rig.warnings(), &hints::about(&rig, &body, settings), &cast.gaps(&rig)].concat();
        let blend_time = check::seconds("blend_time", settings.blend_time.unwrap_or(0.2))?;
        let turn_speed = settings.turn_speed.unwrap_or(720.0);
        let chart = Chart::new(&rig, settings, blend_time)?;
        Ok(Self(Arc::new(Definition {
            turn_speed: check::in_range("turn_speed", turn_speed, 0.0..=f64::INFINITY)?
                .to_radians(),
            blend_time,
            tallest: clips.iter().map(|clip| clip.height).fold(0.0, f64::max),
            filter: settings.filter(),
            hang_offset: hang_top.map_or(0.0, |top| body.core(Stance::Hang).height - top),
            identity: Identity::new(&rig, &chart, settings),
            chart,
            plants_feet: settings.foot_ik.unwrap_or(true)
                && rig.legs().count() == rig.anatomy().feet.len().max(2),
            gaits,
            rig: Arc::new(rig),
            flesh,
            cast,
            clips,
            body,
            scale,
            notes,
        })))
    }

    /// Its rig, with the markers, layers and blend spaces of its settings.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.0.rig
    }

    /// The joints that make up its body.
    pub fn flesh(&self) -> &Flesh {
        &self.0.flesh
    }

    /// The settings that its bodies start with.
    pub fn body_settings(&self) -> &BodySettings {
        &self.0.body
    }

    /// The clip that plays a role, if it has one of its own.
    pub fn clip_for(&self, role: Role) -> Option<ClipId> {
        self.0.cast.clip(role)
    }

    /// The speed at which a gait's feet do not skate, in m/s. `None` if it has no such gait.
    pub fn travel_speed(&self, gait: Role) -> Option<f64> {
        gait.usual_speed()?;
        self.0.clips[self.clip_for(gait)?.index()].velocity.map(DVec2::length)
    }

    /// The greatest height of a clip's skin above the floor, in metres.
    pub fn clip_height(&self, clip: ClipId) -> Option<f64> {
        self.0.clips.get(clip.index()).map(|facts| facts.height)
    }

    /// The parameter of that name in its state machine.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_parameter(&self, name: &str) -> Result<ParameterId> {
        self.0.chart.find_parameter(name)
    }

    /// The state of that name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_state(&self, name: &str) -> Result<StateId> {
        self.0.chart.find_state(name)
    }

    /// A state's name, if it is one of its own.
    pub fn state_name(&self, state: StateId) -> Option<&str> {
        self.0.chart.state_name(state)
    }

    /// What was skipped or is missing, and what stands in, as sentences for a person.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }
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
    cast: &Cast,
    ruler: &Ruler,
    settings: &CharacterSettings,
) -> Result<Vec<ClipFacts>> {
    let mut by_id = BTreeMap::new();
    for (name, clip) in &settings.clips {
        by_id.insert(rig.find_clip(name)?, clip.clone());
        let speed = clip.travel_speed.unwrap_or(1.0);
        check::in_range("travel_speed", speed, 1e-3..=MAX_SPEED)
            .map_err(|error| error.for_key(name).for_key("clips"))?;
    }
    let facts = |id: ClipId| {
        let clip = &rig[id];
        let ClipSettings { feet, locks_movement, travel_speed, root_motion, .. } =
            by_id.get(&id).cloned().unwrap_or_default();
        let is_run = cast.clip(Role::Run) == Some(id);
        let feet = feet.unwrap_or(if is_run {
            FeetPolicy::Lift
        } else {
            FeetPolicy::for_name(clip.name())
        });
        let steps = rig.gait(id).map(|gait| gait.velocity());
        let measured = steps.or(rig.travel(id).map(|travel| travel.translation / clip.duration()));
        let measured = measured.filter(|velocity| velocity.length().is_normal());
        let given = travel_speed.map(|speed| measured.map_or(DVec2::Y, DVec2::normalize) * speed);
        ClipFacts {
            feet,
            locks_movement,
            root_motion,
            height: ruler.clip_height(clip, feet),
            velocity: given.or(measured),
            silhouette: None,
        }
    };
    Ok(rig.clip_ids().map(facts).collect())
}

fn measure_gaits(rig: &Rig, cast: &Cast, ruler: &Ruler, scale: f64, clips: &mut [ClipFacts]) {
    for gait in [Role::Walk, Role::Run, Role::Sprint, Role::CrouchWalk, Role::HangMove] {
        let (Some(clip), Some(usual)) = (cast.clip(gait), gait.usual_speed()) else { continue };
        if clips[clip.index()].velocity.is_some() {
            continue;
        }
        // It has no feet that are known as such, so its lowest bones stand in for them.
        let tolerance = (PLANT_TOLERANCE * scale) as f32;
        let measured = ruler.travel_speed(&rig[clip], gait == Role::HangMove, tolerance);
        // Feet that hardly slide belong to a clip that is not in place, or has no real steps.
        let speed = measured.filter(|&speed| speed > 0.2 * usual * scale).unwrap_or(usual * scale);
        clips[clip.index()].velocity = Some(DVec2::Y * speed);
    }
}
