//! A follower among things that move: its goal, lifts, doors and other characters.

use surefoot::glam::{DVec2, DVec3};
use surefoot::route::{Follower, Status};
use surefoot::{EventKind, Stance};

use super::{DT, Trial, hall, scenario, solid, wall_with_door, walls};
use crate::support::assert_error;

fn count(event: &str, times: u32) -> String {
    format!("[[expect]]\nevent = '{event}'\ncount = {times}\n")
}

#[test]
fn it_walks_to_its_goal_stops_there_and_says_so_once() {
    let text = format!(
        "seconds = 14\nrollback = 7\n{}[[character]]\ninput = [{{ go_to = [2, 0, 9] }}]\n{}{}
        [[expect]]\nposition = [2, 0, 9]\nspeed = 0\nwithin = 0.03
        [[expect]]\nalways = true\nspeed = {{ max = 1.45 }}",
        hall() + &wall_with_door([-2.0, -1.0], 1.3),
        count("arrived", 1),
        count("no_route", 0),
    );
    scenario(&text).assert_passes();
}

#[test]
fn a_move_ends_a_go_to_and_a_goal_out_of_reach_says_so_once() {
    let level = hall() + &wall_with_door([-2.0, -1.0], 1.13);
    let inputs = "{ go_to = [0, 0, 4], speed = 3 }, { time = 0.5, move = [1, 0] }, { time = 2, go_to = [0, 0, 9] }";
    let text = format!(
        "seconds = 4\n{level}[[character]]\ninput = [{inputs}]\n{}{}",
        count("arrived", 0),
        count("no_route", 1)
    );
    scenario(&(text.clone() + "[[expect]]\nx = 1.45\nspeed = 0\nwithin = 0.1")).assert_passes();

    let report = scenario(&(text + "[[expect]]\nz = 9")).run().unwrap().to_string();
    assert!(
        report.contains("no route to [0, 0, 9]")
            && report.contains("is 1.13 high and its crouch needs 1.16"),
        "{report}"
    );
}

#[test]
fn a_failed_expectation_of_reach_says_what_is_in_the_way() {
    let gap =
        solid([-4.0, -1.0, -2.0], [4.0, 0.0, 2.0]) + &solid([-4.0, -1.0, 8.0], [4.0, 0.0, 12.0]);
    for (level, expectation, cause) in [
        (
            hall() + &wall_with_door([2.0, 2.45], 2.0),
            "reaches",
            "the opening is 0.45 wide and its core needs 0.50",
        ),
        (
            hall() + &wall_with_door([-1.0, 1.0], 0.6),
            "reaches",
            "the opening is 0.60 high and its crouch needs",
        ),
        (hall() + &solid([-4.0, 0.0, 5.0], [4.0, 1.0, 6.0]), "reaches", "the step is 1.00 high"),
        (hall() + &solid([-4.0, 0.0, 5.0], [4.0, 9.0, 6.0]), "reaches", "a wall is in the way"),
        (gap, "reaches", "the floor ends"),
        (hall() + &wall_with_door([-1.0, 1.0], 1.3), "cannot_reach", "by walk, crouch"),
    ] {
        let text = |key: &str| format!("seconds = 0.1\n{level}[[expect]]\n{key} = [0, 0, 9]");
        let report = scenario(&text(expectation)).run().unwrap().to_string();
        assert!(report.contains(cause), "{cause} in {report}");
        scenario(&text(if expectation == "reaches" { "cannot_reach" } else { "reaches" }))
            .assert_passes();
    }
}

#[test]
fn mistakes_in_a_go_to_are_named() {
    for (input, fragments) in [
        ("speed = 2", ["`speed` has no `go_to`", "add a `go_to`"]),
        ("go_to = [0, 0, 1], speed = -1", ["`speed` is -1", "from 0.001"]),
        ("go_to = [0, 0, nan]", ["go_to", "NaN"]),
        ("go_to = [0, 0, 1], move = [1, 0]", ["both `go_to` and `move`", "keep one"]),
    ] {
        let loader = surefoot::scenario::Loader::default();
        assert_error(loader.parse(&format!("[[character]]\ninput = [{{ {input} }}]")), &fragments);
    }
}

