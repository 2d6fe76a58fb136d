//! What happened to a character in a tick, until the game has seen it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{StateId, Strike};
use crate::animation::{AnimationEvent, ClipId, MarkerId};
use crate::base::shared::clone_in_place;
use crate::body::{BodyEvent, Name, Stance};
use crate::collision::{MoverId, TriggerId};

/// Something that happened to a character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// From its animation controller; the tick's callback has heard it too.
    Animation(AnimationEvent),
    /// From its body.
    Body(BodyEvent),
    /// An action was not played: it is taller than the room above, or the character is knocked down.
    ClipRefused(ClipId),
    /// Its state machine entered a state.
    StateEntered(StateId),
    /// A mover began to crush it against something.
    Crushed(MoverId),
    /// Its core entered a trigger.
    TriggerEntered(TriggerId),
    /// Its core left a trigger, or the trigger was removed.
    TriggerLeft(TriggerId),
    /// An action was stopped, because it came under a roof that it does not fit.
    ClipBlocked(ClipId),
    /// A [warp](crate::character::Warp) did not reach its target: that was past its limits, or behind a wall.
    WarpFellShort(ClipId),
    /// Its blade struck another character.
    Struck(Strike),
    /// Its [`Follower`](crate::route::Follower) has brought it to its goal.
    Arrived,
    /// Its follower has found no way to its goal.
    NoRoute,
}

/// An [`Event`] without its details. It shows as its name in traces and scenario files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// [`AnimationEvent::Finished`].
    ClipFinished,
    /// [`AnimationEvent::Interrupted`].
    ClipInterrupted,
    /// [`AnimationEvent::Looped`].
    ClipLooped,
    /// [`AnimationEvent::Marker`].
    Marker,
    /// [`AnimationEvent::Footstep`].
    Footstep,
    /// [`Event::StateEntered`].
    StateEntered,
    /// [`Event::ClipRefused`].
    ClipRefused,
    /// [`BodyEvent::Stuck`].
    Stuck,
    /// [`BodyEvent::Squeezed`].
    Squeezed,
    /// [`BodyEvent::StanceChanged`].
    StanceChanged,
    /// [`BodyEvent::StanceBlocked`].
    StanceBlocked,
    /// [`BodyEvent::Jumped`].
    Jumped,
    /// [`BodyEvent::HitCeiling`].
    HitCeiling,
    /// [`BodyEvent::Landed`].
    Landed,
    /// [`Event::Crushed`].
    Crushed,
    /// [`Event::TriggerEntered`].
    TriggerEntered,
    /// [`Event::TriggerLeft`].
    TriggerLeft,
    /// [`BodyEvent::ModeEntered`].
    ModeEntered,
    /// [`BodyEvent::ModeLeft`].
    ModeLeft,
    /// [`BodyEvent::MoveRefused`].
    MoveRefused,
    /// [`BodyEvent::Emitted`].
    Emitted,
    /// [`Event::ClipBlocked`].
    ClipBlocked,
    /// [`Event::WarpFellShort`].
    WarpFellShort,
    /// [`AnimationEvent::WindowOpened`].
    WindowOpened,
    /// [`AnimationEvent::WindowClosed`].
    WindowClosed,
    /// [`Event::Struck`].
    Struck,
    /// [`Event::Arrived`].
    Arrived,
    /// [`Event::NoRoute`].
    NoRoute,
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl EventKind {
    /// Whether it comes with every stride, so that a log would rather leave it out.
    pub fn is_routine(self) -> bool {
        matches!(self, Self::ClipLooped | Self::Footstep)
    }
}

