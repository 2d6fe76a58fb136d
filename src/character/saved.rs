//! A character in a snapshot.

use super::aim::Aim;
use super::animator::Animator;
use super::feet::Feet;
use super::feet::fit::FootFit;
use super::feet::holds::Holds;
use super::figure::Figure;
use super::input::held::HeldInput;
use super::previous::PreviousTick;
use super::{Character, CharacterDef, Crushes, Event, EventQueue, TriggerOverlaps};
use crate::animation::{MAX_FEET, Rig, Stack};
use crate::body::Body;
use crate::snapshot::{self, Digest, check_numbers, ensure, v3};
use crate::{Result, check};

impl Character {
    /// All of its state, for a saved game or another server. Its definition is not included.
    pub fn to_bytes(&self) -> Vec<u8> {
        let kind = self.def.table().clone();
        snapshot::write_character(&v3::LoneCharacter { kind, character: self.save() })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one. `defs`
    /// must hold its kind, which may have changed since: see
    /// [`Snapshot::from_bytes`](crate::Snapshot::from_bytes). Put it in a world with
    /// [`World::spawn_from`](crate::World::spawn_from) or
    /// [`World::restore_character`](crate::World::restore_character).
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer format, or were made with another skeleton.
    pub fn from_bytes<'a>(
        bytes: &[u8],
        defs: impl IntoIterator<Item = &'a CharacterDef>,
    ) -> Result<Self> {
        Ok(Self::from_bytes_with_notes(bytes, defs)?.0)
    }

    /// [`from_bytes`](Self::from_bytes), with the [notes](crate::Snapshot::notes) of the load.
    ///
    /// # Errors
    /// As for `from_bytes`.
    pub fn from_bytes_with_notes<'a>(
        bytes: &[u8],
        defs: impl IntoIterator<Item = &'a CharacterDef>,
    ) -> Result<(Self, Vec<String>)> {
        let (saved, mut kinds) = snapshot::read_character(bytes, &Vec::from_iter(defs))?;
        Ok((kinds.character(0, saved)?, kinds.into_notes()))
    }

    /// Its part of [`World::state_hash`](crate::World::state_hash), to find who has diverged.
    pub fn state_hash(&self) -> u64 {
        Digest::of(&(self.def.table().digest, self.save()))
    }

    pub(crate) fn save(&self) -> v3::Character {
        let Self {
            def: _,
            input,
            animator,
            figure,
            body,
            feet,
            filter,
            crushes,
            triggers,
            events,
            previous,
        } = self;
        v3::Character {
            input: save_input(input),
            animator: animator.save(),
            facing: figure.facing,
            outline: figure.outline,
            ceiling: figure.ceiling,
            posture: save_posture(figure.aim, feet.fits()),
            body: body.save(),
            feet: feet.save(),
            filter: *filter,
            crushes: crushes.save(),
            triggers: triggers.ids().into(),
            events: events.published().into(),
            pending_events: events.pending().into(),
            previous: v3::PreviousTick {
                transform: previous.transform,
                stack: previous.stack.save(),
                posture: save_posture(previous.aim, &previous.fits),
                holds: previous.holds.as_ref().map(Holds::save),
            },
        }
    }

    /// Refuses what no tick could have left.
    pub(crate) fn load(def: &CharacterDef, saved: &v3::Character) -> Result<Self> {
        check_numbers(saved)?;
        saved
            .events
            .iter()
            .chain(&saved.pending_events)
            .try_for_each(|event| check_event(def, event))?;
        let mut body = Body::load(&saved.body)?;
        body.set_moves(&def.0.moves);
        let (aim, fits) = load_posture(&saved.posture);
        Ok(Self {
            def: def.clone(),
            input: load_input(&saved.input)?,
            animator: Animator::load(&def.0, &saved.animator)?,
            figure: Figure {
                facing: saved.facing,
                aim,
                outline: saved.outline,
                ceiling: saved.ceiling,
            },
            feet: Feet::load(&saved.feet, fits),
            filter: saved.filter,
            crushes: Crushes::load(&saved.crushes),
            triggers: TriggerOverlaps::new(&saved.triggers, body.position()),
            events: EventQueue::new(&saved.events, &saved.pending_events),
            previous: load_previous(def.rig(), &saved.previous)?,
            body,
        })
    }

    /// Takes up a definition that has changed since it was saved. If that has `stopped_a_play`, what
    /// takes its place shows before the first tick.
    pub(crate) fn settle(&mut self, stopped_a_play: bool) {
        self.animator.controller.retune();
        self.previous.stack.retune(self.def.rig());
        if stopped_a_play || self.animator.controller.clip().is_none() {
            let (animator, mut context) = self.animator_mut();
            animator.resume(&mut context);
            self.previous.stack.clone_from(self.animator.controller.stack());
        } else if self.previous.stack.base().newest().is_none() {
            self.previous.stack.clone_from(self.animator.controller.stack());
        }
    }
}

