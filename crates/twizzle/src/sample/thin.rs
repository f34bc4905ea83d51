//! Picking an evenly spread few from many candidates.

use super::job::Job;
use crate::error::Result;
use crate::parallel::{join, tabulate};
use crate::spatial::median::{Tagged, WORTH_THREADS, cut, widest_axis};

/// How many candidates to offer for `count` points. Huge clouds show less of their unevenness.
pub(super) fn candidates_for(count: usize) -> usize {
    count * (2_000_000 / count.max(1)).clamp(3, 8)
}

/// The numbers of `count` evenly spread ones among `candidates`.
pub(super) fn choose(
    job: &mut Job<'_>,
    candidates: usize,
    count: usize,
    position: impl Fn(u32) -> [f32; 3] + Sync,
) -> Result<Vec<u32>> {
    let mut items = tabulate(candidates, |tag| Tagged { point: position(tag), tag });
    let mut chosen = vec![0; count];
    let mut spare = vec![Tagged::default(); candidates];
    // The first cuts are made here, so that progress can be reported between the cells that they leave.
    let mut cells = vec![Cell { items: &mut items, spare: &mut spare, chosen: &mut chosen }];
    let mut done = 0;
    while let Some(cell) = cells.pop() {
        job.report(0.1 + 0.8 * done as f32 / count.max(1) as f32)?;
        if cell.chosen.len() > 200_000 {
            cells.extend(cell.halve(&mut Vec::new()));
        } else {
            done += cell.chosen.len();
            cell.descend(&mut Vec::new());
        }
    }
    Ok(chosen)
}

/// Some candidates, room to cut them into, and the slots that they compete for.
struct Cell<'a> {
    items: &'a mut [Tagged],
    spare: &'a mut [Tagged],
    chosen: &'a mut [u32],
}

impl Cell<'_> {
    fn halve(self, scratch: &mut Vec<i32>) -> [Self; 2] {
        let Self { items, spare, chosen } = self;
        let low_count =
            (items.len() as u64 * (chosen.len() / 2) as u64 / chosen.len() as u64) as usize;
        let axis = widest_axis(items);
        cut(items, low_count, |item| item.point[axis], spare, scratch);
        let chosen = chosen.split_at_mut(chosen.len() / 2);
        let (items, spare) = (spare.split_at_mut(low_count), items.split_at_mut(low_count));
        [
            Self { items: items.0, spare: spare.0, chosen: chosen.0 },
            Self { items: items.1, spare: spare.1, chosen: chosen.1 },
        ]
    }

    fn descend(self, scratch: &mut Vec<i32>) {
        if self.chosen.len() == self.items.len() {
            return self
                .chosen
                .iter_mut()
                .zip(self.items)
                .for_each(|(slot, item)| *slot = item.tag);
        } else if self.chosen.len() <= 1 {
            return self.chosen.fill(central(self.items));
        }
        let [low, high] = self.halve(scratch);
        if low.items.len() >= WORTH_THREADS {
            join(true, || low.descend(scratch), || high.descend(&mut Vec::new()));
        } else {
            low.descend(scratch);
            high.descend(scratch);
        }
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
