//! Near-optimal pairing of a few thousand points, by Bertsekas's auction with ε-scaling (1988).
//!
//! Each point of one cloud bids for its cheapest partner in the other, and raises that one's price
//! until the next best is as good, plus ε. The mean cost ends within ε of the optimum.

use fearless_simd::prelude::*;

use super::assignment::FREE;
use super::exact::normalized;
use crate::real::{BLOCK, Lanes, Real, simd_level, with_simd};

/// The last ε, as a share of the mean cost.
const EXCESS: f32 = 0.01;

/// The first ε, for clouds of unit spread, and what each round divides it by.
const FIRST_EPSILON: f32 = 0.1;
const EPSILON_DIVISOR: f32 = 5.0;

/// Below this, raising a price of the clouds' own size is lost in rounding.
const LEAST_EPSILON: f32 = 2e-6;

/// Many equal points outbid each other by ε at a time. Other clouds need about a tenth of this.
const BIDS_A_POINT: usize = 400;

/// `None` if the bidding drags on, or the points' ways are too short for 32-bit prices to compare.
pub(super) fn pairing(a: &[[f32; 3]], b: &[[f32; 3]]) -> Option<Vec<u32>> {
    let [a, b] =
        [a, b].map(|cloud| Vec::from_iter(normalized(cloud).map(|point| point.cast::<f32>())));
    let padded = |value: &dyn Fn(usize) -> f32, padding: f32| {
        let each = (0..b.len().next_multiple_of(BLOCK))
            .map(|i| if i < b.len() { value(i) } else { padding });
        each.collect::<Vec<f32>>()
    };
    // Less the bidder's own squared length, the cost is the dot product of these with (a, 1).
    let [xs, ys, zs] = [0, 1, 2].map(|axis| padded(&|i| -2.0 * b[i][axis], 0.0));
    let mut prices = padded(&|i| b[i].norm_squared(), f32::INFINITY);

    let mut partner_of = vec![FREE; a.len()];
    let mut bids_left = BIDS_A_POINT * a.len();
    let mut epsilon = FIRST_EPSILON;
    loop {
        let mut owner_of = vec![FREE; b.len()];
        let mut waiting = Vec::from_iter(0..a.len() as u32);
        while let Some(bidder) = waiting.pop() {
            bids_left = bids_left.checked_sub(1)?;
            let point = a[bidder as usize].into();
            let lists = [&xs[..], &ys, &zs, &prices];
            let (best, lead) = with_simd!(simd_level(), simd => cheapest(simd, point, lists));
            prices[best] += lead + epsilon;
            partner_of[bidder as usize] = best as u32;
            waiting.extend(
                Some(std::mem::replace(&mut owner_of[best], bidder)).filter(|&it| it != FREE),
            );
        }
        let squares = a.iter().zip(&partner_of).map(|(a, &i)| (a - b[i as usize]).norm_squared());
        let enough = EXCESS * squares.sum::<f32>() / a.len() as f32;
        if epsilon <= enough || enough == 0.0 {
            return Some(partner_of);
        } else if enough < LEAST_EPSILON {
            return None;
        }
        epsilon = (epsilon / EPSILON_DIVISOR).max(enough / 2.0).max(LEAST_EPSILON);
    }
}

/// The cheapest partner for `point`, and how far it leads the next. There must be two.
#[inline(always)]
fn cheapest<S: Simd>(simd: S, point: [f32; 3], lists: [&[f32]; 4]) -> (usize, f32) {
    let [x, y, z] = point;
    let x = Lanes::splat(simd, x);
    let y = Lanes::splat(simd, y);
    let z = Lanes::splat(simd, z);
    let mut least = x.constant(f32::INFINITY);
    let mut second = least;
    let mut least_start = x.constant(0.0);
    let mut start = x.constant(0.0);
    let [xs, ys, zs, prices] = lists.map(|list| list.chunks_exact(Lanes::<S>::COUNT));
    for ((xs, ys), (zs, prices)) in xs.zip(ys).zip(zs.zip(prices)) {
        let cost = x.mul_add(Lanes::load(simd, xs, 0), Lanes::load(simd, prices, 0));
        let cost = z.mul_add(Lanes::load(simd, zs, 0), y.mul_add(Lanes::load(simd, ys, 0), cost));
        least_start = cost.if_below(least, start, least_start);
        (second, least) = (second.min(cost.max(least)), least.min(cost));
        start = start + Lanes::<S>::COUNT as f32;
    }
    let best = least.0.reduce_min();
    let lane = least.0.simd_eq(x.constant(best).0).to_bitmask().trailing_zeros() as usize;
    least.0[lane] = second.0[lane];
    (least_start.0[lane] as usize + lane, least.0.reduce_min() - best)
}
