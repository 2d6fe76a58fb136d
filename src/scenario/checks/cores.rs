//! Finds characters that are in each other.

use std::cell::OnceCell;

use crate::base::slots::CharacterId;
use crate::character::Character;
use crate::collision::Grid;
use crate::scenario::script::Script;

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
