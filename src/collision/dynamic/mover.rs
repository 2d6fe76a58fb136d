//! Doors, lifts and platforms: objects that move and turn.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::path::Path;
use crate::base::check;
use crate::base::math::rotation_vector;
use crate::collision::broad::grid::Bounded;
use crate::collision::{
    Aabb, Catalog, MoverId, Object, Owner, Placement, Solid, SolidFilter, Zone,
};
use crate::{Error, Result};

/// What a mover does when it would crush a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnCrush {
    /// It waits until the body is out of the way.
    #[default]
    Stop,
    /// Its velocity and spin, or the direction of its path, are reversed.
    Reverse,
    /// It passes through the body.
    GoOn,
}

/// An [`Object`] that moves and turns. It carries and pushes characters, and ignores the level.
///
/// It is driven by whichever was set last: a velocity, a path, or a target from the game.
#[derive(Clone, Debug)]
pub struct Mover {
    pub(crate) name: Arc<str>,
    pub(crate) object: Object,
    /// In the object's own frame.
    pub(crate) zones: Vec<Zone>,
    pub(crate) drive: Drive,
    pub(crate) on_crush: OnCrush,
    /// Where it was before the last tick.
    pub(crate) previous: Placement,
    /// Seconds in the last tick.
    pub(crate) elapsed: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Drive {
    Velocity { linear: DVec3, spin: DVec3 },
    Path { path: Arc<Path>, top_speeds: [f64; 2], time: f64, rate: f64 },
    Target(Placement),
}

impl Mover {
    /// At rest where the object is placed. It turns about the object's origin.
    pub fn new(object: impl Into<Object>) -> Self {
        let object = object.into();
        Self {
            name: "".into(),
            zones: Vec::new(),
            drive: Drive::Velocity { linear: DVec3::ZERO, spin: DVec3::ZERO },
            on_crush: OnCrush::default(),
            previous: object.placement(),
            elapsed: 0.0,
            object,
        }
    }

    /// The same mover, with a name for people and scenarios.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The same mover, with what it does when it would crush a body.
    #[must_use]
    pub fn on_crush(self, on_crush: OnCrush) -> Self {
        Self { on_crush, ..self }
    }

    /// The same mover, with a ladder or water that it takes along. That is in the object's own frame.
    #[must_use]
    pub fn with_zone(mut self, zone: Zone) -> Self {
        self.zones.push(zone);
        self
    }

    /// Replaces its zones, which are in the object's own frame. It goes on as it was.
    pub fn set_zones(&mut self, zones: impl IntoIterator<Item = Zone>) {
        self.zones.clear();
        self.zones.extend(zones);
    }

    /// Replaces its shape and surface. It stays where it is, and goes on as it was.
    pub fn set_object(&mut self, object: impl Into<Object>) {
        let placement = self.placement();
        self.object = object.into();
        self.object.set_placement(placement);
    }

    /// Its zones, where they are now.
    pub fn zones(&self) -> impl Iterator<Item = Zone> {
        self.zones.iter().map(|zone| zone.carried(self.placement()))
    }

    /// The same mover, at the start of a path that it follows.
    ///
    /// # Errors
    /// If the path has under two keys, is out of order or range, or loops without closing.
    pub fn following(mut self, path: Path) -> Result<Self> {
        path.check()?;
        self.teleport(path.placement_at(0.0));
        let top_speeds = path.top_speeds();
        self.drive = Drive::Path { path: path.into(), top_speeds, time: 0.0, rate: 1.0 };
        Ok(self)
    }

    /// Drives it at a velocity in m/s, and a spin: a rotation vector in radians a second.
    /// Both are in the world's frame.
    ///
    /// # Errors
    /// If either is NaN or out of range.
    pub fn set_velocity(&mut self, linear: impl Into<DVec3>, spin: impl Into<DVec3>) -> Result<()> {
        let (linear, spin) = (linear.into(), spin.into());
        check::velocity("velocity", &linear.to_array())?;
        check::velocity("spin", &spin.to_array())?;
        self.drive = Drive::Velocity { linear, spin };
        Ok(())
    }

    /// Takes it to a placement in the next tick, or as far toward it as it gets.
    ///
    /// # Errors
    /// If the placement is NaN or out of range.
    pub fn move_to(&mut self, target: impl Into<Placement>) -> Result<()> {
        self.drive = Drive::Target(target.into().checked()?);
        Ok(())
    }

    /// Runs its path at a multiple of its pace: 0 pauses it, and -1 runs it backward.
    ///
    /// # Errors
    /// If it follows no path, or the rate is not from -1,000 to 1,000.
    pub fn set_path_rate(&mut self, rate: f64) -> Result<()> {
        let Drive::Path { rate: own, .. } = &mut self.drive else {
            let error = Error::invalid("the mover follows no path", "give it a `path`");
            return Err(error.for_key("rate"));
        };
        *own = check::in_range("rate", rate, -1e3..=1e3)?;
        Ok(())
    }

