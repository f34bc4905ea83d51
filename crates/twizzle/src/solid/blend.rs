//! The field of one in-between: both shapes' fields, carried along the flow and blended.

use fearless_simd::Simd;
use nalgebra::Vector3;

use super::contour::{NODES, SIDE, Samples, bits_below};
use super::field::{Field, UPRIGHT};
use super::flow::Ways;
use super::volume::{BATCH, BRICK, Column, Place, node_of, place_of, point_of};
use crate::real::{Lanes, Real, simd_level, with_simd};

/// A brick is sampled at every fourth node, then every second, then at each. A new node is only
/// looked up if what the coarser ones say of it is nearer the surface than this. That allows for
/// a limb of the least thickness between them, in a flow that squeezes it by 1.6.
const DOUBTFUL: [f32; 2] = [3.4, 1.15];

/// How far a fillet stands out, beside its width. With less it eats into thin limbs, and with more
/// the surface leaves the band in which distances are exact, and gets bumpy.
const SWELL: f32 = 0.2;

pub(super) struct Blend<'a> {
    pub fields: [&'a Field; 2],
    /// What takes a point of the morph's grid to each field's.
    pub offsets: [Vector3<f32>; 2],
    pub ways: &'a Ways,
    /// The ways' nodes for each cell.
    pub density: f32,
    pub t: f32,
    /// The width of the fillet where the two surfaces cross.
    pub fillet: f32,
}

