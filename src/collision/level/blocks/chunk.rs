//! A piece of a block level: 16 × 16 columns of 64 cells, one word to a column.

use glam::IVec3;

use crate::base::digest::Digest;
use crate::collision::SurfaceId;

pub(super) const SIZE: IVec3 = IVec3::new(16, 64, 16);
pub(crate) const SIDE: usize = 16;
pub(crate) const CELLS: usize = SIDE * SIDE * 64;

/// Cells from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CellRange {
    pub min: IVec3,
    pub max: IVec3,
}

impl CellRange {
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn count(&self) -> f64 {
        (self.max.as_dvec3() - self.min.as_dvec3() + 1.0).element_product()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn offset(&self, by: IVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(IVec3)) {
        for z in self.min.z..self.max.z + 1 {
            for x in self.min.x..self.max.x + 1 {
                for y in self.min.y..self.max.y + 1 {
                    visit(IVec3::new(x, y, z));
                }
            }
        }
    }

    /// The range's bits of a column.
    fn mask(&self) -> u64 {
        (u64::MAX << self.min.y) & (u64::MAX >> (63 - self.max.y))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Surfaces {
    Uniform(SurfaceId),
    /// Takes sixteen times the memory of the columns, so only mixed chunks have it.
    PerCell(Box<[SurfaceId]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// By Z, then X; bit Y is set where the cell is solid.
    pub columns: [[u64; SIDE]; SIDE],
    pub surfaces: Surfaces,
}

fn cell_index(cell: IVec3) -> usize {
    (cell.z as usize * SIDE + cell.x as usize) * 64 + cell.y as usize
}

impl Chunk {
    /// It goes by runs of equal cells, of which there are mostly few.
    pub fn state_hash(&self) -> u64 {
        let surfaces = match &self.surfaces {
            Surfaces::Uniform(surface) => std::slice::from_ref(surface),
            Surfaces::PerCell(surfaces) => surfaces,
        };
        let mut digest = Digest::default();
        for run in self.columns.as_flattened().chunk_by(u64::eq) {
            digest = digest.word(run[0]).word(run.len() as u64);
        }
        for run in surfaces.chunk_by(SurfaceId::eq) {
            digest = digest.word(run[0].0.into()).word(run.len() as u64);
        }
        digest.finish()
    }

    pub fn new(surface: SurfaceId) -> Self {
        Self { columns: [[0; SIDE]; SIDE], surfaces: Surfaces::Uniform(surface) }
    }

    pub fn is_empty(&self) -> bool {
        self.columns.as_flattened().iter().all(|&column| column == 0)
    }

    pub fn count(&self) -> u64 {
        self.columns.as_flattened().iter().map(|column| u64::from(column.count_ones())).sum()
    }

    /// The surface of all its cells, unless it has held several.
    pub fn surface(&self) -> Option<SurfaceId> {
        match self.surfaces {
            Surfaces::Uniform(surface) => Some(surface),
            Surfaces::PerCell(_) => None,
        }
    }

    pub fn get(&self, cell: IVec3) -> Option<SurfaceId> {
        let solid = self.columns[cell.z as usize][cell.x as usize] >> cell.y & 1 == 1;
        solid.then(|| match &self.surfaces {
            Surfaces::Uniform(surface) => *surface,
            Surfaces::PerCell(surfaces) => surfaces[cell_index(cell)],
        })
    }

    pub fn set(&mut self, range: &CellRange, content: Option<SurfaceId>) {
        let mask = range.mask();
        for row in &mut self.columns[range.min.z as usize..=range.max.z as usize] {
            for column in &mut row[range.min.x as usize..=range.max.x as usize] {
                *column = if content.is_some() { *column | mask } else { *column & !mask };
            }
        }
        let Some(surface) = content else { return };
        if let Surfaces::Uniform(uniform) = self.surfaces
            && uniform != surface
        {
            self.surfaces = Surfaces::PerCell(vec![uniform; CELLS].into());
        }
        if let Surfaces::PerCell(surfaces) = &mut self.surfaces {
            range.for_each(|cell| surfaces[cell_index(cell)] = surface);
        }
    }

    /// Visits the solid cells of `range` as boxes. Equal neighbours merge, so a stretch of floor
    /// or wall is one box.
    #[inline]
    pub fn boxes(&self, range: &CellRange, visit: &mut impl FnMut(CellRange, SurfaceId)) {
        let mask = range.mask();
        let (first_x, end_z) = (range.min.x as usize, range.max.z as usize + 1);
        let row = |z: usize| &self.columns[z][first_x..range.max.x as usize + 1];
        let same = |a: &u64, b: &u64| (a ^ b) & mask == 0;
        let mut z = range.min.z as usize;
        while z < end_z {
            let repeats = |next: &usize| row(z).iter().zip(row(*next)).all(|(a, b)| same(a, b));
            let depth = 1 + (z + 1..end_z).take_while(repeats).count();
            let mut x = first_x;
            for run in row(z).chunk_by(same) {
                let mut bits = run[0] & mask;
                while bits != 0 {
                    let y = bits.trailing_zeros();
                    let height = (bits >> y).trailing_ones();
                    let min = IVec3::new(x as i32, y as i32, z as i32);
                    let max = min + IVec3::new(run.len() as i32, height as i32, depth as i32) - 1;
                    let cells = CellRange { min, max };
                    bits &= !cells.mask();
                    self.split_by_surface(cells, visit);
                }
                x += run.len();
            }
            z += depth;
        }
    }

    #[inline]
    fn split_by_surface(&self, cells: CellRange, visit: &mut impl FnMut(CellRange, SurfaceId)) {
        match &self.surfaces {
            Surfaces::Uniform(surface) => visit(cells, *surface),
            Surfaces::PerCell(surfaces) => split_mixed(surfaces, cells, visit),
        }
    }
}

/// Cuts a box where its surface first changes, until each piece has one.
fn split_mixed(
    surfaces: &[SurfaceId],
    cells: CellRange,
    visit: &mut dyn FnMut(CellRange, SurfaceId),
) {
    let surface = surfaces[cell_index(cells.min)];
    let mut odd_cell = None;
    cells.for_each(|cell| {
        if odd_cell.is_none() && surfaces[cell_index(cell)] != surface {
            odd_cell = Some(cell);
        }
    });
    let Some(odd_cell) = odd_cell else { return visit(cells, surface) };
    let axis = [2, 0].into_iter().find(|&axis| odd_cell[axis] > cells.min[axis]).unwrap_or(1);
    let (mut before, mut after) = (cells, cells);
    (before.max[axis], after.min[axis]) = (odd_cell[axis] - 1, odd_cell[axis]);
    split_mixed(surfaces, before, visit);
    split_mixed(surfaces, after, visit);
}
