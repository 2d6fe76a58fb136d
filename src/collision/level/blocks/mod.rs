//! Block levels: a sparse grid of solid cells.

pub(crate) mod ascii;
pub(crate) mod chunk;
mod fit;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use self::chunk::{CellRange, Chunk};
use crate::base::check::{self, ensure};
use crate::base::digest::Digest;
use crate::base::math::floor;
use crate::base::shared::Shared;
use crate::collision::{Aabb, Geometry, Revision, Solid, SurfaceId};
use crate::{Error, ErrorKind, Result};

/// Cells from the origin, along each axis.
const MAX_CELL: i32 = 1 << 30;
/// Half a gibibyte of columns.
const MAX_CHUNKS: usize = 1 << 18;
/// Half a gibibyte of surfaces.
const MAX_MIXED_CHUNKS: usize = 1 << 14;
/// Chunks straddle y = 0, where floors are, so that a body's queries mostly read one layer.
const CHUNK_SHIFT: IVec3 = IVec3::new(0, 32, 0);

/// A grid of solid and empty cells, of any size and in every direction from the origin.
/// Cell `[0, 0, 0]` has its least corner there.
///
/// Empty space takes no memory, cells can change between ticks, and a clone shares all that it
/// has not changed.
#[derive(Clone, Debug)]
pub struct Blocks {
    pub(crate) cell_size: DVec3,
    pub(crate) cells_per_metre: DVec3,
    pub(crate) chunks: Shared<FxHashMap<IVec3, Shared<Chunk>>>,
    /// Holds every cell that was ever filled.
    pub(crate) extent: CellRange,
    /// Those that have held more than one surface.
    pub(crate) mixed_chunks: usize,
}

/// No blocks, in cells of 0.25 m.
impl Default for Blocks {
    fn default() -> Self {
        Self {
            cell_size: DVec3::splat(0.25),
            cells_per_metre: DVec3::splat(4.0),
            chunks: Shared::default(),
            extent: CellRange { min: IVec3::MAX, max: IVec3::MIN },
            mixed_chunks: 0,
        }
    }
}

impl Blocks {
    /// No blocks, in cubic cells of `size` metres.
    ///
    /// # Errors
    /// If the size is not from 0.001 to 10,000.
    pub fn new(size: f64) -> Result<Self> {
        Self::with_cell_size(DVec3::splat(size))
    }

    /// No blocks, in cells of so many metres along X, Y and Z.
    ///
    /// # Errors
    /// If a size is not from 0.001 to 10,000.
    pub fn with_cell_size(size: impl Into<DVec3>) -> Result<Self> {
        let cell_size = size.into();
        for size in cell_size.to_array() {
            check::in_range("cell", size, 1e-3..=1e4)?;
        }
        Ok(Self { cell_size, cells_per_metre: cell_size.recip(), ..Self::default() })
    }

    /// The size of a cell, in metres.
    pub fn cell_size(&self) -> DVec3 {
        self.cell_size
    }

    /// The cell that holds a point.
    pub fn cell_at(&self, point: impl Into<DVec3>) -> IVec3 {
        floor(point.into() / self.cell_size)
    }

    /// A box that holds every block, or `None` if there are none. Clearing does not shrink it.
    pub fn bounds(&self) -> Option<Aabb> {
        (!self.chunks.is_empty()).then(|| self.bounds_of(&self.extent))
    }

    /// How many cells are solid.
    pub fn count(&self) -> u64 {
        self.chunks.values().map(|chunk| chunk.count()).sum()
    }

    /// A cell's surface, or `None` if it is empty.
    pub fn get(&self, cell: impl Into<IVec3>) -> Option<SurfaceId> {
        let cell = cell.into();
        if self.extent.intersection(&CellRange { min: cell, max: cell }).is_empty() {
            return None;
        }
        let key = chunk_of(cell);
        self.chunks.get(&key)?.get(cell - first_cell(key))
    }

    /// Makes a cell solid with a surface, or empty.
    ///
    /// # Errors
    /// If the cell is out of range, or the level would be too large.
    pub fn set(&mut self, cell: impl Into<IVec3>, content: Option<SurfaceId>) -> Result<()> {
        let cell = cell.into();
        self.set_cells(CellRange { min: cell, max: cell }, content)
    }

