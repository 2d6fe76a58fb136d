//! What should come of a scenario.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::panic::Location;
use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::looks::Looks;
use crate::animation::JointId;
use crate::base::check;
use crate::base::slots::CharacterId;
use crate::body::Stance;
use crate::character::EventKind;
use crate::collision::{Aabb, Owner};
use crate::world::{Targets, World};
use crate::{Error, Result};

/// Something that should be so at a time or throughout one, or events that should come in it.
///
/// It applies to every character, unless it [names one](Self::character). If it is never tested, it
/// fails.
#[derive(Clone, Debug)]
#[must_use]
pub struct Expect {
    /// `file:line`, for its failure.
    pub(crate) origin: Arc<str>,
    pub(crate) when: When,
    pub(crate) character: Option<String>,
    pub(crate) ranges: Vec<(Quantity, Span)>,
    /// By name, as a character may have its own.
    pub(crate) stance: Option<String>,
    /// That of the mode or, with an event, its [name](crate::Event::name).
    pub(crate) mode: Option<String>,
    pub(crate) grounded: Option<bool>,
    pub(crate) clip: Option<String>,
    pub(crate) event: Option<EventKind>,
    pub(crate) count: Option<Span>,
    pub(crate) layer: Option<String>,
    pub(crate) state: Option<String>,
    pub(crate) marker: Option<String>,
    pub(crate) mover: Option<String>,
    pub(crate) trigger: Option<String>,
    pub(crate) probe: Option<(Probe, Outcome)>,
    pub(crate) invariants: bool,
    /// A point, and whether a route leads there.
    pub(crate) reach: Option<(DVec3, bool)>,
}

/// What a probe should hit of a character.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    Nothing,
    AnyBone,
    Bone(String),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum When {
    /// From one time to another, in seconds.
    During(f64, f64),
    Always,
    AtStart,
    AtEnd,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Quantity {
    X,
    Y,
    Z,
    Speed,
    Slip,
    Pop,
    Gap,
    Lurch,
}

impl Quantity {
    pub const ALL: [Self; 8] =
        [Self::X, Self::Y, Self::Z, Self::Speed, Self::Slip, Self::Pop, Self::Gap, Self::Lurch];

    pub fn key(self) -> &'static str {
        ["x", "y", "z", "speed", "slip", "pop", "gap", "lurch"][self as usize]
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Slip | Self::Pop | Self::Gap | Self::Lurch)
    }

    pub(super) fn of(self, position: DVec3, velocity: DVec3, looks: &Looks) -> f64 {
        match self {
            Self::X | Self::Y | Self::Z => position[self as usize],
            Self::Speed => velocity.xz().length(),
            Self::Slip => looks.slip,
            Self::Pop => looks.pop,
            Self::Gap => looks.gap,
            Self::Lurch => looks.lurch,
        }
    }
}

/// Numbers from `min` to `max`, both included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub min: f64,
    pub max: f64,
}

impl Span {
    fn of(range: impl RangeBounds<f64>) -> Self {
        let end = |bound: Bound<&f64>, open: f64| match bound {
            Bound::Included(&value) | Bound::Excluded(&value) => value,
            Bound::Unbounded => open,
        };
        Self {
            min: end(range.start_bound(), f64::NEG_INFINITY),
            max: end(range.end_bound(), f64::INFINITY),
        }
    }

    pub fn around(value: f64, within: f64) -> Self {
        Self { min: value - within, max: value + within }
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
    }

    pub fn check(&self, key: &str) -> Result<()> {
        if self.min <= self.max && (self.min.is_finite() || self.max.is_finite()) {
            return Ok(());
        }
        let cause = format!("`{key}` is expected from {} to {}", self.min, self.max);
        Err(Error::invalid(cause, "give a finite `min`, a larger `max`, or both").for_key(key))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Hides the rounding of a value plus or minus a tolerance.
        let [min, max] = [self.min, self.max].map(|end| (end * 1e9).round() / 1e9);
        match (min.is_finite(), max.is_finite()) {
            _ if min == max => write!(f, "{min}"),
            (true, false) => write!(f, "at least {min}"),
            (false, true) => write!(f, "at most {max}"),
            _ => write!(f, "from {min} to {max}"),
        }
    }
}

