//! Slow work, off the window's thread.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread::JoinHandle;

use crate::Result;

/// Work under way on a thread of its own. Dropping this asks it to stop.
pub struct Background<T> {
    thread: Option<JoinHandle<Result<T>>>,
    /// The bits of the share done.
    progress: Arc<AtomicU32>,
}

impl<T: Send + 'static> Background<T> {
    /// Starts `work`, which reports its share done and is told whether to go on.
    pub fn start(
        work: impl FnOnce(&mut dyn FnMut(f32) -> ControlFlow<()>) -> Result<T> + Send + 'static,
    ) -> Self {
        let progress = Arc::new(AtomicU32::new(0));
        let watcher = Arc::downgrade(&progress);
        let mut report = move |share: f32| {
            let Some(progress) = watcher.upgrade() else { return ControlFlow::Break(()) };
            progress.store(share.to_bits(), Relaxed);
            ControlFlow::Continue(())
        };
        Self { thread: Some(std::thread::spawn(move || work(&mut report))), progress }
    }

    /// The share done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Relaxed))
    }

    /// The result, once and if it is ready. With `wait`, this blocks until it is.
    pub fn take(&mut self, wait: bool) -> Option<Result<T>> {
        let thread = self.thread.take_if(|thread| wait || thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err("the work stopped unexpectedly".into())))
    }
}
