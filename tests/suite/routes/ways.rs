//! Each thing that a character can do gives a route, and nothing else does.

use surefoot::body::{Attempt, Memory, Mode, Moves, Offers, Step};
use surefoot::collision::{Level, Object, SurfaceId, Zone, ZoneKind};
use surefoot::glam::{DVec2, DVec3};
use surefoot::route::{Costs, Navigator, NoRoute};
use surefoot::{CharacterDef, World};

use super::{EVERY_MOVE, Trial, hall, solid, wall_with_door, walls};
use crate::support::assert_error;

const FAR_END: [f64; 3] = [1.0, 0.0, 10.0];

#[test]
fn open_floor_is_crossed_in_a_straight_line() {
    let route = Trial::new(&hall(), "at = [-2.1, 0, 0.2]").assert_gets_to([2.3, 0.0, 9.9]);
    assert_eq!(route.waypoints().len(), 2, "{route:#?}");
}

#[test]
fn a_door_that_the_core_only_just_fits_is_found_at_any_offset() {
    for offset in [0.0, 0.06, 0.13, 0.21, 0.25, 0.37, 0.44] {
        for (width, fits) in [(0.57, true), (0.51, true), (0.49, false)] {
            let mut trial =
                Trial::new(&(hall() + &wall_with_door([offset, offset + width], 2.0)), "");
            assert_eq!(trial.route(FAR_END).is_some(), fits, "{width} wide at {offset}");
            if fits {
                trial.assert_gets_to(FAR_END);
            }
        }
    }
}

#[test]
fn so_is_a_passage_at_any_angle() {
    for degrees in [7.0f64, 20.0, 33.0, 45.0, 58.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        for (spare, depth) in [(0.07, 0.1), (0.07, 2.0), (-0.02, 2.0)] {
            // The core never turns, so it is wider on a diagonal.
            let half = (0.5 * (sin + cos) + spare) / 2.0;
            let jamb = |[from, to]: [f64; 2]| {
                solid([from, 0.0, 0.0], [to, 9.0, depth])
                    + &format!("at = [0.11, 0, 5]\nrotation = [0, {degrees}, 0]\n")
            };
            let mut trial = Trial::new(
                &(hall() + &jamb([-12.0, -half]) + &jamb([half, 12.0])),
                "at = [-2, 0, 0]",
            );
            let goal = [3.0, 0.0, 11.0];
            assert_eq!(trial.route(goal).is_some(), spare > 0.0, "{spare} to spare at {degrees}°");
            if spare > 0.0 {
                trial.assert_gets_to(goal);
            }
        }
    }
}

#[test]
fn it_ducks_or_crawls_only_where_it_must() {
    let roof = |height| hall() + &solid([-4.0, height, 4.0], [4.0, 9.0, 6.0]);
    let route = Trial::new(&roof(1.25), EVERY_MOVE).assert_gets_to(FAR_END);
    let legs = route.waypoints().windows(2).filter(|leg| leg[1].reached_by == "crouch");
    let crouched: f64 = legs.map(|leg| leg[0].position.distance(leg[1].position)).sum();
    assert!((2.4..3.6).contains(&crouched) && !route.uses("prone"), "{crouched}");
    assert!(Trial::new(&roof(0.85), EVERY_MOVE).assert_gets_to(FAR_END).uses("prone"));
    assert!(Trial::new(&roof(1.13), "").route(FAR_END).is_none());

    let beside_a_door = hall() + &solid([-4.0, 1.25, 4.0], [2.0, 9.0, 8.0]);
    assert!(!Trial::new(&beside_a_door, "").assert_gets_to(FAR_END).uses("crouch"));
}

