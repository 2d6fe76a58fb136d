//! The calls that tick a world. All are uses of one, whose options combine.

use super::run::{WorldParts, tick};
use super::threads::OneThread;
#[cfg(feature = "rayon")]
use super::threads::Pool;
use crate::Result;
use crate::base::check;
use crate::base::slots::CharacterId;
use crate::character::Event;
use crate::collision::{Both, Geometry, Level};
use crate::world::callback::{EventContext, Listener, WorldCallback};
use crate::world::state::World;

/// A tick with options, from [`World::prepare_tick`]. Nothing happens until it is [run](Self::run).
///
/// ```
/// use surefoot::collision::{Level, Object};
/// use surefoot::{CharacterDef, World};
///
/// let mut world = World::new(Level::default());
/// let hero = world.spawn(&CharacterDef::mannequin(), [0.0, 0.5, 0.0])?;
/// let floor = Object::cuboid([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0])?;
/// let mut heard = Vec::new();
/// let mut listen = |_: &mut surefoot::world::EventContext, event| heard.push(event);
/// world.prepare_tick(1.0).geometry(&floor).only(&[hero]).listener(&mut listen).run()?;
/// assert!(world[hero].body().is_grounded() && !heard.is_empty());
/// # Ok::<(), surefoot::Error>(())
/// ```
#[must_use]
pub struct Tick<'a, G, Lent: ?Sized = Level> {
    world: &'a mut World<G>,
    dt: f64,
    lent: Option<&'a Lent>,
    only: Option<&'a [CharacterId]>,
    listener: Listener<'a>,
}

impl<'a, G: Geometry, Lent: Geometry + ?Sized> Tick<'a, G, Lent> {
    /// Calls back for each event of the animation, at its moment.
    pub fn callback(mut self, callback: &'a mut dyn WorldCallback) -> Self {
        self.listener.callback = Some(callback);
        self
    }

    /// Gives a listener every event: those of the animation at their moments, and the rest once all
    /// have moved, in the order of ids.
    pub fn listener(mut self, listener: &'a mut dyn FnMut(&mut EventContext, Event)) -> Self {
        self.listener.of_all = Some(listener);
        self
    }

    /// Puts a geometry beside the world's own level for just this tick, such as a physics engine's scene.
    pub fn geometry<E: Geometry + ?Sized>(self, geometry: &'a E) -> Tick<'a, G, E> {
        let Self { world, dt, only, listener, .. } = self;
        Tick { world, dt, lent: Some(geometry), only, listener }
    }

    /// Advances only these characters. The others hold still and stay solid, and their input waits.
    /// Movers advance as ever, and carry and push everyone.
    pub fn only(self, characters: &'a [CharacterId]) -> Self {
        Self { only: Some(characters), ..self }
    }

    /// Makes the tick. Returns the ids of the characters that a listener [spawned](EventContext::spawn).
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite. Or if a character's animation has events at over 65,536
    /// moments of it: that one stops at the last that it reported, and the rest of the tick is done.
    pub fn run(mut self) -> Result<Vec<CharacterId>> {
        let dt = check::time_step(self.dt)?;
        let (own, parts) = self.world.parts();
        let both = self.lent.map(|lent| Both(own, lent));
        let level: &dyn Geometry = if let Some(both) = &both { both } else { own };
        let parts = WorldParts { level, ..parts };
        let result = tick(parts, self.only, &OneThread, &mut self.listener, dt);
        self.finish(result)
    }

    /// [`run`](Self::run), on the current rayon pool. The result is the same to the bit, and all calls
    /// back come on the caller's thread. Needs the feature `rayon`.
    ///
    /// # Errors
    /// As for `run`.
    #[cfg(feature = "rayon")]
    pub fn par_run(mut self) -> Result<Vec<CharacterId>>
    where
        G: Sync,
        Lent: Sync,
    {
        let dt = check::time_step(self.dt)?;
        let (own, parts) = self.world.parts();
        let both = self.lent.map(|lent| Both(own, lent));
        let level: &(dyn Geometry + Sync) = if let Some(both) = &both { both } else { own };
        let parts = WorldParts { level, ..parts };
        let result = tick(parts, self.only, &Pool(level), &mut self.listener, dt);
        self.finish(result)
    }

    fn finish(self, result: Result<()>) -> Result<Vec<CharacterId>> {
        let queue = self.listener.queue;
        for id in queue.despawns {
            self.world.despawn(id);
        }
        let spawned = queue.spawns.into_iter().map(|character| self.world.add(character)).collect();
        result.map(|()| spawned)
    }
}

/// Each of these has the errors of [`Tick::run`].
impl<G: Geometry> World<G> {
    /// Advances every mover and character by `dt` seconds.
    pub fn tick(&mut self, dt: f64) -> Result<()> {
        self.prepare_tick(dt).run().map(drop)
    }

    /// A tick of `dt` seconds, to give options to.
    pub fn prepare_tick(&mut self, dt: f64) -> Tick<'_, G> {
        Tick { world: self, dt, lent: None, only: None, listener: Listener::default() }
    }

    /// [`tick`](Self::tick), with a [callback](Tick::callback).
    pub fn tick_with(&mut self, dt: f64, callback: &mut dyn WorldCallback) -> Result<()> {
        self.prepare_tick(dt).callback(callback).run().map(drop)
    }

    /// [`tick`](Self::tick), with a [listener](Tick::listener). Returns the ids of those that it spawned.
    pub fn tick_with_events(
        &mut self,
        dt: f64,
        mut listener: impl FnMut(&mut EventContext, Event),
    ) -> Result<Vec<CharacterId>> {
        self.prepare_tick(dt).listener(&mut listener).run()
    }

    /// [`tick`](Self::tick), in a [geometry](Tick::geometry) that it only borrows.
    pub fn tick_in(&mut self, geometry: &dyn Geometry, dt: f64) -> Result<()> {
        self.prepare_tick(dt).geometry(geometry).run().map(drop)
    }

    /// With its level, in the level's own type.
    fn parts(&mut self) -> (&G, WorldParts<'_>) {
        let Self { level, characters, movers, triggers, crowd, hitboxes, buffers } = self;
        (level, WorldParts { level, characters, movers, triggers, crowd, hitboxes, buffers })
    }
}

/// The same [on threads](Tick::par_run). They need the feature `rayon`.
#[cfg(feature = "rayon")]
impl<G: Geometry + Sync> World<G> {
    /// [`tick`](Self::tick), on the current rayon pool.
    pub fn par_tick(&mut self, dt: f64) -> Result<()> {
        self.prepare_tick(dt).par_run().map(drop)
    }

    /// [`tick_with`](Self::tick_with), on the current rayon pool.
    pub fn par_tick_with(&mut self, dt: f64, callback: &mut dyn WorldCallback) -> Result<()> {
        self.prepare_tick(dt).callback(callback).par_run().map(drop)
    }

    /// [`tick_with_events`](Self::tick_with_events), on the current rayon pool.
    pub fn par_tick_with_events(
        &mut self,
        dt: f64,
        mut listener: impl FnMut(&mut EventContext, Event),
    ) -> Result<Vec<CharacterId>> {
        self.prepare_tick(dt).listener(&mut listener).par_run()
    }
}
