//! A user's level to play in, in place of a random room.

use std::path::Path;

use surefoot::glam::DVec3;
use surefoot::route::standing_places;
use surefoot::scenario::Loader;

use super::dice::Dice;
use super::room::{Piece, piece};
use crate::error::CliError;
use crate::names::quoted;
use crate::source::level_key;

/// Places that the characters of one scenario keep to, so that they meet.
const NEIGHBOURHOOD: usize = 40;

pub struct Map {
    /// The table of `[level]` that names its file.
    pub piece: Piece,
    /// Where a character can stand.
    places: Vec<DVec3>,
}

impl Map {
    pub fn load(path: &Path, loader: &Loader) -> Result<Self, CliError> {
        let key = level_key(path);
        let file = quoted(&std::path::absolute(path)?.to_string_lossy());
        let piece = piece(key, format!("file = {file}"));
        let run = loader.parse(&format!("level.{key} = [{{ {} }}]", piece.table))?.start()?;
        let places = standing_places(run.world().level());
        if places.is_empty() {
            return Err(CliError::Usage {
                path: path.to_owned(),
                cause: "this level has no floor with room to stand on".into(),
                cure: "check its size with `surefoot inspect`".into(),
            });
        }
        Ok(Self { piece, places })
    }

    /// The places around a random one.
    pub fn neighbourhood(&self, dice: &mut Dice) -> Vec<DVec3> {
        let (middle, mut places) = (dice.pick(&self.places), self.places.clone());
        places.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        places.truncate(NEIGHBOURHOOD);
        places
    }
}
