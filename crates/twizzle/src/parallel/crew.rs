//! Threads that help the caller with one job at a time.
//!
//! Called from outside its pool, rayon puts the caller to sleep until a worker has woken and
//! finished, and it allocates. Both are too much for a frame's 50 µs job. Here the caller starts
//! at once, and never waits for a helper that has not started.
#![expect(unsafe_code, reason = "lasting threads borrow the caller's job")]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread::{self, Thread};

type Work<'a> = &'a (dyn Fn(usize) + Sync);

/// Whoever holds this lock has the helpers.
static HELPERS: Mutex<Vec<Thread>> = Mutex::new(Vec::new());
/// A helper holds the read lock for as long as it uses the job.
static JOB: RwLock<Option<Work<'static>>> = RwLock::new(None);
static JOBS_STARTED: AtomicUsize = AtomicUsize::new(0);
static PANIC: Mutex<Option<Box<dyn Any + Send>>> = Mutex::new(None);

/// Calls `work(0)` here, and `work(n)` on each helper below `workers` that wakes in time. So any
/// call must be able to finish the job, and may find it finished.
pub(super) fn run(workers: usize, work: Work<'_>) {
    // If another job has the helpers, it has the cores too.
    let Ok(mut helpers) = HELPERS.try_lock() else { return work(0) };
    for number in helpers.len() + 1..workers {
        let builder = thread::Builder::new().name(format!("twizzle-{number}"));
        let Ok(helper) = builder.spawn(move || help(number)) else { break };
        helpers.push(helper.thread().clone());
    }

    // SAFETY: only the lifetime changes. Helpers use the reference only under `JOB`'s read lock,
    // and it is taken back below under the write lock. Nothing in between can unwind.
    let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
    *JOB.write().unwrap_or_else(PoisonError::into_inner) = Some(lent);
    helpers.iter().take(workers - 1).for_each(Thread::unpark);
    JOBS_STARTED.fetch_add(1, Ordering::Relaxed);
    attempt(work, 0);
    spin_until(|| JOB.try_write().is_ok());
    *JOB.write().unwrap_or_else(PoisonError::into_inner) = None;

    let panic = PANIC.lock().unwrap_or_else(PoisonError::into_inner).take();
    drop(helpers);
    if let Some(panic) = panic {
        resume_unwind(panic);
    }
}

fn help(number: usize) {
    loop {
        thread::park();
        let seen = JOBS_STARTED.load(Ordering::Relaxed);
        let job = JOB.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(work) = *job {
            attempt(work, number);
        }
        drop(job);
        // Jobs come in bursts, one for each part or attribute of a model.
        spin_until(|| JOBS_STARTED.load(Ordering::Relaxed) != seen);
    }
}

/// A user's formula may panic. One panic is kept for the caller.
fn attempt(work: Work<'_>, number: usize) {
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(number))) {
        let mut kept = PANIC.lock().unwrap_or_else(PoisonError::into_inner);
        // Dropping a payload could itself unwind.
        std::mem::forget(kept.replace(panic));
    }
}

/// Gives up after about as long as it takes to sleep and be woken.
fn spin_until(is_ready: impl Fn() -> bool) {
    for _ in 0..1000 {
        if is_ready() {
            return;
        }
        std::hint::spin_loop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts each of 64 pieces once, on a borrowed stack frame that dies straight after.
    fn count_pieces(workers: usize) -> usize {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        run(workers, &|_| {
            while next.fetch_add(1, Ordering::Relaxed) < 64 {
                thread::yield_now();
                done.fetch_add(1, Ordering::Relaxed);
            }
        });
        done.into_inner()
    }

    #[test]
    fn jobs_from_many_threads_each_finish_before_they_return() {
        thread::scope(|scope| {
            for workers in 2..6 {
                scope.spawn(move || (0..200).for_each(|_| assert_eq!(count_pieces(workers), 64)));
            }
        });
    }

    #[test]
    fn a_panic_reaches_the_caller_and_the_helpers_go_on() {
        let panic = catch_unwind(|| run(3, &|_| panic!("in a formula"))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"in a formula"));
        assert_eq!(count_pieces(3), 64);
    }
}