#[test]
fn a_ledge_takes_the_move_that_its_height_needs() {
    for (height, settings, by) in [
        (0.3, "", Some("walk")),
        (0.35, "", Some("jump")),
        (0.8, "", Some("jump")),
        (0.9, "", None),
        (0.35, "jump_speed = 0", None),
        (1.3, "moves = ['crouch_jump']", Some("crouch_jump")),
        (1.55, "air_jumps = 1", Some("air_jump")),
        (1.9, "moves = ['mantle']", Some("mantle")),
        (2.7, "moves = ['mantle']", Some("mantle")),
        (3.0, "moves = ['mantle']", None),
        (2.5, "moves = ['ledge_hang']", Some("ledge_hang")),
        (3.5, EVERY_MOVE, Some("mantle")),
    ] {
        println!("{height} with {settings}");
        let mut trial =
            Trial::new(&(hall() + &solid([-4.0, 0.0, 5.1], [4.0, height, 12.0])), settings);
        let top = [1.0, height, 10.0];
        let Some(by) = by else {
            assert!(trial.route(top).is_none());
            continue;
        };
        assert!(trial.assert_gets_to(top).uses(by));
        assert_eq!(trial.assert_gets_to([0.0; 3]).uses("drop"), by != "walk");
    }
}

#[test]
fn a_gap_is_jumped_if_a_run_clears_it() {
    for (gap, settings, is_cleared) in [
        (0.9, "", true),
        (2.0, "", true),
        (3.4, "", true),
        (4.6, "", false),
        (5.5, "moves = ['dash']", true),
    ] {
        println!("{gap} with {settings}");
        let level = solid([-4.0, -1.0, -2.0], [4.0, 0.0, 3.1])
            + &solid([-4.0, -1.0, 3.1 + gap], [4.0, 0.0, 12.0]);
        let mut trial = Trial::new(&level, settings);
        assert_eq!(trial.route(FAR_END).is_some(), is_cleared);
        if is_cleared {
            trial.assert_gets_to(FAR_END);
        }
    }
}

#[test]
fn stepping_stones_a_beam_and_a_narrow_ledge_are_crossed() {
    let banks =
        solid([-4.0, -1.0, -2.0], [4.0, 0.0, 1.0]) + &solid([-4.0, -1.0, 9.0], [4.0, 0.0, 12.0]);
    let stones = [[-0.8, 0.2, 2.6], [0.3, -0.3, 4.9], [-0.7, 0.1, 7.2]];
    let stones = stones.map(|[x, y, z]| solid([x, -3.0, z], [x + 0.6, y, z + 0.6])).concat();
    let beam =
        solid([0.0, -0.2, -6.0], [0.1, 0.0, 6.0]) + "at = [0, 0, 5]\nrotation = [0, 17, 0]\n";
    let ledge =
        solid([2.3, -1.0, 0.0], [2.45, 0.0, 10.0]) + &solid([2.45, -1.0, 0.0], [3.0, 4.0, 10.0]);
    for (way, jumps) in [(stones, true), (beam, false), (ledge, false)] {
        let route = Trial::new(&(banks.clone() + &way), if jumps { "" } else { "jump_speed = 0" })
            .assert_gets_to(FAR_END);
        assert_eq!(route.uses("jump"), jumps);
    }
}

#[test]
fn it_prefers_stairs_that_are_near_to_a_jump() {
    let stairs: String = (1..=4)
        .map(f64::from)
        .map(|it| solid([1.0, 0.0, 3.8 + 0.3 * it], [2.0, 0.18 * it, 6.0]))
        .collect();
    let level = hall() + &solid([-4.0, 0.0, 5.0], [4.0, 0.72, 12.0]) + &stairs;
    assert!(!Trial::new(&level, "").assert_gets_to([0.0, 0.72, 9.0]).uses("jump"));
}

#[test]
fn it_drops_through_a_small_hatch_and_goes_both_ways_through_a_one_way_floor() {
    let [x, z] = [0.17, 5.09];
    let upper = [
        solid([-4.0, 2.8, -2.0], [4.0, 3.0, z]),
        solid([-4.0, 2.8, z + 0.6], [4.0, 3.0, 12.0]),
        solid([-4.0, 2.8, z], [x, 3.0, z + 0.6]),
        solid([x + 0.6, 2.8, z], [4.0, 3.0, z + 0.6]),
    ];
    assert!(
        Trial::new(&(hall() + &upper.concat()), "at = [0, 3, 0]")
            .assert_gets_to(FAR_END)
            .uses("drop")
    );

    let mut trial =
        Trial::new(&(hall() + &solid([-4.0, 0.6, -2.0], [4.0, 0.7, 12.0]) + "one_way = true"), "");
    assert!(trial.assert_gets_to([0.0, 0.7, 4.0]).uses("jump"));
    assert!(trial.assert_gets_to([0.0, 0.0, 6.0]).uses("drop"));
}

