//! Improves a pairing by cutting it into blocks of neighbours and solving each exactly.

use fearless_simd::{f32x16, i32x16, prelude::*};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::assignment::{Workspace, solve};
use crate::parallel::join;
use crate::real::{simd_level, with_simd};
use crate::spatial::median::{Tagged, cut, dot};

pub(super) const BLOCK: usize = 32;
const WIDTH: usize = BLOCK / 16;

/// Pairs from which threads pay for waking.
const WORTH_THREADS: usize = 512;

/// The middles of two paired clusters, each tagged with its number.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    pub a: Tagged,
    pub b: Tagged,
}

impl Pair {
    /// Twice the midpoint. Pairs that would gain by swapping cross each other halfway.
    #[inline(always)]
    fn halfway(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.a.point[axis] + self.b.point[axis])
    }
}

/// Each `seed` cuts differently, so that the next sweep reaches across this one's borders.
pub(super) fn sweep(pairs: &mut [Pair], spare: &mut [Pair], seed: u64) {
    descend(pairs, spare, false, Xoshiro256PlusPlus::seed_from_u64(seed), &mut Vec::new());
}

/// Each cut copies from one buffer to the other. The results must end up in `spare` if `swapped`.
fn descend(
    pairs: &mut [Pair],
    spare: &mut [Pair],
    swapped: bool,
    mut random: Xoshiro256PlusPlus,
    scratch: &mut Vec<i32>,
) {
    if pairs.len() <= BLOCK {
        with_simd!(simd_level(), simd => solve_block(simd, pairs));
        if swapped {
            spare.copy_from_slice(pairs);
        }
        return;
    }
    let blocks = pairs.len().div_ceil(BLOCK);
    // Cutting off centre, and elsewhere each time, lets pairs meet that the last sweep kept apart.
    let share: f32 = random.random_range(0.3..0.7);
    let count = ((blocks as f32 * share).round() as usize).clamp(1, blocks - 1) * BLOCK;
    let direction = long_chord(pairs, &mut random);
    cut(pairs, count, |pair| dot(pair.halfway(), direction), spare, scratch);

    let other = Xoshiro256PlusPlus::seed_from_u64(random.random());
    let (low, high) = spare.split_at_mut(count);
    let (spare_low, spare_high) = pairs.split_at_mut(count);
    if low.len() + high.len() >= WORTH_THREADS {
        join(
            true,
            || descend(low, spare_low, !swapped, random, scratch),
            || descend(high, spare_high, !swapped, other, &mut Vec::new()),
        );
    } else {
        descend(low, spare_low, !swapped, random, scratch);
        descend(high, spare_high, !swapped, other, scratch);
    }
}

/// The longest of a few random chords: random, yet mostly across the longer side.
fn long_chord(pairs: &[Pair], random: &mut Xoshiro256PlusPlus) -> [f32; 3] {
    let mut chord = || {
        let [from, to] = [(); 2].map(|()| pairs[random.random_range(..pairs.len())].halfway());
        [0, 1, 2].map(|axis| to[axis] - from[axis])
    };
    (1..3).fold(chord(), |longest, _| {
        Some(chord()).filter(|new| dot(*new, *new) > dot(longest, longest)).unwrap_or(longest)
    })
}

#[inline(always)]
fn solve_block<S: Simd>(simd: S, pairs: &mut [Pair]) {
    let count = pairs.len();
    let mut a = [[0.0; BLOCK]; 3];
    let mut b = [[0.0; BLOCK]; 3];
    for (index, pair) in pairs.iter().enumerate() {
        for axis in 0..3 {
            (a[axis][index], b[axis][index]) = (pair.a.point[axis], pair.b.point[axis]);
        }
    }
    let a = normalized(simd, &a, count);
    let b = normalized(simd, &b, count);

    // Squared distances reach 4 * RADIUS², which leaves room for the solver's sums and the index.
    const APART: i32 = 1 << 28;
    let mut costs = [[i32x16::splat(simd, 0); WIDTH]; BLOCK];
    for (row, costs) in costs.iter_mut().enumerate() {
        for (k, costs) in costs.iter_mut().enumerate() {
            let columns = i32x16::from_fn(simd, |lane| (16 * k + lane) as i32);
            let [x, y, z] = [
                b[0][k] - a[0][row / 16][row % 16],
                b[1][k] - a[1][row / 16][row % 16],
                b[2][k] - a[2][row / 16][row % 16],
            ];
            let square: i32x16<S> = (x * x + y * y + z * z).to_int();
            // Padding pairs only with padding.
            let (with_points, with_padding) =
                if row < count { (square, APART) } else { (i32x16::splat(simd, APART), 0) };
            *costs = columns
                .simd_lt(count as i32)
                .select(with_points, i32x16::splat(simd, with_padding))
                & !(BLOCK as i32 - 1)
                | columns;
        }
    }
    let [mut prices, mut distances, mut visited, mut came_from] = [costs[0]; 4];
    let mut column_of = [0; BLOCK];
    let mut row_of = [0; BLOCK];
    let vectors = [&mut prices[..], &mut distances, &mut visited, &mut came_from];
    solve(
        simd,
        costs.as_flattened(),
        BLOCK as i32 - 1,
        Workspace { vectors, column_of: &mut column_of, row_of: &mut row_of },
    );

    let mut before = [Tagged::default(); BLOCK];
    for (before, pair) in before.iter_mut().zip(&*pairs) {
        *before = pair.b;
    }
    for (pair, column) in pairs.iter_mut().zip(column_of) {
        pair.b = before[column as usize];
    }
}

const RADIUS: f32 = 8000.0;

/// Centres the first `count` points and scales them to [`RADIUS`], which changes no pairing and
/// gives whole-number costs all their digits.
#[inline(always)]
fn normalized<S: Simd>(simd: S, axes: &[[f32; BLOCK]; 3], count: usize) -> [[f32x16<S>; WIDTH]; 3] {
    let zero = f32x16::splat(simd, 0.0);
    let mut result = [[zero; WIDTH]; 3];
    let mut squares = [zero; WIDTH];
    for (values, vectors) in axes.iter().zip(&mut result) {
        let mut sum = zero;
        for (k, vector) in vectors.iter_mut().enumerate() {
            *vector = f32x16::from_slice(simd, &values[16 * k..][..16]);
            sum += *vector;
        }
        let mean = sum.reduce_sum() / count as f32;
        for (k, vector) in vectors.iter_mut().enumerate() {
            *vector = i32x16::from_fn(simd, |lane| (16 * k + lane) as i32)
                .simd_lt(count as i32)
                .select(*vector - mean, zero);
            squares[k] += *vector * *vector;
        }
    }
    let mut farthest = 1e-30_f32;
    for square in squares {
        farthest = farthest.max(square.reduce_max());
    }
    for vector in result.as_flattened_mut() {
        *vector *= RADIUS / farthest.sqrt();
    }
    result
}
