//! Surefoot's characters in a level.

use std::hint::black_box;

use surefoot::character::CharacterSettings;
use surefoot::collision::Layers;
use surefoot::glam::{DVec2, DVec3};
use surefoot::{CharacterDef, Pose, World};

use crate::Result;
use crate::levels::{Course, DT};

#[derive(Clone)]
pub struct Crowd {
    world: World,
    pose: Pose,
}

/// Characters that pass through each other, as the peers' do. All else is at its default.
pub fn ghosts(def: &CharacterDef) -> Result<CharacterDef> {
    let mut settings = CharacterSettings::default();
    settings.collision_mask = Some(Layers::NONE);
    Ok(CharacterDef::with_settings(def.rig().clone(), &settings)?)
}

impl Crowd {
    pub fn new(def: &CharacterDef, course: &Course, starts: &[DVec3]) -> Result<Self> {
        let mut world = World::new(course.level.clone());
        starts.iter().try_for_each(|&start| world.spawn(def, start).map(drop))?;
        Ok(Self { world, pose: Pose::default() })
    }

    pub fn steer(&mut self, wishes: &[DVec2]) {
        for ((_, character), &wish) in self.world.characters_mut().zip(wishes) {
            character.set_wished_velocity(wish).expect("the wish is in range");
        }
    }

    pub fn tick(&mut self) {
        self.world.tick(DT).expect("the time is in range");
    }

    pub fn par_tick(&mut self) {
        self.world.par_tick(DT).expect("the time is in range");
    }

    /// All that a renderer asks for between two ticks.
    pub fn draw(&mut self) {
        for (_, character) in self.world.characters() {
            character.interpolated_pose(0.4, &mut self.pose);
            black_box((self.pose.matrices(), character.interpolated_transform(0.4)));
        }
    }

    pub fn positions(&self) -> Vec<DVec3> {
        self.world.characters().map(|(_, character)| character.position()).collect()
    }
}
