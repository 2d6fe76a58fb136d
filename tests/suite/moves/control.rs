//! What a game does to a character: unlocks, knock-downs, loads and swings.

use surefoot::character::{Action, HandTarget};
use surefoot::collision::Object;
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, ErrorKind, Pose, World};

use super::joins::passes;
use super::{FLOOR, hero, scenario};
use crate::support::{assert_error, character};

const LADDER: &str = "level.ladder = [{ min = [-0.3, 0, 1], max = [0.3, 9, 1.1] }]";

#[test]
fn a_move_that_is_turned_off_ends_and_begins_only_when_it_is_on_again() {
    let rest = format!(
        "{LADDER}\nexpect = [{{ at = 1.4, mode = 'ladder' }}, {{ during = [2.5, 3], y = 0, mode = 'walk' }},\
        {{ mode = 'ladder' }}]\n[[character]]\ninput = [{{ move = [0, 1] }},\
        {{ time = 1.5, disable = 'ladder' }}, {{ time = 3, enable = ['ladder'] }}]"
    );
    passes(4.0, &format!("{FLOOR}, {{ min = [-4, 0, 1.1], max = [4, 9, 2] }}"), &rest);
}

#[test]
fn a_knock_down_works_on_a_ladder_in_a_duct_and_in_water() {
    let duct = format!("{FLOOR}, {{ min = [-4, 1.25, 0.5], max = [4, 2, 9] }}");
    let water = "level.water = [{ min = [-8, 0, -8], max = [8, 4, 14] }]";
    for (blocks, zones, crouch, place) in [
        (FLOOR, LADDER, false, "y = 0"),
        (&duct, "", true, "y = 0"),
        (FLOOR, water, false, "y = { min = 2 }"),
    ] {
        let rest = format!(
            "{zones}\nexpect = [{{ during = [4.5, 6], clip = 'Collapse', speed = {{ max = 0.05 }}, {place} }},\
            {{ event = 'clip_refused', count = 0 }}, {{ invariants = true }}]\n[[character]]\n\
            input = [{{ move = [0, 1.2], crouch = {crouch} }}, {{ time = 2, knock_down = true }},\
            {{ time = 5, jump = true }}]"
        );
        passes(6.0, blocks, &rest);
    }
}

#[test]
fn one_who_is_down_is_low_and_refuses_actions_until_it_gets_up() {
    let def = CharacterDef::mannequin();
    let mut world = World::new(Object::cuboid([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]).unwrap());
    let id = world.spawn(&def, [0.0; 3]).unwrap();
    let (tall, punch) = (world[id].body().core().size().y, def.rig().find_clip("Punch").unwrap());
    world[id].knock_down(None).unwrap();
    (0..180).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    assert!(world[id].is_down() && world[id].body().core().size().y < 0.6);
    assert_eq!(world[id].play(Action::new(punch)).unwrap_err().kind(), ErrorKind::KnockedDown);

    world[id].get_up();
    (0..180).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    assert!(!world[id].is_down() && world[id].body().core().size().y == tall);
    world[id].play(Action::new(punch)).unwrap();
}

#[test]
fn a_load_keeps_out_of_a_wall_until_it_is_put_down() {
    let rest = "expect = [{ at = 2.9, z = 0.8 }, { z = { min = 1.5 } }]\n[[character]]\n\
        input = [{ move = [0, 1.4], carry = { min = [-0.1, 1, 0], max = [0.1, 1.1, 1.2] } },\
        { time = 3, carry = false }]";
    passes(5.0, &format!("{FLOOR}, {{ min = [-4, 0, 2], max = [4, 3, 3] }}"), rest);
}

#[test]
fn a_hand_goes_to_its_target_and_back() {
    let text = format!(
        "seconds = 2\nlevel.blocks = [{FLOOR}]\n[[character]]\n\
        input = [{{ left_hand = {{ world = [0.2, 1.4, 0.4] }} }}, {{ time = 1, left_hand = false }}]"
    );
    let mut run = scenario(&text).start().unwrap();
    let wrist = hero(&run).def().rig().arms().unwrap()[0].joints()[2];
    let mut distances = Vec::new();
    while run.step().unwrap() {
        let at = hero(&run).socket(wrist, &mut Pose::default()).unwrap().translation;
        distances.push(at.distance(DVec3::new(0.2, 1.4, 0.4)));
    }
    assert!(distances[59] < 0.1 && distances[119] > 0.4, "{distances:.2?}");
    assert!(distances.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1), "{distances:.2?}");
}

#[test]
fn each_swing_strikes_each_victim_once_and_its_window_closes_when_it_is_cut_short() {
    let rest = "expect = [{ character = 'hero', event = 'struck', count = 2 },\
        { character = 'hero', event = 'window_opened', count = 3 },\
        { character = 'hero', event = 'window_closed', count = 3 }]\n\
        [[character]]\nname = 'hero'\nclips.Punch.windows = { hit = [0.02, 0.5] }\ninput = [\
        { blade = { window = 'hit', joint = 'RightHand', tip = [0, 0.1, 0], radius = 0.1 }, play = 'Punch' },\
        { time = 1, play = 'Punch' }, { time = 2, teleport = [4, 0, 0], play = 'Punch' },\
        { time = 2.2, knock_down = true }]\n[[character]]\nname = 'foe'\nat = [0, 0, 0.7]";
    passes(3.0, FLOOR, rest);
}

#[test]
fn mistakes_in_control_name_their_cause() {
    let parse = |input: &str| {
        surefoot::scenario::Loader::default()
            .parse(&format!("[[character]]\ninput = [{{ {input} }}]"))
    };
    assert_error(parse("disable = 'lader'"), &["line 2", "\"ladder\""]);
    assert_error(parse("left_hand = {}"), &["`model` or `world`"]);
    assert_error(parse("knock_down = 'Colapse'"), &["\"Collapse\""]);
    assert_error(parse("carry = { min = [1, 1, 1], max = [0, 0, 0] }"), &["line 2"]);
    assert_error(character("clips.Punch.windows = { hit = [0.4, 0.1] }"), &["hit"]);

    let mut world = World::new(surefoot::collision::Level::default());
    let id = world.spawn(&CharacterDef::mannequin(), [0.0; 3]).unwrap();
    assert_error(world[id].set_right_hand(Some(HandTarget::World(DVec3::NAN))), &["right_hand"]);
}
