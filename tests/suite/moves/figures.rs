//! The heights, speeds and times that the manual gives for each move, at any size.

use approx::assert_abs_diff_eq as near;
use surefoot::Stance;
use surefoot::glam::DVec3;

use super::stage::{Stage, on_each};

const STILL_WATER: [f64; 3] = [0.0; 3];

fn before_a_ledge(stage: &Stage, height: f64, gap: f64, depth: f64) -> Stage {
    let face = 0.25 + gap;
    stage.clone().with([-5.0, 0.0, face], [5.0, height, face + depth]).starting_at([0.0; 3])
}

#[test]
fn a_ledge_is_mantled_within_its_heights_and_reach() {
    on_each(|stage| {
        let mantles = |height, gap| before_a_ledge(&stage, height, gap, 5.0).jump().is_in("mantle");
        for (height, gap) in [(0.53, 0.3), (1.3, 0.57), (1.99, 0.05)] {
            assert!(mantles(height, gap), "{height} m, {gap} m away");
        }
        for (height, gap) in [(0.47, 0.3), (1.3, 0.63), (2.05, 0.05)] {
            assert!(!mantles(height, gap), "{height} m, {gap} m away");
        }
    });
}

#[test]
fn a_mantle_takes_longer_for_each_metre_and_ends_at_rest_just_past_the_edge() {
    on_each(|stage| {
        for height in [1.0, 1.9] {
            let mut stage = before_a_ledge(&stage, height, 0.4, 5.0);
            near!(stage.jump().finish("mantle"), 0.7 + 0.35 * height, epsilon = 0.02);
            near!(stage.at(), DVec3::new(0.0, height, 0.9), epsilon = 0.01);
            assert!(stage.body.is_grounded() && stage.velocity() == DVec3::ZERO);
        }
    });
}

#[test]
fn a_ledge_is_mantled_only_when_it_is_faced() {
    on_each(|stage| {
        for (x, mantles) in [(1.5, true), (2.0, false)] {
            let mut stage = before_a_ledge(&stage, 1.5, 0.1, 5.0);
            assert_eq!(stage.wish(x, 1.0).jump().is_in("mantle"), mantles);
        }
    });
}

#[test]
fn a_roof_over_a_ledge_makes_a_mantle_end_crouched_or_refuses_it() {
    on_each(|stage| {
        let under =
            |roof| before_a_ledge(&stage, 1.0, 0.1, 5.0).with([-5.0, roof, -2.0], [5.0, 4.0, 5.0]);
        let mut stage = under(2.25);
        stage.jump().finish("mantle");
        assert_eq!((stage.body.stance(), stage.refusals()), (Stance::Crouch, 0));
        let mut stage = under(2.15);
        assert!(!stage.jump().is_in("mantle") && stage.refusals() == 1);
    });
}

#[test]
fn only_a_low_thin_wall_is_vaulted_and_the_run_goes_on_behind_it() {
    on_each(|stage| {
        for (height, depth, vaults) in
            [(1.2, 0.65, true), (0.6, 0.1, true), (1.3, 0.3, false), (1.0, 0.9, false)]
        {
            let mut stage = before_a_ledge(&stage, height, 0.3, depth);
            stage.wish(0.0, 3.0).jump().finish("mantle");
            assert_eq!(stage.at().z > 0.55 + depth + 0.25, vaults, "{height} by {depth} m");
            near!(stage.velocity().z, if vaults { 3.0 } else { 0.0 }, epsilon = 0.01);
        }
    });
}

#[test]
fn a_vault_at_a_run_keeps_its_speed() {
    on_each(|stage| {
        let mut stage = before_a_ledge(&stage, 1.0, 4.0, 0.3);
        stage.wish(0.0, 4.0).comes_to(2.0, |it| it.at().z > 2.9);
        assert!(stage.jump().is_in("mantle"));
        let mut ticks = 0;
        while stage.is_in("mantle") {
            assert!(stage.velocity().z > 3.0, "{} at {}", stage.velocity(), stage.at());
            ticks += 1;
            stage.tick();
        }
        assert!(ticks > 30 && stage.at().z > 4.8);
    });
}

