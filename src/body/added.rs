//! The modes and abilities that were added to a body, and what each knows of it.

use std::fmt;
use std::sync::Arc;

use super::context::memory::Jump;
use super::{
    Ability, BodyEvent, BodyEvents, Button, Memory, Mode, ModePose, Motor, Name, Offers, Step,
};
use crate::base::shared::clone_in_place;
use crate::{Error, Result};

/// What a snapshot can hold, with room to multiply.
const MAX_NUMBER: f64 = 1e14;
/// Seconds for which a mode that the game has ended does not begin again.
const REST: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MoveState {
    pub name: Name,
    pub memory: Memory,
    pub button: Button,
    /// It refused in the last step.
    pub is_refusing: bool,
    /// The game has turned it off; and seconds for which it is off all the same.
    pub is_off: bool,
    pub rest: f64,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Running {
    pub moves: Moves,
    /// For each of those. A body that has been read back has these before it has its moves.
    pub states: Vec<MoveState>,
    pub active: Option<Name>,
    /// A launch or a teleport has taken the body from that mode.
    pub is_cut_short: bool,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct AddedMoves {
    pub running: Running,
    pub pose: Option<ModePose>,
}

clone_in_place!(Running: moves, states, active, is_cut_short);
clone_in_place!(AddedMoves: running, pose);

impl MoveState {
    /// Whether it is asked in this step. If not, a press of its button is refused.
    fn is_on(&self, entry: &Entry, step: &mut Step) -> bool {
        let is_able = !step.input.is_limp || matches!(entry, Entry::Mode(it) if it.holds_limp());
        let is_on = !self.is_off && self.rest == 0.0 && is_able;
        if !is_on && self.button.is_new {
            step.events.push(BodyEvent::MoveRefused(self.name));
        }
        is_on
    }

    fn call<T>(&mut self, step: &mut Step, call: impl FnOnce(&mut Memory, &mut Step) -> T) -> T {
        step.caller.button = self.button;
        if step.input.is_locked {
            // The mode that has the body keeps its button, or a lock would let go of a rope.
            let is_held = self.button.is_held && step.mode == self.name;
            step.caller.button = Button { is_held, is_new: false, ..self.button };
            step.caller.has_refused = self.button.is_new;
        }
        let result = call(&mut self.memory, step);
        let is_tame = |number: &f64| number.abs() < MAX_NUMBER;
        if !self.memory.0.iter().fold(true, |all, number| all & is_tame(number)) {
            self.memory.0 = self.memory.0.map(|number| if is_tame(&number) { number } else { 0.0 });
        }
        let has_refused = std::mem::take(&mut step.caller.has_refused);
        if !std::mem::replace(&mut self.is_refusing, has_refused) && has_refused {
            step.events.push(BodyEvent::MoveRefused(self.name));
        }
        result
    }
}

impl Running {
    /// Each keeps the memory that the body has under its name.
    pub fn set_moves(&mut self, moves: &Moves) {
        let state = |&name: &Name| {
            let known = self.states.iter().find(|state| state.name == name);
            known.copied().unwrap_or(MoveState { name, ..MoveState::default() })
        };
        self.states = moves.names().map(state).collect();
        self.moves = moves.clone();
    }

    /// The active mode, and its place.
    pub fn mode(&self) -> Option<(usize, &dyn Mode)> {
        let index = self.moves.names().position(|&name| Some(name) == self.active)?;
        let Entry::Mode(mode) = &self.moves.0[index].1 else { return None };
        Some((index, &**mode))
    }

    /// The place and the state of the active mode.
    pub fn mode_state(&self) -> Option<(usize, MoveState)> {
        self.mode().map(|(index, _)| (index, self.states[index]))
    }

    /// Takes back a step of the mode that was active.
    pub fn restore_mode(&mut self, index: usize, state: MoveState) {
        self.states[index] = state;
        self.active = Some(state.name);
    }

    /// Ends the active mode in the next step, and keeps it from beginning again at once.
    pub fn end_mode(&mut self) {
        if let Some((index, _)) = self.mode() {
            self.states[index].rest = REST;
            self.is_cut_short = true;
        }
    }

    /// Lets a mode take the body over, and then lets the abilities act.
    pub fn choose(&mut self, step: &mut Step) {
        let goes_on = self.mode().is_some_and(|(index, mode)| {
            !self.states[index].is_off && (!step.input.is_limp || mode.holds_limp())
        });
        if std::mem::take(&mut self.is_cut_short) || step.motor.is_flying || !goes_on {
            self.leave(step.motor, step.events);
        }
        step.mode = self.active.unwrap_or(step.mode);
        if let Some(name) = self.first_to_begin(step) {
            if let Some(old) = self.active.replace(name) {
                step.events.push(BodyEvent::ModeLeft(old));
            }
            step.events.push(BodyEvent::ModeEntered(name));
            step.mode = name;
            *step.jump = Jump::default();
            step.caller.has_ended = false;
            // It has begun where the body is, and might end at once where the lead is.
            step.motor.drop_lead();
        }
        for ((_, entry), state) in self.moves.0.iter().zip(&mut self.states) {
            if let Entry::Ability(ability) = entry
                && state.is_on(entry, step)
            {
                state.call(step, |memory, step| ability.act(memory, step));
            }
        }
        if std::mem::take(&mut step.caller.has_ended) || self.active.is_none() {
            self.leave(step.motor, step.events);
        }
    }

    fn first_to_begin(&mut self, step: &mut Step) -> Option<Name> {
        for ((name, entry), state) in self.moves.0.iter().zip(&mut self.states) {
            let Entry::Mode(mode) = entry else { continue };
            if *name == step.mode || step.motor.is_flying || !state.is_on(entry, step) {
                continue;
            }
            let held = step.motor.anchor.take();
            if state.call(step, |memory, step| mode.try_begin(memory, step)) {
                return Some(*name);
            }
            step.motor.anchor = held;
        }
        None
    }

    /// Returns false if no mode is active.
    pub fn step_mode(&mut self, step: &mut Step) -> bool {
        let index = self.mode().map(|(index, _)| index);
        let Some((Entry::Mode(mode), state)) =
            index.map(|index| (&self.moves.0[index].1, &mut self.states[index]))
        else {
            return false;
        };
        state.call(step, |memory, step| mode.step(memory, step));
        if step.caller.has_ended {
            self.leave(step.motor, step.events);
        }
        true
    }

    pub fn leave(&mut self, motor: &mut Motor, events: &mut BodyEvents) {
        motor.anchor = None;
        if let Some(name) = self.active.take() {
            events.push(BodyEvent::ModeLeft(name));
        }
    }

    pub fn end_step(&mut self, dt: f64) {
        for state in &mut self.states {
            state.button.is_new = false;
            state.rest = (state.rest - dt).max(0.0);
        }
    }
}

#[derive(Clone)]
pub(super) enum Entry {
    Mode(Arc<dyn Mode>),
    Ability(Arc<dyn Ability>),
}

/// Modes and abilities, beside the walking, falling, hanging, flying and jumping that every body has.
/// They are asked in the order in which they were added. Clones share one list.
#[derive(Clone, Default)]
#[must_use]
pub struct Moves(pub(super) Arc<Vec<(Name, Entry)>>);

impl Moves {
    /// These, and then a mode.
    ///
    /// # Errors
    /// If its name is taken, empty, or longer than [`Name::MAX_BYTES`].
    pub fn with_mode(self, mode: impl Mode + 'static) -> Result<Self> {
        let name = self.check_name(mode.name())?;
        Ok(self.with(name, Entry::Mode(Arc::new(mode))))
    }

    /// These, and then an ability.
    ///
    /// # Errors
    /// As for [`with_mode`](Self::with_mode).
    pub fn with_ability(self, ability: impl Ability + 'static) -> Result<Self> {
        let name = self.check_name(ability.name())?;
        Ok(self.with(name, Entry::Ability(Arc::new(ability))))
    }

    /// Their names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> + Clone {
        self.0.iter().map(|entry| &entry.0)
    }

    /// The names of the modes that a body with these can be in.
    pub(crate) fn modes(&self) -> impl Iterator<Item = &Name> + Clone {
        let added = self.0.iter().filter(|entry| matches!(entry.1, Entry::Mode(_)));
        BASIC.iter().chain(added.map(|entry| &entry.0))
    }

    pub(crate) fn offer(&self, offers: &mut Offers) {
        for (name, entry) in self.0.iter() {
            offers.asked = *name;
            match entry {
                Entry::Mode(mode) => mode.offer(offers),
                Entry::Ability(ability) => ability.offer(offers),
            }
        }
    }

    pub(crate) fn find(&self, name: &str) -> Result<usize> {
        let unknown = || Error::unknown("move", name, self.names().map(Name::as_str));
        self.names().position(|other| *other == name).ok_or_else(unknown)
    }

    pub(crate) fn then(self, others: &Self) -> Result<Self> {
        others.0.iter().try_fold(self, |all, (name, entry)| {
            all.check_name(name.as_str()).map(|name| all.with(name, entry.clone()))
        })
    }

    pub(crate) fn without(mut self, names: &[Name]) -> Self {
        Arc::make_mut(&mut self.0).retain(|entry| !names.contains(&entry.0));
        self
    }

    fn with(mut self, name: Name, entry: Entry) -> Self {
        Arc::make_mut(&mut self.0).push((name, entry));
        self
    }

    fn check_name(&self, text: &str) -> Result<Name> {
        let name = Name::new(text);
        if text.is_empty() || name != text {
            let cure = format!("give it a name of 1 to {} bytes", Name::MAX_BYTES);
            return Err(Error::invalid(format!("a move is named {text:?}"), cure));
        }
        if BASIC.iter().chain(self.names()).any(|other| *other == name) {
            let cure = "give each a name of its own";
            return Err(Error::invalid(format!("two moves are named {text:?}"), cure));
        }
        Ok(name)
    }
}

static BASIC: [Name; 4] = [Name::WALK, Name::FALL, Name::HANG, Name::FLY];

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

/// Lists are alike if their names are.
impl PartialEq for Moves {
    fn eq(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }
}
