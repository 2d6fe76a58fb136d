//! Ramps, and walls that lie at an angle.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use surefoot::collision::{Aabb, Geometry, Mesh, Placement, SKIN, Terrain};
use surefoot::glam::{DQuat, DVec2, DVec3, Mat4, Vec3, Vec3Swizzles};
use surefoot::{CharacterDef, EventKind, Pose, World};

use crate::movement::{FAR, assert_still_in_corner, wall_at_x};
use crate::support::{Kind, RATES, Sim, Site, on_all, spread};

/// Where the plain core rests on a slope whose surface is at `ground` under its middle.
fn resting(ground: f64, degrees: f64) -> f64 {
    let angle = degrees.to_radians();
    ground + 0.3 * angle.tan() + SKIN / angle.cos()
}

#[test]
fn sliding_keeps_the_speed_along_a_yawed_wall() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        let yaw = DQuat::from_rotation_y(17f64.to_radians());
        for origin in FAR {
            for degrees in [5.0f64, 30.0, 60.0, 85.0] {
                let (sin, cos) = degrees.to_radians().sin_cos();
                let site = wall_at_x(kind).yawed(17.0).moved(origin);
                let mut sim = Sim::new(&site, hz, origin + yaw * DVec3::X * 0.5);
                sim.wish((yaw * DVec3::new(sin, 0.0, cos) * 4.0).xz()).watch(2.0, |sim| {
                    assert_relative_eq!(
                        sim.moved.dot(yaw * DVec3::Z) * hz,
                        4.0 * cos,
                        max_relative = 1e-6
                    );
                    assert!(sim.grounded());
                });
                let reach = 0.3 * (yaw * DVec3::X).abs().element_sum();
                assert_abs_diff_eq!(
                    (sim.at() - origin).dot(yaw * DVec3::X),
                    1.0 - reach - SKIN,
                    epsilon = 1e-6
                );
            }
        }
    });
}

#[test]
fn node_borders_do_not_show_in_the_path() {
    for (hz, degrees) in RATES.into_iter().flat_map(|hz| [(hz, 0.0f64), (hz, 10.0)]) {
        let height = |x: f64, z: f64| (0.6 * x + 0.8 * z) * degrees.to_radians().tan();
        let row = |z: i32| (-24..=24).map(|x| height(x.into(), z.into())).collect::<Vec<_>>();
        let rows: Vec<_> = (-24..=24).map(row).collect();
        let terrain = Terrain::from_heights([-24.0, 0.0, -24.0], 1.0, &rows).unwrap();
        let corners =
            [[-99.0, -99.0], [99.0, -99.0], [0.0, 99.0]].map(|[x, z]| [x, height(x, z), z]);
        let sheet = Mesh::new(&corners, &[[0, 1, 2]]).unwrap();
        // Across borders, along one with the middle on it and with a side on it, and over corners.
        let walks = [
            ([-0.4, 0.5], [1.0, 0.0]),
            ([0.0, -0.4], [0.0, 1.0]),
            ([0.3, 0.4], [0.0, -1.0]),
            ([-0.35, -0.35], [0.7, 0.7]),
            ([-0.35, 0.35], [0.7, -0.7]),
        ];
        for ([x, z], direction) in walks {
            for (speed, seconds) in [(0.1, 8.0), (10.0, 2.0)] {
                let path = |world: World| {
                    let mut sim = Sim::in_world(world, hz, [x, height(x, z), z]);
                    sim.wish(DVec2::from(direction) * speed).record(seconds, |sim| {
                        assert!(sim.grounded());
                        sim.at()
                    })
                };
                let split = path(World::new(terrain.clone().into()));
                for (a, b) in split.iter().zip(path(World::new(sheet.clone().into()))) {
                    assert_abs_diff_eq!(*a, b, epsilon = 1e-6);
                }
            }
        }
    }
}

#[test]
fn only_ramps_within_the_limit_are_climbed() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        for degrees in [44.0, 45.05, 46.0, 70.0] {
            let site = Site::ramp(kind, degrees, [1.0, 5.0]);
            for (wish, jumps) in
                [[0.0, 3.0], [2.0, 2.0]].into_iter().flat_map(|wish| [(wish, false), (wish, true)])
            {
                let mut sim = Sim::new(&site, hz, [0.0; 3]);
                sim.wish(wish);
                for _ in 0..40 {
                    if jumps {
                        sim.hero_mut().jump();
                    }
                    sim.watch(0.1, |sim| {
                        assert_abs_diff_eq!(sim.moved.x, wish[0] / hz, epsilon = 1e-9);
                        assert!(
                            degrees < 45.1 || sim.at().y < if jumps { 0.83 } else { 0.01 },
                            "{degrees}° {wish:?} {}",
                            sim.at()
                        );
                        assert!(
                            degrees > 45.1 || jumps || (sim.moved.z - wish[1] / hz).abs() < 1e-9
                        );
                    });
                }
                sim.run(3.0);
                let floor = if degrees < 45.1 { site.ground(9.0) } else { 0.0 };
                assert_abs_diff_eq!(sim.at().y, floor + SKIN, epsilon = 1e-3);
            }
        }
    });
}

