//! Morph targets: a base shape plus weighted, sparse changes, as faces and avatars ship them.
//!
//! A [`Blend`] prepares a model's targets, and evaluates them under any [`Weights`], which a
//! [`Clip`] can animate. The [crate's overview](crate) has an example.

mod author;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod blend;
mod clip;
mod correspondence;
#[cfg(feature = "transfer")]
mod editing;
mod interleaved;
mod layer;
mod normals;
mod paint;
mod pose;
mod shader;
mod weights;

pub use blend::{Blend, Delta};
pub use clip::Clip;
#[cfg(feature = "transfer")]
pub use editing::Split;
pub(crate) use normals::{tangent_plane, with_normal_deltas};
pub use shader::BlendShader;
pub use weights::{Handle, Weights};
