//! Point lists: one point on each line, as in `.xyz`, `.pts`, `.csv` and the `Vertices: N` format.

mod columns;
mod fields;
mod read;
mod write;

pub use read::read;
pub use write::{Style, write};
