//! Settings that a rig seems to need.

use crate::animation::{Forward, Rig};
use crate::body::BodySettings;
use crate::character::CharacterSettings;

/// Metres. A height outside this is more likely in other units.
const LIKELY_HEIGHTS: std::ops::RangeInclusive<f64> = 0.1..=10.0;

/// Sentences for a person.
pub(super) fn about(rig: &Rig, body: &BodySettings, settings: &CharacterSettings) -> Vec<String> {
    let mut hints = Vec::new();
    let height = f64::from(rig.anatomy().height);
    if settings.scale.is_none() && height > 0.0 && !LIKELY_HEIGHTS.contains(&height) {
        let example = match height {
            ..1.0 => 100.0,
            ..500.0 => 0.01,
            _ => 0.001,
        };
        hints.push(format!(
            "its skeleton is {height:.2} units tall: if those are not metres, set `scale = {example}` \
             or the like in a character file, and `forward` if it does not face +Z"
        ));
    }
    let front = rig.anatomy().front.filter(|&front| front != Forward::PlusZ);
    if let Some(front) = front.filter(|_| settings.forward.is_none()) {
        hints.push(format!(
            "its feet point along {front}: if it walks askew, set `forward = \"{front}\"`"
        ));
    }
    if body.crouch.height > 0.95 * body.stand.height && settings.crouch_height.is_none() {
        let borrow = if rig.is_humanoid() { " or `borrow` one" } else { "" };
        hints.push(format!("its crouch is no lower than its stand: give it a crouch clip{borrow}, or set `crouch_height`"));
    }
    hints
}
