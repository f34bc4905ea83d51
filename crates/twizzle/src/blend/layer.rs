//! One attribute's deltas, as the cache lines that each target touches, tile by tile.
//!
//! A tile is summed in the first-level cache, and its deltas lie in memory in the order that they
//! are read.

use std::ops::Range;

use fearless_simd::Simd;

use crate::parallel::for_chunks;
use crate::real::{Lanes, Real, simd_level, with_simd};

/// Vertices in a tile.
pub(super) const TILE: usize = 1024;
/// Floats in a cache line.
const LINE: usize = 16;

/// Cache lines of work from which threads pay for waking, with one call a frame.
const WORTH_THREADS: usize = 64_000;

/// One cache line of floats.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Line([f32; LINE]);

/// A tile's vectors, being summed.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sums([[f32; 3]; TILE]);

impl Sums {
    const ZERO: Self = Self([[0.0; 3]; TILE]);
}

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
    /// For each tile, the runs of lines that each slot has there.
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
            let tile_of = |vertex: u32| (source.first + vertex as usize) / TILE;
            let mut deltas = source.deltas;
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

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Cache lines that these weights touch.
    fn work(&self, weights: &[f32]) -> usize {
        let active = self.sizes.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
        active.map(|(size, _)| size).sum()
    }

    fn is_active(&self, tile: usize, weights: &[f32]) -> bool {
        self.spans[tile].iter().any(|span| weights[span.slot as usize] != 0.0)
    }

    /// Adds a tile's weighted deltas to its sums.
    fn add_to(&self, sums: &mut Sums, tile: usize, weights: &[f32]) {
        with_simd!(simd_level(), simd => self.accumulate(simd, &self.spans[tile], weights, sums));
    }

    /// Writes `base` plus the weighted deltas, from a tile's first vertex on.
    pub fn apply<T: Copy + Send + Sync>(
        &self,
        weights: &[f32],
        first_tile: usize,
        base: &[T],
        out: &mut [T],
        io: impl Attribute<T>,
    ) {
        for_tiles(first_tile, base, out, self.work(weights), |first, base, out| {
            let mut sums = Sums::ZERO;
            for ((tile, base), out) in (first..).zip(base.chunks(TILE)).zip(out.chunks_mut(TILE)) {
                if self.is_active(tile, weights) {
                    io.load(base, &mut sums.0[..base.len()]);
                    self.add_to(&mut sums, tile, weights);
                    io.store(&sums.0[..base.len()], base, out);
                } else {
                    out.copy_from_slice(base);
                }
            }
        });
    }

    /// Like [`apply`](Self::apply) for normals, of which some targets tilt the tangent planes.
    pub fn apply_with_tilts(
        &self,
        tilts: &[Self; 2],
        weights: &[f32],
        first_tile: usize,
        base: &[[f32; 3]],
        out: &mut [[f32; 3]],
    ) {
        let layers = [self, &tilts[0], &tilts[1]];
        let work = layers.iter().map(|layer| layer.work(weights)).sum();
        for_tiles(first_tile, base, out, work, |first, base, out| {
            for ((tile, base), out) in (first..).zip(base.chunks(TILE)).zip(out.chunks_mut(TILE)) {
                if !layers.iter().any(|layer| layer.is_active(tile, weights)) {
                    out.copy_from_slice(base);
                    continue;
                }
                let mut sums = [Sums::ZERO; 3];
                for (layer, sums) in layers.iter().zip(&mut sums) {
                    layer.add_to(sums, tile, weights);
                }
                let [Sums(normals), Sums(along_u), Sums(along_v)] = &mut sums;
                with_simd!(simd_level(), _simd => {
                    for (((sum, &own), &u), &v) in normals.iter_mut().zip(base).zip(&*along_u).zip(&*along_v) {
                        let change = super::normals::change(own, [u, v]);
                        *sum = [sum[0] + own[0] + change.x, sum[1] + own[1] + change.y, sum[2] + own[2] + change.z];
                    }
                });
                Direction.store(&normals[..base.len()], base, out);
            }
        });
    }

    #[inline(always)]
    fn accumulate<S: Simd>(&self, simd: S, spans: &[Span], weights: &[f32], sums: &mut Sums) {
        for Span { slot, lines } in spans {
            let weight = weights[*slot as usize];
            let lines = lines.start as usize..lines.end as usize;
            if weight == 0.0 {
                continue;
            }
            let weight = Lanes::splat(simd, weight);
            for (line, &place) in self.lines[lines.clone()].iter().zip(&self.places[lines]) {
                let sum =
                    &mut sums.0.as_flattened_mut().as_chunks_mut::<LINE>().0[usize::from(place)];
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
            for (index, value) in floats.filter(|(_, value)| *value != 0.0) {
                take(tile * TILE + index / 3, slot, index % 3, value);
            }
        }
    }
}

/// Calls `work(first_tile, base, out)` on runs of tiles, on several threads if `lines` are many.
fn for_tiles<T: Send + Sync>(
    first_tile: usize,
    base: &[T],
    out: &mut [T],
    lines: usize,
    work: impl Fn(usize, &[T], &mut [T]) + Sync,
) {
    let base = &base[first_tile * TILE..][..out.len()];
    let is_large = lines + 3 * base.len() / LINE >= WORTH_THREADS;
    let worth_threads = if is_large { 2 * TILE } else { usize::MAX };
    for_chunks((base, out), TILE, worth_threads, |start, (base, out)| {
        work(first_tile + start / TILE, base, out)
    });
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
        for (sum, base) in sums.iter_mut().zip(base) {
            sum.copy_from_slice(&base[..3]);
        }
    }

    fn store(&self, sums: &[[f32; 3]], base: &[[f32; N]], out: &mut [[f32; N]]) {
        with_simd!(simd_level(), _simd => {
            for ((out, base), &[x, y, z]) in out.iter_mut().zip(base).zip(sums) {
                let unit = crate::real::Vec3::new(x, y, z).normalized();
                *out = *base;
                out[..3].copy_from_slice(&[unit.x, unit.y, unit.z]);
            }
        });
    }
}
