//! What the fuzz targets do with whatever a reader accepts.

use surefoot::character::CharacterSettings;
use surefoot::collision::Geometry;
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, Pose, Rig, World};

/// Borrows for a rig, and walks it.
pub fn use_rig(mut rig: Rig) {
    let mut settings = CharacterSettings::default();
    if rig.is_humanoid() {
        let _ = settings.borrow_roles(&mut rig, &surefoot::mannequin());
    }
    if let Ok(def) = CharacterDef::with_settings(rig, &settings) {
        let mut world = World::new(surefoot::collision::Level::default());
        let Ok(id) = world.spawn(&def, [0.0; 3]) else { return };
        world[id].set_wished_velocity([0.0, 1.0]).unwrap();
        (0..3).for_each(|_| world.tick(0.1).unwrap());
        world[id].pose(&mut Pose::default());
    }
}

/// Casts a ray through a level.
pub fn use_level(level: &impl Geometry) {
    std::hint::black_box(level.cast_ray(DVec3::new(0.5, 9.0, 0.5), DVec3::NEG_Y * 18.0));
}