impl Expect {
    #[track_caller]
    pub(crate) fn new(when: When) -> Self {
        let caller = Location::caller();
        Self {
            origin: format!("{}:{}", caller.file(), caller.line()).into(),
            when,
            character: None,
            ranges: Vec::new(),
            stance: None,
            mode: None,
            grounded: None,
            clip: None,
            event: None,
            count: None,
            layer: None,
            state: None,
            marker: None,
            mover: None,
            trigger: None,
            probe: None,
            invariants: false,
            reach: None,
        }
    }

    /// After the tick that ends nearest to a time, in seconds.
    #[track_caller]
    pub fn at(time: f64) -> Self {
        Self::new(When::During(time, time))
    }

    /// After the last tick.
    #[track_caller]
    pub fn at_end() -> Self {
        Self::new(When::AtEnd)
    }

    /// After every tick, or every tick [`during`](Self::during) a time.
    #[track_caller]
    pub fn always() -> Self {
        Self::new(When::Always)
    }

    /// An event of this kind comes at least once. A stance, or any name such as that of a
    /// [`clip`](Self::clip), then says which events count.
    #[track_caller]
    pub fn event(kind: EventKind) -> Self {
        Self { event: Some(kind), ..Self::always() }
    }

    /// After every tick: the core overlaps nothing that is solid to it, no number is NaN, and each
    /// one-shot gets exactly one end event.
    #[track_caller]
    pub fn invariants() -> Self {
        Self { invariants: true, ..Self::always() }
    }

    /// A route leads from the character's start to a point, in the level as it is at first.
    #[track_caller]
    pub fn reaches(point: impl Into<DVec3>) -> Self {
        Self { reach: Some((point.into(), true)), ..Self::new(When::AtStart) }
    }

    /// None does.
    #[track_caller]
    pub fn cannot_reach(point: impl Into<DVec3>) -> Self {
        Self { reach: Some((point.into(), false)), ..Self::new(When::AtStart) }
    }

    /// Only from one time to another, in seconds.
    pub fn during(self, from: f64, to: f64) -> Self {
        Self { when: When::During(from, to), ..self }
    }

    /// Only for the character of this name.
    pub fn character(self, name: impl Into<String>) -> Self {
        Self { character: Some(name.into()), ..self }
    }

    /// The event comes exactly this often.
    pub fn count(self, count: u32) -> Self {
        Self { count: Some(Span::around(count.into(), 0.0)), ..self }
    }

    pub(super) fn range(mut self, quantity: Quantity, span: Span) -> Self {
        self.ranges.push((quantity, span));
        self
    }

    /// The position's X, in metres, is in a range, ends included.
    pub fn x(self, range: impl RangeBounds<f64>) -> Self {
        self.range(Quantity::X, Span::of(range))
    }

    /// The position's Y, in metres, is in a range, ends included.
    pub fn y(self, range: impl RangeBounds<f64>) -> Self {
        self.range(Quantity::Y, Span::of(range))
    }

    /// The position's Z, in metres, is in a range, ends included.
    pub fn z(self, range: impl RangeBounds<f64>) -> Self {
        self.range(Quantity::Z, Span::of(range))
    }

    /// The position is `within` so many metres of a point, along each axis.
    pub fn position(self, point: impl Into<DVec3>, within: f64) -> Self {
        let axes = Quantity::ALL.into_iter().zip(point.into().to_array());
        axes.fold(self, |expect, (axis, value)| expect.range(axis, Span::around(value, within)))
    }

    /// The horizontal speed, in m/s, is in a range, ends included.
    pub fn speed(self, range: impl RangeBounds<f64>) -> Self {
        self.range(Quantity::Speed, Span::of(range))
    }

    /// The metres that a planted foot has slid since it came down are in a range.
    pub fn slip(self, range: impl RangeBounds<f64>) -> Self {
        self.range(Quantity::Slip, Span::of(range))
    }

    /// The metres by which a main joint's step differs from that of the tick before are in a range.
    pub fn pop(self, range: impl RangeBounds<f64>) -> Self {
        self.range(Quantity::Pop, Span::of(range))
    }

    /// The metres from the ground up to the lowest sole are in a range. In the air they count as 0.
    pub fn gap(self, range: impl RangeBounds<f64>) -> Self {
        self.range(Quantity::Gap, Span::of(range))
    }

