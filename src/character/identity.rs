//! Tells kinds of character apart, so that a snapshot finds its own.

use serde::{Deserialize, Serialize};

use super::machine::Chart;
use super::{CharacterDef, CharacterSettings};
use crate::animation::{Rig, RigIdentity};
use crate::saving::Digest;
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    rig: RigIdentity,
    /// Of what the ids in a character's state stand for.
    names: u64,
    /// It only chooses between kinds that both fit, so that saved games outlast a tuned setting.
    settings: u64,
}

impl Identity {
    pub(super) fn new(rig: &Rig, chart: &Chart, settings: &CharacterSettings) -> Self {
        Self {
            rig: rig.identity(),
            names: Digest::of(&[rig.names_hash(), chart.names_hash()]),
            settings: Digest::of(&[Digest::of_set_fields(settings), rig.tuning_hash()]),
        }
    }

    /// What keeps a snapshot of this kind from fitting another.
    fn misfits(&self, other: &Self) -> Vec<&'static str> {
        let parts = [
            ("another skeleton or scale", self.rig.skeleton == other.rig.skeleton),
            ("other clips", self.rig.clips == other.rig.clips),
            ("another skin", self.rig.skin == other.rig.skin),
            ("other layers, markers, blend spaces or states", self.names == other.names),
        ];
        parts.into_iter().filter(|part| !part.1).map(|part| part.0).collect()
    }

    pub(crate) fn check_fit(&self, def: &CharacterDef) -> Result<()> {
        if *self == def.0.identity { Ok(()) } else { Casting::new([def]).find(self).map(drop) }
    }
}

/// Finds a definition for each kind in a snapshot.
pub(crate) struct Casting<'a> {
    /// Each with the kind that it has been taken for.
    defs: Vec<(&'a CharacterDef, Option<Identity>)>,
}

impl<'a> Casting<'a> {
    pub fn new(defs: impl IntoIterator<Item = &'a CharacterDef>) -> Self {
        let mut distinct: Vec<(&CharacterDef, _)> = Vec::new();
        for def in defs {
            if distinct.iter().all(|known| known.0.0.identity != def.0.identity) {
                distinct.push((def, None));
            }
        }
        Self { defs: distinct }
    }

    pub fn find(&mut self, kind: &Identity) -> Result<&'a CharacterDef> {
        let misfits = |index: &usize| kind.misfits(&self.defs[*index].0.0.identity);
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
