//! Cuts a job on slices into pieces, and shares those out without allocating.

use std::cell::Cell;
use std::sync::Mutex;

use super::threads;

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
    on_threads(workers, &|thread, threads| {
        let (own, own_end) = (thread * count / threads, (thread + 1) * count / threads);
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

/// Calls `work(thread, threads)` on up to `workers` threads, this one included.
#[cfg(feature = "parallel")]
fn on_threads(workers: usize, work: &(dyn Fn(usize, usize) + Sync)) {
    match rayon::current_thread_index() {
        None => super::crew::run(workers, &|thread| work(thread % workers, workers)),
        Some(thread) if workers == 1 => work(thread, threads()),
        Some(_) => {
            let half = workers / 2;
            rayon::join(|| on_threads(half, work), || on_threads(workers - half, work));
        }
    }
}

#[cfg(not(feature = "parallel"))]
fn on_threads(_: usize, work: &dyn Fn(usize, usize)) {
    work(0, 1);
}
