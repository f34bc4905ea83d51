//! Wavefront OBJ and its MTL materials.

mod material_reader;
mod material_text;
mod material_writer;
mod read;
mod statements;
mod write;

pub(super) use material_text::MaterialText;
pub(super) use read::read;
pub(super) use write::write;
