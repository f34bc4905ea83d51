//! One brick's share of a surface.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use nalgebra::Vector3;

use super::cases::CASES;
use crate::real::{Lanes, simd_level, with_simd};
use crate::solid::volume::{BRICK, Place, node_of, place_of, point_of};
use crate::spatial::Pieces;

/// Nodes along a brick's side. Those on its faces are also its neighbours'.
pub(in crate::solid) const SIDE: usize = BRICK + 1;
const LAYER: usize = SIDE * SIDE;
pub(in crate::solid) const NODES: usize = LAYER * SIDE;
const STRIDES: Place = [1, SIDE, LAYER];

/// A field's values at a brick's nodes, negative inside, padded to whole words of bits.
pub(in crate::solid) type Samples = [f32; NODES.next_multiple_of(64)];

/// A vertex keeps this far from its edge's ends, so that none coincide and get welded by a slicer.
const CLEARANCE: f32 = 0.02;

/// A bit for each node of a layer, with x running fastest.
const ALL: u128 = (1 << LAYER) - 1;
const FIRST_ROW: u128 = (1 << SIDE) - 1;
const FIRST_COLUMN: u128 = ALL / FIRST_ROW;
const LAST_ROW: u128 = FIRST_ROW << (LAYER - SIDE);
const LAST_COLUMN: u128 = FIRST_COLUMN << BRICK;
/// The nodes that are the lowest corner of a cell.
const CELLS: u128 = ALL & !LAST_ROW & !LAST_COLUMN;

/// Each case's triangles, as offsets from the cell's first [edge number](edge_number).
static TRIANGLES: LazyLock<Vec<Vec<[u16; 3]>>> = LazyLock::new(|| {
    let number = |(corner, axis): (usize, usize)| {
        edge_number([corner & 1, corner >> 1 & 1, corner >> 2], axis) as u16
    };
    CASES.iter().map(|case| case.iter().map(|triangle| triangle.map(number)).collect()).collect()
});

/// Numbers the edges of a brick by their lower node and their axis, layer by layer.
fn edge_number([x, y, z]: Place, axis: usize) -> usize {
    (z * 3 + axis) * LAYER + y * SIDE + x
}

#[derive(Debug, Default)]
pub(super) struct Patch {
    pub brick: Place,
    /// Each vertex's edge number. The brick's own vertices come first, in order. The rest are on
    /// its upper faces, and are copies of its neighbours' own.
    pub edges: Vec<u16>,
    pub own_count: usize,
    pub positions: Vec<[f32; 3]>,
    /// For each vertex, the summed normals of its triangles, each twice as long as its area.
    pub normals: Vec<[f32; 4]>,
    pub triangles: Vec<[u16; 3]>,
    /// Each vertex's connected piece of this patch.
    pub piece_of: Vec<u16>,
    /// What each piece adds to the volume of the closed surface that it is a part of.
    pub volumes: Vec<f32>,
    /// Whether the surface crosses each face: the lower and the upper one for x, y and z.
    pub exits: [[bool; 2]; 3],
    pieces: Pieces,
}

impl Patch {
    pub fn clear(&mut self) {
        self.edges.clear();
        self.own_count = 0;
        self.positions.clear();
        self.normals.clear();
        self.triangles.clear();
        self.piece_of.clear();
        self.volumes.clear();
        self.exits = Default::default();
    }

    /// Fills a cleared patch.
    pub fn build(&mut self, samples: &Samples) {
        let inside = layers(samples);
        let is_mixed = |mask: u128, layers: &[u128]| {
            layers.iter().any(|layer| layer & mask != 0)
                && layers.iter().any(|layer| !layer & mask != 0)
        };
        self.exits = [
            [is_mixed(FIRST_COLUMN, &inside), is_mixed(LAST_COLUMN, &inside)],
            [is_mixed(FIRST_ROW, &inside), is_mixed(LAST_ROW, &inside)],
            [is_mixed(ALL, &inside[..1]), is_mixed(ALL, &inside[BRICK..])],
        ];
        let mut vertex_of = [0; 3 * NODES];
        self.add_vertices(samples, &inside, true, &mut vertex_of);
        self.own_count = self.edges.len();
        self.add_vertices(samples, &inside, false, &mut vertex_of);
        self.add_triangles(&inside, &vertex_of);
        self.find_pieces();
        self.measure();
    }

    fn add_vertices(
        &mut self,
        samples: &Samples,
        inside: &[u128; SIDE],
        own: bool,
        vertex_of: &mut [u16],
    ) {
        let first = point_of(node_of(self.brick, [0; 3]));
        for (z, &layer) in inside.iter().enumerate() {
            let owned = if z < BRICK { CELLS } else { 0 };
            let crossed = [
                (layer ^ layer >> 1) & !LAST_COLUMN,
                (layer ^ layer >> SIDE) & !LAST_ROW,
                layer ^ inside[(z + 1).min(BRICK)],
            ];
            for axis in 0..3 {
                for node in ones(crossed[axis] & if own { owned } else { !owned }) {
                    let from = samples[z * LAYER + node];
                    let to = samples[z * LAYER + node + STRIDES[axis]];
                    let share = (from / (from - to)).clamp(CLEARANCE, 1.0 - CLEARANCE);
                    let along = |other: usize| if other == axis { share } else { 0.0 };
                    let edge = (z * 3 + axis) * LAYER + node;
                    vertex_of[edge] = self.edges.len() as u16;
                    self.edges.push(edge as u16);
                    self.positions.push([
                        first[0] + (node % SIDE) as u8 as f32 + along(0),
                        first[1] + (node / SIDE) as u8 as f32 + along(1),
                        first[2] + z as u8 as f32 + along(2),
                    ]);
                }
            }
        }
    }