#[test]
fn a_body_slides_down_what_is_too_steep() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        for (degrees, wish) in [(46.0, 0.0), (46.0, 4.0), (70.0, 0.0), (70.0, 4.0)] {
            let site = Site::ramp(kind, degrees, [1.0, 5.0]);
            let mut sim = Sim::new(&site, hz, [0.0, resting(site.ground(3.0), degrees), 3.0]);
            sim.wish([0.0, wish]).until(3.0, |sim| {
                assert!(sim.moved.y < 0.0);
                sim.grounded()
            });
            assert_abs_diff_eq!(sim.at().y, SKIN, epsilon = 1e-6);
        }
    });
}

#[test]
fn an_idle_body_does_not_creep_down_a_slope() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        let site = Site::ramp(kind, 30.0, [0.0, 8.0]);
        // Mid-face; with its middle, and then its leading corner, on an edge and on a vertex.
        for [x, z] in [[0.4, 3.1], [0.5, 4.0], [0.0, 4.0], [0.5, 3.7], [-0.3, 3.7]] {
            let mut sim = Sim::new(&site, hz, [x, site.ground(z), z]);
            let rest = DVec3::new(x, resting(site.ground(z), 30.0), z);
            sim.watch(if hz == 60.0 { 60.0 } else { 5.0 }, |sim| {
                assert!(sim.grounded());
                assert_abs_diff_eq!(sim.at(), rest, epsilon = 1e-7);
            });
        }
    });
}

#[test]
fn a_run_down_a_slope_or_up_one_into_a_wall_keeps_to_the_ground() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        let ramp = Site::ramp(kind, 30.0, [0.0, 8.0]);
        let mut down = Sim::new(&ramp, hz, [0.0, ramp.ground(9.0), 10.0]);
        down.wish([1.0, -8.0]).watch(2.0, |sim| {
            assert!(sim.grounded());
            assert_abs_diff_eq!(sim.moved.xz() * hz, DVec2::new(1.0, -8.0), epsilon = 1e-6);
        });
        let walled = Site::ramp(kind, 20.0, [0.0, 8.0]).with([-9.0, 0.0, 5.0], [9.0, 9.0, 6.0]);
        let mut up = Sim::new(&walled, hz, [0.0, 0.0, -1.0]);
        up.wish([0.0, 8.0]).watch(2.0, |sim| assert!(sim.grounded()));
        assert_abs_diff_eq!(up.at().z, 4.7 - SKIN, epsilon = 1e-6);
        assert_eq!((down.events, up.events), (vec![], vec![]));
    });
}

/// Two walls that close toward +Z at an angle, and leave a gap between their ends.
pub fn wedge(kind: Kind, degrees: f64, gap: f64) -> Site {
    [1.0, -1.0f64].into_iter().fold(Site::floor(kind), |site, side| {
        let end = Placement::turned(
            [side * gap / 2.0, 0.0, 4.0],
            [0.0, -side * degrees.to_radians() / 2.0, 0.0],
        );
        site.with_placed([side.min(0.0), 0.0, -12.0], [side.max(0.0), 3.0, 0.0], end)
    })
}

#[test]
fn corners_of_any_angle_and_a_funnel_hold_the_body_still() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        for (degrees, gap) in [(30.0, 0.0), (90.0, 0.0), (135.0, 0.0), (20.0, 0.59)] {
            for yaw in [0.0, 11.0] {
                assert_still_in_corner(
                    &wedge(kind, degrees, gap).yawed(yaw),
                    hz,
                    DVec2::new(0.3, 3.0),
                );
            }
        }
    });
}

#[test]
fn a_body_spawned_in_a_steep_funnel_depenetrates_and_can_jump() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        let site = (0..3).fold(Site::empty(kind), |site, side| {
            let turn = DQuat::from_rotation_y(f64::from(side) * 120f64.to_radians() + 0.2);
            let tilt = DQuat::from_rotation_x(-70f64.to_radians());
            site.with_placed(
                [-9.0, -1.0, -1.0],
                [9.0, 0.0, 9.0],
                Placement::new([0.0; 3], turn * tilt),
            )
        });
        let mut sim = Sim::new(&site, hz, [0.0, 0.6, 0.0]);
        sim.run(1.0);
        sim.watch(0.5, |sim| assert!(sim.grounded() && sim.moved.length() < 1e-6, "{}", sim.moved));
        sim.hero_mut().jump();
        assert_abs_diff_eq!(spread(sim.record(1.5, |sim| sim.at().y)), 0.815, epsilon = 0.005);
        assert_eq!(sim.count(EventKind::Stuck), 0);
    });
}

