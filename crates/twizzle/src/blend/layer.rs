//! One attribute's deltas, as the cache lines that each target touches, tile by tile.
//!
//! A tile is summed in the first-level cache, and its deltas lie in memory in the order that they
//! are read.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use crate::parallel::for_chunks;
use crate::real::{Lanes, Real, simd_level};

/// Vertices in a tile.
pub(super) const TILE: usize = 1024;
const LINE: usize = 16;
const LINES: usize = 3 * TILE / LINE;

/// Cache lines of work from which threads pay for waking.
const WORTH_THREADS: usize = 32_000;

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LINE]);

/// The lines of one slot in one tile.
#[derive(Clone, Debug)]
struct Span {
    slot: u32,
    lines: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    lines: Vec<Line>,
    /// Where in its tile each line goes.
    places: Vec<u8>,
    /// For each tile.
    spans: Vec<Vec<Span>>,
    /// How many lines each slot has.
    sizes: Vec<usize>,
}

/// One part's share of a slot: ascending vertices, counted from `first`, and their deltas.
pub(super) struct Source<'a> {
    pub slot: usize,
    pub first: usize,
    pub vertices: &'a [u32],
    pub deltas: &'a [[f32; 3]],
}

impl Layer {
    pub fn new<'a>(
        vertex_count: usize,
        slot_count: usize,
        sources: impl Iterator<Item = Source<'a>>,
    ) -> Self {
        let mut tiles: Vec<Vec<Source<'_>>> =
            (0..vertex_count.div_ceil(TILE)).map(|_| Vec::new()).collect();
        for source in sources.filter(|source| !source.deltas.is_empty()) {
            let (tile_of, mut deltas) =
                (|vertex: u32| (source.first + vertex as usize) / TILE, source.deltas);
            for vertices in source.vertices.chunk_by(|&a, &b| tile_of(a) == tile_of(b)) {
                tiles[tile_of(vertices[0])].push(Source {
                    vertices,
                    deltas: deltas.split_off(..vertices.len()).unwrap_or_default(),
                    ..source
                });
            }
        }
        let mut layer = Self { sizes: vec![0; slot_count], ..Self::default() };
        for sources in tiles {
            let spans = sources
                .iter()
                .map(|source| layer.add(source))
                .filter(|span| !span.lines.is_empty())
                .collect();
            layer.spans.push(spans);
        }
        layer.lines.shrink_to_fit();
        layer.places.shrink_to_fit();
        layer
    }

    fn add(&mut self, source: &Source<'_>) -> Span {
        let start = self.lines.len();
        let floats = source.vertices.iter().zip(source.deltas).flat_map(|(&vertex, &delta)| {
            (3 * ((source.first + vertex as usize) % TILE)..).zip(delta)
        });
        for (index, value) in floats.filter(|(_, value)| *value != 0.0) {
            if self.places[start..].last() != Some(&((index / LINE) as u8)) {
                self.places.push((index / LINE) as u8);
                self.lines.push(Line([0.0; LINE]));
            }
            self.lines[self.places.len() - 1].0[index % LINE] = value;
        }
        self.sizes[source.slot] += self.lines.len() - start;
        Span { slot: source.slot as u32, lines: start as u32..self.lines.len() as u32 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.lines[..])
            + self.places.len()
            + self
                .spans
                .iter()
                .map(|spans| size_of_val(spans) + size_of_val(&spans[..]))
                .sum::<usize>()
    }

    /// Writes `base` plus the weighted deltas.
    pub fn apply<T: Copy + Send + Sync>(
        &self,
        weights: &[f32],
        base: &[T],
        out: &mut [T],
        io: impl Attribute<T>,
    ) {
        let work: usize = self
            .sizes
            .iter()
            .zip(weights)
            .filter(|(_, weight)| **weight != 0.0)
            .map(|(size, _)| size)
            .sum();
        let is_large = work + 3 * base.len() / LINE >= WORTH_THREADS;
        for_chunks(
            (base, out),
            TILE,
            if is_large { 2 * TILE } else { usize::MAX },
            |start, (base, out)| {
                let mut sums = [Line([0.0; LINE]); LINES];
                for ((spans, base), out) in self.spans[start / TILE..]
                    .iter()
                    .zip(base.chunks(TILE))
                    .zip(out.chunks_mut(TILE))
                {
                    let Some(first) =
                        spans.iter().position(|span| weights[span.slot as usize] != 0.0)
                    else {
                        out.copy_from_slice(base);
                        continue;
                    };
                    io.load(base, &mut bytemuck::cast_slice_mut(&mut sums)[..base.len()]);
                    dispatch!(simd_level(), simd => self.accumulate(simd, &spans[first..], weights, &mut sums));
                    io.store(&bytemuck::cast_slice(&sums)[..base.len()], base, out);
                }
            },
        );
    }

    #[inline(always)]
    fn accumulate<S: Simd>(
        &self,
        simd: S,
        spans: &[Span],
        weights: &[f32],
        sums: &mut [Line; LINES],
    ) {
        for Span { slot, lines } in spans {
            let (weight, lines) =
                (weights[*slot as usize], lines.start as usize..lines.end as usize);
            if weight == 0.0 {
                continue;
            }
            let weight = Lanes::splat(simd, weight);
            for (line, &place) in self.lines[lines.clone()].iter().zip(&self.places[lines]) {
                let sum = &mut sums[usize::from(place)].0;
                for start in
                    (0..LINE / Lanes::<S>::COUNT).map(|register| register * Lanes::<S>::COUNT)
                {
                    Lanes::load(simd, &line.0, start)
                        .mul_add(weight, Lanes::load(simd, sum, start))
                        .store(sum, start);
                }
            }
        }
    }

    /// Calls `take(vertex, slot, axis, value)` for every number in a tile that is not zero.
    pub fn for_each_in(&self, tile: usize, mut take: impl FnMut(usize, u32, usize, f32)) {
        for (slot, line) in self.spans[tile]
            .iter()
            .flat_map(|span| span.lines.clone().map(|line| (span.slot, line as usize)))
        {
            let floats = (usize::from(self.places[line]) * LINE..).zip(self.lines[line].0);
            floats
                .filter(|(_, value)| *value != 0.0)
                .for_each(|(index, value)| take(tile * TILE + index / 3, slot, index % 3, value));
        }
    }
}

