//! What a rig seems to need: the settings that are guessed, and notes on those that are not.

use std::fmt;
use std::ops::RangeInclusive;

use super::roles::{Role, RoleClips};
use crate::Result;
use crate::animation::{Flesh, Forward, LocalPose, Rig};
use crate::body::BodySettings;
use crate::character::CharacterSettings;

/// A share of its height. Soles nearer than this to the origin are put right by snapping.
const OFF_THE_FLOOR: f32 = 0.1;
/// Metres. A skeleton outside the first gets a note. One outside the second, which runs from a
/// mouse to a colossus, is taken to be in other units.
const USUAL_HEIGHTS: RangeInclusive<f64> = 0.1..=10.0;
const POSSIBLE_HEIGHTS: RangeInclusive<f64> = 0.04..=40.0;
/// Shares of a skeleton's height. A size of the core within these is in the same units.
const SAME_UNITS: RangeInclusive<f64> = 0.1..=10.0;

/// A setting that was [guessed](CharacterSettings::guess). It is shown as the line of a character
/// file that does the same, with its reason as a comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guess {
    key: String,
    value: String,
    reason: String,
}

impl Guess {
    fn new(
        key: impl Into<String>,
        value: impl Into<toml::Value>,
        reason: impl Into<String>,
    ) -> Self {
        Self { key: key.into(), value: value.into().to_string(), reason: reason.into() }
    }

    /// Its key in a character file, such as `forward` or `roles.walk`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Its value, as TOML.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Why, for a person.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}  # {}", self.key, self.value, self.reason)
    }
}

impl CharacterSettings {
    /// Sets what is not set. `rig` has been oriented by these settings, and is kept so.
    pub(super) fn make_guesses(&mut self, mut rig: Rig) -> Result<(Rig, Vec<Guess>)> {
        let mut guesses = Vec::new();
        let is_placed_in_code =
            rig.is_placed && (self.scale, self.forward, self.floor) == (None, None, None);
        if !is_placed_in_code {
            self.guess_placing(&rig, &mut guesses);
            rig = self.orient(rig)?;
        }

        let found = RoleClips::find(&rig, &self.roles);
        let named = RoleClips::find_by_plain_name(&rig, &self.roles);
        for role in Role::all().filter(|&role| named.clip(role) != found.clip(role)) {
            if let Some(name) = found.clip(role).map(|clip| rig.clip_key(clip)) {
                guesses.push(Guess::new(
                    format!("roles.{role}"),
                    name.as_str(),
                    "it looks like one",
                ));
                self.roles.insert(role, name);
            }
        }

        if rig.is_humanoid() && !self.names_its_lenders {
            // Nobody asked for the loan, so a rig with no room for it goes without, and its notes say so.
            let roles = self.borrow_roles(&mut rig, &crate::mannequin()).unwrap_or_default();
            let roles: Vec<String> = roles.iter().map(Role::to_string).collect();
            if !roles.is_empty() {
                let reason = format!("it has no {}: the mannequin lends them", roles.join(", "));
                guesses.push(Guess::new("borrow", true, reason));
            }
        }
        Ok((rig, guesses))
    }

    fn guess_placing(&mut self, rig: &Rig, guesses: &mut Vec<Guess>) {
        let (anatomy, file_scale) = (rig.anatomy(), self.scale.unwrap_or(1.0));
        if let Some(scale) = needed_scale(anatomy.height.into(), self) {
            self.scale = Some(scale);
            let reason = format!("its skeleton is {:.2} units tall", anatomy.height);
            guesses.push(Guess::new("scale", scale, reason));
        }
        let is_known = self.forward.or(rig.declared_forward()).is_some();
        if let Some(front) = anatomy.front.filter(|&front| front != Forward::PlusZ && !is_known) {
            self.forward = Some(front);
            guesses.push(Guess::new("forward", front.to_string(), "its feet go that way"));
        }
        let soles = soles(rig, &RoleClips::find(rig, &self.roles));
        if self.floor.is_none() && soles.abs() > OFF_THE_FLOOR * anatomy.height {
            let floor = (f64::from(soles) / file_scale * 1e3).round() / 1e3;
            self.floor = Some(floor);
            guesses.push(Guess::new("floor", floor, "its soles are at that height"));
        }
    }
}

/// The height at which it stands in its own clips or, if it has none, at rest.
fn soles(rig: &Rig, role_clips: &RoleClips) -> f32 {
    let Some((_, clip)) = role_clips.performer(Role::Idle) else { return rig.anatomy().floor };
    let (flesh, mut pose, mut matrices) = (Flesh::new(rig), LocalPose::default(), Vec::new());
    let lowest = |sample: u32| {
        rig[clip].sample(rig[clip].duration() * f64::from(sample) / 16.0, &mut pose);
        rig.skeleton().local_to_model(&pose, &mut matrices);
        Some(flesh.lowest_bone(&matrices)?.height)
    };
    (0..16).filter_map(lowest).reduce(f32::min).unwrap_or(0.0)
}

/// For a skeleton that cannot be meant to be that many metres tall.
pub(super) fn needed_scale(height: f64, settings: &CharacterSettings) -> Option<f64> {
    if !POSSIBLE_HEIGHTS.contains(&height) { likely_scale(height, settings) } else { None }
}

/// For one that is unlikely to be, and whose settings do not say that it is.
fn likely_scale(height: f64, settings: &CharacterSettings) -> Option<f64> {
    let stated_size = settings.height.or(settings.crouch_height).or(settings.width);
    let is_meant = settings.scale.is_some()
        || stated_size.is_some_and(|size| SAME_UNITS.contains(&(size / height)));
    let scale = match height {
        ..1.0 => 100.0,
        ..500.0 => 0.01,
        _ => 0.001,
    };
    (height > 0.0 && !USUAL_HEIGHTS.contains(&height) && !is_meant).then_some(scale)
}

pub(super) fn can_plant_feet(rig: &Rig) -> bool {
    rig.legs().count() == rig.anatomy().feet.len().max(2)
}

/// Sentences for a person.
pub(super) fn hints(rig: &Rig, body: &BodySettings, settings: &CharacterSettings) -> Vec<String> {
    let (anatomy, mut hints) = (rig.anatomy(), Vec::new());
    let height = f64::from(anatomy.height);
    if let Some(example) = likely_scale(height, settings) {
        hints.push(format!(
            "its skeleton is {height:.2} units tall, which are taken as metres: if they are not, \
             set `scale = {example}` or the like in a character file"
        ));
    }
    match anatomy.front {
        _ if settings.forward.or(rig.declared_forward()).is_some() => {}
        Some(Forward::PlusZ) => {}
        Some(front) => hints.push(format!(
            "its feet point along {front}: if it walks askew, set `forward = \"{front}\"`"
        )),
        None => hints.push(
            "nothing tells which way it faces: if it walks backward, set `forward = \"-z\"`".into(),
        ),
    }
    if body.crouch.height > 0.95 * body.stand.height && settings.crouch_height.is_none() {
        hints.push(
            "its crouch is no lower than its stand: give it a crouch clip, or set `crouch_height`"
                .into(),
        );
    }
    if !can_plant_feet(rig) && settings.foot_ik != Some(false) {
        hints.push(
            "foot IK is off, as no legs with knees were found: name them in `[bones]`".into(),
        );
    }
    if anatomy.spine.is_empty() {
        let cause = "look-at and the layer `upper_body` are off, as no head was found";
        hints.push(format!("{cause}: name it in `[bones]`"));
    }
    hints
}
