//! Searching and partitioning sets of points.

pub(crate) mod median;
mod neighbors;

pub use neighbors::spacing;
pub(crate) use neighbors::{NEIGHBORS, Tree};
