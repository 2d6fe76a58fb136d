//! Casts against the level, and hits on bones.

use approx::assert_abs_diff_eq;
use surefoot::collision::{Aabb, Geometry, Layers, Owner, SKIN};
use surefoot::glam::DVec3;
use surefoot::world::Targets;
use surefoot::{CharacterDef, Pose};

use crate::support::{Kind, Sim, Site, assert_error};

fn joint(sim: &Sim, name: &str) -> (surefoot::animation::JointId, DVec3) {
    let (id, mut pose) =
        (sim.hero().def().rig().skeleton().find_joint(name).unwrap(), Pose::default());
    sim.hero().pose(&mut pose);
    (id, sim.hero().transform().transform_point(pose.position(id).unwrap()))
}

#[test]
fn rays_and_boxes_stop_at_each_kind_of_geometry() {
    for &kind in Kind::ALL {
        let world = Site::floor(kind).with([20.0, 0.0, -1.0], [21.0, 2.0, 1.0]).build();
        // On a vertex of the terrain and the diagonal of a face, near and from afar.
        for (origin, motion, end, normal) in [
            ([0.0, 1.0, 0.0], [0.0, -2.0, 0.0], [0.0, 0.0, 0.0], DVec3::Y),
            ([-500.0, 500.0, -500.0], [1e3, -1e3, 1e3], [0.0, 0.0, 0.0], DVec3::Y),
            ([-20.0, 1.0, 0.0], [100.0, 0.0, 0.0], [20.0, 1.0, 0.0], DVec3::NEG_X),
        ] {
            let ray = world.cast_ray(origin, motion, Targets::ALL).unwrap().unwrap();
            assert_abs_diff_eq!(ray.point, DVec3::from(end), epsilon = 1e-9);
            assert_abs_diff_eq!(ray.normal, normal, epsilon = 1e-9);
            let shape = Aabb::around(origin.into(), DVec3::splat(0.2));
            let cast = world.cast_box(&shape, motion, Targets::SCENERY).unwrap().unwrap();
            assert_abs_diff_eq!((cast.point - ray.point).dot(normal), 0.2 + SKIN, epsilon = 1e-9);
        }
        assert_eq!(world.cast_ray([0.0, 1.0, 0.0], [0.0, -0.99, 0.0], Targets::ALL).unwrap(), None);
        assert_eq!(
            world.cast_ray([0.0, 1.0, 0.0], [0.0, -2.0, 0.0], Targets::CHARACTERS).unwrap(),
            None
        );
        assert_eq!(world.scenery().cast_ray(DVec3::Y, DVec3::NAN), None);
        assert_error(world.cast_ray([0.0; 3], [f64::NAN; 3], Targets::ALL), &["`motion`"]);
    }
}

#[test]
fn a_hit_names_the_bone_and_the_gaps_in_a_pose_are_open() {
    let site = Site::floor(Kind::Blocks).with([3.0, 0.0, -2.0], [4.0, 3.0, 2.0]);
    let mut sim = Sim::with_def(&CharacterDef::mannequin(), &site, 60.0, [0.0; 3]);
    sim.hero_mut().set_facing(std::f64::consts::FRAC_PI_2).unwrap();
    sim.tick();
    let (head, at) = joint(&sim, "Head");
    let shoot = |through: DVec3, from: f64, targets| {
        sim.world.cast_ray(through.with_x(from), DVec3::X * -2.0 * from, targets).unwrap()
    };
    let hit = shoot(at + DVec3::Y * 0.1, 2.0, Targets::ALL).unwrap();
    assert_eq!((hit.owner, hit.bone), (Owner::Character(sim.id), Some(head)));
    assert!((hit.point.x - at.x).abs() < 0.2 && hit.normal.x > 0.9);

    let beside_head = at + DVec3::new(0.0, 0.1, 0.2);
    assert!(sim.hero().pose_box().overlaps(&Aabb::around(beside_head, DVec3::ZERO)));
    assert_eq!(shoot(beside_head, 2.0, Targets::ALL), None);
    assert_eq!(shoot(at, 9.0, Targets::ALL).unwrap().owner, Owner::Level);
    assert!(shoot(at, 9.0, Targets::CHARACTERS).unwrap().bone.is_some());
    assert_eq!(shoot(at, 2.0, Targets::ALL.except(sim.id)), None);
    assert_eq!(shoot(at, 2.0, Targets::ALL.on_layers(Layers::from_bits(2))), None);

    let falling = Aabb::around(at + DVec3::Y, DVec3::splat(0.05));
    let hit = sim.world.cast_box(&falling, [0.0, -5.0, 0.0], Targets::ALL).unwrap().unwrap();
    assert_eq!(hit.bone, Some(head));
}

#[test]
fn volumes_follow_the_pose_even_above_the_pose_box() {
    let mut sim = Sim::with_def(
        &CharacterDef::mannequin(),
        &Site::floor(Kind::Blocks),
        60.0,
        [5.0, 0.0, 5.0],
    );
    let before = sim.world.clone();
    let reach_up = sim.hero().def().rig().find_clip("Hang").unwrap();
    sim.hero_mut().play(reach_up).unwrap();
    sim.run(0.3);
    let (hand, at) = joint(&sim, "LeftHand");
    assert!(at.y > sim.hero().pose_box().max.y);
    let cube = Aabb::around(at, DVec3::splat(0.03));
    for (world, is_there) in [(&sim.world, true), (&before, false)] {
        for hits in
            [world.bones_in_sphere(at, 0.03, Targets::ALL), world.bones_in_box(&cube, Targets::ALL)]
        {
            let hits = hits.unwrap();
            assert_eq!(
                hits.iter().any(|hit| hit.bone == hand && hit.character == sim.id),
                is_there
            );
            assert!(hits.len() <= 2);
        }
    }
}
