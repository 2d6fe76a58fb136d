//! What a client may ask for.

use surefoot::body::Stance;
use surefoot::glam::DVec3;
use surefoot::net::{PlayerInput, PlayerRules};

use super::{DT, damaged, field, walk};
use crate::support::assert_error;

#[test]
fn input_comes_back_from_its_bytes_and_damage_is_refused() {
    let mut input = walk(1.5, -3.25);
    (input.aim, input.stance) = (Some(DVec3::NEG_X), Stance::Crouch);
    (input.jump, input.buttons, input.action) = (true, 0b101, Some(3));
    let bytes = input.to_bytes().unwrap();
    assert_eq!(PlayerInput::from_bytes(&bytes).unwrap(), input);
    assert!(damaged(&bytes).all(|bytes| PlayerInput::from_bytes(&bytes).is_err()));
    assert!(!input.held().jump && input.held().action.is_none());
}

#[test]
fn what_is_not_allowed_changes_nothing() {
    let (mut world, id) = field();
    let (rules, before) = (PlayerRules::new(world[id].def()), world.state_hash());
    let changes: [(fn(&mut PlayerInput), _); 6] = [
        (|it| it.velocity.x = f64::NAN, "velocity"),
        (|it| it.facing = Some(f64::INFINITY), "facing"),
        (|it| it.vertical = 1e9, "vertical"),
        (|it| it.fly = true, "with_flight"),
        (|it| it.action = Some(0), "with_action"),
        (|it| it.buttons = 1 << 15, "button"),
    ];
    for (change, fragment) in changes {
        let mut input = walk(1.0, 0.0);
        change(&mut input);
        assert_error(rules.apply(&input, &mut world[id]), &[fragment]);
        assert_eq!(world.state_hash(), before);
    }
}

#[test]
fn no_input_outruns_the_top_speed() {
    for stance in [Stance::Stand, Stance::Crouch] {
        let (mut world, id) = field();
        let rules = PlayerRules::new(world[id].def());
        let mut input = walk(60.0, 60.0);
        input.stance = stance;
        for tick in 0..180 {
            input.jump = tick < 60;
            rules.apply(&input, &mut world[id]).unwrap();
            world.tick(DT).unwrap();
            let speed = world[id].body().velocity().with_y(0.0).length();
            assert!(speed <= rules.top_speed(Stance::Stand) + 1e-9, "{speed}");
        }
        let speed = world[id].body().velocity().length();
        assert!(
            (speed - rules.top_speed(stance)).abs() < 1e-6 && (1.0..8.0).contains(&speed),
            "{speed}"
        );
    }
}
