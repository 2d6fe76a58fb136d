//! A kind of character, and all that is worked out for it at load.

mod borrow;
mod build;
mod crouch;
pub(super) mod file;
pub(super) mod foot_tracks;
pub(super) mod gaits;
pub(super) mod guess;
pub(super) mod identity;
pub(crate) mod kind;
mod looks;
pub(crate) mod measure;
mod moves;
mod rigging;
pub(super) mod roles;
pub(super) mod silhouette;
mod stances;

use std::sync::Arc;

use glam::DVec2;

use self::gaits::{Gaits, StanceGaits};
use self::guess::Guess;
use self::measure::{ClipFacts, Measurer};
use self::roles::{Role, RoleClips};
use super::animator::machine::graph::StateGraph;
use super::matching::capture::Capture;
use super::{Move, ParameterId, StateId};
use crate::animation::{ClipId, Flesh, Rig};
use crate::base::words;
use crate::body::{BodySettings, Moves, Name, Stance};
use crate::collision::CollisionFilter;
use crate::{Error, Result};

/// A kind of character: a rig, its locomotion clips, and the sizes measured from its poses.
///
/// It never changes, and clones share one copy.
#[derive(Clone, Debug)]
pub struct CharacterDef(pub(crate) Arc<Definition>);

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub rig: Arc<Rig>,
    pub flesh: Flesh,
    pub role_clips: RoleClips,
    gaits: StanceGaits,
    strafes: Vec<ClipId>,
    pub moves: Moves,
    built_in_moves: Vec<Move>,
    /// How many of its clips its rig came with. The rest are borrowed from the built-in ones.
    pub given_clips: usize,
    /// For motion matching. Its takes are the last of the rig's clips, from this one on.
    pub capture: Option<Arc<Capture>>,
    pub first_take: usize,
    /// For [`Stance::CUSTOM`].
    stance_names: Vec<String>,
    /// Some clip has a lift.
    pub has_lifts: bool,
    pub graph: StateGraph,
    /// Its legs bend to the ground.
    pub plants_feet: bool,
    pub looks: looks::Looks,
    /// The mean from hip to ankle, in metres.
    pub leg_length: f64,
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
    /// What the speeds and times of its legs are multiplied by, to look the same under the same gravity.
    pub pace: f64,
    /// Radians a second.
    pub turn_speed: f64,
    pub blend_time: f64,
    /// The height of its tallest clip, in metres.
    pub tallest: f64,
    pub identity: identity::Identity,
    pub notes: Vec<String>,
    guesses: Vec<Guess>,
}

impl Definition {
    /// A stance with no clips shows those of the crouch.
    #[inline]
    pub fn gaits(&self, stance: Stance) -> Option<Gaits> {
        let is_added = stance as usize >= Stance::Prone as usize;
        self.gaits[stance as usize].or(self.gaits[Stance::Crouch as usize].filter(|_| is_added))
    }

    /// That of the role of that name, or else the clip of that name.
    pub fn clip_named(&self, name: Name) -> Option<ClipId> {
        let is_named = |&clip: &ClipId| Name::new(self.rig[clip].name()) == name;
        self.role_clips.named(name.as_str()).or_else(|| self.rig.clip_ids().find(is_named))
    }

    /// The greatest height of a clip's pose between two of its times, in metres.
    pub fn height_between(&self, clip: ClipId, from: f64, to: f64) -> f64 {
        let facts = &self.clips[clip.index()];
        let measure = || Measurer::new(&self.rig, &self.flesh).clip_heights(clip, facts.feet);
        let heights = facts.heights.get_or_init(measure);
        let last = heights.len() - 1;
        let place =
            |time: f64| (time / self.rig[clip].duration().max(1e-9)).clamp(0.0, 1.0) * last as f64;
        let span = place(from.min(to)) as usize..=(place(from.max(to)).ceil() as usize).min(last);
        heights[span].iter().copied().fold(0.0, f64::max)
    }
}

impl CharacterDef {
    /// The same kind with modes and abilities of the game's own. They are asked before the
    /// built-in ones. One with the name of a built-in one takes its place, and plays its clips.
    ///
    /// # Errors
    /// If an earlier call has given it a move of one of those names.
    pub fn with_moves(self, moves: Moves) -> Result<Self> {
        let mut def = Arc::unwrap_or_clone(self.0);
        let earlier = def.identity.own_moves.concat();
        let replaced: Vec<Name> =
            moves.names().copied().filter(|name| !earlier.contains(name)).collect();
        def.identity.add_moves(&moves);
        let outdated = def.graph.lacking_modes(&def.moves);
        def.moves = moves.then(&def.moves.without(&replaced))?;
        def.notes.retain(|note| !outdated.contains(note));
        def.notes.extend(def.graph.lacking_modes(&def.moves));
        Ok(Self(Arc::new(def)))
    }

    /// Its modes and abilities.
    pub fn moves(&self) -> &Moves {
        &self.0.moves
    }

    /// Whether its settings give it a built-in move. A swimmer has the mode `mantle`, to leave the
    /// water by, without [`Move::Mantle`].
    pub fn has_move(&self, asked: Move) -> bool {
        self.0.built_in_moves.contains(&asked)
    }

    /// The stance of that name, whether built in or of its settings.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_stance(&self, name: &str) -> Result<Stance> {
        let all = || {
            Stance::BUILT_IN
                .into_iter()
                .chain(Stance::CUSTOM.iter().copied().take(self.0.stance_names.len()))
        };
        let meant = words::in_any_case(name, all().map(|stance| self.stance_name(stance)));
        let found = all().find(|&stance| Some(self.stance_name(stance)) == meant);
        let found = found.or_else(|| all().find(|stance| stance.name() == name));
        found.ok_or_else(|| {
            Error::unknown("stance", name, all().map(|stance| self.stance_name(stance)))
        })
    }

    /// What its settings call a stance.
    pub fn stance_name(&self, stance: Stance) -> &str {
        let own = stance.custom_index().and_then(|index| self.0.stance_names.get(index));
        own.map_or(stance.name(), String::as_str)
    }

    /// Its rig, with the clips that it borrows after its own, and the markers, layers and blend
    /// spaces of its settings.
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
        self.0.role_clips.clip(role)
    }

    /// Whether a clip is one of the built-in ones, which it took by a guess or for a move.
    pub fn is_built_in(&self, clip: ClipId) -> bool {
        (self.0.given_clips..self.0.first_take).contains(&clip.index())
    }

    /// The sideways and backward gaits that were found, and are used for their own directions.
    pub fn strafes(&self) -> &[ClipId] {
        &self.0.strafes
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
        self.0.graph.find_parameter(name)
    }

    /// The state of that name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_state(&self, name: &str) -> Result<StateId> {
        self.0.graph.find_state(name)
    }

    /// A state's name, if it is one of its own.
    pub fn state_name(&self, state: StateId) -> Option<&str> {
        self.0.graph.state_name(state)
    }

    /// What was skipped or is missing, and what stands in, as sentences for a person.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The settings that were [guessed](crate::character::CharacterSettings::guess).
    pub fn guesses(&self) -> &[Guess] {
        &self.0.guesses
    }
}