#[test]
fn a_jump_takes_a_ledge_by_hand_only_if_it_would_not_clear_it() {
    on_each(|stage| {
        for (height, mantles) in [(0.6, false), (2.7, true), (2.95, false)] {
            let mut stage = before_a_ledge(&stage, height, 0.7, 5.0);
            stage.jump().wish(0.0, 2.0);
            assert_eq!(stage.comes_to(1.0, |it| it.is_in("mantle")), mantles, "{height} m");
        }
    });
}

#[test]
fn a_crouch_jump_draws_the_feet_up_and_lets_them_down_as_far_as_is_clear() {
    on_each(|stage| {
        let mut stage = stage.starting_at([0.0; 3]);
        stage.jump().run(0.2);
        let mut plain = stage.clone();
        near!(stage.crouch(true).run(0.1).at().y - plain.run(0.1).at().y, 0.6, epsilon = 1e-6);
        near!(stage.height(), 1.2, epsilon = 1e-6);

        let mut over_a_crate = stage.clone().with([-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]);
        near!(over_a_crate.crouch(false).run(0.1).at().y, 1.0, epsilon = 0.03);
        assert_eq!(over_a_crate.body.stance(), Stance::Stand);
        near!(stage.crouch(false).run(0.1).at().y, plain.run(0.1).at().y, epsilon = 1e-6);

        stage.run(1.0);
        assert!(
            (0..60).all(|_| stage.crouch(true).tick().at().y < 0.01),
            "on the ground it only ducks"
        );
    });
}

#[test]
fn a_dash_goes_three_metres_and_then_cools_down() {
    on_each(|stage| {
        let mut stage = stage.starting_at([0.0; 3]);
        stage.dash().finish("dash");
        near!(stage.at(), DVec3::Z * 3.0, epsilon = 0.01);
        assert!(!stage.run(0.1).dash().is_in("dash") && stage.refusals() == 1);
        assert!(stage.run(0.4).dash().is_in("dash"));
    });
}

#[test]
fn a_slide_is_boosted_and_low_and_slows_by_its_friction_down_to_a_creep() {
    on_each(|stage| {
        let mut stage = stage.starting_at([0.0; 3]);
        assert!(!stage.clone().wish(0.0, 2.4).run(0.5).crouch(true).tick().is_in("slide"));
        stage.wish(0.0, 4.0).run(0.5).crouch(true).run(0.2);
        near!(stage.velocity().z, 4.0 * 1.15 - 3.5 * 0.2, epsilon = 0.01);
        near!(stage.height(), 0.95, epsilon = 1e-6);
        near!(stage.clone().wish(1.0, 0.0).run(0.1).velocity().x, 0.3, epsilon = 0.03);
        near!(stage.finish("slide"), (3.9 - 1.2) / 3.5, epsilon = 0.03);
    });
}

#[test]
fn a_slide_gains_the_pull_of_a_slope() {
    on_each(|stage| {
        let mut stage = stage.with_slope([0.0, 20.0, 0.0], 30.0).starting_at([0.0, 20.2, 0.0]);
        let before = stage.run(0.3).wish(0.0, 4.0).run(0.5).crouch(true).tick().velocity().z;
        let pull = 9.81 * 0.5 * 30f64.to_radians().cos();
        near!(stage.run(0.5).velocity().z - before, (pull - 3.5) * 0.5, epsilon = 0.01);
    });
}

fn beside_a_wall(stage: Stage) -> Stage {
    let mut stage = stage.with([-5.0, 0.0, 0.3], [5.0, 30.0, 1.0]).starting_at([0.0, 20.0, 0.0]);
    stage.wish(0.0, 2.0).run(0.5);
    stage
}

#[test]
fn a_wall_slide_falls_at_its_own_speed_while_the_wall_is_pressed() {
    on_each(|stage| {
        let mut stage = beside_a_wall(stage);
        near!(stage.at().y - stage.run(1.0).at().y, 1.5, epsilon = 1e-6);
        assert!(stage.is_in("wall_slide") && stage.wish(0.0, 0.0).tick().is_in("fall"));
    });
}

#[test]
fn a_wall_jump_kicks_off_once_and_is_not_steered_back_at_first() {
    on_each(|stage| {
        let mut stage = beside_a_wall(stage);
        near!(stage.jump().velocity(), DVec3::new(0.0, 4.0, -3.5), epsilon = 0.1);
        near!(stage.run(0.1).velocity().z, -3.5, epsilon = 1e-6);
        assert!(stage.comes_to(3.0, |it| it.is_in("wall_slide")));
        assert!(stage.jump().velocity().y < 0.0, "the same wall serves once");
    });
}

