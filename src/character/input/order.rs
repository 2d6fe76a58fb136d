//! The parts of a [`TickInput`](crate::character::TickInput) that are each one call.

use glam::DVec3;

use crate::body::Stance;
use crate::character::{Character, CharacterDef};
use crate::{Result, check};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    Stance(Stance),
    Fly(bool),
    Vertical(f64),
    Drop,
    Dash,
    Press(String, DVec3),
    Release(String),
    Velocity(DVec3),
    VerticalSpeed(f64),
    Impulse(DVec3),
    MoveBy(DVec3),
    GravityScale(f64),
    TimeScale(f64),
    HitStop(f64),
}

impl Order {
    /// All that [`give`](Self::give) would refuse.
    pub fn check(&self, def: &CharacterDef) -> Result<()> {
        let find = |key, name| def.moves().find(name).map(drop).map_err(|error| error.for_key(key));
        match self {
            Self::Stance(_) | Self::Fly(_) | Self::Drop | Self::Dash => Ok(()),
            Self::Vertical(speed) => check::velocity("vertical", &[*speed]),
            Self::Press(name, aim) => check::point("aim", *aim).and(find("press", name)),
            Self::Release(name) => find("release", name),
            Self::Velocity(velocity) => check::velocity("velocity", &velocity.to_array()),
            Self::VerticalSpeed(speed) => check::velocity("vertical_speed", &[*speed]),
            Self::Impulse(impulse) => check::velocity("impulse", &impulse.to_array()),
            Self::MoveBy(offset) => check::point("move_by", *offset).map(drop),
            Self::GravityScale(scale) => {
                check::in_range("gravity_scale", *scale, 0.0..=1e3).map(drop)
            }
            Self::TimeScale(scale) => check::in_range("time_scale", *scale, 0.0..=1e3).map(drop),
            Self::HitStop(seconds) => check::seconds("hit_stop", *seconds).map(drop),
        }
    }

    pub fn give(&self, character: &mut Character) -> Result<()> {
        match *self {
            Self::Stance(stance) => character.set_stance(stance),
            Self::Fly(flies) => character.set_flying(flies),
            Self::Vertical(speed) => character.set_wished_vertical(speed)?,
            Self::Drop => character.drop_through(),
            Self::Dash => character.dash(),
            Self::Press(ref name, aim) => character.press(name, aim)?,
            Self::Release(ref name) => character.release(name)?,
            Self::Velocity(velocity) => character.set_velocity(velocity)?,
            Self::VerticalSpeed(speed) => character.set_vertical_speed(speed)?,
            Self::Impulse(impulse) => character.add_impulse(impulse)?,
            Self::MoveBy(offset) => character.move_by(offset)?,
            Self::GravityScale(scale) => character.set_gravity_scale(scale)?,
            Self::TimeScale(scale) => character.set_time_scale(scale)?,
            Self::HitStop(seconds) => character.hit_stop(seconds)?,
        }
        Ok(())
    }
}