    /// Makes the box from `min` to `max` solid, in metres. Its faces must lie between cells, give
    /// or take the rounding of decimals and of `f32`.
    ///
    /// # Errors
    /// If the cells cannot hold the box, it is not finite or is inside out, or the level would be
    /// too large.
    pub fn fill(&mut self, min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<()> {
        self.fill_with(min, max, SurfaceId::default())
    }

    /// [`fill`](Self::fill), with a surface.
    ///
    /// # Errors
    /// As for `fill`.
    pub fn fill_with(
        &mut self,
        min: impl Into<DVec3>,
        max: impl Into<DVec3>,
        surface: SurfaceId,
    ) -> Result<()> {
        self.set_cells(self.cells_of(&Aabb::new(min, max))?, Some(surface))
    }

    /// Empties the box from `min` to `max`, in metres. Its faces must lie between cells, as for
    /// [`fill`](Self::fill).
    ///
    /// # Errors
    /// If the cells cannot hold the box, or it is not finite or is inside out.
    pub fn clear(&mut self, min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<()> {
        self.set_cells(self.cells_of(&Aabb::new(min, max))?, None)
    }

    /// Makes solid each cell whose centre is in the box from `min` to `max`, in metres. A face
    /// moves by up to half a cell, and a box that is thinner than a cell may fill none.
    ///
    /// # Errors
    /// If the box is not finite or is inside out, or the level would be too large.
    pub fn fill_rounded(
        &mut self,
        min: impl Into<DVec3>,
        max: impl Into<DVec3>,
        surface: SurfaceId,
    ) -> Result<()> {
        self.set_cells(self.cells_centred_in(&Aabb::new(min, max))?, Some(surface))
    }

    /// Empties each cell whose centre is in the box from `min` to `max`, in metres.
    ///
    /// # Errors
    /// If the box is not finite or is inside out.
    pub fn clear_rounded(&mut self, min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<()> {
        self.set_cells(self.cells_centred_in(&Aabb::new(min, max))?, None)
    }

    pub(crate) fn set_cells(&mut self, cells: CellRange, content: Option<SurfaceId>) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        match content {
            Some(surface) => {
                self.mixed_chunks += self.check_room(&cells, surface)?;
                self.extent.min = self.extent.min.min(cells.min);
                self.extent.max = self.extent.max.max(cells.max);
                let chunks = self.chunks.edit();
                chunks_of(&cells).for_each(|key| {
                    let chunk =
                        chunks.entry(key).or_insert_with(|| Shared::new(Chunk::new(surface)));
                    chunk.edit().set(&part_in_chunk(&cells, key), content);
                });
            }
            None => {
                let mut parts = Vec::new();
                self.visit_chunks(&cells, |key, _, part| parts.push((key, part)));
                for (key, part) in parts {
                    let Some(chunk) = self.chunks.edit().get_mut(&key).map(Shared::edit) else {
                        continue;
                    };
                    chunk.set(&part, None);
                    if chunk.is_empty() {
                        self.mixed_chunks -= usize::from(chunk.surface().is_none());
                        self.chunks.edit().remove(&key);
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes in the chunks of a snapshot.
    pub(crate) fn with_chunks(
        mut self,
        extent: CellRange,
        chunks: impl Iterator<Item = Result<(IVec3, Chunk)>>,
    ) -> Result<Self> {
        let range = CellRange { min: IVec3::splat(-MAX_CELL), max: IVec3::splat(MAX_CELL) };
        ensure(range.intersection(&extent) == extent, "extent")?;
        self.extent = extent;
        for entry in chunks {
            let (key, chunk) = entry?;
            let is_inside = !extent.is_empty() && {
                let keys = chunks_of(&extent);
                (key.cmpge(keys.min) & key.cmple(keys.max)).all()
            };
            self.mixed_chunks += usize::from(chunk.surface().is_none());
            let is_new = self.chunks.edit().insert(key, Shared::new(chunk)).is_none();
            let fits = self.chunks.len() <= MAX_CHUNKS && self.mixed_chunks <= MAX_MIXED_CHUNKS;
            ensure(is_inside && is_new && fits, "chunks")?;
        }
        Ok(self)
    }

    /// Returns how many chunks would become mixed.
    fn check_room(&self, cells: &CellRange, surface: SurfaceId) -> Result<usize> {
        let cure = "use larger cells, or smaller boxes nearer the origin";
        if cells.min.min_element() < -MAX_CELL || cells.max.max_element() > MAX_CELL {
            let cause = format!("a block is more than {MAX_CELL} cells from the origin");
            return Err(Error::new(ErrorKind::TooLarge, cause, cure));
        }
        let (added, mixed) = self.growth(cells, surface);
        let cause = if self.chunks.len() as f64 + added > MAX_CHUNKS as f64 {
            format!("the blocks need more than {MAX_CHUNKS} chunks of 16×64×16 cells")
        } else if self.mixed_chunks + mixed > MAX_MIXED_CHUNKS {
            format!("more than {MAX_MIXED_CHUNKS} chunks of 16×64×16 cells mix surfaces")
        } else {
            return Ok(mixed);
        };
        Err(Error::new(ErrorKind::TooLarge, cause, cure))
    }

    /// How many chunks a fill would add, and how many it would make mixed.
    fn growth(&self, cells: &CellRange, surface: SurfaceId) -> (f64, usize) {
        let (mut added, mut mixed) = (chunks_of(cells).count(), 0);
        if added <= MAX_CHUNKS as f64 {
            chunks_of(cells).for_each(|key| {
                if let Some(chunk) = self.chunks.get(&key) {
                    added -= 1.0;
                    mixed += usize::from(chunk.surface().is_some_and(|own| own != surface));
                }
            });
        }
        (added, mixed)
    }

    /// The memory that its chunks would take after a fill.
    pub(crate) fn bytes_with(&self, cells: &CellRange, surface: SurfaceId) -> usize {
        let (added, mixed) = self.growth(cells, surface);
        let columns = (self.chunks.len() as f64 + added) * size_of::<Chunk>() as f64;
        let surfaces = (self.mixed_chunks + mixed) * chunk::CELLS * size_of::<SurfaceId>();
        (columns as usize).saturating_add(surfaces)
    }

    /// Visits the solid ones of some cells, merged into boxes.
    #[inline]
    pub(crate) fn boxes_in(&self, cells: &CellRange, mut visit: impl FnMut(Aabb, SurfaceId)) {
        self.visit_chunks(cells, |key, chunk, part| {
            chunk.boxes(&part, &mut |cells, surface| {
                visit(self.bounds_of(&cells.offset(first_cell(key))), surface);
            });
        });
    }

    /// Visits each stored chunk that `cells` touches, with that part in the chunk's own cells.
    #[inline]
    fn visit_chunks(&self, cells: &CellRange, mut visit: impl FnMut(IVec3, &Chunk, CellRange)) {
        let cells = cells.intersection(&self.extent);
        if cells.is_empty() {
            return;
        }
        let keys = chunks_of(&cells);
        let mut visit_key = |key| {
            if let Some(chunk) = self.chunks.get(&key) {
                visit(key, chunk, part_in_chunk(&cells, key));
            }
        };
        // A range far larger than the level is mostly keys that are not there.
        if keys.count() < (4096 + 8 * self.chunks.len()) as f64 {
            return keys.for_each(visit_key);
        }
        let inside = |key: &IVec3| (key.cmpge(keys.min) & key.cmple(keys.max)).all();
        let mut stored: Vec<IVec3> = self.chunks.keys().copied().filter(inside).collect();
        stored.sort_unstable_by_key(|key| (key.z, key.x, key.y));
        stored.into_iter().for_each(&mut visit_key);
    }

    pub(crate) fn bounds_of(&self, cells: &CellRange) -> Aabb {
        Aabb::new(
            cells.min.as_dvec3() * self.cell_size,
            (cells.max + 1).as_dvec3() * self.cell_size,
        )
    }
}

impl Geometry for Blocks {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let [min, max] =
            [region.min, region.max].map(|corner| floor(corner * self.cells_per_metre));
        self.boxes_in(&CellRange { min, max }, |bounds, surface| {
            visit(&Solid::cuboid(bounds).with_surface(surface));
        });
    }

    #[inline]
    fn revision(&self) -> Option<Revision> {
        Some(Revision(self.chunks.stamp()))
    }

    fn state_hash(&self) -> u64 {
        let entry = |(key, chunk): (&IVec3, &Shared<Chunk>)| {
            Digest::of(&(key, chunk.hash_with(Chunk::state_hash)))
        };
        let chunks = self.chunks.hash_with(|chunks| Digest::of_unordered(chunks.iter().map(entry)));
        Digest::of(&(self.cell_size, chunks))
    }
}

fn chunk_of(cell: IVec3) -> IVec3 {
    (cell + CHUNK_SHIFT) >> chunk::SIZE.map(|size| size.trailing_zeros() as i32)
}

fn chunks_of(cells: &CellRange) -> CellRange {
    CellRange { min: chunk_of(cells.min), max: chunk_of(cells.max) }
}

fn first_cell(key: IVec3) -> IVec3 {
    key * chunk::SIZE - CHUNK_SHIFT
}

fn part_in_chunk(cells: &CellRange, key: IVec3) -> CellRange {
    let first = first_cell(key);
    cells.intersection(&CellRange { min: first, max: first + chunk::SIZE - 1 }).offset(-first)
}
