//! Worlds and their ticks.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::Mutex;

use surefoot::collision::Level;
use surefoot::route::Navigators;
use surefoot::scenario::{Loader, Run};
use surefoot::{Character, World};

use crate::boundary::error::{Error, Result, SfStatus, guarded, returning};
use crate::boundary::files::{self, SfFile};
use crate::boundary::handles::{self, Handle, handle, stale};
use crate::boundary::pointers::{SfText, Texts};
use crate::character::SfCharacterId;
use crate::event::SfEvent;

/// A level, and all that is in it. One thread may use it at a time.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub struct SfWorld {
    /// 0 for none.
    pub bits: u64,
}

handle!(SfWorld, Mutex<Game>, "world");

/// Hears an event inside the tick. It may read the event's character and give it orders; a clip that it
/// plays gets the rest of the tick's time. It must return, and not throw or `longjmp`.
pub type SfListener = Option<extern "C" fn(user: *mut c_void, event: &SfEvent)>;

pub(crate) struct Game {
    pub driver: Driver,
    pub navigators: Navigators,
}

/// Who changes a world.
pub(crate) enum Driver {
    Caller(Box<World>),
    Scenario(Box<Run>),
}

impl Driver {
    pub fn world(&self) -> &World {
        match self {
            Self::Caller(world) => world,
            Self::Scenario(run) => run.world(),
        }
    }

    pub fn world_mut(&mut self) -> Result<&mut World> {
        match self {
            Self::Caller(world) => Ok(world),
            Self::Scenario(_) => Err(Error::new(
                SfStatus::Unsupported,
                "a scenario's world is only to be read; restore a snapshot of it in one of your own",
            )),
        }
    }
}

/// The character whose event a listener is hearing, while its world is in use.
#[derive(Clone, Copy)]
struct Heard {
    world: SfWorld,
    id: SfCharacterId,
    character: NonNull<Character>,
}

thread_local! {
    static HEARD: Cell<Option<Heard>> = const { Cell::new(None) };
}

impl SfWorld {
    fn driven_by(driver: Driver) -> Self {
        Self::new(Mutex::new(Game { driver, navigators: Navigators::default() }))
    }

    pub(crate) fn read<R>(self, work: impl FnOnce(&World) -> Result<R>) -> Result<R> {
        handles::with(self, |game| work(game.driver.world()))
    }

    pub(crate) fn change<R>(self, work: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
        handles::with(self, |game| work(game.driver.world_mut()?))
    }

    pub(crate) fn read_character<R>(
        self,
        id: SfCharacterId,
        work: impl FnOnce(&Character) -> Result<R>,
    ) -> Result<R> {
        if self.heard(id).is_some() {
            return self.change_character(id, |character| work(character));
        }
        self.read(|world| work(world.character(id.into()).ok_or_else(|| stale("character"))?))
    }

    pub(crate) fn change_character<R>(
        self,
        id: SfCharacterId,
        work: impl FnOnce(&mut Character) -> Result<R>,
    ) -> Result<R> {
        if let Some(mut character) = self.heard(id) {
            // SAFETY: it is there only while the tick that has lent it waits for the listener, on this
            // thread. No `work` calls back, so this is the only reference in use.
            return work(unsafe { character.as_mut() });
        }
        self.change(|world| work(world.character_mut(id.into()).ok_or_else(|| stale("character"))?))
    }

    fn heard(self, id: SfCharacterId) -> Option<NonNull<Character>> {
        let heard = HEARD.get()?;
        (heard.world == self && heard.id == id).then_some(heard.character)
    }
}

/// An empty world.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_new(world: Option<&mut MaybeUninit<SfWorld>>) -> SfStatus {
    let empty = || Box::new(World::new(Level::default()));
    returning(world, || Ok(SfWorld::driven_by(Driver::Caller(empty()))))
}

/// Frees it, with all that is in it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_free(world: SfWorld) -> SfStatus {
    world.free()
}

/// Advances it by `dt` seconds. The `listener` may be null; it is given `user`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_tick(
    world: SfWorld,
    dt: f64,
    listener: SfListener,
    user: *mut c_void,
) -> SfStatus {
    guarded(|| {
        let Some(listener) = listener else { return world.change(|it| Ok(it.tick(dt)?)) };
        world.change(|it| {
            it.tick_with_events(dt, |context, event| {
                let (id, mut texts) = (context.id().into(), Texts::default());
                let event = SfEvent::new(id, context.character().def(), &event, &mut texts);
                // A listener may tick another world.
                let outer =
                    HEARD.replace(Some(Heard { world, id, character: context.character().into() }));
                listener(user, &event);
                HEARD.set(outer);
            })?;
            Ok(())
        })
    })
}

/// A hash of all its state. The same input gives the same on every machine, and in every language.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_hash(world: SfWorld, hash: Option<&mut MaybeUninit<u64>>) -> SfStatus {
    returning(hash, || world.read(|world| Ok(world.state_hash())))
}

/// The world of a scenario file, which is read as by `sf_def_load`. Only `sf_scenario_step` changes it.
///
/// # Safety
/// `files` points to `file_count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_scenario_start(
    path: SfText,
    files: *const SfFile,
    file_count: usize,
    world: Option<&mut MaybeUninit<SfWorld>>,
) -> SfStatus {
    returning(world, || {
        // SAFETY: by this function's contract.
        let options = unsafe { files::options(files, file_count) }?;
        let run = Loader::default().options(options).load(path.read()?)?.start()?;
        Ok(SfWorld::driven_by(Driver::Scenario(Box::new(run))))
    })
}

/// Runs its next tick, unless it is over.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_step(
    world: SfWorld,
    has_ticked: Option<&mut MaybeUninit<bool>>,
) -> SfStatus {
    returning(has_ticked, || {
        handles::with(world, |game| match &mut game.driver {
            Driver::Scenario(run) => Ok(run.step()?),
            Driver::Caller(_) => Err(Error::invalid("this world has no scenario; tick it instead")),
        })
    })
}
