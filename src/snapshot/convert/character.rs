//! A character.

use glam::DVec3;

use super::{Convert, same_fields, same_variants};
use crate::Result;
use crate::animation::{AnimationController, Rig, Stack, Transition};
use crate::base::check::{self, ensure};
use crate::base::digest::Digest;
use crate::body::{Body, Outline, Stance};
use crate::character::animator::Animator;
use crate::character::animator::action::RunningAction;
use crate::character::animator::locomotion::{Locomotion, Part};
use crate::character::animator::machine::graph::{ActiveState, Machine, StateGraph};
use crate::character::animator::warp::{Warping, check_limits};
use crate::character::def::Definition;
use crate::character::drawn::adjustments::PreviousTick;
use crate::character::gear::Gear;
use crate::character::input::wishes::Wishes;
use crate::character::matching::Matcher;
use crate::character::overlaps::Crush;
use crate::character::posture::Posture;
use crate::character::{Character, CharacterDef, Crushes, Event, EventQueue, TriggerOverlaps};
use crate::snapshot::{check_numbers, read_character, v3, write_character};

same_fields!(
    Locomotion, v3::Locomotion:
    playing, cue, duck, seconds_in_air, is_backing, twist, grade, tread, since_riser, resume_with
);
same_variants!(Part, v3::Part: Role(role), Stance(stance), Mode(name));
same_fields!(ActiveState, v3::ActiveState: state, seconds, play, has_finished);
same_fields!(Matcher, v3::Matcher: wait, wish, turning);
same_fields!(Crush, v3::Crush: mover, relief, passing);
same_fields!(
    RunningAction, v3::Action:
    id, clip, locks_movement, forced, holds, is_gait, rises, lowers_core, turn_speed
);
same_fields!(
    Warping, v3::Warp:
    play, clip, target, offset, facing, rises, moment, reached, has_finished, max_distance,
    max_speed, added
);

impl Character {
    /// All of its state, for a saved game or another server. Its definition is not included.
    pub fn to_bytes(&self) -> Vec<u8> {
        let kind = self.def.table().convert();
        write_character(&v3::LoneCharacter { kind, character: self.save() })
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
        let (saved, mut kinds) = read_character(bytes, &Vec::from_iter(defs))?;
        Ok((kinds.character(0, saved)?, kinds.into_notes()))
    }

    /// Its part of [`World::state_hash`](crate::World::state_hash), to find who has diverged.
    pub fn state_hash(&self) -> u64 {
        Digest::quick(&(self.def.table().digest, self.save_present()))
    }

    pub(crate) fn save(&self) -> v3::Character {
        let previous = v3::PreviousTick {
            transform: self.previous.transform.convert(),
            stack: self.previous.stack.save(),
            adjustments: self.previous.adjustments.convert(),
        };
        v3::Character { previous, ..self.save_present() }
    }

    /// Without what is interpolated from, which changes nothing to come.
    pub(in crate::snapshot) fn save_present(&self) -> v3::Character {
        let Self { input, animator, posture, body, drawn, crushes, events, .. } = self;
        v3::Character {
            input: save_input(input),
            animator: animator.save(),
            facing: posture.facing,
            outline: posture.outline.convert(),
            ceiling: posture.ceiling,
            aim: posture.aim.convert(),
            body: body.save(),
            drawn: drawn.convert(),
            gear: self.gear.as_deref().map(Gear::convert),
            filter: self.filter.convert(),
            crushes: crushes.0.convert(),
            triggers: self.triggers.ids().into(),
            events: events.published().convert(),
            pending_events: events.pending().convert(),
            previous: v3::PreviousTick {
                transform: v3::DrawTransform { translation: DVec3::ZERO, yaw: 0.0 },
                stack: v3::Stack::default(),
                adjustments: Default::default(),
            },
        }
    }

    /// Refuses what no tick could have left.
    pub(crate) fn load(def: &CharacterDef, saved: &v3::Character) -> Result<Self> {
        check_numbers(saved)?;
        let (events, pending_events) = (saved.events.convert(), saved.pending_events.convert());
        for event in events.iter().chain(&pending_events) {
            check_event(def, event)?;
        }
        let gear: Option<Gear> = saved.gear.convert();
        gear.iter().try_for_each(|gear| gear.check(def.rig()))?;
        let outline: Outline = saved.outline.convert();
        outline.check()?;
        let mut body = Body::load(&saved.body)?;
        body.set_moves(&def.0.moves);
        Ok(Self {
            def: def.clone(),
            input: load_input(&saved.input)?,
            animator: Animator::load(&def.0, &saved.animator)?,
            posture: Posture {
                facing: saved.facing,
                turned: 0.0,
                left_to_turn: 0.0,
                aim: saved.aim.convert(),
                outline,
                ceiling: saved.ceiling,
            },
            drawn: saved.drawn.convert(),
            gear: gear.map(Box::new),
            filter: saved.filter.convert(),
            crushes: Crushes(saved.crushes.convert()),
            triggers: TriggerOverlaps::new(&saved.triggers, body.position()),
            events: EventQueue::new(&events, &pending_events),
            previous: load_previous(def.rig(), &saved.previous)?,
            body,
            sleep: None,
            remote: None,
            correction: None,
        })
    }

