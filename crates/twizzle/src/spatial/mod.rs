//! Closest points, inside tests, and partitioning sets of points.

pub(crate) mod median;
mod neighbors;
#[cfg(feature = "solid")]
pub(crate) mod triangle;
#[cfg(feature = "solid")]
pub(crate) mod winding;

pub use neighbors::spacing;
pub(crate) use neighbors::{NEIGHBORS, Tree};
