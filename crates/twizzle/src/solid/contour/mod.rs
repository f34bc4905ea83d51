//! The surface where a field is zero, by marching cubes (Lorensen and Cline 1987).
//!
//! Each brick makes its own patch, on any thread, and the patches are then stitched. Whatever the
//! field's values, the result is closed and manifold and does not cross itself.

mod cases;
mod patch;
mod tracer;

pub(super) use patch::{NODES, SIDE, Samples, bits_below};
pub(super) use tracer::{Contour, Finish};
