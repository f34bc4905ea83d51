//! Dense grids. Throughout this module, lengths are in cells and grid nodes are at whole numbers.

use crate::real::lerp;

/// Cells along each side of a brick. Only the bricks near a surface are ever stored or visited.
pub(super) const BRICK: usize = 8;

/// Points that are looked up together, and one number for each.
pub(super) const BATCH: usize = 64;
pub(super) type Column = [f32; BATCH];

/// A node's or a brick's place along x, y and z.
pub(super) type Place = [usize; 3];

/// The place of an item in a box that is listed with x running fastest.
#[inline(always)]
pub(super) const fn place_of(index: usize, size: Place) -> Place {
    [index % size[0], index / size[0] % size[1], index / size[0] / size[1]]
}

#[inline(always)]
pub(super) const fn point_of([x, y, z]: Place) -> [f32; 3] {
    [x as f32, y as f32, z as f32]
}

/// A node of a brick, in the whole grid.
#[inline(always)]
pub(super) fn node_of(brick: Place, local: Place) -> Place {
    [brick[0] * BRICK + local[0], brick[1] * BRICK + local[1], brick[2] * BRICK + local[2]]
}

/// A box of items, with x running fastest.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Volume<T> {
    pub size: Place,
    pub items: Vec<T>,
}

impl<T: Copy> Volume<T> {
    pub fn new(size: Place, item: T) -> Self {
        Self { size, items: vec![item; size[0] * size[1] * size[2]] }
    }

    /// Like [`new`](Self::new), in the same memory.
    pub fn reset(&mut self, size: Place, item: T) {
        self.size = size;
        self.items.clear();
        self.items.resize(size[0] * size[1] * size[2], item);
    }

    #[inline(always)]
    pub fn strides(&self) -> Place {
        [1, self.size[0], self.size[0] * self.size[1]]
    }

    #[inline(always)]
    pub fn index(&self, [x, y, z]: Place) -> usize {
        x + self.size[0] * (y + self.size[1] * z)
    }

    /// The item there, unless that is outside the box.
    #[inline(always)]
    pub fn get(&self, place: Place) -> Option<T> {
        (place[0] < self.size[0] && place[1] < self.size[1] && place[2] < self.size[2])
            .then(|| self.items[self.index(place)])
    }

    /// The cell that a point is in, or is nearest to. Items stand at the nodes.
    #[inline(always)]
    pub fn cell(&self, point: [f32; 3]) -> Cell {
        let mut corner = [0; 3];
        let mut fractions = [0.0; 3];
        for axis in 0..3 {
            let whole = (point[axis] as i32).clamp(0, self.size[axis] as i32 - 2);
            corner[axis] = whole as usize;
            fractions[axis] = (point[axis] - whole as f32).clamp(0.0, 1.0);
        }
        Cell { first: self.index(corner), strides: self.strides(), fractions }
    }
}

/// A place between eight items of a list.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub first: usize,
    pub strides: Place,
    pub fractions: [f32; 3],
}

impl Cell {
    /// The index of a corner, whose bits are its x, y and z.
    #[inline(always)]
    pub fn corner(&self, corner: usize) -> usize {
        self.first
            + (corner & 1)
            + (corner >> 1 & 1) * self.strides[1]
            + (corner >> 2) * self.strides[2]
    }

    /// Interpolates trilinearly between the values of the corners' items.
    #[inline(always)]
    pub fn mix<T, const N: usize>(&self, items: &[T], value: impl Fn(&T) -> [f32; N]) -> [f32; N] {
        let [x, y, z] = self.fractions;
        let mut edges = [[0.0; N]; 4];
        for (edge, corner) in edges.iter_mut().zip([0, 2, 4, 6]) {
            let pair = &items[self.corner(corner)..][..2];
            *edge = lerp(value(&pair[0]), value(&pair[1]), x);
        }
        lerp(lerp(edges[0], edges[1], y), lerp(edges[2], edges[3], y), z)
    }
}
