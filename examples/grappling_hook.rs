//! A mode of a game's own: a hook that reels the character in. It rolls back with no code for that.

use surefoot::CharacterDef;
use surefoot::body::{Effector, Memory, Mode, ModePose, Moves, Step};
use surefoot::collision::Blocks;
use surefoot::glam::{DVec3, Vec3Swizzles};
use surefoot::scenario::{Actor, Expect, Input, Scenario};

struct Hook {
    /// Metres, and m/s.
    range: f64,
    speed: f64,
}

impl Mode for Hook {
    fn name(&self) -> &str {
        "hook"
    }

    fn try_begin(&self, memory: &mut Memory, step: &mut Step) -> bool {
        if !step.button().is_new {
            return false;
        }
        let from = step.core().center();
        let line = (step.button().aim - from).normalize_or_zero() * self.range;
        let Some(hit) = step.geometry().cast_ray(from, line) else {
            step.refuse();
            return false;
        };
        (from + line * hit.fraction).write_to_slice(memory);
        step.emit("hooked");
        true
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        let anchor = DVec3::from_slice(memory);
        let rope = anchor - step.core().center();
        step.drift(rope.normalize_or_zero() * self.speed, 40.0);
        step.set_pose(ModePose::clip("fall").facing(rope.xz()).hold(
            Effector::RightHand,
            anchor,
            1.0,
        ));
        if !step.button().is_held || rope.length() < 1.5 {
            step.end_mode();
        }
    }
}

fn main() -> surefoot::Result<()> {
    let mut level = Blocks::new(0.25)?;
    level.fill([-4.0, -1.0, -2.0], [4.0, 0.0, 2.0])?; // this side
    level.fill([-4.0, -1.0, 8.0], [4.0, 3.0, 18.0])?; // a cliff beyond a chasm
    level.fill([-4.0, 7.0, 8.0], [4.0, 8.0, 18.0])?; // a roof over that

    let moves = Moves::default().with_mode(Hook { range: 20.0, speed: 8.0 })?;
    let hero = Actor::new("hero", &CharacterDef::mannequin().with_moves(moves)?)
        .input(Input::at(0.5).press("hook", [0.0, 7.0, 12.0]));
    let report = (Scenario::new(level).actor(hero).seconds(4.0).rollback(7))
        .expect(Expect::at(1.0).mode("hook"))
        .expect(Expect::at_end().y(2.99..3.01).grounded(true))
        .expect(Expect::invariants())
        .run()?;
    println!("{report}");
    assert!(report.passed());
    Ok(())
}
