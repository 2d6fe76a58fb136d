//! Ladders and water.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use surefoot::collision::{MoverId, Owner, Zone, ZoneId, ZoneKind};

use super::Built;
use crate::serial::{Serial, in_order};
use crate::{Mover, Simulation, convert, report};

/// A ladder or water: a box around the entity's origin, which is not solid. Any character uses it,
/// unless its `without_moves` has the [move](surefoot::character::Move) for that.
///
/// On or under a [`Mover`] it goes along with that.
#[derive(Component, Clone, Debug)]
#[require(Transform, Serial)]
pub struct LevelZone {
    kind: ZoneKind,
    shape: Cuboid,
    current: Option<Vec3>,
    rung_spacing: Option<f32>,
}

impl LevelZone {
    /// A zone of any kind, such as one for a mode of the game's own.
    pub fn new(kind: ZoneKind, shape: Cuboid) -> Self {
        Self { kind, shape, current: None, rung_spacing: None }
    }

    /// A ladder, whose climber faces the entity's +Z.
    pub fn ladder(shape: Cuboid) -> Self {
        Self::new(ZoneKind::Ladder, shape)
    }

    /// Water, whose surface is the top of the box.
    pub fn water(shape: Cuboid) -> Self {
        Self::new(ZoneKind::Water, shape)
    }

    /// The same water, flowing at so many m/s in the entity's own axes.
    #[must_use]
    pub fn current(self, velocity: Vec3) -> Self {
        Self { current: Some(velocity), ..self }
    }

    /// The same ladder, with rungs so many metres apart. Default: 0.3.
    #[must_use]
    pub fn rung_spacing(self, metres: f32) -> Self {
        Self { rung_spacing: Some(metres), ..self }
    }

    fn build(&self, transform: &Transform) -> surefoot::Result<Zone> {
        let half = convert::wide(self.shape.half_size * transform.scale).abs();
        let mut zone = Zone::new(self.kind, -half, half)?;
        if let Some(current) = self.current {
            zone = zone.with_direction(convert::wide(current))?;
        }
        if let Some(metres) = self.rung_spacing {
            zone = zone.with_rung_spacing(metres.into())?;
        }
        zone.placed(convert::placement(transform))
    }
}

/// What has been made of each [`LevelZone`].
#[derive(Resource, Clone, Default)]
pub struct Zones(BTreeMap<Serial, Entry>);

#[derive(Clone)]
struct Entry {
    mover: Option<MoverId>,
    /// In the frame of that mover, or else of the world.
    transform: Transform,
    /// `None` after an error.
    zone: Option<Zone>,
    /// If it is in the level.
    id: Option<ZoneId>,
}

impl Zones {
    /// Those that a mover carries.
    pub fn on(&self, mover: MoverId) -> impl Iterator<Item = Zone> {
        let carried = self.0.values().filter(move |entry| entry.mover == Some(mover));
        carried.filter_map(|entry| entry.zone)
    }

    fn remove(&mut self, serial: Serial, simulation: &mut Simulation) {
        let Some(entry) = self.0.remove(&serial) else { return };
        if let Some(id) = entry.id {
            simulation.level_mut().remove_zone(id);
        }
        self.hand_over(entry.mover, simulation);
    }

    fn hand_over(&self, mover: Option<MoverId>, simulation: &mut Simulation) {
        if let Some((id, own)) = mover.and_then(|id| Some((id, simulation.mover_mut(id)?))) {
            own.set_zones(self.on(id));
        }
    }
}

type Shape = (Entity, &'static Serial, Ref<'static, LevelZone>);
type Link = (&'static Transform, Option<&'static ChildOf>, Option<&'static Built>);

/// The mover that carries an entity, and its place in that. `None` until that mover is there.
fn locate(
    mut entity: Entity,
    simulation: &Simulation,
    links: &Query<Link, Allow<Disabled>>,
    movers: &Query<(), (With<Mover>, Allow<Disabled>)>,
) -> Option<(Option<MoverId>, Transform)> {
    let mut place = Transform::IDENTITY;
    while let Ok((transform, parent, built)) = links.get(entity) {
        if movers.contains(entity) {
            let Owner::Mover(id) = simulation.owner(entity)? else { return None };
            return Some((Some(id), Transform::from_scale(built?.transform.scale) * place));
        }
        place = *transform * place;
        let Some(parent) = parent else { break };
        entity = parent.parent();
    }
    Some((None, place))
}

pub fn sync(
    mut simulation: ResMut<Simulation>,
    mut zones: ResMut<Zones>,
    shapes: Query<(&Serial, Shape)>,
    links: Query<Link, Allow<Disabled>>,
    movers: Query<(), (With<Mover>, Allow<Disabled>)>,
) {
    let present: BTreeSet<Serial> = shapes.iter().map(|shape| *shape.0).collect();
    let gone: Vec<_> = zones.0.keys().copied().filter(|it| !present.contains(it)).collect();
    for serial in gone {
        zones.remove(serial, &mut simulation);
    }
    for (entity, &serial, shape) in in_order(&shapes) {
        let place = locate(entity, &simulation, &links, &movers);
        let is_same = |(entry, (mover, transform)): (&Entry, (_, Transform))| {
            let are_both_bad = !entry.transform.is_finite() && !transform.is_finite();
            entry.mover == mover && (entry.transform == transform || are_both_bad)
        };
        if !shape.is_changed() && zones.0.get(&serial).zip(place).is_some_and(is_same) {
            continue;
        }
        zones.remove(serial, &mut simulation);
        let Some((mover, transform)) = place else { continue };
        let zone = report(entity, shape.build(&transform));
        let id = zone.filter(|_| mover.is_none()).map(|zone| simulation.level_mut().add_zone(zone));
        zones.0.insert(serial, Entry { mover, transform, zone, id });
        zones.hand_over(mover, &mut simulation);
    }
}
