//! A body in a snapshot, and in a `serde` format of the game's own.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::abilities::jump::Jump;
use super::added::AddedMoves;
use super::limbs::memory::Limbs;
use super::{Body, Motor};
use crate::Result;
use crate::snapshot::{body_form, check_numbers, refusal, v3};

impl Body {
    pub(crate) fn save(&self) -> v3::Body {
        let state = v3::BodyState {
            motor: self.motor.save(),
            limbs: self.limbs.save(),
            jump: self.jump.save(),
            added: self.added.as_ref().map(|added| added.save()),
        };
        v3::Body { settings: *self.settings(), state }
    }

    /// Refuses one that no step could have left.
    pub(crate) fn load(saved: &v3::Body) -> Result<Self> {
        check_numbers(saved)?;
        let state = &saved.state;
        Ok(Self {
            motor: Motor::load(saved.settings, &state.motor)?,
            limbs: Limbs::load(&state.limbs)?,
            jump: Jump::load(&state.jump),
            added: state.added.as_ref().map(|added| AddedMoves::load(added).into()),
        })
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        body_form::write(self.save(), to)
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::load(&body_form::read(from)?).map_err(refusal)
    }
}
