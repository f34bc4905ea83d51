//! Point lists: one point on each line, as in `.xyz`, `.pts`, `.csv` and the `Vertices: N` format.

mod columns;
mod fields;
mod preamble;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::{Style, write};
