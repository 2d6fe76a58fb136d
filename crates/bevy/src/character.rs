//! Characters: their components, their events and the tick.

use bevy::prelude::*;
use surefoot::character::TickInput;
use surefoot::collision::Owner;
use surefoot::glam::Vec3Swizzles;

use crate::assets::reloaded;
use crate::joints::Joints;
use crate::placed::Placed;
use crate::{CharacterAsset, Simulation, convert, report};

/// An animated, colliding character. It starts at the entity's `Transform` once its asset and all
/// level geometry have loaded. From then on that transform is written; set it to teleport.
///
/// The entity must have no parent. A glTF scene of the same model, on it or under it, is posed.
#[derive(Component, Clone, Debug, Deref)]
#[require(Transform, CharacterInput)]
pub struct Character(pub Handle<CharacterAsset>);

/// What a character is asked to do. The fields hold until they are changed.
#[derive(Component, Clone, Debug, Default)]
pub struct CharacterInput {
    /// In m/s. Its Y is ignored.
    pub velocity: Vec3,
    /// Under a roof it stays down, and stands when it can.
    pub crouch: bool,
    /// It takes hold of any bar or ceiling within reach.
    pub hang: bool,
    /// A yaw to turn to, in radians from +Z, in place of the way that it travels.
    pub facing: Option<f32>,
    /// A point to turn its head toward.
    pub look: Option<Vec3>,
    /// Kept for the next tick, however many frames come first.
    queued: Vec<TickInput>,
}

impl CharacterInput {
    /// Presses jump.
    pub fn jump(&mut self) {
        self.push(TickInput::default().jump(true));
    }

    /// Releases jump, which cuts a rising jump short.
    pub fn release_jump(&mut self) {
        self.push(TickInput::default().jump(false));
    }

    /// Plays the clip of that name once.
    pub fn play(&mut self, clip: impl Into<String>) {
        self.push(TickInput::default().play(clip));
    }

    /// Queues any other input for the next tick. It is given after the fields, which replace what it
    /// sets of them when they next change.
    pub fn push(&mut self, input: TickInput) {
        self.queued.push(input);
    }

    /// The fields, and then what is queued.
    fn take(&mut self) -> impl Iterator<Item = TickInput> {
        let held = TickInput::default()
            .moving(convert::wide(self.velocity).xz())
            .crouch(self.crouch)
            .hang(self.hang)
            .face(self.facing.map(f64::from))
            .look(self.look.map(convert::wide));
        std::iter::once(held).chain(self.queued.drain(..))
    }
}

/// Something that happened to a character, triggered on its entity after the tick.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The character.
    pub entity: Entity,
    /// What happened.
    pub event: surefoot::Event,
    /// The name of the clip that it is about, if any.
    pub clip: Option<String>,
}

pub fn spawn(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(Entity, Ref<Character>, &Transform, &mut CharacterInput)>,
    assets: Res<Assets<CharacterAsset>>,
    mut events: MessageReader<AssetEvent<CharacterAsset>>,
) {
    let reloaded = reloaded(&mut events);
    for (entity, character, transform, mut input) in &mut characters {
        if character.is_changed() || reloaded.contains(&character.id()) {
            simulation.remove(entity);
        }
        // Without its floor, it would fall out of the level.
        let is_due = simulation.owner(entity).is_none() && !simulation.is_loading;
        let Some(def) = is_due.then(|| assets.get(&character.0)).flatten() else { continue };
        let Some(id) = report(entity, simulation.spawn(def, convert::wide(transform.translation)))
        else {
            commands.entity(entity).remove::<Character>();
            continue;
        };
        report(entity, simulation[id].set_facing(yaw(transform)));
        simulation.link(entity, Owner::Character(id));
        commands.entity(entity).insert(Placed(*transform)).remove::<Joints>();
        input.set_changed();
    }
}

fn yaw(transform: &Transform) -> f64 {
    let ahead = transform.rotation * Vec3::Z;
    ops::atan2(ahead.x, ahead.z).into()
}

/// Takes in what the game has done to the transform.
fn follow(
    entity: Entity,
    character: &mut surefoot::Character,
    transform: &Transform,
    placed: &mut Placed,
) {
    if transform.translation != placed.0.translation {
        report(entity, character.teleport(convert::wide(transform.translation)));
    }
    if transform.rotation != placed.0.rotation {
        report(entity, character.set_facing(yaw(transform)));
    }
    placed.0 = *transform;
}

pub fn steer(
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(Entity, &mut CharacterInput, &Transform, &mut Placed)>,
) {
    for (entity, mut input, transform, mut placed) in &mut characters {
        let Some(character) = simulation.character_mut(entity) else { continue };
        follow(entity, character, transform, &mut placed);
        // Input that is left alone does not undo what the game has told the character itself.
        if input.is_changed() {
            for input in input.bypass_change_detection().take() {
                report(entity, character.apply(&input));
            }
        }
    }
}

pub fn tick(mut commands: Commands, mut simulation: ResMut<Simulation>, time: Res<Time>) -> Result {
    simulation.tick(time.delta_secs_f64())?;
    for (id, event) in simulation.events() {
        if let Some(entity) = simulation.entity(Owner::Character(id)) {
            let clip = event.clip().map(|clip| simulation[id].def().rig()[clip].name().to_owned());
            commands.trigger(CharacterEvent { entity, event, clip });
        }
    }
    Ok(())
}

pub fn place(
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(Entity, &mut Transform, &mut Placed)>,
    time: Res<Time<Fixed>>,
) {
    for (entity, mut transform, mut placed) in &mut characters {
        let Some(character) = simulation.character_mut(entity) else { continue };
        follow(entity, character, &transform, &mut placed);
        let drawn = character.interpolated_transform(time.overstep_fraction_f64());
        transform.translation = convert::narrow(drawn.translation);
        transform.rotation = convert::rotation(drawn.rotation());
        placed.0 = *transform;
    }
}

pub fn forget(
    removed: On<Remove, Character>,
    mut simulation: ResMut<Simulation>,
    mut commands: Commands,
) {
    simulation.remove(removed.entity);
    commands.entity(removed.entity).try_remove::<(Placed, Joints)>();
}
