//! Sharing out jobs that are each worth a thread.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::pool::{threads, with_helpers};

/// Items that a [`pipeline`] has in hand for each thread.
const WAVE: usize = 4;

/// Runs both, on two threads if `is_worth_threads`.
pub(crate) fn join<A, B: Send>(
    is_worth_threads: bool,
    a: impl FnOnce() -> A,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let mut first = Some(a);
    let mut second = Some(b);
    let mut results = (None, None);
    run_both(is_worth_threads, &mut || results.0 = first.take().map(|a| a()), &mut || {
        results.1 = second.take().map(|b| b())
    });
    results.0.zip(results.1).expect("both have run once")
}

fn run_both(is_worth_threads: bool, first: &mut dyn FnMut(), second: &mut (dyn FnMut() + Send)) {
    let second = Mutex::new(Some(second));
    let help = || {
        let taken = second.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(second) = taken {
            second();
        }
    };
    with_helpers(usize::from(is_worth_threads), &help, &mut || {
        first();
        help();
    });
}

/// Calls `first` on this thread, and `work` on each number below `count` on any.
fn for_numbers(count: usize, work: &(dyn Fn(usize) + Sync), first: &mut dyn FnMut()) {
    let next = AtomicUsize::new(0);
    let help = || {
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= count {
                return;
            }
            work(number);
        }
    };
    with_helpers(count.saturating_sub(1), &help, &mut || {
        first();
        help();
    });
}

/// `work(item)` for each item, in order. This thread calls `first` before it helps.
fn map_after<T: Send, R: Send>(
    items: Vec<T>,
    work: &(dyn Fn(T) -> R + Sync),
    first: &mut dyn FnMut(),
) -> Vec<R> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new((Some(item), None)));
    }
    let work_on = |number: usize| {
        let mut slot = slots[number].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(work);
    };
    for_numbers(slots.len(), &work_on, first);
    let mut results = Vec::new();
    for slot in slots {
        results.extend(slot.into_inner().unwrap_or_else(PoisonError::into_inner).1);
    }
    results
}

/// `work(item)` for each item, in order.
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    map_after(items, &work, &mut || ())
}

/// Passes `make(item)` to `take` for each item in order, until one fails. Later items are made
/// while earlier ones are taken, and only a few results exist at a time.
pub(crate) fn pipeline<T: Send, R: Send, E>(
    mut items: impl Iterator<Item = T>,
    make: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    run_pipeline(&mut items, &make, &mut take)
}

fn run_pipeline<T: Send, R: Send, E>(
    items: &mut dyn Iterator<Item = T>,
    make: &(dyn Fn(T) -> R + Sync),
    take: &mut dyn FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let mut ready = Vec::new();
    let mut is_last = false;
    while !is_last {
        let mut wave = Vec::new();
        while wave.len() < 2 || wave.len() < WAVE * threads() {
            let Some(item) = items.next() else { break };
            wave.push(item);
        }
        is_last = wave.is_empty();
        let mut taken = Ok(());
        let mut earlier = std::mem::take(&mut ready).into_iter();
        ready = map_after(wave, make, &mut || taken = earlier.try_for_each(&mut *take));
        taken?;
    }
    Ok(())
}
