//! A body in a `serde` format of the game's own, which has no header.
//!
//! Version 3 is `version`, `settings` and `state_3`. Version 2 is `settings` and `state`. Version 1
//! is `settings` and many other fields.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::migrate::carry_over;
use super::v3::BodySettings;
use super::{v1, v2, v3};
use crate::base::check::refusal;

const VERSION: u16 = 3;
const FIELDS: &[&str] = &["version", "settings", "state_3"];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Body")]
struct Newest {
    version: u16,
    settings: BodySettings,
    state_3: v3::BodyState,
}

pub(crate) fn write<S: Serializer>(body: v3::Body, to: S) -> Result<S::Ok, S::Error> {
    Newest { version: VERSION, settings: body.settings, state_3: body.state }.serialize(to)
}

pub(crate) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<v3::Body, D::Error> {
    from.deserialize_struct("Body", FIELDS, AnyVersion)
}

fn check_version<E: de::Error>(version: u16) -> Result<(), E> {
    if version > VERSION {
        return Err(E::custom(format!("the body is of version {version}: use a newer Surefoot")));
    }
    Ok(())
}

struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = v3::Body;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a body")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<v3::Body, A::Error> {
        let (count, fields) = (fields.size_hint(), SeqAccessDeserializer::new(fields));
        let old = match count {
            None | Some(3) => {
                let Newest { version, settings, state_3 } = Newest::deserialize(fields)?;
                return check_version(version).map(|()| v3::Body { settings, state: state_3 });
            }
            Some(..3) => v2::Body::deserialize(fields)?,
            Some(_) => {
                let old = v1::Body::deserialize(fields)?;
                let settings = old.settings.ok_or_else(|| de::Error::missing_field("settings"))?;
                v2::Body { settings, state: old.migrate() }
            }
        };
        carry_over(&old).map_err(refusal)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<v3::Body, A::Error> {
        let mut sieve = Sieve { fields, version: 0, settings: None, state: None };
        let old = v1::Body::deserialize(MapAccessDeserializer::new(&mut sieve));
        check_version(sieve.version)?;
        let state = match sieve.state {
            Some(state) => state,
            None => carry_over(&old?.migrate()).map_err(refusal)?,
        };
        let settings = sieve.settings.ok_or_else(|| de::Error::missing_field("settings"))?;
        Ok(v3::Body { settings, state })
    }
}

/// Keeps the fields of versions 2 and 3, in whatever order they come, and lets the rest through.
struct Sieve<A> {
    fields: A,
    version: u16,
    settings: Option<BodySettings>,
    state: Option<v3::BodyState>,
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    Version,
    Settings,
    State,
    #[serde(rename = "state_3")]
    State3,
    Other(String),
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Sieve<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        while let Some(field) = self.fields.next_key()? {
            match field {
                Field::Version => self.version = self.fields.next_value()?,
                Field::Settings => self.settings = Some(self.fields.next_value()?),
                Field::State => {
                    let old: v2::BodyState = self.fields.next_value()?;
                    self.state = Some(carry_over(&old).map_err(refusal)?);
                }
                Field::State3 => self.state = Some(self.fields.next_value()?),
                Field::Other(name) => return seed.deserialize(name.into_deserializer()).map(Some),
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.fields.next_value_seed(seed)
    }
}
