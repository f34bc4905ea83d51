//! STL. Its triangles share no vertices, and are kept that way.

mod binary;
mod read;
mod text;
mod write;

pub(super) use read::read;
pub(super) use write::write;
