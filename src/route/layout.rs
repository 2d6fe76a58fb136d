//! A level and its movers, as routes see them.
//!
//! A mover that is at rest is a wall or a floor like any other. One that follows a path stands in as
//! a one-way floor at each of its stops, and is otherwise waited for. One that turns on the spot is
//! such a floor where it is. All else that moves is left out.

use std::cell::Cell;

use glam::{DQuat, DVec3};
use slotmap::Key;

use crate::base::digest::Digest;
use crate::collision::dynamic::mover::Drive;
use crate::collision::{
    Aabb, Geometry, Layers, Mover, MoverId, Movers, Object, Owner, Placement, Repeat, Solid,
    SolidFilter, SurfaceId, Traction, Zone,
};
use crate::world::World;

/// What routes lead through. Any [`Geometry`] is one, and so is a [`World`] with its movers.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    level: &'a dyn Geometry,
    borrowed: Option<&'a dyn Geometry>,
    pub(super) movers: Option<&'a Movers>,
}

impl<'a, G: Geometry> From<&'a G> for Layout<'a> {
    fn from(level: &'a G) -> Self {
        Self { level, borrowed: None, movers: None }
    }
}

impl<'a, G: Geometry> From<&'a World<G>> for Layout<'a> {
    fn from(world: &'a World<G>) -> Self {
        Self { level: &world.level, borrowed: None, movers: Some(&world.movers) }
    }
}

impl<'a> Layout<'a> {
    /// The same with a geometry that a world borrows for its ticks, such as a physics engine's.
    #[must_use]
    pub fn with(self, borrowed: &'a dyn Geometry) -> Self {
        Self { borrowed: Some(borrowed), ..self }
    }

    fn parts(&self) -> impl Iterator<Item = &'a dyn Geometry> {
        [self.level].into_iter().chain(self.borrowed)
    }

    fn each_mover(&self) -> impl Iterator<Item = (MoverId, &'a Mover)> {
        self.movers.into_iter().flat_map(|movers| movers.all.iter())
    }

    /// It changes when anything that routes see does, as far as the geometry tells.
    pub(super) fn signature(&self) -> u64 {
        let mut digest =
            self.parts().map(Geometry::state_hash).fold(Digest::default(), Digest::word);
        for (id, mover) in self.each_mover() {
            let role = Role::of(mover);
            digest = match role {
                Role::Fixed => {
                    let zones = mover.zones.iter().map(Zone::state_hash);
                    zones.fold(digest.word(mover.object.state_hash()), Digest::word)
                }
                Role::Turntable => {
                    digest.value(&(mover.placement().translation, mover.object.radius()))
                }
                Role::Lift => digest.value(&(mover.running_path(), mover.object.radius())),
                Role::Absent => continue,
            };
            digest = digest.word(id.data().as_ffi()).word(role as u64);
        }
        digest.finish()
    }

    pub(super) fn stand_ins(&self) -> Vec<StandIn> {
        let mut all = Vec::new();
        for (id, mover) in self.each_mover() {
            let role = Role::of(mover);
            let at = |placement: Placement| {
                let mut object = mover.object.clone();
                object.set_placement(placement);
                StandIn {
                    id,
                    role,
                    bounds: object.bounds(),
                    object,
                    zones: Vec::new(),
                    next: Vec::new(),
                }
            };
            match (role, mover.running_path()) {
                (Role::Fixed, _) => {
                    all.push(StandIn { zones: mover.zones().collect(), ..at(mover.placement()) })
                }
                (Role::Turntable, _) => {
                    all.push(at(Placement::new(mover.placement().translation, DQuat::IDENTITY)))
                }
                (Role::Lift, Some((path, rate))) => {
                    let (mut stops, first) = (path.stops(), all.len());
                    if rate < 0.0 {
                        stops.reverse();
                    }
                    for (index, &stop) in stops.iter().enumerate() {
                        let ahead = (index + 1 < stops.len()).then_some(index + 1);
                        let other = match path.repeat() {
                            Repeat::Once => None,
                            Repeat::Loop => ahead.is_none().then_some(0),
                            Repeat::PingPong => index.checked_sub(1),
                        };
                        let next = ahead.into_iter().chain(other).map(|index| first + index);
                        all.push(StandIn { next: next.collect(), ..at(stop) });
                    }
                }
                _ => {}
            }
        }
        all
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Fixed,
    Turntable,
    /// Or a door.
    Lift,
    Absent,
}

impl Role {
    pub fn of(mover: &Mover) -> Self {
        match mover.drive {
            Drive::Path { .. } if mover.running_path().is_some() => Self::Lift,
            Drive::Velocity { linear, .. } if linear != DVec3::ZERO => Self::Absent,
            Drive::Velocity { spin, .. } if spin.x != 0.0 || spin.z != 0.0 => Self::Absent,
            Drive::Velocity { spin, .. } if spin.y != 0.0 => Self::Turntable,
            Drive::Target(target) if target != mover.placement() || target != mover.previous => {
                Self::Absent
            }
            _ => Self::Fixed,
        }
    }
}

