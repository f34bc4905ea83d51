//! Morph targets: a base shape plus weighted, sparse changes, as faces and avatars ship them.
//!
//! A [`Blend`] prepares a model's targets, and evaluates them under any [`Weights`], which a
//! [`Clip`] can animate. The [crate's overview](crate) has an example.

mod author;
mod clip;
mod layer;
mod names;
mod normals;
mod set;
mod weights;

pub use clip::Clip;
pub use set::{Blend, Delta};
pub use weights::{Handle, Weights};