/// How an attribute goes into a tile's sums and comes out again.
pub(super) trait Attribute<T>: Sync {
    fn load(&self, base: &[T], sums: &mut [[f32; 3]]);
    fn store(&self, sums: &[[f32; 3]], base: &[T], out: &mut [T]);
}

pub(super) struct Position;

impl Attribute<[f32; 3]> for Position {
    fn load(&self, base: &[[f32; 3]], sums: &mut [[f32; 3]]) {
        sums.copy_from_slice(base);
    }

    fn store(&self, sums: &[[f32; 3]], _: &[[f32; 3]], out: &mut [[f32; 3]]) {
        out.copy_from_slice(sums);
    }
}

/// A normal or a tangent, which goes back to length 1.
pub(super) struct Direction;

impl<const N: usize> Attribute<[f32; N]> for Direction {
    fn load(&self, base: &[[f32; N]], sums: &mut [[f32; 3]]) {
        sums.iter_mut().zip(base).for_each(|(sum, base)| sum.copy_from_slice(&base[..3]));
    }

    fn store(&self, sums: &[[f32; 3]], base: &[[f32; N]], out: &mut [[f32; N]]) {
        dispatch!(simd_level(), _simd => {
            for ((out, base), &[x, y, z]) in out.iter_mut().zip(base).zip(sums) {
                let unit = crate::real::Vec3::new(x, y, z).normalized();
                *out = *base;
                out[..3].copy_from_slice(&[unit.x, unit.y, unit.z]);
            }
        });
    }
}
