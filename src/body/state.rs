//! A body, and what a game can ask of it between steps.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::limbs::Limbs;
use super::walker::{Place, SlopeLimit, Walker};
use super::{BodySettings, Contact, Stance, escape};
use crate::collision::{Aabb, Geometry, Owner, SKIN};
use crate::{Result, check};

/// A core that walks, jumps and ducks. Its position is the middle of its underside.
///
/// A clone is a snapshot of it. `Deserialize` refuses a state that no step could have left.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Body {
    pub(super) settings: BodySettings,
    #[serde(skip)]
    pub(super) slope: SlopeLimit,
    pub(super) place: Place,
    pub(super) stance: Stance,
    /// What it hangs from.
    pub(super) grip: Option<Contact>,
    /// What bore it in the last step, and how fast that moved.
    pub(super) bearer: Option<(Owner, DVec3)>,
    /// The X/Z velocity that input steers.
    pub(super) steered: DVec2,
    /// X/Z velocity from a launch, a platform left, or ice.
    /// Air control adds to it, but does not wear it away.
    pub(super) drift: DVec2,
    /// The X/Z velocity of the last step's own [travel](super::BodyInput::travel).
    pub(super) driven: DVec2,
    pub(super) vertical_speed: f64,
    /// How far movers have pushed it through the air in this tick.
    pub(super) pushed: DVec3,
    pub(super) jump: Jump,
    pub(super) limbs: Limbs,
    pub(super) wall: Option<Contact>,
    pub(super) ceiling: Option<Contact>,
    pub(super) stance_blocked: bool,
    pub(super) stuck: bool,
    /// It was put here, and has not looked for the floor yet.
    pub(super) just_placed: bool,
    /// It was moved or resized without a sweep, and may be inside another body.
    pub(crate) may_intrude: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Jump {
    /// Seconds since a press that has not been used.
    pub pressed: Option<f64>,
    /// Seconds since it stood on a floor, unless it left by a jump or a launch.
    pub off_floor: Option<f64>,
    pub released: bool,
    /// It is rising from a jump that a release can still cut short.
    pub rising: bool,
}

