//! What a survey finds, and what it leaves out.

use surefoot::glam::DVec3;
use surefoot::route::{FindingKind, Survey};

use super::{Trial, hall, solid, wall_with_door, walls};

fn survey(level: &str, settings: &str) -> Survey {
    let Trial { world, hero, mut navigator } = Trial::new(level, settings);
    navigator.survey(&world, world[hero].position(), |_, _| {}).unwrap()
}

#[track_caller]
fn assert_finds(survey: &Survey, kind: FindingKind, near: [f64; 3], measures: Option<[f64; 2]>) {
    let [finding] = survey.findings[..] else { panic!("{:#?}", survey.findings) };
    let is_near =
        |[a, b]: [f64; 2], [c, d]: [f64; 2]| (a - c).abs() < 0.005 && (b - d).abs() < 0.02;
    assert!(
        finding.kind == kind
            && finding.at.distance(near.into()) < 1.2
            && finding
                .measures
                .zip(measures)
                .map_or(measures == finding.measures, |(a, b)| is_near(a, b)),
        "{finding:#?}"
    );
}

#[test]
fn a_sound_room_has_its_area_by_move_and_no_findings() {
    let survey = survey(
        &(hall()
            + &solid([-4.0, 1.25, 8.0], [4.0, 9.0, 12.0])
            + &solid([-4.0, 0.0, -2.0], [-2.0, 0.6, 0.0])),
        "",
    );
    assert!(survey.findings.is_empty() && survey.is_whole, "{:#?}", survey.findings);
    // Its middle keeps a quarter of a metre from each wall.
    assert!((survey.area() - 7.5 * 13.5).abs() < 2.0, "{}", survey.area());
    assert_eq!(survey.moves, ["walk", "crouch", "jump"]);
    let crouched = survey.patches.iter().filter(|it| it.needs == 1);
    assert!(crouched.clone().all(|it| it.position.z > 7.7) && crouched.count() == 15 * 8);
}

fn pit(depth: f64) -> String {
    walls()
        + &solid([-4.0, -5.0, -2.0], [4.0, 0.0, 5.0])
        + &solid([-4.0, -5.0, 5.0], [4.0, -depth, 7.0])
        + &solid([-4.0, -5.0, 7.0], [4.0, 0.0, 12.0])
}

#[test]
fn a_pit_is_a_trap_for_one_who_cannot_get_out() {
    let found = survey(&pit(1.7), "");
    assert_finds(&found, FindingKind::Trap, [0.0, -1.7, 6.0], None);
    assert!(found.patches.iter().all(|it| it.is_trapped == (it.position.y < -1.0)));
    assert!(survey(&pit(0.7), "").findings.is_empty());
    assert!(survey(&pit(1.7), "moves = ['mantle']").findings.is_empty());
}

#[test]
fn an_open_edge_is_one_leak_and_so_is_a_hole() {
    let slab = survey(&solid([-4.0, -1.0, -2.0], [4.0, 0.0, 12.0]), "");
    assert_finds(&slab, FindingKind::Leak, [0.0, 0.0, -2.0], None);
    assert!(slab.findings[0].size > 40.0 && slab.area() == 8.0 * 14.0, "{}", slab.area());

    for (width, leaks) in [(0.6, true), (0.45, false)] {
        let [x, z] = [1.13, 6.07];
        let floor = [
            solid([-4.0, -1.0, -2.0], [4.0, 0.0, z]),
            solid([-4.0, -1.0, z + width], [4.0, 0.0, 12.0]),
            solid([-4.0, -1.0, z], [x, 0.0, z + width]),
            solid([x + width, -1.0, z], [4.0, 0.0, z + width]),
        ];
        let found = survey(&(walls() + &floor.concat()), "");
        assert_eq!(found.findings.is_empty(), !leaks);
        if leaks {
            assert_finds(&found, FindingKind::Leak, [x, 0.0, z], None);
        }
    }
}

#[test]
fn near_misses_are_measured() {
    let crouch = "crouch_height = 1.2";
    let low = survey(&(hall() + &wall_with_door([1.0, 2.0], 1.13)), crouch);
    assert_finds(&low, FindingKind::LowOpening, [1.5, 0.0, 4.5], Some([1.13, 1.2]));
    assert!(low.findings[0].size > 40.0 && low.findings[0].beyond.z > 5.25);
    let narrow = survey(&(hall() + &wall_with_door([1.13, 1.58], 2.0)), "");
    assert_finds(&narrow, FindingKind::NarrowOpening, [1.3, 0.0, 4.5], Some([0.45, 0.5]));

    let ledge = |height| hall() + &solid([-0.5, 0.0, 5.0], [0.5, height, 6.0]);
    assert_finds(
        &survey(&ledge(0.95), ""),
        FindingKind::HighStep,
        [0.0, 0.0, 4.5],
        Some([0.95, 0.84]),
    );
    assert_finds(
        &survey(&ledge(0.35), "jump_speed = 0"),
        FindingKind::HighStep,
        [0.0, 0.0, 4.5],
        Some([0.35, 0.3]),
    );
}

#[test]
fn what_is_far_off_or_closes_nothing_off_is_no_near_miss() {
    let table = solid([-1.0, 1.1, 4.0], [1.0, 3.0, 6.0]);
    let two_ways = solid([-4.0, 1.1, 4.0], [3.0, 9.0, 5.0]);
    for part in [wall_with_door([1.0, 2.0], 0.5), wall_with_door([1.0, 1.2], 2.0), table, two_ways]
    {
        let found = survey(&(hall() + &part), "");
        assert!(found.findings.is_empty(), "{:#?}", found.findings);
        assert!(found.start.distance(DVec3::ZERO) < 0.01);
    }
}
