//! What must hold of every character after every tick, whatever its input.

use std::cell::OnceCell;
use std::collections::VecDeque;

use glam::DVec3;

use super::report::Mismatch;
use crate::animation::{AnimationEvent, PlayId, Pose};
use crate::base::slots::CharacterId;
use crate::character::{Character, Event};
use crate::collision::{Geometry, Grid, Owner};
use crate::scenario::script::{News, Script};
use crate::world::World;

/// End events that are remembered, to find one that comes twice.
const REMEMBERED: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Invariants {
    /// The one-shots that its input has played, each with the seconds of its own time in which it must end.
    owed: Vec<(PlayId, f64)>,
    /// What was left of a hit-stop after the last tick.
    was_stopped: bool,
    ended: VecDeque<PlayId>,
    was_stuck: bool,
    pose: Pose,
}

fn broken(expected: &str, actual: String) -> Mismatch {
    (expected.to_owned(), actual)
}

impl Invariants {
    /// It must see every tick of the actor's.
    pub fn after_tick(
        &mut self,
        script: &Script,
        cores: &Cores,
        actor: usize,
        id: CharacterId,
    ) -> Option<Mismatch> {
        let character = &script.world[id];
        let mut may_be_stuck = self.was_stuck || script.has_edited_blocks;
        // A tick in which a hit-stop began or ended is not counted at all.
        let mut is_stopped =
            std::mem::replace(&mut self.was_stopped, character.input.hit_stop > 0.0);
        for news in &script.news[actor] {
            match *news {
                News::MayBeBuried => may_be_stuck = true,
                News::HitStop => is_stopped = true,
                News::OneShot(play, seconds) => self.owed.push((play, seconds)),
            }
        }
        let dt = if is_stopped { 0.0 } else { character.time_scale() / script.hz };
        self.was_stuck = character.body().is_stuck();
        let ends = self.check_end_events(character);
        for owed in &mut self.owed {
            owed.1 -= dt;
        }
        ends.or_else(|| self.check_numbers(character)).or_else(|| {
            if self.was_stuck {
                let found = "stuck, where nothing had put it";
                return (!may_be_stuck).then(|| broken("no overlap", found.into()));
            }
            check_scenery(&script.world, character)
                .or_else(|| check_crowd(script, cores, id))
                .or_else(|| check_step(script, actor, character))
        })
    }

    fn check_end_events(&mut self, character: &Character) -> Option<Mismatch> {
        let expected = "one end notice for each one-shot";
        for event in character.events() {
            let Event::Animation(
                AnimationEvent::Finished { play, .. } | AnimationEvent::Interrupted { play, .. },
            ) = *event
            else {
                continue;
            };
            if self.ended.contains(&play) {
                return Some(broken(expected, format!("two for {play:?}")));
            }
            self.owed.retain(|owed| owed.0 != play);
            self.ended.truncate(REMEMBERED - 1);
            self.ended.push_front(play);
        }
        let late = self.owed.iter().find(|owed| owed.1 < -1e-6)?;
        Some(broken(expected, format!("none for {:?}", late.0)))
    }

    fn check_numbers(&mut self, character: &Character) -> Option<Mismatch> {
        if let Err(error) = Character::load(character.def(), &character.save()) {
            return Some(broken("a state that a snapshot can hold", error.problem().into()));
        }
        character.pose(&mut self.pose);
        let joint = self.pose.matrices().iter().position(|matrix| !matrix.is_finite())?;
        Some(broken("a finite pose", format!("NaN or infinity in joint {joint}")))
    }
}

fn check_step(script: &Script, actor: usize, character: &Character) -> Option<Mismatch> {
    // Whoever an edit buries is put outside it.
    let before = script.before[actor].filter(|_| !script.has_edited_blocks)?;
    before.check_step(character, character.time_scale() / script.hz, script.mover_travel)
}

fn check_scenery(world: &World, character: &Character) -> Option<Mismatch> {
    let (core, mut overlapped) = (character.body().core(), None);
    let filter = character.body.motor.solid_filter(character.filter.layers, false);
    world.scenery().solids(&core, &mut |solid| {
        let is_passing = character.crushes.passing().any(|id| solid.owner() == Owner::Mover(id));
        if !is_passing
            && !solid.is_one_way()
            && filter.meets(solid.passage())
            && solid.first_overlap(&core, DVec3::ZERO).is_some()
        {
            overlapped = Some(solid.owner());
        }
    });
    let what = match overlapped? {
        Owner::Mover(id) => format!("mover {:?}", world.mover(id)?.name()),
        Owner::Terrain => "the terrain".into(),
        Owner::Object(_) => "a block, mesh, box or bar".into(),
        _ => "blocks".into(),
    };
    Some(broken("no overlap", format!("its core is in {what}")))
}

fn check_crowd(script: &Script, cores: &Cores, id: CharacterId) -> Option<Mismatch> {
    let other = &script.actors[cores.first_overlap(script, id)?];
    Some(broken("no overlap", format!("its core is in {:?}", other.name)))
}

/// The cores of the actors after one tick, filed when they are first needed. It is not the world's
/// own broad phase, since that is under test.
#[derive(Default)]
pub(crate) struct Cores(OnceCell<Grid<CharacterId, usize>>);

/// One that was put in another may have had no room to step aside yet.
fn must_be_clear(character: &Character) -> bool {
    !character.collision_filter().is_ghost()
        && !character.body.motor.may_overlap_others
        && !character.body().is_stuck()
}

impl Cores {
    /// The index of the first actor that a character is in, and should not be.
    pub(super) fn first_overlap(&self, script: &Script, id: CharacterId) -> Option<usize> {
        let me = Some(&script.world[id]).filter(|me| must_be_clear(me))?;
        let (core, mut first) = (me.body().core(), None::<usize>);
        self.0.get_or_init(|| file(script)).search(&core, |other_id, &actor| {
            let other = &script.world[other_id];
            if other_id != id
                && other.body().core().overlaps(&core)
                && other.collision_filter().meets(&me.collision_filter())
            {
                first = Some(first.map_or(actor, |first| first.min(actor)));
            }
        });
        first
    }
}

fn file(script: &Script) -> Grid<CharacterId, usize> {
    let mut grid = Grid::default();
    // Backward, so that each joins its cells' chains at the head.
    for (&actor, &id) in script.progress.ids.iter().rev() {
        if must_be_clear(&script.world[id]) {
            grid.set(id, script.world[id].body().core(), actor);
        }
    }
    grid
}
