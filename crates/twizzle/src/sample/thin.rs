//! Picking an evenly spread few from many candidates.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::median::{Tagged, cut, widest_axis};
use crate::parallel::{for_pieces, join};

/// Points from which threads pay for waking.
pub(super) const WORTH_THREADS: usize = 8192;

/// The random numbers of one candidate. It can be made again from its number, so only its
/// position has to be kept while the choice is made.
pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64, candidate: u32) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ u64::from(candidate)))
    }

    /// From 0 up to, but never, 1.
    pub fn roll(&mut self) -> f32 {
        self.0.random()
    }

    /// Weights for three corners that are uniform over their triangle.
    pub fn corner_weights(&mut self) -> [f32; 3] {
        let (u, v) = (self.roll(), self.roll());
        let (low, high) = (u.min(v), u.max(v));
        [low, high - low, 1.0 - high]
    }
}

/// Deals candidates out to items in proportion to their weights, with no luck in how many each gets.
pub(super) struct Shares {
    running_totals: Vec<f64>,
}

impl Shares {
    /// `None` if nothing has any weight.
    pub fn new(weights: impl Iterator<Item = f64>) -> Option<Self> {
        let running_totals: Vec<f64> = weights
            .scan(0.0, |sum, weight| {
                *sum += weight;
                Some(*sum)
            })
            .collect();
        (*running_totals.last()? > 0.0).then_some(Self { running_totals })
    }

    pub fn item(&self, candidate: u32, candidates: usize, dice: &mut Dice) -> usize {
        let total = self.running_totals[self.running_totals.len() - 1];
        let place = (f64::from(candidate) + f64::from(dice.roll())) / candidates as f64 * total;
        self.running_totals.partition_point(|&sum| sum <= place && sum < total)
    }
}

/// How many candidates to offer for `count` points. Huge clouds show less of their unevenness.
pub(super) fn candidates_for(count: usize) -> usize {
    count * (2_000_000 / count.max(1)).clamp(3, 8)
}

/// The numbers of `count` evenly spread ones among `candidates`.
pub(super) fn choose(
    candidates: usize,
    count: usize,
    position: impl Fn(u32) -> [f32; 3] + Sync,
) -> Vec<u32> {
    let mut items = made(candidates, |tag| Tagged { point: position(tag), tag });
    let mut chosen = vec![0; count];
    descend(&mut items, &mut vec![Tagged::default(); candidates], &mut chosen, &mut Vec::new());
    chosen
}

/// `make(i)` for each number below `count`.
pub(super) fn made<T: Clone + Default + Send>(
    count: usize,
    make: impl Fn(u32) -> T + Sync,
) -> Vec<T> {
    let mut items = vec![T::default(); count];
    for_pieces(&mut items[..], WORTH_THREADS, |start, piece| {
        (start as u32..).zip(piece).for_each(|(number, item)| *item = make(number))
    });
    items
}

fn descend(items: &mut [Tagged], spare: &mut [Tagged], chosen: &mut [u32], scratch: &mut Vec<i32>) {
    if chosen.len() == items.len() {
        return chosen.iter_mut().zip(items).for_each(|(slot, item)| *slot = item.tag);
    } else if chosen.len() <= 1 {
        return chosen.fill(central(items));
    }
    let low_count = (items.len() as u64 * (chosen.len() / 2) as u64 / chosen.len() as u64) as usize;
    let axis = widest_axis(items);
    cut(items, low_count, |item| item.point[axis], spare, scratch);
    let (chosen_low, chosen_high) = chosen.split_at_mut(chosen.len() / 2);
    let ((low, high), (spare_low, spare_high)) =
        (spare.split_at_mut(low_count), items.split_at_mut(low_count));
    if low.len() >= WORTH_THREADS {
        *scratch = Vec::new();
        join(
            || descend(low, spare_low, chosen_low, scratch),
            || descend(high, spare_high, chosen_high, &mut Vec::new()),
        );
    } else {
        descend(low, spare_low, chosen_low, scratch);
        descend(high, spare_high, chosen_high, scratch);
    }
}

/// The tag of the item nearest the middle of all.
pub(super) fn central(items: &[Tagged]) -> u32 {
    let wide = |item: &Tagged| nalgebra::Vector3::from(item.point).cast::<f64>();
    let middle = items.iter().map(wide).sum::<nalgebra::Vector3<f64>>() / items.len() as f64;
    items
        .iter()
        .min_by_key(|item| (wide(item) - middle).norm_squared().to_bits())
        .map_or(0, |item| item.tag)
}