#[test]
fn a_ladder_leads_up_and_down_and_to_a_landing_at_its_side() {
    let level = hall()
        + &solid([-4.0, 0.0, 5.0], [4.0, 6.0, 12.0])
        + &solid([0.6, 2.8, 3.5], [4.0, 3.0, 5.0])
        + "[[level.ladder]]\nmin = [-0.2, 0, 4.9]\nmax = [0.4, 6.4, 5]\n";
    let mut trial = Trial::new(&level, "at = [-3, 0, 0]");
    trial.navigator = trial
        .navigator
        .with_costs(Costs::default().with_move("drop", f64::INFINITY).unwrap())
        .unwrap();
    for goal in [[2.0, 6.0, 9.0], [-3.0, 0.0, 0.0], [3.0, 3.0, 4.2], [2.0, 6.0, 9.0]] {
        println!("{goal:?}");
        assert!(trial.assert_gets_to(goal).uses("ladder"));
    }
}

fn pool(bank: f64) -> String {
    walls()
        + &solid([-4.0, -5.0, -2.0], [4.0, 0.0, 2.0])
        + &solid([-4.0, -5.0, 2.0], [4.0, -4.0, 8.0])
        + &solid([-4.0, -5.0, 8.0], [4.0, bank, 12.0])
        + "[[level.water]]\nmin = [-4, -4, 2]\nmax = [4, -0.3, 8]\n"
}

#[test]
fn it_swims_dives_under_a_wall_and_climbs_out() {
    let route = Trial::new(&pool(0.0), "").assert_gets_to(FAR_END);
    assert!(route.uses("swim") && route.waypoints().iter().all(|it| it.position.y > -1.8));
    Trial::new(&pool(0.0), "").assert_gets_to([2.0, -0.3, 5.0]);
    assert!(Trial::new(&pool(1.5), "").route([1.0, 1.5, 10.0]).is_none());

    let sump = pool(0.0) + &solid([-4.0, -3.0, 4.5], [4.0, 9.0, 5.5]);
    let route = Trial::new(&sump, "").assert_gets_to(FAR_END);
    assert!(route.waypoints().iter().any(|it| it.position.y < -3.9));
}

#[test]
fn it_wades_in_and_out_by_a_beach() {
    let beach = "[level.terrain]\norigin = [-4, 0, -2]\ntile = 2\nheights = [ROWS]\n";
    let rows =
        [0.0, 0.0, -1.2, -2.6, -2.6, -0.9, 0.0, 0.0].map(|height| format!("{:?}", [height; 5]));
    let level = beach.replace("ROWS", &rows.join(","))
        + "[[level.water]]\nmin = [-4, -4, -2]\nmax = [4, -0.3, 12]\n";
    assert!(Trial::new(&level, "jump_speed = 0").assert_gets_to([1.0, 0.0, 11.0]).uses("swim"));
}

/// Pulls a body to the point that its button aims at.
struct Winch;

impl Mode for Winch {
    fn name(&self) -> &str {
        "winch"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        step.button().is_new
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        let way = step.button().aim - step.position();
        step.move_by(way.clamp_length_max(6.0 * step.dt()));
        if !step.button().is_held {
            step.end_mode();
        }
    }

    fn offer(&self, offers: &mut Offers) {
        let hook = DVec3::new(0.0, 7.0, 6.0);
        if offers.position().distance(DVec3::new(0.0, 0.0, -1.0)) < 0.4 {
            offers.attempt(Attempt::toward(hook).pressing(hook));
        }
    }
}

#[test]
fn a_games_own_mode_is_used_where_it_offers_itself() {
    let plain = Trial::new(&(hall() + &solid([-4.0, 0.0, 5.0], [4.0, 4.0, 12.0])), "");
    let def =
        CharacterDef::mannequin().with_moves(Moves::default().with_mode(Winch).unwrap()).unwrap();
    let mut trial = Trial::in_world(World::new(plain.world.level().clone()), &def, [2.0, 0.0, 0.0]);
    assert!(trial.assert_gets_to([1.0, 4.0, 10.0]).uses("winch"));
}

