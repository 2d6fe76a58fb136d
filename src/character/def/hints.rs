//! Settings that a rig seems to need, and what it goes without for want of a bone.

use std::ops::RangeInclusive;

use crate::animation::{Forward, Rig};
use crate::body::BodySettings;
use crate::character::CharacterSettings;

/// Metres. A skeleton outside the first gets a note. One outside the second, which runs from a
/// mouse to a colossus, is taken to be in other units.
const USUAL_HEIGHTS: RangeInclusive<f64> = 0.1..=10.0;
const POSSIBLE_HEIGHTS: RangeInclusive<f64> = 0.04..=40.0;
/// Shares of a skeleton's height. A size of the core within these is in the same units.
const SAME_UNITS: RangeInclusive<f64> = 0.1..=10.0;

/// For a skeleton that cannot be meant to be that many metres tall.
pub(super) fn needed_scale(height: f64, settings: &CharacterSettings) -> Option<f64> {
    likely_scale(height, settings).filter(|_| !POSSIBLE_HEIGHTS.contains(&height))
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
pub(super) fn about(rig: &Rig, body: &BodySettings, settings: &CharacterSettings) -> Vec<String> {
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
        let borrow = if rig.is_humanoid() { " or `borrow` one" } else { "" };
        hints.push(format!("its crouch is no lower than its stand: give it a crouch clip{borrow}, or set `crouch_height`"));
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