#[test]
fn it_chases_a_goal_that_moves_and_sets_off_again() {
    let mut trial =
        Trial::new(&(hall() + &solid([-1.0, 0.0, 4.0], [1.0, 3.0, 6.0])), "at = [-3, 0, -1]");
    let mut follower = Follower::new([0.0; 3]).at_speed(2.5).unwrap().within(0.5).unwrap();
    let mut arrivals = 0;
    for tick in 0..1200 {
        // Round the pillar, with a rest.
        let turn =
            DVec2::from_angle(f64::from(tick.min(400) + (tick - 700).max(0)) * DT * 0.6) * 2.5;
        let goal = DVec3::new(turn.x, 0.0, 5.0 + turn.y);
        follower.set_goal(goal);
        trial.tick(&mut follower, DT);
        arrivals += trial.world[trial.hero]
            .events()
            .iter()
            .filter(|it| it.kind() == EventKind::Arrived)
            .count();
        assert!(tick < 400 || trial.at().distance(goal) < 2.2, "{} at {tick}", trial.at());
        assert!(tick != 690 || follower.status() == Status::Arrived);
    }
    assert!(arrivals >= 2);
}

#[test]
fn it_keeps_a_crouch_that_the_game_wished_for_and_gives_back_one_of_its_own() {
    let mut trial = Trial::new(&(hall() + &wall_with_door([-1.0, 1.0], 1.3)), "");
    for (sneaks, goal) in [(false, [0.0, 0.0, 9.0]), (true, [0.0; 3])] {
        trial.world[trial.hero].set_crouch(sneaks);
        trial.follow(Follower::new(goal), DT, 20.0).unwrap();
        assert_eq!(trial.world[trial.hero].stance() == Stance::Crouch, sneaks);
    }
}

#[test]
fn a_follower_that_is_saved_and_loaded_goes_on_just_the_same() {
    let mut trial = Trial::new(&(hall() + &solid([-4.0, 0.0, 2.0], [4.0, 0.7, 4.0])), "");
    let mut follower = Follower::new([2.0, 0.0, 7.0]);
    while follower.status() == Status::Going {
        let mut loaded: Follower =
            rmp_serde::from_slice(&rmp_serde::to_vec(&follower).unwrap()).unwrap();
        let fresh = &mut surefoot::route::Navigator::new(trial.navigator.def());
        let due = loaded.steer(fresh, &trial.world, trial.hero, DT);
        assert_eq!(follower.clone().steer(&mut trial.navigator, &trial.world, trial.hero, DT), due);
        trial.tick(&mut follower, DT);
    }
    assert_eq!(follower.status(), Status::Arrived);
}

#[test]
fn it_keeps_to_a_narrow_way_on_ice_and_on_a_conveyor() {
    for floor in ["surface = 1", "conveyor = [1, 0, -0.5]"] {
        let legs =
            [solid([-0.5, -1.0, -1.0], [0.5, 0.0, 6.0]), solid([-0.5, -1.0, 5.0], [8.0, 0.0, 6.0])];
        let level = format!(
            "level.surface = [{{ id = 1, grip = 0.05 }}]\n{}{floor}\n{}{floor}\n",
            legs[0], legs[1]
        );
        Trial::new(&level, "jump_speed = 0").assert_gets_to([7.0, 0.0, 5.5]);
    }
}

fn mover(min: [f64; 3], max: [f64; 3], keys: &[(f64, [f64; 3])]) -> String {
    let keys: Vec<String> =
        keys.iter().map(|(time, at)| format!("{{ time = {time}, at = {at:?} }}")).collect();
    format!(
        "[[level.mover]]\nmin = {min:?}\nmax = {max:?}\nrepeat = 'ping_pong'\npath = [{}]\n",
        keys.join(", ")
    )
}

