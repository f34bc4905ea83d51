//! Meshes, point clouds, images, and the models that hold them.

mod attribute;
mod bounds;
mod image;
mod material;
mod mesh;
mod whole;

pub use attribute::Attribute;
pub use bounds::Bounds;
pub use image::{Image, linear_to_srgb, srgb_to_linear};
pub use material::{Alpha, Filter, Material, Texture, Wrap};
pub use mesh::Mesh;
pub use whole::{Model, Part, Up};
