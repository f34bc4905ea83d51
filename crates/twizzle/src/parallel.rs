//! The only place that knows about threads. Without the `parallel` feature everything runs in order.

use std::cell::Cell;
use std::sync::Mutex;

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
        let (a, b) = (self.0.split_at(index), self.1.split_at(index));
        ((a.0, b.0), (a.1, b.1))
    }
}

/// Pieces start at multiples of this, so that they share no cache line or SIMD block.
const PIECE_ALIGNMENT: usize = 256;

/// The most pieces that a job is cut into.
const PIECES: usize = 128;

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
    if items.len() < worth_threads || threads() == 1 {
        work(0, items);
    } else {
        share_out(items, chunk, worth_threads, &work);
    }
}

/// Each thread starts on its own stretch of the items, which may still be in its cache from the
/// last frame, and then takes whatever the others have left.
fn share_out<S: Split>(
    mut items: S,
    chunk: usize,
    worth_threads: usize,
    work: &(impl Fn(usize, S) + Sync),
) {
    let workers = threads().min(2 * items.len() / worth_threads.max(1)).clamp(1, PIECES);
    let size = items.len().div_ceil((8 * workers).min(PIECES)).max(1).next_multiple_of(chunk);
    let count = items.len().div_ceil(size);
    let mut pieces = [const { Mutex::new(None) }; PIECES];
    for slot in &mut pieces[..count] {
        let (piece, rest) = items.split_at(size);
        (*slot, items) = (Mutex::new(Some(piece)), rest);
    }
    on_threads(workers, &|| {
        let own = thread_index() * count / threads();
        let own_end = (thread_index() + 1) * count / threads();
        let backwards = BACKWARDS.replace(!BACKWARDS.get());
        let owned =
            (own..own_end).map(|index| if backwards { own + own_end - 1 - index } else { index });
        for index in owned.chain((0..own).rev()).chain(own_end..count) {
            let piece = pieces[index].lock().ok().and_then(|mut slot| slot.take());
            if let Some(piece) = piece {
                work(index * size, piece);
            }
        }
    });
}

thread_local! {
    /// A thread starts where it last ended, in case its stretch is larger than its cache.
    static BACKWARDS: Cell<bool> = const { Cell::new(false) };
}

fn on_threads(workers: usize, work: &(dyn Fn() + Sync)) {
    if workers == 1 {
        work();
    } else {
        join(|| on_threads(workers / 2, work), || on_threads(workers - workers / 2, work));
    }
}

#[cfg(feature = "parallel")]
fn thread_index() -> usize {
    rayon::current_thread_index().unwrap_or(0)
}

#[cfg(not(feature = "parallel"))]
fn thread_index() -> usize {
    0
}

#[cfg(feature = "parallel")]
pub(crate) use rayon::{current_num_threads as threads, join};

#[cfg(not(feature = "parallel"))]
pub(crate) fn threads() -> usize {
    1
}

#[cfg(not(feature = "parallel"))]
pub(crate) fn join<A, B>(a: impl FnOnce() -> A, b: impl FnOnce() -> B) -> (A, B) {
    (a(), b())
}

/// Passes `make(item)` to `take` for each item in order, until one fails. Later items are made
/// while earlier ones are taken, and only a few results exist at a time.
pub(crate) fn pipeline<T: Send, R: Send, E>(
    mut items: impl Iterator<Item = T>,
    make: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let mut ready = Vec::new();
    loop {
        let wave: Vec<T> = items.by_ref().take(4 * threads()).collect();
        if wave.len() <= 1 {
            // Only the last wave is short, and one item is not worth a thread.
            return ready.into_iter().chain(wave.into_iter().map(&make)).try_for_each(take);
        }
        let (made, taken) =
            beside(|| map(wave, &make), || ready.into_iter().try_for_each(&mut take));
        taken?;
        ready = made;
    }
}

/// Runs `elsewhere` in the pool and `here`, which need not be `Send`, on this thread.
fn beside<A: Send, B>(elsewhere: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    #[cfg(feature = "parallel")]
    {
        let mut made = None;
        let here = rayon::in_place_scope(|scope| {
            scope.spawn(|_| made = Some(elsewhere()));
            here()
        });
        (made.expect("a scope waits for its jobs"), here)
    }
    #[cfg(not(feature = "parallel"))]
    (elsewhere(), here())
}

/// `work(item)` for each item, in order.
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.into_par_iter().map(&work).collect();
    }
    items.into_iter().map(work).collect()
}

/// Sorts items that are all different.
pub(crate) fn sort<T: Ord + Send>(items: &mut [T]) {
    #[cfg(feature = "parallel")]
    rayon::slice::ParallelSliceMut::par_sort_unstable(items);
    #[cfg(not(feature = "parallel"))]
    items.sort_unstable();
}

/// `make(i)` for each number below `count`.
pub(crate) fn made<T: Clone + Default + Send>(
    count: usize,
    make: impl Fn(u32) -> T + Sync,
) -> Vec<T> {
    let mut items = vec![T::default(); count];
    for_pieces(&mut items[..], 8192, |start, piece| {
        (start as u32..).zip(piece).for_each(|(number, item)| *item = make(number))
    });
    items
}
