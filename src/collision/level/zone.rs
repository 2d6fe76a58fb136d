//! Volumes that are not solid, but change how a body moves.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::base::check;
use crate::base::digest::Digest;
use crate::base::math::yaw_rotation;
use crate::collision::broad::grid::Bounded;
use crate::collision::{Aabb, Owner, Placement, Solid};

/// Metres between the rungs of a ladder that does not say.
const RUNG_SPACING: f64 = 0.3;

/// What a [`Zone`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ZoneKind {
    /// Something to climb.
    Ladder,
    /// Something to swim in.
    Water,
    /// A game's own number, for a [mode](crate::body::Mode) of its own.
    Custom(u16),
}

/// A box that is not solid, in which a body may move in another way: a ladder or water. It is part
/// of a [`Level`](crate::collision::Level), or of a [`Mover`](crate::collision::Mover).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    pub(crate) kind: ZoneKind,
    /// These are in its own frame.
    pub(crate) shape: Aabb,
    pub(crate) direction: DVec3,
    pub(crate) rung_spacing: f64,
    pub(crate) placement: Placement,
    pub(crate) owner: Owner,
}

impl Zone {
    /// A box from `min` to `max`, in metres.
    ///
    /// # Errors
    /// If the box is not finite or is inside out.
    pub fn new(kind: ZoneKind, min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<Self> {
        let shape = Aabb::new(min, max);
        shape.check()?;
        Ok(Self {
            kind,
            shape,
            direction: if kind == ZoneKind::Ladder { DVec3::Z } else { DVec3::ZERO },
            rung_spacing: RUNG_SPACING,
            placement: Placement::default(),
            owner: Owner::Level,
        })
    }

    /// A ladder, whose climber faces a yaw in radians. Its rungs are in the middle of the box.
    ///
    /// # Errors
    /// If a number is not finite, or the box is inside out.
    pub fn ladder(min: impl Into<DVec3>, max: impl Into<DVec3>, facing: f64) -> Result<Self> {
        let forward = yaw_rotation(check::finite("facing", facing)?) * DVec3::Z;
        Self::new(ZoneKind::Ladder, min, max)?.with_direction(forward)
    }

    /// Water, whose surface is the top of the box.
    ///
    /// # Errors
    /// If the box is not finite or is inside out.
    pub fn water(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<Self> {
        Self::new(ZoneKind::Water, min, max)
    }

    /// The same zone with another [direction](Self::direction).
    ///
    /// # Errors
    /// If it is NaN or out of range.
    pub fn with_direction(self, direction: impl Into<DVec3>) -> Result<Self> {
        let direction = direction.into();
        check::velocity("current", &direction.to_array()).map(|()| Self { direction, ..self })
    }

    /// The same ladder, with rungs so many metres apart from its foot up. Default: 0.3.
    ///
    /// # Errors
    /// If that is not from 0.001 to 1,000.
    pub fn with_rung_spacing(self, metres: f64) -> Result<Self> {
        Ok(Self { rung_spacing: check::in_range("rung_spacing", metres, 1e-3..=1e3)?, ..self })
    }

    /// The same zone, with its origin there.
    ///
    /// # Errors
    /// If the placement is NaN or out of range.
    pub fn placed(self, placement: impl Into<Placement>) -> Result<Self> {
        Ok(Self { placement: placement.into().checked()?, ..self })
    }

    /// What it is.
    pub fn kind(&self) -> ZoneKind {
        self.kind
    }

    /// What it is part of: the level, or a mover.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// The way that a climber faces, or the current of water in m/s.
    pub fn direction(&self) -> DVec3 {
        self.placement.rotation * self.direction
    }

    /// The unit vector along which a ladder goes up: the axis of its box that is nearest to upright.
    pub fn up(&self) -> DVec3 {
        let axes = DVec3::AXES.map(|axis| self.placement.rotation * axis);
        let up = axes.into_iter().fold(axes[1], |a, b| if b.y.abs() > a.y.abs() { b } else { a });
        up * up.y.signum()
    }

    /// Metres between a ladder's rungs.
    pub fn rung_spacing(&self) -> f64 {
        self.rung_spacing
    }

    /// Its box, to draw it.
    pub fn solid(&self) -> Solid {
        Solid::cuboid(self.shape).transformed(&self.placement.affine())
    }

    /// The upright box around it.
    pub fn bounds(&self) -> Aabb {
        self.solid().bounds()
    }

    /// Metres that it reaches from its middle along a unit vector.
    pub fn reach(&self, direction: DVec3) -> f64 {
        (self.placement.rotation.conjugate() * direction).abs().dot(self.shape.size() / 2.0)
    }

    /// The height of the plane of its top, which may be tilted, over or under a point.
    pub fn top_over(&self, point: DVec3) -> f64 {
        let up = self.up();
        let top = self.bounds().center() + up * self.reach(up);
        point.y + (top - point).dot(up) / up.y
    }

    /// Whether a box overlaps it.
    pub fn overlaps(&self, shape: &Aabb) -> bool {
        self.solid().overlaps(shape)
    }

    /// The two ends of each rung of a ladder, from its foot up. Other zones have none.
    pub fn rungs(&self) -> impl Iterator<Item = [DVec3; 2]> + use<> {
        let (up, spacing) = (self.up(), self.rung_spacing);
        let across = self.direction().cross(up).normalize_or_zero();
        let (half, length) = (across * self.reach(across), 2.0 * self.reach(up));
        let foot = self.bounds().center() - up * (length / 2.0);
        let rungs = if self.kind == ZoneKind::Ladder { length / spacing } else { 0.0 };
        (1..=(rungs + 1e-6) as u32).map(move |rung| {
            let middle = foot + up * (f64::from(rung) * spacing);
            [middle - half, middle + half]
        })
    }

    /// As part of something that is at `frame`.
    pub(crate) fn carried(&self, frame: Placement) -> Self {
        let translation = frame.translation + frame.rotation * self.placement.translation;
        let placement = Placement::new(translation, frame.rotation * self.placement.rotation);
        Self { placement, ..*self }
    }
}

impl Bounded for Zone {
    fn bounds(&self) -> Aabb {
        self.bounds()
    }
}

impl Zone {
    pub(crate) fn state_hash(&self) -> u64 {
        Digest::of(&(self.kind, self.shape, self.direction, self.rung_spacing, self.placement))
    }
}
