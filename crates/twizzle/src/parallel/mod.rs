//! The only place that knows about threads. Without the `parallel` feature everything runs in order.
//!
//! The caller always takes part in its job, and small jobs never start rayon's pool.

mod jobs;
mod pieces;
mod pool;

pub(crate) use jobs::*;
pub(crate) use pieces::{Split, for_chunks, for_pieces, tabulate};
