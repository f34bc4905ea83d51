//! Wavefront OBJ and its MTL materials.

mod materials;
mod read;
mod statements;
mod write;

pub(super) use read::read;
pub(super) use write::write;
