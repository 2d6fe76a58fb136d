//! Finds the definition that a snapshot was made with.

use super::identity;
use crate::character::CharacterDef;
use crate::snapshot::v2;
use crate::{Error, ErrorKind, Result};

/// Finds a definition for each kind in a snapshot.
pub(crate) struct DefResolver<'a> {
    /// Each with the kind that it has been taken for.
    defs: Vec<(&'a CharacterDef, Option<v2::Kind>)>,
}

impl<'a> DefResolver<'a> {
    pub fn new(defs: impl IntoIterator<Item = &'a CharacterDef>) -> Self {
        let mut distinct: Vec<(&CharacterDef, _)> = Vec::new();
        for def in defs {
            if distinct.iter().all(|known| known.0.0.identity != def.0.identity) {
                distinct.push((def, None));
            }
        }
        Self { defs: distinct }
    }

    pub fn find(&mut self, kind: &v2::Kind) -> Result<&'a CharacterDef> {
        let misfits = |index: &usize| identity::misfits(kind, &self.defs[*index].0.0.identity);
        let exact = self.defs.iter().position(|entry| entry.0.0.identity == *kind);
        let fitting: Vec<usize> = match exact {
            Some(index) => vec![index],
            None => (0..self.defs.len()).filter(|index| misfits(index).is_empty()).collect(),
        };
        let cause = match fitting[..] {
            [index] if self.defs[index].1.is_none_or(|taken| taken == *kind) => {
                self.defs[index].1 = Some(*kind);
                return Ok(self.defs[index].0);
            }
            [] => match (0..self.defs.len()).map(|index| misfits(&index)).min_by_key(Vec::len) {
                Some(parts) => format!("the snapshot was made with {}", parts.join("; ")),
                None => "no definition was given".to_owned(),
            },
            _ => "the snapshot was made with other settings, and several kinds share its rig"
                .to_owned(),
        };
        let cure = "give the definition of each kind of character that it was made with";
        Err(Error::new(ErrorKind::OtherRig, cause, cure))
    }
}
