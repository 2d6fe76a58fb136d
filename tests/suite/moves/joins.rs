//! Where moves meet odd ladders, odd water, corners and each other.

use super::{FLOOR, in_triangles, scenario};
use crate::support::{Kind, RATES, Sim, Site, character};

/// On blocks and on triangles, at every rate, and under rollback.
#[track_caller]
pub(super) fn passes(seconds: f64, blocks: &str, rest: &str) {
    let text = format!("seconds = {seconds}\nlevel.blocks = [{blocks}]\n{rest}");
    for text in [in_triangles(&text), text] {
        for hz in RATES {
            let report = scenario(&text).rollback(23).hz(hz).run().unwrap();
            assert!(report.passed(), "at {hz} Hz: {report}");
        }
    }
}

/// A floor, and a wall 3 m high at z = 2.
const CLIFF: &str =
    "{ min = [-4, -1, -4], max = [4, 0, 2] }, { min = [-4, -1, 2], max = [4, 3, 30] }";
const ONE_CLIMB: &str = "{ event = 'mode_entered', name = 'ladder', count = 1 }";

#[test]
fn a_ladder_in_pieces_or_too_tall_is_climbed_both_ways_in_one_go() {
    let piece =
        |from: f64, to: f64| format!("{{ min = [-0.3, {from}, 1.9], max = [0.3, {to}, 2] }}");
    for ladder in [[piece(0.0, 1.0), piece(1.0, 2.0), piece(2.0, 3.3)].join(","), piece(0.0, 6.0)] {
        for (from, way, to) in [("[0, 0, 0]", 1.5, 3), ("[0, 3, 3]", -1.0, 0)] {
            let rest = format!(
                "level.ladder = [{ladder}]\nexpect = [{{ y = {to}, mode = 'walk' }}, {ONE_CLIMB}]\n\
                [[character]]\nat = {from}\ninput = [{{ move = [0, {way}] }}]"
            );
            passes(6.0, CLIFF, &rest);
        }
    }
}

#[test]
fn a_climber_goes_through_a_one_way_floor_and_stands_on_it() {
    let rest = "level.ladder = [{ min = [-0.3, 0, 1], max = [0.3, 3, 1.1] }]\n\
        level.mesh = [{ min = [-4, 2.9, -4], max = [4, 3, 14], one_way = true }]\n\
        expect = [{ y = 3, mode = 'walk' }]\n[[character]]\ninput = [{ move = [0, 1.5] }]";
    passes(5.0, FLOOR, rest);
}

#[test]
fn a_climber_steps_off_sideways_only_where_there_is_floor() {
    let blocks = format!("{FLOOR}, {{ min = [0.5, 1.8, 0], max = [8, 2, 2] }}");
    for (way, expect) in [(1.0, "y = 2, mode = 'walk'"), (-1.0, "mode = 'ladder'")] {
        let rest = format!(
            "level.ladder = [{{ min = [-0.3, 0, 1], max = [0.3, 9, 1.1] }}]\nexpect = [{{ {expect} }}]\n\
            [[character]]\ninput = [{{ move = [0, 1.5] }}, {{ time = 1.9, move = [{way}, 0] }}]"
        );
        passes(4.0, &blocks, &rest);
    }
}

#[test]
fn a_swimmer_leaves_by_steps_and_dives_over_a_lip() {
    let step = |n: i32| {
        let (top, from) = (-3.0 + 0.25 * f64::from(n), 1.0 + 0.25 * f64::from(n));
        format!("{{ min = [-4, -4, {from}], max = [4, {top}, 30] }}")
    };
    let steps = (1..=12).map(step).collect::<Vec<_>>().join(",");
    let bottom = "{ min = [-4, -4, -9], max = [4, -3, 30] }";
    let water = "level.water = [{ min = [-4, -3, -9], max = [4, -0.1, 30] }]";
    let once = "{ event = 'mode_entered', name = 'swim', count = 1 }";
    let rest = format!(
        "{water}\nexpect = [{{ y = 0, mode = 'walk' }}, {once}]\n\
        [[character]]\nat = [0, -1.6, -2]\ninput = [{{ move = [0, 1.5] }}]"
    );
    passes(8.0, &format!("{bottom}, {steps}"), &rest);
    let rest = format!(
        "{water}\nexpect = [{{ z = {{ min = 4 }} }}, {once}]\n\
        [[character]]\nat = [0, -2.9, -2]\ninput = [{{ move = [0, 1.5], crouch = true }}]"
    );
    passes(6.0, &format!("{bottom}, {}", step(1)), &rest);
}

