//! What happened in a tick.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use surefoot::animation::AnimationEvent;
use surefoot::body::BodyEvent;
use surefoot::{CharacterDef, Event, EventKind};

use crate::boundary::error::SfStatus;
use crate::boundary::handles::bits_of;
use crate::boundary::pointers::{Loan, SfText, Texts, lending};
use crate::boundary::values::{SfVec3, index_or_none};
use crate::character::SfCharacterId;
use crate::level::SfTriggerId;
use crate::mover::SfMoverId;
use crate::world::SfWorld;

/// The manual's page on characters says when each comes.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is the `EventKind` of its name")]
pub enum SfEventKind {
    /// One that is newer than this interface.
    Other,
    ClipFinished,
    ClipInterrupted,
    ClipLooped,
    ClipRefused,
    ClipBlocked,
    Marker,
    WindowOpened,
    WindowClosed,
    Footstep,
    StateEntered,
    Stuck,
    Squeezed,
    StanceChanged,
    StanceBlocked,
    Jumped,
    HitCeiling,
    Landed,
    Crushed,
    TriggerEntered,
    TriggerLeft,
    ModeEntered,
    ModeLeft,
    MoveRefused,
    Emitted,
    WarpFellShort,
    Struck,
    Arrived,
    NoRoute,
}

impl From<EventKind> for SfEventKind {
    fn from(kind: EventKind) -> Self {
        macro_rules! by_name {
            ($($name:ident),+) => {
                match kind {
                    $(EventKind::$name => Self::$name,)+
                    _ => Self::Other,
                }
            };
        }
        by_name! {
            ClipFinished, ClipInterrupted, ClipLooped, ClipRefused, ClipBlocked, Marker, WindowOpened,
            WindowClosed, Footstep, StateEntered, Stuck, Squeezed, StanceChanged, StanceBlocked, Jumped,
            HitCeiling, Landed, Crushed, TriggerEntered, TriggerLeft, ModeEntered, ModeLeft, MoveRefused,
            Emitted, WarpFellShort, Struck, Arrived, NoRoute
        }
    }
}

/// Something that happened to a character. What its kind has no use for is 0, -1 or empty.
#[repr(C)]
pub struct SfEvent {
    /// What happened.
    pub kind: SfEventKind,
    /// To whom.
    pub character: SfCharacterId,
    /// The index of its clip.
    pub clip: i32,
    /// The name of that.
    pub clip_name: SfText,
    /// That of its marker, window, foot, state, stance or move.
    pub name: SfText,
    /// The index of the foot, or of the victim's bone that was struck.
    pub joint: i32,
    /// The mover that crushes.
    pub mover: SfMoverId,
    /// The trigger that was entered or left.
    pub trigger: SfTriggerId,
    /// Who was struck.
    pub victim: SfCharacterId,
    /// Where.
    pub point: SfVec3,
    /// The m/s of a landing.
    pub speed: f64,
}

impl SfEvent {
    pub(crate) fn new(
        character: SfCharacterId,
        def: &CharacterDef,
        event: &Event,
        texts: &mut Texts,
    ) -> Self {
        let clip_name = event.clip().map(|clip| def.rig().clip_key(clip));
        let mut own = Self {
            kind: event.kind().into(),
            character,
            clip: index_or_none(event.clip().map(|clip| clip.index())),
            clip_name: texts.add(&clip_name.unwrap_or_default()),
            name: texts.add(name_in(def, event).unwrap_or_default()),
            joint: -1,
            mover: SfMoverId { bits: event.mover().map_or(0, bits_of) },
            trigger: SfTriggerId { bits: event.trigger().map_or(0, bits_of) },
            victim: SfCharacterId::default(),
            point: SfVec3::default(),
            speed: 0.0,
        };
        match *event {
            Event::Animation(AnimationEvent::Footstep { foot, .. }) => {
                own.joint = foot.index() as i32
            }
            Event::Body(BodyEvent::Landed { speed, .. }) => own.speed = speed,
            Event::Struck(strike) => {
                own.joint = strike.bone.index() as i32;
                (own.victim, own.point) = (strike.victim.into(), strike.point.into());
            }
            _ => {}
        }
        own
    }
}

fn name_in<'a>(def: &'a CharacterDef, event: &'a Event) -> Option<&'a str> {
    match *event {
        Event::Animation(AnimationEvent::Footstep { foot, .. }) => {
            Some(def.rig().skeleton().joint(foot).ok()?.name())
        }
        Event::StateEntered(state) => def.state_name(state),
        _ if event.marker().is_some() => def.rig().marker_name(event.marker()?),
        _ if event.stance().is_some() => Some(def.stance_name(event.stance()?)),
        _ => Some(event.name()?.as_str()),
    }
}

/// Lends the events of its last tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_events(
    world: SfWorld,
    events: Option<&mut MaybeUninit<*const SfEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfEvent>> = const { Loan::cell() });
    lending(&LOAN, events, count, |loan| {
        world.read(|world| {
            for (id, event) in world.events() {
                loan.items.push(SfEvent::new(id.into(), world[id].def(), &event, &mut loan.texts));
            }
            Ok(())
        })
    })
}
