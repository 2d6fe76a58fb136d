//! What a player may ask for in one tick.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::damaged;
use crate::Result;
use crate::base::check::{self, refusal};
use crate::base::math::wrap_angle;
use crate::body::Stance;

/// Parts of a metre a second, along the ground and upward; of a half turn; and of an aim's longest side.
const VELOCITY: f64 = 512.0;
const VERTICAL: f64 = 8.0;
const FACING: f64 = 32768.0;
const AIM: f64 = 127.0;

/// One tick of a player's input, in 16 [bytes](Self::to_bytes). It cannot say a teleport, a launch
/// or the like, and [`PlayerRules`](super::PlayerRules) hold it to what the character can do.
///
/// It is rounded as it is applied, so that client and server get the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerInput {
    /// The wished X and Z velocity, up to 63 m/s.
    pub velocity: DVec2,
    /// The wished upward speed while it swims, climbs or flies, up to 15 m/s.
    pub vertical: f64,
    /// A yaw to turn to, in place of the way that it travels.
    pub facing: Option<f64>,
    /// A direction to look in, to half a degree. It is the aim of its buttons too.
    pub aim: Option<DVec3>,
    /// The stance that it wishes for.
    pub stance: Stance,
    /// It takes hold of any bar within reach.
    pub hang: bool,
    /// It flies, if the rules allow.
    pub fly: bool,
    /// A bit for each of its first 16 [moves](crate::body::Moves::names) whose button is held.
    pub buttons: u16,
    /// Jump was pressed in this tick.
    pub jump: bool,
    /// Jump was released in this tick.
    pub release_jump: bool,
    /// It drops through a one-way floor, or off a ladder.
    pub drop: bool,
    /// Dash was pressed in this tick.
    pub dash: bool,
    /// The number of an action that the rules [allow](super::PlayerRules::with_action), to play now.
    pub action: Option<u8>,
}

impl PlayerInput {
    /// The length of its bytes.
    pub const BYTES: usize = 16;

    /// What it holds, with none of its presses: the guess for a tick whose input has not come.
    #[must_use]
    pub fn held(self) -> Self {
        Self { jump: false, release_jump: false, drop: false, dash: false, action: None, ..self }
    }

    /// Its bytes, of which the last is a checksum.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn to_bytes(&self) -> Result<[u8; Self::BYTES]> {
        check::in_range("velocity", self.velocity.abs().max_element(), 0.0..=63.0)?;
        check::velocity("velocity", &self.velocity.to_array())?;
        check::in_range("vertical", self.vertical, -15.0..=15.0)?;
        check::in_range("action", self.action.unwrap_or(0).into(), 0.0..=254.0)?;
        let facing = wrap_angle(check::finite("facing", self.facing.unwrap_or(0.0))?);
        let aim = check::point("aim", self.aim.unwrap_or_default())?;

        let [x, z] =
            (self.velocity * VELOCITY).round().as_i16vec2().to_array().map(i16::to_le_bytes);
        // A half turn is as well the one way as the other.
        let facing = ((facing / PI * FACING).round() as i32 as i16).to_le_bytes();
        let aim = (aim / aim.abs().max_element().max(1e-300) * AIM).round().as_i8vec3().as_u8vec3();
        let Self { hang, fly, jump, release_jump, drop, dash, .. } = *self;
        let flags = [self.facing.is_some(), hang, fly, jump, release_jump, drop, dash];
        let flags = flags.iter().rfold(0, |bits, &flag| bits << 1 | u8::from(flag));
        let vertical = (self.vertical * VERTICAL).round() as i8 as u8;
        let (action, buttons) = (self.action.map_or(0, |it| it + 1), self.buttons.to_le_bytes());

        let mut bytes = [0; Self::BYTES];
        let rest = [aim.x, aim.y, aim.z, vertical, flags, self.stance as u8, action];
        bytes[..8].copy_from_slice([x, z, facing, buttons].as_flattened());
        bytes[8..15].copy_from_slice(&rest);
        bytes[15] = crc_8(&bytes[..15]);
        Ok(bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// If the bytes are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |cause: &str| damaged("input", cause);
        let &[.., aim_x, aim_y, aim_z, vertical, flags, stance, action, _] =
            <&[u8; Self::BYTES]>::try_from(bytes).map_err(|_| refuse("it is not 16 bytes long"))?;
        let pair = |at: usize| [bytes[at], bytes[at + 1]];
        let [x, z, facing] = [0, 2, 4].map(|at| f64::from(i16::from_le_bytes(pair(at))));
        let aim = DVec3::from([aim_x, aim_y, aim_z].map(|part| f64::from(part as i8)));
        let [has_facing, hang, fly, jump, release_jump, drop, dash] =
            std::array::from_fn(|bit| flags >> bit & 1 == 1);
        let stance = Stance::BUILT_IN.iter().chain(Stance::CUSTOM).nth(stance.into());
        let input = Self {
            velocity: DVec2::new(x, z) / VELOCITY,
            vertical: f64::from(vertical as i8) / VERTICAL,
            facing: has_facing.then_some(facing / FACING * PI),
            aim: (aim != DVec3::ZERO).then_some(aim / AIM),
            stance: *stance.ok_or_else(|| refuse("it has no such stance"))?,
            hang,
            fly,
            buttons: u16::from_le_bytes(pair(6)),
            jump,
            release_jump,
            drop,
            dash,
            action: action.checked_sub(1),
        };
        // That checks the sum, the ranges and the bits that are not used.
        let is_whole = input.to_bytes().is_ok_and(|again| again == bytes);
        if is_whole { Ok(input) } else { Err(refuse("it has been changed")) }
    }
}

/// Unlike one byte of a hash, it shows every change to a single byte.
fn crc_8(bytes: &[u8]) -> u8 {
    const POLYNOMIAL: u8 = 0x2f;
    let shift = |crc: u8, _| (crc << 1) ^ ((crc >> 7) * POLYNOMIAL);
    bytes.iter().fold(0xff, |crc, byte| (0..8).fold(crc ^ byte, shift))
}

/// As its bytes.
impl Serialize for PlayerInput {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.to_bytes().map_err(|error| ser::Error::custom(error.problem()))?.serialize(to)
    }
}

impl<'de> Deserialize<'de> for PlayerInput {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::from_bytes(&<[u8; Self::BYTES]>::deserialize(from)?).map_err(refusal)
    }
}
