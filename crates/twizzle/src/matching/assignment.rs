//! The assignment problem, by shortest augmenting paths (Jonker and Volgenant, 1987).
//!
//! Costs are whole numbers with the column's index in their low bits, so that one SIMD minimum
//! finds both the nearest column and its distance.

use std::ops::{BitAnd, Not, Sub};

use fearless_simd::prelude::*;

pub(super) const FREE: u32 = u32::MAX;

pub(super) trait Cost:
    Copy + Sub<Output = Self> + BitAnd<Output = Self> + Not<Output = Self> + From<i32> + Into<i64>
{
    const MIN: Self;
    const MAX: Self;
}

impl Cost for i32 {
    const MIN: Self = i32::MIN;
    const MAX: Self = i32::MAX;
}

impl Cost for i64 {
    const MIN: Self = i64::MIN;
    const MAX: Self = i64::MAX;
}

/// Room to work in: a row's worth of vectors each, or an entry for each row or column.
pub(super) struct Workspace<'a, V> {
    pub vectors: [&'a mut [V]; 4],
    pub column_of: &'a mut [u32],
    pub row_of: &'a mut [u32],
}

/// Fills `column_of` with the cheapest assignment of a square problem.
///
/// `costs` holds the rows one after another. Each cost is below an eighth of the type's range, and
/// has its column in the bits of `index_mask`.
#[inline(always)]
pub(super) fn solve<S: Simd, V: SimdInt<S, Element: Cost>>(
    simd: S,
    costs: &[V],
    index_mask: i32,
    room: Workspace<'_, V>,
) {
    let Workspace { vectors: [prices, distances, visited, came_from], column_of, row_of } = room;
    let width = prices.len();
    let mask = V::Element::from(index_mask);
    let value_bits = V::splat(simd, !mask);
    column_of.fill(FREE);
    row_of.fill(FREE);

    // Pricing each column at its cheapest row settles many rows at once.
    prices.copy_from_slice(&costs[..width]);
    for row in costs.chunks_exact(width) {
        for k in 0..width {
            prices[k] = prices[k].min(row[k]);
        }
    }
    for price in prices.iter_mut() {
        *price &= value_bits;
    }

    for start in 0..column_of.len() {
        for k in 0..width {
            distances[k] = costs[start * width + k] - prices[k];
            visited[k] = V::splat(simd, Cost::MIN);
            came_from[k] = V::splat(simd, (start as i32).into());
        }
        let (mut column, reached) = loop {
            let mut least = distances[0].max(visited[0]);
            for k in 1..width {
                least = least.min(distances[k].max(visited[k]));
            }
            let nearest = least.reduce_min();
            let column = (nearest & mask).into() as usize;
            let row = row_of[column];
            if row == FREE {
                break (column, nearest & !mask);
            }
            let onward = &costs[row as usize * width..][..width];
            let base = V::splat(simd, at(onward, column) - at(prices, column) - nearest);
            for k in 0..width {
                visited[k] = distances[k]
                    .simd_eq(V::splat(simd, nearest))
                    .select(V::splat(simd, Cost::MAX), visited[k]);
                let through = onward[k] - prices[k] - base;
                came_from[k] = through
                    .simd_lt(distances[k])
                    .select(V::splat(simd, (row as i32).into()), came_from[k]);
                distances[k] = distances[k].min(through);
            }
        };
        for k in 0..width {
            prices[k] += ((distances[k] & value_bits) - V::splat(simd, reached))
                .min(V::splat(simd, 0.into()));
        }
        while column != FREE as usize {
            let row = at(came_from, column).into() as u32;
            row_of[column] = row;
            column = std::mem::replace(&mut column_of[row as usize], column as u32) as usize;
        }
    }
}

#[inline(always)]
fn at<S: Simd, V: SimdBase<S>>(vectors: &[V], index: usize) -> V::Element {
    vectors[index / V::LEN][index % V::LEN]
}
