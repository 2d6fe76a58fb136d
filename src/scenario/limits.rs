//! The limits that keep a run's memory within bounds, where a few lines of a file can ask for much.

use crate::collision::{Bvh, Trigger};
use crate::world::World;
use crate::{Error, ErrorKind, Result};

const MAX_CHARACTERS: usize = 1 << 15;
/// Characters with another model or other settings than all before them.
const MAX_KINDS: usize = 1 << 10;
/// Of the settings of all kinds, with a character file's counted for each kind that has them.
const MAX_SETTINGS_BYTES: usize = 8 << 20;
/// One for each expectation and each character that it applies to.
const MAX_CHECKS: usize = 1 << 19;
/// In the meshes that are made of files, before the last.
const MAX_TRIANGLES: usize = 1 << 23;
/// One for each trigger and each character that is at it.
const MAX_TRIGGER_OVERLAPS: usize = 1 << 22;

fn check(count: usize, most: usize, what: &str, cure: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::new(ErrorKind::TooLarge, format!("the scenario has over {most} {what}"), cure))
}

pub(super) fn check_characters(count: usize) -> Result<()> {
    check(count, MAX_CHARACTERS, "characters", "split it up")
}

pub(super) fn check_kinds(count: usize, bytes: usize) -> Result<()> {
    let cure = "give more characters the same model and settings";
    check(count, MAX_KINDS, "kinds of character", cure)?;
    check(bytes, MAX_SETTINGS_BYTES, "bytes of settings in its kinds of character", cure)
}

pub(super) fn check_checks(count: usize) -> Result<()> {
    let what = "expectations, counting each for every character that it applies to";
    check(count, MAX_CHECKS, what, "name the `character` in them, or split it up")
}

pub(super) fn check_triangles(count: usize) -> Result<()> {
    let what = "triangles from files, counting each `scale` of a file";
    check(count, MAX_TRIANGLES, what, "place each file at fewer scales")
}

/// Counts the triggers that characters are at, in a run that has enough of both to need it.
#[derive(Clone, Debug)]
pub(super) struct TriggerLimit(Option<Bvh>);

impl TriggerLimit {
    pub fn new(triggers: &[Trigger], characters: usize) -> Self {
        let may_pass = triggers.len().saturating_mul(characters) > MAX_TRIGGER_OVERLAPS;
        let tree = || Bvh::new(triggers[0].bounds().min, triggers.iter().map(Trigger::bounds)).0;
        Self(may_pass.then(tree))
    }

    /// Before a tick of `dt` seconds.
    pub fn check(&self, world: &World, dt: f64) -> Result<()> {
        let Some(tree) = &self.0 else { return Ok(()) };
        let mut count = 0;
        for (_, character) in world.characters() {
            let body = character.body();
            let reach = (body.velocity().length() + character.input.velocity().length()) * dt;
            tree.search(&body.core().grown(reach), |_| count += 1);
            let what = "characters at triggers in one tick, counting each for every trigger";
            check(count, MAX_TRIGGER_OVERLAPS, what, "spread them out")?;
        }
        Ok(())
    }
}
