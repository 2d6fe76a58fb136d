//! Builds a scenario's blocks exactly as they are written.
//!
//! What the level's cells can hold goes into them. The rest becomes *pieces*: boxes among the
//! level's objects. Each fill or clear first cuts its box out of both, so nothing overlaps, and
//! the surface that came last is the one that is there.

use std::sync::Arc;

use crate::collision::{Aabb, Bvh, CellRange, Level, Object, ObjectId, SurfaceId};
use crate::{Error, ErrorKind, Result};

/// A run may hold four copies of its level, with its snapshots.
const MAX_CELL_BYTES: usize = 256 << 20;
const MAX_PIECES: usize = 1 << 18;
/// With those that are cut up again.
const MAX_PIECES_MADE: usize = 1 << 21;
/// Metres. What a cut leaves that is thinner than this is an error of rounding, and no wall.
const SLIVER: f64 = 1e-6;
/// Fewer than this are quicker to look through than to put in a tree.
const SMALLEST_TREE: usize = 32;

/// A fill or a clear during a run, worked out beforehand.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    /// In seconds.
    pub time: f64,
    /// In its file.
    pub line: usize,
    changes: Arc<[Change]>,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Cells(CellRange, Option<SurfaceId>),
    Add(Aabb, SurfaceId),
    Remove(ObjectId),
}

impl Edit {
    /// The level must have had all earlier edits and no others, so that it gives out the same ids.
    pub fn apply(&self, level: &mut Level) -> Result<()> {
        for &change in self.changes.iter() {
            match change {
                Change::Cells(cells, content) => level.blocks_mut().set_cells(cells, content)?,
                Change::Add(bounds, surface) => drop(add_piece(level, bounds, surface)?),
                Change::Remove(id) => drop(level.remove_object(id)),
            }
        }
        Ok(())
    }
}

fn add_piece(level: &mut Level, bounds: Aabb, surface: SurfaceId) -> Result<ObjectId> {
    Ok(level.add_object(Object::cuboid(bounds.min, bounds.max)?.with_surface(surface)))
}

pub(super) struct BlockBuilder {
    level: Level,
    pieces: Pieces,
    pieces_made: usize,
    /// What the last fill or clear did.
    changes: Vec<Change>,
}

