//! Finds the frame that is nearest to a query, exactly: a tree of boxes only skips those that cannot be.

use std::ops::Range;

use super::features::{DIMENSIONS, Features, cost};

/// Frames in a leaf, at most.
const LEAF: usize = 12;

/// Of two that cost the same, the lesser is the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FrameId {
    pub take: u16,
    pub frame: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub features: Features,
    /// Millimetres of headroom that it needs.
    pub height: u32,
    pub id: FrameId,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Query {
    pub features: Features,
    /// Millimetres.
    pub headroom: u32,
}

/// The best so far. With no frame, it is a cost to beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Match {
    pub cost: i32,
    pub id: Option<FrameId>,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    /// Each node has a stretch of them, and its children have the halves of that.
    entries: Vec<Entry>,
    /// The children of the node at a place are at twice that, and the next. The root is at 1.
    nodes: Vec<Bounds>,
}

/// Of the entries under a node.
#[derive(Clone, Copy, Debug, Default)]
struct Bounds {
    min: Features,
    max: Features,
    least_height: u32,
}

impl Bounds {
    fn of(entries: &[Entry]) -> Self {
        let (mut min, mut max) = ([i16::MAX; DIMENSIONS], [i16::MIN; DIMENSIONS]);
        for entry in entries {
            for (dimension, &value) in entry.features.iter().enumerate() {
                min[dimension] = min[dimension].min(value);
                max[dimension] = max[dimension].max(value);
            }
        }
        Self { min, max, least_height: entries.iter().map(|it| it.height).min().unwrap_or(0) }
    }

    /// The least that any of them could cost.
    #[inline(always)]
    fn cost(&self, query: &Query) -> i32 {
        let nearest =
            std::array::from_fn(|at| query.features[at].max(self.min[at]).min(self.max[at]));
        if self.least_height > query.headroom { i32::MAX } else { cost(&nearest, &query.features) }
    }
}

impl Tree {
    pub fn new(entries: Vec<Entry>) -> Self {
        let leaves = entries.len().div_ceil(LEAF).next_power_of_two();
        let mut tree = Self { nodes: vec![Bounds::default(); 2 * leaves], entries };
        tree.split(1, 0..tree.entries.len());
        tree
    }

    fn split(&mut self, node: usize, span: Range<usize>) {
        let entries = &mut self.entries[span.clone()];
        self.nodes[node] = Bounds::of(entries);
        if entries.len() > LEAF {
            let (half, dimension) = (entries.len() / 2, widest_dimension(entries));
            entries.select_nth_unstable_by_key(half, |entry| entry.features[dimension]);
            self.split(2 * node, span.start..span.start + half);
            self.split(2 * node + 1, span.start + half..span.end);
        }
    }

    /// Improves on the `best`, if it can.
    pub fn search(&self, query: &Query, best: &mut Match) {
        self.search_under(1, 0..self.entries.len(), query, best);
    }

    fn search_under(&self, node: usize, span: Range<usize>, query: &Query, best: &mut Match) {
        if span.len() <= LEAF {
            return scan(&self.entries[span], query, best);
        }
        let middle = span.start + span.len() / 2;
        let mut children = [(2 * node, span.start..middle), (2 * node + 1, middle..span.end)]
            .map(|(child, span)| (self.nodes[child].cost(query), child, span));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (least, child, span) in children {
            if least <= best.cost && least < i32::MAX {
                self.search_under(child, span, query, best);
            }
        }
    }
}

#[inline(always)]
fn scan(entries: &[Entry], query: &Query, best: &mut Match) {
    for entry in entries {
        let cost = cost(&entry.features, &query.features);
        if cost <= best.cost && entry.height <= query.headroom {
            *best = Match { cost, id: Some(entry.id) }.min(*best);
        }
    }
}

/// That in which they vary the most.
fn widest_dimension(entries: &[Entry]) -> usize {
    let (mut sums, mut squares) = ([0i64; DIMENSIONS], [0i64; DIMENSIONS]);
    for entry in entries {
        for (dimension, &value) in entry.features.iter().enumerate() {
            sums[dimension] += i64::from(value);
            squares[dimension] += i64::from(value) * i64::from(value);
        }
    }
    let spread = |&at: &usize| squares[at] - sums[at] / entries.len() as i64 * sums[at];
    (0..DIMENSIONS).max_by_key(spread).unwrap_or(0)
}
