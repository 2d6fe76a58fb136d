//! A character's settings, stance and core.

use super::{Changes, Refit};
use crate::body::{BodySettings, Core, Stance};
use crate::character::drawn::DrawnBody;
use crate::snapshot::convert::Convert;
use crate::snapshot::v3;

/// Today's value, unless the character's `own` differs from what its kind had `then`.
fn retuned<T: PartialEq>(own: T, then: T, today: T) -> T {
    if own == then { today } else { own }
}

fn retuned_core(own: Core, then: Core, today: Core) -> Core {
    Core::new(
        retuned(own.width, then.width, today.width),
        retuned(own.height, then.height, today.height),
    )
}

fn retuned_added_core(own: Option<Core>, then: Option<Core>, today: Option<Core>) -> Option<Core> {
    match (own, then, today) {
        (Some(own), Some(then), Some(today)) => Some(retuned_core(own, then, today)),
        _ => retuned(own, then, today),
    }
}

impl Refit<'_> {
    pub(super) fn body(&self, saved: &mut v3::Character, changes: &mut Changes) {
        let (own, then, today) = (saved.filter, self.from.filter, self.to.filter);
        saved.filter = v3::CollisionFilter {
            layers: retuned(own.layers, then.layers, today.layers),
            mask: retuned(own.mask, then.mask, today.mask),
        };
        let earlier: BodySettings = saved.body.settings.convert();
        let settings = self.settings(&earlier);
        saved.body.settings = settings.convert();
        let motor = &mut saved.body.state.motor;
        motor.may_overlap_others |= saved.filter != own;

        let old_stance: Stance = motor.stance.convert();
        let core = motor.core.map_or(earlier.core(old_stance), |core| core.convert());
        let is_kept = |old: Stance| {
            self.ids.stance(old).filter(|&new| settings.has_stance(new) || !earlier.has_stance(old))
        };
        saved.input.stance = is_kept(saved.input.stance.convert()).unwrap_or_default().convert();
        if let Some(stance) = is_kept(old_stance) {
            motor.stance = stance.convert();
        } else {
            let own_name = old_stance.custom_index().and_then(|at| self.from.stances.get(at));
            let name = own_name.cloned().unwrap_or(old_stance.to_string());
            changes.note_gone("stance", Some(&name), "it rises where there is room");
            (motor.stance, motor.is_resized) = (v3::Stance::Crouch, true);
        }
        fit_core(motor, core, &settings);

        if let Some(mode) = saved.body.state.added.as_ref().and_then(|added| added.active)
            && self.def.moves().names().all(|name| *name != mode)
        {
            changes.note_gone("move", Some(&mode.to_string()), "its mode ends in the next tick");
        }
        if self.from.frame != self.to.frame {
            forget_the_model(saved);
        }
    }

    fn settings(&self, own: &BodySettings) -> BodySettings {
        let (then, today) = (&self.from.body, &self.to.body);
        let mut custom_stances = today.custom_stances;
        for (old, &stance) in Stance::CUSTOM.iter().enumerate() {
            if let Some(index) = self.ids.stance(stance).and_then(Stance::custom_index) {
                let (own, then) = (own.custom_stances[old], then.custom_stances[old]);
                custom_stances[index] = retuned_added_core(own, then, custom_stances[index]);
            }
        }
        macro_rules! with_each {
            ($($field:ident),*) => {
                BodySettings {
                    stand: retuned_core(own.stand, then.stand, today.stand),
                    crouch: retuned_core(own.crouch, then.crouch, today.crouch),
                    prone: retuned_added_core(own.prone, then.prone, today.prone),
                    custom_stances,
                    $($field: retuned(own.$field, then.$field, today.$field)),*
                }
            };
        }
        let mut settings = with_each! {
            hang_height, grab_reach, step_height, max_slope, slopes_slow, slopes_slide, gravity,
            jump_speed, jump_release, coyote_time, jump_buffer, acceleration, air_acceleration,
            limb_push, limb_push_in_air, ease_speed, max_limb_push, impulse_time, corner_slip
        };
        settings.crouch.height = settings.crouch.height.min(settings.stand.height);
        settings
    }
}

/// The saved `core` overlapped nothing, so it may only shrink here. The motor grows it in the first
/// step that has room.
fn fit_core(motor: &mut v3::Motor, core: Core, settings: &BodySettings) {
    let mut largest = settings.core(motor.stance.convert());
    if motor.is_resized {
        largest.height = largest.height.max(settings.stand.height);
    }
    let fitted = core.within(largest);
    // One that hangs keeps its hands where they are.
    if motor.grip.is_some() {
        motor.position.y += core.height - fitted.height;
    }
    motor.core = Some(fitted.convert());
}

/// Drops all that was measured on a model of another scale or facing.
fn forget_the_model(saved: &mut v3::Character) {
    saved.outline = Default::default();
    saved.body.state.limbs = v3::Limbs::default();
    saved.body.state.motor.lead = None;
    let (old, new): (DrawnBody, _) = (saved.drawn.convert(), DrawnBody::default());
    saved.drawn = new.convert();
    saved.previous.transform.translation -= old.offset();
    let aim = saved.previous.adjustments.aim.convert();
    saved.previous.adjustments = new.adjustments(aim).convert();
    saved.animator.headroom = None;
}
