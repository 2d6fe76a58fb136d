//! How Avian's bodies move from tick to tick, and for how long it has stepped.

use avian3d::parry::math::Pose;
use avian3d::prelude::*;
use bevy::prelude::*;
use surefoot::collision::{Placement, Track};

use super::{Link, collider_of, shapes};
use crate::Simulation;
use crate::convert::{self, narrow, wide};
use crate::ride::{Ride, base_of};
use crate::tick::timeline::Timeline;

/// A body that can move.
#[derive(Default)]
pub(super) struct Followed {
    pub track: Track,
    /// Where characters meet it. That is a little behind one that the game places once a frame.
    pub pose: Pose,
    timeline: Timeline,
    /// Where Avian had it after the last step.
    stepped: Pose,
}

impl Followed {
    /// Where the game has put it, by its `Position` and `Rotation` or else by its transform.
    fn placement(&self, (at, turn): (&Position, &Rotation), global: GlobalTransform) -> Placement {
        let transform = global.compute_transform();
        let at = if at.0 == self.stepped.translation { transform.translation } else { at.0 };
        let turn = if turn.0 == self.stepped.rotation { transform.rotation } else { turn.0 };
        shapes::placement(&Pose::from_parts(at, turn))
    }
}

type Place = (&'static Position, &'static Rotation);
type Velocity = (&'static LinearVelocity, &'static AngularVelocity, &'static ComputedCenterOfMass);
type Body = (Entity, &'static RigidBody, Place, Velocity, Option<&'static RigidBodyColliders>);

/// Visits each kinematic body's timeline, with where the game has that body now.
fn each_placed(
    link: &mut Link,
    bodies: &Query<(&RigidBody, Place)>,
    transforms: &TransformHelper,
    mut visit: impl FnMut(&mut Timeline, Placement),
) {
    for (&entity, followed) in &mut link.bodies {
        if let Ok((RigidBody::Kinematic, place)) = bodies.get(entity)
            && let Ok(global) = transforms.compute_global_transform(entity)
        {
            let placement = followed.placement(place, global);
            visit(&mut followed.timeline, placement);
        }
    }
}

pub(super) fn record_frame(
    mut link: ResMut<Link>,
    bodies: Query<(&RigidBody, Place)>,
    transforms: TransformHelper,
    time: Res<Time<Fixed>>,
) {
    each_placed(&mut link, &bodies, &transforms, |timeline, at| timeline.record(at, &time));
}

pub(super) fn check_before_step(
    mut link: ResMut<Link>,
    bodies: Query<(&RigidBody, Place)>,
    transforms: TransformHelper,
) {
    each_placed(&mut link, &bodies, &transforms, Timeline::check);
}

/// Avian writes transforms back, and rounds them as it does.
pub(super) fn accept_after_step(
    mut link: ResMut<Link>,
    bodies: Query<(&RigidBody, Place)>,
    transforms: TransformHelper,
) {
    each_placed(&mut link, &bodies, &transforms, Timeline::accept);
}

/// Runs inside each step. Afterwards the clock no longer tells: a paused one may be stepped by hand.
pub(super) fn count_step(mut link: ResMut<Link>, time: Res<Time>) {
    link.seconds += time.delta_secs_f64();
}

/// Works out the move that each body has made in the step.
pub(super) fn follow(
    mut link: ResMut<Link>,
    bodies: Query<Body, Without<RigidBodyDisabled>>,
    bounds: Query<&ColliderAabb>,
    margins: Query<&CollisionMargin, With<RigidBodyColliders>>,
    time: Res<Time<Fixed>>,
) {
    let Link { bodies: all, seconds, slack, .. } = &mut *link;
    all.retain(|&entity, _| bodies.get(entity).is_ok_and(|body| !body.1.is_static()));
    let mut most_behind = 0.0f32;
    for (entity, kind, (at, turn), (linear, spin, center), parts) in &bodies {
        if kind.is_static() {
            continue;
        }
        let followed = all.entry(entity).or_default();
        followed.stepped = Pose::from_parts(at.0, turn.0);
        followed.pose = followed.stepped;
        if kind.is_dynamic() || linear.0 != Vec3::ZERO || spin.0 != Vec3::ZERO {
            followed.timeline = default();
        } else if let Some(replayed) = followed.timeline.replay(&time) {
            let rotation = convert::rotation(replayed.rotation.as_quat()).normalize();
            followed.pose = Pose::from_parts(narrow(replayed.translation), rotation);
            let parts = parts.into_iter().flat_map(RigidBodyColliders::iter);
            let reach = bounds.iter_many(parts).fold(0.0f32, |reach, part| {
                reach.max((part.min - at.0).abs().max((part.max - at.0).abs()).length())
            });
            // Twice the distance between two quaternions is no less than that of any unit vector.
            let swing = 2.0 * (rotation - turn.0).length().min((rotation + turn.0).length());
            let behind = followed.pose.translation.distance(at.0) + swing * reach;
            most_behind = most_behind.max(behind);
        }
        let at_origin = linear.0 - spin.0.cross(turn.0 * center.0);
        let placement = shapes::placement(&followed.pose);
        if followed.track.advance(placement, *seconds, wide(at_origin), wide(spin.0)).is_err() {
            // A body that the engine has flung out of range carries nobody.
            followed.track = default();
        }
    }
    *slack = most_behind + margins.iter().fold(0.0f32, |most, margin| most.max(margin.0));
}

pub(super) fn measure_rides(
    (simulation, link, time): (Res<Simulation>, Res<Link>, Res<Time<Fixed>>),
    mut riders: Query<(Entity, &mut Ride)>,
    (colliders, transforms): (Query<&ColliderOf>, Query<&GlobalTransform>),
) {
    for (entity, mut ride) in &mut riders {
        if let Some(rider) = simulation.character(entity)
            && let Some(collider) = base_of(rider).and_then(collider_of)
            && let Ok(&ColliderOf { body }) = colliders.get(collider)
            && let (Some(followed), Ok(drawn)) = (link.bodies.get(&body), transforms.get(body))
        {
            ride.measure(rider, &followed.track, drawn, &time);
        }
    }
}