fn save_input(input: &HeldInput) -> v3::Input {
    v3::Input {
        velocity: input.velocity(),
        facing: input.facing,
        look: input.look,
        crouch: input.crouch,
        hang: input.hang,
        other_stance: input.other_stance,
        vertical: input.vertical,
        fly: input.fly,
        time_scale: input.time_scale,
        hit_stop: input.hit_stop,
        jump: input.jump,
        release_jump: input.release_jump,
        drop: input.drop,
    }
}

fn load_input(saved: &v3::Input) -> Result<HeldInput> {
    check::velocity("velocity", &saved.velocity.to_array())?;
    let mut input = HeldInput::default();
    input.set_velocity(saved.velocity);
    input.facing = saved.facing;
    input.look = saved.look;
    input.crouch = saved.crouch;
    input.hang = saved.hang;
    input.other_stance = saved.other_stance;
    check::velocity("vertical", &[saved.vertical])?;
    input.vertical = saved.vertical;
    input.fly = saved.fly;
    input.time_scale = check::in_range("time_scale", saved.time_scale, 0.0..=1e3)?;
    input.hit_stop = check::seconds("hit_stop", saved.hit_stop)?;
    input.drop = saved.drop;
    input.jump = saved.jump;
    input.release_jump = saved.release_jump;
    Ok(input)
}

fn save_posture(Aim { twist, stoop, look }: Aim, fits: &[FootFit; MAX_FEET]) -> v3::Posture {
    let feet = fits.map(|FootFit { lift, tilt }| v3::FootFit { lift, tilt });
    v3::Posture { twist, stoop, look, feet }
}

fn load_posture(saved: &v3::Posture) -> (Aim, [FootFit; MAX_FEET]) {
    let v3::Posture { twist, stoop, look, feet } = *saved;
    (Aim { twist, stoop, look }, feet.map(|v3::FootFit { lift, tilt }| FootFit { lift, tilt }))
}

fn load_previous(rig: &Rig, saved: &v3::PreviousTick) -> Result<PreviousTick> {
    let (aim, fits) = load_posture(&saved.posture);
    Ok(PreviousTick {
        transform: saved.transform,
        stack: Stack::load(rig, &saved.stack)?,
        aim,
        fits,
        holds: saved.holds.as_ref().map(Holds::load),
    })
}

/// Its ids must be this definition's, since a game indexes by them.
fn check_event(def: &CharacterDef, event: &Event) -> Result<()> {
    match *event {
        Event::Animation(event) => event.check(def.rig()),
        Event::ClipRefused(clip) | Event::ClipBlocked(clip) | Event::WarpFellShort(clip) => {
            def.rig().clip(clip).map(drop)
        }
        Event::StateEntered(id) => ensure(def.state_name(id).is_some(), "events"),
        _ => Ok(()),
    }
}