    /// The metres that the hips go in a tick apart from the body are in a range.
    pub fn lurch(self, range: impl RangeBounds<f64>) -> Self {
        self.range(Quantity::Lurch, Span::of(range))
    }

    pub(super) fn tests_looks(&self) -> bool {
        self.ranges.iter().any(|range| range.0.is_drawn())
    }

    /// This stance is in force.
    pub fn stance(self, stance: Stance) -> Self {
        Self { stance: Some(stance.to_string()), ..self }
    }

    /// It is in the mode of this name. With an event, only those of this [name](crate::Event::name) count.
    pub fn mode(self, name: impl Into<String>) -> Self {
        Self { mode: Some(name.into()), ..self }
    }

    /// It stands on something, or does not.
    pub fn grounded(self, grounded: bool) -> Self {
        Self { grounded: Some(grounded), ..self }
    }

    /// The clip of this name is the one that started last.
    pub fn clip(self, name: impl Into<String>) -> Self {
        Self { clip: Some(name.into()), ..self }
    }

    /// The [`clip`](Self::clip) is that of this layer, and not of the base.
    pub fn layer(self, name: impl Into<String>) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// The character's state machine is in the state of this name.
    pub fn state(self, name: impl Into<String>) -> Self {
        Self { state: Some(name.into()), ..self }
    }

    /// Only events about the marker of this name.
    pub fn marker(self, name: impl Into<String>) -> Self {
        Self { marker: Some(name.into()), ..self }
    }

    /// Only events about the mover of this name. With no event, position and speed are its own.
    pub fn mover(self, name: impl Into<String>) -> Self {
        Self { mover: Some(name.into()), ..self }
    }

    /// Only events about the trigger of this name. With no event, the character is in it.
    pub fn trigger(self, name: impl Into<String>) -> Self {
        Self { trigger: Some(name.into()), ..self }
    }

    /// A probe hits the character's bone of this name.
    pub fn hits(self, probe: Probe, bone: impl Into<String>) -> Self {
        Self { probe: Some((probe, Outcome::Bone(bone.into()))), ..self }
    }

    /// A probe hits none of the character's bones.
    pub fn misses(self, probe: Probe) -> Self {
        Self { probe: Some((probe, Outcome::Nothing)), ..self }
    }

    /// The names that an event must have, as [`World::names_in`](crate::World::names_in) gives them.
    pub(super) fn names(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let Self { clip, state, marker, mover, trigger, .. } = self;
        let all = [
            ("clip", clip),
            ("state", state),
            ("marker", marker),
            ("mover", mover),
            ("trigger", trigger),
        ];
        all.into_iter().filter_map(|(what, name)| Some((what, name.as_deref()?)))
    }
}

/// What an [`Expect`](crate::scenario::Expect) tries against a character's bones, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Probe {
    /// From one point to another. It stops at the first thing that it meets.
    Ray(DVec3, DVec3),
    /// A centre and a radius.
    Sphere(DVec3, f64),
    /// An axis-aligned box.
    Box(Aabb),
}

impl Probe {
    pub(super) fn check(&self) -> Result<()> {
        match *self {
            Self::Ray(from, to) => (check::point("from", from).and(check::point("to", to - from)))
                .map(drop)
                .map_err(|error| error.for_key("ray")),
            Self::Sphere(center, radius) => (check::point("center", center)
                .and(check::radius(radius)))
            .map(drop)
            .map_err(|error| error.for_key("sphere")),
            Self::Box(shape) => shape.check().map_err(|error| error.for_key("box")),
        }
    }

    /// The bones of one character that it hits.
    pub(super) fn bones(&self, world: &World, id: CharacterId) -> Vec<JointId> {
        let hits = match *self {
            Self::Ray(from, to) => {
                let impact = world.cast_ray(from, to - from, Targets::ALL).ok().flatten();
                let impact = impact.filter(|impact| impact.owner == Owner::Character(id));
                return impact.and_then(|impact| impact.bone).into_iter().collect();
            }
            Self::Sphere(center, radius) => world.bones_in_sphere(center, radius, Targets::ALL),
            Self::Box(shape) => world.bones_in_box(&shape, Targets::ALL),
        };
        hits.into_iter().flatten().filter(|hit| hit.character == id).map(|hit| hit.bone).collect()
    }
}
