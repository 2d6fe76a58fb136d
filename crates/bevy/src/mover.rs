//! Doors, lifts and platforms.

use bevy::prelude::*;
use surefoot::collision::{self, Object, OnCrush, Owner, Path};

use crate::zone::Zones;
use crate::{Simulation, convert, report};

/// Makes an entity's [`LevelGeometry`](crate::LevelGeometry) carry and push characters.
///
/// By default it goes wherever the game puts the entity. With a velocity or a path, the entity's
/// `Transform` is written instead, and it must have no parent.
#[derive(Component, Clone, Debug, Default)]
pub struct Mover {
    drive: Drive,
    on_crush: OnCrush,
}

#[derive(Clone, Debug, Default)]
enum Drive {
    #[default]
    Transform,
    Velocity(Vec3, Vec3),
    Path(Path),
}

impl Mover {
    /// At a velocity in m/s, and a spin: a rotation vector in radians a second.
    pub fn moving(linear: Vec3, spin: Vec3) -> Self {
        Self { drive: Drive::Velocity(linear, spin), ..default() }
    }

    /// Along a path, from its start.
    pub fn following(path: Path) -> Self {
        Self { drive: Drive::Path(path), ..default() }
    }

    /// The same mover, with what it does when it would crush a character.
    #[must_use]
    pub fn on_crush(self, on_crush: OnCrush) -> Self {
        Self { on_crush, ..self }
    }

    pub(crate) fn build(&self, object: Object) -> surefoot::Result<collision::Mover> {
        let mut mover = collision::Mover::new(object).on_crush(self.on_crush);
        match &self.drive {
            Drive::Transform => {}
            Drive::Velocity(linear, spin) => {
                mover.set_velocity(convert::wide(*linear), convert::wide(*spin))?
            }
            Drive::Path(path) => return mover.following(path.clone()),
        }
        Ok(mover)
    }
}

pub fn drive(
    mut simulation: ResMut<Simulation>,
    movers: Query<(Entity, Ref<Mover>)>,
    zones: Res<Zones>,
    transforms: TransformHelper,
) {
    for (entity, mover) in &movers {
        let Some(Owner::Mover(id)) = simulation.owner(entity) else { continue };
        let Some(own) = simulation.mover_mut(id) else { continue };
        if let Some(changed) =
            mover.is_changed().then(|| report(entity, mover.build(own.object().clone()))).flatten()
        {
            *own = changed;
            own.set_zones(zones.on(id));
        }
        if let (Drive::Transform, Ok(target)) =
            (&mover.drive, transforms.compute_global_transform(entity))
        {
            report(entity, own.move_to(convert::placement(&target.compute_transform())));
        }
    }
}

pub fn place(
    simulation: Res<Simulation>,
    mut movers: Query<(Entity, &Mover, &mut Transform)>,
    time: Res<Time<Fixed>>,
) {
    for (entity, _, mut transform) in
        movers.iter_mut().filter(|mover| !matches!(mover.1.drive, Drive::Transform))
    {
        let Some(Owner::Mover(id)) = simulation.owner(entity) else { continue };
        let Some(mover) = simulation.mover(id) else { continue };
        let drawn = mover.interpolated_placement(time.overstep_fraction_f64());
        transform.translation = convert::narrow(drawn.translation);
        transform.rotation = convert::rotation(drawn.rotation.as_quat());
    }
}
