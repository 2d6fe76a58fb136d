//! The body that stands in for each character in the scene.

use std::collections::{BTreeMap, HashMap};

use rapier3d::parry::query;
use rapier3d::prelude::*;
use surefoot::character::Proxy;
use surefoot::glam::DVec3;
use surefoot::{Character, CharacterId};

use crate::geometry::collider_of;
use crate::scene::Scene;

/// Characters keep each other apart by themselves, so their bodies take this solver group and
/// pass through it.
const OWN_GROUP: Group = Group::GROUP_32;
/// The widest gap that the faces of a round shape leave, in core widths.
const WIDEST_GAP: f32 = 0.2;

#[derive(Clone, Default)]
pub(crate) struct Proxies {
    by_character: BTreeMap<CharacterId, StandIn>,
    characters: HashMap<ColliderHandle, CharacterId>,
    /// Those of characters that are gone, disabled. To remove a body takes all the rest of a scene.
    spares: Vec<StandIn>,
}

#[derive(Clone, Copy)]
struct StandIn {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// The velocity that it has after the step if it meets nothing, in m/s.
    due: DVec3,
}

impl Proxies {
    pub fn has(&self, collider: ColliderHandle) -> bool {
        self.characters.contains_key(&collider)
    }

    pub fn character(&self, collider: ColliderHandle) -> Option<CharacterId> {
        self.characters.get(&collider).copied()
    }

    pub fn body(&self, id: CharacterId) -> Option<RigidBodyHandle> {
        self.by_character.get(&id).map(|own| own.body)
    }

    pub fn bodies(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.by_character.values().chain(&self.spares).map(|own| own.body)
    }

    /// Hands a character what the step did to its body.
    pub fn knock(
        &self,
        id: CharacterId,
        character: &mut Character,
        scene: &Scene,
    ) -> surefoot::Result<()> {
        let Some(own) = self.by_character.get(&id).filter(|own| own.is_in(scene)) else {
            return Ok(());
        };
        // A kinematic body pushes the character itself, and would do so twice.
        let is_knock = |pair: &ContactPair| {
            let other =
                if pair.collider1 == own.collider { pair.collider2 } else { pair.collider1 };
            pair.has_any_active_contact() && !self.has(other) && dynamic(scene, other).is_some()
        };
        if scene.narrow_phase.contact_pairs_with(own.collider).any(is_knock) {
            Proxy::knock(character, own.due, scene.bodies[own.body].linvel().as_dvec3())?;
        }
        Ok(())
    }

    /// Puts by the bodies of characters that are gone, and forgets those that the game has removed.
    pub fn retain(&mut self, scene: &mut Scene, is_there: impl Fn(CharacterId) -> bool) {
        self.spares.retain(|own| own.is_in(scene));
        let gone = self.by_character.extract_if(.., |&id, own| !is_there(id) || !own.is_in(scene));
        for (_, own) in gone.collect::<Vec<_>>() {
            self.characters.remove(&own.collider);
            if let Some(body) = scene.bodies.get_mut(own.body) {
                body.set_enabled(false);
            }
            self.spares.extend(Some(own).filter(|own| own.is_in(scene)));
        }
    }

    /// Readies a character's body for the next step.
    pub fn send(
        &mut self,
        id: CharacterId,
        character: &Character,
        proxy: Proxy,
        filter: Group,
        scene: &mut Scene,
    ) {
        let own = self.by_character.entry(id).or_insert_with(|| {
            let own = self.spares.pop().unwrap_or_else(|| StandIn::new(scene));
            self.characters.insert(own.collider, id);
            scene.bodies[own.body].set_enabled(true);
            own
        });
        let bounds = Proxy::bounds(character);
        let shape = Cuboid::new(bounds.size().as_vec3() / 2.0);
        let center = bounds.center().as_vec3();
        let center = center + gaps(character, &shape, center, scene);
        let (velocity, force) = (
            Proxy::velocity(character, scene.bodies[own.body].linvel().as_dvec3()),
            proxy.force(character, scene.dt()),
        );
        own.due = velocity + force * (scene.dt() / proxy.mass());

        let (collider, mass) = (&mut scene.colliders[own.collider], proxy.mass() as f32);
        // Each change makes the engine find the collider's contacts afresh.
        if collider
            .shape()
            .as_cuboid()
            .is_none_or(|old| !old.half_extents.abs_diff_eq(shape.half_extents, 1e-5))
        {
            collider.set_shape(SharedShape::new(shape));
        }
        if (collider.mass() - mass).abs() > 1e-4 * mass {
            collider.set_mass(mass);
        }
        let layers = Group::from_bits_retain(character.collision_filter().layers.bits());
        let groups = InteractionGroups::all().with_memberships(layers).with_filter(filter);
        collider.set_collision_groups(groups);

        let (reach, body) = (own.due.length() * scene.dt(), &mut scene.bodies[own.body]);
        body.set_translation(center, true);
        body.set_linvel(velocity.as_vec3(), true);
        body.reset_forces(true);
        body.add_force(force.as_vec3(), true);
        // So that it meets in this step what the character will in its tick. That drops contacts
        // that are not closing, as one with what it pushes is not.
        let is_fast = reach > scene.parameters.prediction_distance().into();
        let looks_ahead = is_fast && character.body().wall().is_none();
        body.set_soft_ccd_prediction(if looks_ahead { reach as f32 } else { 0.0 });
    }
}

impl StandIn {
    fn new(scene: &mut Scene) -> Self {
        let body = RigidBodyBuilder::dynamic().lock_rotations().gravity_scale(0.0).can_sleep(false);
        let collider = ColliderBuilder::ball(0.1)
            .friction(0.0)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .solver_groups(
                InteractionGroups::all().with_memberships(OWN_GROUP).with_filter(!OWN_GROUP),
            );
        let body = scene.bodies.insert(body);
        let collider = scene.colliders.insert_with_parent(collider, body, scene.bodies);
        Self { body, collider, due: DVec3::ZERO }
    }

    fn is_in(&self, scene: &Scene) -> bool {
        scene.bodies.contains(self.body) && scene.colliders.contains(self.collider)
    }
}

fn dynamic<'a>(scene: &'a Scene, collider: ColliderHandle) -> Option<&'a Collider> {
    let collider = scene.colliders.get(collider)?;
    scene.bodies[collider.parent()?].is_dynamic().then_some(collider)
}

/// The character stops at the flat faces around a round body. This takes its box on to the body itself.
fn gaps(character: &Character, shape: &Cuboid, center: Vector, scene: &Scene) -> Vector {
    let (body, pose) = (character.body(), Pose::from_translation(center));
    let gap = |contact: surefoot::body::Contact| {
        let other = dynamic(scene, collider_of(contact.owner)?)?;
        let widest = WIDEST_GAP * 2.0 * shape.half_extents.x;
        let nearest =
            query::contact(&pose, shape, other.position(), other.shape(), widest).ok()??;
        Some(nearest.normal1 * nearest.dist.max(0.0))
    };
    [body.ground(), body.wall()].into_iter().flatten().filter_map(gap).sum()
}
