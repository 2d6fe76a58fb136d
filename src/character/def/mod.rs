//! A kind of character, and all that is worked out for it at load.

mod borrow;
mod build;
pub(super) mod clip_facts;
pub(super) mod file;
pub(super) mod gaits;
mod hints;
pub(super) mod identity;
mod measure;
pub(super) mod resolver;
mod rigging;
pub(super) mod roles;
pub(super) mod silhouette;

use std::sync::Arc;

use glam::DVec2;

use self::clip_facts::ClipFacts;
use self::gaits::Gaits;
use self::roles::{Role, RoleClips};
use super::animator::machine::chart::Chart;
use super::{ParameterId, StateId};
use crate::Result;
use crate::animation::{ClipId, Flesh, Rig};
use crate::body::BodySettings;
use crate::collision::CollisionFilter;
use crate::snapshot::v2;

/// A kind of character: a rig, its locomotion clips, and the sizes measured from its poses.
///
/// It never changes, and clones share one copy.
#[derive(Clone, Debug)]
pub struct CharacterDef(pub(crate) Arc<Definition>);

#[derive(Debug)]
pub(crate) struct Definition {
    pub rig: Arc<Rig>,
    pub bone_bounds: Flesh,
    pub role_clips: RoleClips,
    /// For each stance.
    pub gaits: [Option<Gaits>; 3],
    pub chart: Chart,
    /// Its legs bend to the ground.
    pub plants_feet: bool,
    /// Its gait follows the wished speed, whatever walls leave of that.
    pub walks_on_the_spot: bool,
    /// Some clip has a cap on limb push.
    pub caps_limb_push: bool,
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
    pub identity: v2::Kind,
    notes: Vec<String>,
}

impl CharacterDef {
    /// Its rig, with the markers, layers and blend spaces of its settings.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.0.rig
    }

    /// The joints that make up its body.
    pub fn flesh(&self) -> &Flesh {
        &self.0.bone_bounds
    }

    /// The settings that its bodies start with.
    pub fn body_settings(&self) -> &BodySettings {
        &self.0.body
    }

    /// The clip that plays a role, if it has one of its own.
    pub fn clip_for(&self, role: Role) -> Option<ClipId> {
        self.0.role_clips.clip(role)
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
