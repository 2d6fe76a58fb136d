//! Watches a course for what no invariant shows: a mode that flickers, a speed that grows without
//! cause, and a head that stays in a solid.

use std::collections::BTreeMap;

use surefoot::animation::HumanBone;
use surefoot::body::{BodyEvent, Name};
use surefoot::collision::{Aabb, Geometry};
use surefoot::glam::{DVec3, Vec3Swizzles};
use surefoot::moves::{Dash, WallJump};
use surefoot::scenario::Run;
use surefoot::{Character, CharacterId, Event, Pose, World};

use super::cast::Player;

/// A mode flickers if it begins so often within so many seconds, with no new input.
const FLICKER: (usize, f64) = (3, 1.0);
/// Seconds for which a head may be in a solid, while it is eased out.
const BRUSH: f64 = 0.3;
/// In m/s, for a 1.8 m person: the fastest wish on a course with a slide's boost, and a current.
const FASTEST_RUN: f64 = 8.2;
const CURRENT: f64 = 1.5;

#[derive(Default)]
pub struct Watch {
    watched: BTreeMap<CharacterId, Watched>,
    pose: Pose,
}

#[derive(Default)]
struct Watched {
    /// The modes that have lately begun, each with its time.
    begun: Vec<(Name, f64)>,
    highest: Option<f64>,
    has_dashed: bool,
    /// Seconds for which its head has been in a solid.
    buried: f64,
}

impl Watch {
    /// What has gone wrong in the last tick. Each actor is named by its index among the `players`.
    pub fn after_tick(&mut self, run: &Run, players: &[Player]) -> Option<String> {
        let (world, time, dt) = (run.world(), run.time(), 1.0 / run.hz());
        for (name, id) in run.actors() {
            let (character, watched) = (&world[id], self.watched.entry(id).or_default());
            let inputs = &players[name.parse::<usize>().ok()?].inputs;
            if inputs.iter().any(|input| (time - 2.0 * dt..time).contains(&input.0)) {
                watched.begun.clear();
            }
            let fault = (watched.flicker(character, time))
                .or_else(|| watched.runaway(character))
                .or_else(|| watched.buried_head(world, character, &mut self.pose, dt));
            if let Some(fault) = fault {
                return Some(format!("at {time:.3} s, character {name:?}: {fault}"));
            }
        }
        None
    }
}

impl Watched {
    fn flicker(&mut self, character: &Character, time: f64) -> Option<String> {
        self.begun.retain(|begun| time - begun.1 < FLICKER.1);
        for event in character.events() {
            let Event::Body(BodyEvent::ModeEntered(mode)) = *event else { continue };
            self.begun.push((mode, time));
            if self.begun.iter().filter(|begun| begun.0 == mode).count() >= FLICKER.0 {
                return Some(format!("the mode `{mode}` flickers"));
            }
        }
        None
    }

    /// What it can do on the level, and the height that it has lost, must explain its speed.
    fn runaway(&mut self, character: &Character) -> Option<String> {
        let (body, height) = (character.body(), character.position().y);
        let size = (body.settings().stand.height / 1.8).max(1.0);
        self.has_dashed |= character.mode() == "dash";
        let own = if self.has_dashed { Dash::default().speed } else { FASTEST_RUN };
        let level = (own.hypot(WallJump::default().speed) + CURRENT) * size;
        let highest = *self.highest.insert(self.highest.unwrap_or(height).max(height));
        let most = (level * level + 2.0 * body.settings().gravity * (highest - height)).sqrt();
        let speed = body.velocity().xz().length();
        (speed > most).then(|| format!("it goes at {speed:.1} m/s, and {most:.1} have a cause"))
    }

    fn buried_head(
        &mut self,
        world: &World,
        character: &Character,
        pose: &mut Pose,
        dt: f64,
    ) -> Option<String> {
        let head =
            character.socket(character.def().rig().bone(HumanBone::Head)?, pose)?.translation;
        // A mesh has no inside, so it is in one if a face parts it from the core.
        let from = character.body().core().grown(-0.01).nearest_point(head);
        let is_in = !character.body().is_stuck()
            && world.scenery().sweep(&Aabb::around(from, DVec3::ZERO), head - from).is_some();
        self.buried = if is_in { self.buried + dt } else { 0.0 };
        (self.buried > BRUSH).then(|| format!("its head stays in a solid, at {head:.3}"))
    }
}
