//! Morph targets: a base shape plus weighted, sparse changes, as faces and avatars ship them.
//!
//! ```
//! use twizzle::{Axis, Deformer, Model, blend::Blend, shapes};
//!
//! let mut model = Model::from(shapes::sphere(1.0, 32, 16)?);
//! model.bake_target("tall", &Deformer::stretch(0.5, Axis::fit(&model)?)?)?;
//! let blend = Blend::new(&model);
//! let (tall, mut weights) = (blend.target("tall")?, blend.weights());
//! let mut positions = vec![[0.0; 3]; blend.vertex_count()];
//! weights.set(tall, 0.8)?; // each frame
//! blend.apply(&weights, &mut positions)?;
//! # Ok::<(), twizzle::Error>(())
//! ```

mod author;
mod clip;
mod layer;
mod normals;
mod set;
mod weights;

pub use clip::Clip;
pub use set::{Blend, Delta};
pub use weights::{Handle, Weights};
