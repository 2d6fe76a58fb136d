//! The tick.

use glam::DVec3;

use super::crowding::{make_room, member, scenery};
use super::{World, WorldCallback};
use crate::collision::{Aabb, Geometry, Member, Nearby};
use crate::{Result, check};

impl<G: Geometry> World<G> {
    /// Advances every mover and character by `dt` seconds.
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
        self.characters.values_mut().for_each(|character| character.begin_tick(dt));
        self.advance_movers(dt);
        self.animate(dt, callback);
        self.part_newcomers();
        self.move_bodies(dt);
        for character in self.characters.values_mut() {
            self.triggers.fire(character);
            character.report_events();
        }
        Ok(())
    }

    fn animate(&mut self, dt: f64, callback: &mut (impl WorldCallback + ?Sized)) {
        for (id, character) in &mut self.characters {
            let (scenery, me) =
                (scenery(&self.level, &self.movers, character), member(id, character));
            let may_duck = character.may_duck(&scenery.with_crowd(&self.crowd, &me));
            character.animate(may_duck, dt, |character, event| {
                callback.on_animation(id, character, event)
            });
            self.crowd.set(Member { travel: character.free_travel(dt), ..member(id, character) });
        }
    }

    fn part_newcomers(&mut self) {
        for (id, character) in self.characters.iter_mut().filter(|entry| entry.1.body().may_intrude)
        {
            make_room(id, character, scenery(&self.level, &self.movers, character), &self.crowd);
            let travel = self.crowd.get(id).map(|member| member.travel).unwrap_or_default();
            self.crowd.set(Member { travel, ..member(id, character) });
        }
    }

    /// One at a time, each against the others as they are then, so no two ever overlap.
    fn move_bodies(&mut self, dt: f64) {
        for (id, character) in &mut self.characters {
            let me = self.crowd.get(id).copied().unwrap_or_else(|| member(id, character));
            let (region, [fixed, moving]) = (character.surroundings(me.travel), &mut self.nearby);
            let level = Nearby::new(&self.level, &region, fixed);
            let scene = scenery(&level, &self.movers, character).with_crowd(&self.crowd, &me);
            // Limbs and feet look for movers, but only the core meets other characters.
            let beside = DVec3::new(0.02, 0.0, 0.02) * me.core.size().x;
            let path = me.core.swept(me.travel);
            let path = Aabb::new(
                path.min.with_y(region.min.y) - beside,
                path.max.with_y(region.max.y) + beside,
            );
            let scene = scene.knowing(if scene.has_movers() { &region } else { &path }, moving);
            character.move_body(&scene, dt, &mut self.scratch);
            self.crowd.set(member(id, character));
        }
    }
}
