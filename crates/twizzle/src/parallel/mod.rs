//! The only place that knows about threads. Without the `parallel` feature everything runs in order.

#[cfg(feature = "parallel")]
mod crew;
mod pieces;

pub(crate) use pieces::{Split, for_chunks, for_pieces};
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
