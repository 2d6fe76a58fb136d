//! Finds the pieces that a box cuts, however many lie in one place.

use crate::collision::{Aabb, Bvh, ObjectId, SurfaceId};

/// Fewer than this are quicker to look through than to put in a tree.
const SMALLEST_TREE: usize = 32;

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
