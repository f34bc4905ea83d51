//! The cases that are solved outright.

use fearless_simd::{i64x8, prelude::*};
use nalgebra::Vector3;

use super::assignment::{Workspace, solve};
use crate::model::position_key;
use crate::real::{simd_level, with_simd};

/// Moving or scaling a cloud never changes the best pairing, so each is centred and given a
/// mean square radius of 1.
pub(super) fn normalized(points: &[[f32; 3]]) -> impl Iterator<Item = Vector3<f64>> {
    let wide = points.iter().map(|point| Vector3::from(point.map(f64::from)));
    let mean = wide.clone().sum::<Vector3<f64>>() / points.len() as f64;
    let square =
        wide.clone().map(|point| (point - mean).norm_squared()).sum::<f64>() / points.len() as f64;
    let scale = square.max(f64::MIN_POSITIVE).sqrt().recip();
    wide.map(move |point| (point - mean) * scale)
}

/// The optimum, to 1 part in 10^14 of the largest distance. Time grows with the count's cube.
pub(super) fn optimum(a: &[[f32; 3]], b: &[[f32; 3]]) -> Vec<u32> {
    let a: Vec<_> = normalized(a).collect();
    let b: Vec<_> = normalized(b).collect();
    let mut columns = with_simd!(simd_level(), simd => solve_padded(simd, &a, &b));
    columns.truncate(a.len());
    columns
}

#[inline(always)]
fn solve_padded<S: Simd>(simd: S, a: &[Vector3<f64>], b: &[Vector3<f64>]) -> Vec<u32> {
    let size = a.len().next_multiple_of(8).max(8);
    let slots = size.next_power_of_two() as i64;
    // No pair of points is this far apart, so padding pairs only with padding.
    let apart = 4.5 * a.iter().chain(b).fold(1.0, |most, point| point.norm_squared().max(most));
    let scale = ((1 << 59) / slots) as f64 / apart;
    let cost = |row: usize, column: usize| {
        let square = match (a.get(row), b.get(column)) {
            (Some(a), Some(b)) => (a - b).norm_squared(),
            (None, None) => 0.0,
            _ => apart,
        };
        (square * scale) as i64 * slots + column as i64
    };
    let vector =
        |index: usize| i64x8::from_fn(simd, |lane| cost(index * 8 / size, index * 8 % size + lane));
    let costs: Vec<_> = (0..size * size / 8).map(vector).collect();
    let mut vectors = [(); 4].map(|()| costs[..size / 8].to_vec());
    let mut column_of = vec![0; size];
    let mut row_of = vec![0; size];
    let room = Workspace {
        vectors: vectors.each_mut().map(Vec::as_mut_slice),
        column_of: &mut column_of,
        row_of: &mut row_of,
    };
    solve(simd, &costs, slots as i32 - 1, room);
    column_of
}

/// The pairing of cost zero, if `b` is `a` in another order.
pub(super) fn of_a_shuffle(a: &[[f32; 3]], b: &[[f32; 3]]) -> Option<Vec<u32>> {
    let checksum =
        |points: &[[f32; 3]]| points.iter().flat_map(position_key).map(u64::from).sum::<u64>();
    if checksum(a) != checksum(b) {
        return None;
    }
    let sorted = |points: &[[f32; 3]]| {
        let mut numbered: Vec<_> = points.iter().map(position_key).zip(0_u32..).collect();
        numbered.sort_unstable();
        numbered
    };
    let (a, b) = crate::parallel::join(
        a.len() >= crate::spatial::median::WORTH_THREADS,
        || sorted(a),
        || sorted(b),
    );
    let mut order = vec![0; a.len()];
    for ((point, index), (other, partner)) in a.into_iter().zip(b) {
        order[index as usize] = (point == other).then_some(partner)?;
    }
    Some(order)
}
