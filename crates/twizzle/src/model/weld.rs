//! Finding the items that are the same.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::parallel::{for_chunks, tabulate};

/// Items whose keys fit the second-level cache. One table for millions would miss it every time.
const BIN: usize = 1 << 15;

/// Numbers the distinct keys of `count` items from 0, in order of first use, and returns each
/// item's number and how many there are.
pub(crate) fn weld<K: Hash + Eq>(
    count: usize,
    key: impl Fn(usize) -> K + Sync,
) -> (Vec<u32>, usize) {
    let bins = Vec::from_iter(0..count.div_ceil(BIN) as u32);
    // The tables use the hash's lowest and highest bits.
    let bin_of: Vec<u32> = tabulate(count, |item| {
        (FxBuildHasher.hash_one(key(item as usize)) >> 24) as u32 % bins.len() as u32
    });
    let members = Members::new(bins.len(), bin_of.iter().copied().zip(0..));
    let firsts: Vec<AtomicU32> = bin_of.into_iter().map(AtomicU32::new).collect();
    for_chunks(&bins[..], 1, 2, |_, bins| {
        let mut keys = Vec::new();
        let mut known = FxHashMap::default();
        for items in bins.iter().map(|&bin| members.of(bin)) {
            // Apart from the search, so that the loads overlap.
            keys.extend(items.iter().map(|&item| key(item as usize)));
            for (key, &item) in keys.drain(..).zip(items) {
                firsts[item as usize].store(*known.entry(key).or_insert(item), Relaxed);
            }
            known.clear();
        }
    });
    let mut numbers: Vec<u32> = firsts.into_iter().map(AtomicU32::into_inner).collect();
    let mut distinct = 0;
    for item in 0..count {
        let first = numbers[item] as usize;
        numbers[item] = if first == item { distinct } else { numbers[first] };
        distinct += u32::from(first == item);
    }
    (numbers, distinct as usize)
}

/// A position as a hash key, which is the same for zero and minus zero.
pub(crate) fn position_key(position: &[f32; 3]) -> [u32; 3] {
    position.map(|value| (value + 0.0).to_bits())
}

/// The items in each of several groups.
pub(crate) struct Members {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Members {
    pub fn new(groups: usize, memberships: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; groups + 2];
        for (group, _) in memberships.clone() {
            starts[group as usize + 2] += 1;
        }
        for group in 2..starts.len() {
            starts[group] += starts[group - 1];
        }
        let mut items = vec![0; starts[groups + 1] as usize];
        for (group, item) in memberships {
            items[starts[group as usize + 1] as usize] = item;
            starts[group as usize + 1] += 1;
        }
        Self { starts, items }
    }

    pub fn of(&self, group: u32) -> &[u32] {
        &self.items[self.starts[group as usize] as usize..self.starts[group as usize + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_first_use_across_bins() {
        let key = |item: usize| item * item % 30_011;
        let mut known = std::collections::HashMap::new();
        let expected = (0..100_000).map(|item| {
            let next = known.len() as u32;
            *known.entry(key(item)).or_insert(next)
        });
        assert_eq!(weld(100_000, key), (expected.collect(), known.len()));
        assert_eq!(weld(0, key), (Vec::new(), 0));
    }
}
