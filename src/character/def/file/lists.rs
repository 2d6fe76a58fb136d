//! Lists that a file may write as just their one item.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

/// A list, which a file may write as just its one item.
#[derive(Deserialize)]
#[serde(untagged, expecting = "it is neither one name or number, nor a list of them")]
pub(super) enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<'de, T: Deserialize<'de>> OneOrMore<T> {
    pub fn read<D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
        Self::deserialize(from).map(Self::into_list)
    }

    pub fn read_each<D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, Vec<T>>, D::Error> {
        let all = BTreeMap::<String, Self>::deserialize(from)?;
        Ok(all.into_iter().map(|(name, items)| (name, items.into_list())).collect())
    }

    fn into_list(self) -> Vec<T> {
        match self {
            Self::One(item) => vec![item],
            Self::More(items) => items,
        }
    }
}
