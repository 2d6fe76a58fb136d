//! The overrides that a character file holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::parts::{
    BlendSpaceSettings, LayerSettings, OneOrMore, ParameterSettings, StateSettings,
    TransitionSettings,
};
use crate::Result;
use crate::animation::{Forward, HumanBone, Rig, RootMotion};
use crate::body::BodySettings;
use crate::character::{FeetPolicy, Move, Role, StanceSettings};
use crate::collision::{CollisionFilter, Layers};

/// A footprint this many times as wide as a person of its height gives the core its width.
const BROAD: f64 = 2.5;

/// Declares the settings once, for the struct, its list of keys and its merge.
macro_rules! character_settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// Overrides of what is found from a rig. This is a character file, less the files that it
        /// names, so angles are in degrees. What is `None` is measured, or scaled from the height.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct CharacterSettings {
            $($(#[$doc])* pub $name: Option<$type>,)*
            /// The name of the clip for a role; an empty name leaves the role unfilled.
            pub roles: BTreeMap<Role, String>,
            /// Settings for single clips, by name.
            pub clips: BTreeMap<String, ClipSettings>,
            /// Its file says what to borrow, so that is not guessed.
            #[serde(skip)]
            pub(crate) names_its_lenders: bool,
        }

        impl CharacterSettings {
            pub(crate) const KEYS: &[&str] = &[$(stringify!($name),)* "roles", "clips"];

            fn take_values_from(&mut self, other: &Self) {
                $(self.$name = other.$name.clone().or(self.$name.take());)*
            }
        }
    };
}

