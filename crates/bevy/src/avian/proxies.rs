//! The body that stands in for each character in the scene.

use avian3d::collision::collider::contact_query;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use surefoot::character::Proxy;
use surefoot::glam::DVec3;

use super::geometry::Wearers;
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
#[require(Sent)]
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

/// The velocity and the acceleration that it went into the step with. `None` before its first.
#[derive(Component, Default)]
pub(super) struct Sent(Option<(DVec3, DVec3)>);

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct StandIn {
    entity: Entity,
    of: &'static ProxyOf,
    sent: &'static mut Sent,
    position: &'static mut Position,
    velocity: &'static mut LinearVelocity,
    force: &'static mut ConstantForce,
    mass: &'static mut Mass,
    collider: &'static mut Collider,
    layers: &'static CollisionLayers,
}

type Margin = Option<&'static CollisionMargin>;
type Other =
    (&'static Collider, (&'static Position, &'static Rotation), &'static ColliderOf, Margin);

/// Takes the friction off proxies, as no combine rule can: the other collider's may outrank it. Lets
/// them through each other, since characters keep apart by themselves, and through what they wear.
pub(super) fn adjust_contacts(
    mut graph: ResMut<ContactGraph>,
    proxies: Query<&CollisionLayers, With<ProxyOf>>,
    wearers: Wearers,
) {
    for pair in graph.iter_active_touching_mut().filter(|pair| pair.generates_constraints()) {
        for (own, other) in [(pair.collider1, pair.collider2), (pair.collider2, pair.collider1)] {
            let Ok(layers) = proxies.get(own) else { continue };
            let passes =
                proxies.contains(other) || layers.memberships.0 & !wearers.layers(other) == 0;
            for manifold in &mut pair.manifolds {
                manifold.friction = 0.0;
                if passes {
                    manifold.points.clear();
                }
            }
        }
    }
}

/// Hands each character what the step did to its body.
pub(super) fn knock(
    (mut simulation, link): (ResMut<Simulation>, Res<Link>),
    stand_ins: Query<(Entity, &ProxyOf, &Sent, &LinearVelocity)>,
    bodies: Query<&RigidBody, Without<ProxyOf>>,
    collisions: Collisions,
) {
    // A kinematic body pushes the character itself, and would do so twice.
    let is_knock = |pair: &ContactPair| {
        let mut both = [pair.body1, pair.body2].into_iter().flatten();
        pair.generates_constraints()
            && pair.manifolds.iter().any(|manifold| !manifold.points.is_empty())
            && both.any(|body| bodies.get(body).is_ok_and(RigidBody::is_dynamic))
    };
    for (entity, of, sent, got) in &stand_ins {
        if let Some((velocity, acceleration)) = sent.0
            && collisions.collisions_with(entity).any(is_knock)
            && let Some(character) = simulation.character_mut(of.0)
        {
            // A body that the engine has flung out of range knocks nobody.
            _ = Proxy::knock(character, velocity + acceleration * link.seconds, wide(got.0));
        }
    }
}

/// Readies each character's body for the next step.
pub(super) fn send(
    mut commands: Commands,
    (simulation, link): (Res<Simulation>, Res<Link>),
    bodiless: Query<Entity, (With<Character>, Without<ProxyBody>)>,
    chosen: Query<&CharacterProxy>,
    mut stand_ins: Query<StandIn>,
    others: Query<Other, Without<ProxyOf>>,
    bodies: Query<(&RigidBody, Margin)>,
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
            Transform::from_translation(narrow(bounds.center())),
        ));
    }
    for mut own in &mut stand_ins {
        let Some(character) = simulation.character(own.of.0) else {
            commands.entity(own.entity).despawn();
            continue;
        };
        let proxy = chosen.get(own.of.0).map_or(Proxy::for_def(character.def()), |chosen| chosen.0);
        let (bounds, dt) = (Proxy::bounds(character), link.seconds);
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
            let (other, (at, turn), of, margin) = others.get(collider_of(contact.owner)?).ok()?;
            let (_, body_margin) = bodies.get(of.body).ok().filter(|body| body.0.is_dynamic())?;
            let skin = margin.or(body_margin).map_or(0.0, |margin| margin.0);
            let (own, widest) = (&own.collider, WIDEST_GAP * size.x + skin);
            let nearest =
                contact_query::contact(own, center, Quat::IDENTITY, other, *at, *turn, widest);
            let nearest = nearest.ok()??;
            Some(nearest.local_normal1 * (-nearest.penetration - skin).max(0.0))
        };
        let contacts = [character.body().ground(), character.body().wall()];
        own.position.0 = center + contacts.into_iter().flatten().filter_map(gap).sum::<Vec3>();

        let (velocity, force) =
            (Proxy::velocity(character, wide(own.velocity.0)), proxy.force(character, dt));
        (own.velocity.0, own.force.0) = (narrow(velocity), narrow(force));
        own.sent.0 = Some((velocity, force / proxy.mass()));
    }
}