#[test]
fn a_pool_on_a_ship_carries_its_swimmer() {
    let rest = "expect = [{ mode = 'swim', x = 8, within = 0.3 }]\n[[level.mover]]\n\
        min = [-3, 1, -3]\nmax = [3, 1.2, 3]\nvelocity = [2, 0, 0]\n\
        water = [{ min = [-3, 1.2, -3], max = [3, 5, 3] }]\n[[character]]\nat = [0, 3.5, 0]";
    passes(4.0, FLOOR, rest);
}

#[test]
fn a_jump_onto_a_kerb_is_no_mantle() {
    let rest = "expect = [{ y = 0.25 }, { event = 'mode_entered', count = 0 }]\n[[character]]\n\
        moves = ['mantle']\ninput = [{ move = [0, 1.5] }, { time = 0.3, jump = true }]";
    passes(2.0, &format!("{FLOOR}, {{ min = [-4, 0, 1], max = [4, 0.25, 9] }}"), rest);
}

#[test]
fn taps_of_crouch_do_not_compound_a_slide() {
    let tap =
        |n: i32| format!("{{ time = {}, crouch = {} }}", 3.0 + 0.1 * f64::from(n), n % 2 == 0);
    let rest = format!(
        "level.surface = [{{ id = 0, grip = 0.1 }}]\nexpect = [{{ always = true, speed = {{ max = 5.8 }} }},\
        {{ event = 'mode_entered', name = 'slide' }}]\n\
        [[character]]\nmoves = ['slide']\ninput = [{{ move = [0, 5] }}, {}]",
        (0..30).map(tap).collect::<Vec<_>>().join(",")
    );
    passes(6.0, "{ min = [-2, -1, -2], max = [2, 0, 60] }", &rest);
}

#[test]
fn one_who_is_prone_in_a_duct_does_not_turn_through_its_walls() {
    let blocks = format!(
        "{FLOOR}, {{ min = [-2, 0, -4], max = [-0.5, 2, 4] }}, {{ min = [0.5, 0, -4], max = [2, 2, 4] }}"
    );
    let rest = "expect = [{ always = true, box = { min = [0.65, 0, -3], max = [2, 2, 3] }, hits = false },\
        { z = { max = -0.5 } }]\n[[character]]\nmoves = ['prone']\n\
        input = [{ stance = 'prone' }, { time = 2, move = [0.5, 0] }, { time = 3, move = [0, -0.5] }]";
    passes(6.0, &blocks, rest);
}

#[test]
fn a_runner_slips_round_a_corner_that_it_barely_overlaps_and_no_faster_than_it_runs() {
    for (overlap, slip, z) in [
        (0.01, 0.15, "min = 5"),
        (0.14, 0.15, "min = 5"),
        (0.2, 0.15, "max = 2"),
        (0.01, 0.0, "max = 2"),
    ] {
        let frame = format!("{FLOOR}, {{ min = [{}, 0, 2], max = [4, 3, 2.25] }}", 0.25 - overlap);
        let rest = format!(
            "expect = [{{ z = {{ {z} }} }}, {{ always = true, speed = {{ max = 4.001 }} }}]\n\
            [[character]]\ncorner_slip = {slip}\ninput = [{{ move = [0, 4] }}]"
        );
        passes(2.0, &frame, &rest);
    }
}

#[test]
fn it_never_slips_off_an_edge() {
    let blocks =
        "{ min = [0.2, -1, -2], max = [2, 0, 9] }, { min = [0.15, 0, 2], max = [2, 3, 3] }";
    let rest = "expect = [{ y = 0, z = { max = 2 } }]\n[[character]]\ninput = [{ move = [0, 3] }]";
    passes(2.0, blocks, rest);
}

#[test]
fn two_who_meet_shoulder_to_shoulder_pass() {
    for off in [0.45, 0.36] {
        let rest = format!(
            "expect = [{{ character = 'a', z = {{ min = 4 }} }}, {{ character = 'b', z = {{ max = 0 }} }}]\n\
            [[character]]\nname = 'a'\ninput = [{{ move = [0, 1.5] }}]\n\
            [[character]]\nname = 'b'\nat = [{off}, 0, 4]\ninput = [{{ move = [0, -1.5] }}]"
        );
        passes(4.5, FLOOR, &rest);
    }
}

