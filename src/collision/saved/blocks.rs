//! Blocks, with their columns and surfaces in runs.

use glam::{DVec3, IVec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Result;
use crate::collision::chunk::{CELLS, CellRange, Chunk, SIDE, Surfaces};
use crate::collision::{Blocks, SurfaceId};
use crate::saving::{ensure, refusal};

#[derive(Serialize, Deserialize)]
struct SavedBlocks {
    cell_size: DVec3,
    extent: CellRange,
    chunks: Vec<(IVec3, SavedChunk)>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::collision) struct SavedChunk {
    columns: Runs<u64>,
    surfaces: SavedSurfaces,
}

#[derive(Serialize, Deserialize)]
enum SavedSurfaces {
    Uniform(SurfaceId),
    PerCell(Runs<SurfaceId>),
}

/// Values, each with how often it comes in a row.
#[derive(Serialize, Deserialize)]
struct Runs<T>(Vec<(T, u16)>);

impl<T: Copy + PartialEq> Runs<T> {
    fn of(values: &[T]) -> Self {
        Self(values.chunk_by(T::eq).map(|run| (run[0], run.len() as u16)).collect())
    }

    fn open(self, count: usize, field: &str) -> Result<Vec<T>> {
        ensure(self.0.iter().map(|run| u64::from(run.1)).sum::<u64>() == count as u64, field)?;
        let repeat = |(value, times): (T, u16)| std::iter::repeat_n(value, times.into());
        Ok(self.0.into_iter().flat_map(repeat).collect())
    }
}

impl Chunk {
    pub(in crate::collision) fn saved(&self) -> SavedChunk {
        let surfaces = match &self.surfaces {
            Surfaces::Uniform(surface) => SavedSurfaces::Uniform(*surface),
            Surfaces::PerCell(surfaces) => SavedSurfaces::PerCell(Runs::of(surfaces)),
        };
        SavedChunk { columns: Runs::of(self.columns.as_flattened()), surfaces }
    }
}

impl SavedChunk {
    fn open(self) -> Result<Chunk> {
        let mut columns = [[0; SIDE]; SIDE];
        columns.as_flattened_mut().copy_from_slice(&self.columns.open(SIDE * SIDE, "columns")?);
        let surfaces = match self.surfaces {
            SavedSurfaces::Uniform(surface) => Surfaces::Uniform(surface),
            SavedSurfaces::PerCell(runs) => Surfaces::PerCell(runs.open(CELLS, "surfaces")?.into()),
        };
        Ok(Chunk { columns, surfaces })
    }
}

impl Serialize for Blocks {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut chunks: Vec<_> =
            self.chunks.iter().map(|(&key, chunk)| (key, chunk.saved())).collect();
        chunks.sort_unstable_by_key(|entry| entry.0.to_array());
        SavedBlocks { cell_size: self.cell_size(), extent: self.extent, chunks }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Blocks {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let SavedBlocks { cell_size, extent, chunks } = SavedBlocks::deserialize(from)?;
        let chunks = chunks.into_iter().map(|(key, chunk)| Ok((key, chunk.open()?)));
        let blocks = Self::with_cell_size(cell_size);
        blocks.and_then(|blocks| blocks.with_chunks(extent, chunks)).map_err(refusal)
    }
}