fn with_a_ladder(stage: Stage, half_width: f64) -> Stage {
    let wall = stage.with([-5.0, 0.0, 1.2], [5.0, 5.0, 6.0]);
    wall.with_ladder([-half_width, 0.0, 1.0], [half_width, 5.4, 1.1])
}

#[test]
fn a_ladder_is_climbed_at_its_speed_in_its_middle_and_left_at_either_end() {
    on_each(|stage| {
        let mut stage = with_a_ladder(stage, 0.3).starting_at([0.2, 0.0, 0.0]);
        stage.wish(0.0, 3.0).run(1.0);
        near!(stage.velocity(), DVec3::Y * 1.5, epsilon = 1e-6);
        near!(stage.at().with_y(0.0), DVec3::Z * (1.05 - 0.36), epsilon = 1e-6);

        let mut down = stage.clone();
        down.wish(0.0, -1.0).finish("ladder");
        assert!(down.body.is_grounded() && down.at().y < 0.01);
        stage.finish("ladder");
        near!(stage.at(), DVec3::new(0.0, 5.0, 1.45), epsilon = 0.01);
        assert!(stage.body.is_grounded() && stage.refusals() == 0);
    });
}

#[test]
fn a_ladder_is_taken_from_its_top_unless_something_is_in_the_way() {
    on_each(|stage| {
        let mut stage = with_a_ladder(stage, 0.3).starting_at([0.0, 5.0, 2.0]);
        let mut blocked = stage.clone().with([-1.0, 4.2, 0.0], [1.0, 4.4, 0.6]);
        assert!(!blocked.wish(0.0, -1.0).comes_to(0.7, |it| it.is_in("ladder")));
        assert!(stage.wish(0.0, -1.0).comes_to(1.0, |it| it.is_in("ladder")));
        stage.wish(0.0, 0.0).run(2.0);
        assert!(stage.is_in("ladder"));
        near!(stage.at(), DVec3::new(0.0, 4.0, 0.69), epsilon = 0.01);
    });
}

#[test]
fn a_wide_ladder_is_taken_where_it_is_met_and_crossed_at_half_speed() {
    on_each(|stage| {
        let mut stage = with_a_ladder(stage, 2.0).starting_at([0.7, 0.0, 0.0]);
        near!(stage.wish(0.0, 1.0).run(1.5).at().x, 0.7, epsilon = 1e-6);
        near!(stage.wish(-1.0, 0.0).run(1.0).at().x, 0.2, epsilon = 1e-6);
        near!(stage.run(5.0).at().x, -1.7, epsilon = 0.01);
    });
}

#[test]
fn a_climber_jumps_off_backward_or_lets_go_and_takes_no_hold_for_a_moment() {
    on_each(|stage| {
        let mut stage = with_a_ladder(stage, 0.3).starting_at([0.0; 3]);
        assert!(!stage.clone().crouch(true).wish(0.0, 1.5).comes_to(2.0, |it| it.is_in("ladder")));
        stage.wish(0.0, 1.5).run(2.5);
        near!(stage.clone().jump().velocity(), DVec3::new(0.0, 3.0, -2.5), epsilon = 0.01);
        stage.crouch(true).tick().crouch(false);
        assert!(!stage.comes_to(0.2, |it| it.is_in("ladder")));
    });
}

#[test]
fn a_climber_stops_under_a_roof_or_a_ladders_bare_end_and_says_so() {
    on_each(|stage| {
        let bare = stage.with_ladder([-0.3, 0.0, 1.0], [0.3, 4.0, 1.1]);
        let roofed = bare.clone().with([-2.0, 3.5, -2.0], [2.0, 4.0, 0.9]);
        for (stage, height) in [(bare, 3.0), (roofed, 1.7)] {
            let mut stage = stage.starting_at([0.0; 3]);
            near!(stage.wish(0.0, 1.5).run(4.0).at().y, height, epsilon = 0.01);
            assert!(stage.is_in("ladder") && stage.refusals() == 1);
        }
    });
}

fn afloat(stage: Stage, current: [f64; 3]) -> Stage {
    let pool = stage.with_water([-30.0, 0.0, -30.0], [30.0, 8.0, 30.0], current);
    let mut stage = pool.starting_at([0.0, 6.0, 0.0]);
    stage.run(4.0);
    stage
}