    /// Takes up a definition that has changed since it was saved. If that has `stopped_a_play`, what
    /// takes its place shows before the first tick.
    pub(in crate::snapshot) fn settle(&mut self, stopped_a_play: bool) {
        self.animator.controller.retune();
        self.previous.stack.retune(self.def.rig());
        if stopped_a_play || self.animator.controller.clip().is_none() {
            self.resume_animation();
            self.previous.stack.clone_from(self.animator.controller.stack());
        } else if self.previous.stack.base().newest().is_none() {
            self.previous.stack.clone_from(self.animator.controller.stack());
        }
    }
}

fn save_input(input: &Wishes) -> v3::Input {
    v3::Input {
        velocity: input.velocity(),
        facing: input.facing,
        look: input.look,
        stance: input.stance.convert(),
        hang: input.hang,
        vertical: input.vertical,
        fly: input.fly,
        time_scale: input.time_scale,
        hit_stop: input.hit_stop,
        jump: input.jump,
        release_jump: input.release_jump,
        drop: input.drop,
        corners: input.corners.clone(),
    }
}

fn load_input(saved: &v3::Input) -> Result<Wishes> {
    check::velocity("velocity", &saved.velocity.to_array())?;
    let mut input = Wishes::default();
    input.set_velocity(saved.velocity);
    input.facing = saved.facing;
    input.look = saved.look;
    input.stance = saved.stance.convert();
    ensure(input.stance != Stance::Hang, "stance")?;
    input.hang = saved.hang;
    check::velocity("vertical", &[saved.vertical])?;
    input.vertical = saved.vertical;
    input.fly = saved.fly;
    input.time_scale = check::scale("time_scale", saved.time_scale)?;
    input.hit_stop = check::seconds("hit_stop", saved.hit_stop)?;
    input.drop = saved.drop;
    input.corners.clone_from(&saved.corners);
    input.jump = saved.jump;
    input.release_jump = saved.release_jump;
    Ok(input)
}

fn load_previous(rig: &Rig, saved: &v3::PreviousTick) -> Result<PreviousTick> {
    Ok(PreviousTick {
        transform: saved.transform.convert(),
        stack: Stack::load(rig, &saved.stack)?,
        adjustments: saved.adjustments.convert(),
    })
}

/// Its ids must be this definition's, since a game indexes by them.
fn check_event(def: &CharacterDef, event: &Event) -> Result<()> {
    match *event {
        Event::Animation(event) => event.check(def.rig()),
        Event::ClipRefused(clip) | Event::ClipBlocked(clip) | Event::WarpFellShort(clip) => {
            def.rig().clip(clip).map(drop)
        }
        Event::Struck(strike) => ensure(def.rig().marker_name(strike.window).is_some(), "events"),
        Event::StateEntered(id) => ensure(def.state_name(id).is_some(), "events"),
        _ => Ok(()),
    }
}

impl Animator {
    fn save(&self) -> v3::Animator {
        let Machine { ref parameters, ref active, jumped, landed } = self.machine;
        let (parameters, places) = (parameters.clone(), active.convert());
        v3::Animator {
            controller: self.controller.save(),
            locomotion: self.locomotion.convert(),
            action: self.action.convert(),
            warp: self.warp.convert(),
            machine: v3::Machine { parameters, places, jumped, landed },
            gait_cycle: self.gait_cycle,
            headroom: self.headroom,
            is_down: self.is_down,
            matcher: self.matcher.convert(),
        }
    }

    fn load(def: &Definition, saved: &v3::Animator) -> Result<Self> {
        if let Some(action) = saved.action {
            action.clip.map(|clip| def.rig.clip(clip)).transpose()?;
            check::in_range("turn_speed", action.turn_speed, 0.0..=1e9)?;
        }
        if let Some(warp) = saved.warp {
            check::in_range("moment", warp.moment, 0.0..=def.rig.clip(warp.clip)?.duration())?;
            check::seconds("reached", warp.reached)?;
            check_limits(warp.max_distance, warp.max_speed)?;
        }
        let locomotion: Locomotion = saved.locomotion.convert();
        locomotion.resume_with.iter().try_for_each(Transition::check)?;
        Ok(Self {
            controller: AnimationController::load(&def.rig, &saved.controller)?,
            locomotion,
            action: saved.action.convert(),
            warp: saved.warp.convert(),
            machine: load_machine(&def.graph, &saved.machine)?,
            gait_cycle: saved.gait_cycle,
            headroom: saved.headroom,
            is_down: saved.is_down,
            matcher: saved.matcher.convert(),
        })
    }
}

fn load_machine(graph: &StateGraph, saved: &v3::Machine) -> Result<Machine> {
    ensure(saved.places.iter().all(|active| graph.state_name(active.state).is_some()), "places")?;
    let layers = saved.places.iter().map(|active| graph.layer_of(active.state));
    ensure(layers.eq(graph.starts.iter().map(|&start| graph.layer_of(start))), "places")?;
    ensure(saved.parameters.len() == graph.parameters.len(), "parameters")?;
    Ok(Machine {
        parameters: saved.parameters.clone(),
        active: saved.places.convert(),
        jumped: saved.jumped,
        landed: saved.landed,
    })
}
