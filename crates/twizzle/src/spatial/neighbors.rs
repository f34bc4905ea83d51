//! Each point's nearest others, through a k-d tree.

use super::median::{Tagged, WORTH_THREADS, dot, select, widest_axis};
use crate::parallel::{for_chunks, join, tabulate};

pub(crate) const NEIGHBORS: usize = 8;
const LEAF: usize = 16;

/// Squared distances and indices, nearest first.
pub(crate) type Nearest = [(f32, u32); NEIGHBORS];

/// A k-d tree in one list: each range's middle item splits it along that item's axis.
pub(crate) struct Tree {
    items: Vec<Tagged>,
    axes: Vec<u8>,
}

impl Tree {
    pub fn new(points: &[[f32; 3]]) -> Self {
        fn build(items: &mut [Tagged], axes: &mut [u8]) {
            if items.len() <= LEAF {
                return;
            }
            let axis = widest_axis(items);
            let middle = items.len() / 2;
            select(items, middle, axis);
            let (low, high) = items.split_at_mut(middle);
            let high = &mut high[1..];
            axes[middle] = axis as u8;
            let (low_axes, high_axes) = axes.split_at_mut(middle);
            join(
                middle >= WORTH_THREADS,
                || build(low, low_axes),
                || build(high, &mut high_axes[1..]),
            );
        }
        let mut tree = Self {
            items: tabulate(points.len(), |tag| Tagged { point: points[tag as usize], tag }),
            axes: vec![0; points.len()],
        };
        build(&mut tree.items, &mut tree.axes);
        tree
    }

    /// The number of the point nearest to any place, unless there are none.
    pub fn closest(&self, place: [f32; 3]) -> Option<usize> {
        let [(square, point), ..] = self.nearest(place, u32::MAX);
        square.is_finite().then_some(point as usize)
    }

    /// The nearest points to `point`, which is number `own`. Where there are too few, it stands in itself.
    pub fn nearest(&self, point: [f32; 3], own: u32) -> Nearest {
        let mut found = [(f32::INFINITY, own); NEIGHBORS];
        search(&self.items, &self.axes, Tagged { point, tag: own }, &mut found);
        found
    }
}

fn search(items: &[Tagged], axes: &[u8], from: Tagged, found: &mut Nearest) {
    if items.len() <= LEAF {
        return items.iter().for_each(|item| offer(item, from, found));
    }
    let middle = items.len() / 2;
    let axis = usize::from(axes[items.len() / 2]);
    let gap = from.point[axis] - items[middle].point[axis];
    let low = 0..middle;
    let high = middle + 1..items.len();
    let (near, far) = if gap < 0.0 { (low, high) } else { (high, low) };
    search(&items[near.clone()], &axes[near], from, found);
    if gap * gap < found[NEIGHBORS - 1].0 {
        offer(&items[middle], from, found);
        search(&items[far.clone()], &axes[far], from, found);
    }
}

#[inline]
fn offer(item: &Tagged, from: Tagged, found: &mut Nearest) {
    let offset = [0, 1, 2].map(|axis| item.point[axis] - from.point[axis]);
    let square = dot(offset, offset);
    if square < found[NEIGHBORS - 1].0 && item.tag != from.tag {
        let place = found.partition_point(|other| other.0 <= square);
        found.copy_within(place..NEIGHBORS - 1, place + 1);
        found[place] = (square, item.tag);
    }
}

/// The usual distance between neighbouring points of a surface: the side of the square that each
/// has to itself. Zero if there are too few to tell.
pub fn spacing(points: &[[f32; 3]]) -> f32 {
    const PROBES: usize = 25;
    let mut squares = vec![0.0; PROBES.min(points.len())];
    let count = squares.len();
    let worth_threads = if points.len() >= WORTH_THREADS { 2 } else { usize::MAX };
    for_chunks(&mut squares[..], 1, worth_threads, |first, squares| {
        for (square, probe) in squares.iter_mut().zip(first..) {
            let own = probe * points.len() / count;
            let from = Tagged { point: points[own], tag: own as u32 };
            let mut found = [(f32::INFINITY, 0); NEIGHBORS];
            for (&point, tag) in points.iter().zip(0..) {
                offer(&Tagged { point, tag }, from, &mut found);
            }
            *square = found[NEIGHBORS - 1].0;
        }
    });
    // Squares are never negative, so their bits are in their order.
    let mut squares: Vec<u32> = squares.into_iter().map(f32::to_bits).collect();
    squares.sort_unstable();
    let square = squares
        .get(count / 2)
        .map(|&bits| f32::from_bits(bits))
        .filter(|square| square.is_finite());
    square.map_or(0.0, |square| (std::f32::consts::PI * square / NEIGHBORS as f32).sqrt())
}
