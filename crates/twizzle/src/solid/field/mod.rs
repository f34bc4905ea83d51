//! A closed surface's signed distance and look, anywhere: fine near it, and coarse elsewhere.

use fearless_simd::prelude::*;

use crate::real::{Lanes, Real, TWO_TO_23, mix, simd_level, with_simd};
use crate::solid::band::NONE;
use crate::solid::contour::SIDE;
use crate::solid::volume::{BATCH, BRICK, Cell, Column, Place, Volume};

mod build;

/// Cells between the coarse grid's nodes.
const COARSE: usize = 4;

/// Distances are stored in this many steps a cell, up to 256 cells.
const STEPS: f32 = 128.0;

/// A colour, and then a half plus the tilt that shades a facet as smoothly as its model. All are from 0 to 1.
pub(super) type Look = [f32; 8];
const PLAIN: Look = [1.0, 1.0, 1.0, 1.0, UPRIGHT, UPRIGHT, UPRIGHT, 0.0];

/// No tilt. It is the half that a byte holds exactly.
pub(super) const UPRIGHT: f32 = 128.0 / 255.0;

#[derive(Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Field {
    /// Where each brick's values start, or [`NONE`] where the coarse grid serves.
    starts: Volume<u32>,
    coarse_size: Place,
    /// The coarse grid, and then each fine brick with all its faces. They are negative inside.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    distances: Vec<i16>,
    /// Laid out as the distances are, or empty if the shape is plain.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    looks: Vec<[u8; 8]>,
    pub has_colors: bool,
    last: [f32; 3],
}

impl Field {
    /// Finds the cells of the first `count` points.
    #[inline(always)]
    fn locate<S: Simd>(&self, simd: S, points: &[Column; 3], count: usize) -> Located {
        let zero = Lanes::splat(simd, 0.0);
        let mut found = Located { within: *points, indices: [[0.0; BATCH]; 3] };
        let sizes = [self.starts.size, [SIDE; 3], self.coarse_size];
        for start in (0..count).step_by(Lanes::<S>::COUNT) {
            let mut indices = [zero; 3];
            for axis in [2, 1, 0] {
                let within = Lanes::load(simd, &points[axis], start)
                    .max(zero)
                    .min(zero.constant(self.last[axis]));
                within.store(&mut found.within[axis], start);
                let brick = (within * (1.0 / BRICK as f32)).floor();
                let places = [
                    brick,
                    within.floor() - brick * BRICK as f32,
                    (within * (1.0 / COARSE as f32)).floor(),
                ];
                for kind in 0..3 {
                    indices[kind] = indices[kind] * sizes[kind][axis] as f32 + places[kind];
                }
            }
            for (index, out) in indices.into_iter().zip(&mut found.indices) {
                (index + TWO_TO_23).store(out, start);
            }
        }
        found
    }

    /// A located point's first item, the strides to its cell's other corners, and its cells for each of the grid's.
    #[inline(always)]
    fn corner(&self, found: &Located, point: usize) -> (usize, Place, f32) {
        let index = |kind: usize| found.index(kind, point);
        let [width, height, _] = self.coarse_size;
        match self.starts.items[index(0)] {
            NONE => (index(2), [1, width, width * height], 1.0 / COARSE as f32),
            start => (start as usize + index(1), [1, SIDE, SIDE * SIDE], 1.0),
        }
    }

    /// The distances at the first `count` points.
    pub fn distances(&self, points: &[Column; 3], count: usize) -> Column {
        with_simd!(simd_level(), simd => self.distances_with(simd, points, count))
    }

