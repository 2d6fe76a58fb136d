//! A character in a snapshot.

use super::aim::Aim;
use super::animator::Animator;
use super::feet::Feet;
use super::feet::fit::FootFit;
use super::feet::holds::Holds;
use super::figure::Figure;
use super::input::held::HeldInput;
use super::previous::PreviousTick;
use super::{Character, CharacterDef, Crushes, DefResolver, Event, EventQueue, TriggerOverlaps};
use crate::animation::{MAX_FEET, Rig, Stack};
use crate::body::Body;
use crate::snapshot::{self, Digest, check_numbers, ensure, v2};
use crate::{Result, check};

impl Character {
    /// All of its state, for a saved game or another server. Its definition is not included.
    pub fn to_bytes(&self) -> Vec<u8> {
        snapshot::write_character(&self.save())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one. `defs`
    /// must hold its kind. Put it in a world with [`World::spawn_from`](crate::World::spawn_from)
    /// or [`World::restore_character`](crate::World::restore_character).
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer format, or were made with another rig.
    pub fn from_bytes<'a>(
        bytes: &[u8],
        defs: impl IntoIterator<Item = &'a CharacterDef>,
    ) -> Result<Self> {
        Self::resolve(&snapshot::read_character(bytes)?, &mut DefResolver::new(defs))
    }

    /// Its part of [`World::state_hash`](crate::World::state_hash), to find who has diverged.
    pub fn state_hash(&self) -> u64 {
        Digest::of(&self.save())
    }

    pub(crate) fn save(&self) -> v2::Character {
        let Self {
            def,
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
        v2::Character {
            kind: def.0.identity,
            input: save_input(input),
            animator: animator.save(),
            facing: figure.facing,
            outline: figure.outline,
            posture: save_posture(figure.aim, feet.fits()),
            body: body.save(),
            feet: feet.save(),
            filter: *filter,
            crushes: crushes.save(),
            triggers: triggers.ids().into(),
            events: events.published().into(),
            pending_events: events.pending().into(),
            previous: v2::PreviousTick {
                transform: previous.transform,
                stack: previous.stack.save(),
                posture: save_posture(previous.aim, &previous.fits),
                holds: previous.holds.as_ref().map(Holds::save),
            },
        }
    }

    pub(crate) fn resolve(saved: &v2::Character, resolver: &mut DefResolver) -> Result<Self> {
        let def = resolver.find(&saved.kind)?;
        Self::load(def, saved).map_err(|error| snapshot::damaged(error.problem()))
    }

    /// Refuses what no tick could have left.
    pub(crate) fn load(def: &CharacterDef, saved: &v2::Character) -> Result<Self> {
        check_numbers(saved)?;
        saved
            .events
            .iter()
            .chain(&saved.pending_events)
            .try_for_each(|event| check_event(def, event))?;
        let mut body = Body::load(&saved.body)?;
        body.set_moves(&def.0.moves);
        let (aim, fits) = load_posture(&saved.posture);
        let mut character = Self {
            def: def.clone(),
            input: load_input(&saved.input)?,
            animator: Animator::load(&def.0, &saved.animator)?,
            figure: Figure { facing: saved.facing, aim, outline: saved.outline },
            feet: Feet::load(&saved.feet, fits),
            filter: saved.filter,
            crushes: Crushes::load(&saved.crushes),
            triggers: TriggerOverlaps::new(&saved.triggers, body.position()),
            events: EventQueue::new(&saved.events, &saved.pending_events),
            previous: load_previous(def.rig(), &saved.previous)?,
            body,
        };
        if saved.kind != def.0.identity {
            character.animator.controller.retune();
            character.previous.stack.retune(def.rig());
        }
        Ok(character)
    }
}

fn save_input(input: &HeldInput) -> v2::Input {
    v2::Input {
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

fn load_input(saved: &v2::Input) -> Result<HeldInput> {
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

fn save_posture(Aim { twist, look }: Aim, fits: &[FootFit; MAX_FEET]) -> v2::Posture {
    v2::Posture { twist, look, feet: fits.map(|FootFit { lift, tilt }| v2::FootFit { lift, tilt }) }
}

fn load_posture(&v2::Posture { twist, look, feet }: &v2::Posture) -> (Aim, [FootFit; MAX_FEET]) {
    (Aim { twist, look }, feet.map(|v2::FootFit { lift, tilt }| FootFit { lift, tilt }))
}

fn load_previous(rig: &Rig, saved: &v2::PreviousTick) -> Result<PreviousTick> {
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
        Event::ClipRefused(clip) | Event::ClipBlocked(clip) => def.rig().clip(clip).map(drop),
        Event::StateEntered(id) => ensure(def.state_name(id).is_some(), "events"),
        _ => Ok(()),
    }
}
