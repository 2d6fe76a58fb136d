//! Ticks in geometry that a world only borrows, such as a physics engine's scene.

use super::callback::{EventContext, Listener};
use super::tick::crowding::{member, scenery};
use super::tick::parts::WorldParts;
use super::tick::threads::OneThread;
use super::tick::tick;
use super::{CharacterId, World};
use crate::body::Touch;
use crate::collision::{Both, Geometry, Solid};
use crate::{Event, Result, check};

impl<G: Geometry> World<G> {
    /// [`tick`](Self::tick), with `geometry` beside its own level for just this tick.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn tick_in(&mut self, geometry: &dyn Geometry, dt: f64) -> Result<()> {
        self.tick_in_with_events(geometry, dt, |_, _| {}).map(drop)
    }

    /// [`tick_in`](Self::tick_in), with a listener as [`tick_with_events`](Self::tick_with_events) has.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn tick_in_with_events(
        &mut self,
        geometry: &dyn Geometry,
        dt: f64,
        mut listener: impl FnMut(&mut EventContext, Event),
    ) -> Result<Vec<CharacterId>> {
        let (dt, mut owner) = (check::time_step(dt)?, Listener::of_all(&mut listener));
        let (_, parts) = self.parts();
        let result = tick(
            WorldParts { level: &Both(parts.level, geometry), ..parts },
            &OneThread,
            &mut owner,
            dt,
        );
        result.and(Ok(self.carry_out(owner.queue)))
    }

    /// What a character [touches](crate::body::Body::touches): the level, movers and other characters.
    pub fn touches(&self, id: CharacterId) -> impl Iterator<Item = Touch> + use<G> {
        self.touches_in(&Vec::<Solid>::new(), id)
    }

    /// The same, with the geometry that it was ticked in.
    pub fn touches_in(
        &self,
        geometry: &dyn Geometry,
        id: CharacterId,
    ) -> impl Iterator<Item = Touch> + use<G> {
        let touches = self.character(id).map(|character| {
            let (level, me) = (Both(&self.level, geometry), member(id, character));
            let scene = scenery(&level, &self.movers, character).with_crowd(&self.crowd, &me);
            character.body().touches_among(&scene)
        });
        touches.into_iter().flatten()
    }
}
