//! The tick.

use super::{World, WorldCallback};
use crate::collision::Geometry;
use crate::{Result, check};

impl<G: Geometry> World<G> {
    /// Advances every character by `dt` seconds.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn tick(&mut self, dt: f64) -> Result<()> {
        self.tick_with(dt, &mut ())
    }

    /// [`tick`](Self::tick), with a callback for when one-shots end.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn tick_with(
        &mut self,
        dt: f64,
        callback: &mut (impl WorldCallback + ?Sized),
    ) -> Result<()> {
        check::time_step(dt)?;
        for (id, character) in &mut self.characters {
            character.animate(&self.level, dt, |character, event| {
                callback.on_animation(id, character, event)
            });
        }
        for character in self.characters.values_mut() {
            character.move_body(&self.level, dt, &mut self.scratch);
            character.report_events();
        }
        Ok(())
    }
}