#[test]
fn a_body_that_is_mostly_under_terrain_comes_up() {
    let sim = Sim::new(&Site::floor(Kind::Terrain), 60.0, [0.0, -1.5, 0.0]);
    assert_abs_diff_eq!(sim.at(), DVec3::Y * SKIN, epsilon = 1e-9);
}

#[test]
fn a_slope_slows_a_climb_only_if_asked_to() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        let site = Site::ramp(kind, 30.0, [0.0, 8.0]);
        let mut sim =
            Sim::new(&site, hz, [0.0, site.ground(4.0), 4.0]).tuned(|body| body.slopes_slow = true);
        for (wish, speed) in [([1.0, 2.0], [1.0, 1.5]), ([1.0, -2.0], [1.0, -2.0])] {
            sim.wish(wish).watch(1.0, |sim| {
                assert_abs_diff_eq!(sim.moved.xz() * hz, DVec2::from(speed), epsilon = 1e-6);
            });
        }
    });
}

#[test]
fn ice_slides_a_body_down_a_gentle_ramp_and_to_rest() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        let site = Site::ramp(kind, 10.0, [0.0, 8.0]);
        let mut sim = Sim::new(&site, hz, [0.0, site.ground(4.0), 4.0])
            .tuned(|body| body.slopes_slide = true);
        sim.watch(15.0, |sim| assert!(sim.grounded() && sim.moved.z < 0.0));
        assert!(
            (-3.0..-1.0).contains(&sim.at().z) && sim.moved.length() * hz < 1e-3,
            "{}",
            sim.at()
        );
    });
}

/// Metres that a foot may still be above a slope as the other leaves it.
const HANDOVER: f32 = 0.02;

#[test]
fn on_a_ramp_the_lowest_foot_rests_on_it() {
    let def = CharacterDef::mannequin();
    on_all(Kind::OBLIQUE, |kind, hz| {
        let site = Site::ramp(kind, 25.0, [0.0, 4.0]);
        let mut sim = Sim::with_def(&def, &site, hz, [0.0, 0.0, -2.0]);
        let mut pose = Pose::default();
        for wish in [[0.0, 1.4], [0.5, -1.4]] {
            // The steps of a sharp turn are tested among the looks.
            sim.wish(wish).run(1.5);
            sim.watch(6.5, |sim| {
                sim.hero().pose(&mut pose);
                let over_ground = |matrix: &Mat4| {
                    let at = sim.hero().transform().transform_point(matrix.w_axis.truncate());
                    Mat4::from_translation(Vec3::Y * (at.y - site.ground(at.z)) as f32)
                };
                let joints: Vec<Mat4> = pose.matrices().iter().map(over_ground).collect();
                let gap = def.flesh().lowest_bone(&joints).unwrap().height;
                // A foot stays where it came down for a whole step.
                let is_at_a_bend = [0.0, 4.0].iter().any(|z| (sim.at().z - z).abs() < 0.9);
                assert!(
                    if is_at_a_bend { gap.abs() < 0.12 } else { (-0.005..HANDOVER).contains(&gap) },
                    "{gap} at {}",
                    sim.at()
                );
            });
        }
    });
}

#[test]
fn the_seams_of_a_steep_slope_and_an_oblique_wall_are_no_ledges() {
    for &kind in Kind::OBLIQUE {
        let tilt = Placement::turned([0.0; 3], [-70f64.to_radians(), 0.0, 0.0]);
        let slope = Site::empty(kind)
            .with_placed([-5.0, -1.0, -5.0], [5.0, 0.0, 0.0], tilt)
            .with_placed([-5.0, -1.0, 0.0], [5.0, 0.0, 5.0], tilt);
        let wall = Site::empty(kind)
            .with([0.0, -5.0, -5.0], [1.0, 5.0, 0.0])
            .with([0.0, -5.0, 0.0], [1.0, 5.0, 5.0]);
        let yaw = DQuat::from_rotation_y(0.3);
        // The box's corner or edge lands on the seam, and at each 20 µm to either side.
        for (site, normal, across, corner, motions) in [
            (
                slope,
                tilt.rotation * DVec3::Y,
                tilt.rotation * DVec3::Z,
                DVec3::new(0.0, 1.0, -1.0),
                [DVec3::NEG_Y, DVec3::Z],
            ),
            (
                wall.yawed(0.3f64.to_degrees()),
                yaw * DVec3::NEG_X,
                yaw * DVec3::Z,
                DVec3::new(-1.0, 0.0, 1.0),
                [DVec3::X, DVec3::NEG_Z],
            ),
        ] {
            let world = site.build();
            for (step, motion) in (-200..200).flat_map(|step| motions.map(|motion| (step, motion)))
            {
                let landing = corner * 0.3 + across * (f64::from(step) * 2e-5);
                let shape = Aabb::around(landing - motion * 0.1, DVec3::splat(0.3));
                let hit = world.scenery().sweep(&shape, motion).unwrap();
                assert_abs_diff_eq!(hit.normal, normal, epsilon = 1e-9);
            }
        }
    }
}