character_settings! {
    /// Metres in one of the model's units, such as 0.01 for centimetres. Default: guessed, or 1.
    scale: f64,
    /// The way that the model faces in its file. Default: what its format says, or guessed, or +Z.
    forward: Forward,
    /// The height at which it stands in its file, in the model's units. Default: guessed, or 0.
    floor: f64,
    /// Joints by name, as the bones of a humanoid. Default: found from its shape.
    bones: BTreeMap<HumanBone, String>,
    /// Whether to guess what is not set: its `scale`, `forward` and `floor`, and the
    /// mannequin's clips for the roles that it lacks. See [`CharacterDef::guesses`](crate::CharacterDef::guesses).
    /// Default: yes.
    guess: bool,
    /// Of the standing core, in metres.
    height: f64,
    /// Of the crouching core, in metres.
    crouch_height: f64,
    /// Of the core in every stance, in metres.
    width: f64,
    /// Of the crouching core alone, in metres.
    crouch_width: f64,
    /// See [`BodySettings::hang_height`].
    hang_height: f64,
    /// See [`BodySettings::grab_reach`].
    grab_reach: f64,
    /// See [`BodySettings::step_height`].
    step_height: f64,
    /// See [`BodySettings::corner_slip`](field@BodySettings::corner_slip).
    corner_slip: f64,
    /// The steepest slope that it stands on, in degrees.
    max_slope: f64,
    /// See [`BodySettings::slopes_slow`].
    slopes_slow: bool,
    /// See [`BodySettings::slopes_slide`].
    slopes_slide: bool,
    /// See [`BodySettings::gravity`].
    gravity: f64,
    /// See [`BodySettings::jump_speed`].
    jump_speed: f64,
    /// See [`BodySettings::jump_release`].
    jump_release: f64,
    /// See [`BodySettings::coyote_time`].
    coyote_time: f64,
    /// See [`BodySettings::jump_buffer`].
    jump_buffer: f64,
    /// Toward the wished velocity, on the ground and in the air, in m/s².
    acceleration: f64,
    /// The same in the air alone.
    air_acceleration: f64,
    /// See [`BodySettings::limb_push`].
    limb_push: bool,
    /// See [`BodySettings::limb_push_in_air`].
    limb_push_in_air: bool,
    /// See [`BodySettings::max_limb_push`].
    max_limb_push: f64,
    /// Whether its gait keeps to the wished speed when a wall stops it. Default: no, it slows to an idle.
    walk_on_the_spot: bool,
    /// See [`BodySettings::ease_speed`].
    ease_speed: f64,
    /// See [`CollisionFilter::layers`].
    collision_layers: Layers,
    /// See [`CollisionFilter::mask`].
    collision_mask: Layers,
    /// Degrees a second at which it turns toward its travel; 0 leaves facing to the game.
    /// Default: 720.
    turn_speed: f64,
    /// Seconds of blend between the clips of locomotion. Default: 0.2.
    blend_time: f64,
    /// Seconds in which locomotion mostly follows a change of wished velocity. Default: 0.15.
    smoothing: f64,
    /// More upright gaits, such as a strafe or a backward walk. Each is used near its own velocity.
    /// Default: the strafes that are found.
    gaits: Vec<String>,
    /// The same for the crouch.
    crouch_gaits: Vec<String>,
    /// Whether its legs bend to plant its feet on uneven ground. Default: yes, if it has legs.
    foot_ik: bool,
    /// Whether a foot that is down stays put, and steps when it must. Default: yes.
    foot_planting: bool,
    /// How far the stride stretches or shortens before the pace changes, from 0 to 1.5. Default: 1.
    stride_stretch: f64,
    /// How far the drawn body lags a turn, from 0 to 1.5. Default: 1.
    turn_lag: f64,
    /// How far it leans into turns, starts, stops and slopes, from 0 to 1.5. Default: 1.
    lean: f64,
    /// How far the legs give in a landing, from 0 to 1.5. Default: 1.
    landing_dip: f64,
    /// How far the drawn body lags a sudden start, and overshoots a stop, from 0 to 1.5. Default: 1.
    inertia: f64,
    /// Layers, each over those before. A rig with a spine has `upper_body` under them all.
    layers: Vec<LayerSettings>,
    /// Blend spaces, by name.
    blend_spaces: BTreeMap<String, BlendSpaceSettings>,
    /// The parameters of its state machine.
    parameters: BTreeMap<String, ParameterSettings>,
    /// Its states, beside the built-in `locomotion`.
    states: BTreeMap<String, StateSettings>,
    /// The ways between them.
    transitions: Vec<TransitionSettings>,
    /// The state that it starts in. Default: `locomotion`.
    start: String,
    /// Metres of hitbox around a joint that moves no skin.
    padding: f64,
    /// Joints that count toward the pose box and the feet, though they move no skin.
    include_joints: Vec<String>,
    /// Joints that do not count, such as those of a cape.
    exclude_joints: Vec<String>,
    /// The built-in moves that it has, beside ladders and swimming, which need no listing.
    moves: Vec<Move>,
    /// Those that it has not, listed or otherwise: `Swim`, for one that walks on the bottom.
    without_moves: Vec<Move>,
    /// How often it can jump in the air between landings. Default: 0.
    air_jumps: u32,
    /// Up to four stances of the game's own, by name. They are [`Stance::CUSTOM`](crate::Stance::CUSTOM),
    /// in the order of their names.
    stances: BTreeMap<String, StanceSettings>,
    /// See [`BodySettings::impulse_time`].
    impulse_time: f64,
    /// Of the prone core, in metres.
    prone_height: f64,
    /// See [`Ladder::speed`](crate::moves::Ladder::speed).
    climb_speed: f64,
    /// See [`Ladder::holds_rungs`](crate::moves::Ladder::holds_rungs).
    ladder_ik: bool,
    /// See [`Ladder::hand_height`](crate::moves::Ladder::hand_height). Default: measured.
    ladder_reach: f64,
    /// See [`Mantle::min_height`](crate::moves::Mantle::min_height).
    mantle_min_height: f64,
    /// See [`Mantle::max_height`](crate::moves::Mantle::max_height).
    mantle_height: f64,
    /// See [`Mantle::vault_height`](crate::moves::Mantle::vault_height).
    vault_height: f64,
    /// See [`LedgeHang::speed`](crate::moves::LedgeHang::speed).
    shimmy_speed: f64,
    /// See [`Swim::speed`](crate::moves::Swim::speed).
    swim_speed: f64,
    /// See [`Swim::float_speed`](crate::moves::Swim::float_speed).
    float_speed: f64,
    /// Of a slide's core, in metres.
    slide_height: f64,
    /// See [`Slide::min_speed`](crate::moves::Slide::min_speed).
    slide_speed: f64,
    /// See [`Slide::boost`](crate::moves::Slide::boost).
    slide_boost: f64,
    /// See [`Slide::friction`](crate::moves::Slide::friction).
    slide_friction: f64,
    /// See [`Dash::speed`](crate::moves::Dash::speed).
    dash_speed: f64,
    /// See [`Dash::time`](crate::moves::Dash::time).
    dash_time: f64,
    /// See [`Dash::cooldown`](crate::moves::Dash::cooldown).
    dash_cooldown: f64,
    /// See [`WallSlide::speed`](crate::moves::WallSlide::speed).
    wall_slide_speed: f64,
    /// See [`WallJump::speed`](crate::moves::WallJump::speed).
    wall_jump_speed: f64,
}