impl Body {
    /// A standing body at rest. If it overlaps something there, its first step frees it.
    ///
    /// # Errors
    /// If a setting or the position is NaN or out of range.
    pub fn new(settings: BodySettings, position: impl Into<DVec3>) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            settings,
            slope: SlopeLimit::new(settings.max_slope),
            place: Place { position: check::point("position", position.into())?, ground: None },
            stance: Stance::Stand,
            grip: None,
            bearer: None,
            steered: DVec2::ZERO,
            drift: DVec2::ZERO,
            driven: DVec2::ZERO,
            vertical_speed: 0.0,
            pushed: DVec3::ZERO,
            jump: Jump::default(),
            limbs: Limbs::default(),
            wall: None,
            ceiling: None,
            stance_blocked: false,
            stuck: false,
            just_placed: true,
            may_intrude: true,
        })
    }

    /// Its settings.
    #[inline]
    pub fn settings(&self) -> &BodySettings {
        &self.settings
    }

    /// Replaces its settings.
    ///
    /// # Errors
    /// If one is NaN or out of range.
    pub fn set_settings(&mut self, settings: BodySettings) -> Result<()> {
        settings.check()?;
        let resized = settings.core(self.stance) != self.settings.core(self.stance);
        (self.settings, self.slope) = (settings, SlopeLimit::new(settings.max_slope));
        self.may_intrude |= resized;
        Ok(())
    }

    /// Puts it somewhere else, at rest and in the same stance.
    ///
    /// # Errors
    /// If the position is NaN or out of range.
    pub fn teleport(&mut self, position: impl Into<DVec3>) -> Result<()> {
        *self = Self { stance: self.stance, ..Self::new(self.settings, position)? };
        Ok(())
    }

    /// Replaces its velocity, in m/s, as a jump pad or a blow does. If that is upward it leaves the
    /// ground, and keeps the X and Z speed until it lands. If it hangs, it lets go.
    ///
    /// # Errors
    /// If the velocity is NaN or out of range.
    pub fn launch(&mut self, velocity: impl Into<DVec3>) -> Result<()> {
        let velocity = velocity.into();
        check::velocity("velocity", &velocity.to_array())?;
        if self.is_grounded() && velocity.y <= 0.0 {
            self.steered = velocity.xz() - self.bearer_velocity().xz();
        } else {
            (self.steered, self.drift, self.vertical_speed) =
                (DVec2::ZERO, velocity.xz(), velocity.y);
            (self.place.ground, self.grip, self.bearer, self.jump) = Default::default();
        }
        Ok(())
    }

    /// Drops the velocity that input has given it.
    pub(crate) fn halt(&mut self) {
        self.steered = DVec2::ZERO;
    }

    /// The middle of its underside, which rests [`SKIN`] above a floor.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.place.position
    }

    /// In m/s, after walls have had their say, and with that of a mover that carries it. Steps,
    /// slopes and pushes add nothing to it.
    pub fn velocity(&self) -> DVec3 {
        let horizontal = self.steered + self.drift + self.driven;
        DVec3::new(horizontal.x, self.vertical_speed, horizontal.y) + self.bearer_velocity()
    }

    fn bearer_velocity(&self) -> DVec3 {
        self.bearer.map_or(DVec3::ZERO, |bearer| bearer.1)
    }

    /// The stance in force.
    #[inline]
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// The space that its core takes.
    #[inline]
    pub fn core(&self) -> Aabb {
        self.settings.core(self.stance).at(self.place.position)
    }

    /// Whether it stands on something.
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.place.ground.is_some()
    }

    /// What it stands on.
    #[inline]
    pub fn ground(&self) -> Option<Contact> {
        self.place.ground
    }

    /// What it hangs from.
    pub fn grip(&self) -> Option<Contact> {
        self.grip
    }

    /// What it stands on or hangs from.
    #[inline]
    pub(crate) fn support(&self) -> Option<Owner> {
        self.place.ground.or(self.grip).map(|contact| contact.owner)
    }

    /// Whether it could stand on a surface with this normal.
    pub(crate) fn could_stand_on(&self, normal: DVec3) -> bool {
        self.slope.allows(normal)
    }

    /// The wall that stopped or turned its travel in the last step.
    pub fn wall(&self) -> Option<Contact> {
        self.wall
    }

    /// The ceiling that stopped its rise in the last step.
    pub fn ceiling(&self) -> Option<Contact> {
        self.ceiling
    }

    /// Whether it is between walls that leave its limbs no room.
    pub fn is_squeezed(&self) -> bool {
        self.limbs.squeezed
    }

    /// Whether it is inside something solid, with no way out.
    pub fn is_stuck(&self) -> bool {
        self.stuck
    }

    /// Whether there is room here for a stance.
    pub fn fits(&self, geometry: &(impl Geometry + ?Sized), stance: Stance) -> bool {
        self.room_for(geometry, stance).is_some()
    }

    /// Metres from its position up to the ceiling over its core, or `limit` if that is less.
    pub fn headroom(&self, geometry: &(impl Geometry + ?Sized), limit: f64) -> f64 {
        let height = self.settings.core(self.stance).height;
        let above = DVec3::Y * (limit.min(check::MAX_COORDINATE) - height);
        match (above.y > 0.0).then(|| geometry.sweep(&self.core(), above)).flatten() {
            Some(hit) => height + above.y * hit.fraction,
            None => limit,
        }
    }

    /// The nudge that makes room for a stance. Only a wider core gets one, and no more than keeps
    /// the narrower core inside it.
    pub(super) fn room_for(
        &self,
        geometry: &(impl Geometry + ?Sized),
        stance: Stance,
    ) -> Option<DVec3> {
        let core = self.settings.core(stance);
        let space = core.at(self.place.position);
        if !geometry.overlaps(&space) {
            return Some(DVec3::ZERO);
        }
        let growth = (core.width - self.settings.core(self.stance).width) / 2.0;
        // On a slope the wider core's corner reaches higher ground.
        let lift = growth * SQRT_2 * self.place.gradient().length();
        let limit = DVec3::new(growth, lift, growth) + SKIN;
        (growth > 0.0).then(|| escape::way_out(geometry, &space, limit)).flatten()
    }

    pub(super) fn walker<'a, G: Geometry + ?Sized>(&self, geometry: &'a G) -> Walker<'a, G> {
        Walker::new(geometry, self.settings.core(self.stance), &self.settings, self.slope)
    }
}