impl Blend<'_> {
    /// The whole way, from start to end, of what is passing a point. A fourth number pads it.
    #[inline(always)]
    pub fn way(&self, [x, y, z]: [f32; 3]) -> [f32; 4] {
        let cell = self.ways.cell([x * self.density, y * self.density, z * self.density]);
        cell.mix(&self.ways.items, |&way| way)
    }

    /// For up to a batch of points, where what is passing each came from and where it is going,
    /// in the two fields' grids.
    fn ends(&self, points: &[[f32; 3]]) -> Ends {
        let mut ends = [[[0.0; BATCH]; 3]; 2];
        for (index, &point) in points.iter().enumerate().take(BATCH) {
            let way = self.way(point);
            for axis in 0..3 {
                [ends[0][axis][index], ends[1][axis][index]] =
                    self.ends_along(axis, point[axis], way[axis]);
            }
        }
        ends
    }

    #[inline(always)]
    fn ends_along<T: Real>(&self, axis: usize, at: T, way: T) -> [T; 2] {
        let start = at - way * self.t;
        [start + self.offsets[0][axis], start + way + self.offsets[1][axis]]
    }

    fn blended(&self, ends: &Ends, count: usize) -> Column {
        let mut distances = self.fields[0].distances(&ends[0], count);
        // Past half way, the first shape's far parts go as soon as it counts for less. Lingering
        // there gives them time to draw in.
        let past = 2.0 * self.t - 1.0;
        let share = 0.5 + 0.5 * past * past.abs() * (2.0 - past.abs());
        let union = share.min(1.0 - share);
        let sharpness = self.fillet.max(f32::EPSILON).recip();
        for (a, b) in distances.iter_mut().zip(self.fields[1].distances(&ends[1], count)) {
            // The last term leans to the union, which is reached half way. Without it, thin limbs
            // that the flow does not line up exactly would melt. Its crease, where the two surfaces
            // cross, is rounded off by a cubic.
            let apart = (*a - b).abs();
            let within = (1.0 - apart * sharpness).max(0.0);
            let rounding = within * within * (SWELL * self.fillet - (1.0 - 2.0 * SWELL) * apart);
            *a += (b - *a) * share - union * (apart + rounding);
        }
        distances
    }

    /// The field at any points. It is negative inside.
    pub fn distances(&self, points: &[[f32; 3]], out: &mut [f32]) {
        for (points, out) in points.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            out.copy_from_slice(&self.blended(&self.ends(points), points.len())[..out.len()]);
        }
    }

    /// Sets the colours at some points, and tilts their unit normals. Either list may be empty.
    pub fn paint(&self, points: &[[f32; 3]], colors: &mut [[f32; 4]], normals: &mut [[f32; 3]]) {
        for (points, first) in points.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let [starts, ends] = &self.ends(points);
            let looks = &mut [[0.0; 8]; BATCH][..points.len()];
            self.fields[0].add_looks(starts, 1.0 - self.t, looks);
            self.fields[1].add_looks(ends, self.t, looks);
            for (color, look) in colors.iter_mut().skip(first).zip(&*looks) {
                *color = [look[0].min(1.0), look[1].min(1.0), look[2].min(1.0), 1.0];
            }
            for (normal, look) in normals.iter_mut().skip(first).zip(&*looks) {
                let tilt = Vector3::new(look[4], look[5], look[6]).add_scalar(-UPRIGHT);
                *normal = (Vector3::from(*normal) + tilt).normalize().into();
            }
        }
    }

    /// Samples a brick for a contour. A node's value, and whether it is looked up or interpolated,
    /// depends only on nodes in the same faces, so two bricks agree.
    pub fn fill(&self, place: Place, samples: &mut Samples) -> bool {
        let mut brick = Brick { first: point_of(node_of(place, [0; 3])), ways: [[0.0; 4]; 27] };
        for (way, local) in brick.ways.iter_mut().zip(const { &locals::<27>(3) }) {
            *way = self.way((Vector3::from(brick.first) + Vector3::from(*local)).into());
        }
        let mut coarse = [0.0; 27];
        self.look_up(&brick, const { &locals::<27>(3) }, &[(1 << 27) - 1], &mut coarse);
        let mut middling = [0.0; 128];
        self.refine::<3, 5>(
            &brick,
            const { &locals::<125>(5) },
            &coarse,
            DOUBTFUL[0],
            &mut middling,
        ) && self.refine::<5, SIDE>(
            &brick,
            const { &locals::<NODES>(SIDE) },
            &middling,
            DOUBTFUL[1],
            samples,
        )
    }

    /// From `FROM` nodes a side to `TO`. Returns `false` if none of them would be near the surface.
    fn refine<const FROM: usize, const TO: usize>(
        &self,
        brick: &Brick,
        locals: &[[f32; 3]],
        coarse: &[f32],
        doubtful: f32,
        fine: &mut [f32],
    ) -> bool {
        let coarse = &coarse[..FROM * FROM * FROM];
        let near = coarse.iter().filter(|&&value| value < doubtful).count();
        if near == 0 || coarse.iter().all(|&value| value < -doubtful) {
            return false;
        }
        upsample::<FROM, TO>(coarse, fine);
        let mut wanted = bits_below(fine, doubtful);
        for ((wanted, deep), new) in
            wanted.iter_mut().zip(bits_below(fine, -doubtful)).zip(const { new_nodes(TO) })
        {
            *wanted &= !deep & new;
        }
        self.look_up(brick, locals, &wanted, fine);
        true
    }

    /// Sets the values of those of a brick's nodes whose bits are set.
    fn look_up(&self, brick: &Brick, locals: &[[f32; 3]], wanted: &[u64], values: &mut [f32]) {
        let mut nodes = [0_u16; NODES];
        let mut count = 0;
        for (word, mut bits) in wanted.iter().copied().enumerate() {
            while bits != 0 {
                nodes[count] = word as u16 * 64 + bits.trailing_zeros() as u16;
                count += 1;
                bits &= bits - 1;
            }
        }
        let mut places = [[0.0; BATCH]; 3];
        let mut ends = [places; 2];
        for nodes in nodes[..count].chunks(BATCH) {
            for (index, &node) in nodes.iter().enumerate() {
                [places[0][index], places[1][index], places[2][index]] = locals[node as usize];
            }
            with_simd!(simd_level(), simd => self.ends_in(simd, brick, &places, nodes.len(), &mut ends));
            for (&node, distance) in nodes.iter().zip(&self.blended(&ends, nodes.len())) {
                values[node as usize] = *distance;
            }
        }
    }

    /// Like [`ends`](Self::ends) for places in a brick, where the flow is smooth enough to be
    /// taken as quadratic along each axis. That needs no look-ups.
    #[inline(always)]
    fn ends_in<S: Simd>(
        &self,
        simd: S,
        brick: &Brick,
        places: &[Column; 3],
        count: usize,
        ends: &mut Ends,
    ) {
        let zero = Lanes::splat(simd, 0.0);
        for start in (0..count).step_by(Lanes::<S>::COUNT) {
            let mut weights = [[zero; 3]; 3];
            for (weights, places) in weights.iter_mut().zip(places) {
                // Lagrange's weights for nodes at -1, 0 and 1. They are exact at those nodes.
                let at = Lanes::load(simd, places, start) * (2.0 / BRICK as f32) - 1.0;
                *weights = [at * (at - 1.0) * 0.5, -(at * at) + 1.0, at * (at + 1.0) * 0.5];
            }
            for axis in 0..3 {
                let mut way = zero;
                for z in 0..3 {
                    let mut layer = zero;
                    for y in 0..3 {
                        let ways = &brick.ways[3 * (y + 3 * z)..][..3];
                        let ways = [ways[0][axis], ways[1][axis], ways[2][axis]];
                        let row = weights[0][2].mul_add(
                            zero.constant(ways[2]),
                            weights[0][1].mul_add(zero.constant(ways[1]), weights[0][0] * ways[0]),
                        );
                        layer = row.mul_add(weights[1][y], layer);
                    }
                    way = layer.mul_add(weights[2][z], way);
                }
                let [from, to] = self.ends_along(
                    axis,
                    Lanes::load(simd, &places[axis], start) + brick.first[axis],
                    way,
                );
                from.store(&mut ends[0][axis], start);
                to.store(&mut ends[1][axis], start);
            }
        }
    }
}

