//! Stanford PLY.

mod body;
mod faces;
mod header;
mod read;
mod vertices;
mod write;

pub(super) use read::read;
pub(super) use write::write;
