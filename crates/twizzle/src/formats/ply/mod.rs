//! Stanford PLY.

mod body;
mod columns;
mod faces;
mod header;
mod layout;
mod read;
mod vertices;
mod write;

pub(super) use read::read;
pub(super) use write::write;