#[test]
fn a_swimmer_floats_with_its_head_out_and_swims_at_its_speed_on_top_of_the_current() {
    on_each(|stage| {
        let mut stage = afloat(stage, [0.5, 0.0, 0.0]);
        near!(stage.at().y, 8.0 - 0.8 * 1.8, epsilon = 0.01);
        near!(stage.wish(0.0, 5.0).run(2.0).velocity(), DVec3::new(0.5, 0.0, 2.0), epsilon = 0.01);
    });
}

#[test]
fn a_diver_has_a_lower_core_until_it_has_floated_up_again() {
    on_each(|stage| {
        let mut stage = afloat(stage, STILL_WATER);
        near!(stage.crouch(true).run(2.0).velocity().y, -2.0, epsilon = 0.01);
        near!(stage.crouch(false).run(1.5).velocity().y, 1.0, epsilon = 0.01);
        near!(stage.height(), 0.45 * 1.8, epsilon = 1e-6);
        near!(stage.run(5.0).height(), 1.8, epsilon = 1e-6);
    });
}

#[test]
fn a_swimmer_reaches_a_higher_ledge_but_only_when_it_asks_to() {
    on_each(|stage| {
        for (height, mantles) in [(2.35, true), (2.5, false)] {
            let top = 8.0 - 0.8 * 1.8 + height;
            let mut stage =
                afloat(stage.clone(), STILL_WATER).with([-5.0, 0.0, 0.5], [5.0, top, 5.0]);
            assert!(stage.run(0.2).is_in("swim"));
            assert_eq!(stage.wish(0.0, 1.0).comes_to(0.5, |it| it.is_in("mantle")), mantles);
        }
    });
}

#[test]
fn water_takes_over_from_a_dash_and_is_waded_where_it_is_shallow() {
    on_each(|stage| {
        for (depth, swims) in [(1.5, true), (1.4, false)] {
            let pool = stage.clone().with_water([-5.0, 0.0, 1.0], [5.0, depth, 9.0], STILL_WATER);
            assert_eq!(pool.starting_at([0.0; 3]).dash().run(0.15).is_in("swim"), swims);
        }
    });
}

#[test]
fn a_swimmer_stands_up_where_the_water_has_become_a_little_too_shallow_to_begin_in() {
    on_each(|stage| {
        let beach = stage.with_slope([0.0, 6.0, 0.0], 5.0);
        let mut stage = afloat(beach, STILL_WATER);
        stage.wish(0.0, -2.0).finish("swim");
        near!(8.0 - stage.at().y, 0.8 * 1.8 - 0.1, epsilon = 0.01);
    });
}

#[test]
fn a_ladder_that_stands_off_its_wall_is_not_climbed_through_at_its_top() {
    on_each(|stage| {
        let stage = stage.with([-5.0, 0.0, 1.35], [5.0, 3.0, 9.0]);
        let mut stage = stage.with_ladder([-0.3, 0.0, 1.0], [0.3, 3.0, 1.05]).starting_at([0.0; 3]);
        assert!(stage.wish(0.0, 1.5).comes_to(2.0, |it| it.is_in("ladder") && it.at().y > 0.5));
        let mut nearest: f64 = 0.0;
        while stage.is_in("ladder") && stage.at().y < 2.5 {
            nearest = nearest.max(stage.tick().at().z);
        }
        assert!(nearest < 0.8, "{nearest}");
        stage.finish("ladder");
        near!(stage.at().y, 3.0, epsilon = 0.01);
    });
}

#[test]
fn the_last_rung_is_climbed_over_even_onto_a_narrow_landing() {
    on_each(|stage| {
        for depth in [0.4, 0.45, 0.5, 3.0] {
            let mut stage = (stage.clone().with([-5.0, 0.0, 1.1], [5.0, 3.3, 9.0]))
                .with([-5.0, 3.3, 1.1 + depth], [5.0, 9.0, 9.0])
                .with_ladder([-2.0, 0.0, 1.0], [2.0, 3.65, 1.1])
                .starting_at([0.0; 3]);
            assert!(stage.wish(0.0, 1.5).comes_to(6.0, |it| it.at().y > 3.55), "{depth} m");
            near!(stage.run(2.0).at().y, 3.3, epsilon = 0.01);
        }
    });
}
