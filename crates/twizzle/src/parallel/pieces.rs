//! Cuts a job on slices into pieces, and shares those out.

use std::sync::{Mutex, PoisonError};

use super::pool::{threads, with_helpers};

/// Work on a run of items that can be cut in two.
pub(crate) trait Split: Sized + Send {
    fn len(&self) -> usize;
    fn split_at(self, index: usize) -> (Self, Self);
}

impl<T: Sync> Split for &[T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    /// An empty slice stands for an absent attribute, and splits into two of them.
    fn split_at(self, index: usize) -> (Self, Self) {
        <[T]>::split_at(self, index.min(self.len()))
    }
}

impl<T: Send> Split for &mut [T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    fn split_at(self, index: usize) -> (Self, Self) {
        self.split_at_mut(index.min(self.len()))
    }
}

impl<A: Split, B: Split> Split for (A, B) {
    fn len(&self) -> usize {
        self.0.len().max(self.1.len())
    }

    fn split_at(self, index: usize) -> (Self, Self) {
        let a = self.0.split_at(index);
        let b = self.1.split_at(index);
        ((a.0, b.0), (a.1, b.1))
    }
}

/// Pieces start at multiples of this, so that they share no cache line or SIMD block.
const PIECE_ALIGNMENT: usize = 256;

/// Pieces for each thread. With more, threads end closer together; with fewer, they meet less often.
const PIECES_PER_THREAD: usize = 16;

/// Items of a [`tabulate`] from which threads pay for waking.
const WORTH_TABULATING: usize = 8192;

/// Calls `work(start, piece)` on pieces that together make `items`, using threads only if there
/// are at least `worth_threads` items. `work` must give the same result however they are cut.
#[inline]
pub(crate) fn for_pieces<S: Split>(items: S, worth_threads: usize, work: impl Fn(usize, S) + Sync) {
    for_chunks(items, PIECE_ALIGNMENT, worth_threads, work);
}

/// Likewise, with pieces that start at multiples of `chunk`.
#[inline]
pub(crate) fn for_chunks<S: Split>(
    items: S,
    chunk: usize,
    worth_threads: usize,
    work: impl Fn(usize, S) + Sync,
) {
    share_out(items, chunk, worth_threads, &work);
}

/// The caller works from the front and the helpers from the back, so that each meets much the same
/// items as in the last frame, which may still be in its cache.
fn share_out<S: Split>(
    items: S,
    chunk: usize,
    worth_threads: usize,
    work: &(dyn Fn(usize, S) + Sync),
) {
    if items.len() < worth_threads.max(2) || threads() == 1 {
        return work(0, items);
    }
    let workers = threads().min(2 * items.len() / worth_threads.max(1));
    let size = items.len().div_ceil(PIECES_PER_THREAD * workers).next_multiple_of(chunk);
    let left = Mutex::new(Some((0, items)));
    let drain = |from_front: bool| loop {
        let mut left = left.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((start, items)) = left.take().filter(|(_, items)| items.len() > 0) else { return };
        let cut = if from_front { size } else { (items.len() - 1) / size * size };
        let (front, back) = items.split_at(cut);
        let [front, back] = [(start, front), (start + cut, back)];
        let (own, rest) = if from_front { (front, back) } else { (back, front) };
        *left = Some(rest);
        drop(left);
        work(own.0, own.1);
    };
    with_helpers(workers - 1, &|| drain(false), &mut || drain(true));
}

/// `make(i)` for each number below `count`.
pub(crate) fn tabulate<T: Clone + Default + Send>(
    count: usize,
    make: impl Fn(u32) -> T + Sync,
) -> Vec<T> {
    tabulate_with(count, &|start, piece| {
        for (item, number) in piece.iter_mut().zip(start as u32..) {
            *item = make(number);
        }
    })
}

/// The part of [`tabulate`] that is compiled once for each type, and not for each caller.
fn tabulate_with<T: Clone + Default + Send>(
    count: usize,
    fill: &(dyn Fn(usize, &mut [T]) + Sync),
) -> Vec<T> {
    let mut items = vec![T::default(); count];
    share_out(&mut items[..], PIECE_ALIGNMENT, WORTH_TABULATING, fill);
    items
}
