//! Characters: their components, their events and their input.

pub(crate) mod callback;
pub(crate) mod follower;
pub(crate) mod joints;
pub(crate) mod placed;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use surefoot::Stance;
use surefoot::body::Moves;
use surefoot::character::{Command, TickInput};
use surefoot::collision::Owner;
use surefoot::glam::Vec3Swizzles;

use self::joints::Joints;
use self::placed::Placed;
use crate::assets::reloaded;
use crate::ride::Ride;
use crate::serial::{Serial, in_order};
use crate::tick::pace::Pace;
use crate::{CharacterAsset, Simulation, convert, report};

/// An animated, colliding character. It starts at the entity's `Transform` once its asset and all
/// level geometry have loaded. From then on that transform is written; set it to teleport.
///
/// The entity must have no parent. A glTF scene of the same model, on it or under it, is posed.
#[derive(Component, Clone, Debug, Deref)]
#[require(Transform, CharacterInput, Serial)]
pub struct Character(pub Handle<CharacterAsset>);

/// Modes and abilities of the game's own, for the [`Character`] beside it. The built-in ones are
/// listed in its character file.
///
/// To add, change or remove this starts the character afresh, where it is. Each has a copy of its
/// definition, so give a crowd one [`CharacterAsset`] [with moves](surefoot::CharacterDef::with_moves).
#[derive(Component, Clone, Debug)]
pub struct CharacterMoves(Moves);

impl From<Moves> for CharacterMoves {
    fn from(moves: Moves) -> Self {
        Self(moves)
    }
}

/// What a character is asked to do. The fields hold until they are changed.
#[derive(Component, Clone, Debug, Default)]
pub struct CharacterInput {
    /// In m/s. Its Y is ignored: see `vertical`.
    pub velocity: Vec3,
    /// Under a roof it stays down, and stands when it can.
    pub crouch: bool,
    /// It takes hold of any bar or ceiling within reach.
    pub hang: bool,
    /// Prone, or any other stance. It outranks `crouch`, and `hang` outranks it.
    pub stance: Option<Stance>,
    /// It flies, with no gravity.
    pub fly: bool,
    /// The upward speed to go at while it flies, swims or climbs, in m/s.
    pub vertical: f32,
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
        self.push(Command::Jump(true));
    }

    /// Releases jump, which cuts a rising jump short.
    pub fn release_jump(&mut self) {
        self.push(Command::Jump(false));
    }

    /// Plays the clip of that name once.
    pub fn play(&mut self, clip: impl Into<String>) {
        self.push(Command::Play(clip.into()));
    }

    /// Presses dash.
    pub fn dash(&mut self) {
        self.push(Command::Dash);
    }

    /// Drops through a one-way floor, or off a ladder.
    pub fn drop_through(&mut self) {
        self.push(Command::DropThrough);
    }

    /// Adds to its velocity, in m/s, as a blow does.
    pub fn add_impulse(&mut self, impulse: Vec3) {
        self.push(Command::Impulse(convert::wide(impulse)));
    }

    /// Puts it somewhere else, at rest and with no interpolation from where it was.
    pub fn teleport(&mut self, position: Vec3) {
        self.push(Command::Teleport(convert::wide(position)));
    }

    /// Presses the button of its mode or ability of that name. `aim` is for that to make sense of.
    pub fn press(&mut self, name: impl Into<String>, aim: Vec3) {
        self.push(Command::Press(name.into(), convert::wide(aim)));
    }

    /// Releases that button.
    pub fn release(&mut self, name: impl Into<String>) {
        self.push(Command::Release(name.into()));
    }

    /// Queues any other input for the next tick. It is given after the fields, which replace what it
    /// sets of them when they next change.
    pub fn push(&mut self, input: impl Into<TickInput>) {
        self.queued.push(input.into());
    }

    /// The fields, and then what is queued.
    fn take(&mut self) -> impl Iterator<Item = TickInput> {
        let stance = if self.crouch { Stance::Crouch } else { Stance::Stand };
        let held = TickInput::default()
            .moving(convert::wide(self.velocity).xz())
            .with(Command::Stance(self.stance.unwrap_or(stance)))
            .with(Command::Hang(self.hang || self.stance == Some(Stance::Hang)))
            .with(Command::WishedFacing(self.facing.map(f64::from)))
            .with(Command::LookTarget(self.look.map(convert::wide)))
            .with(Command::Fly(self.fly))
            .with(Command::WishedVertical(self.vertical.into()));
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

type Recruit = (
    Entity,
    Ref<'static, Character>,
    Option<Ref<'static, CharacterMoves>>,
    &'static Transform,
    &'static mut CharacterInput,
);

pub fn spawn(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(&Serial, Recruit)>,
    assets: Res<Assets<CharacterAsset>>,
    mut events: MessageReader<AssetEvent<CharacterAsset>>,
) {
    let reloaded = reloaded(&mut events);
    for (entity, character, moves, transform, mut input) in in_order(&mut characters) {
        let has_new_moves = moves.as_ref().is_some_and(Ref::is_changed);
        if character.is_changed() || has_new_moves || reloaded.contains(&character.id()) {
            simulation.remove(entity);
        }
        // Without its floor, it would fall out of the level.
        let is_due = simulation.owner(entity).is_none() && !simulation.is_loading;
        let Some(def) = is_due.then(|| assets.get(&character.0)).flatten() else { continue };
        let def: &surefoot::CharacterDef = def;
        let own = moves.and_then(|moves| report(entity, def.clone().with_moves(moves.0.clone())));
        let def = own.as_ref().unwrap_or(def);
        let Some(id) = report(entity, simulation.spawn(def, convert::wide(transform.translation)))
        else {
            commands.entity(entity).remove::<Character>();
            continue;
        };
        report(entity, simulation[id].set_facing(yaw(transform)));
        simulation.link(entity, Owner::Character(id));
        commands.entity(entity).insert((Placed(*transform), Ride::default())).remove::<Joints>();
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

pub fn place(
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(Entity, &mut Transform, &mut Placed, &mut Ride)>,
    (pace, frame): (Pace, Res<Time>),
) {
    for (entity, mut transform, mut placed, mut ride) in &mut characters {
        let Some(character) = simulation.character_mut(entity) else { continue };
        follow(entity, character, &transform, &mut placed);
        let drawn = character.interpolated_transform(pace.alpha());
        ride.ease(character, frame.delta_secs());
        transform.translation = convert::narrow(drawn.translation) + ride.offset;
        transform.rotation = convert::rotation(drawn.rotation());
        placed.0 = *transform;
    }
}

pub fn forget_moves(
    removed: On<Remove, CharacterMoves>,
    mut simulation: ResMut<Simulation>,
    characters: Query<(), (With<Character>, Allow<Disabled>)>,
) {
    if characters.contains(removed.entity) {
        simulation.remove(removed.entity);
    }
}

pub fn forget(
    removed: On<Remove, Character>,
    mut simulation: ResMut<Simulation>,
    mut commands: Commands,
) {
    simulation.remove(removed.entity);
    commands.entity(removed.entity).try_remove::<(Placed, Ride, Joints)>();
}