#[test]
fn ten_who_make_for_one_duct_all_get_through() {
    use surefoot::collision::Blocks;
    use surefoot::glam::{DVec2, Vec3Swizzles};

    let mut level = Blocks::new(0.05).unwrap();
    level.fill([-6.0, -0.2, -6.0], [6.0, 0.0, 30.0]).unwrap();
    level.fill([-6.0, 0.0, 2.0], [6.0, 2.0, 5.0]).unwrap();
    level.clear([-0.45, 0.0, 2.0], [0.45, 1.3, 5.0]).unwrap();
    let (mut world, def) = (surefoot::World::new(level), surefoot::CharacterDef::mannequin());
    let place = |n: i32| [f64::from(n % 5 - 2), 0.0, -f64::from(n / 5)];
    let crowd: Vec<_> = (0..10).map(|n| world.spawn(&def, place(n)).unwrap()).collect();
    for _ in 0..1800 {
        for &id in &crowd {
            let at = world[id].position().xz();
            let goal = DVec2::new(0.0, if at.y < 1.9 { 2.5 } else { 20.0 });
            world[id].set_crouch(true);
            world[id].set_wished_velocity((goal - at).clamp_length_max(1.0)).unwrap();
        }
        world.tick(1.0 / 60.0).unwrap();
    }
    let places: Vec<_> = crowd.iter().map(|&id| world[id].position().xz()).collect();
    assert!(places.iter().all(|at| at.y > 5.0), "{places:.2?}");
}

#[test]
fn one_who_hangs_goes_round_an_outer_and_an_inner_corner_and_lets_go() {
    let outer = "{ min = [-4, 0, 0.6], max = [1, 2.6, 8] }";
    let inner =
        "{ min = [-4, 0, 0.6], max = [4, 2.6, 8] }, { min = [1, 0, -6], max = [4, 2.6, 1] }";
    let across_an_alley = &format!("{outer}, {{ min = [3, 0, -6], max = [4, 4, 8] }}");
    for (walls, place) in [
        (outer, "x = 1.25, z = { min = 1 }"),
        (across_an_alley, "x = 1.25, z = { min = 1 }"),
        (inner, "x = 0.75, z = { max = -0.5 }"),
    ] {
        let rest = format!(
            "expect = [{{ at = 5.9, mode = 'ledge_hang', {place} }}, {{ y = 0 }},\
            {{ event = 'mode_entered', count = 1 }}]\n[[character]]\nmoves = ['ledge_hang']\n\
            input = [{{ time = 0.2, move = [0, 1.5], jump = true }}, {{ time = 1, move = [1, 0] }},\
            {{ time = 6, move = [0, 0], drop = true }}]"
        );
        passes(7.0, &format!("{FLOOR}, {walls}"), &rest);
    }
}

#[test]
fn along_a_ledge_each_hand_in_turn_stays_put() {
    let site = Site::floor(Kind::Blocks).with([-9.0, 0.0, 0.5], [9.0, 2.5, 8.0]);
    let mut sim =
        Sim::with_def(&character("moves = ['ledge_hang']").unwrap(), &site, 60.0, [0.0; 3]);
    sim.wish([0.0, 1.5]).hero_mut().jump();
    sim.until(1.0, |sim| sim.hero().body().mode() == "ledge_hang");
    sim.wish([0.5, 0.0]).run(1.0);
    let hands = sim.record(2.4, |sim| ["LeftHand", "RightHand"].map(|name| sim.joint(name).x));
    for side in 0..2 {
        let speeds = Vec::from_iter(hands.windows(2).map(|it| (it[1][side] - it[0][side]) * 60.0));
        let still = speeds.iter().filter(|speed| speed.abs() < 0.05).count();
        // So for the other half of the time it goes twice as fast as the body.
        assert!((60..84).contains(&still), "{speeds:.2?}");
        assert!(speeds.iter().all(|speed| (-0.05..1.05).contains(speed)), "{speeds:.2?}");
    }
}

#[test]
fn a_mantle_that_someone_blocks_is_not_tried_again_at_once() {
    let text = r#"
seconds = 0.6
level.mesh = [{ min = [-4, -9, 0.6], max = [4, 1, 4] }]
[[character]]
name = "hero"
at = [0, 0.9, -0.2]
moves = ["mantle"]
gravity = 1
input = [{ move = [0, 2] }, { time = 0.35, move_by = [0, 0, -0.3] }]
[[character]]
at = [0, 1, 0.5]
[[expect]]
character = "hero"
event = "mode_entered"
count = 1
"#;
    scenario(text).assert_passes();
}

#[test]
fn a_sloping_sill_does_not_end_a_slide_down_the_wall_over_it() {
    let text = r#"
seconds = 0.6
level.mesh = [{ min = [-4, -9, 0.46], max = [4, 9, 4] }, { vertices = [[-4, 0.5, 0.26], [4, 0.5, 0.26], [0, 0.85, 0.46]], triangles = [[0, 2, 1]] }]
[[character]]
moves = ["wall_slide"]
gravity = 0.3
input = [{ move = [0, 2] }]
[[expect]]
event = "mode_entered"
count = 1
"#;
    scenario(text).assert_passes();
}
