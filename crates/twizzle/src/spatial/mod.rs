//! Closest points, inside tests, and partitioning sets of points.

#[cfg(any(feature = "refine", feature = "transfer"))]
pub(crate) mod boxes;
pub(crate) mod median;
mod neighbors;
mod pieces;
#[cfg(any(feature = "refine", feature = "solid", feature = "transfer"))]
pub(crate) mod triangle;
#[cfg(feature = "solid")]
pub(crate) mod winding;

pub use neighbors::spacing;
pub(crate) use neighbors::{NEIGHBORS, Tree};
pub(crate) use pieces::Pieces;