#[test]
fn it_waits_for_a_lift_and_rides_it() {
    let floors = walls()
        + &solid([-4.0, -3.0, -2.0], [4.0, 0.0, 3.0])
        + &solid([-4.0, -3.0, 3.0], [4.0, -2.0, 5.0])
        + &solid([-4.0, -3.0, 5.0], [4.0, 4.0, 12.0]);
    let (low, high) = ([0.0; 3], [0.0, 4.0, 0.0]);
    let waits = [(0.0, high), (1.0, high), (5.0, low), (6.0, low)];
    for keys in [&waits[..], &[(0.0, high), (8.0, low)]] {
        let mut trial =
            Trial::new(&(floors.clone() + &mover([-1.0, -0.2, 3.0], [1.0, 0.0, 5.0], keys)), "");
        assert!(trial.assert_gets_to([2.0, 4.0, 9.0]).uses("ride"));
    }
}

#[test]
fn it_takes_a_ferry_across_a_chasm() {
    let banks =
        solid([-4.0, -1.0, -2.0], [4.0, 0.0, 1.0]) + &solid([-4.0, -1.0, 11.0], [4.0, 0.0, 14.0]);
    let (near, far) = ([0.0; 3], [0.0, 0.0, 8.0]);
    let ferry = mover(
        [-1.0, -0.2, 1.05],
        [1.0, 0.0, 2.95],
        &[(0.0, far), (1.0, far), (5.0, near), (6.0, near)],
    );
    let mut trial = Trial::new(&(banks + &ferry), "");
    assert!(trial.assert_gets_to([2.0, 0.0, 13.0]).uses("ride"));
    assert!(trial.assert_gets_to([-2.0, 0.0, -1.0]).uses("ride"));
}

#[test]
fn it_waits_for_a_door_on_a_path() {
    for open in [[0.0, 2.5, 0.0], [-1.6, 0.0, 0.0]] {
        let door = mover(
            [0.0, 0.0, 4.85],
            [1.5, 2.4, 4.95],
            &[(0.0, [0.0; 3]), (7.0, [0.0; 3]), (8.0, open), (9.0, open)],
        );
        Trial::new(&(hall() + &wall_with_door([0.0, 1.5], 2.4) + &door), "")
            .assert_gets_to([0.0, 0.0, 9.0]);
    }
}

/// Each goes to the other side of a wall, from a row at one side of it.
fn crossing(wall: &str, count: u32, speed: f64, seconds: f64) -> String {
    let mut text = format!("seconds = {seconds}\n{}{wall}", hall());
    for index in 0..count {
        let (x, side) = (f64::from(index / 2) * 1.2 - 3.0, if index % 2 == 0 { 1.0 } else { -1.0 });
        let (from, to) = (5.0 - 4.0 * side, 5.0 + 5.0 * side);
        text += &format!(
            "[[character]]\nat = [{x}, 0, {from}]\ninput = [{{ go_to = [{}, 0, {to}], speed = {speed} }}]\n",
            -x
        );
    }
    text + &self::count("arrived", 1) + &self::count("no_route", 0)
}

#[test]
fn twelve_pass_both_ways_through_one_door() {
    for left in [-0.75, -0.6, 0.13, 2.0] {
        for speed in [1.0, 1.4, 3.0, 5.0] {
            println!("at {left} and {speed} m/s");
            scenario(&crossing(&wall_with_door([left, left + 1.5], 2.2), 12, speed, 40.0))
                .assert_passes();
        }
    }
}

#[test]
fn of_those_who_meet_in_a_duct_one_side_backs_out() {
    let duct = solid([-4.0, 0.0, 3.5], [0.1, 9.0, 6.5])
        + &solid([0.9, 0.0, 3.5], [4.0, 9.0, 6.5])
        + &solid([0.1, 1.3, 3.5], [0.9, 9.0, 6.5]);
    for count in [2, 4] {
        scenario(&crossing(&duct, count, 1.4, 60.0)).assert_passes();
    }
}

#[test]
fn all_who_are_sent_to_one_point_arrive_around_it() {
    let one = |x| format!("[[character]]\nat = [{x}, 0, 0]\ninput = [{{ go_to = [0, 0, 6] }}]\n");
    let all: String = (-3..=3).map(one).collect();
    scenario(&format!(
        "seconds = 15\n{}{all}{}[[expect]]\nz = 6\nwithin = 2",
        hall(),
        count("arrived", 1)
    ))
    .assert_passes();
}