/// A mover at one place.
#[derive(Clone, Debug)]
pub(super) struct StandIn {
    pub id: MoverId,
    pub role: Role,
    pub object: Object,
    bounds: Aabb,
    zones: Vec<Zone>,
    /// The stand-ins at the stops that it goes to from here.
    pub next: Vec<usize>,
}

impl StandIn {
    /// Whether it is just under a point.
    pub fn is_under(&self, point: DVec3, depth: f64) -> bool {
        let region = Aabb::new(point - DVec3::Y * depth, point).grown(1e-6);
        let mut is_under = false;
        if self.bounds.overlaps(&region) {
            self.object.solids_of(Owner::Mover(self.id), &region, &mut |solid| {
                is_under |= solid.cast_down(point, depth).is_some();
            });
        }
        is_under
    }
}

/// The geometry that stops one kind of character. It notes how much of itself has been looked at.
pub(super) struct Scenery<'a> {
    layout: Layout<'a>,
    pub stand_ins: &'a [StandIn],
    filter: SolidFilter,
    pub seen: Cell<Option<Aabb>>,
}

impl<'a> Scenery<'a> {
    pub fn new(layout: Layout<'a>, stand_ins: &'a [StandIn], layers: Layers) -> Self {
        let filter = SolidFilter { layers, is_dropping: false };
        Self { layout, stand_ins, filter, seen: Cell::new(None) }
    }

    pub fn note(&self, region: &Aabb) {
        self.seen.set(Some(self.seen.get().map_or(*region, |seen| seen.union(region))));
    }

    /// Whether that is a mover which is at its place only now and then.
    pub fn is_lift(&self, owner: Owner) -> bool {
        let is_it = |it: &StandIn| it.role == Role::Lift && Owner::Mover(it.id) == owner;
        matches!(owner, Owner::Mover(_)) && self.stand_ins.iter().any(is_it)
    }

    /// The stop of a lift that is under a point.
    pub fn lift_under(&self, point: DVec3, depth: f64) -> Option<&'a StandIn> {
        self.stand_ins.iter().find(|it| it.role == Role::Lift && it.is_under(point, depth))
    }

    /// A hash of all that is in a region, or 0 if nothing is.
    pub fn fingerprint(&self, region: &Aabb) -> u64 {
        let mut sum = 0u64;
        self.solids(region, &mut |solid| {
            if solid.bounds().overlaps(region) {
                sum = sum.wrapping_add(self.hash_within(solid, region));
            }
        });
        self.zones(region, &mut |zone| sum = sum.wrapping_add(zone.state_hash()));
        sum
    }

    fn hash_within(&self, solid: &Solid, region: &Aabb) -> u64 {
        let add = |digest: Digest, point: &DVec3| {
            point.to_array().map(f64::to_bits).into_iter().fold(digest, Digest::word)
        };
        let kind = [
            solid.surface().0.into(),
            solid.is_one_way().into(),
            self.is_lift(solid.owner()).into(),
        ];
        let mut digest = kind.into_iter().fold(Digest::default(), Digest::word);
        if solid.is_cuboid() {
            // Blocks are merged into long boxes, whose far ends are nothing to this region.
            let Aabb { min, max } = solid.bounds();
            digest = [min.max(region.min), max.min(region.max)].iter().fold(digest, add);
        } else {
            solid.faces(|corners| digest = corners.iter().fold(digest, add));
        }
        digest.finish()
    }
}

impl Geometry for Scenery<'_> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.note(region);
        for part in self.layout.parts() {
            let is_dynamic = part.is_dynamic();
            let moves = |solid: &Solid| {
                solid.is_pushable() || part.motion(solid.owner()).is_some_and(|it| it.from != it.to)
            };
            part.solids(region, &mut |solid| {
                if self.filter.meets(solid.passage()) && !(is_dynamic && moves(solid)) {
                    visit(solid);
                }
            });
        }
        for stand_in in self.stand_ins.iter().filter(|it| it.bounds.overlaps(region)) {
            stand_in.object.solids_of(Owner::Mover(stand_in.id), region, &mut |solid| {
                if self.filter.meets(solid.passage()) {
                    visit(&if stand_in.role == Role::Fixed { *solid } else { solid.one_way() });
                }
            });
        }
    }

    fn zones(&self, region: &Aabb, visit: &mut dyn FnMut(&Zone)) {
        self.note(region);
        for part in self.layout.parts() {
            part.zones(region, visit);
        }
        let carried = self.stand_ins.iter().flat_map(|stand_in| &stand_in.zones);
        carried.filter(|zone| zone.bounds().overlaps(region)).for_each(visit);
    }

    fn traction(&self, owner: Owner, surface: SurfaceId) -> Traction {
        let mut all = self.layout.parts().map(|part| part.traction(owner, surface));
        all.find(|&traction| traction != Traction::default()).unwrap_or_default()
    }
}
