//! Remembers what last held a character back, for a failure to name.

use glam::{DVec2, Vec3Swizzles};

use super::obstacle::{Approach, roof};
use crate::body::{Contact, Stance};
use crate::character::{Character, EventKind};
use crate::collision::{CachedLevel, Geometry, Owner, Scene};
use crate::scenario::script::Script;

/// Seconds for which a stop is still blamed after the character has left it.
const RECENT: f64 = 1.0;
/// Seconds. A shorter touch that is over was no stop, and a shorter pause does not end one.
const MOMENT: f64 = 0.2;
/// The cosine of 60°. A wall that is met more obliquely only turns a walk.
const HEAD_ON: f64 = 0.5;
/// The cosine of 25°, within which two contacts are with one wall.
const SAME_WALL: f64 = 0.9;
/// In m/s.
const AT_REST: f64 = 0.1;

/// One character's last stop and last blocked stance. Nothing is measured until a failure.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stops {
    travel: Option<Stop>,
    /// With the time at which it was refused.
    stance: Option<(Stance, f64)>,
}

#[derive(Clone, Copy, Debug)]
struct Stop {
    /// The times of its first and latest ticks, in seconds.
    since: f64,
    until: f64,
    approach: Approach,
}

impl Stops {
    pub fn after_tick(&mut self, character: &Character, time: f64) {
        for event in character.events().iter().filter(|it| it.kind() == EventKind::StanceBlocked) {
            self.stance = event.stance().map(|stance| (stance, time));
        }
        let Some(wall) = character.body().wall() else { return };
        let Some(heading) = heading_into(&wall, character) else { return };
        let new = Approach::new(character.body(), wall, heading);
        let same = self.travel.filter(|stop| {
            time - stop.until <= MOMENT
                && whole(stop.approach.wall.owner) == whole(wall.owner)
                && stop.approach.inward().dot(new.inward()) > SAME_WALL
        });
        // Heights are best measured from the floor, so a jump at the wall changes nothing.
        let from_floor = same.map(|stop| stop.approach).filter(|old| old.is_grounded());
        let approach = from_floor.filter(|_| !new.is_grounded()).unwrap_or(new);
        let since = same.map_or(time, |stop| stop.since);
        self.travel = Some(Stop { since, until: time, approach });
    }

    /// A line for each thing that holds the character back, or lately did.
    pub fn explain(&self, script: &Script, character: &Character, time: f64) -> Vec<String> {
        let filter = character.body.motor.solid_filter(character.filter.layers, false);
        let all = script.world.scenery();
        let scenery = Scene::for_body(CachedLevel::uncached(&all, filter));
        let travel = self.travel.and_then(|stop| stop.explain(script, &scenery, character, time));
        let wished = Some(character.input.stance()).filter(|&stance| stance != Stance::Hang);
        let stance = self.stance.filter(|&(stance, _)| {
            stance == wished.unwrap_or(Stance::Stand) && !character.body().fits(&scenery, stance)
        });
        let stance = stance.map(|(stance, since)| {
            format!("blocked at {since:.1} s: {}", roof(&scenery, character, stance))
        });
        travel.into_iter().chain(stance).collect()
    }
}

/// One wall of the level may be made of many objects.
fn whole(owner: Owner) -> Owner {
    if matches!(owner, Owner::Object(_)) { Owner::Level } else { owner }
}

/// The way that it is trying to go, if the wall stops that.
fn heading_into(wall: &Contact, character: &Character) -> Option<DVec2> {
    let (body, inward) = (character.body(), -wall.normal.xz().try_normalize()?);
    match character.input.velocity().try_normalize() {
        // To press toward a ladder is to climb it.
        _ if character.mode() == "ladder" => None,
        Some(wish) => (wish.dot(inward) > HEAD_ON || body.motor.unblocked < 0.5).then_some(wish),
        // A dash, a launch or root motion took it there.
        None => (body.velocity().xz().length() < AT_REST).then_some(inward),
    }
}

impl Stop {
    fn explain(
        &self,
        script: &Script,
        scenery: &dyn Geometry,
        character: &Character,
        time: f64,
    ) -> Option<String> {
        let Self { since, until, approach } = *self;
        let (world, core) = (&script.world, character.body().core());
        let measured = approach.measure(scenery, character.def());
        let (is_there, cause) = match approach.wall.owner {
            Owner::Character(id) => {
                let near = core.grown(core.size().x / 2.0);
                let cause = script.present().find(|other| other.1 == id).map_or_else(
                    || "another character is in the way".into(),
                    |(actor, _)| format!("the character {:?} is in the way", actor.name),
                );
                (world.character(id).is_some_and(|it| it.body().core().overlaps(&near)), cause)
            }
            Owner::Mover(id) => {
                let named = format!("the mover {:?} is in the way", world.mover(id)?.name());
                let size = measured.as_ref().and_then(Option::as_ref);
                (measured.is_some(), size.map_or(named.clone(), |size| format!("{named}: {size}")))
            }
            _ => (measured.is_some(), measured.flatten().unwrap_or("a wall is in the way".into())),
        };
        let moved = core.center() - approach.core.center();
        let has_stayed = is_there && moved.length() < core.size().x / 2.0;
        let (has_lasted, is_over) = (until - since >= MOMENT, time - until > MOMENT);
        let is_recent = has_lasted && time - until <= RECENT;
        let end =
            if has_lasted && is_over { format!(", until {until:.1} s") } else { String::new() };
        (until == time || has_stayed || is_recent)
            .then(|| format!("stopped at {since:.1} s{end}: {cause}"))
    }
}