    #[inline(always)]
    fn distances_with<S: Simd>(&self, simd: S, points: &[Column; 3], count: usize) -> Column {
        let found = self.locate(simd, points, count);
        let mut edges = [[0; BATCH]; 4];
        let mut densities = [0.0; BATCH];
        for point in 0..count.min(BATCH) {
            let start = self.starts.items[found.index(0, point)];
            // A fine brick's strides are known, so its cell needs only one bounds check.
            let rest = self.distances.get((start as usize).saturating_add(found.index(1, point))..);
            let cell = rest
                .and_then(<[i16]>::first_chunk::<{ SIDE * SIDE + SIDE + 2 }>)
                .filter(|_| start != NONE);
            let values = if let Some(cell) = cell {
                densities[point] = 1.0;
                edges_of(cell, SIDE, SIDE * SIDE)
            } else {
                let (first, [_, row, layer], density) = self.corner(&found, point);
                densities[point] = density;
                edges_of(&self.distances[first..], row, layer)
            };
            [edges[0][point], edges[1][point], edges[2][point], edges[3][point]] = values;
        }
        let mut distances = [0.0; BATCH];
        for start in (0..count).step_by(Lanes::<S>::COUNT) {
            let zero = Lanes::splat(simd, 0.0);
            let mut fractions = [zero; 3];
            let mut outside = zero;
            for axis in 0..3 {
                let within = Lanes::load(simd, &found.within[axis], start);
                let beyond = Lanes::load(simd, &points[axis], start) - within;
                let place = within * Lanes::load(simd, &densities, start);
                fractions[axis] = place - place.floor();
                outside = beyond.mul_add(beyond, outside);
            }
            let mut values = [zero; 4];
            for (value, edges) in values.iter_mut().zip(&edges) {
                let both: S::i32s =
                    S::u32s::from_slice(simd, &edges[start..][..Lanes::<S>::COUNT]).bitcast();
                *value = mix(
                    Lanes::<S>((both << 16 >> 16).to_float()),
                    Lanes((both >> 16).to_float()),
                    fractions[0],
                );
            }
            let [low, high] =
                [mix(values[0], values[1], fractions[1]), mix(values[2], values[3], fractions[1])];
            (mix(low, high, fractions[2]) * (1.0 / STEPS) + outside.sqrt())
                .store(&mut distances, start);
        }
        distances
    }

    pub fn is_plain(&self) -> bool {
        self.looks.is_empty()
    }

    /// Adds a share of the looks of the surface nearest to the first points.
    pub fn add_looks(&self, points: &[Column; 3], share: f32, sums: &mut [Look]) {
        with_simd!(simd_level(), simd => {
            let found = self.locate(simd, points, sums.len());
            for (point, sum) in sums.iter_mut().enumerate() {
                let mut look = PLAIN;
                if !self.is_plain() {
                    let (first, strides, density) = self.corner(&found, point);
                    let mut fractions = [0.0; 3];
                    for (fraction, within) in fractions.iter_mut().zip(&found.within) {
                        *fraction = within[point] * density - (within[point] * density) as i32 as f32;
                    }
                    look = Cell { first, strides, fractions }.mix(&self.looks, unpack);
                }
                for (sum, value) in sum.iter_mut().zip(look) {
                    *sum += value * share;
                }
            }
        });
    }
}

/// Where a batch of points is in a field.
struct Located {
    /// The nearest points of the grid.
    within: [Column; 3],
    /// The index of the brick, of the node in it, and of the coarse node, each in a float's low bits.
    indices: [Column; 3],
}

/// The four edges along x of the cell that starts a list, each with its two ends in its two halves.
#[inline(always)]
fn edges_of(cell: &[i16], row: usize, layer: usize) -> [u32; 4] {
    let edge =
        |start: usize| u32::from(cell[start] as u16) | u32::from(cell[start + 1] as u16) << 16;
    [edge(0), edge(row), edge(layer), edge(row + layer)]
}

impl Located {
    #[inline(always)]
    fn index(&self, kind: usize, point: usize) -> usize {
        (self.indices[kind][point].to_bits() - TWO_TO_23.to_bits()) as usize
    }
}

#[inline(always)]
fn unpack(bytes: &[u8; 8]) -> Look {
    let mut look = [0.0; 8];
    for (value, &byte) in look.iter_mut().zip(bytes) {
        *value = f32::from(byte) * (1.0 / 255.0);
    }
    look
}