impl BlockBuilder {
    pub fn new(level: Level) -> Self {
        Self { level, pieces: Pieces::default(), pieces_made: 0, changes: Vec::new() }
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Fills a box with a surface, or clears it.
    pub fn set(&mut self, bounds: Aabb, content: Option<SurfaceId>) -> Result<()> {
        bounds.check()?;
        self.changes.clear();
        let bounds = self.level.blocks().snapped(bounds);
        self.cut_pieces(&bounds)?;

        let blocks = self.level.blocks();
        let (inside, touched) = blocks.cells_inside_and_touched(&bounds);
        let is_held = blocks.bounds_of(&inside) == bounds && !inside.is_empty();
        if is_held && content.is_none_or(|it| blocks.bytes_with(&inside, it) <= MAX_CELL_BYTES) {
            return self.set_cells(inside, content);
        }
        if bounds.size().min_element() > 0.0 {
            self.set_cells(inside, None)?;
            self.cut_cells(touched, &bounds)?;
        }
        content.map_or(Ok(()), |surface| self.add(bounds, surface))
    }

    /// [`set`](Self::set), as an edit that does the same to a copy of the level from before it.
    pub fn edit(
        &mut self,
        bounds: Aabb,
        content: Option<SurfaceId>,
        time: f64,
        line: usize,
    ) -> Result<Edit> {
        self.set(bounds, content)?;
        Ok(Edit { time, line, changes: self.changes.as_slice().into() })
    }

    fn cut_pieces(&mut self, hole: &Aabb) -> Result<()> {
        for piece in self.pieces.take(hole, |piece| is_cut(piece, hole)) {
            self.level.remove_object(piece.id);
            self.changes.push(Change::Remove(piece.id));
            self.add_rest(piece.bounds, hole, piece.surface)?;
        }
        Ok(())
    }

    /// Empties the cells that a hole goes through. What it leaves of them becomes pieces.
    fn cut_cells(&mut self, cells: CellRange, hole: &Aabb) -> Result<()> {
        let mut solids = Vec::new();
        self.level.blocks().boxes_in(&cells, |bounds, surface| {
            if solids.len() <= MAX_PIECES {
                solids.push((bounds, surface));
            }
        });
        if solids.len() > MAX_PIECES {
            return Err(too_many_pieces());
        }
        if !solids.is_empty() {
            self.set_cells(cells, None)?;
        }
        solids.into_iter().try_for_each(|(bounds, surface)| self.add_rest(bounds, hole, surface))
    }

    /// Adds what lies outside a hole. Y is cut last, which leaves walls whole from top to bottom.
    fn add_rest(&mut self, mut rest: Aabb, hole: &Aabb, surface: SurfaceId) -> Result<()> {
        for axis in [0, 2, 1] {
            let (mut before, mut after) = (rest, rest);
            (before.max[axis], after.min[axis]) = (hole.min[axis], hole.max[axis]);
            for side in [before, after] {
                if side.size()[axis] > SLIVER {
                    self.add(side, surface)?;
                }
            }
            rest.min[axis] = rest.min[axis].max(hole.min[axis]);
            rest.max[axis] = rest.max[axis].min(hole.max[axis]);
        }
        Ok(())
    }

    fn add(&mut self, bounds: Aabb, surface: SurfaceId) -> Result<()> {
        self.pieces_made += 1;
        if self.pieces.len() == MAX_PIECES || self.pieces_made > MAX_PIECES_MADE {
            return Err(too_many_pieces());
        }
        let id = add_piece(&mut self.level, bounds, surface)?;
        self.pieces.add(Piece { id, bounds, surface });
        self.changes.push(Change::Add(bounds, surface));
        Ok(())
    }

    fn set_cells(&mut self, cells: CellRange, content: Option<SurfaceId>) -> Result<()> {
        self.changes.push(Change::Cells(cells, content));
        self.level.blocks_mut().set_cells(cells, content)
    }
}

/// Whether a hole takes anything from a piece. A piece with no thickness is a sheet, and is cut
/// by a hole that ends in its plane too.
fn is_cut(piece: &Aabb, hole: &Aabb) -> bool {
    (0..3).all(|axis| {
        let shared = piece.max[axis].min(hole.max[axis]) - piece.min[axis].max(hole.min[axis]);
        shared > 0.0 || (shared == 0.0 && piece.min[axis] == piece.max[axis])
    })
}

fn too_many_pieces() -> Error {
    let cause = format!(
        "what the cells cannot hold of the blocks is over {MAX_PIECES} boxes at once, \
         or {MAX_PIECES_MADE} in all"
    );
    let cure = "set a `cell` that divides their numbers, and is no smaller than it must be";
    Error::new(ErrorKind::TooLarge, cause, cure)
}

#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub id: ObjectId,
    pub bounds: Aabb,
    pub surface: SurfaceId,
}

/// A tree cannot change once it is built. So there are several, each over twice the size of the
/// next, and each piece is built into a new one only a few times.
#[derive(Default)]
pub(super) struct Pieces {
    /// Each with its pieces, in the order that it numbers them. One that is taken leaves a gap.
    trees: Vec<(Bvh, Vec<Option<Piece>>)>,
    newest: Vec<Piece>,
    len: usize,
    /// Gaps that searches have met since all were last built anew.
    gaps_met: usize,
}

impl Pieces {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn add(&mut self, piece: Piece) {
        self.len += 1;
        self.newest.push(piece);
        if self.newest.len() == SMALLEST_TREE {
            while let Some((_, old)) = self.trees.pop_if(|it| it.1.len() <= 2 * self.newest.len()) {
                self.newest.extend(old.into_iter().flatten());
            }
            self.build_tree();
        }
    }

    /// Takes out those that touch a region, and pass a test.
    pub fn take(&mut self, region: &Aabb, test: impl Fn(&Aabb) -> bool) -> Vec<Piece> {
        let mut taken: Vec<Piece> = self.newest.extract_if(.., |it| test(&it.bounds)).collect();
        for (tree, pieces) in &mut self.trees {
            tree.search(region, |index| {
                self.gaps_met += usize::from(pieces[index].is_none());
                taken.extend(pieces[index].take_if(|it| test(&it.bounds)));
            });
        }
        self.len -= taken.len();
        // By now the gaps have cost about as much as it does to be rid of them.
        if self.gaps_met > SMALLEST_TREE * self.len {
            self.gaps_met = 0;
            self.newest.extend(self.trees.drain(..).flat_map(|tree| tree.1).flatten());
            self.build_tree();
        }
        taken
    }

    fn build_tree(&mut self) {
        let pieces = std::mem::take(&mut self.newest);
        let Some(first) = pieces.first() else { return };
        let (tree, order) = Bvh::new(first.bounds.min, pieces.iter().map(|piece| piece.bounds));
        self.trees.push((tree, order.iter().map(|&index| Some(pieces[index as usize])).collect()));
    }
}