/// Overrides for one clip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ClipSettings {
    /// How its feet meet the floor.
    pub feet: Option<FeetPolicy>,
    /// Whether the character stays put while it plays as an action.
    /// Default: only if it has root motion.
    pub locks_movement: Option<bool>,
    /// The speed that it travels at as a gait, in m/s. Default: measured from its feet.
    pub travel_speed: Option<f64>,
    /// What becomes of its travel. Default: used in a one-shot action, and otherwise stripped.
    pub root_motion: Option<RootMotion>,
    /// Whether its limbs keep the body off walls. Default: yes.
    pub limb_push: Option<bool>,
    /// [`BodySettings::max_limb_push`], while it shows.
    pub max_limb_push: Option<f64>,
    /// Names, each with its times in seconds.
    #[serde(deserialize_with = "OneOrMore::read_each")]
    pub markers: BTreeMap<String, Vec<f64>>,
    /// Names, each with the seconds at which its [windows](Rig::add_window) open and close.
    #[serde(deserialize_with = "OneOrMore::read_each")]
    pub windows: BTreeMap<String, Vec<[f64; 2]>>,
    /// See [`Action::lowers_core`](crate::character::Action::lowers_core).
    pub lowers_core: Option<bool>,
    /// See [`Action::faces_input`](crate::character::Action::faces_input).
    pub faces_input: Option<bool>,
    /// Degrees a second: see [`Action::turn_speed`](crate::character::Action::turn_speed).
    pub turn_speed: Option<f64>,
}

impl CharacterSettings {
    /// These settings, with all that `other` sets in their place.
    pub(crate) fn overridden_by(mut self, other: &Self) -> Self {
        // A general setting covers the special one that it overrides.
        self.crouch_width.take_if(|_| other.width.is_some());
        self.air_acceleration.take_if(|_| other.acceleration.is_some());
        self.take_values_from(other);
        self.roles.extend(other.roles.clone());
        self.clips.extend(other.clips.clone());
        self
    }

    /// Gives the rig its `bones`. With no `scale`, `forward` or `floor`, one that has been
    /// placed lies as it did.
    pub(crate) fn orient(&self, rig: Rig) -> Result<Rig> {
        let find = |(&bone, name): (&HumanBone, &String)| {
            Ok((bone, rig.skeleton().find_joint(name).map_err(|error| error.for_key(bone.name()))?))
        };
        let bones: Result<Vec<_>> = self.bones.iter().flatten().map(find).collect();
        let rig =
            bones.and_then(|it| rig.with_bones(it)).map_err(|error| error.for_key("bones"))?;
        match (self.scale, self.forward, self.floor) {
            (None, None, None) => Ok(rig.facing_as_declared()),
            (scale, forward, floor) => {
                let forward = forward.or(rig.declared_forward()).unwrap_or_default();
                rig.placed(scale.unwrap_or(1.0), forward, floor.unwrap_or(0.0))
            }
        }
    }

    pub(crate) fn filter(&self) -> CollisionFilter {
        let CollisionFilter { layers, mask } = CollisionFilter::default();
        CollisionFilter::new(
            self.collision_layers.unwrap_or(layers),
            self.collision_mask.unwrap_or(mask),
        )
    }

    /// The body's settings, given the measured heights of the stances, and the width that it stands on.
    pub(crate) fn body(
        &self,
        stand_height: f64,
        crouch_height: f64,
        hang_height: f64,
        footprint: f64,
    ) -> BodySettings {
        let mut body = BodySettings::for_height(self.height.unwrap_or(stand_height));
        body.crouch.height = crouch_height.min(body.stand.height);
        if (BROAD * body.stand.width..=1000.0).contains(&footprint) {
            (body.stand.width, body.crouch.width) = (footprint, footprint);
        }
        body.hang_height = hang_height;
        body.max_limb_push = self.max_limb_push;
        body.corner_slip = self.corner_slip;
        let numbers = [
            (&mut body.hang_height, self.hang_height),
            (&mut body.grab_reach, self.grab_reach),
            (&mut body.crouch.height, self.crouch_height),
            (&mut body.stand.width, self.width),
            (&mut body.crouch.width, self.crouch_width.or(self.width)),
            (&mut body.step_height, self.step_height),
            (&mut body.max_slope, self.max_slope.map(f64::to_radians)),
            (&mut body.gravity, self.gravity),
            (&mut body.jump_speed, self.jump_speed),
            (&mut body.jump_release, self.jump_release),
            (&mut body.coyote_time, self.coyote_time),
            (&mut body.jump_buffer, self.jump_buffer),
            (&mut body.acceleration, self.acceleration),
            (&mut body.air_acceleration, self.air_acceleration.or(self.acceleration)),
            (&mut body.ease_speed, self.ease_speed),
            (&mut body.impulse_time, self.impulse_time),
        ];
        for (setting, value) in numbers {
            *setting = value.unwrap_or(*setting);
        }
        let switches = [
            (&mut body.limb_push, self.limb_push),
            (&mut body.limb_push_in_air, self.limb_push_in_air),
            (&mut body.slopes_slow, self.slopes_slow),
            (&mut body.slopes_slide, self.slopes_slide),
        ];
        for (setting, value) in switches {
            *setting = value.unwrap_or(*setting);
        }
        body
    }
}
