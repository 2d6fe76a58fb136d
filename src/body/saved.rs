//! Reads a body back, and refuses one that no step could have left.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Deserializer};

use super::limbs::Limbs;
use super::state::Jump;
use super::walker::{Place, SlopeLimit};
use super::{Body, BodySettings, Contact, Stance};
use crate::Result;
use crate::collision::Owner;
use crate::saving::{check_numbers, ensure, refusal};

/// The Y of the normal of a slope just steeper than any that a body may stand on.
const STEEPEST: f64 = 0.015;

#[derive(Deserialize)]
#[serde(remote = "Body")]
struct Unchecked {
    settings: BodySettings,
    #[serde(skip)]
    slope: SlopeLimit,
    place: Place,
    stance: Stance,
    grip: Option<Contact>,
    bearer: Option<(Owner, DVec3)>,
    steered: DVec2,
    drift: DVec2,
    driven: DVec2,
    vertical_speed: f64,
    pushed: DVec3,
    jump: Jump,
    limbs: Limbs,
    wall: Option<Contact>,
    ceiling: Option<Contact>,
    stance_blocked: bool,
    stuck: bool,
    just_placed: bool,
    may_intrude: bool,
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let body = Unchecked::deserialize(from)?;
        body.check().map_err(refusal)?;
        Ok(Self { slope: SlopeLimit::new(body.settings.max_slope), ..body })
    }
}

impl Body {
    fn check(&self) -> Result<()> {
        check_numbers(self).and(self.settings.check()).and(self.limbs.check())?;
        let bears = |contact: Option<Contact>, up: f64| {
            contact.is_none_or(|at| at.normal.is_normalized() && at.normal.y * up > STEEPEST)
        };
        ensure(bears(self.place.ground, 1.0), "ground").and(ensure(bears(self.grip, -1.0), "grip"))
    }
}
