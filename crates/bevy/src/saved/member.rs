//! One saved entity.

use bevy::ecs::change_detection::{ComponentTicks, Tick};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::kept::{Kept, put};
use crate::character::joints::Joints;
use crate::character::placed::Placed;
use crate::level::Built;
use crate::level::mover::Followed;
use crate::ride::Ride;
use crate::serial::Serial;
use crate::{
    AnimationCallback, Character, CharacterInput, CharacterMoves, Follower, LevelGeometry,
    LevelSurface, LevelZone, Mover,
};

/// It is or has been in the simulation. A rollback may have taken a newcomer's `Serial` already.
pub type IsMember = Or<(With<Serial>, With<Character>, With<LevelGeometry>, With<LevelZone>)>;

#[derive(Clone)]
pub struct Member {
    pub entity: Entity,
    pub serial: Serial,
    transform: Transform,
    /// From its parent up, each with its own transform.
    ancestors: Vec<(Entity, Transform)>,
    disabled: Option<Disabled>,

    character: Kept<Character>,
    moves: Kept<CharacterMoves>,
    input: Kept<CharacterInput>,
    follower: Option<Follower>,
    callback: Option<AnimationCallback>,
    #[cfg(feature = "avian")]
    proxy: Option<crate::CharacterProxy>,
    placed: Option<Placed>,
    ride: Option<Ride>,

    geometry: Kept<LevelGeometry>,
    surface: Kept<LevelSurface>,
    mover: Kept<Mover>,
    zone: Kept<LevelZone>,
    built: Option<Built>,
    followed: Option<Followed>,
}

impl Member {
    /// `intake` is when a tick last took changes in.
    pub fn new(world: &World, entity: Entity, intake: Tick) -> Option<Self> {
        let (own, now) = (world.get_entity(entity).ok()?, world.read_change_tick());
        let transform_of = |entity| world.get::<Transform>(entity).copied().unwrap_or_default();
        let parent_of = |&entity: &Entity| world.get::<ChildOf>(entity).map(ChildOf::parent);
        let ancestors = std::iter::successors(parent_of(&entity), parent_of);
        Some(Self {
            entity,
            serial: *own.get()?,
            transform: transform_of(entity),
            ancestors: ancestors.map(|ancestor| (ancestor, transform_of(ancestor))).collect(),
            disabled: own.get().cloned(),
            character: Kept::new(own, intake, now),
            moves: Kept::new(own, intake, now),
            input: Kept::new(own, intake, now),
            follower: own.get().cloned(),
            callback: own.get().cloned(),
            #[cfg(feature = "avian")]
            proxy: own.get().copied(),
            placed: own.get().cloned(),
            ride: own.get().cloned(),
            geometry: Kept::new(own, intake, now),
            surface: Kept::new(own, intake, now),
            mover: Kept::new(own, intake, now),
            zone: Kept::new(own, intake, now),
            built: own.get().cloned(),
            followed: own.get().map(Followed::without_frames),
        })
    }

    pub fn restore_components(&self, entity: &mut EntityWorldMut) {
        if entity.get::<Character>().map(|it| it.id())
            != self.character.value.as_ref().map(|it| it.id())
        {
            entity.remove::<Joints>();
        }
        // So that a move of fixed geometry is looked for again.
        if let Some(mut global) = entity.get_mut::<GlobalTransform>() {
            global.set_changed();
        }
        put(entity, self.disabled.as_ref());
        put(entity, Some(&self.transform));

        self.character.restore(entity);
        self.moves.restore(entity);
        self.input.restore(entity);
        put(entity, self.follower.as_ref());
        put(entity, self.callback.as_ref());
        #[cfg(feature = "avian")]
        put(entity, self.proxy.as_ref());
        put(entity, self.placed.as_ref());
        put(entity, self.ride.as_ref());

        self.geometry.restore(entity);
        self.surface.restore(entity);
        self.mover.restore(entity);
        self.zone.restore(entity);
        put(entity, self.built.as_ref());
        put(entity, self.followed.as_ref());
    }

    /// Puts it under the nearest of its ancestors that is still there, in the place that it had.
    pub fn restore_parent(&self, entity: &mut EntityWorldMut, heirs: &EntityHashMap<Entity>) {
        let (mut parent, mut place) = (None, self.transform);
        for &(ancestor, transform) in &self.ancestors {
            let ancestor = heirs.get(&ancestor).copied().unwrap_or(ancestor);
            if entity.world().get_entity(ancestor).is_ok() {
                parent = Some(ancestor);
                break;
            }
            place = transform * place;
        }
        put(entity, Some(&place));
        match parent {
            _ if parent == entity.get::<ChildOf>().map(ChildOf::parent) => {}
            Some(parent) => _ = entity.insert(ChildOf(parent)),
            None => _ = entity.remove::<ChildOf>(),
        }
    }
}

/// Makes an entity no member again. It keeps the lesser components that it had at `saved_at`.
pub fn strip(entity: &mut EntityWorldMut, saved_at: Tick) {
    remove_if_newer::<CharacterMoves>(entity, saved_at);
    remove_if_newer::<CharacterInput>(entity, saved_at);
    remove_if_newer::<Follower>(entity, saved_at);
    remove_if_newer::<AnimationCallback>(entity, saved_at);
    #[cfg(feature = "avian")]
    remove_if_newer::<crate::CharacterProxy>(entity, saved_at);
    remove_if_newer::<LevelSurface>(entity, saved_at);
    remove_if_newer::<Mover>(entity, saved_at);
    if !entity.is_despawned() {
        entity.remove::<(Character, LevelGeometry, LevelZone, Serial)>();
    }
}

fn remove_if_newer<C: Component>(entity: &mut EntityWorldMut, than: Tick) {
    let now = entity.world().read_change_tick();
    let is_newer = |ticks: ComponentTicks| ticks.is_added(than, now);
    if !entity.is_despawned() && entity.get_change_ticks::<C>().is_some_and(is_newer) {
        entity.remove::<C>();
    }
}
