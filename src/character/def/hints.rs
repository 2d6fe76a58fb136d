//! Settings that a rig seems to need, and what it goes without for want of a bone.

use crate::animation::{Forward, Rig};
use crate::body::BodySettings;
use crate::character::CharacterSettings;

/// Metres. A height outside this is more likely in other units.
const LIKELY_HEIGHTS: std::ops::RangeInclusive<f64> = 0.1..=10.0;

/// For a skeleton that is unlikely to be that many metres tall.
pub(super) fn likely_scale(height: f64) -> Option<f64> {
    let scale = match height {
        ..1.0 => 100.0,
        ..500.0 => 0.01,
        _ => 0.001,
    };
    (height > 0.0 && !LIKELY_HEIGHTS.contains(&height)).then_some(scale)
}

pub(super) fn can_plant_feet(rig: &Rig) -> bool {
    rig.legs().count() == rig.anatomy().feet.len().max(2)
}

/// Sentences for a person.
pub(super) fn about(rig: &Rig, body: &BodySettings, settings: &CharacterSettings) -> Vec<String> {
    let (anatomy, mut hints) = (rig.anatomy(), Vec::new());
    let height = f64::from(anatomy.height);
    if let (None, Some(example)) = (settings.scale, likely_scale(height)) {
        hints.push(format!(
            "its skeleton is {height:.2} units tall: if those are not metres, set `scale = {example}` \
             or the like in a character file, and `forward` if it does not face +Z"
        ));
    }
    match anatomy.front {
        _ if settings.forward.is_some() => {}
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