impl Event {
    /// Which kind it is.
    pub fn kind(&self) -> EventKind {
        match self {
            Self::Animation(AnimationEvent::Finished { .. }) => EventKind::ClipFinished,
            Self::Animation(AnimationEvent::Interrupted { .. }) => EventKind::ClipInterrupted,
            Self::Animation(AnimationEvent::Looped { .. }) => EventKind::ClipLooped,
            Self::Animation(AnimationEvent::Marker { .. }) => EventKind::Marker,
            Self::Animation(AnimationEvent::Footstep { .. }) => EventKind::Footstep,
            Self::Animation(AnimationEvent::WindowOpened(_)) => EventKind::WindowOpened,
            Self::Animation(AnimationEvent::WindowClosed(_)) => EventKind::WindowClosed,
            Self::Struck(_) => EventKind::Struck,
            Self::Arrived => EventKind::Arrived,
            Self::NoRoute => EventKind::NoRoute,
            Self::StateEntered(_) => EventKind::StateEntered,
            Self::ClipRefused(_) => EventKind::ClipRefused,
            Self::ClipBlocked(_) => EventKind::ClipBlocked,
            Self::WarpFellShort(_) => EventKind::WarpFellShort,
            Self::Body(BodyEvent::Stuck) => EventKind::Stuck,
            Self::Body(BodyEvent::Squeezed) => EventKind::Squeezed,
            Self::Body(BodyEvent::StanceChanged(_)) => EventKind::StanceChanged,
            Self::Body(BodyEvent::StanceBlocked(_)) => EventKind::StanceBlocked,
            Self::Body(BodyEvent::Jumped) => EventKind::Jumped,
            Self::Body(BodyEvent::HitCeiling) => EventKind::HitCeiling,
            Self::Body(BodyEvent::Landed { .. }) => EventKind::Landed,
            Self::Body(BodyEvent::ModeEntered(_)) => EventKind::ModeEntered,
            Self::Body(BodyEvent::ModeLeft(_)) => EventKind::ModeLeft,
            Self::Body(BodyEvent::MoveRefused(_)) => EventKind::MoveRefused,
            Self::Body(BodyEvent::Emitted(_)) => EventKind::Emitted,
            Self::Crushed(_) => EventKind::Crushed,
            Self::TriggerEntered(_) => EventKind::TriggerEntered,
            Self::TriggerLeft(_) => EventKind::TriggerLeft,
        }
    }

    /// The clip that it is about, if any.
    pub fn clip(&self) -> Option<ClipId> {
        match *self {
            Self::Animation(event) => Some(event.clip()),
            Self::ClipRefused(clip) | Self::ClipBlocked(clip) | Self::WarpFellShort(clip) => {
                Some(clip)
            }
            _ => None,
        }
    }

    /// The name of the mode or the move that it is about, or its own if a move emitted it.
    pub fn name(&self) -> Option<&Name> {
        let Self::Body(event) = self else { return None };
        match event {
            BodyEvent::ModeEntered(name)
            | BodyEvent::ModeLeft(name)
            | BodyEvent::MoveRefused(name)
            | BodyEvent::Emitted(name) => Some(name),
            _ => None,
        }
    }

    /// The marker or the window that it is about, if any.
    pub fn marker(&self) -> Option<MarkerId> {
        use AnimationEvent::{Marker, WindowClosed, WindowOpened};
        match *self {
            Self::Animation(Marker { marker, .. }) => Some(marker),
            Self::Animation(WindowOpened(window) | WindowClosed(window)) => Some(window.marker),
            Self::Struck(strike) => Some(strike.window),
            _ => None,
        }
    }

    /// The mover that it is about, if any.
    pub fn mover(&self) -> Option<MoverId> {
        match *self {
            Self::Crushed(mover) => Some(mover),
            _ => None,
        }
    }

    /// The trigger that it is about, if any.
    pub fn trigger(&self) -> Option<TriggerId> {
        match *self {
            Self::TriggerEntered(trigger) | Self::TriggerLeft(trigger) => Some(trigger),
            _ => None,
        }
    }

    /// The stance that it is about, if any.
    pub fn stance(&self) -> Option<Stance> {
        match *self {
            Self::Body(BodyEvent::StanceChanged(stance) | BodyEvent::StanceBlocked(stance)) => {
                Some(stance)
            }
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct EventQueue {
    events: Vec<Event>,
    /// How many belong to the last tick. The rest came since, and go out with the next.
    published: usize,
}

clone_in_place!(EventQueue: events, published);

impl EventQueue {
    pub fn new(published: &[Event], pending: &[Event]) -> Self {
        // Room up front, so that an ordinary tick never allocates.
        let mut events = Vec::with_capacity(8);
        events.extend(published.iter().chain(pending));
        Self { events, published: published.len() }
    }

    pub fn push(&mut self, event: Event) {
        self.events.push(event);
    }

    #[inline]
    pub fn push_all(&mut self, events: &[BodyEvent]) {
        for &event in events.iter() {
            self.push(Event::Body(event));
        }
    }

    pub fn published(&self) -> &[Event] {
        &self.events[..self.published]
    }

    pub fn pending(&self) -> &[Event] {
        &self.events[self.published..]
    }

    #[inline]
    pub fn publish(&mut self) {
        self.published = self.events.len();
    }

    #[inline]
    pub fn forget_published(&mut self) {
        if self.published > 0 {
            self.events.drain(..std::mem::take(&mut self.published));
        }
    }
}
