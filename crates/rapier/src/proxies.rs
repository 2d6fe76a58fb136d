//! The body that stands in for each character in the scene.

use std::collections::{BTreeMap, HashMap, VecDeque};

use rapier3d::parry::query;
use rapier3d::prelude::*;
use surefoot::character::Proxy;
use surefoot::collision::Layers;
use surefoot::glam::DVec3;
use surefoot::{Character, CharacterId};

use crate::geometry::collider_of;
use crate::scene::Scene;

/// Characters keep each other apart by themselves, so their bodies take a solver group of their own
/// and pass through it.
pub(crate) const SOLVER_GROUPS: InteractionGroups = InteractionGroups::all()
    .with_memberships(Group::GROUP_32)
    .with_filter(Group::ALL.difference(Group::GROUP_32));
/// Ticks for which the collider of a character that is gone still names it. Its last events come
/// in the next step, but a game may take several before it reads them.
const REST: u64 = 60;
/// The widest gap that the faces of a round shape leave, in core widths.
const WIDEST_GAP: f32 = 0.2;

#[derive(Clone, Default)]
pub(crate) struct Proxies {
    by_character: BTreeMap<CharacterId, StandIn>,
    characters: HashMap<ColliderHandle, CharacterId>,
    /// Of the character that each body stands in for.
    layers: HashMap<RigidBodyHandle, Layers>,
    /// Those of characters that are gone, disabled. To remove a body takes all the rest of a scene.
    spares: Vec<Spare>,
    ticks: u64,
}

/// A body that stands in for one character after another.
#[derive(Clone)]
struct Spare {
    body: RigidBodyHandle,
    /// Its colliders that are not in use, oldest first, each with the tick at which it was put by.
    resting: VecDeque<(ColliderHandle, u64)>,
}

#[derive(Clone)]
struct StandIn {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// As for a [`Spare`].
    resting: VecDeque<(ColliderHandle, u64)>,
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

    /// None if the body stands in for nobody.
    pub fn layers_of(&self, body: RigidBodyHandle) -> Layers {
        self.layers.get(&body).copied().unwrap_or(Layers::NONE)
    }

    pub fn body(&self, id: CharacterId) -> Option<RigidBodyHandle> {
        self.by_character.get(&id).map(|own| own.body)
    }

    pub fn bodies(&self) -> impl Iterator<Item = RigidBodyHandle> {
        let spares = self.spares.iter().map(|spare| spare.body);
        self.by_character.values().map(|own| own.body).chain(spares)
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
            let is_loose = |other: &Collider| {
                other.solver_groups().test(SOLVER_GROUPS)
                    && other.parent().is_none_or(|body| !self.layers.contains_key(&body))
            };
            pair.has_any_active_contact() && dynamic(scene, other).is_some_and(is_loose)
        };
        if scene.narrow_phase.contact_pairs_with(own.collider).any(is_knock) {
            Proxy::knock(character, own.due, scene.bodies[own.body].linvel().as_dvec3())?;
        }
        Ok(())
    }

    /// Puts by the bodies of characters that are gone, and forgets those that the game has removed.
    pub fn retain(&mut self, scene: &mut Scene, is_there: impl Fn(CharacterId) -> bool) {
        self.ticks += 1;
        let gone = self.by_character.extract_if(.., |&id, own| !is_there(id) || !own.is_in(scene));
        for (_, StandIn { body, collider, mut resting, .. }) in gone.collect::<Vec<_>>() {
            self.layers.remove(&body);
            if let Some(own) = scene.bodies.get_mut(body) {
                own.set_enabled(false);
                // What the game has put on it is not for the next character.
                for &part in own.colliders() {
                    scene.colliders[part].set_enabled(false);
                }
            }
            resting.push_back((collider, self.ticks));
            self.spares.push(Spare { body, resting });
        }
        for spare in self.spares.extract_if(.., |spare| !scene.bodies.contains(spare.body)) {
            for (collider, _) in spare.resting {
                self.characters.remove(&collider);
            }
        }
    }

    /// A body for a new character, with a collider that no recent event names.
    fn stand_in_for(&mut self, id: CharacterId, scene: &mut Scene) -> StandIn {
        let Spare { body, mut resting } = self.spares.pop().unwrap_or_else(|| {
            let body = RigidBodyBuilder::dynamic().lock_rotations().gravity_scale(0.0);
            Spare { body: scene.bodies.insert(body.can_sleep(false)), resting: VecDeque::new() }
        });
        scene.bodies[body].set_enabled(true);
        let rested = resting.pop_front_if(|(_, since)| self.ticks - *since > REST);
        let rested = rested.map(|(collider, _)| collider);
        if let Some(collider) = rested {
            self.characters.remove(&collider);
        }
        let collider = rested.filter(|&it| scene.colliders.contains(it)).unwrap_or_else(|| {
            // No other rule outranks this one, and it makes nothing of any other friction.
            let collider = ColliderBuilder::ball(0.1)
                .friction(0.0)
                .friction_combine_rule(CoefficientCombineRule::GeometricMean)
                .solver_groups(SOLVER_GROUPS);
            scene.colliders.insert_with_parent(collider, body, scene.bodies)
        });
        scene.colliders[collider].set_enabled(true);
        self.characters.insert(collider, id);
        StandIn { body, collider, resting, due: DVec3::ZERO }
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
        if !self.by_character.contains_key(&id) {
            let own = self.stand_in_for(id, scene);
            self.by_character.insert(id, own);
        }
        let Some(own) = self.by_character.get_mut(&id) else { return };
        self.layers.insert(own.body, character.collision_filter().layers);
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
        let widest = WIDEST_GAP * 2.0 * shape.half_extents.x + other.contact_skin();
        let nearest =
            query::contact(&pose, shape, other.position(), other.shape(), widest).ok()??;
        Some(nearest.normal1 * (nearest.dist - other.contact_skin()).max(0.0))
    };
    [body.ground(), body.wall()].into_iter().flatten().filter_map(gap).sum()
}
