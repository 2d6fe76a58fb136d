//! Which of an old character's body settings were its kind's, and which the game set.
//!
//! Versions 1 and 2 hold the character's own, and only a hash of its kind's.

use crate::body::{BodySettings, Core};
use crate::character::{CharacterDef, CharacterSettings, Role};

/// Of the settings that differ, so many are searched. Each triples the work.
const MAX_SEARCHED: usize = 6;
/// Those releases took a width from the height alone.
const NO_FOOTPRINT: f64 = 0.0;

/// A setting that gives a field of the body.
struct Key {
    is_set: fn(&CharacterSettings) -> bool,
    differs: fn(&BodySettings, &BodySettings) -> bool,
    /// Sets it to what gives that body, or unsets it.
    set: fn(&mut CharacterSettings, Option<&BodySettings>),
}

macro_rules! keys {
    ($($key:ident = |$body:ident| $value:expr),* ; $($same:ident),*) => {
        &[$(keys!(@one $key, $body, $value),)* $(keys!(@one $same, body, Some(body.$same))),*]
    };
    (@one $key:ident, $body:ident, $value:expr) => {
        Key {
            is_set: |settings| settings.$key.is_some(),
            differs: |a, b| {
                let [a, b] = [a, b].map(|$body| $value);
                a != b
            },
            set: |settings, body| settings.$key = body.and_then(|$body| $value),
        }
    };
}

const KEYS: &[Key] = keys! {
    height = |body| Some(body.stand.height),
    width = |body| Some(body.stand.width),
    crouch_height = |body| Some(body.crouch.height),
    crouch_width = |body| Some(body.crouch.width),
    prone_height = |body| body.prone.map(|core| core.height),
    max_limb_push = |body| body.max_limb_push,
    // As it was typed, before it went to radians and back.
    max_slope = |body| Some((body.max_slope.to_degrees() * 1e9).round() / 1e9);
    gravity, jump_speed, acceleration, air_acceleration, step_height, jump_release, coyote_time,
    jump_buffer, hang_height, grab_reach, ease_speed, impulse_time, slopes_slow, slopes_slide,
    limb_push, limb_push_in_air
};

/// The kind's old settings, if the hash proves them: `today`'s, but for some that a patch has changed
/// from the character's `own` values or from the default.
pub(super) fn find_old(
    settings: &CharacterSettings,
    own: &BodySettings,
    today: &BodySettings,
    is_it: impl Fn(&CharacterSettings) -> bool,
) -> Option<CharacterSettings> {
    let mut keys: Vec<&Key> = KEYS.iter().filter(|key| (key.differs)(own, today)).collect();
    // A new height changes many others, which are not set.
    keys.sort_by_key(|key| !(key.is_set)(settings));
    keys.truncate(MAX_SEARCHED);
    for mut choices in 0..3usize.pow(keys.len() as u32) {
        let mut old = settings.clone();
        for key in &keys {
            match choices % 3 {
                0 => {}
                1 => (key.set)(&mut old, Some(own)),
                _ => (key.set)(&mut old, None),
            }
            choices /= 3;
        }
        if is_it(&old) {
            return Some(old);
        }
    }
    None
}

/// With no proof, what the definition states is taken to have been retuned.
pub(super) fn assume_old(
    settings: &CharacterSettings,
    own: &BodySettings,
    today: &BodySettings,
) -> CharacterSettings {
    let mut old = settings.clone();
    for key in KEYS.iter().filter(|key| (key.is_set)(settings) && (key.differs)(own, today)) {
        (key.set)(&mut old, Some(own));
    }
    old
}

/// The body that a kind with the `old` settings started with. Its heights were measured, and may be
/// measured otherwise now. Also whether that was only guessed of one.
pub(super) fn starting_body(
    def: &CharacterDef,
    old: &CharacterSettings,
    own: &BodySettings,
    is_rescaled: bool,
    has_same_settings: bool,
) -> (BodySettings, bool) {
    let today = def.body_settings();
    let is_remeasured = old.height.is_none() && (is_rescaled || has_another_scale(old, own, today));
    let is_measured = |height: f64| {
        let clips = def.rig().clip_ids().filter_map(|clip| def.clip_height(clip));
        is_remeasured || clips.into_iter().any(|it| (it * 1e3).ceil() / 1e3 == height)
    };
    let mut is_guess = false;
    let mut starting_height = |own_height: f64, today: f64, roles: [Role; 2]| {
        // With no clip for a stance, it had the standing height.
        if own_height == own.stand.height || is_measured(own_height) {
            return own_height;
        }
        if is_measured(own.stand.height) && may_be_from_an_old_fit(def, roles, own_height) {
            is_guess = true;
            return own_height;
        }
        today
    };
    let crouch_roles = [Role::CrouchIdle, Role::CrouchWalk];
    let crouch = starting_height(own.crouch.height, today.crouch.height, crouch_roles);
    let hang = starting_height(own.hang_height, today.hang_height, [Role::Hang, Role::HangMove]);
    let had_no_clips = own.crouch.height == own.stand.height && own.hang_height == own.stand.height;
    let stand = if had_no_clips || is_measured(own.stand.height) { own.stand } else { today.stand };
    let mut body = old.body(stand.height, crouch, hang, NO_FOOTPRINT);

    let added = |own: Option<Core>, today: Option<Core>| {
        if today.is_some() && (is_remeasured || !has_same_settings) { own } else { today }
    };
    body.prone = added(own.prone, today.prone);
    // It is no higher than the crouch, and may have followed that.
    if own.prone.is_some_and(|core| core.height == crouch) && today.prone.is_some() {
        body.prone = own.prone;
    }
    for (index, core) in body.custom_stances.iter_mut().enumerate() {
        *core = added(own.custom_stances[index], today.custom_stances[index]);
    }
    (body, is_guess)
}

/// Whether a height may be what the clips of these `roles` gave when they were fitted otherwise. A
/// measure is in whole millimetres, and what a game types is mostly in whole centimetres.
fn may_be_from_an_old_fit(def: &CharacterDef, roles: [Role; 2], height: f64) -> bool {
    let mut clips = roles.into_iter().filter_map(|role| def.clip_for(role));
    let millimetres = (height * 1e3).round();
    clips.any(|clip| def.rig()[clip].is_fitted)
        && millimetres / 1e3 == height
        && millimetres % 10.0 != 0.0
}

/// Whether the defaults that follow from a height are those of the character's own height, and not
/// of today's. A game that only made it taller would have left them.
fn has_another_scale(old: &CharacterSettings, own: &BodySettings, today: &BodySettings) -> bool {
    let plain = BodySettings::for_height(own.stand.height);
    if (own.crouch.height, own.hang_height) == (plain.crouch.height, plain.hang_height) {
        // No clip gave these: the game called `for_height`.
        return false;
    }
    let scaled = |it: &BodySettings| {
        [it.stand.width, it.grab_reach, it.step_height, it.jump_speed, it.ease_speed]
    };
    let agreeing = |height: f64| {
        let body = old.body(height, height, height, NO_FOOTPRINT);
        scaled(&body).into_iter().zip(scaled(own)).filter(|(a, b)| a == b).count()
    };
    agreeing(own.stand.height) > agreeing(today.stand.height)
}
