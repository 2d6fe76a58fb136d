//! Takes what is `Disabled` out of the world, and puts it back as it was.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::assets::reloaded;
use crate::level::Built;
use crate::serial::{Serial, in_order};
use crate::{
    Character, CharacterAsset, CharacterInput, CharacterMoves, LevelGeometry, Mover, Simulation,
};

type Member = Or<(With<Character>, With<LevelGeometry>)>;
type Sleeper = (Entity, Recipe, Has<Built>);
type DisabledMember = (With<Disabled>, Member);

/// What the thing in the world is made from.
type Recipe = (
    Option<Ref<'static, Character>>,
    Option<Ref<'static, CharacterMoves>>,
    Option<Ref<'static, LevelGeometry>>,
    Option<Ref<'static, Mover>>,
);

pub fn put_away(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    disabled: Query<(&Serial, Sleeper), DisabledMember>,
    mut events: MessageReader<AssetEvent<CharacterAsset>>,
) {
    let reloaded = reloaded(&mut events);
    for (entity, (character, moves, geometry, mover), is_built) in in_order(&disabled) {
        // No other system sees a change now, so it is made afresh when it is enabled.
        if character.is_some_and(|it| it.is_changed() || reloaded.contains(&it.id()))
            || moves.is_some_and(|it| it.is_changed())
            || geometry.is_some_and(|it| it.is_changed())
            || mover.is_some_and(|it| it.is_changed())
        {
            simulation.remove(entity);
        }
        simulation.put_away(entity);
        if is_built {
            commands.entity(entity).remove::<Built>();
        }
    }
}

pub fn bring_back(
    mut simulation: ResMut<Simulation>,
    enabled: Query<(&Serial, Entity), Member>,
    mut inputs: Query<&mut CharacterInput>,
) {
    for entity in in_order(enabled.iter_many(simulation.all_put_away())) {
        simulation.bring_back(entity);
        if let Ok(mut input) = inputs.get_mut(entity) {
            input.set_changed();
        }
    }
}