    /// Its name, which is empty unless it was given one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its shape, where it is now.
    pub fn object(&self) -> &Object {
        &self.object
    }

    /// Where it is.
    pub fn placement(&self) -> Placement {
        self.object.placement()
    }

    /// Where it was between the last two ticks: the earlier at `alpha` 0, the later at 1.
    pub fn interpolated_placement(&self, alpha: f64) -> Placement {
        self.previous.toward(&self.placement(), alpha.max(0.0))
    }

    /// How fast it moved at a point of the world in the last tick, in m/s.
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        if self.elapsed > 0.0 {
            -self.placement().carry(&self.previous, point) / self.elapsed
        } else {
            DVec3::ZERO
        }
    }

    /// The path that it is on its way along, and its rate.
    pub(crate) fn running_path(&self) -> Option<(&Path, f64)> {
        let Drive::Path { path, time, rate, .. } = &self.drive else { return None };
        let has_ended = path.wrap(time + rate * 1e-3) == *time;
        (!has_ended).then_some((path, *rate))
    }

    /// Where its path will have it in so many seconds, or else where it is.
    pub(crate) fn placement_in(&self, seconds: f64) -> Placement {
        match &self.drive {
            Drive::Path { path, time, rate, .. } => path.placement_at(time + rate * seconds),
            _ => self.placement(),
        }
    }

    /// How far it has carried a point in the last tick.
    pub(crate) fn carried(&self, point: DVec3) -> DVec3 {
        self.previous.carry(&self.placement(), point)
    }

    pub(crate) fn crush_rule(&self) -> OnCrush {
        self.on_crush
    }

    pub(crate) fn teleport(&mut self, placement: Placement) {
        self.object.set_placement(placement);
        self.previous = placement;
        if !matches!(self.drive, Drive::Velocity { .. }) {
            self.drive = Drive::Target(placement);
        }
    }

    pub(crate) fn begin_tick(&mut self, dt: f64) {
        (self.previous, self.elapsed) = (self.placement(), dt);
    }

    /// Metres that its origin, and its furthest point about that, may travel in this tick.
    fn travel(&self) -> [f64; 2] {
        let [shift, turn] = match &self.drive {
            Drive::Velocity { linear, spin } => [linear, spin].map(|v| v.length() * self.elapsed),
            Drive::Path { top_speeds, rate, .. } => {
                top_speeds.map(|speed| speed * rate.abs() * self.elapsed)
            }
            Drive::Target(target) if *target == self.previous => [0.0; 2],
            Drive::Target(target) => [
                target.translation.distance(self.previous.translation),
                rotation_vector(self.previous.turn_to(target)).length(),
            ],
        };
        [shift, turn * self.object.radius()]
    }

    /// Metres that any point of it may travel in this tick.
    pub(crate) fn most_travel(&self) -> f64 {
        self.travel().iter().sum()
    }

    /// All that it may touch in this tick.
    pub(crate) fn swept_bounds(&self) -> Aabb {
        let [shift, swing] = self.travel();
        self.object.bounds().grown(shift + swing.min(2.0 * self.object.radius()))
    }

    /// Puts it where it is due after a share of this tick.
    pub(crate) fn go_to_share(&mut self, share: f64) {
        let seconds = self.elapsed * share;
        self.object.set_placement(match &self.drive {
            _ if share == 0.0 => self.previous,
            Drive::Velocity { linear, spin } => {
                self.previous.advanced(linear * seconds, spin * seconds)
            }
            Drive::Path { path, time, rate, .. } => path.placement_at(time + rate * seconds),
            Drive::Target(target) => self.previous.toward(target, share),
        });
    }

    /// Ends the tick where it is, after a share of it.
    pub(crate) fn end_tick(&mut self, share: f64) {
        if let Drive::Path { path, time, rate, .. } = &mut self.drive {
            *time = path.wrap(*time + *rate * (self.elapsed * share));
        }
    }

    /// One that the game drives has nothing to reverse, and waits.
    pub(crate) fn reverse(&mut self) {
        match &mut self.drive {
            Drive::Velocity { linear, spin } => (*linear, *spin) = (-*linear, -*spin),
            Drive::Path { rate, .. } => *rate = -*rate,
            Drive::Target(_) => {}
        }
    }
}

impl Bounded for Mover {
    fn bounds(&self) -> Aabb {
        self.zones().fold(self.object.bounds(), |bounds, zone| bounds.union(&zone.bounds()))
    }
}

pub(crate) type Movers = Catalog<MoverId, Mover>;

impl Movers {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, id: MoverId) -> Option<&Mover> {
        self.all.get(id)
    }

    pub fn solids(
        &self,
        region: &Aabb,
        is_skipped: impl Fn(MoverId) -> bool,
        filter: SolidFilter,
        visit: &mut dyn FnMut(&Solid),
    ) {
        self.search(region, |id, mover| {
            if !is_skipped(id) && filter.meets(mover.object.passage) {
                mover.object.solids_of(Owner::Mover(id), region, visit);
            }
        });
    }
}
