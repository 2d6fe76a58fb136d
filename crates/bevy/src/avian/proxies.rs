//! The body that stands in for each character in the scene.

use avian3d::collision::collider::contact_query;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use surefoot::character::Proxy;
use surefoot::glam::DVec3;

use super::{Link, collider_of};
use crate::convert::{narrow, wide};
use crate::{Character, Simulation};

/// The widest gap that the faces of a round shape leave, in core widths.
const WIDEST_GAP: f32 = 0.2;

/// Beside a [`Character`]: a mass and a strength other than [the usual](Proxy::for_def). Needs the
/// feature `avian`.
#[derive(Component, Clone, Copy, Debug)]
pub struct CharacterProxy(pub Proxy);

/// On the body that stands in for a character, which a sensor or a ray may find. Needs the feature `avian`.
#[derive(Component, Debug)]
#[relationship(relationship_target = ProxyBody)]
#[require(Due)]
pub struct ProxyOf(Entity);

impl ProxyOf {
    /// The character's entity.
    pub fn character(&self) -> Entity {
        self.0
    }
}

#[derive(Component, Debug)]
#[relationship_target(relationship = ProxyOf, linked_spawn)]
pub struct ProxyBody(Entity);

/// The velocity that it has after the step if it meets nothing, in m/s. `None` before its first.
#[derive(Component, Default)]
pub(super) struct Due(Option<DVec3>);

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct StandIn {
    entity: Entity,
    of: &'static ProxyOf,
    due: &'static mut Due,
    position: &'static mut Position,
    velocity: &'static mut LinearVelocity,
    force: &'static mut ConstantForce,
    mass: &'static mut Mass,
    collider: &'static mut Collider,
    layers: &'static CollisionLayers,
}

type Other = (&'static Collider, &'static Position, &'static Rotation, &'static ColliderOf);

/// Hands each character what the step did to its body.
pub(super) fn knock(
    mut simulation: ResMut<Simulation>,
    stand_ins: Query<(Entity, &ProxyOf, &Due, &LinearVelocity)>,
    bodies: Query<&RigidBody, Without<ProxyOf>>,
    collisions: Collisions,
) {
    for (entity, of, due, velocity) in &stand_ins {
        // A kinematic body pushes the character itself, and would do so twice.
        let mut others =
            collisions.collisions_with(entity).flat_map(|pair| [pair.body1, pair.body2]).flatten();
        if others.any(|body| bodies.get(body).is_ok_and(RigidBody::is_dynamic))
            && let (Some(character), Some(due)) = (simulation.character_mut(of.0), due.0)
        {
            // A body that the engine has flung out of range knocks nobody.
            _ = Proxy::knock(character, due, wide(velocity.0));
        }
    }
}

/// Readies each character's body for the next step.
pub(super) fn send(
    mut commands: Commands,
    (simulation, link, time): (Res<Simulation>, Res<Link>, Res<Time>),
    bodiless: Query<Entity, (With<Character>, Without<ProxyBody>)>,
    chosen: Query<&CharacterProxy>,
    mut stand_ins: Query<StandIn>,
    (others, bodies): (Query<Other, Without<ProxyOf>>, Query<&RigidBody>),
) {
    let layers_of = |character: &surefoot::Character| {
        CollisionLayers::new(character.collision_filter().layers.bits(), link.filter)
    };
    for (entity, character) in
        bodiless.iter().filter_map(|it| Some((it, simulation.character(it)?)))
    {
        let bounds = Proxy::bounds(character);
        commands.spawn((
            (ProxyOf(entity), RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, SleepingDisabled),
            (Collider::from(Cuboid::from_size(narrow(bounds.size()))), layers_of(character)),
            (
                GravityScale(0.0),
                ConstantForce::default(),
                Mass(Proxy::for_def(character.def()).mass() as f32),
            ),
            Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
            Transform::from_translation(narrow(bounds.center())),
        ));
    }
    for mut own in &mut stand_ins {
        let Some(character) = simulation.character(own.of.0) else {
            commands.entity(own.entity).despawn();
            continue;
        };
        let proxy = chosen.get(own.of.0).map_or(Proxy::for_def(character.def()), |chosen| chosen.0);
        let (bounds, dt) = (Proxy::bounds(character), time.delta_secs_f64());
        let (center, size) = (narrow(bounds.center()), narrow(bounds.size()));
        if own
            .collider
            .shape()
            .as_cuboid()
            .is_none_or(|old| !size.abs_diff_eq(old.half_extents * 2.0, 1e-5))
        {
            *own.collider = Cuboid::from_size(size).into();
        }
        own.mass.set_if_neq(Mass(proxy.mass() as f32));
        if *own.layers != layers_of(character) {
            commands.entity(own.entity).insert(layers_of(character));
        }

        // The character stops at the flat faces around a round body. Its box goes on to the body itself.
        let gap = |contact: surefoot::body::Contact| {
            let (other, at, turn, of) = others.get(collider_of(contact.owner)?).ok()?;
            bodies.get(of.body).ok().filter(|body| body.is_dynamic())?;
            let (own, widest) = (&own.collider, WIDEST_GAP * size.x);
            let nearest =
                contact_query::contact(own, center, Quat::IDENTITY, other, *at, *turn, widest);
            nearest.ok()?.map(|nearest| nearest.local_normal1 * (-nearest.penetration).max(0.0))
        };
        let contacts = [character.body().ground(), character.body().wall()];
        own.position.0 = center + contacts.into_iter().flatten().filter_map(gap).sum::<Vec3>();

        let (velocity, force) =
            (Proxy::velocity(character, wide(own.velocity.0)), proxy.force(character, dt));
        (own.velocity.0, own.force.0) = (narrow(velocity), narrow(force));
        own.due.0 = Some(velocity + force * (dt / proxy.mass()));
    }
}
