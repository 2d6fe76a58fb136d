//! A tree of boxes over a mesh's triangles, four to a node.
//!
//! Its shape settles ties between contacts, so it depends on the input alone: it splits in a total
//! order. No split leaves a side less than a fifth, which bounds its depth, whatever the mesh.

use glam::{DVec3, Vec3, Vec4};

use super::boxes::{FourBoxes, Probe};
use crate::collision::Aabb;

/// Marks a child as an item.
const LEAF: u32 = 1 << 31;
/// Places along each key at which a split is weighed.
const BINS: usize = 16;
/// Metres across a usual search. A box is met as often as its volume, grown by this, is large.
const SEARCH_SIZE: f32 = 1.5;
/// Nodes that can wait in a search: [`WIDEST`], and three for each of at most 40 levels.
const QUEUE: usize = 256;
/// With more than this waiting, a search goes depth first.
const WIDEST: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Bvh {
    /// Boxes are `f32`, and taken from here to keep them fine.
    origin: DVec3,
    nodes: Vec<Node>,
}

/// It fills two cache lines.
#[derive(Clone, Debug)]
#[repr(align(128))]
struct Node {
    /// A child that is not there has an empty box.
    boxes: FourBoxes,
    children: [u32; 4],
}

#[derive(Clone, Copy)]
struct Item {
    min: Vec3,
    max: Vec3,
    index: u32,
}

/// Some items, and the box around them.
#[derive(Clone, Copy)]
struct Heap {
    min: Vec3,
    max: Vec3,
    count: usize,
}

impl Bvh {
    /// `origin` is somewhere among the boxes. With the tree comes the order in which it numbers
    /// them, where those that are found together lie together.
    pub fn new(origin: DVec3, boxes: impl Iterator<Item = Aabb>) -> (Self, Vec<u32>) {
        let item = |(bounds, index): (Aabb, u32)| {
            let (min, max) = bounds.narrowed(origin);
            Item { min, max, index }
        };
        let mut items: Vec<Item> = boxes.zip(0..).map(item).collect();
        let mut tree = Self { origin, nodes: Vec::with_capacity(items.len() / 3 + 1) };
        tree.add_node(&mut items, &mut 0);
        (tree, items.iter().map(|item| item.index).collect())
    }

    fn add_node(&mut self, items: &mut [Item], numbered: &mut u32) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node { boxes: FourBoxes::EMPTY, children: [0; 4] });
        let unit = if items.len() > 4 { 4 } else { 1 };
        let quarters = split(items, unit).map(|half| split(half, unit));
        for (slot, part) in quarters.into_iter().flatten().enumerate() {
            let child = match part {
                [] => continue,
                [_] => std::mem::replace(numbered, *numbered + 1) | LEAF,
                _ => self.add_node(part, numbered),
            };
            let all = part.iter().fold(Heap::EMPTY, |heap, item| heap.join(item.into()));
            self.nodes[index].children[slot] = child;
            self.nodes[index].boxes.set(slot, all.min, all.max);
        }
        index as u32
    }

    /// Visits the number of each box that touches `region`.
    ///
    /// Most of the time goes in waiting for memory. So it goes breadth first and with no branch on
    /// what it finds, which lets the processor fetch several nodes at once.
    #[inline]
    pub fn search(&self, region: &Aabb, mut visit: impl FnMut(usize)) {
        let probe = Probe::new(region, self.origin);
        let (mut queue, mut head, mut tail) = ([0u32; QUEUE], 0, 1);
        let mut items = [0u32; 64];
        while head < tail {
            let mut found = 0;
            while head < tail && found <= items.len() - 4 {
                let next = if tail - head > WIDEST {
                    tail -= 1;
                    tail
                } else {
                    head += 1;
                    head - 1
                };
                let node = &self.nodes[queue[next % QUEUE] as usize];
                let touched = node.boxes.touching(&probe);
                for (slot, &child) in node.children.iter().enumerate() {
                    let (is_touched, is_item) = (touched >> slot & 1, child / LEAF);
                    queue[tail % QUEUE] = child;
                    items[found % 64] = child;
                    tail += (is_touched & !is_item) as usize;
                    found += (is_touched & is_item) as usize;
                }
            }
            for &item in items[..found].iter() {
                visit((item & !LEAF) as usize);
            }
        }
    }
}

impl Item {
    /// What items are sorted by: place along each axis, and size, which keeps a floor's few large
    /// triangles from widening every box of its many small ones.
    fn keys(&self) -> Vec4 {
        (self.min + self.max).extend((self.max - self.min).max_element())
    }
}

impl From<&Item> for Heap {
    fn from(&Item { min, max, .. }: &Item) -> Self {
        Self { min, max, count: 1 }
    }
}

impl Heap {
    const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY, count: 0 };

    fn join(self, other: Self) -> Self {
        let count = self.count + other.count;
        Self { min: self.min.min(other.min), max: self.max.max(other.max), count }
    }

    fn cost(&self) -> f32 {
        (self.max - self.min + SEARCH_SIZE).element_product() * self.count as f32
    }
}

/// Splits at a multiple of `unit`, so that the lowest nodes are full.
fn split(items: &mut [Item], unit: usize) -> [&mut [Item]; 2] {
    if items.len() <= unit {
        return items.split_at_mut(items.len()).into();
    }
    let (key, count) = best_split(items);
    let middle = ((count + unit / 2) / unit).clamp(1, (items.len() - 1) / unit) * unit;
    items.select_nth_unstable_by(middle, |a, b| {
        a.keys()[key].total_cmp(&b.keys()[key]).then(a.index.cmp(&b.index))
    });
    items.split_at_mut(middle).into()
}

/// The key to sort by, and how many go before the split.
fn best_split(items: &[Item]) -> (usize, usize) {
    let least = items.iter().map(Item::keys).fold(Vec4::INFINITY, Vec4::min);
    let spread = items.iter().map(Item::keys).fold(Vec4::NEG_INFINITY, Vec4::max) - least;
    let mut best = (f32::INFINITY, (spread.truncate().max_position(), items.len() / 2));
    if items.len() <= 8 {
        return best.1;
    }
    let mut bins = [[Heap::EMPTY; BINS]; 4];
    for item in items {
        let places = (item.keys() - least) / spread * BINS as f32;
        for (bins, place) in bins.iter_mut().zip(places.to_array()) {
            let bin = &mut bins[(place as usize).min(BINS - 1)];
            *bin = bin.join(item.into());
        }
    }
    for (key, bins) in bins.iter().enumerate() {
        let mut after = *bins;
        for bin in (1..BINS).rev() {
            after[bin - 1] = after[bin - 1].join(after[bin]);
        }
        let mut before = Heap::EMPTY;
        for (&bin, after) in bins.iter().zip(&after[1..]) {
            before = before.join(bin);
            let cost = before.cost() + after.cost();
            if 5 * before.count.min(after.count) >= items.len() && cost < best.0 {
                best = (cost, (key, before.count));
            }
        }
    }
    best.1
}