#[test]
fn costs_turn_a_route_aside_or_forbid_it() {
    let (mud, lava) = (SurfaceId(3), ZoneKind::Custom(1));
    let mut level = Level::default();
    level.add_object(Object::cuboid([-6.0, -1.0, -2.0], [6.0, 0.0, 12.0]).unwrap());
    level.add_object(Object::cuboid([-2.0, 0.0, 3.0], [6.0, 0.02, 7.0]).unwrap().with_surface(mud));
    level.add_zone(Zone::new(lava, [-7.0, 0.0, 3.0], [3.0, 1.0, 7.0]).unwrap());
    let sides = |costs: Costs| {
        let mut navigator = Navigator::new(&CharacterDef::mannequin()).with_costs(costs).unwrap();
        let route = navigator.route(&level, [0.0; 3], [0.0, 0.0, 10.0]).ok()?;
        let xs = route.waypoints().iter().map(|it| it.position.x);
        Some(DVec2::new(xs.clone().fold(0.0, f64::min), xs.fold(0.0, f64::max)))
    };
    let usual = Costs::default;
    assert_eq!(sides(usual()), Some(DVec2::ZERO));
    assert!(sides(usual().with_surface(mud, 5.0).unwrap()).unwrap().x < -2.2);
    assert!(sides(usual().with_zone(lava, 5.0).unwrap()).unwrap().y > 3.2);
    let forbidden =
        usual().with_surface(mud, f64::INFINITY).unwrap().with_zone(lava, f64::INFINITY).unwrap();
    assert_eq!(sides(forbidden.with_move("jump", f64::INFINITY).unwrap()), None);

    assert_error(usual().with_move("jump", 0.5), &["factor", "from 1 to 1000"]);
    let misspelt = usual().with_move("jmup", 2.0).unwrap();
    assert_error(
        Navigator::new(&CharacterDef::mannequin()).with_costs(misspelt),
        &["jmup", "jump"],
    );
}

#[test]
fn a_point_in_a_wall_or_off_the_level_gets_a_clear_answer() {
    let Trial { world, mut navigator, .. } =
        Trial::new(&(hall() + &wall_with_door([0.0, 0.2], 2.0)), "");
    let (start, in_wall, outside) = ([0.0; 3], [4.5, 1.0, 3.0], [40.0, 0.0, 3.0]);
    for (from, to, reason) in [
        (start, in_wall, NoRoute::GoalBlocked),
        (start, outside, NoRoute::GoalOffLevel),
        (start, [f64::NAN; 3], NoRoute::GoalOffLevel),
        (start, [1e300; 3], NoRoute::GoalOffLevel),
        (in_wall, start, NoRoute::StartBlocked),
        (outside, start, NoRoute::StartOffLevel),
        ([f64::INFINITY; 3], start, NoRoute::StartOffLevel),
    ] {
        assert_eq!(navigator.route(&world, from, to), Err(reason));
    }
    assert!(matches!(navigator.route(&world, start, FAR_END), Err(NoRoute::Unreachable { .. })));
    for (to, nearest) in
        [(in_wall, [3.5, 0.0, 3.0]), (outside, [3.5, 0.0, 3.0]), (FAR_END, [1.0, 0.0, 4.5])]
    {
        assert!(navigator.nearest(&world, start, to).unwrap().distance(nearest.into()) < 0.01);
    }
    // Its core covers a point that is nearer to a wall than its middle gets.
    assert!(navigator.route(&world, start, [3.95, 0.0, 3.0]).is_ok());
    let mut hasty = navigator.with_search_limit(10);
    assert!(matches!(hasty.route(&world, start, FAR_END), Err(NoRoute::TooFar { .. })));
}

#[test]
fn a_landing_beside_a_ladder_is_stepped_onto_from_it() {
    let level = hall()
        + &solid([-4.0, 0.0, 5.0], [4.0, 9.0, 12.0])
        + &solid([0.6, 2.8, 3.5], [4.0, 3.0, 5.0])
        + "[[level.ladder]]\nmin = [-0.2, 0, 4.9]\nmax = [0.4, 7, 5]\n";
    let route = Trial::new(&level, "at = [-3, 0, 0]").assert_gets_to([3.0, 3.0, 4.2]);
    assert!(route.uses("ladder") && !route.uses("jump"));
}