    fn add_triangles(&mut self, inside: &[u128; SIDE], vertex_of: &[u16]) {
        let cases = &*TRIANGLES;
        for z in 0..BRICK {
            let [lower, upper] = [inside[z], inside[z + 1]];
            let in_any_corner =
                |nodes: u128| nodes | nodes >> 1 | nodes >> SIDE | nodes >> (SIDE + 1);
            for node in ones(in_any_corner(lower | upper) & in_any_corner(!(lower & upper)) & CELLS)
            {
                let corners = |layer: u128| {
                    let nodes = (layer >> node) as usize;
                    nodes & 3 | (nodes >> SIDE & 3) << 2
                };
                let vertices = &vertex_of[z * 3 * LAYER + node..];
                for &[a, b, c] in &cases[corners(lower) | corners(upper) << 4] {
                    self.triangles.push([
                        vertices[a as usize],
                        vertices[b as usize],
                        vertices[c as usize],
                    ]);
                }
            }
        }
    }

    /// Triangles come in the order of their cells, so nearly each takes its piece from a vertex
    /// that has one, and few have two pieces to join.
    fn find_pieces(&mut self) {
        const UNSEEN: u16 = u16::MAX;
        self.piece_of.resize(self.positions.len(), UNSEEN);
        self.pieces.reset(0);
        for &[a, b, c] in &self.triangles {
            let [a, b, c] = [a as usize, b as usize, c as usize];
            let known = [self.piece_of[a], self.piece_of[b], self.piece_of[c]];
            let mut piece = known[0].min(known[1]).min(known[2]);
            let past_highest = known[0]
                .wrapping_add(1)
                .max(known[1].wrapping_add(1))
                .max(known[2].wrapping_add(1));
            if piece == UNSEEN {
                piece = self.pieces.add() as u16;
            } else if past_highest != piece + 1 {
                for other in known.into_iter().filter(|&other| other != UNSEEN) {
                    self.pieces.join(piece.into(), other.into());
                }
            }
            [self.piece_of[a], self.piece_of[b], self.piece_of[c]] = [piece; 3];
        }
        let numbers = self.pieces.numbered();
        for piece in &mut self.piece_of {
            *piece = numbers[*piece as usize] as u16;
        }
        self.volumes.resize(numbers.iter().max().map_or(0, |&last| last as usize + 1), 0.0);
    }

    fn measure(&mut self) {
        /// Each of a triangle's three corners counts six times its cone's volume.
        const CORNER_SHARE: f32 = 1.0 / 18.0;
        self.normals.resize(self.positions.len(), [0.0; 4]);
        for &[a, b, c] in &self.triangles {
            let [a, b, c] = [a as usize, b as usize, c as usize];
            let corner = |vertex: usize| Vector3::from(self.positions[vertex]);
            let normal = (corner(b) - corner(a)).cross(&(corner(c) - corner(a)));
            // The fourth number sums six times the volume of each triangle's cone from zero.
            let added = [normal.x, normal.y, normal.z, normal.dot(&corner(a))];
            for vertex in [a, b, c] {
                for (sum, added) in self.normals[vertex].iter_mut().zip(added) {
                    *sum += added;
                }
            }
        }
        if let [only] = &mut self.volumes[..] {
            *only = self.normals.iter().map(|normal| normal[3]).sum::<f32>() * CORNER_SHARE;
            return;
        }
        for (normal, &piece) in self.normals.iter().zip(&self.piece_of) {
            self.volumes[piece as usize] += normal[3] * CORNER_SHARE;
        }
    }

    /// The brick that a copied vertex belongs to, and its edge number there.
    pub fn owner(&self, vertex: usize) -> (Place, u16) {
        let [x, y, row] = place_of(self.edges[vertex].into(), [SIDE, SIDE, 0]);
        let node = node_of(self.brick, [x, y, row / 3]);
        (node.map(|at| at / BRICK), edge_number(node.map(|at| at % BRICK), row % 3) as u16)
    }
}

/// The numbers of the bits that are set.
fn ones(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// For each layer, a bit for each node that is inside.
fn layers(samples: &Samples) -> [u128; SIDE] {
    let words = bits_below(samples, 0.0);
    std::array::from_fn(|z| {
        let first = z * LAYER / 64;
        let shift = z * LAYER % 64;
        let word = |offset: usize| u128::from(words.get(first + offset).copied().unwrap_or(0));
        ((word(0) | word(1) << 64) >> shift | word(2) << 64 << (64 - shift)) & ALL
    })
}

/// A bit for each value that is below `limit`. The values come in whole words, and are at most a brick's.
pub(in crate::solid) fn bits_below(values: &[f32], limit: f32) -> [u64; NODES.div_ceil(64)] {
    #[inline(always)]
    fn word_of<S: Simd>(values: &[f32], limit: Lanes<S>) -> u64 {
        let mut word = 0;
        for start in (0..64).step_by(Lanes::<S>::COUNT) {
            word |=
                Lanes::load(limit.simd(), values, start).0.simd_lt(limit.0).to_bitmask() << start;
        }
        word
    }
    let mut words = [0; _];
    with_simd!(simd_level(), simd => {
        for (word, values) in words.iter_mut().zip(values.as_chunks::<64>().0) {
            *word = word_of(values, Lanes::splat(simd, limit));
        }
    });
    words
}
