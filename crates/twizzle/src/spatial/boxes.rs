//! A tree of boxes, built by sorting them along a Z-order curve (Lauterbach et al. 2009).

use std::ops::Range;

use crate::Bounds;
use crate::real::{Real, Vec3};

/// The most items in a leaf.
const LEAF: usize = 8;

/// The bits of a place on the curve for each axis.
const BITS: u32 = 10;

pub(crate) struct BoxTree {
    /// Depth first, so a node's first child follows it, and its second is that one's `next`.
    pub nodes: Vec<Node>,
    /// The boxes' numbers, in the order of the leaves.
    pub items: Vec<u32>,
}

pub(crate) struct Node {
    pub bounds: Bounds,
    pub items: Range<usize>,
    /// The node after all of this one's descendants.
    pub next: usize,
}

impl BoxTree {
    pub fn new(boxes: &[Bounds]) -> Self {
        let mut tree = Self { nodes: Vec::new(), items: Vec::new() };
        let placed = z_order(boxes);
        if !placed.is_empty() {
            tree.add_node(boxes, &placed);
        }
        tree
    }

    fn add_node(&mut self, boxes: &[Bounds], placed: &[[u32; 2]]) -> Bounds {
        let own = self.nodes.len();
        let mut bounds = boxes[placed[0][1] as usize];
        let items = self.items.len()..self.items.len() + placed.len();
        self.nodes.push(Node { bounds, items, next: 0 });
        if placed.len() <= LEAF {
            for &[_, item] in placed {
                bounds = bounds.union(boxes[item as usize]);
                self.items.push(item);
            }
        } else {
            let cut = match (placed[0][0] ^ placed[placed.len() - 1][0]).checked_ilog2() {
                Some(bit) => placed.partition_point(|entry| entry[0] >> bit & 1 == 0),
                None => placed.len() / 2,
            };
            bounds =
                self.add_node(boxes, &placed[..cut]).union(self.add_node(boxes, &placed[cut..]));
        }
        self.nodes[own].bounds = bounds;
        self.nodes[own].next = self.nodes.len();
        bounds
    }

    pub fn is_leaf(&self, node: usize) -> bool {
        self.nodes[node].next == node + 1
    }

    /// Visits the items of every leaf that touches a box.
    pub fn visit(&self, bounds: Bounds, visit: &mut dyn FnMut(u32)) {
        let mut number = 0;
        while let Some(node) = self.nodes.get(number) {
            if !touch(&node.bounds, &bounds) {
                number = node.next;
                continue;
            } else if self.is_leaf(number) {
                for &item in &self.items[node.items.clone()] {
                    visit(item);
                }
            }
            number += 1;
        }
    }
}

/// Each box's place on the curve and its number, in the curve's order.
pub(crate) fn z_order(boxes: &[Bounds]) -> Vec<[u32; 2]> {
    let Some(whole) = boxes.iter().copied().reduce(Bounds::union) else { return Vec::new() };
    let scale = ((1 << BITS) - 1) as f32 / whole.size().max();
    let mut placed = Vec::with_capacity(boxes.len());
    for (bounds, item) in boxes.iter().zip(0..) {
        let cell = (bounds.center() - whole.min) * scale;
        placed.push([spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2, item]);
    }
    let mut sorted = placed.clone();
    for shift in [0, BITS, 2 * BITS] {
        let digit = |code: u32| (code >> shift) as usize % (1 << BITS);
        let mut starts = [0; 1 << BITS];
        for &[code, _] in &placed {
            starts[digit(code)] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        for &entry in &placed {
            sorted[starts[digit(entry[0])]] = entry;
            starts[digit(entry[0])] += 1;
        }
        std::mem::swap(&mut placed, &mut sorted);
    }
    placed
}

#[inline]
pub(crate) fn touch(a: &Bounds, b: &Bounds) -> bool {
    (a.min.x <= b.max.x)
        & (b.min.x <= a.max.x)
        & (a.min.y <= b.max.y)
        & (b.min.y <= a.max.y)
        & (a.min.z <= b.max.z)
        & (b.min.z <= a.max.z)
}

/// The squared distance from a box to a point.
#[inline(always)]
pub(crate) fn squared_gap<T: Real>(bounds: &Bounds, point: Vec3<T>) -> T {
    let [min, max] =
        [Vec3::constant(point.x, bounds.min.into()), Vec3::constant(point.x, bounds.max.into())];
    let held = Vec3::new(
        point.x.max(min.x).min(max.x),
        point.y.max(min.y).min(max.y),
        point.z.max(min.z).min(max.z),
    );
    (point - held).dot(point - held)
}

/// The box round three points. It is much quicker for so few than [`Bounds::of`].
#[inline]
pub(crate) fn around([a, b, c]: [nalgebra::Vector3<f32>; 3]) -> Bounds {
    Bounds { min: a.inf(&b).inf(&c).into(), max: a.sup(&b).sup(&c).into() }
}

/// A cell's number, with two zeros after each of its bits.
fn spread(cell: f32) -> u32 {
    let mut bits = (cell as u32).min((1 << BITS) - 1);
    for (shift, mask) in [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
        bits = (bits | bits << shift) & mask;
    }
    bits
}
