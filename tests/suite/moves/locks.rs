//! An action that locks movement stops every move that input begins.

use surefoot::body::{Ability, Memory, Moves, Step};
use surefoot::character::Action;
use surefoot::{CharacterDef, EventKind};

use super::{FLOOR, scenario};
use crate::support::{Kind, RATES, Sim, Site};

const LOCK: &str = "play = 'Kick', loop = true, locks_movement = true, force = true";

/// The input must bring the event about, and must not once `LOCK` stands for a lock.
fn assert_locked_out(level: &str, character: &str, event: &str) {
    for (lock, count) in [("", "{ min = 1 }"), (LOCK, "0")] {
        let text = format!(
            "seconds = 2\nexpect = [{{ {event}, count = {count} }}]\n\
            [level]\nblocks = [{FLOOR}]\n{level}\n[[character]]\n{}",
            character.replace("LOCK", lock).replace(",  }", " }")
        );
        RATES.into_iter().for_each(|hz| scenario(&text).hz(hz).assert_passes());
    }
}

#[test]
fn a_lock_stops_each_built_in_move() {
    let entered = "event = 'mode_entered'";
    let dash = "moves = ['dash']\ninput = [{ time = 0, LOCK }, { time = 0.2, dash = true }]";
    assert_locked_out("", dash, entered);
    let slide = "moves = ['slide']\ninput = [{ move = [0, 5] }, { time = 1, crouch = true, LOCK }]";
    assert_locked_out("", slide, entered);
    let bar = "bar = [{ from = [-2, 2.25, 0], to = [2, 2.25, 0] }]";
    assert_locked_out(bar, "input = [{ hang = true, LOCK }]", "event = 'stance_changed'");
    // The press waits in the jump buffer, and the lock comes before the landing.
    let buffered =
        "at = [0, 0.5, 0]\ninput = [{ time = 0.25, jump = true }, { time = 0.29, LOCK }]";
    assert_locked_out("", buffered, "event = 'jumped'");
}

#[test]
fn a_lock_ends_a_dash_and_refuses_the_next() {
    let text = format!(
        "seconds = 2\nlevel.blocks = [{FLOOR}]\n\
        expect = [{{ z = 1.2 }}, {{ event = 'move_refused', count = 1 }}]\n\
        [[character]]\nmoves = ['dash']\n\
        input = [{{ dash = true }}, {{ time = 0.1, {LOCK} }}, {{ time = 1, dash = true }}]"
    );
    scenario(&text).assert_passes();
}

struct Jetpack;

impl Ability for Jetpack {
    fn name(&self) -> &str {
        "jetpack"
    }

    fn act(&self, _: &mut Memory, step: &mut Step) {
        if step.button().is_held {
            step.set_vertical_speed(3.0);
        }
    }
}

#[test]
fn a_lock_stops_a_move_of_the_games_own_until_it_ends() {
    let moves = Moves::default().with_ability(Jetpack).unwrap();
    let def = CharacterDef::mannequin().with_moves(moves).unwrap();
    let mut sim = Sim::with_def(&def, &Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    let kick = Action::new(def.rig().find_clip("Kick").unwrap()).locks_movement(true);
    sim.hero_mut().play(kick).unwrap();
    sim.hero_mut().press("jetpack", [0.0; 3]).unwrap();
    sim.watch(0.8, |sim| assert!(sim.grounded()));
    sim.run(0.6);
    assert!(sim.at().y > 1.0);
    assert_eq!(sim.count(EventKind::MoveRefused), 1);
}
