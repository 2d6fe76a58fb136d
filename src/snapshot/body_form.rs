//! Reads a body of any version from a `serde` format of the game's own, which has no header.
//!
//! Version 2 is `settings` and `state`. Version 1 is `settings` and many other fields.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{v1, v2};
use crate::body::BodySettings;

const FIELDS: &[&str] = &["settings", "state"];

pub(crate) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<v2::Body, D::Error> {
    from.deserialize_struct("Body", FIELDS, AnyVersion)
}

struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = v2::Body;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a body")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<v2::Body, A::Error> {
        if fields.size_hint().is_some_and(|count| count > FIELDS.len()) {
            return v1::Body::deserialize(SeqAccessDeserializer::new(fields))
                .map(v1::Body::migrate);
        }
        v2::Body::deserialize(SeqAccessDeserializer::new(fields))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<v2::Body, A::Error> {
        let mut sieve = Sieve { fields, settings: None, state: None };
        let old = v1::Body::deserialize(MapAccessDeserializer::new(&mut sieve));
        let state = match sieve.state {
            Some(state) => state,
            None => old?.migrate().state,
        };
        let settings = sieve.settings.ok_or_else(|| de::Error::missing_field("settings"))?;
        Ok(v2::Body { settings, state })
    }
}

/// Keeps the fields of version 2, in whatever order they come, and lets the rest through.
struct Sieve<A> {
    fields: A,
    settings: Option<BodySettings>,
    state: Option<v2::BodyState>,
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    Settings,
    State,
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
                Field::Settings => self.settings = Some(self.fields.next_value()?),
                Field::State => self.state = Some(self.fields.next_value()?),
                Field::Other(name) => return seed.deserialize(name.into_deserializer()).map(Some),
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.fields.next_value_seed(seed)
    }
}