#[test]
fn the_hidden_faces_of_a_yawed_wall_of_cubes_cost_no_distance() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        for degrees in [3.0f64, 17.0, 45.0] {
            let cubes = (-1..25).map(f64::from).fold(Site::floor(kind), |site, z| {
                site.with([1.0, 0.0, z], [2.0, 1.0, z + 1.0])
                    .with([1.0, 1.0, z], [2.0, 2.0, z + 1.0])
            });
            let yaw = DQuat::from_rotation_y(degrees.to_radians());
            let mut sim = Sim::new(&cubes.yawed(degrees), hz, [0.0; 3]);
            sim.wish((yaw * DVec3::new(2.0, 0.0, 4.0)).xz()).watch(5.0, |sim| {
                assert_abs_diff_eq!(sim.moved.dot(yaw * DVec3::Z) * hz, 4.0, epsilon = 1e-6);
            });
        }
    });
}

/// A slab whose top face passes through `at`, and is turned from level by a rotation vector.
fn with_face(site: Site, at: [f64; 3], degrees: [f64; 3]) -> Site {
    let placement = Placement::turned(at, degrees.map(f64::to_radians));
    site.with_placed([-15.0, -1.0, -15.0], [15.0, 0.0, 15.0], placement)
}

#[test]
fn a_body_on_a_ramp_slides_along_its_crease_with_a_leaning_wall() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        let site =
            with_face(Site::ramp(kind, 30.0, [0.0, 12.0]), [1.0, 0.0, 0.0], [0.0, 0.0, 60.0]);
        let (mut sim, wish) = (Sim::new(&site, hz, [0.5, 1.0, 1.0]), DVec2::new(2.0, 1.0));
        sim.wish(wish).run(1.5);
        let crease = DVec2::new(30f64.to_radians().tan() / 60f64.to_radians().tan(), 1.0);
        sim.watch(1.0, |sim| {
            assert_abs_diff_eq!(sim.moved.xz() * hz, wish.project_onto(crease), epsilon = 1e-3);
        });
    });
}

#[test]
fn a_low_step_with_a_steep_slanted_riser_is_walked_over() {
    on_all(&[Kind::Mesh, Kind::Mover], |kind, hz| {
        let site = Site::ramp(kind, 60.0, [1.0, 1.0 + 0.25 / 60f64.to_radians().tan()]);
        let mut sim = Sim::new(&site, hz, [0.0; 3]);
        sim.wish([0.0, 1.0]).run(2.0);
        assert_abs_diff_eq!(sim.at(), DVec3::new(0.0, 0.25, 2.0), epsilon = 0.01);
    });
}

#[test]
fn a_groove_between_steep_faces_is_a_floor_if_it_runs_level_enough() {
    on_all(&[Kind::Mesh, Kind::Mover], |kind, hz| {
        for (degrees, is_floor) in [(20.0f64, true), (55.0, false)] {
            let side = |site: Site, lean: f64| {
                let turn =
                    DQuat::from_rotation_x(degrees.to_radians()) * DQuat::from_rotation_z(lean);
                site.with_placed(
                    [-5.0, -1.0, -30.0],
                    [5.0, 0.0, 30.0],
                    Placement::new([0.0; 3], turn),
                )
            };
            let mut sim = Sim::new(
                &[1.1, -1.1].into_iter().fold(Site::empty(kind), side),
                hz,
                [0.05, 2.0, 0.0],
            );
            sim.run(1.0);
            let slid = spread(sim.record(0.5, |sim| sim.at().z));
            assert_eq!((sim.grounded(), slid < 1e-6), (is_floor, is_floor), "{degrees}°");
        }
    });
}

#[test]
fn a_fall_that_meets_a_steep_face_drops_no_further_than_a_free_one() {
    on_all(&[Kind::Mesh, Kind::Mover], |kind, hz| {
        for height in [2.0, 2.03, 2.06] {
            let site = with_face(Site::empty(kind), [0.0; 3], [0.0, 0.0, 75.0]);
            let mut sim = Sim::new(&site, hz, [0.0, height, 0.0]);
            let mut free = Sim::new(&Site::empty(Kind::Blocks), hz, [0.0, height, 0.0]);
            let [met, missed] = [&mut sim, &mut free].map(|sim| sim.record(1.0, |sim| sim.moved.y));
            assert!(met.iter().zip(missed).all(|(met, missed)| *met > missed - 1e-9));
            assert!(sim.at().x < -0.5);
        }
    });
}
