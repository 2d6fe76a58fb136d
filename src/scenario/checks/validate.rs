//! Refuses expectations that are mistaken in themselves.

use super::expect::{Expect, Outcome, When};
use crate::base::check;
use crate::body::Name;
use crate::character::EventKind;
use crate::scenario::names::Directory;
use crate::scenario::{Actor, Scenario};
use crate::{Error, Result};

impl Expect {
    /// Refuses an expectation that tests nothing, or has a bad number or an unknown name.
    pub(in crate::scenario) fn check(
        &self,
        actors: &[Actor],
        scenario: &Scenario,
        directory: &Directory,
    ) -> Result<()> {
        let seconds = scenario.seconds;
        if let When::During(from, to) = self.when {
            let key = if from == to { "at" } else { "during" };
            check::in_range(key, to, check::in_range(key, from, 0.0..=seconds)?..=seconds)?;
        }
        let (character, names) = (self.character.as_deref(), actors.iter().map(|it| &*it.name));
        directory.actors.check_known("character", character, names)?;
        directory.movers.check_known("mover", self.mover.as_deref(), scenario.mover_names())?;
        let trigger = self.trigger.as_deref();
        directory.triggers.check_known("trigger", trigger, scenario.trigger_names())?;
        for Actor { def, .. } in &actors[directory.actors_named(character)] {
            let rig = def.rig();
            check::name("clip", &self.clip, |name| rig.find_clip(name))?;
            check::name("layer", &self.layer, |name| rig.find_layer(name))?;
            check::name("marker", &self.marker, |name| rig.find_marker(name))?;
            check::name("stance", &self.stance, |name| def.find_stance(name))?;
            // A move can emit any name, and refuse even if it is off.
            if !matches!(self.event, Some(EventKind::Emitted | EventKind::MoveRefused)) {
                check::name("mode", &self.mode, |name| {
                    let modes = def.moves().modes().map(Name::as_str);
                    modes
                        .clone()
                        .find(|&mode| mode == name)
                        .ok_or_else(|| Error::unknown("mode", name, modes))
                })?;
            }
            check::name("state", &self.state, |name| def.find_state(name))?;
            if let Some((_, Outcome::Bone(name))) = &self.probe {
                rig.skeleton().find_joint(name).map_err(|error| error.for_key("hits"))?;
            }
        }
        self.probe.as_ref().map_or(Ok(()), |probe| probe.0.check())?;
        self.ranges.iter().try_for_each(|(quantity, span)| span.check(quantity.key()))?;
        self.count.map_or(Ok(()), |count| count.check("count"))?;

        let tests_motion = !self.ranges.is_empty()
            || self.grounded.is_some()
            || self.probe.is_some()
            || self.invariants;
        let tests_names = self.stance.is_some()
            || self.mode.is_some()
            || self.clip.is_some()
            || self.trigger.is_some()
            || self.state.is_some();
        let (cause, cure) = match self.event {
            Some(_) if tests_motion => {
                ("one expectation tests both an event and a state", "split it in two")
            }
            None if self.count.is_some() => ("`count` has no `event` to count", "name the event"),
            None if self.marker.is_some() => {
                ("`marker` has no `event`", "add `event = \"marker\"`")
            }
            _ if self.layer.is_some() && (self.clip.is_none() || self.event.is_some()) => {
                ("`layer` goes only with the `clip` that is playing", "remove it, or test a `clip`")
            }
            None if self.mover.is_some() && self.ranges.is_empty() => {
                ("nothing is tested of the `mover`", "add a position or an `event`")
            }
            None if !tests_motion && !tests_names => {
                ("the expectation tests nothing", "add a position, `stance`, `grounded` or `event`")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(cause, cure))
    }
}
