//! A game's own modes, and the built-in ones as a game's own.

use surefoot::body::{
    Body, BodyEvent, BodyInput, BodySettings, Core, Memory, Mode, ModePose, Moves, Step,
};
use surefoot::collision::{Blocks, Geometry, Level, Zone};
use surefoot::glam::DVec3;
use surefoot::scenario::{Actor, Expect, Scenario};
use surefoot::{CharacterDef, Stance};

use crate::support::{Kind, Sim, Site, assert_error, rounds};

/// They build here, outside the library, so they use only its public API.
#[path = "../../../src/moves/mod.rs"]
#[allow(dead_code, unused_imports)]
mod built_in;

/// Asks for anything at all.
struct Wild(&'static str);

impl Mode for Wild {
    fn name(&self) -> &str {
        self.0
    }

    fn try_begin(&self, _: &mut Memory, _: &mut Step) -> bool {
        true
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        memory[0] += 1.0;
        let mut rng = fastrand::Rng::with_seed(memory[0] as u64 ^ step.position().x.to_bits());
        let mut number = || match rng.u8(..24) {
            0 => f64::NAN,
            1 => f64::INFINITY,
            2 => -1e300,
            _ => 4.0 * rng.f64() - 2.0,
        };
        let [a, b, c, d] = [(); 4].map(|()| number());
        memory[1] = a;
        match memory[0] as u32 % 11 {
            0 => drop(step.move_by([a, b, c])),
            1 => step.tuck(a),
            2 => drop(step.drift([a, b, c], d)),
            3 => drop(step.set_height(a)),
            4 => step.set_velocity([a, b, c]),
            5 => step.walk([a, b]),
            6 => step.jump(a),
            7 => step.fall(),
            8 => drop(step.find_ground(a)),
            9 => drop(step.set_stance(if a > 0.0 { Stance::Crouch } else { Stance::Stand })),
            _ => (0..40).for_each(|_| step.emit("a name that is much too long to be held whole")),
        }
        let hand = surefoot::body::Effector::LeftHand;
        step.set_pose(ModePose::clip("walk").at(a).pitched(b).sunk(c).hold(
            hand,
            DVec3::new(a, b, c),
            d,
        ));
    }
}

#[test]
fn no_mode_can_put_the_core_in_anything_or_spoil_a_snapshot() {
    let mut room = Blocks::new(0.25).unwrap();
    room.fill([-4.0, -1.0, -4.0], [4.0, 4.0, 4.0]).unwrap();
    room.clear([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0]).unwrap();
    room.fill([1.0, 0.75, -3.0], [2.0, 1.5, 3.0]).unwrap();
    let def = CharacterDef::mannequin()
        .with_moves(Moves::default().with_mode(Wild("wild")).unwrap())
        .unwrap();
    (Scenario::new(room).seconds(rounds(20, 200) as f64).rollback(13))
        .actor(Actor::new("one", &def))
        .actor(Actor::new("two", &def).at([-2.0, 0.0, 0.0]))
        .expect(Expect::invariants())
        .expect(Expect::always().x(-3.0..3.0).y(0.0..3.0).z(-3.0..3.0).mode("wild"))
        .assert_passes();
}

#[test]
fn a_name_must_be_short_and_its_own() {
    let with = |name| Moves::default().with_mode(Wild("taken")).unwrap().with_mode(Wild(name));
    assert_error(with("taken"), &["two moves"]);
    assert_error(with("walk"), &["two moves"]);
    assert_error(with(""), &["1 to 23 bytes"]);
    assert_error(with("a_name_of_twenty_four_by"), &["1 to 23 bytes"]);
}

#[test]
fn a_bare_body_climbs_a_ladder_and_goes_on_after_serde() {
    let mut level = Level::from(Blocks::new(0.25).unwrap());
    level.blocks_mut().fill([-4.0, -1.0, -4.0], [4.0, 0.0, 2.0]).unwrap();
    level.blocks_mut().fill([-4.0, -1.0, 2.0], [4.0, 4.0, 9.0]).unwrap();
    level.add_zone(Zone::ladder([-0.3, 0.0, 1.9], [0.3, 4.0, 2.0], 0.0).unwrap());
    let level: Level = serde_json::from_str(&serde_json::to_string(&level).unwrap()).unwrap();
    let moves = Moves::default().with_mode(built_in::Ladder::default()).unwrap();
    let (mut body, mut events) =
        (Body::new(BodySettings::default(), [0.0; 3]).unwrap(), Vec::new());
    for _ in 0..300 {
        body.set_moves(&moves);
        events.extend_from_slice(
            &body.step(&level, &BodyInput::moving([0.0, 1.5]), 1.0 / 60.0).unwrap(),
        );
        assert!(!level.overlaps(&body.core()));
        body = rmp_serde::from_slice(&rmp_serde::to_vec(&body).unwrap()).unwrap();
    }
    assert!(
        matches!(events[..], [BodyEvent::ModeEntered(_), BodyEvent::ModeLeft(name)] if name == "ladder"),
        "{events:?}"
    );
    assert!(body.is_grounded() && body.position().y > 4.0);
}

#[test]
fn a_bare_body_takes_a_stance_of_its_own() {
    let (mut settings, low) = (BodySettings::default(), Core::new(0.4, 0.7));
    assert_error(settings.set_custom_core(Stance::Crouch, Some(low)), &["crouch", "built in"]);
    settings.set_custom_core(Stance::Custom2, Some(low)).unwrap();
    assert!(!settings.has_stance(Stance::Custom1));

    let mut level = Blocks::new(0.25).unwrap();
    level.fill([-1.0, -1.0, -1.0], [1.0, 0.0, 1.0]).unwrap();
    let (mut body, mut input) = (Body::new(settings, [0.0; 3]).unwrap(), BodyInput::default());
    input.stance = Stance::Custom2;
    body.step(&level, &input, 1.0 / 60.0).unwrap();
    assert!(body.core().size().abs_diff_eq(DVec3::new(0.4, 0.7, 0.4), 1e-9));
}

struct Chatter;

impl surefoot::body::Ability for Chatter {
    fn name(&self) -> &str {
        "chatter"
    }

    fn act(&self, _: &mut Memory, step: &mut Step) {
        (0..100).for_each(|index| step.emit(&format!("word {index}")));
    }
}

#[test]
fn no_event_is_lost_however_many_a_move_emits() {
    use surefoot::EventKind::{Emitted, Jumped, Landed};
    let moves = Moves::default().with_ability(Chatter).unwrap();
    let def = CharacterDef::mannequin().with_moves(moves).unwrap();
    let mut sim = Sim::with_def(&def, &Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    sim.hero_mut().jump();
    sim.run(1.0);
    assert_eq!([Emitted, Jumped, Landed].map(|kind| sim.count(kind)), [6100, 1, 1]);
    let words = sim.hero().events().iter().filter_map(|event| event.name());
    assert!(words.enumerate().all(|(index, name)| name.as_str() == format!("word {index}")));
}
