//! A tree of boxes over a mesh's triangles, four to a node.
//!
//! Its shape settles ties between contacts, so it depends on the input alone: it splits at
//! medians of a total order. That also bounds its depth, whatever the mesh.

use glam::{DVec3, Vec3, Vec4};

use crate::collision::Aabb;

/// Marks a child as an item.
const LEAF: u32 = 1 << 31;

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
    /// By axis, then by child. A child that is not there has an empty box.
    min: [Vec4; 3],
    max: [Vec4; 3],
    children: [u32; 4],
}

#[derive(Clone, Copy)]
struct Item {
    min: Vec3,
    max: Vec3,
    index: u32,
}

impl Bvh {
    /// `origin` is somewhere among the boxes.
    pub fn new(origin: DVec3, boxes: impl Iterator<Item = Aabb>) -> Self {
        let item = |(bounds, index): (Aabb, u32)| {
            let (min, max) = narrow(&bounds, origin);
            Item { min, max, index }
        };
        let mut items: Vec<Item> = boxes.zip(0..).map(item).collect();
        let mut tree = Self { origin, nodes: Vec::with_capacity(items.len() / 3 + 1) };
        tree.add_node(&mut items);
        tree
    }

    fn add_node(&mut self, items: &mut [Item]) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node { min: [Vec4::NAN; 3], max: [Vec4::NAN; 3], children: [0; 4] });
        let unit = if items.len() > 4 { 4 } else { 1 };
        let quarters = halve(items, unit).map(|half| halve(half, unit));
        for (slot, part) in quarters.into_iter().flatten().enumerate() {
            let child = match part {
                [] => continue,
                [item] => item.index | LEAF,
                _ => self.add_node(part),
            };
            let min = part.iter().fold(Vec3::INFINITY, |min, item| min.min(item.min));
            let max = part.iter().fold(Vec3::NEG_INFINITY, |max, item| max.max(item.max));
            let node = &mut self.nodes[index];
            node.children[slot] = child;
            for axis in 0..3 {
                (node.min[axis][slot], node.max[axis][slot]) = (min[axis], max[axis]);
            }
        }
        index as u32
    }

    /// Visits the index of each box that touches `region`.
    #[inline]
    pub fn search(&self, region: &Aabb, mut visit: impl FnMut(usize)) {
        let (min, max) = narrow(region, self.origin);
        let [min, max] = [min, max].map(|corner| corner.to_array().map(Vec4::splat));
        // Three children wait at each of at most 16 levels, and one more may be written past them.
        let (mut waiting, mut count) = ([0u32; 64], 1);
        while count > 0 {
            count -= 1;
            let next = waiting[count % 64];
            if next & LEAF != 0 {
                visit((next & !LEAF) as usize);
                continue;
            }
            let node = &self.nodes[next as usize];
            let touch =
                |axis: usize| node.min[axis].cmple(max[axis]) & min[axis].cmple(node.max[axis]);
            let touched = (touch(0) & touch(1) & touch(2)).bitmask() as usize;
            // With no branch, as which children are touched cannot be foreseen.
            for slot in (0..4).rev() {
                waiting[count % 64] = node.children[slot];
                count += touched >> slot & 1;
            }
        }
    }
}

/// Rounding keeps order, so boxes that touch in `f64` still do.
#[inline]
fn narrow(bounds: &Aabb, origin: DVec3) -> (Vec3, Vec3) {
    ((bounds.min - origin).as_vec3(), (bounds.max - origin).as_vec3())
}

/// Splits across the widest spread, at a multiple of `unit` so that the lowest nodes are full.
fn halve(items: &mut [Item], unit: usize) -> [&mut [Item]; 2] {
    let middle = (items.len() / 2).next_multiple_of(unit).min(items.len());
    if 0 < middle && middle < items.len() {
        let center = |item: &Item| item.min + item.max;
        let min = items.iter().map(center).fold(Vec3::INFINITY, Vec3::min);
        let max = items.iter().map(center).fold(Vec3::NEG_INFINITY, Vec3::max);
        let axis = (max - min).max_position();
        items.select_nth_unstable_by(middle, |a, b| {
            center(a)[axis].total_cmp(&center(b)[axis]).then(a.index.cmp(&b.index))
        });
    }
    items.split_at_mut(middle).into()
}
