//! Meshes, point clouds, images, and the models that hold them.

mod attribute;
mod bounds;
mod convert;
mod image;
mod material;
mod merge;
mod mesh;
mod remap;
mod seams;
mod shading;
mod target;
mod track;
mod weld;
mod whole;

pub use attribute::Attribute;
pub use bounds::Bounds;
pub(crate) use convert::Conversion;
pub use image::{Image, color_byte, linear_to_srgb, srgb_to_linear};
pub use material::{Alpha, Filter, Material, Texture, Wrap};
pub(crate) use merge::tinted;
pub use mesh::Mesh;
pub(crate) use remap::gather;
pub(crate) use seams::Seams;
pub(crate) use shading::Reshading;
pub use target::Target;
pub(crate) use target::differences;
#[cfg(feature = "gltf")]
pub(crate) use track::Interpolation;
pub(crate) use track::Track;
pub(crate) use weld::{position_key, weld};
#[cfg(feature = "gltf")]
pub(crate) use whole::Link;
pub(crate) use whole::shortest_sum;
pub use whole::{Model, Part, Source, Up};
