//! The one way onto other threads. It is not generic, so rayon's machinery is compiled once.

#[cfg(feature = "parallel")]
use std::sync::LazyLock;
#[cfg(feature = "parallel")]
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// About as long as it takes to sleep and be woken, in turns of a spinning loop.
#[cfg(feature = "parallel")]
const PATIENCE: usize = 2000;

/// How many threads can share a job. This starts rayon's global pool, so ask only for a job that
/// is large enough to share.
#[cfg(feature = "parallel")]
pub(super) fn threads() -> usize {
    // Left to start by itself, the pool panics if the system refuses it threads. Only that
    // failure has a source: the other is that the pool is there already.
    static HAS_POOL: LazyLock<bool> = LazyLock::new(|| {
        use std::error::Error;
        cfg!(target_family = "wasm")
            || rayon::ThreadPoolBuilder::new()
                .build_global()
                .err()
                .is_none_or(|error| error.source().is_none())
    });
    if rayon::current_thread_index().is_some() || *HAS_POOL {
        rayon::current_num_threads()
    } else {
        1
    }
}

/// Calls `own` on this thread and `help` on up to `most_helpers` others, and waits for them all.
/// A helper may come late or not at all, so `own` must be able to finish the job.
#[cfg(feature = "parallel")]
pub(super) fn with_helpers(most_helpers: usize, help: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    let helpers = if most_helpers == 0 { 0 } else { most_helpers.min(threads() - 1) };
    if helpers == 0 {
        return own();
    }
    let busy = AtomicUsize::new(helpers);
    rayon::in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| {
                help();
                busy.fetch_sub(1, Relaxed);
            });
        }
        own();
        // Outside the pool, rayon would sleep at once, though the helpers are on their last pieces.
        if rayon::current_thread_index().is_none() {
            for _ in (0..PATIENCE).take_while(|_| busy.load(Relaxed) > 0) {
                std::hint::spin_loop();
            }
        }
    });
}

#[cfg(not(feature = "parallel"))]
pub(super) fn threads() -> usize {
    1
}

#[cfg(not(feature = "parallel"))]
pub(super) fn with_helpers(_: usize, _: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    own();
}
