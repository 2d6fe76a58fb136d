//! Going down, from anywhere, and getting up again.

use super::action::Action;
use super::{Animator, AnimatorContext};
use crate::animation::{ClipId, LayerId, Play, PlayId, Transition};
use crate::body::Stance;
use crate::character::Role;

/// Seconds: of the blend into the fall, and out of it where that is not played backward.
const FALL_BLEND: f64 = 0.25;
const RISE_BLEND: f64 = 0.5;
/// Times at which a fall may be begun.
const STARTS: u32 = 48;

impl Animator {
    /// With no `clip`, it plays that of its role.
    pub fn knock_down(
        &mut self,
        context: &mut AnimatorContext,
        clip: Option<ClipId>,
    ) -> Option<PlayId> {
        let (def, blend) = (context.def, Transition::blend(FALL_BLEND));
        let clip = clip.or(def.role_clips.clip(Role::Death));
        if std::mem::replace(&mut self.is_down, true) && self.action() == clip {
            return None;
        }
        for layer in self.controller.stack().ids().filter(|&layer| layer != LayerId::BASE) {
            if self.controller.play_on(layer).is_some() {
                self.controller.stop_checked(layer, blend);
            }
        }
        let Some(clip) = clip else {
            self.action = None;
            return None;
        };

        // One that is low already has no room or reason to rise first.
        let (body, duration) = (&*context.body, def.rig[clip].duration());
        let height = body.core().size().y;
        let mut times = (0..STARTS).map(|n| duration * f64::from(n) / f64::from(STARTS));
        let is_upright = height >= body.settings().stand.height;
        let start =
            times.find(|&at| is_upright || def.height_between(clip, at, duration) <= height);
        let play = Play::once(clip).holding().starting_at(start.unwrap_or(duration));
        Some(self.start_action(context, in_place_of_input(play).forced(), blend))
    }

    /// Where it is to stand, and has room to, its fall is played backward.
    pub fn get_up(&mut self, context: &mut AnimatorContext) -> Option<PlayId> {
        if !std::mem::take(&mut self.is_down) {
            return None;
        }
        let stands = context.input.stance() == Stance::Stand
            && context.body.is_grounded()
            && self.headroom.is_none_or(|room| room >= context.body.settings().stand.height);
        let Some(clip) = self.action().filter(|_| stands) else {
            self.stop_layer(LayerId::BASE, Transition::blend(RISE_BLEND));
            return None;
        };
        let play = Play::once(clip).speed(-1.0).starting_at(self.controller.time());
        Some(self.start_action(context, in_place_of_input(play), Transition::CUT))
    }
}

fn in_place_of_input(play: Play) -> Action {
    Action::new(play).locks_movement(true).lowers_core(true).faces_input(false).turn_speed(0.0)
}
