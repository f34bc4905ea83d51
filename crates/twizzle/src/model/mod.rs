//! Meshes, point clouds, images, and the models that hold them.

mod attribute;
mod bounds;
mod buffers;
mod closed;
mod convert;
mod expression;
#[cfg(feature = "gltf")]
mod flipbook;
mod history;
mod image;
mod material;
mod merge;
mod mesh;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod model;
#[cfg(any(feature = "show", feature = "transfer"))]
mod picking;
mod polyline;
mod remap;
mod seams;
mod shading;
mod splats;
mod target;
mod track;
mod up;
mod weld;

pub use attribute::{Attribute, NumberType};
pub(crate) use attribute::{gather, gather_attributes};
pub use bounds::Bounds;
pub use buffers::Buffers;
pub(crate) use expression::{Bind, Expression, Group, Override};
#[cfg(feature = "gltf")]
pub use flipbook::Flipbook;
pub(crate) use history::{Conversion, Edit, Warp};
pub use image::{Image, color_byte, linear_to_srgb, srgb_to_linear};
pub use material::{Alpha, Filter, Finish, Material, MaterialSource, Texture, Wrap};
pub(crate) use merge::tinted;
pub use mesh::Mesh;
#[cfg(feature = "gltf")]
pub(crate) use model::Link;
pub(crate) use model::shortest_sum;
pub use model::{Model, Part, Source};
pub(crate) use seams::Seams;
pub(crate) use shading::Reshading;
#[cfg(feature = "gltf")]
pub(crate) use splats::LEAST_RADIUS;
pub use target::Target;
pub(crate) use target::differences;
pub(crate) use track::{Animation, Interpolation, Track};
pub use up::Up;
pub(crate) use weld::{Members, position_key, weld};
