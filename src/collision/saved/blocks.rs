//! Blocks, with their columns and surfaces in runs.

use crate::Result;
use crate::collision::Blocks;
use crate::collision::level::blocks::chunk::{CELLS, CellRange, Chunk, SIDE, Surfaces};
use crate::snapshot::{ensure, v3};

fn runs_of<T: Copy + PartialEq>(values: &[T]) -> v3::Runs<T> {
    v3::Runs(values.chunk_by(T::eq).map(|run| (run[0], run.len() as u16)).collect())
}

fn expand<T: Copy>(v3::Runs(runs): v3::Runs<T>, count: usize, field: &str) -> Result<Vec<T>> {
    ensure(runs.iter().map(|run| u64::from(run.1)).sum::<u64>() == count as u64, field)?;
    let repeat = |(value, times): (T, u16)| std::iter::repeat_n(value, times.into());
    Ok(runs.into_iter().flat_map(repeat).collect())
}

impl Chunk {
    pub(in crate::collision) fn save(&self) -> v3::Chunk {
        let surfaces = match &self.surfaces {
            Surfaces::Uniform(surface) => v3::Surfaces::Uniform(*surface),
            Surfaces::PerCell(surfaces) => v3::Surfaces::PerCell(runs_of(surfaces)),
        };
        v3::Chunk { columns: runs_of(self.columns.as_flattened()), surfaces }
    }

    fn load(saved: v3::Chunk) -> Result<Self> {
        let mut columns = [[0; SIDE]; SIDE];
        columns.as_flattened_mut().copy_from_slice(&expand(saved.columns, SIDE * SIDE, "columns")?);
        let surfaces = match saved.surfaces {
            v3::Surfaces::Uniform(surface) => Surfaces::Uniform(surface),
            v3::Surfaces::PerCell(runs) => {
                Surfaces::PerCell(expand(runs, CELLS, "surfaces")?.into())
            }
        };
        Ok(Self { columns, surfaces })
    }
}

impl Blocks {
    pub(super) fn save(&self) -> v3::Blocks {
        let mut chunks: Vec<_> =
            self.chunks.iter().map(|(&key, chunk)| (key, chunk.save())).collect();
        chunks.sort_unstable_by_key(|entry| entry.0.to_array());
        let CellRange { min, max } = self.extent;
        v3::Blocks { cell_size: self.cell_size(), extent: v3::CellRange { min, max }, chunks }
    }

    pub(super) fn from_saved(saved: v3::Blocks) -> Result<Self> {
        let v3::CellRange { min, max } = saved.extent;
        let chunks = saved.chunks.into_iter().map(|(key, chunk)| Ok((key, Chunk::load(chunk)?)));
        Self::with_cell_size(saved.cell_size)?.with_chunks(CellRange { min, max }, chunks)
    }
}
