//! Walkers under Rapier's character controller, at its best: a cuboid, gravity only when airborne,
//! steps and snapping on.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Cuboid, PhysicsWorld, Pose, Vector};
use surefoot::glam::{DVec2, DVec3};

use crate::levels::{Course, DT};

/// Of Surefoot's default core.
const HALF: Vector = Vector::new(0.25, 0.9, 0.25);

struct Walker {
    center: Vector,
    /// Upward, in m/s. `None` on the ground.
    rise: Option<f32>,
}

pub struct RapierCrowd {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    walkers: Vec<Walker>,
}

fn center(position: DVec3) -> Vector {
    Vector::from(position.as_vec3().to_array()) + Vector::Y * HALF.y
}

impl RapierCrowd {
    pub fn new(course: &Course, starts: &[DVec3]) -> Self {
        let mut world = PhysicsWorld::default();
        world.insert_collider(course.collider.clone(), None);
        world.step();
        let autostep = CharacterAutostep {
            max_height: CharacterLength::Absolute(0.3),
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        };
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.01),
            autostep: Some(autostep),
            snap_to_ground: Some(CharacterLength::Absolute(0.3)),
            ..Default::default()
        };
        let walkers =
            starts.iter().map(|&start| Walker { center: center(start), rise: Some(0.0) }).collect();
        Self { world, controller, walkers }
    }

    pub fn step(&mut self, wishes: &[DVec2]) {
        let (queries, shape, dt) = (self.world.query_pipeline(), Cuboid::new(HALF), DT as f32);
        for (walker, wish) in self.walkers.iter_mut().zip(wishes) {
            let rise = walker.rise.map_or(0.0, |rise| rise - 9.81 * dt);
            let motion = Vector::new(wish.x as f32, rise, wish.y as f32) * dt;
            let moved = self.controller.move_shape(
                dt,
                &queries,
                &shape,
                &Pose::from_translation(walker.center),
                motion,
                |_| {},
            );
            walker.center += moved.translation;
            walker.rise = (!moved.grounded).then_some(rise);
        }
    }

    pub fn positions(&self) -> Vec<DVec3> {
        let feet = self.walkers.iter().map(|walker| walker.center - Vector::Y * HALF.y);
        feet.map(|at| at.to_array().map(f64::from).into()).collect()
    }

    fn meets(&self, center: Vector, half: Vector) -> bool {
        let (queries, shape) = (self.world.query_pipeline(), Cuboid::new(half));
        queries.intersect_shape(Pose::from_translation(center), &shape).next().is_some()
    }

    /// Whether a core there is more than 2 mm inside the level. Rapier judges both sides.
    pub fn overlaps(&self, position: DVec3) -> bool {
        self.meets(center(position), HALF - 0.002)
    }

    /// Whether nothing taller than a step is within 0.1 m of a core there.
    pub fn is_open(&self, position: DVec3) -> bool {
        !self.meets(center(position) + Vector::Y * 0.15, HALF + Vector::new(0.1, -0.15, 0.1))
    }
}
