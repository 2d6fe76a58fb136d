//! One saved component.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::Mutable;
use bevy::prelude::*;

/// A change to a component is an order: it starts a character afresh, or gives its input again. So a
/// component must come back as changed just if no tick had taken its last change in.
#[derive(Clone)]
pub struct Kept<C> {
    pub value: Option<C>,
    is_pending: bool,
}

impl<C: Component<Mutability = Mutable> + Clone> Kept<C> {
    pub fn new(entity: EntityRef, intake: Tick, now: Tick) -> Self {
        let ticks = entity.get_change_ticks::<C>();
        let is_pending = ticks.is_some_and(|ticks| ticks.is_changed(intake, now));
        Self { value: entity.get().cloned(), is_pending }
    }

    pub fn restore(&self, entity: &mut EntityWorldMut) {
        put(entity, self.value.as_ref());
        if self.is_pending || entity.is_despawned() {
            return;
        }
        let long_ago = entity.world().read_change_tick().get().wrapping_sub(Tick::MAX.get());
        if let Some(mut component) = entity.get_mut::<C>() {
            component.set_last_changed(Tick::new(long_ago));
        }
    }
}

/// Writes a component in place if it can, so that no observer takes it for a new one.
pub fn put<C: Component<Mutability = Mutable> + Clone>(
    entity: &mut EntityWorldMut,
    saved: Option<&C>,
) {
    // An observer of the game's may have despawned it.
    if entity.is_despawned() {
        return;
    }
    match (entity.get_mut::<C>(), saved) {
        (Some(mut own), Some(saved)) => C::clone_from(&mut own, saved),
        (None, Some(saved)) => _ = entity.insert(saved.clone()),
        (Some(_), None) => _ = entity.remove::<C>(),
        (None, None) => {}
    }
}
