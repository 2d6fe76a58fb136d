//! Doors, lifts and platforms.

use bevy::prelude::*;
use surefoot::collision::{self, Object, OnCrush, Owner, Path, Placement, Track};
use surefoot::glam::DVec3;

use super::zone::Zones;
use crate::ride::{Ride, base_of};
use crate::tick::pace::Pace;
use crate::tick::timeline::Timeline;
use crate::{Simulation, convert, report};

/// Makes an entity's [`LevelGeometry`](crate::LevelGeometry) carry and push characters.
///
/// By default it goes wherever the game puts the entity, in any schedule; a sudden leap is a teleport,
/// which carries nobody. With a velocity or a path, the entity's `Transform` is written instead, and
/// it must have no parent.
#[derive(Component, Clone, Debug, Default)]
#[require(Followed)]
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

/// How the game has placed a mover: frame by frame, and tick by tick.
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub struct Followed {
    timeline: Timeline,
    track: Track,
}

impl Followed {
    /// What the ticks know of it. The frames' times mean nothing after a restore.
    pub fn without_frames(&self) -> Self {
        Self { timeline: default(), track: self.track }
    }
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

    /// Where the game has put it, unless it drives itself.
    fn placement(&self, entity: Entity, transforms: &TransformHelper) -> Option<Placement> {
        let Drive::Transform = self.drive else { return None };
        let global = transforms.compute_global_transform(entity).ok()?;
        Some(convert::placement(&global.compute_transform()))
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

pub fn record_frame(
    mut movers: Query<(Entity, &Mover, &mut Followed)>,
    transforms: TransformHelper,
    time: Res<Time<Fixed>>,
) {
    for (entity, mover, mut followed) in &mut movers {
        if let Some(placement) = mover.placement(entity, &transforms) {
            followed.timeline.record(placement, &time);
        }
    }
}

/// A move that is made after the tick must not be taken for the frame's.
pub fn check_after_tick(
    mut movers: Query<(Entity, &Mover, &mut Followed)>,
    transforms: TransformHelper,
) {
    for (entity, mover, mut followed) in &mut movers {
        if let Some(placement) = mover.placement(entity, &transforms) {
            followed.timeline.check(placement);
        }
    }
}

pub fn drive(
    mut simulation: ResMut<Simulation>,
    mut movers: Query<(Entity, Ref<Mover>, &mut Followed)>,
    zones: Res<Zones>,
    transforms: TransformHelper,
    time: Res<Time>,
) {
    for (entity, mover, mut followed) in &mut movers {
        let Some(Owner::Mover(id)) = simulation.owner(entity) else { continue };
        let Some(own) = simulation.mover_mut(id) else { continue };
        if let Some(changed) =
            mover.is_changed().then(|| report(entity, mover.build(own.object().clone()))).flatten()
        {
            *own = changed;
            own.set_zones(zones.on(id));
        }
        let Some(placement) = mover.placement(entity, &transforms) else {
            *followed = default();
            continue;
        };
        let Followed { timeline, track } = &mut *followed;
        timeline.check(placement);
        let target = timeline.replay(&time).unwrap_or(placement);
        let advanced = track.advance(target, time.delta_secs_f64(), DVec3::ZERO, DVec3::ZERO);
        if advanced.is_ok() && track.has_teleported() {
            report(entity, simulation.teleport_mover(id, target));
        } else {
            report(entity, own.move_to(target));
        }
    }
}

pub fn measure_rides(
    simulation: Res<Simulation>,
    mut riders: Query<(Entity, &mut Ride)>,
    movers: Query<(&Followed, &GlobalTransform), With<Mover>>,
    time: Res<Time<Fixed>>,
) {
    for (entity, mut ride) in &mut riders {
        if let Some(rider) = simulation.character(entity)
            && let Some(base) = base_of(rider).and_then(|owner| simulation.entity(owner))
            && let Ok((followed, drawn)) = movers.get(base)
        {
            ride.measure(rider, &followed.track, drawn, &time);
        }
    }
}

pub fn place(
    simulation: Res<Simulation>,
    mut movers: Query<(Entity, &Mover, &mut Transform)>,
    pace: Pace,
) {
    for (entity, _, mut transform) in
        movers.iter_mut().filter(|mover| !matches!(mover.1.drive, Drive::Transform))
    {
        let Some(Owner::Mover(id)) = simulation.owner(entity) else { continue };
        let Some(mover) = simulation.mover(id) else { continue };
        let drawn = mover.interpolated_placement(pace.alpha());
        transform.translation = convert::narrow(drawn.translation);
        transform.rotation = convert::rotation(drawn.rotation.as_quat());
    }
}