/// A batch of points in each of the two fields' grids, by coordinate.
type Ends = [[Column; 3]; 2];

struct Brick {
    /// Its first node.
    first: [f32; 3],
    /// The flow at every fourth node.
    ways: [[f32; 4]; 27],
}

/// The places in a brick of `side` evenly spaced nodes a side.
const fn locals<const COUNT: usize>(side: usize) -> [[f32; 3]; COUNT] {
    let mut locals = [[0.0; 3]; COUNT];
    let mut node = 0;
    while node < COUNT {
        let [x, y, z] = place_of(node, [side; 3]);
        let spacing = BRICK / (side - 1);
        locals[node] = point_of([x * spacing, y * spacing, z * spacing]);
        node += 1;
    }
    locals
}

/// A bit for each node of a cube that a cube of half the resolution lacks.
const fn new_nodes(side: usize) -> [u64; NODES.div_ceil(64)] {
    let mut words = [0; _];
    let mut index = 0;
    while index < side * side * side {
        let is_new = ((index % side) | (index / side % side) | (index / side / side)) & 1;
        words[index / 64] |= (is_new as u64) << (index % 64);
        index += 1;
    }
    words
}

/// Doubles a cube's resolution, one axis after another.
fn upsample<const FROM: usize, const TO: usize>(coarse: &[f32], fine: &mut [f32]) {
    fn fill_between(values: &mut [f32], length: usize, gaps: usize) {
        for gap in 0..gaps {
            let (before, rest) = values[2 * gap * length..].split_at_mut(length);
            let (between, after) = rest.split_at_mut(length);
            for ((between, before), after) in between.iter_mut().zip(before).zip(&after[..length]) {
                *between = (*before + after) * 0.5;
            }
        }
    }
    for z in 0..FROM {
        let layer = &mut fine[2 * z * TO * TO..][..TO * TO];
        for y in 0..FROM {
            let from = &coarse[(y + z * FROM) * FROM..][..FROM];
            for (x, value) in layer[2 * y * TO..][..TO].iter_mut().enumerate() {
                *value = (from[x / 2] + from[x.div_ceil(2)]) * 0.5;
            }
        }
        fill_between(layer, TO, FROM - 1);
    }
    fill_between(fine, TO * TO, FROM - 1);
}
